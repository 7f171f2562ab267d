//! Reviews of many games, kept in a folder so that a run can be resumed, and other commands can use them too.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};

use super::{files, parallel_coach::ParallelCoach};
use crate::{
    chess::pgn::PgnGame,
    coach::{
        self, Budget, rating,
        review::{self, Review, ReviewedGame},
    },
};

#[derive(Serialize, Deserialize)]
pub struct TimedReview {
    pub game: ReviewedGame,
    pub time: Duration,
}

/// Each has its game's tags and clocks. It has no `performance`, which needs no search.
pub fn review_all(
    games: &[&PgnGame],
    nodes: u64,
    cache: &Path,
    parallel: &ParallelCoach,
) -> Result<Vec<TimedReview>> {
    let engine = &parallel.models.engine;
    let folder = cache.join(format!("{}-{}-{nodes}", engine.fingerprint, coach::VERSION));
    parallel.analyse(games, Budget::nodes(nodes), |pgn, analyst| {
        let ratings = ByColor::new_with(|color| Some(rating::clamp(pgn.rating(color)?, &mut Vec::new())));
        let [white, black] = [Color::White, Color::Black].map(|color| ratings[color].unwrap_or(0));
        let TimedReview { game, time } =
            files::cached(&folder.join(format!("{}-{white}-{black}.json", pgn.moves_key())), || {
                let started = Instant::now();
                let game =
                    review::review_game(&pgn.to_game(), ratings, engine.clone(), analyst, |_| {})?.game;
                Ok(TimedReview { game, time: started.elapsed() })
            })?;
        let mut review = Review { game, puzzles: Vec::new(), evidence: None };
        review.attach(1, pgn);
        Ok(TimedReview { game: review.game, time })
    })
}
