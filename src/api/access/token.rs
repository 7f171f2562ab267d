//! Signed, expiring tokens, so that a browser never needs the site's key.

use axum::http::Method;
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

pub struct Grant {
    /// The one review that may be read; without it, the position routes.
    pub review: Option<String>,
    pub expires_at_ms: i64,
}

fn signer(key: &Key, claims: &str) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(&key.digest).expect("HMAC takes keys of any length").chain_update(claims)
}

impl Grant {
    pub fn sign(&self, key: &Key) -> String {
        let claims =
            format!("{PREFIX}.{}.{}", self.review.as_deref().unwrap_or(POSITIONS), self.expires_at_ms);
        format!("{claims}.{}", URL_SAFE_NO_PAD.encode(signer(key, &claims).finalize().into_bytes()))
    }

    pub(super) fn verify<'a>(token: &str, keys: &'a [Key]) -> Result<(&'a Key, Self)> {
        let read = || {
            let (claims, signature) = token.rsplit_once('.')?;
            let signature = URL_SAFE_NO_PAD.decode(signature).ok()?;
            let key = keys.iter().find(|key| signer(key, claims).verify_slice(&signature).is_ok())?;
            let [PREFIX, scope, expiry] = claims.split('.').collect::<Vec<_>>()[..] else { return None };
            Some((
                key,
                Self {
                    review: (scope != POSITIONS).then(|| scope.to_owned()),
                    expires_at_ms: expiry.parse().ok()?,
                },
            ))
        };
        match read() {
            None => Err(Problem::new(Code::Unauthorized, "the API key or token is not valid")),
            Some((_, grant)) if grant.expires_at_ms <= now_ms() => {
                Err(Problem::new(Code::Unauthorized, "the token has expired"))
            }
            Some(verified) => Ok(verified),
        }
    }

    pub(super) fn check(&self, method: &Method, path: &str) -> Result<()> {
        let segments: Vec<&str> = path.split('/').skip(1).collect();
        let reads = method == Method::GET || method == Method::HEAD;
        match (&self.review, segments.as_slice()) {
            (Some(own), ["v1", "reviews", id, ..]) if own != id => {
                Err(Problem::new(Code::NotFound, "this token is for another review"))
            }
            (Some(_), ["v1", "reviews", _, ..]) if reads => Ok(()),
            (Some(_), _) => Err(Problem::new(Code::Forbidden, "this token can only read one review")),
            (None, ["v1", "reviews" | "reports" | "games" | "tokens", ..]) => {
                Err(Problem::new(Code::Forbidden, "this token is for the position routes only"))
            }
            (None, _) => Ok(()),
        }
    }
}
