//! `kibitz train human-judge`.

mod notes;
mod pass;

use std::{ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use candle_core::Tensor;
use notes::Notes;
use pass::Piece;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shakmaty::Position;

use super::{
    BARE_STRIDE,
    data::{Example, Library},
    is_wanted, split, total_loss,
};
use crate::{
    digest::fingerprint,
    lab::{
        bench::{self, mean},
        files,
        train::{self, Card, CommonOptions, Gradients, Parameters, Schedule, Trainee},
    },
    nets::{
        device,
        human::{
            Encoded, Human,
            judge::{self, Case, Judge, LastTurn, MOST_POSITIONS, NAME, Opinion},
        },
        own_kernels::has_own_kernels,
    },
};

/// Positions that one thread takes at a time: few enough for their layers to stay in its cache.
const PIECE: usize = 128;
/// One example in this many shows the last move alone, as a puzzle does.
const PUZZLE_STRIDE: usize = 37;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The --games of `kibitz train human`
    #[arg(long, num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    /// The most positions to take from them. Each takes about 200 bytes of memory and of disk
    #[arg(long, default_value_t = 20_000_000)]
    positions: usize,
    /// Games that are mixed into the first epoch only: masters' games, or those of few players
    #[arg(long, num_args = 1..)]
    pretrain: Vec<PathBuf>,
    /// The most positions to take from those
    #[arg(long, default_value_t = 15_000_000)]
    pretrain_positions: usize,
    /// Leave out so many of the first of those games, for `kibitz train human-reweighing --clocked`
    #[arg(long, default_value_t = 0)]
    pretrain_skip: usize,
    /// The first network, whose shortlists the judge learns to weigh
    #[arg(long, default_value = "models/human.safetensors")]
    first: PathBuf,
    #[arg(long, default_value_t = 3, value_parser = crate::positive)]
    epochs: usize,
    #[arg(long, default_value_t = 2_048, value_parser = crate::positive)]
    batch_size: usize,
    #[arg(long, default_value_t = 0.002)]
    learning_rate: f64,
    #[arg(long, default_value_t = 0.1)]
    weight_decay: f64,
    #[command(flatten)]
    common: CommonOptions,
}

struct TrainingSet {
    library: Library,
    notes: Notes,
    /// The games from this one on are those of --pretrain.
    first_atypical: u32,
}

impl TrainingSet {
    /// The first network's probabilities, and the place of the move played among them.
    fn outcome(&self, example: Example) -> (Vec<f32>, usize) {
        let (game, ply) = example.indices();
        let rated = &self.library.games[game];
        let played = rated.position_before(ply).legal_moves().iter().position(|&m| m == rated.moves[ply]);
        (self.notes.probabilities(game, ply), played.unwrap_or(0))
    }

    /// Whether the judge has a choice, and can make the right one.
    fn is_instructive(&self, example: Example) -> bool {
        let (probabilities, played) = self.outcome(example);
        let places = judge::shortlist(&probabilities);
        places.len() > 1 && places.contains(&played)
    }

    /// With at most `known` plies of history. Gives the place of the move played in the shortlist too.
    fn encode(&self, example: Example, known: usize) -> (Encoded, u32) {
        let (game, ply) = example.indices();
        let rated = &self.library.games[game];
        let recall = |ply, position| {
            (self.notes.shallow_scores(game, ply, &position), self.notes.probabilities(game, ply), position)
        };
        let last_turn = (known.min(ply) >= 2).then(|| recall(ply - 2, rated.position_before(ply - 2)));
        let (shallow_scores, probabilities, position) = recall(ply, rated.position_before(ply));
        let case = Case {
            situation: &rated.situation(&position, &rated.moves[ply.saturating_sub(known)..ply]),
            opinion: Opinion { shallow_scores: &shallow_scores, probabilities: &probabilities },
            last_turn: last_turn.as_ref().map(|(shallow_scores, probabilities, position)| LastTurn {
                position,
                opinion: Opinion { shallow_scores, probabilities },
            }),
            is_atypical: example.game >= self.first_atypical,
        };
        let played =
            judge::shortlist(&probabilities).iter().position(|&at| shallow_scores[at].m == rated.moves[ply]);
        (case.encode(), played.unwrap_or(0) as u32)
    }
}

/// The probabilities of the first network and of both, and the place of the move played.
type Outcome = ([Vec<f32>; 2], usize);

struct Trainer {
    net: Judge,
    names: Vec<String>,
    first_network: String,
    lessons: TrainingSet,
    order: Vec<Example>,
    epochs: Vec<Range<usize>>,
    validation: Vec<Example>,
}

impl Trainer {
    fn encode(&self, examples: Range<usize>) -> Result<(Encoded, Tensor)> {
        let encode = |index: usize| {
            let known = match (index % BARE_STRIDE, index % PUZZLE_STRIDE) {
                (0, _) => 0,
                (_, 0) => 1,
                _ => usize::MAX,
            };
            self.lessons.encode(self.order[index], known)
        };
        let (encoded, played): (Vec<_>, Vec<_>) =
            examples.into_par_iter().with_min_len(PIECE).map(encode).unzip();
        Ok((Encoded::join(&encoded), Tensor::new(played, self.net.weights.device())?))
    }

    fn predict(&self, examples: &[Example]) -> Result<Vec<Outcome>> {
        let encode = |&example: &Example| self.lessons.encode(example, usize::MAX).0;
        let mut predictions = Vec::new();
        for examples in examples.chunks(PIECE) {
            let shares = self.net.shares(&Vec::from_iter(examples.iter().map(encode)))?;
            for (&example, shares) in examples.iter().zip(shares) {
                let (first, played) = self.lessons.outcome(example);
                let revised = judge::revise(&first, &shares);
                predictions.push(([first, revised], played));
            }
        }
        Ok(predictions)
    }

