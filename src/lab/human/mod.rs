//! `kibitz train human`.

mod data;
pub mod judge;
pub mod reweighing;
pub mod sparring;

use std::{ops::Range, path::PathBuf, sync::Arc};

use anyhow::{Result, anyhow};
use candle_core::{D, Tensor};
use data::{Example, Library};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{
    bench::{self, FIRST_COUNTED_PLY},
    train::{self, Card, CommonOptions, Parameters, Schedule, Trainee},
};
use crate::{
    engines,
    eval::nnue::{NnueEvaluator, Quantised},
    nets::{
        device,
        human::{Encoded, Human, NAME},
    },
    search,
};

const VALIDATION_STRIDE: u32 = 200;
const MAX_VALIDATION: usize = 30_000;
/// One example in this many hides the last moves, so that a bare FEN works too.
const BARE_STRIDE: usize = 12;
/// The first plies repeat so often that a share of them is enough.
const OPENING_PLIES: u16 = 6;
/// The fewest positions that one thread encodes at a time.
const PIECE: usize = 128;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// PGN files with WhiteElo and BlackElo tags, plain or zstd
    #[arg(long, num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    /// The most positions to take from them
    #[arg(long, default_value_t = 200_000_000)]
    positions: usize,
    /// Games that are seen once, first: masters' games, or those of few players
    #[arg(long, num_args = 1..)]
    pretrain: Vec<PathBuf>,
    /// The most positions to take from those
    #[arg(long, default_value_t = 6_000_000)]
    pretrain_positions: usize,
    #[arg(long, default_value_t = 2, value_parser = crate::positive)]
    epochs: usize,
    #[arg(long, default_value_t = 1_024, value_parser = crate::positive)]
    batch_size: usize,
    #[arg(long, default_value_t = 0.003)]
    learning_rate: f64,
    #[command(flatten)]
    common: CommonOptions,
}

struct Trainer {
    net: Human,
    shallow_scorer: Arc<Quantised>,
    library: Library,
    /// The pre-training examples, then the others once for each epoch.
    order: Vec<Example>,
    stages: Vec<Range<usize>>,
    validation: Vec<Example>,
}

impl Trainer {
    /// The log probabilities of every move, and which move was played.
    fn predict(&self, examples: &[Example], hides_history: bool) -> Result<(Tensor, Tensor)> {
        let evaluator = || NnueEvaluator::new(self.shallow_scorer.clone());
        let encode = |evaluator: &mut NnueEvaluator, (index, example): (usize, &Example)| {
            let (game, ply) = (&self.library.games[example.game as usize], usize::from(example.ply));
            let position = game.position_before(ply);
            let recent = if hides_history && index % BARE_STRIDE == 0 { &[] } else { &game.moves[..ply] };
            let situation = game.situation(&position, recent);
            let shallow_scores = search::shallow_scores(&position, evaluator);
            let played = shallow_scores
                .iter()
                .position(|shallow_score| shallow_score.m == game.moves[ply])
                .unwrap_or(0);
            (Encoded::new(&situation, &shallow_scores), played as u32)
        };
        let (encoded, played): (Vec<_>, Vec<_>) =
            examples.par_iter().enumerate().with_min_len(PIECE).map_init(evaluator, encode).unzip();
        let log_probabilities = self.net.forward(Encoded::join(&encoded))?;
        let played = Tensor::new(played, log_probabilities.device())?;
        Ok((log_probabilities, played))
    }

    /// The log loss and the share of moves predicted.
    fn validate(&self) -> Result<(f64, f64)> {
        let (mut loss, mut hits) = (0.0, 0);
        for examples in self.validation.chunks(8 * PIECE) {
            let (predicted, played) = self.predict(examples, false)?;
            loss += f64::from(total_loss(&predicted, &played)?.to_scalar::<f32>()?);
            hits += predicted
                .argmax(D::Minus1)?
                .eq(&played)?
                .to_vec1::<u8>()?
                .into_iter()
                .map(u32::from)
                .sum::<u32>();
        }
        let count = self.validation.len().max(1) as f64;
        Ok((loss / count, f64::from(hits) / count))
    }
}

/// Whether the rated game of this number, counted from 0, is kept from training.
fn is_held_out(game: u32) -> bool {
    game % VALIDATION_STRIDE == 1
}

fn is_wanted(example: &Example) -> bool {
    example.ply >= OPENING_PLIES || example.game.is_multiple_of(3)
}

/// Into those for validation and those for training.
fn split(examples: Vec<Example>) -> (Vec<Example>, Vec<Example>) {
    let (mut validation, mut training): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|example| is_held_out(example.game));
    validation.retain(|example| usize::from(example.ply) >= FIRST_COUNTED_PLY);
    validation.truncate(MAX_VALIDATION);
    training.retain(is_wanted);
    (validation, training)
}

fn total_loss(log_probabilities: &Tensor, played: &Tensor) -> Result<Tensor> {
    Ok(log_probabilities.gather(&played.unsqueeze(1)?, 1)?.sum_all()?.neg()?)
}

impl Trainee for Trainer {
    fn examples(&self) -> usize {
        self.order.len()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.stages.iter().for_each(|stage| self.order[stage.clone()].shuffle(rng));
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        let (predicted, played) = self.predict(&self.order[examples.clone()], true)?;
        Ok((total_loss(&predicted, &played)? / examples.len() as f64)?)
    }

    fn validation_loss(&self) -> Result<f64> {
        Ok(self.validate()?.0)
    }
}

pub fn train(options: &Options) -> Result<()> {
    let common = &options.common;
    let mut parameters = Parameters::new(common.seed, &device::open(common.device)?);
    let net = Human { weights: parameters.add_all(&Human::tensors())? };
    let mut library = Library::default();
    let (validation, main) = split(library.read(&options.games, options.positions)?);
    let mut order = library.read(&options.pretrain, options.pretrain_positions)?;
    order.retain(is_wanted);
    let pretraining = order.len();
    let stages = (0..options.epochs)
        .map(|epoch| pretraining + epoch * main.len()..pretraining + (epoch + 1) * main.len());
    let stages = std::iter::once(0..pretraining).chain(stages).collect();
    order.extend(main.repeat(options.epochs));

    let shallow_scorer = engines::shallow_scorer().map_err(|cause| anyhow!(cause))?;
    let mut trainer = Trainer { net, shallow_scorer, library, order, stages, validation };
    let schedule = Schedule {
        epochs: 1.0,
        batch_size: options.batch_size,
        learning_rate: options.learning_rate,
        weight_decay: 0.03,
        patience: None,
    };
    let record = train::run(NAME, &mut trainer, &mut parameters, schedule, common)?;

    let (loss, agreement) = trainer.validate()?;
    let card = Card { model: NAME, test: bench::human_agreement,
        summary: "The probability that a person of a given rating plays each legal move. A trunk reads the board, the last moves and \
                  the rating, and modulates a sum of embeddings for each move, among them a shallow score from a small, frozen evaluation network."
            .to_owned(),
        facts: vec![
            ("Data", format!("{pretraining} positions once, then {} positions {} times", main.len(), options.epochs)),
            ("Validation", format!("{:.1}% of moves predicted, log loss {loss:.3}, on {} positions of held-out games", 100.0 * agreement, trainer.validation.len())),
        ],
    };
    card.publish(&trainer.net.weights.to_bytes(NAME)?, &record, common)
}
