use std::sync::Arc;

use axum::{Json, http::HeaderMap, response::Response};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::mpsc;
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        State,
        access::PositionScope,
        extract::{Payload, Query, parse_json},
        problem::{Problem, Result, Slot},
        sse,
    },
    service::{
        Analysis, Caller, JobContext,
        analysis::{AnalysisResult, AnalyzeRequest, Question},
        counted,
        position::PositionRequest,
    },
};

const MAX_BATCH: usize = 64;

/// Analyse a position
///
/// The first limit reached ends the search. Under load a timed search gets shorter, not later, and says `degraded`.
#[utoipa::path(post, path = "/v1/analyze", tag = "Positions", request_body = AnalyzeRequest,
    responses((status = 200, description = "The analysis", body = AnalysisResult)))]
pub async fn analyze(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<AnalyzeRequest>,
) -> Result<Json<AnalysisResult>> {
    Ok(Json(analysis.analyze(&caller, &request).await?))
}

/// The options are those of a single analysis, and hold for every position.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BatchRequest {
    /// A bare string is taken as a FEN.
    #[schema(value_type = Vec<PositionRequest>, min_items = 1, max_items = 64)]
    positions: Vec<Value>,
    /// For the whole batch, whose positions share the workers.
    #[schema(minimum = 1)]
    movetime_ms: Option<u64>,
    #[schema(minimum = 1, maximum = 100)]
    depth: Option<u64>,
    #[schema(minimum = 1)]
    nodes: Option<u64>,
    #[schema(minimum = 1)]
    multipv: Option<u64>,
    search_moves: Option<Vec<String>>,
    model: Option<String>,
    #[schema(minimum = 1)]
    threads: Option<u64>,
    cache: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct BatchResponse {
    results: Vec<Slot<AnalysisResult>>,
}

/// Analyse up to 64 positions
#[utoipa::path(post, path = "/v1/analyze/batch", tag = "Positions", request_body = BatchRequest,
    responses((status = 200, description = "A slot for each position, in order", body = BatchResponse)))]
pub async fn analyze_batch(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<BatchRequest>,
) -> Result<Json<BatchResponse>> {
    let BatchRequest { positions, movetime_ms, depth, nodes, multipv, search_moves, model, threads, cache } =
        request;
    counted("positions", positions.len(), MAX_BATCH)?;
    let options = AnalyzeRequest {
        movetime_ms,
        depth,
        nodes,
        multipv,
        model,
        threads,
        cache,
        ..AnalyzeRequest::default()
    };
    // A bad option is the whole request's fault, and is found here on the initial position.
    analysis.question(&caller, &AnalyzeRequest { moves: Some(Vec::new()), ..options.clone() }).await?;

    let (registry, limits) = (analysis.registry.clone(), analysis.limits.for_caller(&caller));
    let ask = move |item: Value, context: &JobContext| {
        let PositionRequest { fen, pgn, moves, chess960 } = match item {
            Value::String(fen) => PositionRequest { fen: Some(fen), ..PositionRequest::default() },
            other => parse_json(other.to_string().as_bytes())?,
        };
        let request = AnalyzeRequest {
            fen,
            pgn,
            moves,
            chess960,
            search_moves: search_moves.clone(),
            ..options.clone()
        };
        Ok::<_, Problem>(Question::new(&request, &registry, &limits, &|| context.checkpoint().is_err())?)
    };
    let ask_all = move |context: &JobContext| {
        positions.into_iter().map(|item| context.checkpoint().map(|()| ask(item, context))).collect()
    };
    let questions: Vec<_> = analysis.pool.run(&caller, ask_all).await?;
    // A token's share of the queue is smaller than a batch, so its positions go in a few at a time.
    let (analysis, caller) = (&analysis, &caller);
    let token_queue = analysis.limits.shares_of(analysis.limits.max_queue).token;
    let at_once = if caller.token.is_some() { token_queue } else { MAX_BATCH };
    let rounds = questions.len().div_ceil(at_once) as u32;
    let answers = questions.into_iter().enumerate().map(|(index, question)| async move {
        let question: Arc<Question> = question?;
        // Each round is due early enough to leave the later ones their part of the time.
        let later = question.movetime() * (rounds - 1 - (index / at_once) as u32) / rounds;
        let arrived = caller.arrived.checked_sub(later).unwrap_or(caller.arrived);
        Ok::<_, Problem>(analysis.answer(&Caller { arrived, ..caller.clone() }, question).await?)
    });
    let answers = stream::iter(Vec::from_iter(answers)).buffered(at_once);
    Ok(Json(BatchResponse { results: answers.map(Slot::from).collect().await }))
}

