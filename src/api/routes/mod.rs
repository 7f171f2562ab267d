mod analyze;
mod board;
mod cloud_eval;
mod coaching;
mod compare;
mod evaluate;
mod features;
mod games;
mod operations;
mod players;
mod rank_moves;
mod reports;
mod reviews;
mod tokens;
mod usage;

pub use reviews::ProgressEvent;

use super::routing::{Routes, scoped_routes};

pub(super) fn all() -> Routes {
    scoped_routes![
        analyze::analyze,
        analyze::analyze_batch,
        analyze::stream_analysis,
        analyze::stream_analysis_by_query,
        evaluate::evaluate,
        compare::compare,
        rank_moves::rank_moves,
        features::features,
        board::draw_board,
        cloud_eval::cloud_eval,
        tokens::create_token,
        operations::list_models,
        operations::health,
        operations::readiness,
        operations::metrics,
    ]
    .merge(coaching::routes())
    .merge(reviews::routes())
    .merge(players::routes())
}
