//! Seeded random games, for tests and benchmarks.

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Board, CastlingMode, Chess, Move, Position, Setup};

use super::Game;

const PLIES: usize = 160;

pub fn chess960_start(rng: &mut impl Rng) -> Chess {
    let board = Board::chess960(rng.random_range(0..960));
    let setup = Setup { castling_rights: board.rooks(), board, ..Setup::empty() };
    setup.position(CastlingMode::Chess960).expect("every Chess960 start is legal")
}

/// Half of them are Chess960. Castling and en passant are taken far more often than chance would have it.
pub fn game(rng: &mut impl Rng, plies: usize) -> Game {
    let mut game = Game::new(if rng.random() { chess960_start(rng) } else { Chess::new() });
    for _ in 0..plies {
        let appeal = |m: &Move| if m.is_castle() || m.is_en_passant() { 30 } else { 1 };
        let Ok(&m) = game.position().legal_moves().choose_weighted(rng, appeal) else { break };
        game.play(m);
    }
    game
}

/// The positions of one game after another.
pub fn positions(seed: u64, count: usize) -> Vec<Chess> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(|| game(&mut rng, PLIES)).flat_map(|game| game.positions()).take(count).collect()
}
