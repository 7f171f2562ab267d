//! `kibitz train deepchess`: autoencoders, then the head on a frozen encoder, then all of it.

mod autoencoder;

use std::{ops::Range, path::PathBuf};

use anyhow::Result;
use candle_core::Tensor;
use rand_chacha::ChaCha8Rng;

use super::{
    bench,
    decisive::Results,
    train::{self, Card, CommonOptions, Parameters, Schedule, Trainee},
};
use crate::nets::{
    deepchess::{Bits, DeepChess, LAYERS, NAME, Subject},
    device,
};

const VALIDATION_STRIDE: usize = 40;
const MAX_VALIDATION: usize = 12_000;
const PATIENCE: usize = 6;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// PGN files of masters' games, plain or zstd
    #[arg(long, num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    /// The most games to take from each file
    #[arg(long)]
    max_games: Option<usize>,
    /// The most positions to take from each game
    #[arg(long, default_value_t = 30, value_parser = crate::positive)]
    per_game: usize,
    /// For each layer's autoencoder
    #[arg(long, default_value_t = 0.06)]
    pretrain_epochs: f64,
    /// For the head, while the encoder is frozen
    #[arg(long, default_value_t = 0.3)]
    frozen_epochs: f64,
    /// For the whole network
    #[arg(long, default_value_t = 2.0)]
    epochs: f64,
    /// Pairs
    #[arg(long, default_value_t = 256, value_parser = crate::positive)]
    batch_size: usize,
    #[arg(long, default_value_t = 0.001)]
    learning_rate: f64,
    #[arg(long, default_value_t = 0.1)]
    weight_decay: f64,
    #[command(flatten)]
    common: CommonOptions,
}

struct Data {
    training: Results,
    validation: Vec<[Bits; 2]>,
}

impl Data {
    /// Every other pair has its colours swapped, which makes a won game a lost one.
    fn batch(&self, examples: Range<usize>) -> Vec<[Bits; 2]> {
        let pair = |index: usize| match self.training.pair(index) {
            [won, lost] if index % 2 == 1 => [lost.with_colours_swapped(), won.with_colours_swapped()],
            pair => pair,
        };
        examples.map(pair).collect()
    }
}

struct Trainer {
    data: Data,
    net: DeepChess,
}

impl Trainer {
    fn loss_of(&self, pairs: &[[Bits; 2]]) -> Result<Tensor> {
        train::logistic_loss(&self.net.log_odds(&self.net.encode(pairs.as_flattened(), LAYERS)?)?)
    }

    /// The percentage of `pairs` that it puts in the right order.
    fn accuracy(&self, pairs: &[[Bits; 2]]) -> Result<f64> {
        let mut right = 0;
        for chunk in pairs.chunks(256) {
            let subjects: Vec<_> = chunk.iter().map(|pair| pair.clone().map(Subject::new)).collect();
            right +=
                self.net.compare(&subjects)?.into_iter().filter(|&probability| probability > 0.5).count();
        }
        Ok(super::percent(right, pairs.len()))
    }
}

impl Trainee for Trainer {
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
        train::mean_loss(&self.data.validation, 256, |pairs| self.loss_of(pairs))
    }
}

pub fn train(options: &Options) -> Result<()> {
    let Options { epochs, batch_size, learning_rate, weight_decay, ref common, .. } = *options;
    let device = device::open(common.device)?;
    let [training, held_out] = Results::read(
        &options.games,
        options.max_games.unwrap_or(usize::MAX),
        options.per_game,
        VALIDATION_STRIDE,
    )?;
    let mut data = Data { training, validation: held_out.pairs().take(MAX_VALIDATION).collect() };
    let (mut net, pretraining_seconds) = autoencoder::pretrain(&mut data, options, &device)?;

    let mut head = Parameters::new(common.seed, &device);
    net.weights.0.extend(head.add_all(&DeepChess::head_tensors())?.0);
    let mut trainer = Trainer { data, net };
    let schedule = Schedule { epochs, batch_size, learning_rate, weight_decay, patience: Some(PATIENCE) };
    let frozen =
        Schedule { epochs: options.frozen_epochs, learning_rate: 0.001, weight_decay: 0.0, ..schedule };
    let frozen_seconds = train::run("deepchess-frozen", &mut trainer, &mut head, frozen, common)?.seconds;
    let mut facts = vec![(
        "Data",
        format!(
            "{} pairs from {} decisive games, paired afresh each epoch",
            trainer.examples(),
            trainer.data.training.games
        ),
    )];
    let mut frozen_figures =
        format!("{:.1}% of validation pairs", trainer.accuracy(&trainer.data.validation)?);
    if let Some(file) = &common.test {
        frozen_figures +=
            &format!(", {:.1}% of test pairs", trainer.accuracy(&bench::test_pairs(file, usize::MAX)?)?);
    }

    let mut whole = Parameters::new(common.seed, &device);
    trainer.net.weights = whole.adopt(&trainer.net.weights)?;
    let record = train::run(NAME, &mut trainer, &mut whole, schedule, common)?;
    trainer.net.weights = train::compressible(&trainer.net.weights)?;
    facts.extend([
        ("Autoencoders", format!("{:.1} minutes", pretraining_seconds / 60.0)),
        ("Encoder frozen", format!("{frozen_figures}, after {:.1} minutes", frozen_seconds / 60.0)),
        (
            "Encoder fine-tuned",
            format!(
                "{:.1}% of validation pairs, from one game in {VALIDATION_STRIDE}",
                trainer.accuracy(&trainer.data.validation)?
            ),
        ),
    ]);
    let summary = "Says which of two positions is better for White. Two copies of a 774-600-400-200-100 encoder feed a \
        400-200-100-2 head. It learnt from nothing but who won masters' games.";
    let card = Card { model: NAME, summary: summary.to_owned(), facts, test: bench::pair_accuracy };
    card.publish(&trainer.net.weights.to_bytes(NAME)?, &record, common)
}
