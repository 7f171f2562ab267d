use shakmaty::Move;

use crate::{
    chess::{Game, Score},
    coach::arithmetic,
    search::RankedLine,
};

/// A move, with the engine's line before it and its line after. Each score is that of the side to move.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub game: &'a Game,
    pub played: Move,
    pub best: &'a RankedLine,
    pub reply: &'a RankedLine,
}

impl Fault<'_> {
    pub(super) fn after(self) -> Game {
        self.game.after(self.played)
    }

    /// Points of win percent.
    pub(super) fn loss(self) -> f64 {
        arithmetic::loss(self.best.score, -self.reply.score)
    }

    /// Unlike the loss, this still grows in a game that is decided.
    pub(super) fn drop_cp(self) -> i32 {
        centipawns(self.best.score) + centipawns(self.reply.score)
    }
}

/// A score on one scale, on which a mate is more than any material.
pub fn centipawns(score: Score) -> i32 {
    match score {
        Score::Cp(cp) => cp.clamp(-5_000, 5_000),
        Score::Mate(moves) => 5_000 * moves.signum(),
    }
}
