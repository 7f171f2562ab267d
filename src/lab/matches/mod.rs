//! Engines against each other: paired games, round robins, Elo and SPRT.

mod game;
mod rating;

use std::{
    fs::File,
    io::Write,
    path::PathBuf,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use anyhow::{Context, Result, ensure};
use game::Played;
pub use game::{MatchEngine, Pace};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rating::Sprt;
pub use rating::{Pairs, Rating};
use shakmaty::{Chess, Color};

use super::{epd, progress, uci_client::EngineSpec};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Two engines for a match, more for a round robin, each as PROGRAM[,OPTION=VALUE...]; `kibitz` is this one
    #[arg(num_args = 2.., required = true)]
    pub engines: Vec<EngineSpec>,
    /// An EPD or FEN file; each opening is played with both colours
    #[arg(long)]
    pub openings: PathBuf,
    /// Games for each pair of engines
    #[arg(long, default_value_t = 100, value_parser = crate::positive)]
    pub games: usize,
    #[command(flatten)]
    pub pace: Pace,
    /// Games at once
    #[arg(long, default_value_t = 1, value_parser = crate::positive)]
    pub concurrency: usize,
    /// Play every game to its end, even when both engines agree on the result
    #[arg(long)]
    pub no_adjudication: bool,
    /// Stop once the first engine is shown to be ELO0 or ELO1 stronger, at 5% error
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// Append the games to this file
    #[arg(long)]
    pub pgn: Option<PathBuf>,
    /// Chooses the openings
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// The games between two engines, from the first one's side.
pub struct Pairing {
    pub engines: [usize; 2],
    pub pairs: Pairs,
}

pub struct Results {
    pub encounters: Vec<Pairing>,
    /// Games lost by hanging, dying, an illegal move or the clock.
    pub forfeits: Vec<String>,
    pub sprt_verdict: Option<String>,
}

impl Results {
    pub fn ratings(&self, engines: usize) -> Vec<Rating> {
        rating::fit(engines, &self.encounters)
    }
}

pub fn play(options: &Options) -> Result<Results> {
    ensure!(options.sprt.is_none() || options.engines.len() == 2, "--sprt compares exactly two engines");
    let mut openings: Vec<Chess> =
        epd::read(&options.openings)?.into_iter().map(|record| record.position).collect();
    openings.shuffle(&mut ChaCha8Rng::seed_from_u64(options.seed));
    let count = options.engines.len();
    let seats: Vec<[usize; 2]> =
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect();
    let pairs_each = options.games.div_ceil(2);
    let total = seats.len() * pairs_each;
    let open_pgn =
        |path| File::options().create(true).append(true).open(path).context("cannot open the PGN file");
    let mut pgn = options.pgn.as_ref().map(open_pgn).transpose()?;

    let encounters = seats.iter().map(|&engines| Pairing { engines, pairs: Pairs::default() }).collect();
    let mut results = Results { encounters, forfeits: Vec::new(), sprt_verdict: None };
    let (next, bar) = (AtomicUsize::new(0), progress::bar("games", Some(2 * total as u64)));
    thread::scope(|scope| {
        // Dropped on any return, which ends the tables after their current pair.
        let (finished, arrivals) = mpsc::channel();
        for _ in 0..options.concurrency {
            let (finished, next, seats, openings) = (finished.clone(), &next, &seats, &openings);
            scope.spawn(move || {
                let mut players: Vec<MatchEngine> = options.engines.iter().map(MatchEngine::new).collect();
                for pair in
                    std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&pair| pair < total)
                {
                    let games = play_pair(
                        &mut players,
                        seats[pair / pairs_each],
                        &openings[pair % openings.len()],
                        options,
                    );
                    if finished.send((pair / pairs_each, games)).is_err() {
                        return;
                    }
                }
            });
        }
        drop(finished);
        for (encounter, games) in arrivals {
            let games = games?;
            let pairs = &mut results.encounters[encounter].pairs;
            pairs.add([games[0].half_points(Color::White), games[1].half_points(Color::Black)]);
            bar.set_message(pairs.to_string());
            bar.inc(2);
            if bar.is_hidden() && count == 2 && bar.position().is_multiple_of(50) {
                eprintln!("{pairs}");
            }
            results.sprt_verdict = options.sprt.and_then(|test| test.verdict(pairs));
            for game in games {
                pgn.as_mut().map_or(Ok(()), |file| writeln!(file, "{}", game.pgn))?;
                results.forfeits.extend(game.forfeit.inspect(|forfeit| progress::report(&bar, forfeit)));
            }
            if results.sprt_verdict.is_some() {
                break;
            }
        }
        bar.finish_and_clear();
        Ok(results)
    })
}

fn play_pair(
    players: &mut [MatchEngine],
    seats: [usize; 2],
    opening: &Chess,
    options: &Options,
) -> Result<[Played; 2]> {
    players
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| !seats.contains(index))
        .for_each(|(_, player)| player.rest());
    let [first, second] = players.get_disjoint_mut(seats)?;
    both_colours(first, second, opening, &options.pace, !options.no_adjudication)
}

fn both_colours(
    first: &mut MatchEngine,
    second: &mut MatchEngine,
    opening: &Chess,
    pace: &Pace,
    adjudicate: bool,
) -> Result<[Played; 2]> {
    Ok([
        game::play(first, second, opening, pace, adjudicate)?,
        game::play(second, first, opening, pace, adjudicate)?,
    ])
}

/// The first engine's wins less its losses, in one opening played with both colours.
pub fn lead_in_pair([first, second]: &mut [MatchEngine; 2], opening: &Chess, pace: &Pace) -> Result<f64> {
    let [as_white, as_black] = both_colours(first, second, opening, pace, true)?;
    Ok((as_white.half_points(Color::White) + as_black.half_points(Color::Black)) as f64 - 2.0)
}
