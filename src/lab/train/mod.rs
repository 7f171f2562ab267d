//! The one training loop: shuffling, a decaying rate, validation, checkpoints and resuming.

mod card;
mod parameters;

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use candle_core::Tensor;
pub use card::{Card, command_line};
pub use parameters::Parameters;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::progress;
use crate::nets::device::DeviceChoice;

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
}

/// A network with its data.
pub trait Trainee {
    fn examples(&self) -> usize;

    fn shuffle(&mut self, rng: &mut ChaCha8Rng);

    /// The mean loss of a stretch of the shuffled examples.
    fn loss(&self, examples: Range<usize>) -> Result<Tensor>;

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

/// Trains to the end of the schedule, from the checkpoint of the same run if there is one.
pub fn run(
    name: &str,
    trainee: &mut impl Trainee,
    parameters: &mut Parameters,
    schedule: Schedule,
    options: &CommonOptions,
) -> Result<Record> {
    let examples = trainee.examples();
    ensure!(examples > 0, "the games gave no positions to train {name} on");
    let batch_size = schedule.batch_size.min(examples);
    let steps_per_epoch = examples / batch_size;
    let total_steps = ((schedule.epochs * steps_per_epoch as f64) as usize).max(1);
    let identity = format!("{schedule:?} {examples} {} {}", options.seed, parameters.shapes());
    let checkpoint = checkpoint_path(&options.work_dir, name, &identity);
    let mut record = if checkpoint.exists() { parameters.restore(&checkpoint)? } else { Record::default() };

    let bar = progress::bar(name, Some(total_steps as u64));
    let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
    let (mut started, mut losses) = (Instant::now(), Vec::new());
    for step in 0..total_steps {
        // Earlier epochs are shuffled on resuming too, so that the run goes on as it would have.
        if step % steps_per_epoch == 0 {
            trainee.shuffle(&mut rng);
        }
        bar.inc(1);
        if step < record.steps {
            continue;
        }
        let first = step % steps_per_epoch * batch_size;
        let loss = trainee.loss(first..first + batch_size)?;
        losses.push(f64::from(loss.to_scalar::<f32>()?));
        record.steps += 1;
        parameters.update(
            &loss.backward()?,
            record.steps,
            rate(schedule, step, total_steps),
            schedule.weight_decay,
        )?;

        if record.steps % total_steps.div_ceil(CHECKPOINTS) == 0 || record.steps == total_steps {
            let training_loss = losses.iter().sum::<f64>() / losses.len() as f64;
            ensure!(training_loss.is_finite(), "the loss diverged: lower the learning rate");
            let (examples, validation_loss) = (record.steps * batch_size, trainee.validation_loss()?);
            record.measurements.push(Measurement { examples, training_loss, validation_loss });
            record.seconds += started.elapsed().as_secs_f64();
            parameters.save(&checkpoint, &record)?;
            let speed = examples as f64 / record.seconds;
            let line = format!(
                "step {} of {total_steps}: loss {training_loss:.6}, validation {validation_loss:.6}, {speed:.0} a second",
                record.steps
            );
            progress::report(&bar, &line);
            (started, losses) = (Instant::now(), Vec::new());
        }
    }
    bar.finish_and_clear();
    Ok(record)
}

fn checkpoint_path(work_dir: &Path, name: &str, identity: &str) -> PathBuf {
    _ = fs::create_dir_all(work_dir);
    work_dir.join(format!("{name}-{}.checkpoint", crate::nets::weights::fingerprint(identity.as_bytes())))
}

/// A short warm-up, then a straight line down.
fn rate(schedule: Schedule, step: usize, total_steps: usize) -> f64 {
    let warmth = ((step + 1) as f64 / WARM_UP_STEPS).min(1.0);
    schedule.learning_rate * warmth * (1.0 - step as f64 / total_steps as f64).max(FINAL_RATE_SHARE)
}
