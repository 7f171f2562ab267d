//! Puts a search's scores on the scale of deep analysis, which verdicts and accuracy are defined on.
//!
//! A short search overrates a small edge, above all in an ending, and underrates a large one.

use std::{array, sync::LazyLock};

use serde::{Deserialize, Serialize};
use shakmaty::{Board, Color};

use crate::chess::{Score, exchange};

/// The scores at which a factor is fitted, and the material: both sides' pieces without the pawns, in centipawns.
pub const SCORES: [f64; 5] = [40.0, 120.0, 250.0, 450.0, 700.0];
pub const MATERIAL: [f64; 3] = [1_000.0, 3_000.0, 5_500.0];

/// Written by `kibitz train calibration`.
#[derive(Serialize, Deserialize)]
pub struct Calibration {
    /// For each of `MATERIAL`: what each of `SCORES` becomes.
    pub scores: [[f64; SCORES.len()]; MATERIAL.len()],
}

impl Calibration {
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Calibration> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/calibration.json"))
                .expect("the built-in model is valid")
        });
        &MODEL
    }

    /// It keeps the order of the scores of one position, and only a draw is 0.
    pub fn apply(&self, board: &Board, score: Score) -> Score {
        let Score::Cp(cp) = score else { return score };
        if cp == 0 || cp.abs() >= Score::MAX_CP {
            return score;
        }
        let ([a, b, c, d, e], decided) = (SCORES, f64::from(Score::MAX_CP));
        let by_score = interpolation_weights(&[0.0, a, b, c, d, e, decided], cp.abs().into());
        let along = |row: &[f64; 5]| {
            row.iter()
                .chain([&decided])
                .zip(&by_score[1..])
                .map(|(score, weight)| score * weight)
                .sum::<f64>()
        };
        let by_material = interpolation_weights(&MATERIAL, piece_material(board));
        let size: f64 = self.scores.iter().zip(by_material).map(|(row, weight)| along(row) * weight).sum();
        Score::Cp(cp.signum() * (size.round() as i32).max(1))
    }
}

pub fn piece_material(board: &Board) -> f64 {
    let all = exchange::material(board, Color::White) + exchange::material(board, Color::Black);
    f64::from(all - 100 * board.pawns().count() as i32)
}

/// Each knot's weight in a linear interpolation at `value`.
pub fn interpolation_weights<const N: usize>(knots: &[f64; N], value: f64) -> [f64; N] {
    let value = value.clamp(knots[0], knots[N - 1]);
    let above = knots.partition_point(|&knot| knot < value).max(1);
    let share = (value - knots[above - 1]) / (knots[above] - knots[above - 1]);
    array::from_fn(|index| match above.checked_sub(index) {
        Some(0) => share,
        Some(1) => 1.0 - share,
        _ => 0.0,
    })
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;
    use crate::chess::random;

    #[test]
    fn scores_keep_their_order_their_sign_and_their_ends() {
        for position in random::positions(1, 200).iter().step_by(10) {
            let apply = |cp| Calibration::built_in().apply(position.board(), Score::Cp(cp));
            assert!((-1_100..1_100).map(|cp| apply(cp).capped_cp()).is_sorted());
            assert!((1..1_100).all(|cp| apply(cp).capped_cp() > 0 && apply(-cp) == -apply(cp)));
            assert_eq!([0, 1_000, 2_500].map(apply), [0, 1_000, 2_500].map(Score::Cp));
        }
    }
}
