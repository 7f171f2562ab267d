//! Forward passes for requests.
//!
//! A tenant's first few inputs go straight to the batcher, where concurrent requests share a pass. Any more
//! take turns on the pool, so that no tenant can fill a batcher's queue or keep a core busy for free.

use super::Analysis;
use crate::{
    chess::Game,
    engines::{Prediction, human::Timing},
    nets::batcher::Batcher,
    service::{Caller, Result},
};

/// Inputs that one tenant may have at the batchers without holding a core.
pub(super) const DIRECT_INPUTS: usize = 128;
pub(super) const TOKEN_DIRECT_INPUTS: usize = 16;
/// A prediction looks at every legal move, so it counts for so many inputs.
const INPUTS_PER_PREDICTION: usize = 8;
/// Inputs between checkpoints.
const CHUNK: usize = 256;

impl Analysis {
    /// One output for each input.
    pub(super) async fn forward<I: Send + 'static, O: Send + 'static>(
        &self,
        caller: &Caller,
        batcher: Batcher<I, O>,
        inputs: Vec<I>,
    ) -> Result<Vec<O>> {
        if let Some(_reservation) = self.direct_inputs.reserve(&caller.into(), inputs.len()) {
            return Ok(batcher.run(inputs).await?);
        }
        self.pool
            .run(caller, move |context| {
                let (mut inputs, mut outputs) = (inputs.into_iter(), Vec::new());
                while inputs.len() > 0 {
                    context.checkpoint()?;
                    outputs.extend(batcher.run_blocking(inputs.by_ref().take(CHUNK).collect())?);
                }
                Ok(outputs)
            })
            .await
    }

    /// What people of each rating would play. The position must have a legal move.
    pub(super) async fn predict(
        &self,
        caller: &Caller,
        game: &Game,
        ratings: &[u16],
        timing: Timing,
    ) -> Result<Vec<Prediction>> {
        let predictor = self.registry.predictor()?.1.timed(timing);
        if let Some(_reservation) =
            self.direct_inputs.reserve(&caller.into(), INPUTS_PER_PREDICTION * ratings.len())
        {
            return Ok(predictor.predict(game, ratings).await?);
        }
        let (game, ratings) = (game.clone(), ratings.to_vec());
        self.pool.run(caller, move |_| Ok(predictor.predict_all_blocking(&game, &ratings)?)).await
    }
}
