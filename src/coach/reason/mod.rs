//! Why a move was bad. Every claim comes from playing the engine's line; where that shows nothing, nothing is said.

mod endings;
mod gains;
mod motifs;
mod playout;
mod sentence;
mod tactic;
mod threats;
mod types;

use gains::Horizon;
pub use motifs::Motif;
use playout::play_out;
use shakmaty::Move;
use tactic::Tactic;
pub use threats::{loose_pieces, threats};
pub use types::{Certainty, Concept, Reason, ReasonKind, Theme};

use super::{
    Analyst,
    arithmetic::{self, THRESHOLDS},
};
use crate::{
    chess::{Game, Line, Score, notation},
    search::RankedLine,
};

const PAWN: i32 = 100;
/// Plies. A gain that takes longer is no tactic, and its line is summed up and not quoted.
const LONGEST_TACTIC: usize = 7;

/// A move, with the engine's line before it and its line after.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub game: &'a Game,
    pub played: Move,
    pub best: &'a RankedLine,
    pub reply: &'a RankedLine,
}

/// What the first move of `line` does.
pub fn idea(_game: &Game, _line: &RankedLine, _analyst: &mut Analyst) -> Option<Reason> {
    None
}

impl Fault<'_> {
    pub fn reasons(self, analyst: &mut Analyst) -> Vec<Reason> {
        self.reason(analyst).into_iter().collect()
    }

    /// From the lines as they are, or else from playing them out.
    pub fn reason(self, analyst: &mut Analyst) -> Option<Reason> {
        let plain = endings::immediate_draw(self).or_else(|| gains::reason(self, Horizon::Tactic));
        // In a decided game, or after a small slip, a long line shows chance more than cause.
        if plain.is_some() || arithmetic::loss(self.best.score, -self.reply.score) < THRESHOLDS[1] {
            return plain;
        }
        let (reply, best) =
            (play_out(&self.after(), self.reply, analyst), play_out(self.game, self.best, analyst));
        let deeper = Fault { best: &best, reply: &reply, ..self };
        (gains::reason(deeper, Horizon::Tactic))
            .or_else(|| endings::reason(deeper))
            .or_else(|| gains::reason(deeper, Horizon::Plan))
    }

    /// In a game that is lost anyway, no move is faulted; this says what one that shortens it allows.
    pub fn quicker_mate(self) -> Option<Reason> {
        let is_quicker = matches!((self.best.score, self.reply.score), (Score::Mate(held), Score::Mate(left @ 1..)) if left < -held);
        is_quicker.then(|| gains::reason(self, Horizon::Tactic)).flatten()
    }

    fn after(self) -> Game {
        self.game.after(self.played)
    }

    fn san(self) -> String {
        notation::san(self.game.position(), self.played)
    }

    /// How the sentence starts.
    fn opening(self, kind: ReasonKind) -> String {
        format!("{} {}", self.san(), if kind == ReasonKind::Missed { "misses" } else { "allows" })
    }
}

/// `score` is the winner's, and `opening` is the start of the sentence, before the line's first move.
fn explain(kind: ReasonKind, tactic: &Tactic, score: Score, opening: &str) -> Reason {
    let start = &tactic.positions[0];
    let mut sightings = motifs::find(tactic);
    if !tactic.mates() && tactic.moves.len() > LONGEST_TACTIC {
        // A long line passes through shapes that have nothing to do with its gain.
        sightings.retain(|found| found.at <= 2 || found.motif == Motif::Promotion);
    }
    let consequence = match score {
        // The engine sees the mate, but its line stops short of it.
        Score::Mate(1..) if !tactic.mates() => {
            sightings.clear();
            ", leading to a forced mate".to_owned()
        }
        _ => sentence::consequence(tactic, &sightings),
    };
    let mut motifs: Vec<Motif> = sightings
        .iter()
        .map(|found| found.motif)
        .chain(matches!(score, Score::Mate(1..)).then_some(Motif::Mate))
        .collect();
    motifs.sort();
    motifs.dedup();
    let first = tactic.moves.first().copied();
    let shown = sightings.iter().min_by_key(|found| found.at);
    let marked = shown.into_iter().flat_map(|found| {
        std::iter::once(found.actor).chain(found.targets.iter().map(|&(_, square)| square))
    });
    let mut squares = Vec::new();
    for square in first.map(Move::to).into_iter().chain(marked).map(|square| square.to_string()) {
        if !squares.contains(&square) {
            squares.push(square);
        }
    }
    Reason {
        theme: Theme::Material,
        concept: None,
        certainty: Certainty::Proved,
        kind,
        motifs,
        squares,
        line: Line::new(start, &tactic.proof, Some(score.for_side(tactic.winner))),
        material: tactic.gain.max(0) / PAWN,
        text: format!(
            "{opening} {}{consequence}.",
            first.map(|m| notation::san(start, m)).unwrap_or_default()
        ),
    }
}

/// The motifs of a line that is known to win.
pub fn motifs_of(game: &Game, solution: &[Move]) -> Vec<Motif> {
    let mut motifs: Vec<_> =
        motifs::find(&Tactic::whole(game, solution)).into_iter().map(|found| found.motif).collect();
    motifs.sort();
    motifs
}
