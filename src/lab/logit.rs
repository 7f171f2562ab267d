//! Conditional logit regression by Newton's method: which of several options is chosen.
//!
//! An option's log odds are a fixed offset plus a weighted sum of the products of its `F` facts and the choice's
//! `C` circumstances.

use anyhow::{Context, Result};
use nalgebra::{DMatrix, DVector};

use crate::coach::round_to;

const MAX_STEPS: usize = 30;
/// The fit ends when a step promises less than this much log likelihood in all.
const TOLERANCE: f64 = 0.01;
const DECIMALS: i32 = 4;

pub struct Choice<const F: usize, const C: usize> {
    /// Each option's offset and facts.
    pub options: Vec<(f32, [f32; F])>,
    pub circumstances: [f64; C],
    pub chosen: usize,
}

impl<const F: usize, const C: usize> Choice<F, C> {
    /// `weights` has `C` for each fact in turn.
    pub fn probabilities(&self, weights: &[f64]) -> Vec<f64> {
        let slopes: [f64; F] = std::array::from_fn(|fact| {
            weights[fact * C..].iter().zip(self.circumstances).map(|(a, b)| a * b).sum()
        });
        let logit = |(offset, facts): &(f32, [f32; F])| {
            f64::from(*offset) + facts.iter().zip(slopes).map(|(&a, b)| f64::from(a) * b).sum::<f64>()
        };
        let logits: Vec<f64> = self.options.iter().map(logit).collect();
        let most = logits.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = logits.iter().map(|logit| (logit - most).exp()).sum();
        logits.iter().map(|logit| (logit - most).exp() / total).collect()
    }

    pub fn log_loss(&self, weights: &[f64]) -> f64 {
        -self.probabilities(weights)[self.chosen].ln()
    }

    fn add_derivatives(&self, weights: &[f64], gradient: &mut [f64], hessian: &mut [f64]) {
        let (mut mean, mut moments) = ([0.0; F], [[0.0; F]; F]);
        for (probability, (_, facts)) in self.probabilities(weights).into_iter().zip(&self.options) {
            for (row, &fact) in facts.iter().enumerate().filter(|(_, fact)| **fact != 0.0) {
                let weighted = probability * f64::from(fact);
                mean[row] += weighted;
                moments[row]
                    .iter_mut()
                    .zip(facts)
                    .for_each(|(sum, &other)| *sum += weighted * f64::from(other));
            }
        }
        for (row, cells) in hessian.chunks_mut(F * C).enumerate() {
            let (fact, circumstance) = (row / C, self.circumstances[row % C]);
            if circumstance == 0.0 {
                continue;
            }
            gradient[row] += (mean[fact] - f64::from(self.options[self.chosen].1[fact])) * circumstance;
            for (other, cells) in cells.chunks_mut(C).enumerate() {
                let covariance = (moments[fact][other] - mean[fact] * mean[other]) * circumstance;
                cells
                    .iter_mut()
                    .zip(self.circumstances)
                    .for_each(|(cell, factor)| *cell += covariance * factor);
            }
        }
    }
}

/// The weights of least log loss, each held towards 0 by `ridge`.
pub fn fit<const F: usize, const C: usize>(choices: &[&Choice<F, C>], ridge: f64) -> Result<[[f64; C]; F]> {
    let cost = |weights: &DVector<f64>| {
        choices.iter().map(|choice| choice.log_loss(weights.as_slice())).sum::<f64>()
            + ridge * weights.norm_squared() / 2.0
    };
    let mut weights = DVector::zeros(F * C);
    for _ in 0..MAX_STEPS {
        let (mut gradient, mut hessian) = (&weights * ridge, DMatrix::identity(F * C, F * C) * ridge);
        for choice in choices {
            choice.add_derivatives(weights.as_slice(), gradient.as_mut_slice(), hessian.as_mut_slice());
        }
        let step = hessian.cholesky().context("the games do not determine a fit")?.solve(&gradient);
        if step.dot(&gradient) / 2.0 < TOLERANCE {
            break;
        }
        // Far from the optimum a whole step can overshoot.
        let present = cost(&weights);
        let mut shorter = (0..10).map(|halvings| &weights - &step * 0.5_f64.powi(halvings));
        let Some(better) = shorter.find(|tried| cost(tried) < present) else { break };
        weights = better;
    }
    Ok(std::array::from_fn(|fact| std::array::from_fn(|at| round_to(weights[fact * C + at], DECIMALS))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_odds_in_each_circumstance() {
        let choice = |is_special: bool, chosen| Choice {
            options: vec![(0.0, [1.0]), (0.0, [0.0])],
            circumstances: [1.0, is_special.into()],
            chosen,
        };
        let kinds = [choice(false, 0), choice(false, 1), choice(true, 0), choice(true, 1)];
        let choices: Vec<_> = kinds
            .iter()
            .zip([3_000, 1_000, 1_000, 2_000])
            .flat_map(|(kind, count)| vec![kind; count])
            .collect();
        let [[usual, change]] = fit(&choices, 1e-6).unwrap();
        assert!((usual.exp() - 3.0).abs() < 0.02 && ((usual + change).exp() - 0.5).abs() < 0.01);
    }
}
