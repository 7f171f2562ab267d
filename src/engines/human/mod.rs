//! `human`: the network, and the stage that re-weighs its likeliest moves.

mod reweighing;
mod second_look;

use std::sync::Arc;

use candle_core::Device;
pub use reweighing::{CIRCUMSTANCES, MOVE_FACTS, Reweighing, Timing};
use reweighing::{Evidence, Survey};
use shakmaty::Move;

use super::model::{Ability, Cause, Entry, Parts, Runtime, Supplement};
use crate::{
    chess::{Game, pgn::Speed, rating::RatingScale},
    eval::nnue::{NnueEvaluator, Quantised},
    nets::{
        batcher::{BatchError, Batcher},
        human::{Encoded, Human, NAME, Pace, RATINGS, Situation},
        nnue::Nnue,
        weights,
    },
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
    let [batcher] = Batcher::start_on(NAME, runtime.max_batch, &runtime.device, |device| {
        let net = Human::read(bytes, device)?;
        Ok::<_, Cause>(move |positions: &[_]| net.probabilities(positions))
    })?;
    let mut stage = Reweighing::read(&runtime.weights[REWEIGHING.file])
        .map_err(|cause| format!("its {} cannot be read: {cause}", REWEIGHING.file))?;
    let network = weights::fingerprint(bytes);
    if stage.network != network {
        tracing::warn!("{} was fitted to other weights, so `human` runs without it", REWEIGHING.file);
        stage = Reweighing::new(network, Default::default());
    }
    let predictor =
        Predictor { batcher, glancer: glancer()?, stage: Arc::new(stage), timing: Timing::default() };
    Ok(Parts { predictor: Some(predictor), ..Parts::default() })
}

/// The network whose first impressions of each move `human` reads. They are among its inputs, so this file is
/// frozen as a part of the format of `human`'s weights, whatever becomes of `nnue`.
const GLANCER: &[u8] = include_bytes!("../../../models/human-glance.safetensors");

pub fn glancer() -> Result<Arc<Quantised>, Cause> {
    Ok(Arc::new(Quantised::new(&Nnue::read(GLANCER, &Device::Cpu)?)?))
}

/// Every legal move with its probability, likeliest first.
pub type Prediction = Vec<(Move, f32)>;

#[derive(Clone)]
pub struct Predictor {
    batcher: Batcher<Encoded, Vec<f32>>,
    glancer: Arc<Quantised>,
    stage: Arc<Reweighing>,
    timing: Timing,
}

impl Predictor {
    /// The same model, for players at this speed and with this much time left.
    pub fn timed(&self, timing: Timing) -> Self {
        Self { timing, ..self.clone() }
    }

    /// The fingerprint of the network alone.
    pub fn network(&self) -> &str {
        &self.stage.network
    }

    /// One prediction for each rating. The position must have a legal move.
    pub async fn predict(&self, game: &Game, ratings: &[u16]) -> Result<Vec<Prediction>, BatchError> {
        let (survey, encoded) = self.encode(game, ratings);
        let evidence = self.gather(survey, self.batcher.run(encoded).await?, ratings);
        Ok(evidence.iter().map(|evidence| self.stage.predict(evidence)).collect())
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
        let (survey, encoded) = self.encode(game, ratings);
        Ok(self.gather(survey, self.batcher.run_blocking(encoded)?, ratings))
    }

    fn encode<'a>(&self, game: &'a Game, ratings: &[u16]) -> (Survey<'a, NnueEvaluator>, Vec<Encoded>) {
        let survey = Survey::new(game, NnueEvaluator::new(self.glancer.clone()));
        let (pace, scale) = match self.timing.speed {
            Some(Speed::Bullet) => (Pace::Bullet, RatingScale::LichessBullet),
            Some(Speed::Blitz) => (Pace::Blitz, RatingScale::LichessBlitz),
            Some(Speed::Rapid) | None => (Pace::Rapid, RatingScale::LichessRapid),
            Some(Speed::Classical | Speed::Correspondence) => {
                (Pace::Classical, RatingScale::LichessClassical)
            }
        };
        let encode = |&rapid: &u16| {
            // The network learnt each speed's games with that speed's own ratings.
            let rating = RATINGS.into_iter().find(|&own| scale.to_lichess_rapid(own.into()) >= rapid.into());
            let rating = rating.unwrap_or(*RATINGS.end());
            Encoded::new(
                &Situation { position: game.position(), recent: game.moves(), rating, pace },
                &survey.glances,
            )
        };
        let encoded = ratings.iter().map(encode).collect();
        (survey, encoded)
    }

    fn gather(
        &self,
        mut survey: Survey<NnueEvaluator>,
        outputs: Vec<Vec<f32>>,
        ratings: &[u16],
    ) -> Vec<Evidence> {
        outputs
            .iter()
            .zip(ratings)
            .map(|(output, &rating)| survey.evidence(output, rating, self.timing))
            .collect()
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
    use crate::{chess::random, search};

    #[test]
    fn the_built_in_reweighing_was_fitted_to_the_built_in_network() {
        assert_eq!(
            Reweighing::read(REWEIGHING.built_in).unwrap().network,
            weights::fingerprint(ENTRY.built_in)
        );
    }

    #[test]
    fn the_impressions_are_those_that_the_weights_were_trained_on() {
        assert_eq!(weights::fingerprint(GLANCER), "8f99ee0a60136367");
        let mut evaluator = NnueEvaluator::new(glancer().unwrap());
        let positions = random::positions(1, 100);
        let glances = positions.iter().flat_map(|position| search::glance(position, &mut evaluator));
        assert_eq!(glances.map(|glance| glance.standing + 3 * glance.settled).sum::<i32>(), -2_099_346);
    }
}
