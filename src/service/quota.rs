//! An amount of something that each tenant may hold at once, of which one token may hold only a part.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{CallerGroup, CallerId};

pub struct Quota {
    for_each_tenant: usize,
    for_each_token: usize,
    /// A semaphore lives as long as its permits do.
    left: Mutex<HashMap<CallerGroup, Weak<Semaphore>>>,
}

/// A part of a quota, given back when it is dropped.
pub struct Reservation(Vec<OwnedSemaphorePermit>);

impl Reservation {
    /// Gives back all but `amount`.
    pub fn shrink_to(self, amount: usize) -> Self {
        Self(self.0.into_iter().map(|mut permit| permit.split(amount).unwrap_or(permit)).collect())
    }
}

impl Quota {
    pub fn new(for_each_tenant: usize, for_each_token: usize) -> Self {
        Self { for_each_tenant, for_each_token, left: Mutex::default() }
    }

    /// `None` if the caller has not that much left.
    pub fn reserve(&self, caller: &CallerId, amount: usize) -> Option<Reservation> {
        let acquire = |left: Arc<Semaphore>| left.try_acquire_many_owned(amount.try_into().ok()?).ok();
        self.semaphores(caller).into_iter().map(acquire).collect::<Option<_>>().map(Reservation)
    }

    /// A token waits for its own part first, so that it never holds more than one place in its tenant's line.
    pub async fn wait_for(&self, caller: &CallerId, amount: u32) -> Reservation {
        let mut permits = Vec::new();
        for left in self.semaphores(caller) {
            permits.push(left.acquire_many_owned(amount).await.expect("a quota is never closed"));
        }
        Reservation(permits)
    }

    fn semaphores(&self, caller: &CallerId) -> Vec<Arc<Semaphore>> {
        let mut left = self.left.lock();
        let of_group = |group: CallerGroup| {
            let whole = match group {
                CallerGroup::Token(..) => self.for_each_token,
                CallerGroup::Tenant(_) => self.for_each_tenant,
                _ => return None,
            };
            left.get(&group).and_then(Weak::upgrade).or_else(|| {
                let new = Arc::new(Semaphore::new(whole));
                left.retain(|_, semaphore| semaphore.strong_count() > 0);
                left.insert(group, Arc::downgrade(&new));
                Some(new)
            })
        };
        caller.groups().into_iter().filter_map(of_group).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_holds_only_its_part_of_the_tenants_quota() {
        let (quota, key) = (Quota::new(10, 3), CallerId::from("club"));
        let token = CallerId { token: Some("ann".into()), ..key.clone() };
        let held = quota.reserve(&token, 3).unwrap();
        assert!(quota.reserve(&token, 1).is_none() && quota.reserve(&key, 8).is_none());
        assert!(quota.reserve(&key, 7).is_some() && quota.reserve(&"school".into(), 10).is_some());
        let _smaller = held.shrink_to(1);
        assert!(quota.reserve(&token, 2).is_some() && quota.reserve(&token, 3).is_none());
    }
}
