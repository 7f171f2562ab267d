//! Reports on students who are made of reviewed games, so that the truth about each is known.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use shakmaty::Color;

use super::{Source, percent};
use crate::{
    chess::{pgn::PgnGame, rating::RatingScale},
    coach::{
        Language,
        progress::{PlayedGame, ProgressBuilder, ProgressReport, figures::Topic, peers::Standing},
        reason::Motif,
        report::{ExamplePosition, GameFacts},
    },
    lab::{files, parallel_coach::ParallelCoach, review_cache::review_all},
    service::reviews::DEFAULT_NODES,
};

const STUDENTS: usize = 400;
const GAMES: usize = 40;
/// A made-up weakness costs this many times the usual.
const EXCESS: f64 = 3.0;
const MOTIFS: [Motif; 5] =
    [Motif::HangingPiece, Motif::IgnoredThreat, Motif::Fork, Motif::Pin, Motif::DiscoveredAttack];

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    source: Source,
    /// Pass over the first so many games
    #[arg(long, default_value_t = 0)]
    skip: usize,
    /// The games are all this player's: compare the priorities of random halves of them
    #[arg(long)]
    player: Option<String>,
    /// The review's nodes for a position
    #[arg(long, default_value_t = DEFAULT_NODES)]
    nodes: u64,
    /// A folder that keeps the reviews, so that a run can be resumed or repeated cheaply
    #[arg(long)]
    cache: PathBuf,
}

fn report<'a>(games: impl IntoIterator<Item = &'a PlayedGame>) -> ProgressReport {
    let mut builder = ProgressBuilder::new(None, 0);
    games.into_iter().for_each(|game| builder.add(None, game, &|_| ExamplePosition::default()));
    builder.finish(None, RatingScale::default(), Language::default())
}

fn print_share(name: &str, mut holds: impl FnMut() -> bool) {
    println!("{name}: {:.1}% of {STUDENTS}", percent((0..STUDENTS).filter(|_| holds()).count(), STUDENTS));
}

pub fn run(options: &Options) -> Result<()> {
    let Source { file, models, .. } = &options.source;
    let games: Vec<PgnGame> =
        files::games(file)?.skip(options.skip).take(options.source.most()).collect::<Result<_>>()?;
    let reviews =
        review_all(&Vec::from_iter(&games), options.nodes, &options.cache, &ParallelCoach::open(models)?)?;
    let mut sides = Vec::new();
    for (header, review) in games.iter().map(PgnGame::header).zip(&reviews) {
        let counts =
            |&color: &Color| options.player.is_none() || header.player(color) == options.player.as_deref();
        sides.extend(Color::ALL.into_iter().filter(counts).map(|color| PlayedGame {
            rating: header.rating(color, header.rating_scale()).map(|rating| rating.lichess_rapid),
            speed: header.speed(),
            facts: GameFacts::of(&review.game, color),
            nodes: Some(options.nodes),
            evidence: None,
        }));
    }
    ensure!(sides.len() >= 2 * GAMES, "it takes at least {} sides of games", 2 * GAMES);
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    if options.player.is_some() {
        print_share("Two halves share at least two priorities", || {
            sides.shuffle(rng);
            let (first, second) = sides.split_at(sides.len() / 2);
            let [first, second] = [report(first), report(second)].map(|report| report.priorities);
            first.iter().filter(|priority| second.iter().any(|other| other.topic == priority.topic)).count()
                >= 2
        });
        return Ok(());
    }
    for count in [10, GAMES] {
        print_share(&format!("Students of {count} random games who are told of a weakness"), || {
            let report = report(sides.choose_multiple(rng, count));
            let figures = report.peers.iter().flat_map(|peers| &peers.figures);
            figures.map(|figure| figure.standing).any(|standing| standing == Standing::Worse)
        });
    }
    for motif in MOTIFS {
        let topic = Topic { motif: Some(motif), ..Topic::WHOLE };
        let mut has_it = || {
            with_excess(&sides, topic, rng)
                .map(|games| report(games).priorities.iter().any(|priority| priority.topic == topic))
        };
        match has_it() {
            Some(_) => print_share(
                &format!(
                    "Students with three times the usual cost of {} who have it as a priority",
                    motif.as_ref()
                ),
                || has_it() == Some(true),
            ),
            None => println!("There are too few games with {} to make such students", motif.as_ref()),
        }
    }
    Ok(())
}

/// Random games, of which some are swapped for others until the topic costs [`EXCESS`] times the usual for a move.
fn with_excess<'a>(sides: &'a [PlayedGame], topic: Topic, rng: &mut impl Rng) -> Option<Vec<&'a PlayedGame>> {
    let cost = |game: &PlayedGame| {
        let errors = game.facts.iter().flat_map(GameFacts::errors);
        errors
            .filter(|error| Topic::all_of(error).any(|other| other == topic))
            .map(|error| error.at.cost)
            .sum::<f64>()
    };
    let rate = |games: &[&PlayedGame]| {
        let moves: usize = games.iter().filter_map(|game| Some(game.facts.as_ref()?.overall.moves)).sum();
        games.iter().map(|game| cost(game)).sum::<f64>() / moves as f64
    };
    let mut games = Vec::from_iter(sides);
    let wanted = EXCESS * rate(&games);
    games.shuffle(rng);
    let (student, others) = games.split_at_mut(GAMES);
    let mut others = others.iter().filter(|game| cost(game) > 0.0);
    while rate(student) < wanted {
        let (other, cheapest) =
            (*others.next()?, student.iter_mut().min_by(|a, b| cost(a).total_cmp(&cost(b)))?);
        if cost(other) > cost(cheapest) {
            *cheapest = other;
        }
    }
    Some(student.to_vec())
}
