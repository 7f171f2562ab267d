//! Log odds for each claim, corrected by gradient-boosted trees.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};

/// A candidate, as the model sees it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    /// The kind, the certainty and the claim, such as `allowed/proved/fork`.
    pub class: String,
    /// In the order of `Model::features`.
    pub values: Vec<f32>,
}

/// Written by `kibitz train reasons`.
#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    /// The least confidence at which a reason is given.
    pub threshold: f64,
    /// The names of the values that the trees were fitted to.
    pub features: Vec<String>,
    /// The share of each class's candidates that make the point, for choosing among ideas.
    pub rates: BTreeMap<String, f64>,
    /// A class that has none was never graded. Unless it is proved, it gets no confidence.
    pub log_odds: BTreeMap<String, f64>,
    pub trees: Vec<Tree>,
}

/// Each level asks one question of all its rows, so the answers number a leaf.
#[derive(Serialize, Deserialize)]
pub struct Tree {
    /// A feature, and the value that it must exceed.
    pub splits: Vec<(usize, f32)>,
    pub leaves: Vec<f64>,
}

impl Tree {
    pub fn leaf(&self, row: &Row) -> usize {
        self.splits
            .iter()
            .fold(0, |leaf, &(feature, least)| 2 * leaf + usize::from(row.values[feature] > least))
    }
}

impl Model {
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../../models/reasons.json"))
                .expect("the built-in model is valid")
        });
        &MODEL
    }

    pub fn confidence(&self, row: &Row) -> f64 {
        let correction: f64 = self.trees.iter().map(|tree| tree.leaves[tree.leaf(row)]).sum();
        let unseen = row.class.contains("/proved/").then_some(&0.0);
        self.log_odds.get(&row.class).or(unseen).map_or(0.0, |log_odds| logistic(log_odds + correction))
    }
}

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
