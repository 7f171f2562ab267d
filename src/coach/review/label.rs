//! The one word that a move gets.

use shakmaty::{Chess, Move, Position, Role, attacks};

use super::{Label, survey::Step};
use crate::{
    chess::{Score, exchange},
    coach::{Analyst, arithmetic},
};

/// At this score a named opening move has simply lost.
const LOST_BY_FORCE_CP: i32 = -300;
/// With this score to throw away, the opponent has left the book, whatever position the move then reaches.
const WON_ALREADY_CP: i32 = 200;
/// Win percents for the mover.
const PLAYABLE: f64 = 42.0;
const EASY_WIN: f64 = 88.0;
/// How much worse every other move must be for a move to be great.
const ONLY_MOVE_GAP: f64 = 20.0;
const SACRIFICE_CP: i32 = 200;
const ALTERNATIVE_SHARE: f64 = 0.1;

/// How a move stands to the list of named openings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Theory {
    Named,
    /// On the way to a named position.
    Passing,
    Past,
}

pub fn label(step: Step, theory: Theory, analyst: &mut Analyst) -> Label {
    let judgment = step.judgment();
    let (before, after) = step.scores();
    // A named gambit may cost something, but a name excuses neither a lost game nor a missed win.
    let is_excused = after.capped_cp() > LOST_BY_FORCE_CP && before.capped_cp() < WON_ALREADY_CP;
    if step.position().legal_moves().len() == 1 {
        return Label::Forced;
    }
    match (judgment, theory) {
        (None, Theory::Named | Theory::Passing) => Label::Book,
        (Some(_), Theory::Named) if is_excused => Label::Book,
        (Some(judgment), _) => judgment.into(),
        (None, Theory::Past) if step.is_engines_choice() || step.after.game.position().is_checkmate() => {
            praise(step, analyst)
        }
        (None, Theory::Past) => Label::Good,
    }
}

fn praise(step: Step, analyst: &mut Analyst) -> Label {
    let (before, after) = step.scores();
    let is_sacrifice = !step.position().is_check() && is_sacrifice(step);
    if after.win_percent() < PLAYABLE || before == Score::Mate(1) || (!is_sacrifice && is_obvious(step)) {
        return Label::Best;
    }
    // The cheap search only nominates; praise needs the dearer one to agree.
    let mut verdict_at = |share| {
        let alternative = analyst.best_without(&step.before.game, share, &[step.played()])?.score;
        if is_sacrifice
            && alternative.win_percent() < EASY_WIN
            && arithmetic::loss(after, alternative) >= arithmetic::THRESHOLDS[0]
        {
            return Some(Label::Brilliant);
        }
        (arithmetic::loss(after, alternative) >= ONLY_MOVE_GAP).then_some(Label::Great)
    };
    verdict_at(ALTERNATIVE_SHARE).and_then(|_| verdict_at(5.0 * ALTERNATIVE_SHARE)).unwrap_or(Label::Best)
}

/// Taking back, taking what hangs, leaving check, or moving a piece that was about to be taken.
fn is_obvious(step: Step) -> bool {
    let (position, m) = (step.position(), step.played());
    let recaptures =
        step.before.game.moves().last().is_some_and(|last| last.is_capture() && last.to() == m.to());
    position.is_check()
        || recaptures
        || flees(position, m)
        || exchange::gain(position.board(), position.turn(), m) > 0
}

fn flees(position: &Chess, m: Move) -> bool {
    m.from().is_some_and(|from| exchange::loss_on(position.board(), from) >= SACRIFICE_CP)
}

/// Whether the move newly offers a piece for clearly less, and does not just win it back with the next move.
fn is_sacrifice(step: Step) -> bool {
    let (before, after, played) = (step.position(), step.after.game.position(), step.played());
    let profits = |&reply: &Move| {
        // A piece that has to leave a skewer does not offer the one behind it.
        let passes_over = |(from, left)| attacks::between(from, reply.to()).contains(left);
        let is_skewered = flees(before, played) && reply.from().zip(played.from()).is_some_and(passes_over);
        let is_new = reply.to() == played.to()
            || (exchange::loss_on(before.board(), reply.to()) < SACRIFICE_CP && !is_skewered);
        let gain = exchange::gain(after.board(), after.turn(), reply) - exchange::immediate_gain(played);
        if !is_new || gain < SACRIFICE_CP || reply.capture().is_none_or(|role| role == Role::Pawn) {
            return false;
        }
        let taken = step.after.game.after(reply);
        let (board, mover) = (taken.position().board(), before.turn());
        let best_answer = taken
            .position()
            .legal_moves()
            .iter()
            .map(|&m| exchange::gain(board, mover, m))
            .max()
            .unwrap_or(0);
        exchange::immediate_gain(reply) - exchange::immediate_gain(played) - best_answer >= SACRIFICE_CP
    };
    after.legal_moves().iter().any(profits)
}
