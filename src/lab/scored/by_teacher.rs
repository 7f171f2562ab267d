//! Has a network file score the quiet positions that lie a move or two from given ones.

use std::path::Path;

use anyhow::Result;
use rand_chacha::ChaCha8Rng;
use shakmaty::{Board, Chess, Move, Position};

use super::{
    DataOptions, Labeller, Sample, questions::random_moves, recipe::EngineLabels, sample::has_winning_capture,
};
use crate::{
    chess::{Score, exchange},
    lab::{labels::median_ratio, teacher::Teacher},
    nets::as_white,
};

/// A position that is not quiet after so many checks and captures is dropped.
const MAX_FORCED_PLIES: usize = 4;
/// About 100,000 boards, which is enough to use each of the teacher's weights many times while it is in the cache.
const POSITIONS_AT_ONCE: usize = 8_192;
/// The engine itself reports a score as this much larger for each piece on the board.
const GROWTH_PER_PIECE: f64 = 0.012;

pub struct TeacherLabeller {
    teacher: Teacher,
    settings: EngineLabels,
}

impl TeacherLabeller {
    /// Its scale is the median ratio of the scores in `evaluated` to its own.
    pub fn open(path: &Path, options: &DataOptions, evaluated: &[(Chess, i32)]) -> Result<Self> {
        let (teacher, fingerprint) = Teacher::open(path)?;
        let settings = EngineLabels::new(format!("network {fingerprint}"), options);
        let mut labeller = Self { teacher, settings };
        let median = median_ratio(evaluated, usize::MAX, |position| {
            Ok(Some(Score::Cp(labeller.scores(&[as_white(position.board(), position.turn())])[0])))
        })?;
        labeller.settings.fit_scale(median)?;
        Ok(labeller)
    }

    fn scores(&self, boards: &[Board]) -> Vec<i32> {
        let scaled = |(board, score): (&Board, i32)| {
            let growth = 1.0 + GROWTH_PER_PIECE * board.occupied().count() as f64;
            (f64::from(score) * growth * self.settings.scale).round() as i32
        };
        boards.iter().zip(self.teacher.evaluate(boards)).map(scaled).collect()
    }
}

impl Labeller for TeacherLabeller {
    fn settings(&self) -> &EngineLabels {
        &self.settings
    }

    fn label(&self, positions: &[Chess], rng: &mut ChaCha8Rng) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for positions in positions.chunks(POSITIONS_AT_ONCE) {
            let (mut boards, mut are_siblings) = (Vec::new(), Vec::new());
            for position in positions {
                let children = random_moves(position, self.settings.lines, rng)?.into_iter().map(|m| {
                    let mut child = position.clone();
                    child.play_unchecked(m);
                    child
                });
                for (index, board) in children.filter_map(first_quiet).enumerate() {
                    boards.push(board);
                    are_siblings.push(index > 0);
                }
            }
            for ((board, cp), is_sibling) in boards.iter().zip(self.scores(&boards)).zip(are_siblings) {
                let mut sample = Sample::of_board(board, cp);
                if is_sibling {
                    sample.mark_as_sibling();
                }
                samples.push(sample);
            }
        }
        Ok(samples)
    }
}

/// The board once checks are answered and loose material is taken, turned so that White is to move.
fn first_quiet(mut position: Chess) -> Option<Board> {
    for _ in 0..=MAX_FORCED_PLIES {
        let board = as_white(position.board(), position.turn());
        if !position.is_check() && !has_winning_capture(&board) {
            return Some(board);
        }
        let forced = if position.is_check() { position.legal_moves() } else { position.capture_moves() };
        let gain = |&&m: &&Move| exchange::gain(position.board(), position.turn(), m);
        position.play_unchecked(*forced.iter().max_by_key(gain)?);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::fen;

    #[test]
    fn loose_material_is_taken_before_a_board_is_scored() {
        let quiet = |position| first_quiet(fen::position(position)).map(|board| board.to_string());
        assert_eq!(quiet("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1").unwrap(), "4k3/8/8/8/3p4/8/8/4K3");
        assert_eq!(quiet("4k3/8/8/8/4P3/8/8/4K3 w - - 0 1").unwrap(), "4k3/8/8/8/4P3/8/8/4K3");
        assert_eq!(quiet("R3k3/8/4K3/8/8/8/8/8 b - - 0 1"), None);
    }
}
