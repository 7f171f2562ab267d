//! A king that stays in the middle while the opponent has the pieces to attack it, or that is let out of it.

use shakmaty::{Bitboard, Chess, Color, File, Move, Position};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{has_queen, pawns},
};
use crate::coach::{Phase, reason::facts::Claim};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let could_castle = contrast.before().castles().has_color(!contrast.winner);
    let stuck =
        gives_up_castling(contrast).or_else(|| contrast.new_or_grown_fact(stuck)).filter(|_| could_castle);
    all([stuck, puts_off_castling(contrast), lets_castle(contrast)])
}

/// A king on the middle files, which is worse for each of them that has opened.
fn central_king(position: &Chess, winner: Color, claim: Claim) -> Option<Finding> {
    let board = position.board();
    let king = board.king_of(!winner).filter(|king| (File::D..=File::F).contains(&king.file()))?;
    let is_open = |&file: &File| {
        Color::ALL.iter().any(|&color| (pawns(board, color) & Bitboard::from_file(file)).is_empty())
    };
    let open = [File::D, File::E].into_iter().filter(is_open).count();
    (has_queen(board, winner) && Phase::of(board) != Phase::Endgame)
        .then(|| Finding::new(claim).with_size(1 + open).with_targets([king]))
}

fn stuck(position: &Chess, winner: Color) -> Vec<Finding> {
    let has_lost_the_right = !position.castles().has_color(!winner);
    Vec::from_iter(central_king(position, winner, Claim::KingStuckInCentre).filter(|_| has_lost_the_right))
}

fn gives_up_castling(contrast: &Contrast) -> Option<Finding> {
    let ((_, played, after), (_, best, after_best)) = (contrast.fault()?, contrast.other_first_move()?);
    let may_castle = |position: &Chess| position.castles().has_color(!contrast.winner);
    let is_given_up =
        !played.is_castle() && !may_castle(after) && (best.is_castle() || may_castle(after_best));
    Some(central_king(after, contrast.winner, Claim::GivesUpCastling).filter(|_| is_given_up)?.at(1))
}

/// The best move castles, and after the played one the king does not.
fn puts_off_castling(contrast: &Contrast) -> Option<Finding> {
    let (line, best_castles) =
        (contrast.shown, contrast.fault().and(contrast.other_first_move())?.1.is_castle());
    let still_central = |ply: usize| central_king(&line.positions[ply], contrast.winner, Claim::KingInCentre);
    still_central(line.first_quiet_ply().min(4)).filter(|_| best_castles)?;
    Some(still_central(2)?.at(2))
}

/// The opponent castles at once, and does not in the best line.
fn lets_castle(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), other) = (contrast.key_move().filter(|_| contrast.key == 1)?, contrast.other?);
    (m.is_castle() && !other.moves_of(contrast.winner).take(3).any(Move::is_castle))
        .then(|| Finding::new(Claim::LetsCastle).with_actors(after.board().king_of(contrast.winner)).at(2))
}
