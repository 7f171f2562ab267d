//! An amount of something that callers hold for a while, such as open streams, within their shares.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;

use super::{CallerGroup, CallerId, Shares};

/// Only the groups that hold something.
type Held = Arc<Mutex<HashMap<CallerGroup, usize>>>;

pub struct CallerQuota {
    shares: Shares,
    held: Held,
}

/// One unit of a quota, given back when it is dropped.
pub struct Permit {
    groups: Vec<CallerGroup>,
    held: Held,
}

impl CallerQuota {
    pub fn new(shares: Shares) -> Self {
        Self { shares, held: Held::default() }
    }

    /// `None` if any group of the caller's has used up its share.
    pub fn try_acquire(&self, caller: impl Into<CallerId>) -> Option<Permit> {
        let (groups, mut held) = (caller.into().groups(), self.held.lock());
        if groups.iter().any(|group| held.get(group).copied().unwrap_or(0) >= self.shares.of(group)) {
            return None;
        }
        groups.iter().for_each(|group| *held.entry(group.clone()).or_default() += 1);
        Some(Permit { groups, held: self.held.clone() })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut held = self.held.lock();
        for group in self.groups.drain(..) {
            if let Some(count @ 2..) = held.remove(&group) {
                held.insert(group, count - 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_leave_room_for_their_keys_and_tenants_for_each_other() {
        let quota = CallerQuota::new(Shares { token: 2, tenant: 8, everyone: 12 });
        let take_all = |(tenant, token): (&str, Option<&str>)| {
            let caller = CallerId { tenant: tenant.into(), token: token.map(Into::into) };
            Vec::from_iter(std::iter::from_fn(|| quota.try_acquire(caller.clone())))
        };
        let tokens = ["1", "2", "3", "4"].map(|token| take_all(("a", Some(token))));
        let keys = [("a", None), ("b", None)].map(take_all);
        assert_eq!((tokens.each_ref().map(Vec::len), keys.each_ref().map(Vec::len)), ([2, 2, 2, 0], [2, 4]));
        drop((tokens, keys));
        assert!(quota.held.lock().is_empty());
    }
}
