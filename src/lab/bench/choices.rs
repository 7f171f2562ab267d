//! The models that choose without a score: the better of two positions, or the right move of a puzzle.

use std::path::Path;

use anyhow::Result;
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use shakmaty::Color;

use super::{Overlap, Source, mean, percent};
use crate::{
    chess::exchange,
    engines::Registry,
    lab::{
        decisive::Results,
        puzzles::{self, PuzzleStep},
    },
    nets::{
        deepchess::{Bits, Subject},
        puzzle::Family,
    },
};

/// Every eligible position at most once: one from a game that White won with one from a game that White lost.
pub fn test_pairs(file: &Path, most_games: usize) -> Result<Vec<[Bits; 2]>> {
    Ok(Results::read(&[file.to_owned()], most_games, usize::MAX, usize::MAX)?[0].pairs().collect())
}

pub fn pair_accuracy(source: &Source, model: &str) -> Result<String> {
    let pairs = test_pairs(&source.file, source.most())?;
    let by_material = mean(pairs.iter().map(|pair| {
        let [won, lost] = pair.each_ref().map(|bits| exchange::balance(&bits.board, Color::White));
        50.0 * f64::from(1 + (won - lost).signum())
    }));
    let comparer = Registry::open(&source.models)?.comparer(model)?.1;
    let answers = comparer.run_blocking(pairs.into_iter().map(|pair| pair.map(Subject::new)).collect())?;
    let right = percent(answers.iter().filter(|&&probability| probability > 0.5).count(), answers.len());
    Ok(format!("{right:.1}% of {} pairs; counting material gives {by_material:.1}%", answers.len()))
}

#[derive(Debug, clap::Args)]
pub struct MoveOptions {
    #[command(flatten)]
    pub source: Source,
    #[arg(long, default_value = Family::Convolutional.name())]
    pub model: String,
}

/// What a model made of one turn.
struct Marks {
    is_first_turn: bool,
    /// Whether it called a move good, and whether it was: for the right move and four wrong ones.
    calls: Vec<(bool, bool)>,
    ranks_right_move_first: bool,
}

pub fn move_accuracy(source: &Source, model: &str) -> Result<String> {
    let ranker = Registry::open(&source.models)?.ranker(model)?.1;
    let (mut rng, mut all) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for puzzle in puzzles::read(&source.file, source.most(), |_| true)? {
        for (number, turn) in puzzle.turns().into_iter().enumerate() {
            let moves = std::iter::once(turn.right).chain(turn.wrong_moves());
            let probabilities = ranker.run_blocking(moves.map(|m| (turn.position.clone(), m)).collect())?;
            let (right, wrong) = (probabilities[0], &probabilities[1..]);
            // With fewer wrong moves the ratio would be another.
            if wrong.len() >= PuzzleStep::WRONG {
                let drawn = wrong
                    .choose_multiple(&mut rng, PuzzleStep::WRONG)
                    .map(|&probability| (probability > 0.5, false));
                all.push(Marks {
                    is_first_turn: number == 0,
                    calls: drawn.chain([(right > 0.5, true)]).collect(),
                    ranks_right_move_first: wrong.iter().all(|&probability| probability < right),
                });
            }
        }
    }
    let describe = |turns: Vec<&Marks>| {
        let calls = || turns.iter().flat_map(|marks| marks.calls.iter().copied());
        let accuracy = percent(calls().filter(|(called, is)| called == is).count(), calls().count());
        let top = percent(turns.iter().filter(|marks| marks.ranks_right_move_first).count(), turns.len());
        format!(
            "accuracy {accuracy:.1}% ({} right moves), top-1 among all legal moves {top:.1}%",
            Overlap::of(calls())
        )
    };
    Ok(format!(
        "At one right move to four wrong: {}. Puzzles' first moves alone: {}",
        describe(all.iter().collect()),
        describe(all.iter().filter(|marks| marks.is_first_turn).collect())
    ))
}
