//! The `[%eval]` comments of games, as labels to learn from and to measure by.

use anyhow::Result;
use shakmaty::{Chess, Move, Position};

use crate::chess::{Outcome, Score, exchange, pgn::PgnGame};

/// Earlier positions repeat from game to game.
pub const FIRST_PLY: usize = 8;

/// Whether the position can be judged as it stands: no check, and no capture or promotion that wins material.
pub fn is_quiet(position: &Chess) -> bool {
    let wins = |&m: &Move| exchange::gains_at_least(position.board(), position.turn(), m, 1);
    !position.is_check() && !position.legal_moves().iter().any(wins)
}

/// The quiet positions that carry an `[%eval]`, with centipawns from the side to move.
pub fn evaluated_positions(game: &PgnGame) -> Vec<(Chess, i32)> {
    let mut position = game.start.clone();
    let mut found = Vec::new();
    for (ply, (node, m)) in game.main_line.nodes.iter().zip(game.moves()).enumerate() {
        position.play_unchecked(m);
        if let Some(Score::Cp(cp)) = node.eval().map(|score| score.for_side(position.turn()))
            && ply >= FIRST_PLY
            && is_quiet(&position)
        {
            found.push((position.clone(), cp));
        }
    }
    found
}

/// The median of `score` over the label, among positions labelled from 100 to 600 centipawns either way.
pub fn median_ratio<'a>(
    labelled: impl IntoIterator<Item = &'a (Chess, i32)>,
    most: usize,
    mut score: impl FnMut(&Chess) -> Result<Option<Score>>,
) -> Result<Option<f64>> {
    let usable = labelled
        .into_iter()
        .filter(|(position, cp)| (100..=600).contains(&cp.abs()) && Outcome::of(position).is_none());
    let mut ratios = Vec::new();
    for (position, label) in usable.take(most) {
        if let Some(Score::Cp(cp)) = score(position)? {
            ratios.push(f64::from(cp) / f64::from(*label));
        }
    }
    ratios.sort_by(f64::total_cmp);
    Ok(ratios.get(ratios.len() / 2).copied())
}

/// The mean distance in win percent between two lists of centipawns.
pub fn mean_error(guesses: impl IntoIterator<Item = i32>, truths: &[i32]) -> f64 {
    let distance = |(guess, &truth)| (Score::Cp(guess).win_percent() - Score::Cp(truth).win_percent()).abs();
    guesses.into_iter().zip(truths).map(distance).sum::<f64>() / truths.len().max(1) as f64
}
