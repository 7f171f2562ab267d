use std::sync::Arc;

use candle_core::Device;
use shakmaty::Move;

use super::model::{Ability, Cause, Entry, Parts, Runtime};
use crate::{
    chess::Game,
    eval::nnue::{NnueEvaluator, Quantised},
    nets::{
        batcher::{BatchError, Batcher},
        human::{Encoded, Human, NAME, Pace, Situation},
        nnue::Nnue,
        weights,
    },
    search,
};

pub const ENTRY: Entry = Entry {
    name: NAME,
    description: "What a person of a given rating would play",
    abilities: &[Ability::HumanMoves],
    file: "human.safetensors",
    built_in: include_bytes!("../../models/human.safetensors"),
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
    Ok(Parts { predictor: Some(Predictor { batcher, glancer: glancer()? }), ..Parts::default() })
}

/// The network whose first impressions of each move `human` reads. They are among its inputs, so this file is
/// frozen as a part of the format of `human`'s weights, whatever becomes of `nnue`.
const GLANCER: &[u8] = include_bytes!("../../models/human-glance.safetensors");

pub fn glancer() -> Result<Arc<Quantised>, Cause> {
    Ok(Arc::new(Quantised::new(&Nnue::read(GLANCER, &Device::Cpu)?)?))
}

/// Every legal move with its probability, likeliest first.
pub type Prediction = Vec<(Move, f32)>;

#[derive(Clone)]
pub struct Predictor {
    batcher: Batcher<Encoded, Vec<f32>>,
    glancer: Arc<Quantised>,
}

impl Predictor {
    /// One prediction for each rating. The position must have a legal move.
    pub async fn predict(&self, game: &Game, ratings: &[u16]) -> Result<Vec<Prediction>, BatchError> {
        let (moves, encoded) = self.encode(game, ratings);
        Ok(self
            .batcher
            .run(encoded)
            .await?
            .into_iter()
            .map(|probabilities| rank(&moves, probabilities))
            .collect())
    }

    /// For search threads.
    pub fn predict_blocking(&self, game: &Game, rating: u16) -> Result<Prediction, BatchError> {
        Ok(self.predict_all_blocking(game, &[rating])?.concat())
    }

    pub fn predict_all_blocking(&self, game: &Game, ratings: &[u16]) -> Result<Vec<Prediction>, BatchError> {
        let (moves, encoded) = self.encode(game, ratings);
        Ok(self
            .batcher
            .run_blocking(encoded)?
            .into_iter()
            .map(|probabilities| rank(&moves, probabilities))
            .collect())
    }

    fn encode(&self, game: &Game, ratings: &[u16]) -> (Vec<Move>, Vec<Encoded>) {
        let position = game.position();
        let glances = search::glance(position, &mut NnueEvaluator::new(self.glancer.clone()));
        let encode = |&rating| {
            Encoded::new(&Situation { position, recent: game.moves(), rating, pace: Pace::Rapid }, &glances)
        };
        (glances.iter().map(|glance| glance.m).collect(), ratings.iter().map(encode).collect())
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
    use crate::chess::random;

    #[test]
    fn the_impressions_are_those_that_the_weights_were_trained_on() {
        assert_eq!(weights::fingerprint(GLANCER), "8f99ee0a60136367");
        let mut evaluator = NnueEvaluator::new(glancer().unwrap());
        let positions = random::positions(1, 100);
        let glances = positions.iter().flat_map(|position| search::glance(position, &mut evaluator));
        assert_eq!(glances.map(|glance| glance.standing + 3 * glance.settled).sum::<i32>(), 0);
    }
}
