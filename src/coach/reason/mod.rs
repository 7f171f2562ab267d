//! Why a move was bad, and what the best one does. Where the lines show nothing sure, nothing is said.

mod endings;
mod facts;
mod gains;
mod motifs;
mod perpetual;
pub mod positional;
mod proof;
mod sentence;
mod settled;
mod tactic;
mod tactical;
#[cfg(test)]
mod testing;
mod threats;
mod types;

pub use motifs::Motif;
use shakmaty::{Move, Position};
use tactic::Tactic;
pub use threats::{loose_pieces, threats};
pub use types::{Certainty, Concept, Reason, ReasonKind, Theme};

use super::{Analyst, arithmetic, review::Flag};
use crate::{
    chess::{Game, Score, exchange, notation},
    search::RankedLine,
};

const PAWN: i32 = 100;
const MAX_REASONS: usize = 3;
/// A point worth this many centipawns explains a fault by itself, and one worth a fifth of the first is left out.
const LARGE_POINT: f64 = 180.0;
const MINOR_POINT_SHARE: f64 = 0.2;
/// Plies of a line that are too few to compare it with another.
const SHORT_LINE: usize = 6;
/// A move that costs fewer centipawns than this gave its piece up on purpose.
const OVERSIGHT_CP: i32 = 150;

/// A move, with the engine's line before it and its line after. Each score is that of the side to move.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub game: &'a Game,
    pub played: Move,
    pub best: &'a RankedLine,
    pub reply: &'a RankedLine,
}

/// A reason, with what ranks it against the others.
struct Point {
    /// In centipawns, less for what takes longer to see.
    worth: f64,
    flag: Option<Flag>,
    reason: Reason,
}

impl Point {
    fn claim(&self) -> Option<facts::Claim> {
        self.reason.facts.as_ref().map(|facts| facts.claim)
    }
}

/// What there is to say against a move.
#[derive(Default)]
pub struct Criticism {
    /// The simplest large point first.
    pub reasons: Vec<Reason>,
    pub flags: Vec<Flag>,
}

impl Fault<'_> {
    pub fn reasons(self, analyst: &mut Analyst) -> Vec<Reason> {
        self.criticism(analyst).reasons
    }

    /// For a move that is known to be bad.
    pub fn criticism(self, analyst: &mut Analyst) -> Criticism {
        let mut points = endings::points(self, analyst);
        points.extend(gains::points(self, analyst));
        if points.iter().all(|point| point.worth < LARGE_POINT) {
            // Beside a pawn, only the king is worth another sentence.
            let adds_something = |new: &Point| {
                let is_about_the_king = new.reason.concept == Some(Concept::KingAttack);
                points.iter().all(|old| is_about_the_king && old.claim() != new.claim())
            };
            if let Some(new) = self.positional_point(analyst).filter(adds_something) {
                // Reasons of one kind tell of one line, so they share its motifs.
                let same_line = points.iter().filter(|old| old.reason.kind == new.reason.kind);
                let motifs: Vec<_> = same_line.flat_map(|old| old.reason.motifs.clone()).collect();
                points.push(Point { reason: new.reason.with_motifs(motifs), ..new });
            }
        }
        self.rank(points)
    }

    /// A line that the hash table cut short would make every fact seem to be missing from it.
    fn positional_point(self, analyst: &mut Analyst) -> Option<Point> {
        let mut lengthen = |game: &Game, line: &RankedLine| match line.moves.len() {
            1..SHORT_LINE => {
                RankedLine { moves: proof::extended(game, &line.moves, analyst), ..line.clone() }
            }
            _ => line.clone(),
        };
        let (best, reply) = (lengthen(self.game, self.best), lengthen(&self.after(), self.reply));
        positional::point(Fault { best: &best, reply: &reply, ..self }, analyst)
    }

    /// For a move that no label faults: only a short mate or a whole piece is worth a word.
    pub fn oversights(self, analyst: &mut Analyst) -> Criticism {
        let takes_a_piece = |game: &Game, line: &RankedLine| {
            let position = game.position();
            line.moves
                .first()
                .is_some_and(|&m| exchange::gain(position.board(), position.turn(), m) >= 2 * PAWN)
        };
        let may_be_material = self.drop_cp() >= OVERSIGHT_CP
            && (takes_a_piece(self.game, self.best) || takes_a_piece(&self.after(), self.reply));
        if !may_be_material && gains::allows_mate(self).or(gains::misses_mate(self)).is_none() {
            return Criticism::default();
        }
        let mut points = gains::points(self, analyst);
        points.retain(|point| point.flag.is_some() && (may_be_material || point.reason.theme == Theme::Mate));
        self.rank(points)
    }

    fn rank(self, mut points: Vec<Point>) -> Criticism {
        points.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let least = points.first().map_or(0.0, |first| MINOR_POINT_SHARE * first.worth);
        points.retain(|point| point.worth >= least || point.flag.is_some());
        points.truncate(MAX_REASONS);
        let flags = points.iter().filter_map(|point| point.flag).collect();
        let played = notation::san(self.game.position(), self.played);
        let tell =
            |point: Point| point.reason.amend(|facts| facts.played = Some(played.clone())).in_english();
        Criticism { flags, reasons: points.into_iter().map(tell).collect() }
    }

    fn after(self) -> Game {
        self.game.after(self.played)
    }

    /// The move, and the engine's line after it.
    fn played_line(self) -> Vec<Move> {
        [&[self.played], &self.reply.moves[..]].concat()
    }

    /// Points of win percent.
    fn loss(self) -> f64 {
        arithmetic::loss(self.best.score, -self.reply.score)
    }

    /// Unlike the loss, this still grows in a game that is decided.
    fn drop_cp(self) -> i32 {
        let centipawns = |score| match score {
            Score::Cp(cp) => cp.clamp(-5_000, 5_000),
            Score::Mate(moves) => 5_000 * i32::signum(moves),
        };
        centipawns(self.best.score) + centipawns(self.reply.score)
    }
}

/// What the first move of `line`, the best in `game`, does.
pub fn idea(game: &Game, line: &RankedLine, analyst: &mut Analyst) -> Option<Reason> {
    let (kind, position) = (ReasonKind::Idea, game.position());
    let reason = match line.score {
        _ if line.moves.is_empty() => None,
        Score::Mate(moves @ 1..) => Some(tactical::mate(kind, game, &line.moves, moves)),
        // Nothing that a move does matters much on the way to being mated.
        Score::Mate(_) => None,
        Score::Cp(_) => (Tactic::new(game, &line.moves, position).gain >= PAWN)
            .then(|| proof::prove(game, &line.moves, position, analyst))
            .flatten()
            .map(|proof| tactical::gain(kind, &proof, line.score))
            .or_else(|| endings::reason(kind, position, game, line, analyst))
            .or_else(|| positional::idea(game, line)),
    };
    reason.map(Reason::in_english)
}

/// The motifs of a line that is known to win.
pub fn motifs_of(game: &Game, solution: &[Move]) -> Vec<Motif> {
    let mut motifs: Vec<_> =
        motifs::find(&Tactic::whole(game, solution)).iter().filter_map(|found| found.motif).collect();
    motifs.sort();
    motifs.dedup();
    motifs
}
