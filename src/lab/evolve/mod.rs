//! `kibitz tune`: evolves the weights of `classic` from a collection of games.

mod algorithm;
mod choices;
mod cma;
pub mod contest;
mod differential;
mod genetic;
mod optimiser;
mod scale;

use std::path::PathBuf;

use algorithm::{Algorithm, Run, Stopping};
use anyhow::Result;
use choices::Choices;
use optimiser::{POPULATION, Problem};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use scale::ReferencePositions;

use super::{files, plot, progress};
use crate::eval::classic::TERMS;

const POSITIONS: usize = 5_000;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[arg(long, value_enum, default_value = "de")]
    algorithm: Algorithm,
    /// A PGN file, plain or zstd, with at least 100 decisive games
    #[arg(long)]
    games: PathBuf,
    /// At most
    #[arg(long, default_value_t = 200, value_parser = crate::positive)]
    generations: usize,
    /// Stop after this many generations without a rise
    #[arg(long, default_value_t = 40, value_parser = crate::positive)]
    patience: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Games with [%eval] comments to fit the scale on; without them, nnue's scores serve
    #[arg(long)]
    scale_games: Option<PathBuf>,
    /// The weights file; the plot goes beside it
    #[arg(long, default_value = "classic.json")]
    out: PathBuf,
}

pub fn tune(options: &Options) -> Result<()> {
    let drawn = choices::draw(&options.games, POSITIONS, &mut ChaCha8Rng::seed_from_u64(options.seed))?;
    let yardstick = ReferencePositions::new(options.scale_games.as_deref(), &drawn)?;
    let stopping = Stopping { generations: options.generations, patience: options.patience };
    let run = evolve(options.algorithm, &Choices::new(&drawn), options.seed, stopping)?;
    files::write(&options.out, yardstick.fit(&run.best.genome).to_json())?;
    files::write(&options.out.with_extension("svg"), chart([(options.algorithm, &run)]))?;
    let (agreement, generations) = (run.best.fitness, run.history.len());
    println!(
        "{agreement:.1}% of {} moves predicted after {generations} generations and {:.1} s",
        drawn.len(),
        run.seconds
    );
    println!(
        "Wrote {}. Named classic.json in a --models-dir, it replaces the built-in weights.",
        options.out.display()
    );
    Ok(())
}

fn evolve(algorithm: Algorithm, choices: &Choices, seed: u64, stopping: Stopping) -> Result<Run> {
    let bar = progress::bar(algorithm.name(), Some(stopping.generations as u64));
    let problem =
        Problem { bits: &TERMS.map(|term| term.bits), fitness: &|weights| choices.agreement(weights) };
    let run = algorithm.run(problem, seed, stopping, |best| {
        bar.set_message(format!("{best:.1}%"));
        bar.inc(1);
    });
    bar.finish_and_clear();
    run
}

fn chart<'a>(runs: impl IntoIterator<Item = (Algorithm, &'a Run)>) -> String {
    let series = |(algorithm, run): (Algorithm, &Run)| plot::Series {
        name: algorithm.name(),
        points: (1..)
            .zip(&run.history)
            .map(|(generation, &best)| ((generation * POPULATION) as f64, best))
            .collect(),
    };
    plot::chart(
        "Percent of the winners' moves predicted",
        "fitness evaluations",
        &runs.into_iter().map(series).collect::<Vec<_>>(),
    )
}
