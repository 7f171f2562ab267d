//! `kibitz train nnue`.

mod scale;

use std::ops::Range;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use candle_nn::ops::sigmoid;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use shakmaty::Color;

use super::{
    bench,
    scored::{self, DataOptions, Dataset, Sample},
    train::{self, Card, CommonOptions, Parameters, Schedule, Trainee},
};
use crate::nets::{
    device,
    nnue::{Inputs, Layout, NAME, Nnue, OUTPUT_CP, ROWS_PER_BUCKET},
};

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
    layout: Layout,
    /// Added to every king bucket, so that a rare bucket learns from the others.
    shared: Tensor,
    own: Tensor,
    head: Tensor,
    head_bias: Tensor,
}

impl Trainer {
    fn net(&self) -> Result<Nnue> {
        let features = (Tensor::cat(&vec![&self.shared; self.layout.king_buckets], 0)? + &self.own)?;
        Ok(Nnue { layout: self.layout, features, head: self.head.clone(), head_bias: self.head_bias.clone() })
    }

    /// The squared error in winning chances, which cares most where the game is still open.
    fn loss_of(&self, samples: &[Sample]) -> Result<Tensor> {
        let mut inputs = Inputs::default();
        samples.iter().for_each(|sample| inputs.push(&self.layout, Color::White, sample.pieces()));
        let targets =
            Tensor::from_iter(samples.iter().map(|sample| sample.cp() / OUTPUT_CP), self.head.device())?;
        Ok((sigmoid(&self.net()?.forward(inputs)?)? - sigmoid(&targets)?)?.sqr()?.mean_all()?)
    }
}

impl Trainee for Trainer {
    fn examples(&self) -> usize {
        self.data.training.len()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.data.training.shuffle(rng);
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        self.loss_of(&self.data.training[examples])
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
    let data = options.data.dataset(&common.work_dir.join(NAME), MAX_VALIDATION)?;
    let mut trainer = Trainer {
        data,
        layout,
        shared: parameters.add("shared", (ROWS_PER_BUCKET, layout.width), 0.08)?,
        own: parameters.add("own", (layout.rows(), layout.width), 0.0)?,
        head: parameters.add("head", (layout.output_buckets, 2 * layout.width), 0.04)?,
        head_bias: parameters.add("head_bias", layout.output_buckets, 0.0)?,
    };
    let schedule = Schedule {
        epochs: options.epochs,
        batch_size: options.batch_size,
        learning_rate: options.learning_rate,
        weight_decay: 0.01,
        patience: None,
    };
    let record = train::run(NAME, &mut trainer, &mut parameters, schedule, common)?;

    let mut net = trainer.net()?;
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
