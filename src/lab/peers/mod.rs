//! `kibitz train peers`: how players of each rating play, at each speed and as a review of each effort sees it.
//!
//! Lichess's evaluations give accuracy and errors for tens of thousands of games, but by another engine and without
//! causes. So Kibitz reviews a sample of the same games. The sample gives the factor from Lichess's figures to its
//! own, the share of errors that each cause has, and what changes with less effort.

mod evaluated;
mod fit;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use fit::{Data, ReviewedSide};
use shakmaty::Color;

use super::{files, parallel_coach::ParallelCoach, review_cache::review_all};
use crate::{
    chess::pgn::Speed,
    coach::{
        progress::{
            figures::{Figure, Tally},
            peer_table::PeerTable,
        },
        report::GameFacts,
    },
    engines::ModelOptions,
    service::reviews::DEFAULT_NODES,
};

const BAND_WIDTH: i64 = 200;
const LEAST_GAMES_IN_BAND: usize = 200;
/// The sample of rapid games is spread evenly over the ratings below, between and above these.
const STRATA: [i64; 4] = [1_200, 1_500, 1_800, 2_100];
/// The sample is reviewed at these fractions of `--nodes` too.
const EFFORT_DIVISORS: [u64; 3] = [30, 6, 1];

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Lichess games with [%eval] comments, plain or zstd
    #[arg(long)]
    games: PathBuf,
    /// How many of the rapid games Kibitz reviews
    #[arg(long, default_value_t = 350, value_parser = crate::positive)]
    reviewed: usize,
    /// How many it reviews of each other speed
    #[arg(long, default_value_t = 40)]
    reviewed_by_speed: usize,
    /// Nodes for a position in those reviews
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// Keeps the reviews, so that a run can be resumed or extended
    #[arg(long, default_value = "target/reviews")]
    work: PathBuf,
    /// Where the table goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn train(options: &Options) -> Result<()> {
    let (mut data, mut sample, mut taken) = (Data::default(), Vec::new(), BTreeMap::<_, usize>::new());
    for game in files::games(&options.games)? {
        let game = game?;
        let Some(sides) = evaluated::sides(&game) else { continue };
        for side in &sides {
            let band = (side.rating + BAND_WIDTH / 2) / BAND_WIDTH * BAND_WIDTH;
            data.bands.entry((side.speed, band)).or_default().add(&side.tally);
        }
        let (stratum, wanted) = match sides[0].speed {
            Speed::Rapid => (
                STRATA.partition_point(|&bound| bound <= sides[0].rating),
                options.reviewed.div_ceil(STRATA.len() + 1),
            ),
            _ => (0, options.reviewed_by_speed),
        };
        let count = taken.entry((sides[0].speed, stratum)).or_default();
        if *count < wanted {
            *count += 1;
            sample.push((game, sides));
        }
    }
    let rapid = data
        .bands
        .iter()
        .filter(|((speed, _), tally)| *speed == Speed::Rapid && tally.games() >= LEAST_GAMES_IN_BAND);
    let (ratings, games): (Vec<i64>, Vec<usize>) =
        rapid.map(|(&(_, rating), tally)| (rating, tally.games())).unzip();
    ensure!(
        !ratings.is_empty(),
        "no rating has {LEAST_GAMES_IN_BAND} rapid games with evaluations in {}",
        options.games.display()
    );

    let efforts =
        Vec::from_iter(BTreeSet::from(EFFORT_DIVISORS.map(|divisor| (options.nodes / divisor).max(1))));
    let (parallel, pgns) =
        (ParallelCoach::open(&options.models)?, Vec::from_iter(sample.iter().map(|(pgn, _)| pgn)));
    let mut tallies = vec![Vec::new(); 2 * sample.len()];
    for &nodes in &efforts {
        let reviews = review_all(&pgns, nodes, &options.work, &parallel)?;
        let sides = reviews
            .iter()
            .flat_map(|review| [Color::White, Color::Black].map(|color| GameFacts::of(&review.game, color)));
        tallies
            .iter_mut()
            .zip(sides)
            .for_each(|(side, facts)| side.push(facts.as_ref().map(Tally::of_game).unwrap_or_default()));
    }
    let reviewed_games = sample.len();
    data.reviewed = sample
        .into_iter()
        .flat_map(|(_, sides)| sides)
        .zip(tallies)
        .map(|(lichess, ours)| ReviewedSide { lichess, ours })
        .collect();

    let figures: BTreeSet<Figure> =
        data.reviewed.iter().flat_map(|side| side.best().figures()).map(|(figure, _)| figure).collect();
    let mut table = PeerTable { ratings, games, reviewed_games, efforts, rows: Vec::new() };
    table.rows = figures.into_iter().filter_map(|figure| data.row(figure, &table)).collect();
    println!(
        "{} sides of rapid games, and {reviewed_games} games reviewed",
        table.games.iter().sum::<usize>()
    );
    files::write(
        &options.out.join("peers.json"),
        serde_json::to_string(&table)?.replace("{\"metric", "\n{\"metric") + "\n",
    )
}
