//! Signing and sending the outbox's rows.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use apalis::prelude::BoxDynError;
use base64::{Engine, engine::general_purpose::STANDARD};
use futures_util::FutureExt;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    Client, Response, StatusCode,
    header::{CONTENT_TYPE, RETRY_AFTER},
    redirect::Policy,
};
use serde_json::json;
use sha2::Sha256;
use url::Url;

use super::Webhooks;
use crate::{
    service::{
        Jobs,
        reviews::{Progress, ReviewStatus},
    },
    store::{Handler, RetryAfter, Store, WebhookJob, now_ms, timestamp},
};

/// Deliveries in flight to one receiver for one tenant, on each replica.
const AT_ONCE: usize = 16;
/// The first attempt is short, so that the first retry comes within ten seconds even if the receiver hangs.
const FIRST_TIMEOUT: Duration = Duration::from_secs(5);
const LATER_TIMEOUT: Duration = Duration::from_secs(15);
const GIVE_UP_AFTER: Duration = Duration::from_hours(24);

pub struct Sender {
    client: Client,
    /// Each signs, so that receivers can move from an old secret to a new one at their own pace.
    keys: Vec<Vec<u8>>,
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

impl Sender {
    pub fn new(keys: Vec<Vec<u8>>) -> Result<Self> {
        Ok(Self { client: http_client()?, keys })
    }

    async fn send(&self, url: &Url, job: &WebhookJob, wait: Duration) -> Result<Response> {
        let (id, seconds, body) = (format!("msg_{}", job.review.id), now_ms() / 1_000, body(job));
        let signatures: Vec<_> = self.keys.iter().map(|key| signature(key, &id, seconds, &body)).collect();
        let request = (self.client.post(url.clone()).timeout(wait))
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-signature", signatures.join(" "))
            .header("webhook-id", id)
            .header("webhook-timestamp", seconds);
        Ok(request.body(body).send().await.map_err(reqwest::Error::without_url)?)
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

/// The wait that a `Retry-After` header asks for, in seconds or as a date.
fn requested_wait(header: &str, now: Timestamp) -> Option<Duration> {
    let until_date =
        || DateTimeParser::new().parse_timestamp(header).ok()?.duration_since(now).try_into().ok();
    header.parse().ok().map(Duration::from_secs).or_else(until_date)
}

impl Webhooks {
    /// Runs for ever. A replica with no webhooks leaves the outbox to the others.
    pub(in crate::service) async fn run_deliveries(self: &Arc<Self>, store: &Store, jobs: &Jobs) {
        if self.sender.is_none() {
            return std::future::pending().await;
        }
        let webhooks = self.clone();
        let handler: Handler<WebhookJob> = Arc::new(move |job, attempt| {
            let webhooks = webhooks.clone();
            async move { webhooks.deliver(&job, attempt).await }.boxed()
        });
        store.work(AT_ONCE, jobs.subscribe(), handler).await;
    }

    /// An error means that it is to be tried again.
    async fn deliver(&self, job: &WebhookJob, attempt: usize) -> Result<(), BoxDynError> {
        let (tenant, review) = (&job.review.tenant, &job.review.id);
        let send = async {
            let route = self.sender.as_ref().zip(self.receiver(tenant, job.receiver, &job.receivers));
            let (sender, url) = route.context("--webhooks no longer names this receiver")?;
            sender.send(url, job, if attempt <= 1 { FIRST_TIMEOUT } else { LATER_TIMEOUT }).await
        };
        let finish = |result| {
            count(result);
            Ok(())
        };
        let answer = send.await;
        let wait = answer.as_ref().ok().and_then(|response| {
            requested_wait(response.headers().get(RETRY_AFTER)?.to_str().ok()?, Timestamp::now())
        });
        let error = match answer.map(|response| response.status()) {
            Ok(status) if status.is_success() => return finish("delivered"),
            Ok(StatusCode::GONE) => {
                tracing::warn!(tenant, review, "a webhook's receiver is gone; take it out of --webhooks");
                return finish("gone");
            }
            Ok(status) => anyhow!("the receiver answered {status}"),
            Err(error) => error,
        };
        let error = format!("{error:#}");
        if now_ms() - job.ended_at >= GIVE_UP_AFTER.as_millis() as i64 {
            tracing::error!(tenant, review, error, "a webhook was given up after a day");
            return finish("given_up");
        }
        tracing::warn!(tenant, attempt, error, "a webhook will be tried again");
        count("failed");
        Err(RetryAfter(wait.unwrap_or_default().min(GIVE_UP_AFTER)).into())
    }
}

fn count(result: &'static str) {
    metrics::counter!("kibitz_webhooks_total", "result" => result).increment(1);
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
    fn retries_start_at_once_settle_below_an_hour_and_are_spread_out() {
        for (attempt, least_s) in [(1, 2), (2, 4), (3, 8), (10, 1_024), (11, 1_800), (1_000_000, 1_800)] {
            let mut delays: Vec<_> = (0..100).map(|_| WebhookJob::retry_delay(attempt).as_secs()).collect();
            delays.sort_unstable();
            assert!(
                least_s <= delays[0] && delays[0] < delays[99] && delays[99] <= 2 * least_s,
                "{delays:?}"
            );
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let wait = |header| Some(requested_wait(header, "2025-03-01T12:00:00Z".parse().unwrap())?.as_secs());
        let headers = ["120", "Sat, 01 Mar 2025 12:05:00 GMT", "Sat, 01 Mar 2025 11:00:00 GMT", "-5", "soon"];
        assert_eq!(headers.map(wait), [Some(120), Some(300), None, None, None]);
    }
}
