//! `kibitz train mlp` and `kibitz train cnn`.

use std::ops::Range;

use anyhow::Result;
use candle_core::Tensor;
use candle_nn::ops::sigmoid;
use rand_chacha::ChaCha8Rng;
use shakmaty::Board;

use super::{
    bench,
    scored::{DataOptions, Dataset, Sample, VALIDATION_STRIDE},
    train::{self, Card, CommonOptions, Parameters, Schedule, Trainee},
};
use crate::{
    chess::WIN_SLOPE,
    nets::{
        device,
        scorer::{Design, MAX_PAWNS},
        weights::Weights,
    },
};

const MAX_VALIDATION: usize = 20_000;
/// Winning chances level off, so a little of the plain error keeps more material better than less.
const PAWN_ERROR_WEIGHT: f64 = 0.001;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOptions,
    #[arg(long, default_value_t = 2.0)]
    epochs: f64,
    #[arg(long, default_value_t = 512, value_parser = crate::positive)]
    batch_size: usize,
    #[arg(long, default_value_t = 0.001)]
    learning_rate: f64,
    #[arg(long, default_value_t = 0.05)]
    weight_decay: f64,
    #[command(flatten)]
    common: CommonOptions,
}

struct Trainer {
    design: &'static Design,
    weights: Weights,
    data: Dataset,
}

impl Trainer {
    fn loss_of(&self, samples: &[Sample]) -> Result<Tensor> {
        let boards: Vec<Board> = samples.iter().map(Sample::board).collect();
        let guesses = (self.design.forward)(&self.weights, &boards)?;
        let truths = samples.iter().map(|sample| (sample.cp() / 100.0).clamp(-MAX_PAWNS, MAX_PAWNS));
        let truths = Tensor::from_iter(truths, guesses.device())?;
        let chances = |pawns: &Tensor| sigmoid(&(pawns * (100.0 * WIN_SLOPE))?);
        let in_chances = (chances(&guesses)? - chances(&truths)?)?.sqr()?;
        Ok((in_chances + ((guesses - truths)?.sqr()? * PAWN_ERROR_WEIGHT)?)?.mean_all()?)
    }
}

impl Trainee for Trainer {
    fn examples(&self) -> usize {
        self.data.training.len()
    }

    fn identity(&self) -> String {
        self.data.training.identity()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.data.training.shuffle(rng);
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        self.loss_of(&self.data.training.read(examples)?)
    }

    fn validation_loss(&self) -> Result<f64> {
        train::mean_loss(&self.data.validation, 512, |samples| self.loss_of(samples))
    }
}

pub fn train(design: &'static Design, options: &Options) -> Result<()> {
    let Options { epochs, batch_size, learning_rate, weight_decay, ref common, .. } = *options;
    let mut parameters = Parameters::new(common.seed, &device::open(common.device)?);
    let data = options.data.dataset(&common.work_dir.join(design.name), MAX_VALIDATION)?;
    let mut trainer = Trainer { design, weights: parameters.add_all(&(design.tensors)())?, data };
    let schedule = Schedule { epochs, batch_size, learning_rate, weight_decay, patience: None };
    let record = train::run(design.name, &mut trainer, &mut parameters, schedule, common)?;
    trainer.weights = train::compressible(&trainer.weights)?;
    let card = Card {
        model: design.name,
        summary: design.summary.to_owned(),
        facts: vec![
            ("Data", options.data.describe(trainer.examples())),
            (
                "Validation loss",
                format!("{:.6}, on one game in {VALIDATION_STRIDE}", trainer.validation_loss()?),
            ),
        ],
        test: bench::static_error,
    };
    card.publish(&trainer.weights.to_bytes(design.name)?, &record, common)
}
