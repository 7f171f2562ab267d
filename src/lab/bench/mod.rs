//! `kibitz bench`: the measurements behind every published figure.

mod batches;
mod choices;
mod coaching;
mod endings;
mod evaluation;
mod human;
mod priorities;
mod reasons;
mod review;
mod solving;
pub mod sparring;
mod speed;
mod verdicts;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use choices::{move_accuracy, pair_accuracy, test_pairs};
pub use evaluation::static_error;
pub use human::human_agreement;

use super::percent;
use crate::{engines::ModelOptions, nets::deepchess};

/// Earlier plies are left out of figures on people's moves, as is the custom.
pub const FIRST_COUNTED_PLY: usize = 10;

#[derive(Debug, clap::Subcommand)]
pub enum Suite {
    /// The search's node count, which is its signature, and its speed
    Speed(speed::Options),
    /// Count legal moves to a fixed depth
    Perft(speed::PerftOptions),
    /// Positions a second through a model's batcher, by batch size, and its agreement with the CPU
    Batches(batches::Options),
    /// Solve an EPD suite: best moves, points, mates or endgame results
    Epd(solving::EpdOptions),
    /// Solve Lichess puzzles
    Puzzles(solving::PuzzleOptions),
    /// Compare a model's scores with the [%eval] comments of a PGN file
    Scores(evaluation::ScoreOptions),
    /// How often `deepchess` tells a won game's position from a lost one's
    Pairs(Source),
    /// How well a model tells the right moves of Lichess puzzles from wrong ones
    Moves(choices::MoveOptions),
    /// How often engines choose the move that was played in a PGN file
    Agreement(solving::AgreementOptions),
    /// Repeat Lichess's verdicts from its own scores
    Arithmetic(Source),
    /// Review games that Lichess has reviewed, and compare
    Review(review::Options),
    /// Compare our reviews, and another engine's at equal CPU time, with the [%eval] comments of a PGN file
    Verdicts(verdicts::Options),
    /// How well `human` predicts the moves of a PGN file
    Human(Source),
    /// Compare the motifs of explained mistakes with Lichess's puzzle themes
    Motifs(coaching::MotifOptions),
    /// Review a PGN file and check its reasons and verdicts, with another engine as the referee
    Reasons(reasons::Options),
    /// How often a report names a false weakness, finds a real one, and says the same of two halves of a history
    Priorities(priorities::Options),
    /// Compare the concepts of ideas with the themes of the Strategic Test Suite
    Ideas(Source),
    /// Search small endings without the tables, and judge by them
    Endings(endings::Options),
    /// Have another engine check the puzzles mined from a PGN file
    Mined(coaching::MinedOptions),
    /// Compare difficulties with Lichess's puzzle ratings
    Difficulty(Source),
    /// Play the sparring partner's ratings against each other
    Sparring(human::SparringOptions),
    /// Compare the sparring partner's losses and blunders with those of real players
    Losses(sparring::LossOptions),
}

#[derive(Debug, clap::Args)]
pub struct Source {
    /// Plain or zstd
    file: PathBuf,
    /// Use only the first so many games or puzzles
    #[arg(long, value_parser = crate::positive)]
    count: Option<usize>,
    #[command(flatten)]
    models: ModelOptions,
}

impl Source {
    pub fn new(file: &Path, models_dir: &Path) -> Self {
        let models = ModelOptions { models_dir: Some(models_dir.to_owned()), ..ModelOptions::default() };
        Self { file: file.to_owned(), count: None, models }
    }

    fn most(&self) -> usize {
        self.count.unwrap_or(usize::MAX)
    }
}

pub fn run(suite: Option<&Suite>) -> Result<()> {
    match suite {
        None => speed::search(&speed::Options::default()),
        Some(Suite::Speed(options)) => speed::search(options),
        Some(Suite::Perft(options)) => speed::perft(options),
        Some(Suite::Batches(options)) => batches::run(options),
        Some(Suite::Epd(options)) => solving::epd(options),
        Some(Suite::Puzzles(options)) => solving::puzzles(options),
        Some(Suite::Scores(options)) => evaluation::scores(options),
        Some(Suite::Pairs(source)) => pair_accuracy(source, deepchess::NAME).map(print),
        Some(Suite::Moves(options)) => move_accuracy(&options.source, &options.model).map(print),
        Some(Suite::Agreement(options)) => solving::agreement(options),
        Some(Suite::Arithmetic(source)) => review::arithmetic(source),
        Some(Suite::Review(options)) => review::compare(options),
        Some(Suite::Verdicts(options)) => verdicts::run(options),
        Some(Suite::Human(source)) => human::predictions(source),
        Some(Suite::Motifs(options)) => coaching::motifs(options),
        Some(Suite::Reasons(options)) => reasons::run(options),
        Some(Suite::Priorities(options)) => priorities::run(options),
        Some(Suite::Ideas(source)) => reasons::ideas::run(source),
        Some(Suite::Endings(options)) => endings::run(options),
        Some(Suite::Mined(options)) => coaching::mined(options),
        Some(Suite::Difficulty(source)) => coaching::difficulty(source),
        Some(Suite::Sparring(options)) => human::sparring(options),
        Some(Suite::Losses(options)) => sparring::losses(options),
    }
}

fn print(figures: String) {
    println!("{figures}");
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// Our findings against someone else's.
#[derive(Clone, Copy, Default)]
struct Overlap {
    ours: usize,
    theirs: usize,
    both: usize,
}

impl Overlap {
    fn of(findings: impl IntoIterator<Item = (bool, bool)>) -> Self {
        findings.into_iter().fold(Self::default(), |sum, (ours, theirs)| Self {
            ours: sum.ours + usize::from(ours),
            theirs: sum.theirs + usize::from(theirs),
            both: sum.both + usize::from(ours && theirs),
        })
    }

    fn f1(self) -> f64 {
        percent(2 * self.both, self.ours + self.theirs) / 100.0
    }
}

impl std::fmt::Display for Overlap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [precision, recall] = [self.ours, self.theirs].map(|whole| percent(self.both, whole) / 100.0);
        write!(f, "F1 {:.3}, precision {precision:.3}, recall {recall:.3}, of {}", self.f1(), self.theirs)
    }
}
