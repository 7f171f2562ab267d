//! A line as far as the point where it settles.

use shakmaty::{Chess, Color, Move, Position};

use crate::chess::{exchange, positions_along};

/// A line is followed this far, and then for as long as its captures and checks go on.
const LEAST_PLIES: usize = 6;
const MOST_PLIES: usize = 14;

pub struct SettledLine {
    pub moves: Vec<Move>,
    /// One more than `moves`.
    pub positions: Vec<Chess>,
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
            let takes_back = |m: &Move| {
                ply > 0
                    && m.to() == line[ply - 1].to()
                    && exchange::gain(position.board(), position.turn(), *m) > 0
            };
            match line.get(ply) {
                Some(&next) => exchange::immediate_gain(next) == 0 && !position.is_check(),
                None => !position.legal_moves().iter().any(takes_back),
            }
        };
        let reach = line.len().min(MOST_PLIES);
        let calm = (least..=reach).find(is_calm).or_else(|| (1..=reach).rfind(is_calm));
        let length = calm.unwrap_or(reach);
        positions.truncate(length + 1);
        Self { moves: line[..length].to_vec(), positions }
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
