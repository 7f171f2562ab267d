use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, zobrist::Zobrist64};

use super::{Outcome, Status};

/// A position together with the moves that led to it.
#[derive(Clone, Debug)]
pub struct Game {
    start: Chess,
    moves: Vec<Move>,
    position: Chess,
    /// One for the start and one after each move.
    hashes: Vec<u64>,
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Chess::new())
    }
}

impl Game {
    pub fn new(start: Chess) -> Self {
        Self { hashes: vec![Self::hash_of(&start)], moves: Vec::new(), position: start.clone(), start }
    }

    /// Equal for positions that count as the same for repetition.
    pub fn hash_of(position: &Chess) -> u64 {
        position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
    }

    /// Plays a legal move.
    pub fn play(&mut self, legal: Move) {
        self.position.play_unchecked(legal);
        self.moves.push(legal);
        self.hashes.push(Self::hash_of(&self.position));
    }

    pub fn after(&self, legal: Move) -> Self {
        let mut next = self.clone();
        next.play(legal);
        next
    }

    pub fn start(&self) -> &Chess {
        &self.start
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The position after the first `ply` moves.
    pub fn position_before(&self, ply: usize) -> Chess {
        position_after(&self.start, &self.moves[..ply])
    }

    /// The start, and the position after each move.
    pub fn positions(&self) -> Vec<Chess> {
        positions_along(&self.start, &self.moves)
    }

    pub fn is_chess960(&self) -> bool {
        self.start.castles().mode() == CastlingMode::Chess960
    }

    /// Hashes of the earlier positions that could still come again, oldest first.
    pub fn repeatable_history(&self) -> &[u64] {
        let earlier = &self.hashes[..self.moves.len()];
        &earlier[earlier.len().saturating_sub(self.position.halfmoves() as usize)..]
    }

    pub fn status(&self) -> Status {
        let outcome = Outcome::of(&self.position);
        let current = self.hashes[self.moves.len()];
        let repeats = self.repeatable_history().iter().filter(|&&hash| hash == current).count();
        Status {
            outcome,
            winner: (outcome == Some(Outcome::Checkmate)).then(|| (!self.position.turn()).into()),
            can_claim_draw: outcome.is_none() && (repeats >= 2 || self.position.halfmoves() >= 100),
        }
    }
}

/// The end of a legal line.
pub fn position_after(start: &Chess, line: &[Move]) -> Chess {
    let mut position = start.clone();
    line.iter().for_each(|&m| position.play_unchecked(m));
    position
}

/// `start`, and the position after each move of a legal line.
pub fn positions_along(start: &Chess, line: &[Move]) -> Vec<Chess> {
    let after_each = line.iter().scan(start.clone(), |position, &m| {
        position.play_unchecked(m);
        Some(position.clone())
    });
    std::iter::once(start.clone()).chain(after_each).collect()
}
