//! `kibitz train peers`: how players of each rating play, from Lichess's rapid games.
//!
//! Lichess's evaluations give accuracy and errors for tens of thousands of games, but by another engine and without
//! causes. So Kibitz reviews a sample of the same games. The sample gives the factor from Lichess's figures to its
//! own, and the share of errors that each theme and motif has.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use shakmaty::{ByColor, Chess, Color, Position};

use super::{files, parallel_coach::ParallelCoach};
use crate::{
    chess::{
        Score,
        pgn::{PgnGame, Speed},
        rating::RatingScale,
    },
    coach::{
        self, Budget, ByPhase, Phase,
        arithmetic::{self, Judgment, MoveFigures, START_SCORE},
        players::{
            figures::{Figure, Metric, Tally, Topic},
            peers::{PeerRow, PeerTable},
            statistics::{Sums, Z_95},
        },
        report::{FaultFacts, GameFacts, Moment, Play},
        review, round_to,
    },
    engines::ModelOptions,
    service::reviews::DEFAULT_NODES,
};

const BAND_WIDTH: i64 = 200;
const LEAST_GAMES_IN_BAND: usize = 200;
/// The sample is spread evenly over the ratings below, between and above these.
const STRATA: [i64; 4] = [1_200, 1_500, 1_800, 2_100];
/// A rating takes its shares of causes from this part of the sampled players, the nearest to it.
const NEIGHBOURS: f64 = 0.6;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Lichess games with [%eval] comments, plain or zstd
    #[arg(long)]
    games: PathBuf,
    /// How many of them Kibitz reviews
    #[arg(long, default_value_t = 500, value_parser = crate::positive)]
    reviewed: usize,
    /// Nodes for a position in those reviews
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// Keeps each review's findings, so that a run can be resumed or extended
    #[arg(long, default_value = "target/peers")]
    work: PathBuf,
    /// Where the table goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

/// One side of a game, as Lichess's evaluations tell it.
struct Evaluated {
    rating: i64,
    tally: Tally,
}

/// The same side with Kibitz's review beside it.
struct Sampled<'a> {
    lichess: &'a Evaluated,
    ours: Tally,
}

pub fn train(options: &Options) -> Result<()> {
    let (mut bands, mut sample) = (BTreeMap::<i64, Tally>::new(), Vec::new());
    let mut taken = [0; STRATA.len() + 1];
    for game in files::games(&options.games)? {
        let game = game?;
        let Some(sides) = evaluated(&game) else { continue };
        for side in &sides {
            bands
                .entry((side.rating + BAND_WIDTH / 2) / BAND_WIDTH * BAND_WIDTH)
                .or_default()
                .add(&side.tally);
        }
        let stratum = STRATA.partition_point(|&bound| bound <= sides[0].rating);
        if taken[stratum] < options.reviewed.div_ceil(taken.len()) {
            taken[stratum] += 1;
            sample.push((game, sides));
        }
    }
    bands.retain(|_, tally| tally.games() >= LEAST_GAMES_IN_BAND);
    ensure!(
        !bands.is_empty(),
        "no rating has {LEAST_GAMES_IN_BAND} rapid games with evaluations in {}",
        options.games.display()
    );

    let reviews = review_all(&sample, options)?;
    let sides = sample.iter().flat_map(|(_, sides)| sides).zip(reviews.iter().flatten());
    let sampled: Vec<_> =
        sides.map(|(lichess, facts)| Sampled { lichess, ours: Tally::of_game(facts) }).collect();
    let figures: BTreeSet<Figure> =
        sampled.iter().flat_map(|side| side.ours.figures()).map(|(figure, _)| figure).collect();
    let row = |figure: Figure| {
        let cells = bands.iter().map(|(&rating, band)| cell(figure, rating, band, &sampled));
        let cells = cells.map(|cell| cell.map(|(value, error)| (round_to(value, 3), round_to(error, 3))));
        let (values, standard_errors) = cells.collect::<Option<_>>()?;
        Some(PeerRow { figure, values, standard_errors })
    };
    let table = PeerTable {
        ratings: bands.keys().copied().collect(),
        games: bands.values().map(Tally::games).collect(),
        reviewed_games: sample.len(),
        nodes: options.nodes,
        rows: figures.into_iter().filter_map(row).collect(),
    };
    for (name, figure) in [("accuracy lost", Figure::ACCURACY), ("errors", Figure::ERRORS)] {
        let factor = calibration(figure, &sampled);
        println!(
            "{name}: Kibitz counts {:.3} ± {:.3} times Lichess's",
            factor.ratio(),
            factor.standard_error()
        );
    }
    println!("{} sides of games, and {} games reviewed", table.games.iter().sum::<usize>(), sample.len());
    files::write(
        &options.out.join("peers.json"),
        serde_json::to_string(&table)?.replace("{\"metric", "\n{\"metric") + "\n",
    )
}

