//! A line as far as the point where it settles.

use shakmaty::{Chess, Color, Move, Position, Square};

use crate::chess::{exchange, positions_along};

/// A line is followed this far, and then for as long as its captures and checks go on.
const LEAST_PLIES: usize = 6;
const MOST_PLIES: usize = 14;

/// The capture on `square` that gains most in the exchange there, if any gains.
pub fn taking(position: &Chess, square: Square) -> Option<Move> {
    let worth = |m: &Move| exchange::gain(position.board(), position.turn(), *m);
    position.legal_moves().into_iter().filter(|m| m.to() == square).max_by_key(worth).filter(|m| worth(m) > 0)
}

pub struct SettledLine {
    pub moves: Vec<Move>,
    /// One more than `moves`.
    pub positions: Vec<Chess>,
    /// The moves past the point where it settles.
    rest: Vec<Move>,
}

impl SettledLine {
    pub fn new(start: &Chess, line: &[Move]) -> Self {
        Self::settling(start, line, LEAST_PLIES)
    }

    /// As far as the last calm position.
    pub fn whole(start: &Chess, line: &[Move]) -> Self {
        Self::settling(start, line, MOST_PLIES)
    }

    fn settling(start: &Chess, line: &[Move], least: usize) -> Self {
        let mut positions = positions_along(start, line);
        let is_calm = |&ply: &usize| {
            let position = &positions[ply];
            match line.get(ply) {
                Some(&next) => exchange::immediate_gain(next) == 0 && !position.is_check(),
                None => line.last().is_none_or(|last| taking(position, last.to()).is_none()),
            }
        };
        let reach = line.len().min(MOST_PLIES);
        let calm = (least..=reach).find(is_calm).or_else(|| (1..=reach).rfind(is_calm));
        let length = calm.unwrap_or(reach);
        positions.truncate(length + 1);
        Self { moves: line[..length].to_vec(), positions, rest: line[length..].to_vec() }
    }

    /// The same line, followed as far as [`Self::whole`] would.
    pub fn continued(&self) -> Self {
        Self::whole(self.start(), &[&self.moves[..], &self.rest].concat())
    }

    pub fn start(&self) -> &Chess {
        &self.positions[0]
    }

    pub fn end(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    /// The material that `color` has won by the end, in centipawns.
    pub fn gain(&self, color: Color) -> i32 {
        exchange::balance(self.end().board(), color) - exchange::balance(self.start().board(), color)
    }

    pub fn moves_of(&self, color: Color) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().skip(usize::from(self.start().turn() != color)).step_by(2)
    }
}
