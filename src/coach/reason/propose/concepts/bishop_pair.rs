//! Two bishops, which cover both colours, against a side that has not.

use shakmaty::{Bitboard, Board, Chess, Color, Position};

use super::contrast::{Contrast, Finding, all};
use crate::coach::reason::{facts::Claim, settled::PAWN};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    // A bishop that is simply lost is a matter of material.
    all([contrast
        .new_or_grown_fact(edge)
        .filter(|found| contrast.shown.gain_at(found.ply, contrast.winner).abs() <= PAWN)])
}

fn has_pair(board: &Board, color: Color) -> bool {
    let bishops = board.by_piece(color.bishop());
    (bishops & Bitboard::DARK_SQUARES).any() && (bishops & Bitboard::LIGHT_SQUARES).any()
}

/// Counted up from the worst case, in which only the loser has the pair.
fn edge(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    match (has_pair(board, winner), has_pair(board, !winner)) {
        (false, true) => Vec::new(),
        (true, false) => {
            vec![Finding::new(Claim::BishopPair).with_size(2).with_actors(board.by_piece(winner.bishop()))]
        }
        (true, true) => vec![Finding::new(Claim::BishopPair).with_actors(board.by_piece(winner.bishop()))],
        (false, false) => {
            vec![Finding::new(Claim::BishopPairGone).with_targets(board.by_piece((!winner).bishop()))]
        }
    }
}
