//! The memory that one caller's JSON bodies may take at once, from their first byte until they are answered.

use std::sync::Arc;

use axum::{extract::Request, middleware::Next, response::Response};
use parking_lot::Mutex;

use crate::service::{Caller, CallerQuota, Limits, Permit, Shares};

/// So many bodies of the largest size, for each tenant.
const LARGEST_AT_ONCE: usize = 16;
/// A body is charged in whole steps of this many bytes, so an ordinary request is free and is never refused.
const STEP: usize = 16 << 10;

pub fn quota(max_body_bytes: usize, limits: &Limits) -> CallerQuota {
    let largest = max_body_bytes.div_ceil(STEP);
    let tenant = LARGEST_AT_ONCE * largest;
    CallerQuota::new(Shares {
        token: limits.token_part_of(tenant).max(largest),
        tenant,
        everyone: usize::MAX,
    })
}

/// The steps that one request holds.
#[derive(Clone, Default)]
pub struct BodyReservation(Arc<Mutex<Vec<Permit>>>);

impl BodyReservation {
    /// Whether the body may grow to `bytes`. If not, it gives all its quota back, so that others can finish.
    pub fn grow_to(&self, bytes: usize, quota: &CallerQuota, caller: &Caller) -> bool {
        let mut steps = self.0.lock();
        while steps.len() < bytes / STEP {
            let Some(step) = quota.try_acquire(caller) else {
                steps.clear();
                return false;
            };
            steps.push(step);
        }
        true
    }
}

pub async fn hold_until_answered(mut request: Request, next: Next) -> Response {
    let reservation = BodyReservation::default();
    request.extensions_mut().insert(reservation.clone());
    next.run(request).await
}
