use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        access::PositionScope,
        extract::Payload,
        problem::{Result, Slot},
    },
    service::Analysis,
    service::analysis::evaluation::{Answers, EvaluateRequest, Evaluation},
};

#[derive(Serialize, ToSchema)]
pub struct EvaluateResponse {
    model: &'static str,
    device: &'static str,
    results: Vec<Slot<Evaluation>>,
}

/// Score positions without search
///
/// The scores see no tactics, so they suit quiet positions. Concurrent requests share a forward pass.
#[utoipa::path(post, path = "/v1/evaluate", tag = "Positions", request_body = EvaluateRequest,
    responses((status = 200, description = "A slot for each position, in order", body = EvaluateResponse)))]
pub async fn evaluate(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<EvaluateRequest>,
) -> Result<Json<EvaluateResponse>> {
    let Answers { model, device, results } = analysis.evaluate(&caller, request).await?;
    Ok(Json(EvaluateResponse { model, device, results: results.into_iter().map(Slot::from).collect() }))
}
