//! Discord's interactions endpoint. Its contract is Discord's, so it is not in the OpenAPI document.

use std::sync::Arc;

use axum::{Extension, Json, Router, body::Body, http::HeaderMap, routing::post};
use twilight_model::http::interaction::InteractionResponse;

use super::{
    App, State,
    access::PublicScope,
    extract::{parse_json, read_body_within},
    problem::Result,
};
use crate::service::discord::{Bot, Signature};

/// Several times a press of a button, which comes with the whole message that the button is on.
const MAX_BODY_BYTES: usize = 128 << 10;

/// Starts the bot, if it has a key.
pub(super) fn routes(app: &App) -> anyhow::Result<Router<Arc<App>>> {
    let Some(bot) = Bot::start(&app.service, &app.options.discord)? else { return Ok(Router::new()) };
    Ok(Router::new().route("/discord/interactions", post(interact)).layer(Extension(bot)))
}

async fn interact(
    _: PublicScope,
    app: State,
    Extension(bot): Extension<Arc<Bot>>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<InteractionResponse>> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let signature = Signature::read(header("x-signature-ed25519"), header("x-signature-timestamp"))?;
    let body = read_body_within(&headers, body, MAX_BODY_BYTES, &app, |_| true).await?;
    signature.verify(&bot.key, &body)?;
    Ok(Json(bot.answer(parse_json(&body)?).await?))
}
