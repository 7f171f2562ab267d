use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};
use shakmaty::ByColor;

use crate::{
    chess::{Warning, fen, notation, pgn::PgnGame},
    coach::{
        self, Budget, rating,
        review::{self, Ratings, Review},
    },
    engines::Provenance,
    nets::weights::fingerprint,
    service::{
        Code, Error, Limits, Result, Service, bounded,
        coaching::Staff,
        pool::{Class, Order},
    },
};

/// About five seconds for 40 moves on one core.
pub const DEFAULT_NODES: u64 = 60_000;

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ReviewOptions {
    /// Nodes for a position, on average [default: 60000]
    #[arg(long)]
    pub nodes: Option<u64>,
    /// Milliseconds for a position, on average
    #[arg(long)]
    pub movetime_ms: Option<u64>,
    /// For games with no WhiteElo tag
    #[arg(long)]
    pub white_rating: Option<i64>,
    /// For games with no BlackElo tag
    #[arg(long)]
    pub black_rating: Option<i64>,
}

/// Checked options, stored with the review.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    nodes: Option<u64>,
    movetime_ms: Option<u64>,
    white_rating: Option<i64>,
    black_rating: Option<i64>,
}

impl Settings {
    pub fn new(options: ReviewOptions, limits: &Limits) -> Result<Self> {
        if options.nodes.is_some() && options.movetime_ms.is_some() {
            return Err(Error::new(Code::InvalidValue, "give nodes or movetime_ms, not both"));
        }
        let default = options.movetime_ms.is_none().then_some(DEFAULT_NODES.min(limits.max_review_nodes));
        Ok(Self {
            nodes: bounded("nodes", options.nodes, 1, limits.max_review_nodes)?.or(default),
            movetime_ms: bounded("movetime_ms", options.movetime_ms, 1, limits.max_review_movetime_ms)?,
            white_rating: options.white_rating,
            black_rating: options.black_rating,
        })
    }

    fn ratings(&self, game: &PgnGame, warnings: &mut Vec<Warning>) -> Ratings {
        ByColor::new_with(|color| {
            Some(rating::clamp(
                game.rating(color).or(color.fold_wb(self.white_rating, self.black_rating))?,
                warnings,
            ))
        })
    }

    /// Equal for two games whose reviews would be the same search.
    pub(super) fn work_key(&self, game: &PgnGame, engine: &Provenance) -> String {
        let moves: Vec<_> = game.moves().map(|m| notation::uci(&game.start, m)).collect();
        let (start, chess960) = (fen::write(&game.start), game.to_game().is_chess960());
        let (ratings, effort) = (self.ratings(game, &mut Vec::new()), (self.nodes, self.movetime_ms));
        let text = format!(
            "{start} {chess960} {moves:?} {:?} {effort:?} {} {} {}",
            (ratings.white, ratings.black),
            engine.version,
            engine.fingerprint,
            coach::VERSION
        );
        fingerprint(text.as_bytes()) + &fingerprint(format!("{text}.").as_bytes())
    }

    /// Puts the upload's own tags, clocks and warnings on a review of its moves.
    pub(super) fn attach(&self, review: &mut Review, index: usize, game: &PgnGame) {
        review.attach(index, game);
        self.ratings(game, &mut review.game.warnings);
    }
}

impl Service {
    /// Reviews one game in the background class. `searched` counts its plies as they are done.
    pub async fn review_game(
        &self,
        tenant: &str,
        index: usize,
        pgn: &PgnGame,
        settings: Settings,
        searched: Arc<AtomicUsize>,
    ) -> Result<Review> {
        let (staff, game, ratings) =
            (Staff::new(&self.registry)?, pgn.to_game(), settings.ratings(pgn, &mut Vec::new()));
        let budget = Budget {
            nodes: settings.nodes,
            time: settings.movetime_ms.map(Duration::from_millis),
            depth: None,
        };
        let order = Order { class: Class::Background, tenant: tenant.into(), deadline: None };
        let work = self.pool.submit(order, move |turn, memory| {
            memory.reset(budget.table_bytes());
            let analyst = &mut staff.analyst(memory, turn, budget);
            review::review_game(&game, ratings, staff.engine.clone(), analyst, |plies| {
                searched.store(plies, Relaxed)
            })
        })?;
        let mut review = work.await??;
        settings.attach(&mut review, index, pgn);
        Ok(review)
    }
}
