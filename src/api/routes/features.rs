use axum::Json;

use crate::{
    api::{access::PositionScope, extract::Payload, problem::Result},
    service::{Analysis, analysis::features::Features, position::PositionRequest},
};

/// A position's features, and its evaluation term by term
#[utoipa::path(post, path = "/v1/features", tag = "Positions", request_body = PositionRequest,
    responses((status = 200, description = "The facts for each side, and the `classic` evaluation", body = Features)))]
pub async fn features(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<PositionRequest>,
) -> Result<Json<Features>> {
    Ok(Json(analysis.features(&caller, &request).await?))
}
