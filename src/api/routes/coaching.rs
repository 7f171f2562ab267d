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
        analysis::practical::{PracticalChances, PracticalRequest},
        sparring::{PlayRequest, PlayedMove},
    },
};

pub(super) fn routes() -> Routes {
    scoped_routes![human_moves, explain, practical, play]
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
    responses((status = 200, description = "With `move`, a reviewed move; without, the best move's idea, the threats, the loose pieces and any `candidates`", body = Explanation)))]
pub async fn explain(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    language: Language,
    Payload(request): Payload<ExplainRequest>,
) -> Result<Json<Explanation>> {
    Ok(Json(analysis.explain(&caller, &request, language).await?))
}

/// Practical chances
///
/// How likely the mover is to err here, and for each candidate move how likely the opponent is to, the expected score,
/// and any trap that it sets. `nodes` and `movetime_ms` bound the whole answer.
#[utoipa::path(post, path = "/v1/practical", tag = "Coaching", request_body = PracticalRequest,
    responses((status = 200, description = "The risk, and up to five moves", body = PracticalChances)))]
pub async fn practical(
    PositionScope(caller): PositionScope,
    analysis: Analysis,
    Payload(request): Payload<PracticalRequest>,
) -> Result<Json<PracticalChances>> {
    Ok(Json(analysis.practical(&caller, &request).await?))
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
    if let (Some(Extension(scope)), Some(id)) = (&token, &request.opponent) {
        // To a token, a player whom it does not name is refused alike whether or not they exist.
        let named = match app.service.players.player(&caller.tenant, id).await {
            Err(error) if error.code == Code::NotFound => None,
            found => Some(found?.key),
        };
        if !matches!(scope, TokenScope::Player { key, opponents, .. } if named.is_some_and(|named| named == *key || opponents.contains(&named)))
        {
            return Err(Problem::new(
                Code::Forbidden,
                "a token can play against only those players who were among its opponents when it was made",
            ));
        }
        app.require_player(&caller, scope).await?;
    }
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
