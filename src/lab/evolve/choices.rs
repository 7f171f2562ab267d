//! The fitness: how many of the winners' moves a one-ply search predicts.

use std::path::Path;

use anyhow::{Result, ensure};
use rand::{Rng, seq::SliceRandom};
use shakmaty::{Chess, Move, Position};

use crate::{
    chess::Game,
    eval::classic::{COUNT, Census, TERMS},
    lab::{files, labels::FIRST_PLY},
    nets::kernels::vectorised,
};

const LEAST_GAMES: usize = 100;
const MOST_GAMES: usize = 20_000;
const WIDTH: usize = COUNT.next_multiple_of(16);

/// The score after a move is linear in the weights, so one such row holds all that any weights need of it.
type Row = [i16; WIDTH];

/// Each position with the move that its winner chose.
pub fn draw(path: &Path, count: usize, rng: &mut impl Rng) -> Result<Vec<(Chess, Move)>> {
    let mut games: Vec<(Game, Vec<usize>)> = Vec::new();
    for pgn in files::games(path)? {
        let pgn = pgn?;
        let Some(winner) = pgn.winner() else { continue };
        let game = pgn.to_game();
        let first = FIRST_PLY + usize::from(game.start().turn() != winner);
        let mut plies: Vec<usize> = (first..game.moves().len()).step_by(2).collect();
        plies.shuffle(rng);
        games.push((game, plies));
        if games.len() == MOST_GAMES {
            break;
        }
    }
    ensure!(
        games.len() >= LEAST_GAMES,
        "{} has {} decisive games; tuning needs at least {LEAST_GAMES}",
        path.display(),
        games.len()
    );
    games.shuffle(rng);
    // One position from each game, then a second from each, and so on.
    let rounds = 0..games.iter().map(|(_, plies)| plies.len()).max().unwrap_or(0);
    let places = rounds
        .flat_map(|round| games.iter().filter_map(move |(game, plies)| Some((game, *plies.get(round)?))));
    let drawn = places.map(|(game, ply)| (game.positions().swap_remove(ply), game.moves()[ply]));
    let drawn: Vec<_> = drawn.filter(|(position, _)| is_open_choice(position)).take(count).collect();
    ensure!(!drawn.is_empty(), "the games of {} are too short to tune on", path.display());
    Ok(drawn)
}

/// With one legal move, or a mate at hand, all weights choose alike.
fn is_open_choice(position: &Chess) -> bool {
    let moves = position.legal_moves();
    moves.len() > 1
        && !moves.iter().any(|&m| position.clone().play(m).is_ok_and(|after| after.is_checkmate()))
}

pub struct Choices {
    /// For each position: the played move's row less each other move's.
    margins: Vec<Vec<Row>>,
}

fn shares_after(position: &Chess, m: Move) -> [i32; COUNT] {
    let (mover, mut after) = (position.turn(), position.clone());
    after.play_unchecked(m);
    let Census { counts, phase } = Census::of(&after);
    std::array::from_fn(|term| (counts[mover][term] - counts[!mover][term]) * TERMS[term].share(phase))
}

fn to_row(values: impl IntoIterator<Item = i32>) -> Row {
    let mut row = [0; WIDTH];
    row.iter_mut()
        .zip(values)
        .for_each(|(slot, value)| *slot = value.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
    row
}

impl Choices {
    pub fn new(drawn: &[(Chess, Move)]) -> Self {
        let margins_of = |(position, played): &(Chess, Move)| {
            let chosen = shares_after(position, *played);
            let margin = |m| {
                to_row(chosen.iter().zip(shares_after(position, m)).map(|(chosen, other)| chosen - other))
            };
            position.legal_moves().into_iter().filter(|m| m != played).map(margin).collect()
        };
        Self { margins: drawn.iter().map(margins_of).collect() }
    }

    /// The percentage of positions in which the played move scores above every other.
    pub fn agreement(&self, weights: &[i32]) -> f64 {
        let weights = to_row(weights.iter().copied());
        let predicted = vectorised(
            #[inline(always)]
            || {
                let mut predicted = 0;
                'positions: for margins in &self.margins {
                    for margin in margins {
                        if margin
                            .iter()
                            .zip(&weights)
                            .map(|(&a, &b)| i32::from(a) * i32::from(b))
                            .sum::<i32>()
                            <= 0
                        {
                            continue 'positions;
                        }
                    }
                    predicted += 1;
                }
                predicted
            },
        );
        100.0 * f64::from(predicted) / self.margins.len() as f64
    }
}
