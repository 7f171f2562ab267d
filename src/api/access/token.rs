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
/// A review's id is hex, so it starts with neither of these words.
const PLAYER: &str = "player";
/// Between the fields of a player's scope. A player's id is in Base64, which has no such character.
const SEPARATOR: char = '~';

/// What a token opens.
#[derive(Clone, PartialEq, Eq)]
pub enum TokenScope {
    Positions,
    Review(String),
    Player {
        id: String,
        /// A new player under the same id gets another key, so the token ends with the player.
        key: i64,
        /// Whether it opens the position routes too.
        positions: bool,
        /// The keys of the players whom it may have `/v1/play` imitate.
        opponents: Vec<i64>,
    },
}

impl TokenScope {
    pub fn opens_positions(&self) -> bool {
        matches!(self, Self::Positions | Self::Player { positions: true, .. })
    }

    /// Why it does not open some route.
    pub fn refusal(&self) -> Problem {
        let detail = match self {
            Self::Positions => "this token is for the position routes only",
            Self::Review(_) => "this token can only read one review",
            Self::Player { positions: false, .. } => {
                "this token can only read one player and make that player's attempts"
            }
            Self::Player { positions: true, .. } => {
                "this token can only read one player, make that player's attempts and use the position routes"
            }
        };
        Problem::new(Code::Forbidden, detail)
    }

    fn encode(&self) -> String {
        match self {
            Self::Positions => POSITIONS.to_owned(),
            Self::Review(id) => id.clone(),
            Self::Player { id, key, positions, opponents } => {
                let opponents =
                    Vec::from_iter(opponents.iter().map(|key| format!("{SEPARATOR}{key}"))).concat();
                let id = URL_SAFE_NO_PAD.encode(id);
                format!("{PLAYER}{id}{SEPARATOR}{key}{SEPARATOR}{positions}{opponents}")
            }
        }
    }

    fn decode(text: &str) -> Option<Self> {
        if text == POSITIONS {
            return Some(Self::Positions);
        }
        let Some(fields) = text.strip_prefix(PLAYER) else { return Some(Self::Review(text.to_owned())) };
        let [id, key, positions, ref opponents @ ..] = fields.split(SEPARATOR).collect::<Vec<_>>()[..] else {
            return None;
        };
        let id = String::from_utf8(URL_SAFE_NO_PAD.decode(id).ok()?).ok()?;
        Some(Self::Player {
            id,
            key: key.parse().ok()?,
            positions: positions.parse().ok()?,
            opponents: opponents.iter().map(|key| key.parse().ok()).collect::<Option<_>>()?,
        })
    }
}

pub struct Grant {
    pub scope: TokenScope,
    pub expires_at_ms: i64,
}

fn signer(key: &Key, claims: &str) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(&key.digest).expect("HMAC takes keys of any length").chain_update(claims)
}

impl Grant {
    pub fn sign(&self, key: &Key) -> String {
        // The random part keeps two visitors from getting the same token, and with it the same share.
        let claims =
            format!("{PREFIX}.{}.{}.{:x}", self.scope.encode(), self.expires_at_ms, rand::random::<u64>());
        format!("{claims}.{}", URL_SAFE_NO_PAD.encode(signer(key, &claims).finalize().into_bytes()))
    }

    pub(super) fn verify<'a>(token: &str, keys: &'a [Key]) -> Result<(&'a Key, Self)> {
        let read = || {
            let (claims, signature) = token.rsplit_once('.')?;
            let signature = URL_SAFE_NO_PAD.decode(signature).ok()?;
            let key = keys.iter().find(|key| signer(key, claims).verify_slice(&signature).is_ok())?;
            let [PREFIX, scope, expiry, ..] = claims.split('.').collect::<Vec<_>>()[..] else { return None };
            Some((key, Self { scope: TokenScope::decode(scope)?, expires_at_ms: expiry.parse().ok()? }))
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
