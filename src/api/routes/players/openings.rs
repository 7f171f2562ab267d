use axum::{Json, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{PagedGamesQuery, Path, RepertoirePath, WaitQuery, games_query, page, wait_for_job};
use crate::{
    api::{
        access::{KeyScope, PlayerScope},
        extract::Query,
        language::LanguageQuery,
        problem::Result,
        routes::reviews::wait_time,
        upload::Upload,
    },
    chess::{Side, Warning},
    coach::Language,
    service::Players,
    service::players::{Deviation, OpeningTree, Player, RepertoireStatus, RepertoireSummary},
};

/// Set a repertoire
///
/// A PGN with variations, such as a Lichess study. It replaces the side's repertoire at once. A durable job then
/// searches the player's moves in it and sets its drills, which can take a minute. The answer waits for that.
#[utoipa::path(put, path = "/v1/players/{id}/repertoires/{side}", tag = "Players",
    params(("id" = String, Path), ("side" = inline(Side), Path), WaitQuery, LanguageQuery),
    request_body(content((String = "application/x-chess-pgn"),
        (inline(RepertoireRequest) = "application/json"), (inline(RepertoireRequest) = "multipart/form-data"))),
    responses((status = 200, description = "Its size, and the moves in it that are mistakes", body = RepertoireSummary),
        (status = 202, description = "It is saved, and its check is under way", body = RepertoireSummary)))]
pub async fn put_repertoire(
    _: KeyScope,
    players: Players,
    player: Player,
    Path(path): Path<RepertoirePath>,
    language: Language,
    upload: Upload,
) -> Result<(StatusCode, Json<RepertoireSummary>)> {
    let Upload { files, options, reservation } = upload;
    let wait = wait_for_job(options.wait_ms)?;
    players.put_repertoire(&player, path.side, files).await?;
    drop(reservation);
    let summary = players.repertoire(&player, path.side, wait, language).await?;
    let status =
        if summary.status == RepertoireStatus::Checking { StatusCode::ACCEPTED } else { StatusCode::OK };
    Ok((status, Json(summary)))
}

/// The part of an [`Upload`] that a repertoire uses.
#[derive(Serialize, ToSchema)]
pub struct RepertoireRequest {
    /// In a form, one or more files under any name.
    pgn: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RepertoireQuery {
    /// How long to wait for its check to end.
    #[param(maximum = 300_000)]
    wait_ms: Option<u64>,
}

/// Read what a repertoire's check found
#[utoipa::path(get, path = "/v1/players/{id}/repertoires/{side}", tag = "Players",
    params(("id" = String, Path), ("side" = inline(Side), Path), RepertoireQuery, LanguageQuery),
    responses((status = 200, description = "Its size, and what its check has found", body = RepertoireSummary)))]
pub async fn get_repertoire(
    _: PlayerScope,
    players: Players,
    player: Player,
    Path(path): Path<RepertoirePath>,
    language: Language,
    Query(query): Query<RepertoireQuery>,
) -> Result<Json<RepertoireSummary>> {
    Ok(Json(players.repertoire(&player, path.side, wait_time(query.wait_ms)?, language).await?))
}

/// Erase a repertoire and its drills
#[utoipa::path(delete, path = "/v1/players/{id}/repertoires/{side}", tag = "Players",
    params(("id" = String, Path), ("side" = inline(Side), Path)), responses((status = 204, description = "It is gone")))]
pub async fn delete_repertoire(
    _: KeyScope,
    players: Players,
    player: Player,
    Path(path): Path<RepertoirePath>,
) -> Result<StatusCode> {
    players.delete_repertoire(&player, path.side).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
pub struct DeviationList {
    total: i64,
    /// Commonest first.
    deviations: Vec<Deviation>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
    warnings: Vec<Warning>,
}

/// Where a player's games leave their repertoires
///
/// A game that transposes back in, or outlasts the repertoire, has not left it there.
#[utoipa::path(get, path = "/v1/players/{id}/deviations", tag = "Players", params(("id" = String, Path), PagedGamesQuery),
    responses((status = 200, description = "One page", body = DeviationList)))]
pub async fn list_deviations(
    _: PlayerScope,
    players: Players,
    player: Player,
    Query(query): Query<PagedGamesQuery>,
) -> Result<Json<DeviationList>> {
    let page = page(query.offset, query.limit)?;
    let (total, deviations, warnings) = players.deviations(&player, query.games()?, page).await?;
    Ok(Json(DeviationList { total, deviations, next_offset: page.next_offset(total), warnings }))
}

games_query!(OpeningsQuery {
    /// The initial position by default.
    fen: Option<String>,
});

/// The moves of a player's games from a position
///
/// However the games reached it, within their first 30 moves. Without `side`, the games of both colours count.
#[utoipa::path(get, path = "/v1/players/{id}/openings", tag = "Players", params(("id" = String, Path), OpeningsQuery),
    responses((status = 200, description = "One level of the tree", body = OpeningTree)))]
pub async fn opening_tree(
    _: PlayerScope,
    players: Players,
    player: Player,
    Query(query): Query<OpeningsQuery>,
) -> Result<Json<OpeningTree>> {
    Ok(Json(players.opening_tree(&player, query.games()?, query.fen.as_deref()).await?))
}
