//! One move searched beside the best.

use shakmaty::{Move, Position};

use crate::{
    chess::{Game, Line, Outcome, Score, exchange},
    coach::{
        Analyst, arithmetic,
        reason::{self, Fault, Reason},
    },
    search::RankedLine,
};

/// The budget here is several times a review's, and words need no more search than they get there.
const EXPLAINING_SHARES: f64 = 1.0;

/// What counts as winning a piece, by static exchange, in centipawns.
pub const PIECE_GAIN: i32 = 200;
/// Centipawns by which a move that takes nothing yet may fall short of one that wins the piece.
const MATERIAL_SLACK: i32 = 100;

pub struct SearchedMove<'a> {
    pub game: &'a Game,
    pub played: Move,
    pub best: RankedLine,
    /// The opponent's best line after the move; empty if the move ends the game.
    pub reply: RankedLine,
}

impl<'a> SearchedMove<'a> {
    /// Searches the move at `share` of the budget. The engine's own choice needs no second search.
    pub fn new(game: &'a Game, played: Move, best: RankedLine, share: f64, analyst: &mut Analyst) -> Self {
        let after = game.after(played);
        let known = |score, moves: &[Move]| RankedLine { score, moves: moves.to_vec(), ..best.clone() };
        let reply = match (Outcome::of(after.position()), best.score) {
            (Some(Outcome::Checkmate), _) => known(Score::Mate(-1), &[]),
            (Some(_), _) => known(Score::Cp(0), &[]),
            (None, Score::Mate(moves @ 2..)) if best.moves[0] == played => {
                known(Score::Mate(1 - moves), &best.moves[1..])
            }
            (None, score) if best.moves[0] == played => known(-score, &best.moves[1..]),
            (None, _) => analyst.best(&after, share),
        };
        Self { game, played, best, reply }
    }

    /// The mover's score with the move, a mate being counted from before it.
    pub fn score(&self) -> Score {
        match -self.reply.score {
            Score::Mate(moves @ 1..) if !self.reply.moves.is_empty() => Score::Mate(moves + 1),
            score => score,
        }
    }

    /// In points of win percent.
    pub fn loss(&self) -> f64 {
        arithmetic::loss(self.best.score, self.score())
    }

    /// The points by which the best move looks worse when the position after it is searched, at `share` of the budget.
    pub fn score_drop_after_best(&self, share: f64, analyst: &mut Analyst) -> f64 {
        let after = self.game.after(self.best.moves[0]);
        if Outcome::of(after.position()).is_some() {
            return 0.0;
        }
        self.best.score.win_percent() - (-analyst.best(&after, share).score).win_percent()
    }

    /// Whether the move takes a piece, mates, or keeps about all that the best move wins.
    pub fn wins_material(&self) -> bool {
        let position = self.game.position();
        match (self.best.score, self.score()) {
            (_, Score::Mate(1..)) => true,
            (Score::Cp(best), Score::Cp(own)) if best - own < MATERIAL_SLACK => true,
            _ => exchange::gain(position.board(), position.turn(), self.played) >= PIECE_GAIN,
        }
    }

    /// The move and what follows it.
    pub fn line(&self) -> RankedLine {
        RankedLine {
            score: self.score(),
            moves: [&[self.played], &self.reply.moves[..]].concat(),
            ..self.best.clone()
        }
    }

    pub fn reason(&self, analyst: &mut Analyst) -> Option<Reason> {
        let fault = Fault { game: self.game, played: self.played, best: &self.best, reply: &self.reply };
        analyst.within(EXPLAINING_SHARES, |analyst| fault.reasons(analyst)).into_iter().next()
    }

    pub fn refutation(&self) -> Option<Line> {
        (!self.reply.moves.is_empty()).then(|| shown(&self.game.after(self.played), &self.reply))
    }
}

/// What a good line does.
pub fn idea(game: &Game, line: &RankedLine, analyst: &mut Analyst) -> Option<Reason> {
    analyst.within(EXPLAINING_SHARES, |analyst| reason::idea(game, line, analyst))
}

/// A line as responses hold it, with White's score.
pub fn shown(game: &Game, line: &RankedLine) -> Line {
    let position = game.position();
    Line::new(position, &line.moves, Some(line.score.for_side(position.turn())))
}
