//! Calls to Discord's API. An interaction's own token is all that they need.

use std::time::Duration;

use anyhow::{Context, Result};
use moka::sync::Cache;
use reqwest::{
    Method, Response, StatusCode,
    header::{CONTENT_TYPE, USER_AGENT},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twilight_model::id::{Id, marker::ApplicationMarker};
use url::Url;

use super::text::Message;
use crate::{service::webhooks::http_client, store::now_ms};

pub const TOKEN_LIFE_MS: i64 = 15 * 60_000;
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
/// A call can overtake the answer to its interaction, and Discord then does not know the token yet.
const UNKNOWN_FOR_MS: i64 = 5_000;
/// After a failure that names no wait of its own.
const RETRY_MS: i64 = 2_000;
/// The key of the wait that holds for every token.
const GLOBAL: &str = "";

/// How to reach the message that answered an interaction.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub application: Id<ApplicationMarker>,
    pub token: String,
    pub issued_at: i64,
}

impl Address {
    pub fn age_ms(&self) -> i64 {
        now_ms() - self.issued_at
    }
}

#[derive(Clone, Copy)]
pub enum Call {
    EditOriginal,
    FollowUp,
}

pub enum Delivery {
    Done,
    /// Try again at this time.
    Later(i64),
    /// The token has run out, or the message was deleted or refused.
    Impossible,
}

pub struct Client {
    http: reqwest::Client,
    base: Url,
    /// By token: the time before which Discord wants no call.
    closed_until: Cache<String, i64>,
}

/// Discord may block a request whose agent has any other form. The URL is the page of the operator's own application.
fn user_agent(application: Id<ApplicationMarker>) -> String {
    format!(
        "DiscordBot (https://discord.com/developers/applications/{application}, {})",
        env!("CARGO_PKG_VERSION")
    )
}

impl Client {
    pub fn new(base: &str) -> Result<Self> {
        let base = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self {
            base: base.context("--discord-api-url must be a URL with http:// or https://")?,
            http: http_client()?,
            closed_until: Cache::builder().time_to_live(Duration::from_millis(TOKEN_LIFE_MS as u64)).build(),
        })
    }

    /// Keeps trying for as long as the token lasts.
    pub async fn deliver(&self, call: Call, address: &Address, message: &Message) {
        while let Delivery::Later(time) = self.attempt(call, address, message).await {
            tokio::time::sleep(Duration::from_millis((time - now_ms()).max(0) as u64)).await;
        }
    }

    pub async fn attempt(&self, call: Call, address: &Address, message: &Message) -> Delivery {
        if address.age_ms() >= TOKEN_LIFE_MS {
            return Delivery::Impossible;
        }
        if let Some(time) = self.reopens_at(address) {
            return Delivery::Later(time);
        }
        let status = match self.send(call, address, message).await {
            Ok(response) => self.note_limits(address, response).await,
            Err(error) => {
                // The URL holds the token.
                let error = anyhow::Error::from(error.without_url());
                tracing::warn!(error = format!("{error:#}"), "Discord cannot be reached");
                return Delivery::Later(now_ms() + RETRY_MS);
            }
        };
        metrics::counter!("kibitz_discord_calls_total", "status" => status.as_u16().to_string()).increment(1);
        let is_early = status == StatusCode::NOT_FOUND && address.age_ms() < UNKNOWN_FOR_MS;
        if status.is_success() {
            Delivery::Done
        } else if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() || is_early {
            Delivery::Later(self.reopens_at(address).unwrap_or(now_ms() + RETRY_MS))
        } else {
            tracing::warn!(%status, "Discord refused a message");
            Delivery::Impossible
        }
    }

    fn reopens_at(&self, address: &Address) -> Option<i64> {
        let times = [GLOBAL, &address.token].into_iter().filter_map(|key| self.closed_until.get(key));
        times.max().filter(|&time| time > now_ms())
    }

    async fn send(&self, call: Call, address: &Address, message: &Message) -> reqwest::Result<Response> {
        let (method, tail): (_, &[&str]) = match call {
            Call::EditOriginal => (Method::PATCH, &["messages", "@original"]),
            Call::FollowUp => (Method::POST, &[]),
        };
        let mut url = self.base.clone();
        (url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty())
            .extend(["webhooks", &address.application.to_string(), &address.token])
            .extend(tail);
        let request =
            self.http.request(method, url).timeout(REQUEST_TIMEOUT).header(CONTENT_TYPE, "application/json");
        request
            .header(USER_AGENT, user_agent(address.application))
            .body(json!(message).to_string())
            .send()
            .await
    }

    /// Notes the wait that a 429 asks for, or that would avoid one.
    async fn note_limits(&self, address: &Address, response: Response) -> StatusCode {
        let header = |name| response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok();
        let until_refilled =
            header("x-ratelimit-reset-after").filter(|_| header("x-ratelimit-remaining") == Some(0.0));
        let (status, retry_after) = (response.status(), header("retry-after"));
        let body: Value =
            serde_json::from_slice(&response.bytes().await.unwrap_or_default()).unwrap_or_default();
        if let Some(seconds) = body["retry_after"].as_f64().or(retry_after).or(until_refilled) {
            let key = if body["global"] == true { GLOBAL } else { &address.token };
            let wait_ms = ((1_000.0 * seconds).ceil() as i64).clamp(0, TOKEN_LIFE_MS);
            self.closed_until.insert(key.to_owned(), now_ms() + wait_ms + 1);
        }
        status
    }
}
