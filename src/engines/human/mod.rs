//! `human`: two networks, and the stage that re-weighs their likeliest moves.

mod inference;
mod reply_search;
mod reweighing;

use std::sync::Arc;

use candle_core::Device;
use inference::Inference;
use reweighing::Evidence;
pub use reweighing::{CIRCUMSTANCES, MOVE_FACTS, Reweighing, Timing};
use shakmaty::Move;

use super::model::{Ability, Cause, Entry, Parts, Runtime, Supplement};
use crate::{
    chess::Game,
    digest::fingerprint,
    eval::nnue::Quantised,
    nets::{
        batcher::{BatchError, Batcher},
        human::{
            Encoded, Human, NAME,
            judge::{self, Judge},
        },
        nnue::Nnue,
        weights,
    },
};

pub const JUDGE: Supplement = Supplement {
    model: NAME,
    file: "human-judge.safetensors",
    built_in: include_bytes!("../../../models/human-judge.safetensors"),
};

pub const REWEIGHING: Supplement = Supplement {
    model: NAME,
    file: "human-reweighing.json",
    built_in: include_bytes!("../../../models/human-reweighing.json"),
};

pub(super) const ENTRY: Entry = Entry {
    name: NAME,
    description: "What a person of a given rating would play",
    abilities: &[Ability::HumanMoves],
    file: "human.safetensors",
    built_in: include_bytes!("../../../models/human.safetensors"),
    builds_on: &[],
    runs_on_candle: true,
    inspect: |bytes| Ok(weights::inspect(bytes, NAME)?),
    load,
};

fn load(bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let [first] = Batcher::start_on(NAME, runtime.max_batch, &runtime.device, |device| {
        let net = Human::read(bytes, device)?;
        Ok::<_, Cause>(move |positions: &[_]| net.probabilities(positions))
    })?;
    let mut stage = Reweighing::read(&runtime.weights[REWEIGHING.file])
        .map_err(|cause| format!("its {} cannot be read: {cause}", REWEIGHING.file))?;
    let judge_bytes = &runtime.weights[JUDGE.file];
    let judge = load_judge(judge_bytes, bytes, runtime)
        .map_err(|cause| format!("its {} cannot be read: {cause}", JUDGE.file))?;
    let network = fingerprints(bytes, judge.is_some().then_some(judge_bytes));
    if stage.network != network {
        tracing::warn!("{} was fitted to other weights, so `human` runs without it", REWEIGHING.file);
        stage = Reweighing::new(network, Default::default());
    }
    let predictor = Predictor {
        first,
        judge,
        shallow_scorer: shallow_scorer()?,
        stage: Arc::new(stage),
        timing: Timing::default(),
    };
    Ok(Parts { predictor: Some(predictor), ..Parts::default() })
}

/// `None` if it belongs to another first network, which is then heard alone.
fn load_judge(bytes: &[u8], first: &[u8], runtime: &Runtime) -> Result<Option<Network>, Cause> {
    if !Judge::follows(bytes, first)? {
        tracing::warn!("{} was trained after other weights, so `human` runs without it", JUDGE.file);
        return Ok(None);
    }
    let [judge] = Batcher::start_on(judge::NAME, runtime.max_batch, &runtime.device, |device| {
        let net = Judge::read(bytes, device)?;
        Ok::<_, Cause>(move |positions: &[_]| net.shares(positions))
    })?;
    Ok(Some(judge))
}

fn fingerprints(first: &[u8], judge: Option<&[u8]>) -> String {
    Vec::from_iter(std::iter::once(first).chain(judge).map(fingerprint)).join("+")
}

/// The network whose shallow scores of each move `human` reads. They are among its inputs, so this file is
/// frozen as a part of the format of `human`'s weights, whatever becomes of `nnue`.
const SHALLOW_SCORER: &[u8] = include_bytes!("../../../models/human-glance.safetensors");

pub fn shallow_scorer() -> Result<Arc<Quantised>, Cause> {
    Ok(Arc::new(Quantised::new(&Nnue::read(SHALLOW_SCORER, &Device::Cpu)?)?))
}

/// Every legal move with its probability, likeliest first.
pub type Prediction = Vec<(Move, f32)>;

type Network = Batcher<Encoded, Vec<f32>>;

#[derive(Clone)]
pub struct Predictor {
    first: Network,
    judge: Option<Network>,
    shallow_scorer: Arc<Quantised>,
    stage: Arc<Reweighing>,
    timing: Timing,
}

impl Predictor {
    /// The same model, for players at this speed and with this much time left.
    pub fn timed(&self, timing: Timing) -> Self {
        Self { timing, ..self.clone() }
    }

    /// The fingerprints of the networks alone.
    pub fn network(&self) -> &str {
        &self.stage.network
    }

    /// One prediction for each rating. The position must have a legal move.
    pub async fn predict(&self, game: &Game, ratings: &[u16]) -> Result<Vec<Prediction>, BatchError> {
        let inference = Inference::new(game, ratings, self.timing, &self.shallow_scorer);
        let answers = self.first.run(inference.questions()).await?;
        let shares = match &self.judge {
            Some(judge) => judge.run(inference.cases(&answers)).await?,
            None => Vec::new(),
        };
        Ok(inference
            .evidence(&answers, &shares)
            .iter()
            .map(|evidence| self.stage.predict(evidence))
            .collect())
    }

    /// For search threads.
    pub fn predict_blocking(&self, game: &Game, rating: u16) -> Result<Prediction, BatchError> {
        Ok(self.predict_all_blocking(game, &[rating])?.concat())
    }

    pub fn predict_all_blocking(&self, game: &Game, ratings: &[u16]) -> Result<Vec<Prediction>, BatchError> {
        Ok(self
            .evidence_blocking(game, ratings)?
            .iter()
            .map(|evidence| self.stage.predict(evidence))
            .collect())
    }

    /// What the re-weighing starts from, for each rating.
    pub fn evidence_blocking(&self, game: &Game, ratings: &[u16]) -> Result<Vec<Evidence>, BatchError> {
        let inference = Inference::new(game, ratings, self.timing, &self.shallow_scorer);
        let answers = self.first.run_alone_blocking(inference.questions())?;
        let shares = self.judge.as_ref().map(|judge| judge.run_alone_blocking(inference.cases(&answers)));
        Ok(inference.evidence(&answers, &shares.transpose()?.unwrap_or_default()))
    }
}

pub fn rank(moves: &[Move], probabilities: Vec<f32>) -> Prediction {
    let mut ranked: Prediction = moves.iter().copied().zip(probabilities).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::random, eval::nnue::NnueEvaluator, search};

    #[test]
    fn each_built_in_stage_was_fitted_to_those_before_it() {
        assert!(Judge::follows(JUDGE.built_in, ENTRY.built_in).unwrap());
        assert_eq!(
            Reweighing::read(REWEIGHING.built_in).unwrap().network,
            fingerprints(ENTRY.built_in, Some(JUDGE.built_in))
        );
    }

    #[test]
    fn the_impressions_are_those_that_the_weights_were_trained_on() {
        assert_eq!(fingerprint(SHALLOW_SCORER), "8f99ee0a60136367");
        let mut evaluator = NnueEvaluator::new(shallow_scorer().unwrap());
        let positions = random::positions(1, 100);
        let shallow_scores =
            positions.iter().flat_map(|position| search::shallow_scores(position, &mut evaluator));
        assert_eq!(
            shallow_scores
                .map(|shallow_score| shallow_score.standing + 3 * shallow_score.settled)
                .sum::<i32>(),
            -2_099_346
        );
    }
}
