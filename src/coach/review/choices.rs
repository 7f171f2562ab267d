//! Which moves would have been fine, and how likely a person was to find one.

use shakmaty::{Move, Position};

use super::{HumanView, comment::RARELY_FOUND, survey::Step};
use crate::{
    chess::{MoveText, Score},
    coach::{Analyst, arithmetic, round_to},
    engines::Prediction,
    search::RankedLine,
};

/// Shares of a position's budget.
const SIFTING: f64 = 0.25;
const COMPARING: f64 = 0.4;
const SCREENING: f64 = 0.05;
/// For each move that is then confirmed alone, and for all of them together.
const CONFIRMING_ONE: f64 = 0.35;
const CONFIRMING_ALL: f64 = 1.0;
/// A move that loses more than this in the rough search is not looked at again.
const SIFT_LOSS: f64 = 8.0;
/// A move is offered as fine only if it stays this far below a fault, as a deeper search may think less of it.
const OFFERED_LOSS: f64 = 3.25;
/// Less likely moves count for nothing in a move that was not faulted.
const LIKELY: f32 = 0.03;
/// Below this the engine's choice is one that nobody finds.
const UNFINDABLE: f32 = 0.05;

/// For a faulted move: the moves that would not have been, best first.
pub fn acceptable_moves(step: Step, analyst: &mut Analyst) -> Vec<Move> {
    let (game, best) = (&step.before.game, &step.before.line);
    let mut candidates = step.position().legal_moves();
    candidates.retain(|m| *m != step.played());
    let rough = analyst.lines(game, SIFTING, candidates.len(), &candidates);
    let close = rough.iter().filter(|line| arithmetic::loss(rough[0].score, line.score) < SIFT_LOSS);
    let survivors = unfaulted(step, close.map(|line| line.moves[0]).collect(), COMPARING, analyst);
    let share = CONFIRMING_ONE.min(CONFIRMING_ALL.min(analyst.left()) / survivors.len().max(1) as f64);
    let mut confirmed: Vec<RankedLine> =
        survivors.into_iter().map(|m| analyst.line_of(game, share, m)).collect();
    confirmed.retain(|line| {
        arithmetic::judge(best.score, line.score).is_none()
            && arithmetic::loss(best.score, line.score) < OFFERED_LOSS
    });
    confirmed.sort_by(|a, b| b.score.win_percent().total_cmp(&a.score.win_percent()));
    std::iter::once(best).chain(&confirmed).map(|line| line.moves[0]).collect()
}

/// For a move that was not faulted: itself, the engine's choice, and those of the likely moves that are fine too.
pub fn likely_good_moves(step: Step, prediction: &Prediction, analyst: &mut Analyst) -> Vec<Move> {
    let likely = prediction.iter().filter(|&&(m, probability)| probability >= LIKELY && m != step.played());
    let likely = Vec::from_iter(likely.map(|&(m, _)| m));
    let mut good_at = |share| {
        let mut good = unfaulted(step, likely.clone(), share, analyst);
        good.extend([step.before.line.moves[0], step.played()]);
        good
    };
    let good = good_at(SCREENING);
    // The move would be praised as hard to find, which a rough search cannot vouch for.
    let seems_rare = step.is_engines_choice() && f64::from(chance(prediction, &good)) < RARELY_FOUND;
    if seems_rare { good_at(COMPARING) } else { good }
}

fn chance(prediction: &Prediction, moves: &[Move]) -> f32 {
    prediction.iter().filter(|(m, _)| moves.contains(m)).map(|(_, probability)| probability).sum()
}

/// Those of `candidates` that hold up beside the engine's choice in one search, without that choice.
fn unfaulted(step: Step, mut candidates: Vec<Move>, share: f64, analyst: &mut Analyst) -> Vec<Move> {
    let best = &step.before.line;
    candidates.retain(|&m| m != best.moves[0]);
    if candidates.is_empty() {
        return candidates;
    }
    candidates.push(best.moves[0]);
    let lines = analyst.lines(&step.before.game, share, candidates.len(), &candidates);
    // A mate that only the main search saw still sets the standard.
    let standard = if matches!(best.score, Score::Mate(1..)) { best.score } else { lines[0].score };
    let others = lines
        .iter()
        .filter(|line| line.moves[0] != best.moves[0] && arithmetic::judge(standard, line.score).is_none());
    others.map(|line| line.moves[0]).collect()
}

pub fn human_view(step: Step, rating: u16, prediction: &Prediction, good: &[Move]) -> HumanView {
    let chance = |moves: &[Move]| chance(prediction, moves);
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
