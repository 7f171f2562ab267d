//! Proves by the rules alone that a king cannot get out of a run of checks.

use shakmaty::{Chess, Move, Position};

use crate::chess::{Game, position_after};

const MOST_CHECKS: usize = 6;
const MOST_POSITIONS: usize = 2_000;

/// The line from `check` to a repetition, against the defence that puts it off longest.
pub fn forced(position: &Chess, check: Move) -> Option<Vec<Move>> {
    let mut hunt = Hunt { path: Vec::new(), positions_left: MOST_POSITIONS };
    (2..=MOST_CHECKS).find_map(|checks| hunt.after_check(position, check, checks))
}

struct Hunt {
    /// The positions on the way here in which the checking side was to move.
    path: Vec<u64>,
    positions_left: usize,
}

impl Hunt {
    fn repetition_from(&mut self, position: &Chess, checks: usize) -> Option<Vec<Move>> {
        if self.path.contains(&Game::hash_of(position)) {
            return Some(Vec::new());
        }
        self.positions_left = self.positions_left.checked_sub(1).filter(|_| checks > 0)?;
        position.legal_moves().into_iter().find_map(|m| self.after_check(position, m, checks))
    }

    fn after_check(&mut self, position: &Chess, check: Move, checks: usize) -> Option<Vec<Move>> {
        let checked = Some(position_after(position, &[check])).filter(Position::is_check)?;
        self.path.push(Game::hash_of(position));
        let line_of = |reply: Move| {
            let rest = self.repetition_from(&position_after(&checked, &[reply]), checks - 1)?;
            Some([&[check, reply], &rest[..]].concat())
        };
        let lines: Option<Vec<_>> = checked.legal_moves().into_iter().map(line_of).collect();
        self.path.pop();
        // A reply that walks into mate is no way out either.
        Some(lines?.into_iter().max_by_key(Vec::len).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{fen, notation};

    fn plies(position: &str, check: &str) -> Option<usize> {
        let position = fen::position(position);
        forced(&position, notation::parse_move(&position, check).unwrap()).map(|line| line.len())
    }

    #[test]
    fn checks_are_perpetual_only_if_the_king_cannot_walk_away() {
        assert_eq!(plies("6k1/6p1/8/7Q/8/8/qr6/6K1 w - -", "Qe8+"), Some(4));
        assert_eq!(plies("8/8/1k6/5p2/4rP2/8/5K2/R7 b - -", "Rxf4+"), None);
    }
}
