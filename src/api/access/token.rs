//! Signed, expiring tokens, so that a browser never needs the site's key.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::Key;
use crate::{
    api::problem::{Problem, Result},
    service::Code,
    store::now_ms,
};

const PREFIX: &str = "kbz1";
const POSITIONS: &str = "positions";
/// Before a player's id, which is in Base64 since it may hold dots. A review's id is hex, so it never starts so.
const PLAYER: &str = "player-";

/// What a token opens.
#[derive(PartialEq, Eq)]
pub enum Reach {
    Positions,
    Review(String),
    Player(String),
}

impl Reach {
    fn encode(&self) -> String {
        match self {
            Self::Positions => POSITIONS.to_owned(),
            Self::Review(id) => id.clone(),
            Self::Player(id) => format!("{PLAYER}{}", URL_SAFE_NO_PAD.encode(id)),
        }
    }

    fn decode(text: &str) -> Option<Self> {
        Some(match text.strip_prefix(PLAYER) {
            Some(id) => Self::Player(String::from_utf8(URL_SAFE_NO_PAD.decode(id).ok()?).ok()?),
            None if text == POSITIONS => Self::Positions,
            None => Self::Review(text.to_owned()),
        })
    }
}

pub struct Grant {
    pub reach: Reach,
    pub expires_at_ms: i64,
}

fn signer(key: &Key, claims: &str) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(&key.digest).expect("HMAC takes keys of any length").chain_update(claims)
}

impl Grant {
    pub fn sign(&self, key: &Key) -> String {
        let claims = format!("{PREFIX}.{}.{}", self.reach.encode(), self.expires_at_ms);
        format!("{claims}.{}", URL_SAFE_NO_PAD.encode(signer(key, &claims).finalize().into_bytes()))
    }

    pub(super) fn verify<'a>(token: &str, keys: &'a [Key]) -> Result<(&'a Key, Self)> {
        let read = || {
            let (claims, signature) = token.rsplit_once('.')?;
            let signature = URL_SAFE_NO_PAD.decode(signature).ok()?;
            let key = keys.iter().find(|key| signer(key, claims).verify_slice(&signature).is_ok())?;
            let [PREFIX, reach, expiry] = claims.split('.').collect::<Vec<_>>()[..] else { return None };
            Some((key, Self { reach: Reach::decode(reach)?, expires_at_ms: expiry.parse().ok()? }))
        };
        match read() {
            None => Err(Problem::new(Code::Unauthorized, "the API key or token is not valid")),
            Some((_, grant)) if grant.expires_at_ms <= now_ms() => {
                Err(Problem::new(Code::Unauthorized, "the token has expired"))
            }
            Some(verified) => Ok(verified),
        }
    }
}
