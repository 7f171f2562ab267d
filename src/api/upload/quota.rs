//! The memory that uploads may take together, shared among tenants.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use crate::service::Limits;

/// Largest uploads that may be in memory at once.
const LARGEST_AT_ONCE: usize = 2;
/// What each tenant may always hold, so that single games get in whatever the others send.
const ASSURED_BYTES: usize = 4 << 20;

pub struct UploadQuota {
    /// For what tenants hold beyond [`ASSURED_BYTES`]: all of them together, and any one.
    shared_bytes: usize,
    tenant_bytes: usize,
    held: Mutex<HashMap<Arc<str>, usize>>,
}

/// One upload's part of the quota, given back when it is dropped.
pub struct UploadReservation {
    quota: Arc<UploadQuota>,
    tenant: Arc<str>,
    bytes: usize,
}

impl UploadQuota {
    pub fn new(limits: &Limits) -> Arc<Self> {
        let shared_bytes = limits.max_upload_bytes.saturating_mul(LARGEST_AT_ONCE);
        let tenant_bytes = limits.tenant_part_of(shared_bytes).max(limits.max_upload_bytes);
        Arc::new(Self { shared_bytes, tenant_bytes, held: Mutex::default() })
    }

    /// It starts empty.
    pub fn reserve(self: &Arc<Self>, tenant: &Arc<str>) -> UploadReservation {
        UploadReservation { quota: self.clone(), tenant: tenant.clone(), bytes: 0 }
    }
}

impl UploadReservation {
    /// Grows to at least `bytes`. If they do not fit, it gives all its quota back, so that others can finish.
    pub fn grow_to(&mut self, bytes: usize) -> bool {
        let beyond_assured = |bytes: usize| bytes.saturating_sub(ASSURED_BYTES);
        let mut held = self.quota.held.lock();
        let everyones: usize = held.values().copied().map(beyond_assured).sum();
        let own = held.entry(self.tenant.clone()).or_default();
        let more = bytes.saturating_sub(self.bytes);
        let (before, after) = (beyond_assured(*own), beyond_assured(*own + more));
        let fits = after <= self.quota.tenant_bytes && everyones - before + after <= self.quota.shared_bytes;
        let now = if fits { self.bytes + more } else { 0 };
        *own = *own - self.bytes + now;
        self.bytes = now;
        fits
    }
}

impl Drop for UploadReservation {
    fn drop(&mut self) {
        self.quota.held.lock().entry(self.tenant.clone()).and_modify(|held| *held -= self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn a_tenant_gets_its_share_and_always_a_little() {
        let quota = UploadQuota::new(&Limits::parse_from(["kibitz", "--tenant-share", "50"]));
        let hold = |tenant: &str, megabytes: usize| {
            let mut quota = quota.reserve(&tenant.into());
            quota.grow_to(megabytes << 20).then_some(quota)
        };
        let first = hold("a", 20).unwrap();
        assert!(hold("a", 20).is_none());
        let _others = [hold("a", 4).unwrap(), hold("b", 20).unwrap(), hold("b", 4).unwrap()];
        assert!(hold("c", 5).is_none() && hold("c", 4).is_some());
        drop(first);
        assert!(hold("c", 20).is_some());
    }
}
