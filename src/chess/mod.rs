//! Positions, games and scores; FEN and PGN in and out; other sites' exports; ratings; attack facts.

pub mod activity;
pub mod attacks;
pub mod diagram;
pub mod exchange;
pub mod fen;
mod game;
pub mod import;
pub mod notation;
pub mod openings;
mod outcome;
pub mod pgn;
pub mod random;
pub mod rating;
mod score;
mod warning;
pub mod wdl;
mod wording;

pub use game::{Game, position_after, positions_along};
pub use notation::{Line, MoveText};
pub use outcome::{Outcome, Side, Status};
pub use score::{Score, WIN_SLOPE, win_percent};
pub use warning::Warning;
pub use wording::{excerpt, role_name};
