use axum::Json;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Path, games_query, page};
use crate::{
    api::{
        access::KeyScope,
        extract::{Payload, Query},
        language::LanguageQuery,
        problem::Result,
    },
    chess::rating::RatingScale,
    coach::{Language, progress::GroupReport},
    service::{
        Players,
        players::{AssignRequest, Assignment, Group},
    },
};

#[derive(Deserialize)]
pub struct GroupPath {
    group: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GroupsQuery {
    offset: Option<u32>,
    /// 20 by default.
    #[param(minimum = 1, maximum = 100)]
    limit: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct GroupList {
    total: i64,
    /// By name.
    groups: Vec<Group>,
    /// `null` on the last page.
    #[schema(required)]
    next_offset: Option<i64>,
}

/// List the tenant's groups
///
/// A group exists while some player's profile names it.
#[utoipa::path(get, path = "/v1/groups", tag = "Players", params(GroupsQuery), responses((status = 200, description = "One page", body = GroupList)))]
pub async fn list_groups(
    KeyScope(caller): KeyScope,
    players: Players,
    Query(query): Query<GroupsQuery>,
) -> Result<Json<GroupList>> {
    let page = page(query.offset, query.limit)?;
    let (total, groups) = players.groups(&caller.tenant, page).await?;
    Ok(Json(GroupList { total, groups, next_offset: page.next_offset(total) }))
}

games_query!(GroupReportQuery {
    /// The scale of each `strength`; each player's own by default.
    #[param(inline)]
    rating_scale: Option<RatingScale>,
});

/// A group's report
///
/// Each player's games, strength, change, homework and priorities, and the priorities that they share. It is for up to 1,000 players.
#[utoipa::path(get, path = "/v1/groups/{group}/report", tag = "Players", params(("group" = String, Path), GroupReportQuery, LanguageQuery),
    responses((status = 200, description = "The report", body = GroupReport)))]
pub async fn group_report(
    KeyScope(caller): KeyScope,
    players: Players,
    Path(path): Path<GroupPath>,
    language: Language,
    Query(query): Query<GroupReportQuery>,
) -> Result<Json<GroupReport>> {
    Ok(Json(
        players
            .group_report(&caller.tenant, &path.group, query.games()?, query.rating_scale, language)
            .await?,
    ))
}

/// Assign an exercise to a group
///
/// Every player who is in the group now gets it, or none does.
#[utoipa::path(post, path = "/v1/groups/{group}/exercises", tag = "Players", request_body = AssignRequest, params(("group" = String, Path), LanguageQuery),
    responses((status = 200, description = "The exercise, with its solution and the players who got it", body = Assignment)))]
pub async fn assign_to_group(
    KeyScope(caller): KeyScope,
    players: Players,
    Path(path): Path<GroupPath>,
    language: Language,
    Payload(request): Payload<AssignRequest>,
) -> Result<Json<Assignment>> {
    let members = players.members(&caller.tenant, &path.group).await?;
    Ok(Json(players.assign(&members, request, language).await?))
}
