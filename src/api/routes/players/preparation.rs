use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Path, RepertoirePath, page};
use crate::{
    api::{
        access::{KeyScope, PlayerScope},
        extract::Query,
        problem::Result,
    },
    chess::{Side, pgn::Speed, rating::RatingScale},
    service::{
        Players,
        players::{GameSelection, GapOptions, Gaps, OpponentPreparation, Player, parse_date},
    },
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GapsQuery {
    /// The opponents'; the player's own by default.
    rating: Option<i64>,
    /// The scale of `rating`; `lichess_rapid` by default.
    #[param(inline)]
    rating_scale: Option<RatingScale>,
    /// `rapid` by default.
    #[param(inline)]
    speed: Option<Speed>,
    offset: Option<u32>,
    /// 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

/// The gaps in a repertoire
///
/// The opponents' moves that have no prepared answer, by how often the player will meet them, and the share of games
/// that stays in the repertoire to each move.
#[utoipa::path(get, path = "/v1/players/{id}/repertoires/{side}/gaps", tag = "Players", params(("id" = String, Path), ("side" = inline(Side), Path), GapsQuery),
    responses((status = 200, description = "One page", body = Gaps)))]
pub async fn repertoire_gaps(
    _: PlayerScope,
    players: Players,
    player: Player,
    Path(path): Path<RepertoirePath>,
    Query(query): Query<GapsQuery>,
) -> Result<Json<Gaps>> {
    let GapsQuery { rating, rating_scale, speed, offset, limit } = query;
    Ok(Json(
        players
            .gaps(&player, path.side, GapOptions { rating, rating_scale, speed }, page(offset, limit)?)
            .await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PreparationQuery {
    /// The id of another of the tenant's players.
    opponent: String,
    /// The player's colour in the coming game.
    #[param(inline)]
    side: Side,
    /// The first day of the games that count, for both players.
    #[param(format = Date)]
    from: Option<String>,
    /// The last day.
    #[param(format = Date)]
    to: Option<String>,
    #[param(inline)]
    speed: Option<Speed>,
    /// The most lines; 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

/// Prepare for an opponent
///
/// Crosses the opponent's games with the player's repertoire and games. It gives the likeliest lines, where the
/// player's preparation ends, and where the opponent scores badly or errs.
#[utoipa::path(get, path = "/v1/players/{id}/preparation", tag = "Players", params(("id" = String, Path), PreparationQuery),
    responses((status = 200, description = "The preparation", body = OpponentPreparation)))]
pub async fn prepare_for_opponent(
    KeyScope(caller): KeyScope,
    players: Players,
    player: Player,
    Query(query): Query<PreparationQuery>,
) -> Result<Json<OpponentPreparation>> {
    let (from, to) = (parse_date("from", query.from.as_deref())?, parse_date("to", query.to.as_deref())?);
    let games = GameSelection { from, to, speed: query.speed, ..GameSelection::default() }.checked()?;
    let (opponent, limit) = (players.open(&caller, &query.opponent).await?, page(None, query.limit)?.limit);
    Ok(Json(players.prepare(&player, &opponent, query.side, games, limit as usize).await?))
}
