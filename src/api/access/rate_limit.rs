//! Requests a second, for each tenant and for each of its tokens.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter, clock::Clock};

use crate::service::{CallerGroup, CallerId, Code, Error, Limits, Shares};

/// A limiter has its whole allowance back after a second, so one that is idle for longer can be forgotten.
const IDLE_LIFE: Duration = Duration::from_secs(5);

pub struct RateLimit {
    shares: Shares,
    limiters: moka::sync::Cache<CallerGroup, Arc<DefaultDirectRateLimiter>>,
}

impl RateLimit {
    /// A `tenant_rate` of 0 is no limit.
    pub fn new(tenant_rate: u32, limits: &Limits) -> Self {
        let tenant = tenant_rate as usize;
        Self {
            shares: Shares { token: limits.token_part_of(tenant), tenant, everyone: 0 },
            limiters: moka::sync::Cache::builder().time_to_idle(IDLE_LIFE).build(),
        }
    }

    /// The narrowest group is asked first, so that the requests which a token is refused cost its tenant nothing.
    pub fn check(&self, caller: &CallerId) -> Result<(), Error> {
        for group in caller.groups() {
            let Some(rate) = NonZeroU32::new(self.shares.of(&group) as u32) else { continue };
            let limiter =
                self.limiters.get_with_by_ref(&group, || RateLimiter::direct(Quota::per_second(rate)).into());
            if let Err(refusal) = limiter.check() {
                let who = match group {
                    CallerGroup::Token(..) => "this token is",
                    CallerGroup::AllTokens(_) => "this tenant's tokens are",
                    _ => "this tenant is",
                };
                let detail = format!("{who} sending requests faster than the limit of {rate} a second");
                let wait = refusal.wait_time_from(limiter.clock().now());
                return Err(Error::new(Code::RateLimited, detail).retry_after(wait));
            }
        }
        Ok(())
    }
}
