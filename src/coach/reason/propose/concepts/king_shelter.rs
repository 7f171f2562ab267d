//! The pawns in front of a king, and the pawns that come to break them up.

use shakmaty::{
    Bitboard, Board, Chess, Color, File, Move, Position, Rank, Role, Square, attacks::between,
    attacks::bishop_attacks, attacks::ray,
};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{has_queen, is_central, pawns, rank_of},
};
use crate::coach::reason::facts::{Cause, Claim};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let has_castled = contrast.fault().is_some_and(|(_, played, _)| played.is_castle());
    // Pawns come forward after most moves. Only a king that went to meet them is to blame.
    let storm = contrast.new_or_grown_fact(storm).filter(|_| has_castled || contrast.other.is_none());
    let blame = |found: Finding| Finding { cause: has_castled.then_some(Cause::CastlesIntoAttack), ..found };
    all([
        contrast.new_or_grown_fact(bare_files).map(blame),
        storm.map(blame),
        opens_diagonal(contrast),
        loosens(contrast),
        castles(contrast),
    ])
}

fn castles(contrast: &Contrast) -> Option<Finding> {
    let (_, _, after) = contrast.chosen_move(Move::is_castle)?;
    let is_needed =
        has_queen(after.board(), !contrast.winner) && bare_files(after, !contrast.winner).is_empty();
    is_needed.then(|| Finding::new(Claim::Castles).with_actors(after.board().king_of(contrast.winner)).at(1))
}

/// The loser's king and the files round it, if it is on a wing. Without the queen, an open king is rarely in danger.
fn castled_king(board: &Board, winner: Color) -> impl Iterator<Item = (Square, File)> {
    let king = board
        .king_of(!winner)
        .filter(|&king| has_queen(board, winner) && rank_of(king, !winner) <= 1 && !is_central(king.file()));
    king.into_iter().flat_map(|king| (-1..=1).filter_map(move |step| Some((king, king.file().offset(step)?))))
}

/// A file counts once more if the king is on it, if it is open, and if a rook or the queen uses it.
fn bare_files(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    let bare = |(king, file): (Square, File)| {
        let column = Bitboard::from_file(file);
        let has_cover = (pawns(board, !winner) & column).into_iter().any(|pawn| rank_of(pawn, !winner) <= 4);
        let is_used = (board.rooks_and_queens() & board.by_color(winner) & column).any();
        let size = 1 + [file == king.file(), (pawns(board, winner) & column).is_empty(), is_used]
            .map(i32::from)
            .iter()
            .sum::<i32>();
        let square = Square::from_coords(file, (!winner).relative_rank(Rank::Second));
        (!has_cover)
            .then(|| Finding::new(Claim::BareKing).with_size(size).with_targets([king]).with_square(square))
    };
    castled_king(board, winner).filter_map(bare).collect()
}

/// A pawn that has come far, and that its own king does not need.
fn storm(position: &Chess, winner: Color) -> Vec<Finding> {
    let board = position.board();
    let advancing = |(king, file): (Square, File)| {
        let pawn = (pawns(board, winner) & Bitboard::from_file(file))
            .into_iter()
            .max_by_key(|&pawn| rank_of(pawn, winner))?;
        (rank_of(pawn, winner) >= 3 && !is_central(file) && board.king_of(winner)?.file().distance(file) > 1)
            .then(|| {
                Finding::new(Claim::PawnStorm)
                    .with_size(rank_of(pawn, winner) - 2)
                    .with_actors([pawn])
                    .with_targets([king])
            })
    };
    castled_king(board, winner).filter_map(advancing).collect()
}

/// The fault pushes a pawn that sheltered its king. The reply is quoted if it comes at that king or that pawn.
fn loosens(contrast: &Contrast) -> Option<Finding> {
    let ((before, played, after), (_, best, _)) = (contrast.fault()?, contrast.other_first_move()?);
    let (from, king) = (played.from()?, after.board().king_of(!contrast.winner)?);
    let is_shelter = played.role() == Role::Pawn
        && has_queen(after.board(), contrast.winner)
        && rank_of(king, !contrast.winner) <= 1
        && from.file().distance(king.file()) <= 1
        && from.distance(king) <= 2
        && !is_central(from.file())
        && (from.file() == File::F || !is_central(king.file()));
    let (_, reply, replied) = contrast.key_move()?;
    let comes_at_it = replied.is_check() || reply.to().distance(king) <= 3 || reply.to() == played.to();
    let size = from.distance(played.to());
    (is_shelter && best.from() != Some(from) && !before.is_check()).then(|| {
        Finding::new(Claim::LoosensKing).with_size(size).with_targets([king]).at(1 + usize::from(comes_at_it))
    })
}

/// The fault moves a pawn off a diagonal to its king, and the opponent's queen or bishop soon comes to that diagonal.
fn opens_diagonal(contrast: &Contrast) -> Option<Finding> {
    let (_, played, after) = contrast.fault().filter(|(_, played, _)| played.role() == Role::Pawn)?;
    let (from, king) = (played.from()?, after.board().king_of(!contrast.winner)?);
    let diagonal = bishop_attacks(king, after.board().pawns()) & ray(king, from);
    let comes = |index: usize| {
        let (_, m, _) = contrast.step(index)?;
        let is_on_it = matches!(m.role(), Role::Queen | Role::Bishop) && diagonal.contains(m.to());
        let is_open =
            between(king, m.to()).is_disjoint(contrast.shown.positions[index + 1].board().occupied());
        (is_on_it && is_open && between(king, m.to()).contains(from)).then_some((index, m))
    };
    let (index, m) = [1, 3].into_iter().find_map(comes)?;
    let stays = contrast.shown.positions[index + 1].board().kings().contains(king);
    stays.then(|| {
        Finding::new(Claim::OpenDiagonal)
            .with_actors([m.to()])
            .with_targets([king])
            .with_square(m.to())
            .at(index + 1)
    })
}
