use axum::Json;

use crate::{
    api::{access::PositionScope, extract::Payload, problem::Result},
    service::Analysis,
    service::analysis::ranking::{RankMovesRequest, RankedMoves},
};

/// Rank moves as a puzzle solver's first glance would
///
/// No search. A probability is for a move drawn from one right move and four wrong ones.
#[utoipa::path(post, path = "/v1/rank-moves", tag = "Positions", request_body = RankMovesRequest,
    responses((status = 200, description = "Every legal move with its probability of being the one good move", body = RankedMoves)))]
pub async fn rank_moves(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<RankMovesRequest>,
) -> Result<Json<RankedMoves>> {
    Ok(Json(analysis.rank_moves(&caller, &request).await?))
}
