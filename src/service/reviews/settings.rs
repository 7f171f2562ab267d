use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use shakmaty::{ByColor, Chess, Color};

use crate::{
    chess::{
        Warning, fen,
        import::Import,
        notation,
        pgn::{OnError, PgnGame, Variation},
        rating::{GameRatings, Rating, RatingScale},
    },
    coach::{
        self, Budget,
        earlier_review::without_earlier_review,
        rating,
        review::{self, Ratings, Review},
    },
    digest::content_key,
    engines::{Provenance, Registry},
    service::{
        CoachModels, Code, Error, Limits, Pool, Result, bounded,
        pool::{Class, JobSpec},
    },
};

/// About seven seconds for 40 moves on one core.
pub const DEFAULT_NODES: u64 = 60_000;
/// About what one core searches in a review.
const NODES_PER_MS: u64 = 1_000;
/// Reviewed side lines nest in JSON, three levels to each, and many readers of JSON stop at 128.
const DEEPEST_REVIEWED_VARIATION: usize = 32;
/// A game's arrival side lines may together be this many times as long as the longest game.
const SIDE_LINE_ALLOWANCE: usize = 2;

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
    /// The scale of the ratings, such as chesscom_rapid or fide [default: by each game's Site and TimeControl]
    #[arg(long)]
    pub rating_scale: Option<RatingScale>,
    /// Review the side lines too
    #[arg(long)]
    pub variations: bool,
    /// For a game with a bad move: refuse, or truncate to review it up to there [default: refuse]
    #[arg(long)]
    pub on_error: Option<OnError>,
}

