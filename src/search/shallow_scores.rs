//! A shallow score of every move: its score as it stands, and after the captures that follow.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position};

use super::movegen;
use crate::{chess::exchange, eval::Evaluator, nets::human::ShallowScore};

const MAX_CAPTURES: u32 = 4;
const CAPTURES_PER_NODE: usize = 2;
const MATE: i32 = 5_000;

pub fn shallow_scores(position: &Chess, evaluator: &mut impl Evaluator) -> Vec<ShallowScore> {
    evaluator.set_root(position);
    let look = |m| {
        let after = play(position, m, evaluator);
        let standing =
            if after.is_check() && after.is_checkmate() { MATE } else { -evaluator.evaluate(&after) };
        let settled = -settle(&after, -standing, -MATE, MATE, MAX_CAPTURES, evaluator);
        evaluator.pop();
        ShallowScore { m, standing, settled }
    };
    position.legal_moves().into_iter().map(look).collect()
}

fn play(position: &Chess, m: Move, evaluator: &mut impl Evaluator) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(m);
    evaluator.push(m, &after);
    after
}

fn settle(
    position: &Chess,
    standing: i32,
    alpha: i32,
    beta: i32,
    depth: u32,
    evaluator: &mut impl Evaluator,
) -> i32 {
    if standing >= beta || depth == 0 {
        return standing;
    }
    let mut captures = ArrayVec::<(i32, Move), 16>::new();
    movegen::for_each_noisy(position, |m| {
        let gain = exchange::gain(position.board(), position.turn(), m);
        if gain > 0 || (gain == 0 && depth == MAX_CAPTURES) {
            _ = captures.try_push((gain, m));
        }
    });
    captures.sort_by_key(|&(gain, _)| -gain);
    let mut best = standing;
    for &(_, m) in captures.iter().take(CAPTURES_PER_NODE) {
        let after = play(position, m, evaluator);
        let reply = evaluator.evaluate(&after);
        best = best.max(-settle(&after, reply, -beta, -alpha.max(best), depth - 1, evaluator));
        evaluator.pop();
        if best >= beta {
            break;
        }
    }
    best
}
