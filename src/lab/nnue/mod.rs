//! `kibitz train nnue`.

mod data;
mod label;
mod sample;
mod scale;

use std::ops::Range;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use candle_nn::ops::sigmoid;
use data::{DataOptions, Dataset};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use sample::Sample;
use shakmaty::Color;

use super::train::{self, Card, CommonOptions, Parameters, Schedule, Trainee};
use crate::nets::{
    device,
    nnue::{Inputs, Layout, NAME, Nnue, OUTPUT_CP, ROWS_PER_BUCKET},
};

const MAX_VALIDATION: usize = 200_000;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    data: DataOptions,
    /// Train on the positions already in the work folder, and label no more
    #[arg(long)]
    skip_labelling: bool,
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
        let weighted =
            |chunk: &[Sample]| Ok(f64::from(self.loss_of(chunk)?.to_scalar::<f32>()?) * chunk.len() as f64);
        Ok(self.data.validation.chunks(8_192).map(weighted).sum::<Result<f64>>()?
            / self.data.validation.len().max(1) as f64)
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
    let folder = common.work_dir.join(NAME);
    if !options.skip_labelling {
        data::build(&options.data, &folder)?;
    }
    let mut data = data::load(&folder)?;
    ensure!(!data.training.is_empty(), "the games have no [%eval] comments: name a labeller with --engine");
    let stride = data.validation.len().div_ceil(MAX_VALIDATION).max(1);
    data.validation = data.validation.into_iter().step_by(stride).collect();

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
    };
    let record = train::run(NAME, &mut trainer, &mut parameters, schedule, common)?;

    let mut net = trainer.net()?;
    let factor = scale::fit(&net, &options.data.games)?;
    (net.head, net.head_bias) = ((net.head * factor)?, (net.head_bias * factor)?);
    let labels = if options.data.engine.is_some() {
        "engine-labelled, or from `[%eval]` comments"
    } else {
        "from `[%eval]` comments"
    };
    let card = Card {
        model: NAME,
        summary: format!(
            "Scores a quiet position. 768 inputs in {} king buckets feed {} squared clipped ReLUs for each side, then one of {} linear outputs, chosen by the number of pieces.",
            layout.king_buckets, layout.width, layout.output_buckets
        ),
        facts: vec![
            ("Data", format!("{} positions, {labels}", trainer.examples())),
            (
                "Validation loss",
                format!("{:.6}, on one game in {}", trainer.validation_loss()?, data::VALIDATION_STRIDE),
            ),
            (
                "Output scale",
                format!("{factor:.3}, fitted so that searches match the validation games' `[%eval]`"),
            ),
        ],
    };
    card.publish(&net.to_bytes()?, &record, common)
}
