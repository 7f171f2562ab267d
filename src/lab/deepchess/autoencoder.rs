//! Pre-trains the encoder one layer at a time: each learns to give back its own input.

use std::ops::Range;

use anyhow::Result;
use candle_core::{Device, Tensor};
use rand_chacha::ChaCha8Rng;

use super::{Data, Options};
use crate::{
    lab::train::{self, Parameters, Schedule, Trainee},
    nets::{
        deepchess::{Bits, DeepChess, ENCODER, LAYERS},
        layers::{self, Activation},
        weights::Weights,
    },
};

const BATCH_PAIRS: usize = 128;
const VALIDATION_PAIRS: usize = 512;

struct Stage<'a> {
    data: &'a mut Data,
    /// The finished layers, and the one that learns.
    net: &'a DeepChess,
    layer: usize,
    decoder: Weights,
}

impl Stage<'_> {
    fn loss_of(&self, pairs: &[[Bits; 2]]) -> Result<Tensor> {
        let positions = pairs.as_flattened();
        let (input, code) = if self.layer == 0 {
            (dense_bits(positions, self.decoder.device())?, self.net.encode(positions, 1)?)
        } else {
            let input = self.net.encode(positions, self.layer)?;
            (input.clone(), self.net.encode_further(&input, self.layer)?)
        };
        let error = (self.decoder.dense("decoder", &code, Activation::Linear)? - input)?;
        Ok((error.sqr()?.sum_all()? / positions.len() as f64)?)
    }
}

fn dense_bits(positions: &[Bits], device: &Device) -> Result<Tensor> {
    let mut values = vec![0_f32; positions.len() * ENCODER[0]];
    for (row, position) in values.chunks_mut(ENCODER[0]).zip(positions) {
        position.iter().for_each(|bit| row[bit] = 1.0);
    }
    Ok(Tensor::from_vec(values, (positions.len(), ENCODER[0]), device)?)
}

impl Trainee for Stage<'_> {
    fn examples(&self) -> usize {
        self.data.training.count()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.data.training.pair_afresh(rng);
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        self.loss_of(&self.data.batch(examples))
    }

    fn validation_loss(&self) -> Result<f64> {
        let pairs = &self.data.validation;
        train::mean_loss(&pairs[..pairs.len().min(VALIDATION_PAIRS)], BATCH_PAIRS, |pairs| {
            self.loss_of(pairs)
        })
    }
}

/// A network with its encoder alone, and the seconds that it took.
pub fn pretrain(data: &mut Data, options: &Options, device: &Device) -> Result<(DeepChess, f64)> {
    let (mut net, mut seconds) = (DeepChess { weights: Weights(Default::default()) }, 0.0);
    for layer in 0..LAYERS {
        let mut parameters = Parameters::new(options.common.seed + layer as u64, device);
        net.weights.0.extend(parameters.add_all(&DeepChess::encoder_tensors(layer))?.0);
        let decoder = parameters.add_all(&layers::output("decoder", [ENCODER[layer + 1], ENCODER[layer]]))?;
        let schedule = Schedule {
            epochs: options.pretrain_epochs,
            batch_size: BATCH_PAIRS,
            learning_rate: 0.002,
            weight_decay: 0.0,
            patience: None,
        };
        let mut stage = Stage { data, net: &net, layer, decoder };
        seconds += train::run(
            &format!("deepchess-layer{layer}"),
            &mut stage,
            &mut parameters,
            schedule,
            &options.common,
        )?
        .seconds;
        net.weights.0.values_mut().for_each(|tensor| *tensor = tensor.detach());
    }
    Ok((net, seconds))
}
