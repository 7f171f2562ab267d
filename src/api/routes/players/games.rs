use axum::{Json, http::HeaderMap, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{GamePath, PagedGamesQuery, Path, games_query, page};
use crate::{
    api::{
        access::{KeyScope, PlayerScope},
        extract::Query,
        language::LanguageQuery,
        problem::Result,
        routes::reviews::{Review, accept_upload},
        upload::{ReviewRequest, Upload},
    },
    chess::rating::RatingScale,
    coach::{
        Language,
        progress::{Bucket, ProgressReport},
        review::ReviewedGame,
    },
    service::players::{HistoryGame, Player},
    service::{Players, Reviews},
};

/// Review a player's games
///
/// As `POST /v1/reviews`. The games that one of the player's names played join their history, each once, and their
/// errors become exercises. A better review of a known game replaces the old one. Any other game, and one that was
/// aborted, gets the warning `left_out`. The answer's `history` counts each kind.
///
/// With `review=false` the games are only stored, for the opening tree and for preparation. The answer then comes at
/// once, and holds the counts but no games.
#[utoipa::path(post, path = "/v1/players/{id}/games", tag = "Players",
    params(("id" = String, Path), ReviewRequest, LanguageQuery,
        ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A retry with the same key and request gets the same review")),
    request_body(content((ReviewRequest = "application/json"), (ReviewRequest = "multipart/form-data"), (String = "application/x-chess-pgn"))),
    responses((status = 200, description = "It finished within `wait_ms`", body = Review),
        (status = 202, description = "It is under way", body = Review, headers(("Location" = String, description = "Where to read it")))))]
pub async fn add_player_games(
    KeyScope(caller): KeyScope,
    reviews: Reviews,
    players: Players,
    player: Player,
    headers: HeaderMap,
    language: Language,
    upload: Upload,
) -> Result<Response> {
    accept_upload(&reviews, caller, &headers, language, upload, Some((&players, &player))).await
}

#[derive(Serialize, ToSchema)]
pub struct History {
    total: i64,
    /// Newest first; those without a date last.
    games: Vec<HistoryGame>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
}

/// List a player's games
#[utoipa::path(get, path = "/v1/players/{id}/games", tag = "Players", params(("id" = String, Path), PagedGamesQuery),
    responses((status = 200, description = "One page", body = History)))]
pub async fn list_player_games(
    _: PlayerScope,
    players: Players,
    player: Player,
    Query(query): Query<PagedGamesQuery>,
) -> Result<Json<History>> {
    let page = page(query.offset, query.limit)?;
    let (total, games) = players.history(&player, query.games()?, page).await?;
    Ok(Json(History { total, games, next_offset: page.next_offset(total) }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GameQuery {
    /// Leave out the lines and the facts.
    brief: Option<bool>,
}

/// Read a game of a player's history
#[utoipa::path(get, path = "/v1/players/{id}/games/{game}", tag = "Players",
    params(("id" = String, Path), ("game" = String, Path), GameQuery, LanguageQuery),
    responses((status = 200, description = "The reviewed game", body = ReviewedGame)))]
pub async fn get_player_game(
    _: PlayerScope,
    players: Players,
    player: Player,
    Path(path): Path<GamePath>,
    language: Language,
    Query(query): Query<GameQuery>,
) -> Result<Json<ReviewedGame>> {
    Ok(Json(players.history_game(&player, &path.game, query.brief == Some(true), language).await?))
}

games_query!(ReportQuery {
    /// `week` by default.
    #[param(inline)]
    bucket: Option<Bucket>,
    /// The scale of `strength`; the player's own by default.
    #[param(inline)]
    rating_scale: Option<RatingScale>,
});

/// A player's progress
///
/// A summary, what to work on and what goes well, a rating from the moves, the findings of `/v1/reports`, the clock,
/// repeated errors, endings and homework, the trend, and the same figures for players of that rating.
#[utoipa::path(get, path = "/v1/players/{id}/report", tag = "Players", params(("id" = String, Path), ReportQuery, LanguageQuery),
    responses((status = 200, description = "The report", body = ProgressReport)))]
pub async fn player_report(
    _: PlayerScope,
    players: Players,
    player: Player,
    language: Language,
    Query(query): Query<ReportQuery>,
) -> Result<Json<ProgressReport>> {
    Ok(Json(
        players
            .progress(&player, query.games()?, query.bucket.unwrap_or_default(), query.rating_scale, language)
            .await?,
    ))
}
