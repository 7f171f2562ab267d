//! The memory that one tenant's JSON bodies may take at once, from their first byte until they are answered.

use std::sync::Arc;

use axum::{extract::Request, middleware::Next, response::Response};
use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;

use crate::service::Quota;

/// So many bodies of the largest size.
const LARGEST_AT_ONCE: usize = 16;
/// A body is charged in whole steps of this many bytes, so an ordinary request is free and is never refused.
const STEP: usize = 16 << 10;

pub fn quota(max_body_bytes: usize) -> Quota {
    Quota::new(LARGEST_AT_ONCE * max_body_bytes.div_ceil(STEP))
}

/// The steps that one request holds.
#[derive(Clone, Default)]
pub struct BodyRoom(Arc<Mutex<Vec<OwnedSemaphorePermit>>>);

impl BodyRoom {
    /// Whether the body may grow to `bytes`. If not, it gives all its room back, so that others can finish.
    pub fn grow_to(&self, bytes: usize, quota: &Quota, tenant: &Arc<str>) -> bool {
        let mut steps = self.0.lock();
        while steps.len() < bytes / STEP {
            let Some(step) = quota.reserve(tenant, 1) else {
                steps.clear();
                return false;
            };
            steps.push(step);
        }
        true
    }
}

pub async fn hold_until_answered(mut request: Request, next: Next) -> Response {
    let room = BodyRoom::default();
    request.extensions_mut().insert(room.clone());
    next.run(request).await
}
