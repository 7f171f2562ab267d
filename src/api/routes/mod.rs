mod analyze;
mod board;
mod cloud_eval;
mod coaching;
mod compare;
mod evaluate;
mod features;
mod games;
mod operations;
mod rank_moves;
mod reports;
mod reviews;
mod tokens;

use std::sync::Arc;

pub use reviews::ProgressEvent;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::App;

pub(super) fn all() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(analyze::analyze))
        .routes(routes!(analyze::analyze_batch))
        .routes(routes!(analyze::stream_analysis, analyze::stream_analysis_by_query))
        .routes(routes!(evaluate::evaluate))
        .routes(routes!(compare::compare))
        .routes(routes!(rank_moves::rank_moves))
        .routes(routes!(coaching::human_moves))
        .routes(routes!(coaching::explain))
        .routes(routes!(coaching::play))
        .routes(routes!(features::features))
        .routes(routes!(board::draw_board))
        .routes(routes!(cloud_eval::cloud_eval))
        .routes(routes!(games::parse_games))
        .routes(routes!(reviews::create_review, reviews::list_reviews))
        .routes(routes!(reviews::get_review, reviews::delete_review))
        .routes(routes!(reviews::review_events))
        .routes(routes!(reviews::review_pgn))
        .routes(routes!(reviews::review_puzzles))
        .routes(routes!(reports::create_report))
        .routes(routes!(tokens::create_token))
        .routes(routes!(operations::list_models))
        .routes(routes!(operations::health))
        .routes(routes!(operations::readiness))
        .routes(routes!(operations::metrics))
}
