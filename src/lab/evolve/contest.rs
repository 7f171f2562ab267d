//! `kibitz train classic`: many runs of each optimiser, a round robin, and a final that picks what is shipped.

use std::{fmt::Write, path::PathBuf};

use anyhow::{Result, anyhow};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    POSITIONS,
    algorithm::{Algorithm, Run, Stopping},
    choices::{self, Choices},
    optimiser::POPULATION,
    scale::ReferencePositions,
};
use crate::{
    eval::classic::{NAME, TERMS, Weights},
    lab::{
        files,
        matches::{self, Pace, Rating},
        train,
        uci_client::EngineSpec,
    },
};

const TEST_POSITIONS: usize = 20_000;
/// Evolved weights in the final, where the hand-set and the random ones join them.
const FINALISTS: usize = 3;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The games that every optimiser runs on --runs times
    #[arg(long)]
    games: PathBuf,
    /// Other games, for one more run of each
    #[arg(long)]
    other_games: Option<PathBuf>,
    /// Games on which agreement is reported; they choose nothing
    #[arg(long)]
    test_games: PathBuf,
    /// Games with [%eval] comments to fit the scale on
    #[arg(long)]
    scale_games: Option<PathBuf>,
    /// An EPD file
    #[arg(long)]
    openings: PathBuf,
    #[arg(long, default_value_t = 10, value_parser = crate::positive)]
    runs: usize,
    /// Every run has this many
    #[arg(long, default_value_t = 120, value_parser = crate::positive)]
    generations: usize,
    /// For each move
    #[arg(long, default_value_t = 1_000)]
    nodes: u64,
    /// For each pair in the final; in the round robin it is two
    #[arg(long, default_value_t = 60, value_parser = crate::positive)]
    final_games: usize,
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[arg(long, default_value = "lab-data")]
    work_dir: PathBuf,
    /// A line for the card that credits the data
    #[arg(long)]
    credit: Option<String>,
}

struct Entrant {
    name: String,
    /// Its row in the summary.
    group: String,
    weights: Weights,
    run: Option<(Algorithm, Run)>,
}

fn breed(options: &Options) -> Result<Vec<Entrant>> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let drawn = choices::draw(&options.games, POSITIONS, &mut rng)?;
    let yardstick = ReferencePositions::new(options.scale_games.as_deref(), &drawn)?;
    let mut sources = vec![(&options.games, Choices::new(&drawn), options.runs)];
    if let Some(path) = &options.other_games {
        sources.push((path, Choices::new(&choices::draw(path, POSITIONS, &mut rng)?), 1));
    }
    let mut entrants = Vec::new();
    let stopping = Stopping { generations: options.generations, patience: usize::MAX };
    for (path, choices, runs) in sources {
        for (algorithm, seed) in
            Algorithm::ALL.into_iter().flat_map(|algorithm| (1..=runs).map(move |seed| (algorithm, seed)))
        {
            let run = super::evolve(algorithm, &choices, seed as u64, stopping)?;
            let group = format!("{} on {}", algorithm.name(), files::stem(path));
            let weights = yardstick.fit(&run.best.genome);
            entrants.push(Entrant {
                name: format!("{group}, seed {seed}"),
                group,
                weights,
                run: Some((algorithm, run)),
            });
        }
    }
    for (name, values) in [
        ("hand-set", Weights::by_hand().values),
        ("random", TERMS.map(|term| rng.random_range(0..=term.most()))),
    ] {
        entrants.push(Entrant {
            name: name.to_owned(),
            group: name.to_owned(),
            weights: yardstick.fit(&values),
            run: None,
        });
    }
    Ok(entrants)
}

