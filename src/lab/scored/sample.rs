//! One scored position, packed so that a hundred million fit in memory.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square};

use crate::{
    chess::{attacks::attacked_by, exchange},
    nets::as_white,
};

/// Past this a position is simply won, and the exact figure is noise.
const MAX_CP: i32 = 3_000;

/// The board turned so that White is to move: 8 bytes of occupancy, half a byte a piece, then the score.
#[derive(Clone, Copy)]
pub struct Sample(pub [u8; Self::BYTES]);

impl Sample {
    pub const BYTES: usize = 26;

    /// `cp` is from the side to move.
    pub fn new(position: &Chess, cp: i32) -> Self {
        let board = as_white(position.board(), position.turn());
        let mut bytes = [0; Self::BYTES];
        bytes[..8].copy_from_slice(&board.occupied().0.to_le_bytes());
        for (index, (_, piece)) in board.iter().enumerate() {
            bytes[8 + index / 2] |= (piece.role as u8 | piece.color.fold_wb(0, 8)) << (index % 2 * 4);
        }
        bytes[24..].copy_from_slice(&(cp.clamp(-MAX_CP, MAX_CP) as i16).to_le_bytes());
        Self(bytes)
    }

    pub fn cp(&self) -> f32 {
        i16::from_le_bytes([self.0[24], self.0[25]]).into()
    }

    /// An engine's line can stop short of the capture that its score counts on, and such a label would mislead.
    pub fn has_winning_capture(&self) -> bool {
        let board: Board = self.pieces().collect();
        (attacked_by(&board, Color::White) & board.black())
            .into_iter()
            .any(|square| exchange::loss_on(&board, square) > 0)
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Square, shakmaty::Piece)> + Clone {
        let occupied = Bitboard(u64::from_le_bytes(std::array::from_fn(|index| self.0[index])));
        occupied.into_iter().enumerate().map(|(index, square)| {
            let code = self.0[8 + index / 2] >> (index % 2 * 4);
            (square, Role::ALL[usize::from(code & 7).clamp(1, 6) - 1].of(Color::from_white(code & 8 == 0)))
        })
    }
}
