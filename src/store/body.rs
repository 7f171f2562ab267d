//! Stored records: JSON with a version, compressed.

use std::cell::RefCell;

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use zstd::bulk::Decompressor;

use super::{Result, StoreError};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

#[derive(Clone, Debug, sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct Body(Vec<u8>);

impl Body {
    pub fn new(data: &impl Serialize) -> Self {
        let json =
            serde_json::to_vec(&Envelope { version: VERSION, data }).expect("records have only string keys");
        Self(zstd::bulk::compress(&json, 1).expect("compressing in memory does not fail"))
    }

    /// A report reads thousands of small records, for each of which a new context would cost more than the record does.
    fn decompress(&self) -> std::io::Result<Vec<u8>> {
        thread_local! {
            static CONTEXT: RefCell<Decompressor<'static>> = RefCell::default();
        }
        let size = zstd::zstd_safe::get_frame_content_size(&self.0).ok().flatten().unwrap_or(0);
        CONTEXT.with_borrow_mut(|context| context.decompress(&self.0, size as usize))
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        let unreadable = |cause: &dyn ToString| StoreError::Unreadable(cause.to_string());
        let json = self.decompress().map_err(|error| unreadable(&error))?;
        let is_newer = || {
            serde_json::from_slice::<Envelope<IgnoredAny>>(&json)
                .is_ok_and(|envelope| envelope.version > VERSION)
        };
        match serde_json::from_slice::<Envelope<T>>(&json) {
            Ok(envelope) if envelope.version <= VERSION => Ok(envelope.data),
            Err(error) if !is_newer() => Err(unreadable(&error)),
            _ => Err(unreadable(&"a newer version of Kibitz wrote it")),
        }
    }
}