fn round_robin(entrants: &[&Entrant], games: usize, options: &Options) -> Result<Vec<Rating>> {
    let engine = |entrant: &&Entrant| {
        let folder = options.work_dir.join(NAME).join(entrant.name.replace(", ", "-").replace(' ', "-"));
        files::write(&folder.join("classic.json"), entrant.weights.to_json())?;
        let mut spec: EngineSpec =
            format!("kibitz,Model={NAME},Hash=1").parse().map_err(|cause| anyhow!("{cause}"))?;
        spec.args.extend(["--models-dir".to_owned(), folder.display().to_string()]);
        Ok(EngineSpec { name: entrant.name.clone(), ..spec })
    };
    let results = matches::play(&matches::Options {
        engines: entrants.iter().map(engine).collect::<Result<_>>()?,
        openings: options.openings.clone(),
        games,
        pace: Pace { nodes: Some(options.nodes), ..Pace::default() },
        concurrency: rayon::current_num_threads(),
        no_adjudication: false,
        sprt: None,
        pgn: None,
        seed: games as u64,
    })?;
    Ok(results.ratings(entrants.len()))
}

/// The mean, and the standard deviation where there are several values.
fn spread(values: &[f64], decimals: usize) -> String {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    match values.len() {
        0 => String::new(),
        1 => format!("{mean:.decimals$}"),
        _ => format!("{mean:.decimals$} ± {deviation:.decimals$}"),
    }
}

pub fn train(options: &Options) -> Result<()> {
    let test =
        Choices::new(&choices::draw(&options.test_games, TEST_POSITIONS, &mut ChaCha8Rng::seed_from_u64(1))?);
    let entrants = breed(options)?;
    let field: Vec<&Entrant> = entrants.iter().collect();
    let mut rated: Vec<(&Entrant, Rating)> =
        field.iter().copied().zip(round_robin(&field, 2, options)?).collect();

    let mut tables = String::from(
        "| Weights | Runs | Test moves predicted, % | Seconds a run | Elo |\n|---|---|---|---|---|\n",
    );
    for group in rated.chunk_by(|a, b| a.0.group == b.0.group) {
        let agreements: Vec<_> =
            group.iter().map(|(entrant, _)| test.agreement(&entrant.weights.values)).collect();
        let seconds: Vec<_> =
            group.iter().filter_map(|(entrant, _)| Some(entrant.run.as_ref()?.1.seconds)).collect();
        let elos: Vec<_> = group.iter().map(|(_, rating)| rating.elo).collect();
        writeln!(
            tables,
            "| {} | {} | {} | {} | {} |",
            group[0].0.group,
            seconds.len(),
            spread(&agreements, 1),
            spread(&seconds, 1),
            spread(&elos, 0)
        )?;
    }

    rated.sort_by(|a, b| b.1.elo.total_cmp(&a.1.elo));
    let (evolved, given): (Vec<&Entrant>, Vec<&Entrant>) =
        rated.iter().map(|(entrant, _)| *entrant).partition(|entrant| entrant.run.is_some());
    let finalists: Vec<&Entrant> = evolved.into_iter().take(FINALISTS).chain(given).collect();
    let mut standings: Vec<_> =
        finalists.iter().zip(round_robin(&finalists, options.final_games, options)?).collect();
    standings.sort_by(|a, b| b.1.elo.total_cmp(&a.1.elo));
    tables += "\n| Finalist | Test moves predicted, % | Elo, with its 95% margin |\n|---|---|---|\n";
    for (entrant, rating) in &standings {
        writeln!(
            tables,
            "| {} | {:.1} | {:+.0} ± {:.0} |",
            entrant.name,
            test.agreement(&entrant.weights.values),
            rating.elo,
            rating.margin
        )?;
    }
    println!("{tables}");

    let winner = standings[0].0;
    let runs =
        entrants.iter().filter_map(|entrant| entrant.run.as_ref()).take(Algorithm::ALL.len() * options.runs);
    let card = format!(
        "# {NAME}\n\nA weighted sum of {} named features. These weights ({}) won the final that followed a round robin of {} sets. \
         Each evolved set had {} fitness evaluations.\n\n{}\n\n```sh\n{}\n```\n\n![The runs]({NAME}-runs.svg)\n",
        TERMS.len(),
        winner.name,
        entrants.len(),
        options.generations * POPULATION,
        options.credit.as_deref().unwrap_or_default(),
        train::command_line(),
    );
    files::write(&options.out.join("classic.json"), winner.weights.to_json())?;
    files::write(
        &options.out.join("classic-runs.svg"),
        super::chart(runs.map(|(algorithm, run)| (*algorithm, run))),
    )?;
    files::write(&options.out.join("classic.md"), card)
}
