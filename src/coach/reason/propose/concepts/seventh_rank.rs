//! A rook on the seventh rank, where it has pawns to attack or a king to shut in.

use shakmaty::{Bitboard, Chess, Color, Position, Rank};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::pawns,
};
use crate::coach::reason::facts::Claim;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([contrast.new_or_grown_fact(rooks_on_the_seventh)])
}

fn rooks_on_the_seventh(position: &Chess, winner: Color) -> Vec<Finding> {
    let (board, seventh) = (position.board(), Bitboard::from_rank(winner.relative_rank(Rank::Seventh)));
    let shuts_king_in = (board.by_piece((!winner).king()) & (!winner).backrank()).any();
    let targets = (pawns(board, !winner) & seventh).count() + usize::from(shuts_king_in);
    let rooks = (board.by_piece(winner.rook()) & seventh).into_iter().filter(|_| targets > 0);
    rooks.map(|rook| Finding::new(Claim::SeventhRank).with_size(targets).with_actors([rook])).collect()
}