/// Analyse a position, line by line
///
/// A `lines` event (a `Deepening`) at each finished depth, then `done` with the whole `AnalysisResult`, or `problem`.
#[utoipa::path(post, path = "/v1/analyze/stream", tag = "Positions", request_body = AnalyzeRequest,
    responses((status = 200, description = "Server-sent events", content_type = "text/event-stream", body = sse::StreamEvent),
        (status = 204, description = "`Last-Event-ID` says that the stream has ended")))]
pub async fn stream_analysis(
    PositionScope(caller): PositionScope,
    app: State,
    headers: HeaderMap,
    Payload(request): Payload<AnalyzeRequest>,
) -> Result<Response> {
    if let Some(done) = sse::already_done(&headers) {
        return Ok(done);
    }
    let (question, permit) =
        (app.service.analysis.question(&caller, &request).await?, sse::reserve(&app, &caller)?);
    let (listener, mut depths) = mpsc::unbounded_channel();
    let answer = app.service.analysis.answer_streaming(&caller, question, listener).await?;
    let lines = stream::poll_fn(move |context| depths.poll_recv(context))
        .map(|deepening| sse::event("lines", deepening.depth, &deepening));
    Ok(sse::respond(&app, permit, lines.chain(stream::once(answer).map(sse::last_event))))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StreamQuery {
    fen: Option<String>,
    pgn: Option<String>,
    /// Separated by commas or spaces.
    moves: Option<String>,
    chess960: Option<bool>,
    #[param(minimum = 1)]
    movetime_ms: Option<u64>,
    #[param(minimum = 1, maximum = 100)]
    depth: Option<u64>,
    #[param(minimum = 1)]
    nodes: Option<u64>,
    #[param(minimum = 1)]
    multipv: Option<u64>,
    /// Separated by commas or spaces.
    search_moves: Option<String>,
    model: Option<String>,
    #[param(minimum = 1)]
    threads: Option<u64>,
    cache: Option<bool>,
}

/// Analyse a position, line by line, for `EventSource`
#[utoipa::path(get, path = "/v1/analyze/stream", tag = "Positions", params(StreamQuery),
    responses((status = 200, description = "The same events as for `POST`", content_type = "text/event-stream", body = sse::StreamEvent),
        (status = 204, description = "`Last-Event-ID` says that the stream has ended")))]
pub async fn stream_analysis_by_query(
    PositionScope(caller): PositionScope,
    app: State,
    headers: HeaderMap,
    Query(query): Query<StreamQuery>,
) -> Result<Response> {
    let StreamQuery {
        fen,
        pgn,
        moves,
        chess960,
        movetime_ms,
        depth,
        nodes,
        multipv,
        search_moves,
        model,
        threads,
        cache,
    } = query;
    let [moves, search_moves] = [moves, search_moves].map(|list| {
        Some(list?.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect())
    });
    let request = AnalyzeRequest {
        fen,
        pgn,
        moves,
        chess960,
        movetime_ms,
        depth,
        nodes,
        multipv,
        search_moves,
        model,
        threads,
        cache,
    };
    stream_analysis(PositionScope(caller), app, headers, Payload(request)).await
}
