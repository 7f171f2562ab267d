//! Request bodies that the client compressed.

use std::sync::Arc;

use axum::http::{HeaderMap, header};

use super::{
    App,
    body_quota::BodyReservation,
    problem::{Problem, Result},
};
use crate::{
    archive::Unpacker,
    service::{Caller, Code, JobContext},
};

/// Whether the body is to be decompressed. A value that names no compression, such as `identity`, is passed over.
pub fn is_compressed(headers: &HeaderMap) -> Result<bool> {
    let values = headers.get_all(header::CONTENT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    let mut is_compressed = false;
    for coding in values.flat_map(|value| value.split(',')).map(|coding| coding.trim().to_ascii_lowercase()) {
        match coding.as_str() {
            "gzip" | "x-gzip" | "zstd" => is_compressed = true,
            "br" | "deflate" | "compress" => {
                let detail = format!("Content-Encoding: {coding} is not read; use gzip or zstd");
                return Err(Problem::new(Code::MalformedRequest, detail));
            }
            _ => {}
        }
    }
    Ok(is_compressed)
}

/// The body of any request but an upload, decompressed within the same limit and quota as a plain one.
pub async fn decode_payload(
    headers: &HeaderMap,
    bytes: Vec<u8>,
    app: &Arc<App>,
    caller: &Caller,
    reservation: BodyReservation,
) -> Result<Vec<u8>> {
    if !is_compressed(headers)? {
        return Ok(bytes);
    }
    let (own_app, own_caller) = (app.clone(), caller.clone());
    let decompress = move |context: &JobContext| {
        let should_stop = || context.checkpoint().is_err();
        let unpacker = Unpacker::new(own_app.options.max_body_bytes, 1).paced(&should_stop);
        let reserve = |bytes| reservation.grow_to(bytes, &own_app.body_quota, &own_caller);
        Ok(unpacker.with_quota(reserve).decompress(bytes)?)
    };
    Ok(app.service.pool.run(caller, decompress).await?)
}
