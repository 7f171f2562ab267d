//! An opponent that plays like a person of a given rating.

use std::sync::LazyLock;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use super::{Analyst, Budget};
use crate::{
    chess::{Game, Score, exchange},
    engines::{Prediction, Predictor},
    nets::batcher::BatchError,
};

pub const NODES: u64 = 40_000;
/// Fixed in nodes, so that a seed always gives the same move.
pub const BUDGET: Budget = Budget { nodes: Some(NODES), time: None, depth: None };
/// Moves less likely than this share of the likeliest are the model's noise more than people's habits.
const NOISE_SHARE: f32 = 0.01;
/// A lead in material at which a person stops looking for ideas and just finishes the game.
const DECISIVE_LEAD: i32 = 400;
const BARE_DEFENCE: i32 = 500;
/// Plies without a capture or a pawn move, after which a winning side is getting nowhere.
const DRIFTING_PLIES: u32 = 16;

/// The power to which `human`'s probabilities are raised before a move is drawn, which is the inverse of a
/// temperature. `kibitz train sparring` fits it, so that each rating errs as much as its players do.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sharpness {
    /// Rising ratings, each with its power. They are joined by straight lines.
    pub knots: Vec<(u16, f64)>,
}

impl Sharpness {
    pub fn built_in() -> &'static Self {
        static TABLE: LazyLock<Sharpness> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/sparring.json"))
                .expect("the built-in table is valid")
        });
        &TABLE
    }

    fn at(&self, rating: u16) -> f64 {
        let below = self.knots.iter().rfind(|knot| knot.0 <= rating);
        match (below, self.knots.iter().find(|knot| knot.0 > rating)) {
            (Some(&(from, low)), Some(&(to, high))) => {
                low + (high - low) * f64::from(rating - from) / f64::from(to - from)
            }
            (below, above) => below.or(above).map_or(1.0, |knot| knot.1),
        }
    }

    /// One of [`options`].
    pub fn draw(&self, options: &Prediction, game: &Game, rating: u16, seed: u64) -> Move {
        let (position, power) = (game.position(), self.at(rating));
        let mut rng =
            ChaCha8Rng::seed_from_u64(seed ^ Game::hash_of(position) ^ u64::from(position.fullmoves().get()));
        options
            .choose_weighted(&mut rng, |&(_, probability)| f64::from(probability).powf(power))
            .unwrap_or(&options[0])
            .0
    }
}

/// One of `among`, or of all the moves if that is empty. The position must have a legal move.
pub fn choose(
    game: &Game,
    rating: u16,
    among: &[Move],
    seed: u64,
    analyst: &mut Analyst,
) -> Result<Move, BatchError> {
    Ok(Sharpness::built_in().draw(&options(game, rating, among, analyst)?, game, rating, seed))
}

/// The moves that the partner might play, likeliest first.
pub fn options(
    game: &Game,
    rating: u16,
    among: &[Move],
    analyst: &mut Analyst,
) -> Result<Prediction, BatchError> {
    if needs_technique(game) {
        let best = analyst.lines(game, 1.0, 1, among).swap_remove(0);
        if best.score.capped_cp() >= DECISIVE_LEAD || matches!(best.score, Score::Mate(1..)) {
            return Ok(vec![(best.moves[0], 1.0)]);
        }
    }
    likely_moves(game, rating, among, analyst.predictor)
}

/// As [`choose`] among all the moves, but never with a search, so that the move depends on nothing but the arguments.
pub fn sample(game: &Game, rating: u16, seed: u64, predictor: &Predictor) -> Result<Move, BatchError> {
    Ok(Sharpness::built_in().draw(&likely_moves(game, rating, &[], predictor)?, game, rating, seed))
}

fn likely_moves(
    game: &Game,
    rating: u16,
    among: &[Move],
    predictor: &Predictor,
) -> Result<Prediction, BatchError> {
    let mut prediction = predictor.predict_blocking(game, rating)?;
    prediction.retain(|(m, _)| among.is_empty() || among.contains(m));
    let least = NOISE_SHARE * prediction[0].1;
    prediction.retain(|&(_, probability)| probability >= least);
    Ok(prediction)
}

/// Sampling move by move has no plan, so it would wander in a won ending until the game was drawn.
fn needs_technique(game: &Game) -> bool {
    let (position, board) = (game.position(), game.position().board());
    let lead = exchange::balance(board, position.turn());
    let is_mopping_up = lead >= DECISIVE_LEAD && exchange::material(board, !position.turn()) <= BARE_DEFENCE;
    is_mopping_up || (lead > 0 && position.halfmoves() >= DRIFTING_PLIES)
}
