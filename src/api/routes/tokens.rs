use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    api::{
        access::{Grant, Key, KeyScope, TokenScope},
        extract::Payload,
        problem::{Problem, Result},
    },
    service::{Code, Players, Reviews, bounded},
    store::{now_ms, timestamp},
};

const MAX_OPPONENTS: u64 = 16;
const DEFAULT_LIFE_S: u64 = 3_600;
const MAX_LIFE_S: u64 = 7 * 86_400;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenRequest {
    /// The id of the one review that the token may read. With neither this nor `player`, the token may use the position routes.
    review: Option<String>,
    /// The id of the one player that the token may read and make attempts for.
    player: Option<String>,
    /// With `player`: the token may also use the position routes, to explain, analyse and spar.
    positions: Option<bool>,
    /// With `player` and `positions`: the ids of up to 16 other players whom the token may give as `opponent` in `/v1/play`. That shows it their opening moves.
    #[schema(max_items = 16)]
    opponents: Option<Vec<String>>,
    /// An hour by default.
    #[schema(minimum = 1, maximum = 604_800)]
    expires_in_s: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct Token {
    /// Send it as a bearer, or as `?token=`.
    token: String,
    #[schema(format = DateTime)]
    expires_at: String,
}

/// A token for a browser
///
/// It is good on any replica, until it expires or the key that asked for it is withdrawn. A player's token also ends
/// when the player is erased. Each token has a small share of the tenant's limits, and those of one player have one share together.
#[utoipa::path(post, path = "/v1/tokens", tag = "Operations", request_body = TokenRequest,
    responses((status = 200, description = "The token", body = Token)))]
pub async fn create_token(
    KeyScope(caller): KeyScope,
    players: Players,
    reviews: Reviews,
    Extension(key): Extension<Key>,
    Payload(request): Payload<TokenRequest>,
) -> Result<Json<Token>> {
    let life_s = bounded("expires_in_s", request.expires_in_s, 1, MAX_LIFE_S)?.unwrap_or(DEFAULT_LIFE_S);
    let invalid = |detail| Err(Problem::new(Code::InvalidValue, detail));
    let mut opponents = Vec::new();
    if let Some(ids) = &request.opponents {
        if request.player.is_none() || request.positions != Some(true) {
            return invalid("opponents needs player, and positions: true");
        }
        bounded("the length of opponents", Some(ids.len() as u64), 0, MAX_OPPONENTS)?;
        for id in ids {
            opponents.push(players.player(&caller.tenant, id).await?.key);
        }
    }
    let scope = match (request.review, request.player) {
        (Some(_), Some(_)) => return invalid("give review or player, not both"),
        (Some(_), None) if request.positions == Some(true) => {
            return invalid("give review or positions, not both");
        }
        (None, None) if request.positions == Some(false) => {
            return invalid("positions can be false only with player or review");
        }
        (Some(id), None) => TokenScope::Review(reviews.review(&caller.tenant, &id).await?.id),
        (None, Some(id)) => {
            let key = players.player(&caller.tenant, &id).await?.key;
            TokenScope::Player { id, key, positions: request.positions == Some(true), opponents }
        }
        (None, None) => TokenScope::Positions,
    };
    let grant = Grant { scope, expires_at_ms: now_ms() + 1_000 * life_s as i64 };
    Ok(Json(Token { token: grant.sign(&key), expires_at: timestamp(grant.expires_at_ms) }))
}
