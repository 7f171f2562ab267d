//! The requests that a token has in progress. Each takes a connection and some memory, however little it computes.

use std::sync::{Arc, OnceLock};

use axum::{
    body::{Body, HttpBody},
    extract::Request,
    middleware::Next,
    response::Response,
};
use futures_util::StreamExt;

use crate::service::{CallerQuota, Limits, Permit, Shares};

/// What `--token-share` is a percentage of.
const TOKEN_REQUESTS: usize = 400;

pub fn quota(limits: &Limits, max_connections: u32) -> CallerQuota {
    let token = limits.token_part_of(TOKEN_REQUESTS);
    CallerQuota::new(Shares { token, everyone: usize::MAX, ..limits.shares_of(max_connections as usize) })
}

/// Where a request's scope leaves the permit.
#[derive(Clone, Default)]
pub struct PermitSlot(pub Arc<OnceLock<Permit>>);

/// A download or an event stream is in progress until its last byte.
pub async fn hold_until_sent(mut request: Request, next: Next) -> Response {
    let slot = PermitSlot::default();
    request.extensions_mut().insert(slot.clone());
    let response = next.run(request).await;
    if slot.0.get().is_none() || response.body().size_hint().exact().is_some() {
        return response;
    }
    response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held = &slot;
        }))
    })
}