    fn describe_validation(&self) -> Result<String> {
        let predictions = self.predict(&self.validation)?;
        let [alone, loss] = [0, 1].map(|stage| {
            mean(predictions.iter().map(|(stages, played)| -f64::from(stages[stage][*played]).ln()))
        });
        let is_hit =
            |([_, revised], played): &Outcome| revised.iter().all(|&other| other <= revised[*played]);
        let hits = 100.0 * mean(predictions.iter().map(|outcome| is_hit(outcome).into()));
        Ok(format!(
            "{hits:.1}% of moves predicted, log loss {loss:.3} against the first network's {alone:.3}, on {} positions of held-out games",
            predictions.len()
        ))
    }
}

impl Trainee for Trainer {
    fn examples(&self) -> usize {
        self.order.len()
    }

    fn identity(&self) -> String {
        self.first_network.clone()
    }

    fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.epochs.iter().for_each(|epoch| self.order[epoch.clone()].shuffle(rng));
    }

    fn loss(&self, examples: Range<usize>) -> Result<Tensor> {
        let (encoded, played) = self.encode(examples.clone())?;
        Ok((total_loss(&self.net.forward(&encoded)?, &played)? / examples.len() as f64)?)
    }

    fn learn(
        &mut self,
        batch: Range<usize>,
        parameters: &Parameters,
        gradients: &mut Gradients,
    ) -> Result<f64> {
        if !has_own_kernels(self.net.weights.device()) {
            return parameters.differentiate(&self.loss(batch)?, gradients);
        }
        let piece = |first: usize| {
            let (encoded, played) = self.encode(first..batch.end.min(first + PIECE))?;
            Piece::new(&self.net, &self.names, encoded, &played, batch.len())
        };
        let pieces = batch.clone().into_par_iter().step_by(PIECE).map(piece).collect::<Result<Vec<_>>>()?;
        pass::gather(&pieces, gradients);
        Ok(pieces.iter().map(|piece| piece.loss).sum())
    }

    /// Within the shortlists, like the training loss.
    fn validation_loss(&self) -> Result<f64> {
        let mut examples = self.validation.clone();
        examples.retain(|&example| self.lessons.is_instructive(example));
        let loss = |([first, revised], played): Outcome| {
            let total: f32 = judge::shortlist(&first).into_iter().map(|place| first[place]).sum();
            f64::from(total / revised[played]).ln()
        };
        Ok(mean(self.predict(&examples)?.into_iter().map(loss)))
    }
}

pub fn train(options: &Options) -> Result<()> {
    ensure!(options.batch_size <= MOST_POSITIONS, "--batch-size may be at most {MOST_POSITIONS}");
    let common = &options.common;
    let (device, first_file) = (device::open(common.device)?, files::read(&options.first)?);
    let (first, first_network) = (Human::read(&first_file, &device)?, fingerprint(&first_file));
    let mut library = Library::default();
    let (validation, main) = split(library.read(&options.games, options.positions)?);
    let first_atypical = library.games.len();
    let mut extra = library.read(&options.pretrain, options.pretrain_positions)?;
    extra.retain(|example| {
        is_wanted(example) && example.game as usize >= first_atypical + options.pretrain_skip
    });
    let notes = Notes::take(&library.games, &first, &first_network, &common.work_dir.join(NAME))?;
    let lessons = TrainingSet { library, notes, first_atypical: first_atypical as u32 };
    let [main, mut order]: [Vec<_>; 2] = [main, extra].map(|examples| {
        examples.into_par_iter().filter(|&example| lessons.is_instructive(example)).collect()
    });

    let pretraining = order.len();
    let end_of = |epoch| if epoch == 0 { 0 } else { pretraining + epoch * main.len() };
    let epochs = (0..options.epochs).map(|epoch| end_of(epoch)..end_of(epoch + 1)).collect();
    order.extend(main.repeat(options.epochs));
    let (mut parameters, tensors) = (Parameters::new(common.seed, &device), Judge::tensors());
    let net = Judge { weights: parameters.add_all(&tensors)? };
    let names = tensors.into_iter().map(|spec| spec.0).collect();
    let mut trainer = Trainer { net, names, first_network, lessons, order, epochs, validation };
    let schedule = Schedule {
        epochs: 1.0,
        batch_size: options.batch_size,
        learning_rate: options.learning_rate,
        weight_decay: options.weight_decay,
        patience: None,
    };
    let record = train::run(NAME, &mut trainer, &mut parameters, schedule, common)?;

    trainer.net.weights = train::compressible(&trainer.net.weights)?;
    let card = Card {
        model: NAME,
        test: bench::human_agreement,
        summary: "The second network of [`human`](human.md). It divides the probability anew among the first network's \
                  likeliest moves. It also reads the pieces around each move, both sides' checks and forks, the other candidates, \
                  and what the player passed over on their last turn."
            .to_owned(),
        facts: vec![
            ("Follows", format!("`{}`", trainer.first_network)),
            ("Data", format!("{} positions {} times, and {pretraining} more in the first epoch", main.len(), options.epochs)),
            ("Validation", trainer.describe_validation()?),
        ],
    };
    card.publish(&trainer.net.weights.to_bytes_after(&trainer.first_network, NAME)?, &record, common)
}
