//! A knight or bishop in the opponent's half that a pawn guards and no pawn can drive away.

use shakmaty::{Chess, Color, File, Position, Square};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{can_be_guarded, rank_of},
};
use crate::{chess::attacks::pawn_attacks, coach::reason::facts::Claim};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([contrast.new_or_grown_fact(outposts)])
}

fn outposts(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    let is_outpost = |&square: &Square| {
        (3..=5).contains(&rank_of(square, winner))
            && !matches!(square.file(), File::A | File::H)
            && pawn_attacks(board, winner).contains(square)
            && !can_be_guarded(board, square, !winner)
    };
    let finding =
        |square| Finding::new(Claim::Outpost).with_size(rank_of(square, winner) - 2).with_actors([square]);
    ((board.knights() | board.bishops()) & board.by_color(winner))
        .into_iter()
        .filter(is_outpost)
        .map(finding)
        .collect()
}
