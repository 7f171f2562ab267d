use axum::{Json, http::StatusCode};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Path, PlayerPath, WaitQuery, page, wait_for_job};
use crate::{
    api::{
        access::{KeyScope, PlayerScope},
        extract::{Payload, Query},
        problem::Result,
    },
    chess::rating::RatingScale,
    service::Players,
    service::players::{Player, ProfileChange},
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
    /// The site's own labels, each of the form of an id. Without the field, the player's groups stay.
    #[schema(max_items = 100)]
    groups: Option<Vec<String>>,
}

/// Create or replace a player
///
/// A student or an opponent, under the site's own id. Replacing one keeps their history. A new name brings in the games
/// of kept uploads that were left out for want of it.
#[utoipa::path(put, path = "/v1/players/{id}", tag = "Players", request_body = PlayerRequest,
    params(("id" = String, Path, description = "Up to 128 characters, with no slash"), WaitQuery),
    responses((status = 200, description = "The player", body = Player)))]
pub async fn put_player(
    KeyScope(caller): KeyScope,
    players: Players,
    Path(path): Path<PlayerPath>,
    Query(query): Query<WaitQuery>,
    Payload(request): Payload<PlayerRequest>,
) -> Result<Json<Player>> {
    let PlayerRequest { names, rating, rating_scale, groups } = request;
    let rating_scale = Some(rating_scale.unwrap_or_default());
    let change = ProfileChange { names: Some(names), rating: Some(rating), rating_scale, groups };
    Ok(Json(players.put_player(&caller.tenant, &path.id, &change, wait_for_job(query.wait_ms)?).await?))
}

/// Tells a field that is `null` from one that is missing.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

/// A field that is missing stays as it is, and `null` clears one.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerPatch {
    /// The whole list.
    #[serde(default, deserialize_with = "present")]
    #[schema(nullable = false, min_items = 1, max_items = 100)]
    names: Option<Vec<String>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<i64>, minimum = 1, maximum = 4_000)]
    rating: Option<Option<i64>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<RatingScale>)]
    rating_scale: Option<Option<RatingScale>>,
    /// The whole list.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Vec<String>>, max_items = 100)]
    groups: Option<Option<Vec<String>>>,
}

/// Change a player
///
/// Only the fields that the request names. A new name brings in the games of kept uploads that were left out for want of it.
#[utoipa::path(patch, path = "/v1/players/{id}", tag = "Players", request_body = PlayerPatch,
    params(("id" = String, Path), WaitQuery), responses((status = 200, description = "The player", body = Player)))]
pub async fn patch_player(
    KeyScope(caller): KeyScope,
    players: Players,
    player: Player,
    Query(query): Query<WaitQuery>,
    Payload(patch): Payload<PlayerPatch>,
) -> Result<Json<Player>> {
    let PlayerPatch { names, rating, rating_scale, groups } = patch;
    let (rating_scale, groups) =
        (rating_scale.map(Option::unwrap_or_default), groups.map(Option::unwrap_or_default));
    let change = ProfileChange { names, rating, rating_scale, groups };
    Ok(Json(players.change_player(&caller.tenant, &player.id, &change, wait_for_job(query.wait_ms)?).await?))
}

/// Read a player
#[utoipa::path(get, path = "/v1/players/{id}", tag = "Players", params(("id" = String, Path)),
    responses((status = 200, description = "The player", body = Player)))]
pub async fn get_player(
    PlayerScope(caller): PlayerScope,
    players: Players,
    Path(path): Path<PlayerPath>,
) -> Result<Json<Player>> {
    Ok(Json(players.player(&caller.tenant, &path.id).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PlayersQuery {
    /// Only the players of this group.
    group: Option<String>,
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
    players: Players,
    Query(query): Query<PlayersQuery>,
) -> Result<Json<PlayerList>> {
    let page = page(query.offset, query.limit)?;
    let (total, listed) = players.players(&caller.tenant, query.group.as_deref(), page).await?;
    Ok(Json(PlayerList { total, players: listed, next_offset: page.next_offset(total) }))
}

/// Erase a player
///
/// With their games, exercises and repertoires, and the reviews that were uploaded for them.
#[utoipa::path(delete, path = "/v1/players/{id}", tag = "Players", params(("id" = String, Path)),
    responses((status = 204, description = "They are gone")))]
pub async fn delete_player(
    KeyScope(caller): KeyScope,
    players: Players,
    Path(path): Path<PlayerPath>,
) -> Result<StatusCode> {
    players.delete_player(&players.player(&caller.tenant, &path.id).await?).await?;
    Ok(StatusCode::NO_CONTENT)
}
