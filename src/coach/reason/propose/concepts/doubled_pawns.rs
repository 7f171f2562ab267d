//! Two pawns on one file, which cannot guard each other.

use shakmaty::{Bitboard, Chess, Color, File, Position};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{has_queen, is_isolated, pawns},
};
use crate::coach::reason::facts::Claim;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([contrast.new_fact(doubled)])
}

/// They count once more if they are isolated, and if they stand by the king.
fn doubled(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    let on_file = |file| {
        let stack =
            Some(pawns(board, !winner) & Bitboard::from_file(file)).filter(|stack| stack.more_than_one())?;
        let is_by_the_king = has_queen(board, winner) && board.king_of(!winner)?.file().distance(file) <= 1;
        let size = 1 + i32::from(is_isolated(board, stack.first()?, !winner)) + i32::from(is_by_the_king);
        Some(Finding::new(Claim::DoubledPawns).with_size(size).with_targets(stack))
    };
    File::ALL.into_iter().filter_map(on_file).collect()
}
