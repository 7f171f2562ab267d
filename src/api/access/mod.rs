//! Who may call: API keys, tenants, browser tokens and rate limits.

mod scope;
mod token;

use std::{collections::HashSet, num::NonZeroU32, sync::Arc, time::Instant};

use anyhow::ensure;
use axum::http::{header, request::Parts};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
pub use scope::{Guard, KeyScope, PlayerScope, PositionScope, PublicScope, ReviewScope, Scope};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
pub use token::{Grant, Reach};

use super::{
    App,
    problem::{Problem, Result},
};
use crate::{
    digest::fingerprint,
    service::{Caller, Code, DEFAULT_TENANT, Error},
};

const RATE_WITH_KEYS: u32 = 1_000;

#[derive(Clone, clap::Args)]
pub struct AccessOptions {
    /// Comma-separated KEY or TENANT:KEY; when set, /v1 and /api need one as a bearer
    #[arg(long, env = "KIBITZ_API_KEYS", value_delimiter = ',', hide_env_values = true)]
    api_keys: Vec<String>,
    /// Requests a second for each tenant; 0 is no limit. The default is 1000 with keys and 0 without
    #[arg(long, env = "KIBITZ_RATE_LIMIT")]
    rate_limit: Option<u32>,
}

impl std::fmt::Debug for AccessOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AccessOptions").finish_non_exhaustive()
    }
}

impl AccessOptions {
    fn keys(&self) -> anyhow::Result<Vec<Key>> {
        let entries = self.api_keys.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty());
        let mut keys: Vec<Key> = Vec::new();
        for (number, entry) in (1..).zip(entries) {
            let (tenant, secret) = entry
                .split_once(':')
                .map_or((None, entry), |(tenant, secret)| (Some(tenant.trim()), secret.trim()));
            ensure!(
                tenant != Some("") && !secret.is_empty(),
                "entry {number} of --api-keys must be KEY or TENANT:KEY"
            );
            let digest: [u8; 32] = Sha256::digest(secret).into();
            ensure!(
                keys.iter().all(|key| key.digest != digest),
                "entry {number} of --api-keys repeats an earlier key"
            );
            keys.push(Key {
                tenant: tenant.map_or_else(|| format!("key-{}", fingerprint(&digest)), str::to_owned).into(),
                digest,
            });
        }
        Ok(keys)
    }

    /// Empty where no key is needed.
    pub fn tenants(&self) -> anyhow::Result<HashSet<Arc<str>>> {
        Ok(self.keys()?.into_iter().map(|key| key.tenant).collect())
    }
}

/// Only a key's hash is kept. It also signs the key's tokens, so they are good on any replica and end with the key.
#[derive(Clone)]
pub struct Key {
    tenant: Arc<str>,
    digest: [u8; 32],
}

pub struct Access {
    keys: Vec<Key>,
    limiter: Option<DefaultKeyedRateLimiter<Arc<str>>>,
}

impl Access {
    pub fn new(options: &AccessOptions) -> anyhow::Result<Self> {
        let keys = options.keys()?;
        let rate = options.rate_limit.unwrap_or(if keys.is_empty() { 0 } else { RATE_WITH_KEYS });
        Ok(Self {
            keys,
            limiter: NonZeroU32::new(rate).map(|rate| RateLimiter::keyed(Quota::per_second(rate))),
        })
    }

    /// The key that was sent or that signed the token, and a token's reach.
    fn identify(&self, request: &Parts) -> Result<(Key, Option<Reach>)> {
        if self.keys.is_empty() {
            return Ok((Key { tenant: DEFAULT_TENANT.into(), digest: [0; 32] }, None));
        }
        let authorization =
            request.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer = authorization
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, secret)| secret.trim());
        if let Some(digest) = bearer.map(Sha256::digest) {
            // Every key is compared, so that the time taken says nothing.
            let matched = self.keys.iter().fold(None, |found, key| {
                if key.digest.ct_eq(&digest[..]).into() { Some(key) } else { found }
            });
            if let Some(key) = matched {
                return Ok((key.clone(), None));
            }
        }
        let in_query = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes())
            .find(|(name, _)| name == "token");
        let token = bearer.or(in_query.as_ref().map(|(_, token)| &**token));
        let token = token.ok_or_else(|| {
            Problem::new(Code::Unauthorized, "send an API key as Authorization: Bearer KEY")
        })?;
        let (key, grant) = Grant::verify(token, &self.keys)?;
        Ok((key.clone(), Some(grant.reach)))
    }
}

/// Whether an admitted request came with a browser token, and not with a key.
#[derive(Clone, Copy)]
pub struct IsToken(pub bool);

impl App {
    /// Lets a request in, and leaves its caller and its key for later extractors. `check` judges a token.
    fn admit(&self, request: &mut Parts, check: impl FnOnce(&Reach) -> Result<()>) -> Result<Caller> {
        let (key, reach) = self.access.identify(request)?;
        reach.as_ref().map(check).transpose()?;
        if let Some(limiter) = &self.access.limiter
            && let Err(refusal) = limiter.check_key(&key.tenant)
        {
            let error =
                Error::new(Code::RateLimited, "this tenant is sending requests faster than its limit");
            return Err(error.retry_after(refusal.wait_time_from(limiter.clock().now())).into());
        }
        self.service.usage.count_request(&key.tenant);
        let caller = Caller { tenant: key.tenant.clone(), arrived: Instant::now() };
        request.extensions.insert(caller.clone());
        request.extensions.insert(key);
        request.extensions.insert(IsToken(reach.is_some()));
        Ok(caller)
    }
}
