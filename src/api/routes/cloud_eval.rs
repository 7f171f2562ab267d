use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use shakmaty::CastlingMode;
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{State, access::PositionScope, extract::Query, problem::Result},
    chess::{Line, Score},
    service::analysis::AnalyzeRequest,
};

const MAX_LINES: u64 = 5;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
pub struct CloudQuery {
    fen: String,
    /// The number of lines. As on Lichess, any number is taken, and the answer has one to five.
    multi_pv: Option<f64>,
    /// `standard`, `fromPosition` or `chess960`; any other has no answer.
    variant: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct CloudLine {
    /// UCI moves separated by spaces, with castling as king takes rook.
    moves: String,
    #[serde(flatten)]
    score: Score,
}

#[derive(Serialize, ToSchema)]
pub struct CloudEval {
    fen: String,
    knodes: u64,
    depth: u32,
    pvs: Vec<CloudLine>,
}

#[derive(Serialize, ToSchema)]
pub struct CloudMiss {
    error: &'static str,
}

/// Lichess's cloud evaluation, computed on a miss
#[utoipa::path(get, path = "/api/cloud-eval", tag = "Positions", params(CloudQuery),
    responses((status = 200, description = "In Lichess's shape", body = CloudEval),
        (status = 404, description = "The game is over, or the variant is not supported", body = CloudMiss)))]
pub async fn cloud_eval(
    PositionScope(caller): PositionScope,
    app: State,
    Query(query): Query<CloudQuery>,
) -> Result<Response> {
    let miss = |error| Ok((StatusCode::NOT_FOUND, Json(CloudMiss { error })).into_response());
    let chess960 = match query.variant.as_deref() {
        None | Some("standard" | "fromPosition") => None,
        Some("chess960") => Some(true),
        Some(_) => return miss("Only standard chess and Chess960 are evaluated"),
    };
    let request = AnalyzeRequest {
        fen: Some(query.fen),
        chess960,
        multipv: query
            .multi_pv
            .map(|lines| (lines as u64).min(MAX_LINES).min(app.service.limits.max_multipv).max(1)),
        ..AnalyzeRequest::default()
    };
    let question = app.service.analysis.question(&caller, &request).await?;
    let analysis = app.service.analysis.answer(&caller, question.clone()).await?;
    if analysis.lines.is_empty() {
        return miss("The game is over in that position");
    }
    let convert = |line: &Line| {
        let moves: Vec<_> = line
            .moves(question.game.position())
            .iter()
            .map(|m| m.to_uci(CastlingMode::Chess960).to_string())
            .collect();
        Some(CloudLine { moves: moves.join(" "), score: line.score? })
    };
    let pvs = analysis.lines.iter().filter_map(convert).collect();
    Ok(Json(CloudEval {
        fen: analysis.fen,
        knodes: analysis.nodes.div_ceil(1_000),
        depth: analysis.depth,
        pvs,
    })
    .into_response())
}
