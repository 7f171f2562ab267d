//! Short names for weights, keys, uploads and anything else that must be told apart by its content.

use sha2::{Digest, Sha256};

/// These names are stored, so the same bytes must keep theirs.
pub fn fingerprint(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..8])
}

/// A longer name, for finding stored work by all that went into it.
pub fn content_key(inputs: &serde_json::Value) -> String {
    hex::encode(&Sha256::digest(inputs.to_string())[..16])
}