/// Checked options, stored with the review.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub nodes: Option<u64>,
    movetime_ms: Option<u64>,
    white_rating: Option<i64>,
    black_rating: Option<i64>,
    rating_scale: Option<RatingScale>,
    #[serde(default)]
    variations: bool,
    on_error: Option<OnError>,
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
            rating_scale: options.rating_scale,
            variations: options.variations,
            on_error: options.on_error,
        })
    }

    /// Nodes for a position, or what the time for one is worth in nodes.
    pub fn effort(self) -> u64 {
        self.nodes.unwrap_or(self.movetime_ms.unwrap_or(0).saturating_mul(NODES_PER_MS))
    }

    /// For reviewing a game again with this effort, or with `least_nodes` if that is more. It keeps the `ratings` and the
    /// `variations` that it had before.
    pub fn for_refresh(
        self,
        ratings: GameRatings,
        variations: bool,
        game: &PgnGame,
        least_nodes: u64,
    ) -> Self {
        let effort = if least_nodes > self.effort() {
            Self { nodes: Some(least_nodes), movetime_ms: None, ..self }
        } else {
            self
        };
        let GameRatings { white, black } = ratings;
        let on_scale = |rating_scale| Self {
            white_rating: white.map(|rating| rating.given),
            black_rating: black.map(|rating| rating.given),
            rating_scale,
            variations,
            ..effort
        };
        let candidates =
            [None, white.map(|rating| rating.scale), black.map(|rating| rating.scale)].map(on_scale);
        candidates
            .into_iter()
            .find(|settings| settings.given_ratings(game) == ratings)
            .unwrap_or(candidates[0])
    }

    /// How games are read for this review.
    pub fn import(&self, limits: &Limits) -> Import<'static> {
        let mut pgn = limits.pgn();
        if self.variations {
            pgn.variation_depth = pgn.variation_depth.min(DEEPEST_REVIEWED_VARIATION);
            pgn.side_plies = pgn.plies.saturating_mul(SIDE_LINE_ALLOWANCE);
        }
        Import { on_error: self.on_error.unwrap_or_default(), ..Import::new(pgn) }
    }

    pub fn given_ratings(&self, game: &PgnGame) -> GameRatings {
        let scale = self.rating_scale.unwrap_or(RatingScale::Auto);
        let rating = |color, fallback: Option<i64>| {
            game.header().rating(color, scale).or(fallback.map(|given| Rating::new(given, scale)))
        };
        GameRatings {
            white: rating(Color::White, self.white_rating),
            black: rating(Color::Black, self.black_rating),
        }
    }

    /// As `human` takes them.
    fn ratings(&self, game: &PgnGame, warnings: &mut Vec<Warning>) -> Ratings {
        let given = self.given_ratings(game);
        ByColor::new_with(|color| Some(rating::clamp(given.get(color)?.lichess_rapid, warnings)))
    }

    /// Equal for two games whose reviews would be the same search, and which have the same `owner`. `None` for a
    /// review by time, since what that finds depends on the machine and the moment.
    pub fn work_key(&self, game: &PgnGame, engine: &Provenance, owner: Option<&str>) -> Option<String> {
        let nodes = self.nodes?;
        let ratings = self.ratings(game, &mut Vec::new());
        let own = self.variations.then(|| without_earlier_review(game.clone()));
        let work = json!({
            "owner": owner,
            "start": fen::write(&game.start),
            "chess960": game.to_game().is_chess960(),
            "moves": self.reviewed_moves(&game.start, &own.as_ref().unwrap_or(game).main_line),
            "ratings": [ratings.white, ratings.black],
            "speed": game.header().speed(),
            "nodes": nodes,
            "versions": [engine.version, engine.fingerprint, coach::VERSION],
        });
        Some(content_key(&work))
    }

    /// In UCI notation, each with its side lines in brackets if they are reviewed.
    fn reviewed_moves(&self, start: &Chess, line: &Variation) -> String {
        let mut text = String::new();
        for node in &line.nodes {
            text.extend([" ", &node.played.map_or("0000".to_owned(), |m| notation::uci(start, m))]);
            for side_line in node.variations.iter().filter(|_| self.variations) {
                text.extend(["(", &self.reviewed_moves(start, side_line), ")"]);
            }
        }
        text
    }

    /// Puts the upload's own tags, clocks, ratings and warnings on a review of its moves.
    pub fn attach(&self, review: &mut Review, index: usize, game: &PgnGame) {
        review.attach(index, game);
        self.ratings(game, &mut review.game.warnings);
        let ratings = self.given_ratings(game);
        review.game.rating_scale = ratings.white.or(ratings.black).map(|rating| rating.scale);
        review.game.ratings = ratings;
        let asked = self.rating_scale.filter(|&scale| scale != RatingScale::Auto);
        review.rate_sides(asked.unwrap_or_else(|| game.header().rating_scale()));
    }

    /// Reviews one game in the background class. `searched` counts its plies as they are done.
    pub async fn review_game(
        self,
        pool: &Pool,
        registry: &Arc<Registry>,
        tenant: &str,
        index: usize,
        pgn: &PgnGame,
        searched: Arc<AtomicUsize>,
    ) -> Result<Review> {
        let (models, game, ratings) =
            (CoachModels::new(registry)?, pgn.to_game(), self.ratings(pgn, &mut Vec::new()));
        let budget =
            Budget { nodes: self.nodes, time: self.movetime_ms.map(Duration::from_millis), depth: None };
        let spec = JobSpec { class: Class::Background, caller: tenant.into(), deadline: None };
        let (study, speed) = (self.variations.then(|| pgn.clone()), pgn.header().speed());
        let work = pool.submit_accepted(spec, move |context, memory| -> Result<Review> {
            memory.reset(context.allow_table(budget.table_bytes()));
            let analyst = &mut models.analyst(memory, context, budget);
            let on_progress = |plies| searched.store(plies, Relaxed);
            let mut review =
                review::review_game(&game, ratings, models.engine.clone(), analyst, on_progress)?;
            review.weigh_moves(&game, speed, analyst)?;
            if let Some(study) = study {
                review::review_side_lines(&mut review, &study, ratings, analyst)?;
            }
            Ok(review)
        });
        let mut review = work.await??;
        self.attach(&mut review, index, pgn);
        Ok(review)
    }
}
