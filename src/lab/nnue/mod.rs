//! `kibitz train nnue`.

mod batch;
mod family;
mod loss;
mod pass;
mod rows;
mod scale;
mod start;

use std::{ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use candle_core::Tensor;
use rand_chacha::ChaCha8Rng;

use super::{
    bench, files,
    scored::{self, DataOptions, Dataset, Sample},
    train::{self, Card, CommonOptions, Gradients, Parameters, Schedule, Trainee},
};
use crate::{
    digest::fingerprint,
    nets::{
        device,
        nnue::{HIDDEN, Layout, NAME, Nnue, OUTPUT_CP, SECOND, THREAT_WIDTH},
        own_kernels::has_own_kernels,
    },
};

const MAX_VALIDATION: usize = 100_000;
/// About twice the mean slope of the loss.
const LEAST_SLOPE: f32 = 0.06;
const WEIGHT_DECAY: f64 = 0.03;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOptions,

    /// Neurons for each side: a multiple of 64, raised to 128 if it is less; 512 for a new network
    #[arg(long)]
    width: Option<usize>,
    /// 1, 4 or 8; 4 for a new network
    #[arg(long)]
    king_buckets: Option<usize>,
    /// 1 to 8
    #[arg(long, default_value_t = 8)]
    output_buckets: usize,
    /// Go on from this weights file. It keeps its shape, but grows to a larger --width or --king-buckets
    #[arg(long)]
    start_from: Option<PathBuf>,
    #[arg(long, default_value_t = 4.0)]
    epochs: f64,
    #[arg(long, default_value_t = 32_768, value_parser = crate::positive)]
    batch_size: usize,
    #[arg(long, default_value_t = 0.0016)]
    learning_rate: f64,
    #[command(flatten)]
    common: CommonOptions,
}

struct Trainer {
    data: Dataset,
    net: Nnue,
    /// The fingerprint of the network that it went on from.
    parent: Option<String>,
    space: batch::Buffers,
}

fn loss_of(net: &Nnue, samples: &[Sample]) -> Result<Tensor> {
    let outputs = net.forward(&samples.iter().map(Sample::board).collect::<Vec<_>>())?;
    let targets = Tensor::from_iter(samples.iter().map(|sample| sample.cp() / OUTPUT_CP), outputs.device())?;
    Ok(loss::mean(&outputs, &targets)?)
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
        loss_of(&self.net, &self.data.training.read(examples)?)
    }

    fn learn(
        &mut self,
        examples: Range<usize>,
        parameters: &Parameters,
        gradients: &mut Gradients,
    ) -> Result<f64> {
        if has_own_kernels(self.net.weights.device()) {
            let (samples, thinning) =
                (self.data.training.read(examples)?, pass::Thinning::under(LEAST_SLOPE));
            batch::learn(&self.net, &samples, gradients, &mut self.space, thinning)
        } else {
            parameters.differentiate(&self.loss(examples)?, gradients)
        }
    }

    fn validation_loss(&self) -> Result<f64> {
        train::mean_loss(&self.data.validation, 512, |samples| loss_of(&self.net, samples))
    }
}

pub fn train(options: &Options) -> Result<()> {
    let (width, king_buckets) = if options.start_from.is_some() { (THREAT_WIDTH, 1) } else { (512, 4) };
    let layout = Layout {
        width: options.width.unwrap_or(width),
        king_buckets: options.king_buckets.unwrap_or(king_buckets),
        output_buckets: options.output_buckets,
    };
    ensure!(
        layout.is_supported(),
        "the width must be a multiple of 64 up to 2048, king buckets 1, 4 or 8, and output buckets 1 to 8"
    );
    let common = &options.common;
    let mut parameters = Parameters::new(common.seed, &device::open(common.device)?);
    let parent = options.start_from.as_deref().map(files::read).transpose()?;
    let net = match &parent {
        Some(file) => start::going_on_from(file, layout, &mut parameters)?,
        None => start::afresh(Layout { width: layout.width.max(THREAT_WIDTH), ..layout }, &mut parameters)?,
    };
    let data = options.data.dataset(&common.work_dir.join(NAME), MAX_VALIDATION)?;
    let mut trainer =
        Trainer { data, net, parent: parent.as_deref().map(fingerprint), space: batch::Buffers::default() };
    let schedule = Schedule {
        epochs: options.epochs,
        batch_size: options.batch_size,
        learning_rate: options.learning_rate,
        weight_decay: WEIGHT_DECAY,
        patience: None,
    };
    let record = train::run(NAME, &mut trainer, &mut parameters, schedule, common)?;

    let (validation_loss, layout) = (trainer.validation_loss()?, trainer.net.layout);
    let factor = scale::fit(&trainer.net, &options.data.games)?;
    for name in ["head", "head_bias"] {
        trainer.net.weights.0.insert(name.to_owned(), (trainer.net.tensor(name) * factor)?);
    }
    let card = Card {
        model: NAME,
        test: bench::static_error,
        summary: format!(
            "Scores a quiet position. 768 inputs in {} king buckets feed {} neurons for each side, and threat features about attacks, mobility and pawns feed the first {THREAT_WIDTH}. Their products in pairs feed {HIDDEN} neurons, then {SECOND}, then the output; the number of pieces chooses among {} sets of the last two layers. In the weights file, the threat features' tensor is named `clues`.",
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
                format!("{validation_loss:.6}, on one game in {}", scored::VALIDATION_STRIDE),
            ),
            (
                "Output scale",
                format!("{factor:.3}, fitted so that searches match the validation games' `[%eval]`"),
            ),
        ],
    };
    card.publish(&trainer.net.to_bytes()?, &record, common)
}
