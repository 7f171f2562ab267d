//! How like people `human` is.

use anyhow::Result;
use shakmaty::{ByColor, Color, Move, Position};

use super::{FIRST_COUNTED_PLY, Source, mean, percent};
use crate::{
    chess::{Game, pgn::PgnGame},
    coach::{Analyst, rating, sparring},
    engines::{ModelOptions, Prediction, Predictor},
    lab::{files, matches::Pairs, parallel_coach::ParallelCoach},
};

pub(super) const BANDS: [u16; 6] = [0, 1_200, 1_500, 1_800, 2_000, u16::MAX];
/// The ratings that stand for the lowest band and the highest.
const LOW: u16 = 1_000;
const HIGH: u16 = 2_200;
const CALIBRATION_BINS: usize = 10;
const SPARRING_RATINGS: [[u16; 2]; 3] = [[1_500, 1_000], [2_000, 1_500], [2_000, 1_000]];

/// One move by a rated player.
struct Guess {
    rating: u16,
    is_opening: bool,
    /// Each move's probability and whether it was played, likeliest first.
    moves: Vec<(f32, bool)>,
    log_loss: f64,
    /// For the lowest and the highest band: the log loss at the other's rating.
    crossed_log_loss: Option<f64>,
}

fn log_loss(prediction: &Prediction, played: Move) -> f64 {
    -prediction
        .iter()
        .find(|(m, _)| *m == played)
        .map_or(0.0, |&(_, probability)| f64::from(probability))
        .max(1e-9)
        .ln()
}

fn guess_game(pgn: &PgnGame, predictor: &Predictor) -> Result<Vec<Guess>> {
    let (mut game, mut guesses) = (Game::new(pgn.start.clone()), Vec::new());
    for (ply, played) in pgn.moves().enumerate() {
        if let Some(rating) =
            pgn.rating(game.position().turn()).map(|tag| rating::clamp(tag, &mut Vec::new()))
        {
            let crossed =
                [(rating < BANDS[1], HIGH), (rating >= BANDS[4], LOW)].into_iter().find(|band| band.0);
            let ratings: Vec<u16> = std::iter::once(rating).chain(crossed.map(|band| band.1)).collect();
            let predictions = predictor.predict_all_blocking(&game, &ratings)?;
            guesses.push(Guess {
                rating,
                is_opening: ply < FIRST_COUNTED_PLY,
                moves: predictions[0].iter().map(|&(m, probability)| (probability, m == played)).collect(),
                log_loss: log_loss(&predictions[0], played),
                crossed_log_loss: predictions.get(1).map(|prediction| log_loss(prediction, played)),
            });
        }
        game.play(played);
    }
    Ok(guesses)
}

fn summary(guesses: &[&Guess]) -> String {
    let agreement = percent(guesses.iter().filter(|guess| guess.moves[0].1).count(), guesses.len());
    let log_loss = mean(guesses.iter().map(|guess| guess.log_loss));
    format!("{} moves, agreement {agreement:.1}%, log loss {log_loss:.3}", guesses.len())
}

fn print_row(name: &str, guesses: &[&Guess]) {
    print!("{name:12} {}", summary(guesses));
    let crossed: Option<Vec<f64>> = guesses.iter().map(|guess| guess.crossed_log_loss).collect();
    println!(
        "{}",
        crossed.map_or(String::new(), |losses| format!(", at the other end's rating {:.3}", mean(losses)))
    );
}

fn print_calibration(name: &str, moves: impl Iterator<Item = (f32, bool)>) {
    let mut bins = [(0_u32, 0.0); CALIBRATION_BINS];
    for (probability, was_played) in moves {
        let (count, surplus) =
            &mut bins[((probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1)];
        *count += 1;
        *surplus += f64::from(probability) - f64::from(was_played);
    }
    let gaps = bins
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, surplus)| (count, 100.0 * surplus / f64::from(count)));
    let each: Vec<_> = gaps.clone().map(|(count, gap)| format!("{gap:+.1} of {count}")).collect();
    println!(
        "Calibration of {name}: mean gap {:.2} points ({})",
        mean(gaps.map(|(_, gap)| gap.abs())),
        each.join(", ")
    );
}

fn guess_all(source: &Source) -> Result<Vec<Vec<Guess>>> {
    let games = files::games(&source.file)?.take(source.most()).collect::<Result<Vec<_>>>()?;
    let parallel = ParallelCoach::open(&source.models)?;
    parallel.each(&games, |pgn| guess_game(pgn, &parallel.models.predictor))
}

/// For the card.
pub fn human_agreement(source: &Source, _model: &str) -> Result<String> {
    let guesses = guess_all(source)?;
    Ok(summary(&guesses.iter().flatten().filter(|guess| !guess.is_opening).collect::<Vec<_>>()))
}

pub fn predictions(source: &Source) -> Result<()> {
    let guesses = guess_all(source)?;
    let (opening, counted): (Vec<&Guess>, Vec<&Guess>) =
        guesses.iter().flatten().partition(|guess| guess.is_opening);
    print_row("After ply 10", &counted);
    for band in BANDS.windows(2) {
        let within: Vec<_> =
            counted.iter().copied().filter(|guess| (band[0]..band[1]).contains(&guess.rating)).collect();
        print_row(&format!("From {}", band[0]), &within);
    }
    print_row("Openings", &opening);
    print_calibration("every legal move", counted.iter().flat_map(|guess| guess.moves.iter().copied()));
    print_calibration("the likeliest move", counted.iter().map(|guess| guess.moves[0]));
    Ok(())
}

#[derive(Debug, clap::Args)]
pub struct SparringOptions {
    /// For each pair of ratings
    #[arg(long, default_value_t = 200)]
    games: u64,
    #[command(flatten)]
    models: ModelOptions,
}

/// The half points of `color`.
fn spar(ratings: ByColor<u16>, color: Color, seed: u64, analyst: &mut Analyst) -> Result<usize> {
    let mut game = Game::default();
    loop {
        let status = game.status();
        if status.outcome.is_some() || status.can_claim_draw {
            return Ok(status.winner.map_or(1, |winner| 2 * usize::from(winner == color.into())));
        }
        game.play(sparring::choose(&game, ratings[game.position().turn()], &[], seed, analyst)?);
    }
}

pub fn sparring(options: &SparringOptions) -> Result<()> {
    let (parallel, seeds) =
        (ParallelCoach::open(&options.models)?, Vec::from_iter(0..options.games.div_ceil(2)));
    for [higher, lower] in SPARRING_RATINGS {
        let results = parallel.analyse(&seeds, sparring::BUDGET, |&seed, analyst| {
            let mut play = |color| {
                spar(
                    ByColor::new_with(|side| if side == color { higher } else { lower }),
                    color,
                    seed,
                    analyst,
                )
            };
            Ok([play(Color::White)?, play(Color::Black)?])
        })?;
        let mut pairs = Pairs::default();
        results.into_iter().for_each(|pair| pairs.add(pair));
        println!("{higher} against {lower}: {pairs}");
    }
    Ok(())
}
