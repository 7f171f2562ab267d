//! Proof that a request came from Discord, and lately.

use anyhow::Context;
use ring::signature::{ED25519, UnparsedPublicKey};

use crate::{
    service::{Code, Error, Result},
    store::now_ms,
};

/// How far a request's time may be from this machine's, either way.
const TOLERANCE_S: u64 = 300;

pub struct PublicKey(UnparsedPublicKey<[u8; 32]>);

impl PublicKey {
    pub(super) fn read(text: &str) -> anyhow::Result<Self> {
        let bytes =
            hex::FromHex::from_hex(text).context("--discord-public-key must be 64 hexadecimal digits")?;
        Ok(Self(UnparsedPublicKey::new(&ED25519, bytes)))
    }
}

/// A request's signature, which is fresh but not yet verified.
pub struct Signature<'a> {
    bytes: [u8; 64],
    timestamp: &'a str,
}

fn refusal(detail: &str) -> Error {
    Error::new(Code::Unauthorized, detail)
}

impl<'a> Signature<'a> {
    pub fn read(signature: &str, timestamp: &'a str) -> Result<Self> {
        let bytes = hex::FromHex::from_hex(signature)
            .map_err(|_| refusal("X-Signature-Ed25519 must be 128 hexadecimal digits"))?;
        if !timestamp.parse::<i64>().is_ok_and(|seconds| seconds.abs_diff(now_ms() / 1_000) <= TOLERANCE_S) {
            return Err(refusal("X-Signature-Timestamp must be within five minutes of now"));
        }
        Ok(Self { bytes, timestamp })
    }

    pub fn verify(&self, key: &PublicKey, body: &[u8]) -> Result<()> {
        let signed = [self.timestamp.as_bytes(), body].concat();
        key.0.verify(&signed, &self.bytes).map_err(|_| refusal("the signature is not this application's"))
    }
}
