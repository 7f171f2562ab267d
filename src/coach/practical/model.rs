//! The two logistic regressions that turn an assessment into chances.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::coach::reason::logistic;

pub const RISK_FEATURES: usize = 20;
pub const SCORE_FEATURES: usize = 10;

/// Written by `kibitz train practical`.
#[derive(Serialize, Deserialize)]
pub struct Model {
    pub risk: [f64; RISK_FEATURES],
    pub expected_score: [f64; SCORE_FEATURES],
}

impl Model {
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../models/practical.json"))
                .expect("the built-in model is valid")
        });
        &MODEL
    }
}

pub fn predict<const N: usize>(weights: &[f64; N], features: &[f64; N]) -> f64 {
    logistic(weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum())
}
