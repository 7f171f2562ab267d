//! Who may call: API keys, tenants, browser tokens and rate limits.

mod anonymous;
mod in_progress;
mod rate_limit;
mod scope;
mod token;

use std::{
    collections::HashSet,
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

pub use anonymous::{TrustedSources, refuse_other_sources};
use anyhow::ensure;
use axum::http::{header, request::Parts};
use clap::builder::BoolishValueParser;
use in_progress::PermitSlot;
pub use in_progress::hold_until_sent;
use rate_limit::RateLimit;
pub use scope::{AnyScope, Guard, KeyScope, PlayerScope, PositionScope, PublicScope, ReviewScope, Scope};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
pub use token::{Grant, TokenScope};
use tokio::time::timeout;

use super::{
    App,
    problem::{Problem, Result},
};
use crate::{
    digest::fingerprint,
    service::{Caller, CallerQuota, Code, DEFAULT_TENANT, Limits},
};

const RATE_WITH_KEYS: u32 = 1_000;
/// How long a request about a position waits to learn whether its token's player still exists.
const PLAYER_LOOKUP_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Clone, clap::Args)]
pub struct AccessOptions {
    /// Comma-separated KEY or TENANT:KEY; when set, /v1, /api and /mcp need one as a bearer
    #[arg(long, env = "KIBITZ_API_KEYS", value_delimiter = ',', hide_env_values = true)]
    api_keys: Vec<String>,
    /// Listen beyond loopback although there are no keys; anyone who can reach the address can then read and erase everything
    #[arg(long, env = "KIBITZ_ALLOW_ANONYMOUS", value_parser = BoolishValueParser::new())]
    allow_anonymous: bool,
    /// Names that a server with no keys answers to beside localhost and loopback addresses, comma-separated
    #[arg(long, env = "KIBITZ_ALLOWED_HOSTS", value_delimiter = ',')]
    pub(super) allowed_hosts: Vec<String>,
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

    /// Fails if a server with no keys would be open to other machines. Discord can only reach one that is.
    pub fn check_exposure(&self, address: IpAddr, serves_discord: bool) -> anyhow::Result<()> {
        if self.allow_anonymous || !self.keys()?.is_empty() {
            return Ok(());
        }
        ensure!(
            !serves_discord,
            "will not serve Discord with no keys, since the proxy that lets Discord in could let anyone read and erase \
             every student's data. Set --api-keys, or --allow-anonymous if it passes on /discord/interactions alone"
        );
        anonymous::require_loopback(address)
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

struct VerifiedToken {
    scope: TokenScope,
    /// Names the share that it draws on.
    holder: Arc<str>,
}

pub struct Access {
    keys: Vec<Key>,
    rate_limit: RateLimit,
    token_requests: CallerQuota,
}

impl Access {
    pub fn new(options: &AccessOptions, limits: &Limits, max_connections: u32) -> anyhow::Result<Self> {
        let keys = options.keys()?;
        let rate = options.rate_limit.unwrap_or(if keys.is_empty() { 0 } else { RATE_WITH_KEYS });
        Ok(Self {
            keys,
            rate_limit: RateLimit::new(rate, limits),
            token_requests: in_progress::quota(limits, max_connections),
        })
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    /// The key that was sent, or the token and the key that signed it.
    fn identify(&self, request: &Parts) -> Result<(Key, Option<VerifiedToken>)> {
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
        // However many tokens a site makes for one student, that student has one share.
        let holder = match grant.scope {
            TokenScope::Player { key, .. } => format!("player {key}"),
            _ => fingerprint(token.as_bytes()),
        };
        Ok((key.clone(), Some(VerifiedToken { scope: grant.scope, holder: holder.into() })))
    }
}

impl App {
    /// Lets a request in, and leaves its caller, its key and a token's scope for later extractors. `check` judges a token.
    async fn admit(
        &self,
        request: &mut Parts,
        guard: Guard,
        check: impl FnOnce(&TokenScope) -> Result<()>,
    ) -> Result<Caller> {
        let (key, token) = self.access.identify(request)?;
        let (scope, token) = token.map(|token| (token.scope, token.holder)).unzip();
        scope.as_ref().map(check).transpose()?;
        let caller = Caller { tenant: key.tenant.clone(), token, arrived: Instant::now() };
        self.access.rate_limit.check(&(&caller).into())?;
        if let Some(scope) = scope {
            let permit = self.access.token_requests.try_acquire(&caller).ok_or_else(|| {
                Problem::new(
                    Code::QueueFull,
                    "too many requests with a token are in progress; try again shortly",
                )
            })?;
            _ = request.extensions.get_or_insert_default::<PermitSlot>().0.set(permit);
            let player_exists = self.require_player(&caller, &scope);
            if guard == Guard::Stored {
                player_exists.await?;
            } else if let Ok(Err(erased @ Problem { code: Code::Unauthorized, .. })) =
                timeout(PLAYER_LOOKUP_TIMEOUT, player_exists).await
            {
                // A position shows nobody's data, so without word from the database its analysis goes on.
                return Err(erased);
            }
            request.extensions.insert(scope);
        }
        self.service.usage.count_request(&key.tenant);
        request.extensions.insert(caller.clone());
        request.extensions.insert(key);
        Ok(caller)
    }

    /// Refuses a player's token once that player has been erased, whoever has the id now.
    pub(super) async fn require_player(&self, caller: &Caller, scope: &TokenScope) -> Result<()> {
        let TokenScope::Player { id, key, .. } = scope else { return Ok(()) };
        match self.service.players.player(&caller.tenant, id).await {
            Ok(player) if player.key == *key => Ok(()),
            Err(error) if error.code != Code::NotFound => Err(error.into()),
            _ => Err(Problem::new(Code::Unauthorized, "the player of this token has been erased")),
        }
    }
}
