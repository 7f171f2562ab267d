use axum::{Json, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Path, PlayerPath, page};
use crate::{
    api::{
        State,
        access::{KeyScope, PlayerScope},
        extract::{Payload, Query},
        problem::Result,
    },
    chess::rating::RatingScale,
    service::players::{Player, PlayerProfile},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerRequest {
    /// Spellings in PGN tags; case, spacing and the encoding of accents are ignored.
    #[schema(min_items = 1, max_items = 100)]
    names: Vec<String>,
    /// Chooses the peers. Without it, the latest games' ratings do.
    #[schema(minimum = 1, maximum = 4_000)]
    rating: Option<i64>,
    /// `lichess_rapid` by default.
    rating_scale: Option<RatingScale>,
}

/// Create or change a player
///
/// A student or an opponent, under the site's own id. Changing one keeps their history; new names apply to the games reviewed from then on.
#[utoipa::path(put, path = "/v1/players/{id}", tag = "Players", request_body = PlayerRequest,
    params(("id" = String, Path, description = "Up to 128 characters, with no slash")),
    responses((status = 200, description = "The player", body = Player)))]
pub async fn put_player(
    KeyScope(caller): KeyScope,
    app: State,
    Path(path): Path<PlayerPath>,
    Payload(request): Payload<PlayerRequest>,
) -> Result<Json<Player>> {
    let PlayerRequest { names, rating, rating_scale } = request;
    let rating_scale = rating_scale.filter(|&scale| scale != RatingScale::Auto).unwrap_or_default();
    Ok(Json(
        app.service
            .put_player(&caller.tenant, &path.id, &PlayerProfile { names, rating, rating_scale })
            .await?,
    ))
}

/// Read a player
#[utoipa::path(get, path = "/v1/players/{id}", tag = "Players", params(("id" = String, Path)),
    responses((status = 200, description = "The player", body = Player)))]
pub async fn get_player(
    PlayerScope(caller): PlayerScope,
    app: State,
    Path(path): Path<PlayerPath>,
) -> Result<Json<Player>> {
    Ok(Json(app.service.player(&caller.tenant, &path.id).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PlayersQuery {
    offset: Option<u32>,
    /// 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct PlayerList {
    total: i64,
    /// By id.
    players: Vec<Player>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
}

/// List the tenant's players
#[utoipa::path(get, path = "/v1/players", tag = "Players", params(PlayersQuery),
    responses((status = 200, description = "One page", body = PlayerList)))]
pub async fn list_players(
    KeyScope(caller): KeyScope,
    app: State,
    Query(query): Query<PlayersQuery>,
) -> Result<Json<PlayerList>> {
    let page = page(query.offset, query.limit)?;
    let (total, players) = app.service.players(&caller.tenant, page).await?;
    Ok(Json(PlayerList { total, players, next_offset: page.next_offset(total) }))
}

/// Erase a player
///
/// With their games, exercises and repertoires, and the reviews that were uploaded for them.
#[utoipa::path(delete, path = "/v1/players/{id}", tag = "Players", params(("id" = String, Path)),
    responses((status = 204, description = "They are gone")))]
pub async fn delete_player(_: KeyScope, app: State, player: Player) -> Result<StatusCode> {
    app.service.delete_player(&player).await?;
    Ok(StatusCode::NO_CONTENT)
}
