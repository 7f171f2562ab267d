//! How hard a puzzle is: a quadratic formula over how likely people are to find its moves.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position, Role, Square};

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

/// What the solver faces at one of their moves.
struct Step {
    /// For each probed rating: the negative log of the move's probability.
    surprises: [f64; 3],
    /// How spread the middle rating's choice is.
    entropy: f64,
    is_quiet: bool,
    is_sacrifice: bool,
    is_retreat: bool,
    distance: u32,
}

impl Step {
    fn new(game: &Game, m: Move, predictor: &Predictor) -> Result<Self, BatchError> {
        let (position, from) = (game.position(), m.from().unwrap_or(m.to()));
        let predictions = predictor.predict_all_blocking(game, &PROBED_RATINGS)?;
        let surprise = |probability: f32| -f64::from(probability).max(1e-4).ln();
        let probability =
            |at: usize| predictions[at].iter().find(|(other, _)| *other == m).map_or(0.0, |found| found.1);
        let rank = |square: Square| position.turn().relative_rank(square.rank());
        Ok(Self {
            surprises: std::array::from_fn(|at| surprise(probability(at))),
            entropy: predictions[1].iter().map(|&(_, share)| f64::from(share) * surprise(share)).sum(),
            is_quiet: !m.is_capture() && !game.after(m).position().is_check(),
            is_sacrifice: exchange::gain(position.board(), position.turn(), m) < 0,
            is_retreat: rank(m.to()) < rank(from),
            distance: from.distance(m.to()),
        })
    }
}

/// `solution` starts and ends with the solver's move.
pub fn features(game: &Game, solution: &[Move], predictor: &Predictor) -> Result<Vec<f64>, BatchError> {
    let (mut end, mut steps) = (game.clone(), Vec::new());
    for (ply, &m) in solution.iter().enumerate() {
        if ply % 2 == 0 {
            steps.push(Step::new(&end, m, predictor)?);
        }
        end.play(m);
    }
    let (start, end, solver) = (game.position(), end.position(), game.position().turn());
    let (first, last, last_move) = (&steps[0], &steps[steps.len() - 1], solution[solution.len() - 1]);
    let mut features = Vec::new();
    for at in 0..PROBED_RATINGS.len() {
        let total: f64 = steps.iter().map(|step| step.surprises[at]).sum();
        features.extend([total.ln_1p(), first.surprises[at].ln_1p()]);
    }
    let count =
        |has: fn(&Step) -> bool, most: usize| steps.iter().filter(|step| has(step)).count().min(most) as f64;
    let lead = |position: &Chess| {
        f64::from(exchange::balance(position.board(), solver).clamp(-1_200, 1_200)) / 600.0
    };
    let replies = || solution.iter().skip(1).step_by(2);
    features.extend([
        last.surprises[1].ln_1p(),
        steps.iter().map(|step| step.surprises[1]).fold(0.0, f64::max).ln_1p(),
        first.entropy,
        steps.iter().map(|step| step.entropy).sum::<f64>().ln_1p(),
        (solution.len().min(11) as f64).ln(),
        f64::from(solution.len() == 1),
        f64::from(end.is_checkmate()),
        count(|step| step.is_quiet, 3),
        count(|step| step.is_sacrifice, 2),
        count(|step| step.is_retreat, 2),
        f64::from(first.distance) / 4.0,
        f64::from(solution[0].is_capture()),
        f64::from(game.after(solution[0]).position().is_check()),
        f64::from(solution[0].role() == Role::Knight),
        f64::from(solution[0].role() == last_move.role()),
        replies().filter(|reply| reply.is_capture()).count().min(2) as f64,
        replies().filter(|reply| reply.role() == Role::King).count().min(2) as f64,
        f64::from(start.is_check()),
        f64::from(start.board().queens().any()),
        start.board().occupied().count() as f64 / 16.0,
        start.legal_moves().len() as f64 / 30.0,
        lead(start),
        lead(end),
        f64::from(exchange::immediate_gain(last_move).min(900)) / 500.0,
    ]);
    Ok(features)
}
