//! Which moves would have been fine, and how likely a person was to find one.

use shakmaty::{Move, Position};

use super::{HumanView, survey::Step};
use crate::{
    chess::MoveText,
    coach::{Analyst, arithmetic, round_to},
    engines::Prediction,
};

/// Shares of a position's budget.
const SIFTING: f64 = 0.3;
const CONFIRMING: f64 = 0.7;
const GLANCING: f64 = 0.06;
/// A move that loses more than this in the rough search is not looked at again.
const SIFT_LOSS: f64 = 10.0;
/// Less likely moves count for nothing in a move that was not faulted.
const LIKELY: f32 = 0.03;
/// Below this the engine's choice is one that nobody finds.
const UNFINDABLE: f32 = 0.05;

/// For a faulted move: every move that would not have been, best first.
pub fn acceptable_moves(step: Step, analyst: &mut Analyst) -> Vec<Move> {
    let mut candidates = step.position().legal_moves();
    candidates.retain(|m| *m != step.played());
    let rough = analyst.lines(&step.before.game, SIFTING, candidates.len(), &candidates);
    let close = rough.iter().filter(|line| arithmetic::loss(rough[0].score, line.score) < SIFT_LOSS);
    unfaulted(step, close.map(|line| line.moves[0]).collect(), CONFIRMING, analyst)
}

/// For a move that was not faulted: those of the likely moves that are fine too.
pub fn likely_good_moves(step: Step, prediction: &Prediction, analyst: &mut Analyst) -> Vec<Move> {
    let likely = prediction.iter().filter(|&&(m, probability)| probability >= LIKELY && m != step.played());
    let mut good = unfaulted(step, likely.map(|&(m, _)| m).collect(), GLANCING, analyst);
    good.push(step.played());
    good
}

/// The engine's choice, and those of `candidates` that hold up beside it in one search.
fn unfaulted(step: Step, mut candidates: Vec<Move>, share: f64, analyst: &mut Analyst) -> Vec<Move> {
    let best = step.before.line.moves[0];
    candidates.retain(|&m| m != best);
    if candidates.is_empty() {
        return vec![best];
    }
    candidates.push(best);
    let lines = analyst.lines(&step.before.game, share, candidates.len(), &candidates);
    // A mate that only the main search saw still sets the standard.
    let standard = if matches!(step.before.line.score, crate::chess::Score::Mate(1..)) {
        step.before.line.score
    } else {
        lines[0].score
    };
    let others = lines
        .iter()
        .filter(|line| line.moves[0] != best && arithmetic::judge(standard, line.score).is_none());
    std::iter::once(best).chain(others.map(|line| line.moves[0])).collect()
}

pub fn human_view(step: Step, rating: u16, prediction: &Prediction, good: &[Move]) -> HumanView {
    let chance = |moves: &[Move]| {
        prediction.iter().filter(|(m, _)| moves.contains(m)).map(|(_, probability)| probability).sum::<f32>()
    };
    let best = step.before.line.moves[0];
    let natural = prediction
        .iter()
        .map(|&(m, _)| m)
        .find(|m| good.contains(m))
        .filter(|&m| m != best && chance(&[best]) < UNFINDABLE);
    HumanView {
        rating,
        played_probability: round_to(chance(&[step.played()]).into(), 4),
        good_move_probability: round_to(chance(good).into(), 4).min(1.0),
        natural_move: natural.map(|m| MoveText::new(step.position(), m)),
    }
}
