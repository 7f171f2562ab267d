//! `kibitz train nnue`.

mod scale;
mod start;

use std::{ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use candle_core::Tensor;
use candle_nn::ops::sigmoid;
use rand_chacha::ChaCha8Rng;

use super::{
    bench, files,
    scored::{self, DataOptions, Dataset, Sample},
    train::{self, Card, CommonOptions, Parameters, Schedule, Trainee},
};
use crate::nets::{
    device,
    nnue::{Layout, NAME, Nnue, OUTPUT_CP},
    weights::fingerprint,
};

/// Winning chances are compared on two scales, in centipawns for a logit, each with its weight. The steep one
/// attends to level positions, where games are decided; the gentle one keeps large scores in their order.
const LOSS_SCALES: [(f32, f64); 2] = [(200.0, 0.5), (600.0, 1.0)];
const MAX_VALIDATION: usize = 200_000;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOptions,

    /// Neurons for each side: a multiple of 64
    #[arg(long, default_value_t = 512)]
    width: usize,
    /// 1, 4 or 8
    #[arg(long, default_value_t = 4)]
    king_buckets: usize,
    /// 1 to 8
    #[arg(long, default_value_t = 8)]
    output_buckets: usize,
    /// Go on from this weights file, which may be narrower or have fewer king buckets
    #[arg(long)]
    start_from: Option<PathBuf>,
    #[arg(long, default_value_t = 6.0)]
    epochs: f64,
    #[arg(long, default_value_t = 16_384, value_parser = crate::positive)]
    batch_size: usize,
    #[arg(long, default_value_t = 0.005)]
    learning_rate: f64,
    #[command(flatten)]
    common: CommonOptions,
}

struct Trainer {
    data: Dataset,
    net: Nnue,
    /// The fingerprint of the network that it went on from.
    parent: Option<String>,
}

impl Trainer {
    /// The squared error in winning chances.
    fn loss_of(&self, samples: &[Sample]) -> Result<Tensor> {
        let outputs = self.net.forward(&samples.iter().map(Sample::board).collect::<Vec<_>>())?;
        let targets =
            Tensor::from_iter(samples.iter().map(|sample| sample.cp() / OUTPUT_CP), outputs.device())?;
        let [steep, gentle] = LOSS_SCALES.map(|(scale, weight)| {
            let chances = |values: &Tensor| sigmoid(&(values * f64::from(OUTPUT_CP / scale))?);
            (chances(&outputs)? - chances(&targets)?)?.sqr()?.mean_all()? * weight
        });
        Ok((steep? + gentle?)?)
    }
}

impl Trainee for Trainer {
    fn examples(&self) -> usize {
        self.data.training.len()
    }

    fn identity(&self) -> String {
        format!("{} {}", self.data.training.identity(), self.parent.as_deref().unwrap_or_default())
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.data.training.shuffle(rng);
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        self.loss_of(&self.data.training.read(examples)?)
    }

    fn validation_loss(&self) -> Result<f64> {
        train::mean_loss(&self.data.validation, 8_192, |samples| self.loss_of(samples))
    }
}

pub fn train(options: &Options) -> Result<()> {
    let layout = Layout {
        width: options.width,
        king_buckets: options.king_buckets,
        output_buckets: options.output_buckets,
    };
    ensure!(
        layout.is_supported(),
        "the width must be a multiple of 64 up to 2048, king buckets 1, 4 or 8, and output buckets 1 to 8"
    );
    let common = &options.common;
    let mut parameters = Parameters::new(common.seed, &device::open(common.device)?);
    let parent = options.start_from.as_deref().map(files::read).transpose()?;
    let net = start::network(layout, parent.as_deref(), &mut parameters)?;
    let data = options.data.dataset(&common.work_dir.join(NAME), MAX_VALIDATION)?;
    let mut trainer = Trainer { data, net, parent: parent.as_deref().map(fingerprint) };
    let schedule = Schedule {
        epochs: options.epochs,
        batch_size: options.batch_size,
        learning_rate: options.learning_rate,
        weight_decay: 0.01,
        patience: None,
    };
    let record = train::run(NAME, &mut trainer, &mut parameters, schedule, common)?;

    let mut net = Nnue { features: trainer.net.own_features()?, ..trainer.net.clone() };
    let factor = scale::fit(&net, &options.data.games)?;
    (net.head, net.head_bias) = ((net.head * factor)?, (net.head_bias * factor)?);
    let card = Card {
        model: NAME,
        test: bench::static_error,
        summary: format!(
            "Scores a quiet position. 768 inputs in {} king buckets feed {} squared clipped ReLUs for each side, then one of {} linear outputs, chosen by the number of pieces.",
            layout.king_buckets, layout.width, layout.output_buckets
        ),
        facts: vec![
            ("Data", options.data.describe(trainer.examples())),
            (
                "Started from",
                trainer.parent.as_ref().map_or("Random weights".to_owned(), |parent| format!("`{parent}`")),
            ),
            (
                "Validation loss",
                format!("{:.6}, on one game in {}", trainer.validation_loss()?, scored::VALIDATION_STRIDE),
            ),
            (
                "Output scale",
                format!("{factor:.3}, fitted so that searches match the validation games' `[%eval]`"),
            ),
        ],
    };
    card.publish(&net.to_bytes()?, &record, common)
}
