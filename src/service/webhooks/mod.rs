//! Telling a site that a review has ended, as Standard Webhooks specifies.

mod delivery;

use std::{collections::HashMap, ops::RangeInclusive};

use anyhow::{Result, bail, ensure};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use delivery::Sender;
pub use delivery::http_client;
use url::Url;

use crate::digest::fingerprint;

const KEY_BYTES: RangeInclusive<usize> = 24..=64;

#[derive(Clone, clap::Args)]
pub struct WebhookOptions {
    /// Comma-separated URL or TENANT=URL, told when a review ends; a bare URL serves the tenants that have none
    #[arg(long, env = "KIBITZ_WEBHOOKS", value_delimiter = ',', hide_env_values = true)]
    webhooks: Vec<String>,
    /// Signs webhooks: whsec_ and then 24 to 64 random bytes in base64; during a rotation, two with a comma between
    #[arg(long, env = "KIBITZ_WEBHOOK_SECRET", value_delimiter = ',', hide_env_values = true)]
    webhook_secret: Vec<String>,
}

/// Where each tenant's webhooks go. The default is nowhere.
#[derive(Default)]
pub struct Webhooks {
    /// Under `None`, those of the tenants that have none of their own.
    receivers: HashMap<Option<String>, Vec<Url>>,
    sender: Option<Sender>,
}

impl Webhooks {
    /// The messages name an entry by its number, because a URL may hold a password.
    pub fn new(options: &WebhookOptions) -> Result<Self> {
        let entries = options.webhooks.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty());
        let mut receivers: HashMap<_, Vec<Url>> = HashMap::new();
        for (number, entry) in (1..).zip(entries) {
            let (tenant, url) = match entry.split_once('=') {
                Some((tenant, url)) if !tenant.contains("://") => (Some(tenant.trim()), url),
                _ => (None, entry),
            };
            match Url::parse(url) {
                Ok(url) if tenant != Some("") && matches!(url.scheme(), "http" | "https") => {
                    receivers.entry(tenant.map(str::to_owned)).or_default().push(url);
                }
                _ => {
                    bail!("entry {number} of --webhooks must be URL or TENANT=URL, with http:// or https://")
                }
            }
        }
        if receivers.is_empty() {
            return Ok(Self::default());
        }
        let secrets = options.webhook_secret.iter().flat_map(|secrets| secrets.split(' '));
        let secrets = secrets.map(str::trim).filter(|secret| !secret.is_empty());
        let keys = secrets.map(signing_key).collect::<Result<Vec<_>>>()?;
        ensure!(!keys.is_empty(), "--webhooks needs --webhook-secret");
        Ok(Self { receivers, sender: Some(Sender::new(keys)?) })
    }

    pub fn named_tenants(&self) -> impl Iterator<Item = &str> {
        self.receivers.keys().filter_map(Option::as_deref)
    }

    pub(super) fn fingerprints(&self, tenant: &str) -> Vec<String> {
        self.receivers(tenant).iter().map(|url| fingerprint(url.as_str().as_bytes())).collect()
    }

    /// The receiver that was at `place` in a list with these fingerprints. If its URL is gone, a new one in the same
    /// place is its correction.
    fn receiver(&self, tenant: &str, place: usize, earlier: &[String]) -> Option<&Url> {
        let now = self.fingerprints(tenant);
        let moved = now.iter().position(|url| earlier.get(place) == Some(url));
        let corrected = now.get(place).filter(|url| !earlier.contains(url)).map(|_| place);
        self.receivers(tenant).get(moved.or(corrected)?)
    }

    fn receivers(&self, tenant: &str) -> &[Url] {
        let own = self.receivers.get(&Some(tenant.to_owned()));
        own.or(self.receivers.get(&None)).map_or(&[], Vec::as_slice)
    }
}

fn signing_key(secret: &str) -> Result<Vec<u8>> {
    let encoded = secret.strip_prefix("whsec_").map(|encoded| encoded.trim_end_matches('='));
    let key = encoded.and_then(|encoded| STANDARD_NO_PAD.decode(encoded).ok()).unwrap_or_default();
    ensure!(
        !key.is_empty(),
        "--webhook-secret must be whsec_ and then base64, such as whsec_$(openssl rand -base64 32)"
    );
    ensure!(
        KEY_BYTES.contains(&key.len()),
        "--webhook-secret must hold {} to {} bytes, and has {}; make one with whsec_$(openssl rand -base64 32)",
        KEY_BYTES.start(),
        KEY_BYTES.end(),
        key.len()
    );
    Ok(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_waiting_webhook_finds_its_receiver_after_the_list_has_changed() {
        let webhooks = |hosts: &str| {
            let webhooks = hosts.chars().map(|host| format!("http://{host}.example")).collect();
            Webhooks::new(&WebhookOptions {
                webhooks,
                webhook_secret: vec![format!("whsec_{}", "a".repeat(32))],
            })
            .unwrap()
        };
        let earlier = webhooks("ab").fingerprints("club");
        for (now, place, host) in
            [("b", 1, Some('b')), ("b", 0, None), ("cb", 0, Some('c')), ("ba", 0, Some('a'))]
        {
            let found = webhooks(now)
                .receiver("club", place, &earlier)
                .and_then(|url| url.host_str()?.chars().next());
            assert_eq!(found, host, "{now} {place}");
        }
    }
}