/// White and Black, of a rated rapid game that is evaluated to its end.
fn evaluated(pgn: &PgnGame) -> Option<[Evaluated; 2]> {
    if pgn.header().speed() != Some(Speed::Rapid) || pgn.start != Chess::new() {
        return None;
    }
    let positions = pgn.to_game().positions();
    let after_each = pgn.main_line.nodes.iter().zip(&positions[1..]).map(|(node, position)| {
        if position.is_checkmate() { Some(Score::Mate(-1).for_side(position.turn())) } else { node.eval() }
    });
    let scores: Vec<Score> = std::iter::once(Some(START_SCORE)).chain(after_each).collect::<Option<_>>()?;
    let figures = arithmetic::move_figures(&scores, Color::White, positions.last()?.is_checkmate());
    let phases = positions.iter().scan(Phase::Opening, |phase, position| {
        *phase = Phase::of(position.board()).max(*phase);
        Some(*phase)
    });
    let moves: Vec<(usize, (MoveFigures, Phase))> = figures.into_iter().zip(phases).enumerate().collect();

    let side = |color: Color| {
        let own = || moves.iter().filter(move |(_, (figures, _))| figures.mover == color);
        let play = |only: Option<Phase>| {
            let within = own().filter(|(_, (_, phase))| only.is_none_or(|only| only == *phase));
            let figures: Vec<MoveFigures> = within.map(|(_, (figures, _))| *figures).collect();
            Some(Play { moves: figures.len(), accuracy: arithmetic::accuracy(&figures)? })
        };
        let error = |&(index, (_, phase)): &(usize, (MoveFigures, Phase))| {
            let (before, after) = (scores[index].for_side(color), scores[index + 1].for_side(color));
            let at = Moment { ply: index + 1, cost: before.win_percent() - after.win_percent() };
            let is_error = arithmetic::judge(before, after) >= Some(Judgment::Mistake);
            is_error.then_some(FaultFacts { at, phase, is_error, is_hurried: false, cause: None })
        };
        let facts = GameFacts {
            side: color.into(),
            overall: play(None)?,
            phases: ByPhase::new_with(|phase| play(Some(phase))),
            slips: own().filter_map(error).collect(),
            opening: None,
            winning: None,
            lost: None,
            clock: None,
        };
        let rating = pgn.header().rating(color, RatingScale::LichessRapid)?.lichess_rapid;
        Some(Evaluated { rating, tally: Tally::of_game(&facts) })
    };
    Some([side(Color::White)?, side(Color::Black)?])
}

fn review_all(sample: &[(PgnGame, [Evaluated; 2])], options: &Options) -> Result<Vec<[GameFacts; 2]>> {
    let parallel = ParallelCoach::open(&options.models)?;
    let engine = &parallel.models.engine;
    let folder = options.work.join(format!("{}-{}-{}", engine.fingerprint, coach::VERSION, options.nodes));
    parallel.analyse(sample, Budget::nodes(options.nodes), |(pgn, _), analyst| {
        let path = folder.join(format!("{}.json", pgn.moves_key()));
        if !path.exists() {
            let review =
                review::review_game(&pgn.to_game(), ByColor::default(), engine.clone(), analyst, |_| {})?;
            let facts = [Color::White, Color::Black].map(|color| GameFacts::of(&review.game, color));
            files::write(&path, serde_json::to_vec(&facts)?)?;
        }
        serde_json::from_slice(&fs::read(&path)?).with_context(|| format!("cannot read {}", path.display()))
    })
}

/// Accuracy is scaled by what it lacks of 100, like the figures that count errors. This is its own inverse.
fn shortfall(figure: Figure, value: f64) -> f64 {
    if figure.metric == Metric::Accuracy { 100.0 - value } else { value }
}

/// Kibitz's amounts over Lichess's.
fn calibration(figure: Figure, sampled: &[Sampled]) -> Sums {
    let amount = |tally: &Tally| Some(shortfall(figure, tally.get(figure)?.amount));
    sampled
        .iter()
        .filter_map(|side| Some(Sums::of_game(amount(&side.ours)?, amount(&side.lichess.tally)?)))
        .sum()
}

/// A figure's value at one rating, and its standard error.
fn cell(figure: Figure, rating: i64, band: &Tally, sampled: &[Sampled]) -> Option<(f64, f64)> {
    let product =
        |(a, a_error): (f64, f64), (b, b_error): (f64, f64)| (a * b, (a * b_error).hypot(b * a_error));
    if !figure.topic.is_cause() {
        let (lichess, factor) = (band.get(figure)?, calibration(figure, sampled));
        let level =
            (shortfall(figure, figure.scale() * lichess.ratio()), figure.scale() * lichess.standard_error());
        let (value, error) = product(level, (factor.ratio(), factor.standard_error()));
        return value.is_finite().then_some((shortfall(figure, value), error));
    }
    let whole = Figure::new(figure.metric, Topic::WHOLE);
    let mut nearest: Vec<_> = sampled.iter().collect();
    nearest.sort_by_key(|side| side.lichess.rating.abs_diff(rating));
    nearest.truncate((NEIGHBOURS * sampled.len() as f64).ceil() as usize);
    let part =
        |side: &&Sampled| Some(Sums::of_game(side.ours.get(figure)?.amount, side.ours.get(whole)?.amount));
    let percent = figure.estimate(nearest.iter().filter_map(part).sum());
    let share = (percent.value / 100.0, (percent.interval[1] - percent.interval[0]) / (2.0 * Z_95 * 100.0));
    Some(product(cell(whole, rating, band, sampled)?, share)).filter(|(value, _)| value.is_finite())
}
