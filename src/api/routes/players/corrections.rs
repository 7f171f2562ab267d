//! Putting a history right: removing games, and reviewing them again.

use std::sync::Arc;

use axum::{
    extract::{FromRequest, Request},
    http::{HeaderMap, StatusCode, header},
    response::Response,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::{GamePath, Path, games_query};
use crate::{
    api::{
        App,
        access::KeyScope,
        extract::{Payload, Query, declared_length},
        language::LanguageQuery,
        problem::{Problem, Result},
        routes::reviews::{PageQuery, Review, answer_with_review, idempotency_key, wait_time},
    },
    coach::Language,
    service::{
        Players, Reviews,
        players::Player,
        reviews::{ReviewOptions, Settings},
    },
};

/// Remove a game from a player's history
///
/// With the exercises that only it gave. The review that brought it stays until it expires or is erased.
#[utoipa::path(delete, path = "/v1/players/{id}/games/{game}", tag = "Players",
    params(("id" = String, Path), ("game" = String, Path)), responses((status = 204, description = "It is gone")))]
pub async fn delete_player_game(
    _: KeyScope,
    players: Players,
    player: Player,
    Path(path): Path<GamePath>,
) -> Result<StatusCode> {
    players.remove_game(&player, &path.game).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UploadQuery {
    /// The id of the review, which may have expired.
    review: String,
}

/// Remove an upload's games from a player's history
///
/// The games that it brought, with the exercises that only they gave. Those that an earlier upload had brought stay.
/// None of its games will join later.
#[utoipa::path(delete, path = "/v1/players/{id}/games", tag = "Players", params(("id" = String, Path), UploadQuery),
    responses((status = 204, description = "They are gone")))]
pub async fn delete_player_games(
    _: KeyScope,
    players: Players,
    player: Player,
    Query(query): Query<UploadQuery>,
) -> Result<StatusCode> {
    players.remove_upload(&player, &query.review).await?;
    Ok(StatusCode::NO_CONTENT)
}

games_query!(RefreshQuery {
    /// For a position, on average; 60,000 by default.
    #[param(minimum = 1)]
    nodes: Option<u64>,
    /// For a position, on average, in place of `nodes`.
    #[param(minimum = 1)]
    movetime_ms: Option<u64>,
    /// How long to wait for the review to finish.
    #[param(maximum = 300_000)]
    wait_ms: Option<u64>,
});

/// As in an upload, these options of the query may be in a JSON body instead.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RefreshRequest {
    #[schema(minimum = 1)]
    nodes: Option<u64>,
    #[schema(minimum = 1)]
    movetime_ms: Option<u64>,
    #[schema(maximum = 300_000)]
    wait_ms: Option<u64>,
}

impl FromRequest<Arc<App>> for RefreshRequest {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let headers = request.headers();
        if declared_length(headers).unwrap_or(0) == 0 && !headers.contains_key(header::TRANSFER_ENCODING) {
            return Ok(Self::default());
        }
        Ok(Payload::from_request(request, app).await?.0)
    }
}

/// Review a player's games again
///
/// Those that an older engine reviewed, or that got less effort than is asked for here. A game that got more keeps its
/// effort. Each keeps its id, and its exercises keep their schedules.
#[utoipa::path(post, path = "/v1/players/{id}/games/refresh", tag = "Players", request_body = Option<RefreshRequest>,
    params(("id" = String, Path), RefreshQuery, LanguageQuery,
        ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A retry with the same key and request gets the same review")),
    responses((status = 200, description = "It finished within `wait_ms`, or no game needed it", body = Review),
        (status = 202, description = "It is under way", body = Review, headers(("Location" = String, description = "Where to read it")))))]
pub async fn refresh_player_games(
    KeyScope(caller): KeyScope,
    (reviews, players): (Reviews, Players),
    player: Player,
    headers: HeaderMap,
    language: Language,
    Query(query): Query<RefreshQuery>,
    request: RefreshRequest,
) -> Result<Response> {
    let (nodes, movetime_ms) = (request.nodes.or(query.nodes), request.movetime_ms.or(query.movetime_ms));
    let settings =
        Settings::new(ReviewOptions { nodes, movetime_ms, ..ReviewOptions::default() }, &players.limits)?;
    let wait_ms = request.wait_ms.or(query.wait_ms);
    wait_time(wait_ms)?;
    let summary =
        players.refresh_history(&player, query.games()?, settings, idempotency_key(&headers)).await?;
    Ok(answer_with_review(
        &reviews,
        &caller,
        summary,
        PageQuery { wait_ms, ..PageQuery::default() },
        language,
    )
    .await)
}
