//! An amount of something that each tenant may hold at once.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub struct Quota {
    for_each_tenant: usize,
    /// Tenants are named by the server's keys, so there are few.
    tenants: Mutex<HashMap<Arc<str>, Arc<Semaphore>>>,
}

impl Quota {
    pub fn new(for_each_tenant: usize) -> Self {
        Self { for_each_tenant: for_each_tenant.min(Semaphore::MAX_PERMITS), tenants: Mutex::default() }
    }

    /// Holds `amount` until the permit is dropped; `None` if the tenant has not that much left.
    pub fn reserve(&self, tenant: &Arc<str>, amount: usize) -> Option<OwnedSemaphorePermit> {
        self.left(tenant).try_acquire_many_owned(amount.try_into().ok()?).ok()
    }

    /// Waits until the tenant has `amount` left, and holds it until the permit is dropped.
    pub async fn wait_for(&self, tenant: &Arc<str>, amount: u32) -> OwnedSemaphorePermit {
        self.left(tenant).acquire_many_owned(amount).await.expect("a quota is never closed")
    }

    fn left(&self, tenant: &Arc<str>) -> Arc<Semaphore> {
        let new = || Semaphore::new(self.for_each_tenant).into();
        self.tenants.lock().entry(tenant.clone()).or_insert_with(new).clone()
    }
}
