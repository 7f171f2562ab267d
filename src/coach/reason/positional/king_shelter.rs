//! The pawns in front of a king, and the pawns that come to break them up.

use shakmaty::{Bitboard, Board, Chess, Color, File, Move, Position, Rank, Square, attacks::between};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::coach::reason::facts::Cause;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let has_castled = contrast.fault().is_some_and(Move::is_castle);
    let weakened = contrast.arises(gaps).map(|found| Finding {
        weight: found.weight + 25 * i32::from(has_castled),
        cause: has_castled.then_some(Cause::CastlesIntoAttack),
        ..found
    });
    // Pawns come forward after most moves. Only a king that went to meet them is to blame.
    let is_to_blame =
        |found: &Finding| found.feature.claim != Claim::PawnStorm || has_castled || contrast.other.is_none();
    heaviest([weakened.filter(is_to_blame), castles(contrast)])
}

fn castles(contrast: &Contrast) -> Option<Finding> {
    let (_, _, after) = contrast.chosen_move(Move::is_castle)?;
    let is_needed = has_queen(after.board(), !contrast.winner) && gaps(after, !contrast.winner).is_empty();
    is_needed.then(|| Feature::new(Claim::Castles, 45).by(after.board().king_of(contrast.winner)).at(1))
}

fn gaps(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    // Without the queen, an open king is rarely in danger.
    let Some(king) =
        board.king_of(!winner).filter(|&king| has_queen(board, winner) && rank_of(king, !winner) <= 1)
    else {
        return Vec::new();
    };
    if is_central(king.file()) {
        return Vec::from_iter(open_diagonal(board, king, winner));
    }
    let files = (-1..=1).filter_map(|step| king.file().offset(step));
    files
        .flat_map(|file| [bare_file(board, king, file, winner), storm(board, king, file, winner)])
        .flatten()
        .collect()
}

/// The f-pawn has left an uncastled king, and nothing else blocks the way from the h-file.
fn open_diagonal(board: &Board, king: Square, winner: Color) -> Option<Feature> {
    let edge = (!winner).fold_wb(Square::H4, Square::H5);
    let is_open = king == (!winner).fold_wb(Square::E1, Square::E8)
        && (between(king, edge) & board.occupied()).is_empty();
    is_open.then(|| Feature::new(Claim::OpenDiagonal, 40).against([king]).about(edge))
}

fn bare_file(board: &Board, king: Square, file: File, winner: Color) -> Option<Feature> {
    let column = Bitboard::from_file(file);
    let has_cover = (pawns(board, !winner) & column).into_iter().any(|pawn| rank_of(pawn, !winner) <= 2);
    let is_used = (board.rooks_and_queens() & board.by_color(winner) & column).any();
    let size = 30
        + 15 * i32::from(file == king.file())
        + 15 * i32::from((pawns(board, winner) & column).is_empty())
        + 15 * i32::from(is_used);
    (!has_cover).then(|| {
        Feature::new(Claim::BareKing, size)
            .against([king])
            .about(Square::from_coords(file, (!winner).relative_rank(Rank::Second)))
    })
}

/// A pawn that has come far, and that its own king does not need.
fn storm(board: &Board, king: Square, file: File, winner: Color) -> Option<Feature> {
    let column = Bitboard::from_file(file);
    let pawn = (pawns(board, winner) & column).into_iter().max_by_key(|&pawn| rank_of(pawn, winner))?;
    let has_rook_behind = (board.by_piece(winner.rook()) & column).any();
    let size = 15 * (rank_of(pawn, winner) as i32 - 1) + 25 * i32::from(has_rook_behind);
    (rank_of(pawn, winner) >= 3 && !is_central(file) && board.king_of(winner)?.file().distance(file) > 1)
        .then(|| Feature::new(Claim::PawnStorm, size).by([pawn]).against([king]))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::KingShelter, testing::judged};

    #[test]
    fn castling_into_a_pawn_storm() {
        let position = "r1b1k1nr/ppp2pp1/2nb2q1/4p2p/8/1PN3P1/PBPPNPBP/R2QK2R w KQkq -";
        assert_eq!(
            judged(KingShelter, position, "O-O h4 Ne4", "h4 Nf6 d3").unwrap(),
            "O-O castles into the attack. After O-O, the pawn on h5 is advancing on the king on g1."
        );
        assert_eq!(
            judged(
                KingShelter,
                "r1b1k1nr/ppp2ppp/2nb2q1/4p3/8/1PN3P1/PBPPNPBP/R2QK2R w KQkq -",
                "O-O Nf6 d3",
                "h4 Nf6 d3"
            ),
            None
        );
    }
}
