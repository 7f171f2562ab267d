//! An opponent that plays like a person of a given rating.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Move, Position};

use super::{Analyst, Budget};
use crate::{
    chess::{Game, Score, exchange},
    nets::batcher::BatchError,
};

/// Fixed in nodes, so that a seed always gives the same move.
pub const BUDGET: Budget = Budget { nodes: Some(40_000), time: None, depth: None };
/// Moves less likely than this share of the likeliest are the model's noise more than people's habits.
const NOISE_SHARE: f32 = 0.04;
/// A lead in material at which a person stops looking for ideas and just finishes the game.
const DECISIVE_LEAD: i32 = 400;
const BARE_DEFENCE: i32 = 500;
/// Plies without a capture or a pawn move, after which a winning side is getting nowhere.
const DRIFTING_PLIES: u32 = 16;

/// The position must have a legal move.
pub fn choose(game: &Game, rating: u16, seed: u64, analyst: &mut Analyst) -> Result<Move, BatchError> {
    if needs_technique(game) {
        let best = analyst.best(game, 1.0);
        if best.score.capped_cp() >= DECISIVE_LEAD || matches!(best.score, Score::Mate(1..)) {
            return Ok(best.moves[0]);
        }
    }
    let mut prediction = analyst.predictor.predict_blocking(game, rating)?;
    let (likeliest, top) = prediction[0];
    prediction.retain(|&(_, probability)| probability >= NOISE_SHARE * top);
    let mut rng = ChaCha8Rng::seed_from_u64(
        seed ^ Game::hash_of(game.position()) ^ u64::from(game.position().fullmoves().get()),
    );
    Ok(prediction.choose_weighted(&mut rng, |&(_, probability)| probability).map_or(likeliest, |&(m, _)| m))
}

/// Sampling move by move has no plan, so it would wander in a won ending until the game was drawn.
fn needs_technique(game: &Game) -> bool {
    let (position, board) = (game.position(), game.position().board());
    let lead = exchange::balance(board, position.turn());
    let is_mopping_up = lead >= DECISIVE_LEAD && exchange::material(board, !position.turn()) <= BARE_DEFENCE;
    is_mopping_up || (lead > 0 && position.halfmoves() >= DRIFTING_PLIES)
}
