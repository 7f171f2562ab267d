//! One scored position, packed into 26 bytes.

use shakmaty::{Bitboard, Board, ByColor, ByRole, Chess, Color, Position};

use crate::{
    chess::{attacks::attacked_by, exchange},
    nets::as_white,
};

/// Past this a position is simply won, and the exact figure is noise.
const MAX_CP: i32 = 3_000;

/// The board turned so that White is to move: 8 bytes of occupancy, half a byte a piece, then twice the
/// score, whose lowest bit marks a sibling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        bytes[24..].copy_from_slice(&(2 * cp.clamp(-MAX_CP, MAX_CP) as i16).to_le_bytes());
        Self(bytes)
    }

    pub fn cp(&self) -> f32 {
        (i16::from_le_bytes([self.0[24], self.0[25]]) >> 1).into()
    }

    /// Whether it came from the same question as the sample before it. Siblings stay together when samples are
    /// shuffled, because a trainer can sum one from the other in a few steps.
    pub fn is_sibling(&self) -> bool {
        self.0[24] & 1 == 1
    }

    pub fn mark_as_sibling(&mut self) {
        self.0[24] |= 1;
    }

    /// An engine's line can stop short of the capture that its score counts on, and such a label would mislead.
    pub fn has_winning_capture(&self) -> bool {
        let board = self.board();
        (attacked_by(&board, Color::White) & board.black())
            .into_iter()
            .any(|square| exchange::loss_on(&board, square) > 0)
    }

    pub fn board(&self) -> Board {
        let occupied = Bitboard(u64::from_le_bytes(std::array::from_fn(|index| self.0[index])));
        let mut by_code = [Bitboard::EMPTY; 16];
        for (index, square) in occupied.into_iter().enumerate() {
            by_code[usize::from(self.0[8 + index / 2] >> (index % 2 * 4) & 15)].add(square);
        }
        let by_role = ByRole::new_with(|role| by_code[role as usize] | by_code[role as usize + 8]);
        let black = by_code[8..].iter().fold(Bitboard::EMPTY, |all, &squares| all | squares);
        Board::try_from_bitboards(by_role, ByColor { white: occupied & !black, black })
            .expect("a shard's checksum covers its samples")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random;

    #[test]
    fn a_sample_keeps_its_board_and_score() {
        for (position, cp) in random::positions(1, 300).iter().zip(-150..) {
            let mut sample = Sample::new(position, cp);
            assert!(!sample.is_sibling());
            sample.mark_as_sibling();
            assert_eq!(sample.board(), as_white(position.board(), position.turn()));
            assert_eq!((sample.cp(), sample.is_sibling()), (cp as f32, true));
        }
    }
}
