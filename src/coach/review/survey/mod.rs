//! Searches every position of a game, spending most where a verdict is in doubt.

mod reconcile;
mod searched;
pub mod uncertainty;

pub use searched::{Searched, Step, steps};

use crate::{
    chess::Game,
    coach::{Analyst, arithmetic::fall},
};

/// The share of a position's budget that every position gets. Each further search of it gets this many times the last.
const FIRST_LOOK: f64 = 0.3;
const GROWTH: f64 = 3.0;
/// New scores change what is in doubt, so the budget is spent in rounds.
const ROUNDS: usize = 6;
/// A search with a lower priority would hardly change the review.
const LEAST_PRIORITY: f64 = 2.0;

/// The positions from `first_ply` to the end. `on_progress` hears how many have had their first look.
pub fn survey(
    game: &Game,
    first_ply: usize,
    analyst: &mut Analyst,
    on_progress: impl FnMut(usize),
) -> Vec<Searched> {
    // A single move has no others to save the budget for.
    let share = if game.moves().len() == first_ply + 1 { GROWTH * FIRST_LOOK } else { FIRST_LOOK };
    let mut positions = first_look(game, first_ply, share, analyst, on_progress);
    for rounds_left in (1..=ROUNDS).rev() {
        let chosen = most_uncertain(&positions, analyst.left() / rounds_left as f64, analyst.left());
        look_again(&mut positions, analyst, |index| chosen.contains(&index));
    }
    reconcile::reconcile(&mut positions);
    positions
}

/// For fitting the model of uncertainty: each position's features, with the points by which the next search moved its score.
pub fn training_examples(game: &Game, analyst: &mut Analyst) -> Vec<([f64; uncertainty::FEATURES], f64)> {
    let (mut positions, mut examples) = (first_look(game, 0, FIRST_LOOK, analyst, |_| {}), Vec::new());
    for _ in 0..2 {
        let scores = positions.iter().map(|position| position.line.score);
        let before = Vec::from_iter(uncertainty::features(&positions).zip(scores));
        look_again(&mut positions, analyst, |_| true);
        let searched =
            before.into_iter().zip(&positions).skip(1).filter(|(_, now)| !now.line.moves.is_empty());
        examples
            .extend(searched.map(|((features, score), now)| (features, fall(score, now.line.score).abs())));
    }
    examples
}

fn first_look(
    game: &Game,
    first_ply: usize,
    share: f64,
    analyst: &mut Analyst,
    mut on_progress: impl FnMut(usize),
) -> Vec<Searched> {
    let mut replay = Game::new(game.start().clone());
    let mut games = Vec::new();
    for (ply, &m) in game.moves().iter().enumerate() {
        games.extend((ply >= first_ply).then(|| replay.clone()));
        replay.play(m);
    }
    let mut positions = vec![Searched::new(replay, share, analyst)];
    // Backwards, so that the hash table already knows where the game went.
    for game in games.into_iter().rev() {
        positions.push(Searched::new(game, share, analyst));
        on_progress(positions.len() - 1);
    }
    positions.reverse();
    positions
}

/// The indices of the positions to search next, for about so many `shares`, and at most the shares that are `left`.
fn most_uncertain(positions: &[Searched], shares: f64, left: f64) -> Vec<usize> {
    let mut ranked = Vec::from_iter(uncertainty::priorities(positions).into_iter().enumerate());
    ranked.retain(|&(_, priority)| priority >= LEAST_PRIORITY);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut chosen, mut spent) = (Vec::new(), 0.0);
    for (index, _) in ranked {
        let cost = GROWTH * positions[index].effort;
        // A search gets half of what is left at most, and one that got no more than the last would add nothing.
        if spent < shares && spent + cost <= left - cost / 2.0 {
            chosen.push(index);
            spent += cost;
        }
    }
    chosen
}

fn look_again(positions: &mut [Searched], analyst: &mut Analyst, is_chosen: impl Fn(usize) -> bool) {
    for (_, position) in positions.iter_mut().enumerate().rev().filter(|(index, _)| is_chosen(*index)) {
        *position = Searched::new(position.game.clone(), GROWTH * position.effort, analyst);
    }
}
