//! `kibitz train puzzle-cnn` and `kibitz train puzzle-mlp`.

use std::{ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use candle_core::Tensor;
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use shakmaty::Move;

use super::{
    bench,
    puzzles::{self, Puzzle, PuzzleStep},
    train::{self, Card, CommonOptions, Parameters, Record, Schedule, Trainee},
};
use crate::nets::{
    device,
    puzzle::{Candidate, Family, Layout, PuzzleNet},
};

/// One puzzle in this many is kept for validation.
const VALIDATION_STRIDE: usize = 200;
const PATIENCE: usize = 4;

/// With several values for a setting, each combination gets a short trial, and the best is trained in full.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Lichess's puzzle CSV, plain or zstd
    #[arg(long)]
    puzzles: PathBuf,
    /// The most puzzles to take from it
    #[arg(long)]
    count: Option<usize>,
    /// For puzzle-cnn: the side of the first filter. Odd, from 3 to 15, which sees the whole board from any square
    #[arg(long, value_delimiter = ',', default_value = "3")]
    filter: Vec<usize>,
    /// Channels, or for puzzle-mlp neurons; fastest as a multiple of 32 [default: 32, or 128]
    #[arg(long, value_delimiter = ',')]
    width: Vec<usize>,
    #[arg(long, value_delimiter = ',', default_value = "0.005")]
    learning_rate: Vec<f64>,
    #[arg(long, default_value_t = 2.0)]
    epochs: f64,
    /// For each trial, where a setting has several values
    #[arg(long, default_value_t = 0.04)]
    trial_epochs: f64,
    #[arg(long, default_value_t = 256, value_parser = crate::positive)]
    batch_size: usize,
    #[command(flatten)]
    common: CommonOptions,
}

/// A turn's number, and a move in it.
type Example = (u32, Move);

struct Examples {
    turns: Vec<PuzzleStep>,
    drawn: Vec<Example>,
}

impl Examples {
    fn new<'a>(puzzles: impl Iterator<Item = &'a Puzzle>) -> Self {
        let mut examples = Self { turns: puzzles.flat_map(Puzzle::turns).collect(), drawn: Vec::new() };
        examples.draw(&mut ChaCha8Rng::seed_from_u64(0));
        examples
    }

    /// Every right move, and other wrong ones each time.
    fn draw(&mut self, rng: &mut ChaCha8Rng) {
        self.drawn.clear();
        for (number, turn) in (0..).zip(&self.turns) {
            self.drawn.push((number, turn.right));
            self.drawn
                .extend(turn.wrong_moves().choose_multiple(rng, PuzzleStep::WRONG).map(|&m| (number, m)));
        }
        self.drawn.shuffle(rng);
    }

    fn loss(&self, net: &PuzzleNet, examples: &[Example]) -> Result<Tensor> {
        let read = |&(number, m): &Example| {
            let turn = &self.turns[number as usize];
            ((turn.position.clone(), m), if m == turn.right { 1_f32 } else { -1.0 })
        };
        let (candidates, signs): (Vec<Candidate>, Vec<f32>) = examples.iter().map(read).unzip();
        train::logistic_loss(&(net.forward(&candidates)? * Tensor::new(signs, net.weights.device())?)?)
    }
}

struct Data {
    training: Examples,
    validation: Examples,
}

struct Trainer<'a> {
    net: PuzzleNet,
    data: &'a mut Data,
}

impl Trainee for Trainer<'_> {
    fn examples(&self) -> usize {
        self.data.training.drawn.len()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.data.training.draw(rng);
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        self.data.training.loss(&self.net, &self.data.training.drawn[examples])
    }

    fn validation_loss(&self) -> Result<f64> {
        let validation = &self.data.validation;
        train::mean_loss(&validation.drawn, 256, |examples| validation.loss(&self.net, examples))
    }
}

#[derive(Clone, Copy)]
struct Setting {
    layout: Layout,
    learning_rate: f64,
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.layout.filter.map_or(Ok(()), |side| write!(f, "filter {side}, "))?;
        write!(f, "width {}, rate {}", self.layout.width, self.learning_rate)
    }
}

fn settings(family: Family, options: &Options) -> Result<Vec<Setting>> {
    let (filters, default_width) = match family {
        Family::Convolutional => (options.filter.iter().copied().map(Some).collect(), 32),
        Family::Flat => (vec![None], 128),
    };
    let mut all = Vec::new();
    for filter in filters {
        for &width in options.width.iter().chain(options.width.is_empty().then_some(&default_width)) {
            let layout = Layout { filter, width };
            ensure!(
                layout.is_supported(),
                "a filter must be odd and from 3 to 15, and a width from 8 to 1024"
            );
            all.extend(options.learning_rate.iter().map(|&learning_rate| Setting { layout, learning_rate }));
        }
    }
    Ok(all)
}

fn fit(
    name: &str,
    setting: Setting,
    epochs: f64,
    data: &mut Data,
    options: &Options,
) -> Result<(PuzzleNet, Record)> {
    let (Setting { layout, learning_rate }, common) = (setting, &options.common);
    let mut parameters = Parameters::new(common.seed, &device::open(common.device)?);
    let mut trainer =
        Trainer { net: PuzzleNet { layout, weights: parameters.add_all(&layout.tensors())? }, data };
    let schedule = Schedule {
        epochs,
        batch_size: options.batch_size,
        learning_rate,
        weight_decay: 0.02,
        patience: Some(PATIENCE),
    };
    let record = train::run(name, &mut trainer, &mut parameters, schedule, common)?;
    Ok((trainer.net, record))
}

pub fn train(family: Family, options: &Options) -> Result<()> {
    let (name, settings) = (family.name(), settings(family, options)?);
    let all = puzzles::read(&options.puzzles, options.count.unwrap_or(usize::MAX), |_| true)?;
    let part = |held_out| {
        Examples::new(
            (0..)
                .zip(&all)
                .filter(|(number, _)| (number % VALIDATION_STRIDE == 0) == held_out)
                .map(|(_, puzzle)| puzzle),
        )
    };
    let mut data = Data { training: part(false), validation: part(true) };
    let mut facts = vec![(
        "Data",
        format!(
            "{} puzzles: {} right moves, each with up to {} wrong ones",
            all.len(),
            data.training.turns.len(),
            PuzzleStep::WRONG
        ),
    )];
    drop(all);

    let mut best = (f64::INFINITY, settings[0]);
    for &setting in settings.iter().filter(|_| settings.len() > 1) {
        let record = fit(name, setting, options.trial_epochs, &mut data, options)?.1;
        let loss = record.best().0;
        facts.push((
            "LossComparison",
            format!("{setting}: validation loss {loss:.4} in {:.0} seconds", record.seconds),
        ));
        best = if loss < best.0 { (loss, setting) } else { best };
    }
    let (net, record) = fit(name, best.1, options.epochs, &mut data, options)?;
    facts.push((
        "Validation loss",
        format!("{:.4} with {}, on one puzzle in {VALIDATION_STRIDE}", record.best().0, best.1),
    ));
    let first_layers = match family {
        Family::Convolutional => {
            "Two convolutions are summed over the move's squares, the opponent's king and each side's pieces"
        }
        Family::Flat => "One fully connected layer reads them all",
    };
    let summary = format!(
        "Says whether a move is the one good move, from 13 planes of the position after it, 7 of the move and 7 of \
        attacks. {first_layers}; dense layers of 128 and 32 follow."
    );
    let card = Card { model: name, summary, facts, test: bench::move_accuracy };
    card.publish(&train::compressible(&net.weights)?.to_bytes(name)?, &record, &options.common)
}
