//! How hard a puzzle is: a quadratic formula over how likely people are to find its moves.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use crate::{
    chess::{Game, exchange},
    engines::Predictor,
    nets::batcher::BatchError,
};

const PROBED_RATINGS: [u16; 3] = [1_000, 1_700, 2_400];
const RANGE: (f64, f64) = (400.0, 3_000.0);

/// Written by `kibitz train difficulty`.
#[derive(Serialize, Deserialize)]
pub struct Formula {
    /// One for each of [`terms`].
    pub weights: Vec<f64>,
}

impl Formula {
    pub fn built_in() -> &'static Self {
        static FORMULA: LazyLock<Formula> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/difficulty.json"))
                .expect("the built-in formula is valid")
        });
        &FORMULA
    }

    pub fn rate(&self, features: &[f64]) -> u16 {
        let rating: f64 = terms(features).iter().zip(&self.weights).map(|(term, weight)| term * weight).sum();
        rating.clamp(RANGE.0, RANGE.1).round() as u16
    }
}

/// 1, each feature, and each product of two.
pub fn terms(features: &[f64]) -> Vec<f64> {
    let all = [&[1.0], features].concat();
    (0..all.len())
        .flat_map(|first| all[first..].iter().map(|second| all[first] * second).collect::<Vec<_>>())
        .collect()
}

/// `solution` starts and ends with the solver's move.
pub fn features(game: &Game, solution: &[Move], predictor: &Predictor) -> Result<Vec<f64>, BatchError> {
    let (start, solver) = (game.position(), game.position().turn());
    // For each rating: how surprising each of the solver's moves is.
    let mut surprises = PROBED_RATINGS.map(|_| Vec::new());
    let (mut current, mut quiet_moves, mut sacrifices) = (game.clone(), 0.0_f64, 0.0_f64);
    for (ply, &m) in solution.iter().enumerate() {
        let next = current.after(m);
        if ply % 2 == 0 {
            for (surprises, prediction) in
                surprises.iter_mut().zip(predictor.predict_all_blocking(&current, &PROBED_RATINGS)?)
            {
                let probability = prediction
                    .iter()
                    .find(|(predicted, _)| *predicted == m)
                    .map_or(0.0, |&(_, probability)| probability);
                surprises.push(-f64::from(probability).max(1e-4).ln());
            }
            quiet_moves += f64::from(!m.is_capture() && !next.position().is_check());
            sacrifices += f64::from(exchange::gain(current.position().board(), solver, m) < 0);
        }
        current = next;
    }
    let mut features = Vec::new();
    for surprises in &surprises {
        features.extend([
            surprises.iter().sum::<f64>().ln_1p(),
            surprises.first().map_or(0.0, |first| first.ln_1p()),
        ]);
    }
    let lead = |position: &shakmaty::Chess| {
        f64::from(exchange::balance(position.board(), solver).clamp(-1_200, 1_200)) / 600.0
    };
    features.extend([
        (solution.len().min(11) as f64).ln(),
        f64::from(current.position().is_checkmate()),
        quiet_moves.min(3.0),
        sacrifices.min(2.0),
        f64::from(solution.first().is_some_and(|m| m.is_capture())),
        f64::from(start.is_check()),
        start.board().occupied().count() as f64 / 16.0,
        lead(start),
        lead(current.position()),
        f64::from(exchange::immediate_gain(solution[solution.len() - 1]).min(900)) / 500.0,
    ]);
    Ok(features)
}
