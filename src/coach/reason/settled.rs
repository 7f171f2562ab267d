//! A line as far as the point where it settles.

use shakmaty::{Chess, Color, Move, Position, Role, Square};

use crate::chess::{Game, exchange, positions_along};

pub const PAWN: i32 = exchange::value(Role::Pawn);
/// What a move has changed on the board is read after this many plies, and its material after the most.
const SOON_PLIES: usize = 6;
const MOST_PLIES: usize = 15;

/// The capture on `square` that gains most in the exchange there, if any gains.
pub fn taking(position: &Chess, square: Square) -> Option<Move> {
    let worth = |m: &Move| exchange::gain(position.board(), position.turn(), *m);
    let captures = position.legal_moves().into_iter().filter(|m| m.to() == square && m.is_capture());
    captures.max_by_key(|m| (worth(m), m.promotion())).filter(|m| worth(m) > 0)
}

pub fn game_after(game: &Game, moves: &[Move]) -> Game {
    let mut end = game.clone();
    moves.iter().for_each(|&m| end.play(m));
    end
}

pub struct SettledLine {
    /// Up to the last quiet position.
    pub moves: Vec<Move>,
    /// One more than `moves`.
    pub positions: Vec<Chess>,
    /// The numbers of moves after which no capture is pending and nobody is in check. The last is the whole line.
    pub quiet: Vec<usize>,
}

impl SettledLine {
    pub fn new(start: &Chess, line: &[Move]) -> Self {
        let mut positions = positions_along(start, line);
        let is_quiet = |&ply: &usize| {
            let (position, last) = (&positions[ply], line[ply - 1]);
            let is_owed = exchange::immediate_gain(last) > 0 && taking(position, last.to()).is_some();
            let next_takes = line.get(ply).is_some_and(|&next| exchange::immediate_gain(next) > 0);
            position.is_checkmate() || !(is_owed || next_takes || position.is_check())
        };
        let reach = line.len().min(MOST_PLIES);
        let mut quiet: Vec<usize> = (1..=reach).filter(is_quiet).collect();
        // A line of nothing but checks and captures is taken as it is.
        if quiet.last().is_none_or(|&last| last < reach.min(3)) {
            quiet.push(reach);
        }
        let length = quiet[quiet.len() - 1];
        positions.truncate(length + 1);
        Self { moves: line[..length].to_vec(), positions, quiet }
    }

    pub fn end(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    /// The moves after which the line first settles, once both sides have had a few.
    pub fn first_quiet_ply(&self) -> usize {
        self.quiet.iter().copied().find(|&ply| ply >= SOON_PLIES).unwrap_or(self.moves.len())
    }

    /// The material that `color` has won after `ply` moves, in centipawns.
    pub fn gain_at(&self, ply: usize, color: Color) -> i32 {
        let balance = |ply: usize| exchange::balance(self.positions[ply].board(), color);
        balance(ply) - balance(0)
    }

    pub fn gain(&self, color: Color) -> i32 {
        self.gain_at(self.moves.len(), color)
    }

    pub fn moves_of(&self, color: Color) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().skip(usize::from(self.positions[0].turn() != color)).step_by(2)
    }
}

/// The material that the side to move has won once `line` has first settled, in centipawns.
pub fn settled_gain(start: &Chess, line: &[Move]) -> i32 {
    let settled = SettledLine::new(start, line);
    settled.gain_at(settled.first_quiet_ply(), start.turn())
}

#[cfg(test)]
mod tests {
    use shakmaty::Role;

    use super::*;
    use crate::chess::fen;

    #[test]
    fn a_pawn_takes_by_queening_and_a_step_to_the_last_rank_takes_nothing() {
        let position = fen::position("3r2k1/4P3/8/8/8/8/8/4R1K1 w - - 0 1");
        assert_eq!(taking(&position, Square::D8).and_then(Move::promotion), Some(Role::Queen));
        assert_eq!(taking(&position, Square::E8), None);
    }
}
