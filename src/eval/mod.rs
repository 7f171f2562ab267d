//! What a search calls at a node.

mod basic_mates;
pub mod batched;
pub mod cage;
pub mod classic;
pub mod endgame;
pub mod fifty_moves;
mod king_and_pawn;
pub mod material;
pub mod nnue;

use shakmaty::{Chess, Move};

/// Scores the positions of one search thread, which tells it each move that it makes and takes back.
pub trait Evaluator: Send {
    /// Whether it wants [`Self::prepare`] called. Such an evaluator is slow, so limits are checked at every node.
    const BATCHED: bool = false;

    fn set_root(&mut self, _root: &Chess) {}

    /// `m` has been played and gave `after`. A pass is not reported.
    fn push(&mut self, _m: Move, _after: &Chess) {}

    fn pop(&mut self) {}

    /// The positions after `moves` are about to be asked for.
    fn prepare(&mut self, _position: &Chess, _moves: impl Iterator<Item = Move>) {}

    /// Centipawns for the side to move.
    fn evaluate(&mut self, position: &Chess) -> i32;
}
