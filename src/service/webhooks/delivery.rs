//! Signing and sending the outbox's rows.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use futures_util::FutureExt;
use hmac::{Hmac, KeyInit, Mac};
use reqwest::{Client, header::CONTENT_TYPE, redirect::Policy};
use serde_json::json;
use sha2::Sha256;
use url::Url;

use crate::{
    service::{
        Service,
        reviews::{Progress, ReviewStatus},
    },
    store::{Handler, Store, WebhookJob, now_ms, timestamp},
};

/// Deliveries in flight to one receiver for one tenant, on each replica.
const AT_ONCE: usize = 16;
/// The first attempt is short, so that the first retry comes within ten seconds even if the receiver hangs.
const FIRST_PATIENCE: Duration = Duration::from_secs(5);
const LATER_PATIENCE: Duration = Duration::from_secs(15);
const GIVE_UP_AFTER_MS: i64 = 24 * 3_600 * 1_000;

pub struct Courier {
    client: Client,
    key: Vec<u8>,
}

/// For calls to other servers. It follows no redirect, so a request goes only where the operator said.
pub fn http_client() -> Result<Client> {
    // It fails only if the process has a provider already.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but sqlx links it already")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let agent = concat!("kibitz/", env!("CARGO_PKG_VERSION"));
    Client::builder()
        .redirect(Policy::none())
        .user_agent(agent)
        .build()
        .context("cannot set up an HTTP client")
}

impl Courier {
    pub fn new(key: Vec<u8>) -> Result<Self> {
        Ok(Self { client: http_client()?, key })
    }

    async fn send(&self, url: &Url, job: &WebhookJob, patience: Duration) -> Result<()> {
        let (id, seconds, body) = (format!("msg_{}", job.review.id), now_ms() / 1_000, body(job));
        let request = (self.client.post(url.clone()).timeout(patience))
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-signature", signature(&self.key, &id, seconds, &body))
            .header("webhook-id", id)
            .header("webhook-timestamp", seconds);
        let status = request.body(body).send().await.map_err(reqwest::Error::without_url)?.status();
        ensure!(status.is_success(), "the receiver answered {status}");
        Ok(())
    }
}

fn body(job: &WebhookJob) -> String {
    let review = &job.review;
    let status = if review.done > 0 { ReviewStatus::Done } else { ReviewStatus::Failed };
    let progress = Progress { done: review.done, failed: review.failed, total: review.total, percent: 100.0 };
    let data = json!({"id": review.id, "status": status, "progress": progress, "player": review.player});
    json!({"type": "review.finished", "timestamp": timestamp(job.ended_at), "data": data}).to_string()
}

fn signature(key: &[u8], id: &str, seconds: i64, body: &str) -> String {
    let signer = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes keys of any length");
    let signed = signer.chain_update(format!("{id}.{seconds}.{body}")).finalize();
    format!("v1,{}", STANDARD.encode(signed.into_bytes()))
}

impl Service {
    /// Runs for ever. A replica with no webhooks leaves the outbox to the others.
    pub(in crate::service) async fn deliver_webhooks(self: &Arc<Self>, store: &Store) {
        if self.webhooks.courier.is_none() {
            return std::future::pending().await;
        }
        let service = self.clone();
        let handler: Handler<WebhookJob> = Arc::new(move |job, attempt| {
            let service = service.clone();
            async move { Ok(service.deliver(&job, attempt).await?) }.boxed()
        });
        store.work(AT_ONCE, self.review_bell.subscribe(), handler).await;
    }

    /// An error means that it is to be tried again.
    async fn deliver(&self, job: &WebhookJob, attempt: usize) -> Result<()> {
        let (tenant, review) = (&job.review.tenant, &job.review.id);
        let send = async {
            let route = self.webhooks.courier.as_ref().zip(self.webhooks.receivers(tenant).get(job.receiver));
            let (courier, url) = route.context("--webhooks no longer names this receiver")?;
            courier.send(url, job, if attempt <= 1 { FIRST_PATIENCE } else { LATER_PATIENCE }).await
        };
        let (result, outcome) = match send.await {
            Ok(()) => ("delivered", Ok(())),
            Err(error) if now_ms() - job.ended_at < GIVE_UP_AFTER_MS => {
                tracing::warn!(
                    tenant,
                    attempt,
                    error = format!("{error:#}"),
                    "a webhook will be tried again"
                );
                ("failed", Err(error))
            }
            Err(error) => {
                tracing::error!(
                    tenant,
                    review,
                    error = format!("{error:#}"),
                    "a webhook was given up after a day"
                );
                ("given_up", Ok(()))
            }
        };
        metrics::counter!("kibitz_webhooks_total", "result" => result).increment(1);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{service::webhooks::signing_key, store::Job};

    /// The example that the specification's own libraries test with.
    #[test]
    fn signs_as_standard_webhooks_does() {
        let key = signing_key("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").unwrap();
        assert_eq!(
            signature(&key, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330, r#"{"test": 2432232314}"#),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }

    #[test]
    fn retries_start_at_once_and_settle_at_one_an_hour() {
        let seconds = [1, 2, 3, 11, 12, 1_000].map(|attempt| WebhookJob::retry_delay(attempt).as_secs());
        assert_eq!(seconds, [2, 4, 8, 2_048, 3_600, 3_600]);
    }
}
