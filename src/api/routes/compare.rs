use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        access::PositionScope,
        extract::Payload,
        problem::{Result, Slot},
    },
    service::{
        Analysis,
        analysis::comparison::{CompareRequest, Comparison},
        analysis::evaluation::Answers,
    },
};

#[derive(Serialize, ToSchema)]
pub struct CompareResponse {
    model: &'static str,
    device: &'static str,
    results: Vec<Slot<Comparison>>,
}

/// Compare positions in pairs
///
/// No search, so it suits quiet positions. A checkmate decides its pair, and a finished draw counts as level.
#[utoipa::path(post, path = "/v1/compare", tag = "Positions", request_body = CompareRequest,
    responses((status = 200, description = "A slot for each pair, in order", body = CompareResponse)))]
pub async fn compare(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<CompareRequest>,
) -> Result<Json<CompareResponse>> {
    let Answers { model, device, results } = analysis.compare(&caller, request).await?;
    Ok(Json(CompareResponse { model, device, results: results.into_iter().map(Slot::from).collect() }))
}
