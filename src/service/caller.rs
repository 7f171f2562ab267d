//! Who asks. Shares and limits go by caller: a tenant, and within it the site's keys or one browser token.

use std::{sync::Arc, time::Instant};

pub const DEFAULT_TENANT: &str = "default";

/// The sender of one request.
#[derive(Clone, Debug)]
pub struct Caller {
    pub tenant: Arc<str>,
    /// See [`CallerId::token`].
    pub token: Option<Arc<str>>,
    pub arrived: Instant,
}

impl Caller {
    /// The tenant itself, as with one of its keys.
    pub fn new(tenant: &str) -> Self {
        Self { tenant: tenant.into(), token: None, arrived: Instant::now() }
    }

    pub fn local() -> Self {
        Self::new(DEFAULT_TENANT)
    }
}

/// Equal for all requests that draw on the same share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallerId {
    pub tenant: Arc<str>,
    /// Names one browser token, or all the tokens of one player. `None` for the tenant's keys.
    pub token: Option<Arc<str>>,
}

impl CallerId {
    /// The groups that the caller is counted in, from the narrowest to the widest.
    pub fn groups(&self) -> Vec<CallerGroup> {
        let tenant = || self.tenant.clone();
        let mut groups = match &self.token {
            Some(token) => {
                vec![CallerGroup::Token(tenant(), token.clone()), CallerGroup::AllTokens(tenant())]
            }
            None => vec![CallerGroup::Keys(tenant())],
        };
        groups.extend([CallerGroup::Tenant(tenant()), CallerGroup::Everyone]);
        groups
    }
}

impl From<&Caller> for CallerId {
    fn from(caller: &Caller) -> Self {
        Self { tenant: caller.tenant.clone(), token: caller.token.clone() }
    }
}

/// A tenant's name stands for the tenant's own work, such as a stored job.
impl<T: AsRef<str> + ?Sized> From<&T> for CallerId {
    fn from(tenant: &T) -> Self {
        Self { tenant: tenant.as_ref().into(), token: None }
    }
}

/// Callers whose use is added up. Each variant but `Everyone` names its tenant first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CallerGroup {
    Token(Arc<str>, Arc<str>),
    AllTokens(Arc<str>),
    Keys(Arc<str>),
    Tenant(Arc<str>),
    Everyone,
}

impl CallerGroup {
    pub fn contains(&self, caller: &CallerId) -> bool {
        match self {
            Self::Token(tenant, token) => *tenant == caller.tenant && caller.token.as_ref() == Some(token),
            Self::AllTokens(tenant) => *tenant == caller.tenant && caller.token.is_some(),
            Self::Keys(tenant) => *tenant == caller.tenant && caller.token.is_none(),
            Self::Tenant(tenant) => *tenant == caller.tenant,
            Self::Everyone => true,
        }
    }
}

/// How much of something each group of callers may have.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    pub token: usize,
    pub tenant: usize,
    pub everyone: usize,
}

impl Shares {
    pub fn of(&self, group: &CallerGroup) -> usize {
        match group {
            CallerGroup::Token(..) => self.token,
            // A quarter stays free for the site's keys, however many tokens are in use.
            CallerGroup::AllTokens(_) => (self.tenant - self.tenant.div_ceil(4)).max(self.token),
            CallerGroup::Keys(_) | CallerGroup::Tenant(_) => self.tenant,
            CallerGroup::Everyone => self.everyone,
        }
    }
}
