use axum::{Extension, Json};

use crate::{
    api::{
        State,
        access::{PositionScope, TokenScope},
        extract::Payload,
        language::LanguageQuery,
        problem::{Problem, Result},
        routing::{Routes, scoped_routes},
    },
    coach::Language,
    service::{
        Analysis, Code, Sparring,
        analysis::coaching::{ExplainRequest, Explanation, HumanMoves, HumanMovesRequest},
        sparring::{PlayRequest, PlayedMove},
    },
};

pub(super) fn routes() -> Routes {
    scoped_routes![human_moves, explain, play]
}

/// What people of given ratings would play
#[utoipa::path(post, path = "/v1/human-moves", tag = "Coaching", request_body = HumanMovesRequest,
    responses((status = 200, description = "Every legal move with its probability, for each rating", body = HumanMoves)))]
pub async fn human_moves(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<HumanMovesRequest>,
) -> Result<Json<HumanMoves>> {
    Ok(Json(analysis.human_moves(&caller, &request).await?))
}

/// Explain a move, or a position
///
/// `movetime_ms` bounds the whole answer; `nodes` and `depth` set the effort for one position, as in a review.
#[utoipa::path(post, path = "/v1/explain", tag = "Coaching", params(LanguageQuery), request_body = ExplainRequest,
    responses((status = 200, description = "With `move`, a reviewed move; without, the best move's idea, the threats and the loose pieces", body = Explanation)))]
pub async fn explain(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    language: Language,
    Payload(request): Payload<ExplainRequest>,
) -> Result<Json<Explanation>> {
    Ok(Json(analysis.explain(&caller, &request, language).await?))
}

/// Play a move, as a person of some rating or as a model
#[utoipa::path(post, path = "/v1/play", tag = "Coaching", request_body = PlayRequest,
    responses((status = 200, description = "The move and the position after it", body = PlayedMove)))]
pub async fn play(
    PositionScope(caller): PositionScope,
    token: Option<Extension<TokenScope>>,
    app: State,
    sparring: Sparring,
    Payload(request): Payload<PlayRequest>,
) -> Result<Json<PlayedMove>> {
    // A repertoire is the player's own, so no token but that player's can read one.
    if let (Some(Extension(scope)), Some(player)) = (token, &request.player) {
        if !matches!(&scope, TokenScope::Player { id, .. } if id == player) {
            return Err(Problem::new(
                Code::Forbidden,
                "only a key or that player's token can use a player's repertoire",
            ));
        }
        app.require_player(&caller, &scope).await?;
    }
    Ok(Json(sparring.play_move(&caller, request).await?))
}
