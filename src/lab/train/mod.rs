//! The one training loop: shuffling, a decaying rate, validation, checkpoints and resuming.

mod adam;
mod card;
mod parameters;

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    time::Instant,
};

pub use adam::Groups;
use anyhow::{Result, ensure};
use candle_core::Tensor;
pub use card::{Card, command_line, compressible};
pub use parameters::{Gradients, Parameters};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::progress;
use crate::{digest::fingerprint, nets::device::DeviceChoice};

/// Validations and checkpoints in one run.
const CHECKPOINTS: usize = 20;
const WARM_UP_STEPS: f64 = 100.0;
const FINAL_RATE_SHARE: f64 = 0.01;

/// The flags that every trainer has.
#[derive(Clone, Debug, clap::Args)]
pub struct CommonOptions {
    /// Where the weights, the card and the plot go
    #[arg(long, default_value = "models")]
    pub out: PathBuf,
    /// Where prepared data and checkpoints are kept; a stopped run goes on from there
    #[arg(long, default_value = "lab-data")]
    pub work_dir: PathBuf,
    /// A line for the card that credits the data
    #[arg(long)]
    pub credit: Option<String>,
    /// Held-out games or puzzles. The finished model is measured on them, for its card
    #[arg(long)]
    pub test: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[arg(long, value_enum, default_value_t)]
    pub device: DeviceChoice,
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: f64,
    pub batch_size: usize,
    pub learning_rate: f64,
    pub weight_decay: f64,
    /// Stop after this many validations without a new best, and end with the best weights.
    pub patience: Option<usize>,
}

/// A network with its data.
pub trait Trainee {
    fn examples(&self) -> usize;

    /// What else tells this run from another, whose checkpoint it must not resume.
    fn identity(&self) -> String {
        String::new()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng);

    /// The mean loss of a stretch of the shuffled examples.
    fn loss(&self, examples: Range<usize>) -> Result<Tensor>;

    /// That loss, with its gradients. A trainee may know a faster way than candle's.
    fn learn(
        &mut self,
        examples: Range<usize>,
        parameters: &Parameters,
        gradients: &mut Gradients,
    ) -> Result<f64> {
        parameters.differentiate(&self.loss(examples)?, gradients)
    }

    fn validation_loss(&self) -> Result<f64>;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Measurement {
    pub examples: usize,
    pub training_loss: f64,
    pub validation_loss: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub steps: usize,
    pub seconds: f64,
    pub measurements: Vec<Measurement>,
}

impl Record {
    /// The lowest validation loss, and how many validations have followed it.
    pub fn best(&self) -> (f64, usize) {
        let losses = self.measurements.iter().rev().map(|point| point.validation_loss).zip(0..);
        losses.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, 0))
    }
}

/// The mean of `ln(1 + e^-x)`, for log odds that should be high. candle's own can give NaN.
pub fn logistic_loss(log_odds: &Tensor) -> Result<Tensor> {
    let odds_against = log_odds.clamp(-30_f32, 30_f32)?.neg()?.exp()?;
    Ok((odds_against + 1.0)?.log()?.mean_all()?)
}

/// The mean of a `loss` that takes a few of `examples` at a time.
pub fn mean_loss<T>(examples: &[T], at_once: usize, loss: impl Fn(&[T]) -> Result<Tensor>) -> Result<f64> {
    let weighted = |chunk: &[T]| Ok(f64::from(loss(chunk)?.to_scalar::<f32>()?) * chunk.len() as f64);
    Ok(examples.chunks(at_once).map(weighted).sum::<Result<f64>>()? / examples.len().max(1) as f64)
}

/// Trains to the end of the schedule, from the checkpoint of the same run if there is one.
pub fn run(
    name: &str,
    trainee: &mut impl Trainee,
    parameters: &mut Parameters,
    schedule: Schedule,
    options: &CommonOptions,
) -> Result<Record> {
    let examples = trainee.examples();
    ensure!(examples > 0, "the data gave no positions to train {name} on");
    let batch_size = schedule.batch_size.min(examples);
    let steps_per_epoch = examples / batch_size;
    let total_steps = ((schedule.epochs * steps_per_epoch as f64) as usize).max(1);
    let identity =
        format!("{schedule:?} {examples} {} {}{}", options.seed, parameters.shapes(), trainee.identity());
    let checkpoint = checkpoint_path(&options.work_dir, name, &identity);
    let mut record = if checkpoint.exists() { parameters.restore(&checkpoint)? } else { Record::default() };

    let best = checkpoint.with_added_extension("best");
    let bar = progress::bar(name, Some(total_steps as u64));
    let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
    let (mut started, mut losses, mut gradients) = (Instant::now(), Vec::new(), parameters.no_gradients());
    for step in 0..total_steps {
        if schedule.patience.is_some_and(|patience| record.best().1 >= patience) {
            progress::report(&bar, "stopped early: validation no longer improves");
            break;
        }
        // Earlier epochs are shuffled on resuming too, so that the run goes on as it would have.
        if step % steps_per_epoch == 0 {
            trainee.shuffle(&mut rng);
        }
        bar.inc(1);
        if step < record.steps {
            continue;
        }
        let first = step % steps_per_epoch * batch_size;
        losses.push(trainee.learn(first..first + batch_size, parameters, &mut gradients)?);
        record.steps += 1;
        let rate = rate(schedule, step, total_steps);
        parameters.update(&gradients, adam::Step::new(record.steps, rate, schedule.weight_decay))?;

        if record.steps % total_steps.div_ceil(CHECKPOINTS) == 0 || record.steps == total_steps {
            let training_loss = losses.iter().sum::<f64>() / losses.len() as f64;
            ensure!(training_loss.is_finite(), "the loss diverged: lower the learning rate");
            let (examples, validation_loss) = (record.steps * batch_size, trainee.validation_loss()?);
            record.measurements.push(Measurement { examples, training_loss, validation_loss });
            record.seconds += started.elapsed().as_secs_f64();
            if schedule.patience.is_some() && record.best().1 == 0 {
                parameters.save(&best, &record)?;
            }
            parameters.save(&checkpoint, &record)?;
            let speed = examples as f64 / record.seconds;
            let line = format!(
                "{name}, step {} of {total_steps}: loss {training_loss:.6}, validation {validation_loss:.6}, {speed:.0} a second",
                record.steps
            );
            progress::report(&bar, &line);
            (started, losses) = (Instant::now(), Vec::new());
        }
    }
    bar.finish_and_clear();
    if schedule.patience.is_some() {
        parameters.restore(&best)?;
    }
    Ok(record)
}

fn checkpoint_path(work_dir: &Path, name: &str, identity: &str) -> PathBuf {
    _ = fs::create_dir_all(work_dir);
    work_dir.join(format!("{name}-{}.checkpoint", fingerprint(identity.as_bytes())))
}

/// A short warm-up, then a straight line down.
fn rate(schedule: Schedule, step: usize, total_steps: usize) -> f64 {
    let warmth = ((step + 1) as f64 / WARM_UP_STEPS).min(1.0);
    schedule.learning_rate * warmth * (1.0 - step as f64 / total_steps as f64).max(FINAL_RATE_SHARE)
}
