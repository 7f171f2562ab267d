//! Why a move was bad. Every claim comes from playing the engine's line; where that shows nothing, nothing is said.

mod motifs;
mod sentence;
mod tactic;

pub use motifs::Motif;
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position, PositionError};
use tactic::Tactic;
use utoipa::ToSchema;

use super::Analyst;
use crate::{
    chess::{Game, Line, Outcome, Score, Side, attacks, exchange, notation},
    search::RankedLine,
};

const PAWN: i32 = 100;
/// One pawn explains no larger drop in the score than this.
const PAWNS_DROP: i32 = 400;
/// A gain that takes longer is no tactic that a sentence could point to.
const LONGEST_TACTIC: usize = 7;
/// Missing a mate this short matters more than any material.
const SHORT_MATE: i32 = 5;
const MAX_THREATS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReasonKind {
    /// The opponent's punishment; the line starts after the move.
    Allowed,
    /// The player's own chance; the line starts before the move.
    Missed,
    /// What the opponent would do if it were their turn; the line starts after a pass.
    Threat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Reason {
    pub kind: ReasonKind,
    pub motifs: Vec<Motif>,
    /// To highlight.
    pub squares: Vec<String>,
    /// The moves that prove it.
    pub line: Line,
    /// What the line wins, in pawns: 1, 3, 3, 5, 9.
    pub material: i32,
    pub text: String,
}

/// `best` is the engine's line before `played`, and `reply` its line after.
pub fn for_move(game: &Game, best: &RankedLine, played: Move, reply: &RankedLine) -> Option<Reason> {
    let (position, after) = (game.position(), game.after(played));
    let san = notation::san(position, played);
    let chance = Tactic::new(game, &best.moves, position);
    // A capture that the best line makes too, as in taking back, is no credit against what the move then loses.
    let taken = exchange::immediate_gain(played);
    let was_due =
        (PAWN..=chance.gain).contains(&taken) && reply.moves.first().is_some_and(|m| m.to() != played.to());
    let punishment = Tactic::new(&after, &reply.moves, if was_due { after.position() } else { position });
    let missed_gain = chance.gain - if was_due { taken } else { 0 };
    let allowed = || explain(ReasonKind::Allowed, &punishment, reply.score, &format!("{san} allows"));
    let missed = || explain(ReasonKind::Missed, &chance, best.score, &format!("{san} misses"));

    if matches!(reply.score, Score::Mate(1..)) {
        return Some(allowed());
    }
    if let Some(draw) = draw_given(&after) {
        let line = Line::new(after.position(), &[], Some(Score::Cp(0)));
        return Some(Reason {
            kind: ReasonKind::Allowed,
            motifs: Vec::new(),
            squares: vec![played.to().to_string()],
            line,
            material: 0,
            text: format!("{san} {draw}."),
        });
    }
    // What the best line would have lost anyway, or the played one wins anyway, is not this move's doing.
    let at_stake = missed_gain + punishment.gain;
    let drop = best.score.capped_cp() + reply.score.capped_cp();
    let explains = |tactic: &Tactic, gain: i32| {
        let is_large = gain >= 2 * PAWN;
        // After a quiet move the loser has choices, so the line proves little unless a motif or a large gain backs it.
        let quiet_allowed = usize::from(is_large)
            + usize::from(gain >= 3 * PAWN)
            + usize::from(!motifs::find(tactic).is_empty());
        let is_forcing =
            (1..=LONGEST_TACTIC).contains(&tactic.moves.len()) && tactic.quiet_moves() <= quiet_allowed;
        is_forcing && at_stake >= PAWN && (is_large || (gain >= PAWN && drop <= PAWNS_DROP))
    };
    if matches!(best.score, Score::Mate(1..=SHORT_MATE)) {
        Some(missed())
    } else if explains(&punishment, punishment.gain)
        && (punishment.gain >= 2 * PAWN || punishment.gain >= missed_gain)
    {
        Some(allowed())
    } else {
        (matches!(best.score, Score::Mate(1..)) || explains(&chance, missed_gain)).then(missed)
    }
}

fn draw_given(after: &Game) -> Option<&'static str> {
    let status = after.status();
    match status.outcome {
        Some(Outcome::Stalemate) => Some("is stalemate"),
        Some(Outcome::InsufficientMaterial) => Some("leaves too little material to mate"),
        _ => None,
    }
}

/// `score` is the winner's, and `opening` is the start of the sentence, before the line's first move.
fn explain(kind: ReasonKind, tactic: &Tactic, score: Score, opening: &str) -> Reason {
    let start = &tactic.positions[0];
    let mut sightings = motifs::find(tactic);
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

/// What the opponent would win if the side to move passed. `best` is that side's line.
pub fn threats(game: &Game, best: &RankedLine, analyst: &mut Analyst) -> Vec<Reason> {
    let passed = game.position().clone().swap_turn().or_else(PositionError::ignore_too_much_material);
    let Some(passed) = passed.ok().filter(|passed| Outcome::of(passed).is_none()).map(Game::new) else {
        return Vec::new();
    };
    let opening = format!("{} threatens", Side::from(passed.position().turn()));
    let lines = analyst.lines(&passed, 2.0, MAX_THREATS, &[]);
    let mut taken = Vec::new();
    let threat = |(rank, line): (usize, &RankedLine)| {
        let tactic = Tactic::new(&passed, &line.moves, passed.position());
        let is_mate = matches!(line.score, Score::Mate(1..));
        let wins = tactic.gain >= PAWN && line.score.capped_cp() + best.score.capped_cp() >= tactic.gain / 3;
        // A slower way to the same prize is not another threat.
        let prize = if is_mate { None } else { tactic.moves.last().map(|m| m.to()) };
        let is_new =
            rank == 0 || (!taken.contains(&prize) && (tactic.moves.len() <= 3 && line.moves[0].is_capture()));
        taken.push(prize);
        ((is_mate || wins) && is_new).then(|| explain(ReasonKind::Threat, &tactic, line.score, &opening))
    };
    lines.iter().enumerate().filter_map(threat).collect()
}

/// The squares of both sides' undefended pieces and pawns.
pub fn loose_pieces(position: &Chess) -> Vec<String> {
    let board = position.board();
    let loose =
        (board.occupied() & !board.kings()).into_iter().filter(|&square| attacks::is_loose(board, square));
    loose.map(|square| square.to_string()).collect()
}
