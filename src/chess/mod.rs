//! Positions, games and scores; FEN and PGN in and out; attack facts.

pub mod activity;
pub mod attacks;
pub mod diagram;
pub mod exchange;
pub mod fen;
mod game;
pub mod notation;
pub mod openings;
mod outcome;
pub mod pgn;
pub mod random;
mod score;
mod warning;
mod wording;

pub use game::{Game, positions_along};
pub use notation::{Line, MoveText};
pub use outcome::{Outcome, Side, Status};
pub use score::{Score, WIN_SLOPE, win_percent};
pub use warning::Warning;
pub use wording::{excerpt, role_name};
