//! What several detectors read off the board.

use shakmaty::{Bitboard, Board, Color, File, Rank, Role, Square};

use crate::chess::{attacks, exchange};

pub fn pawns(board: &Board, color: Color) -> Bitboard {
    board.by_piece(color.pawn())
}

/// Counted from 0 on `color`'s home rank.
pub fn rank_of(square: Square, color: Color) -> usize {
    color.relative_rank(square.rank()) as usize
}

pub fn file_of(square: Square) -> Bitboard {
    Bitboard::from_file(square.file())
}

pub fn files_beside(square: Square) -> Bitboard {
    let beside = [-1, 1].into_iter().filter_map(|step| square.file().offset(step));
    beside.map(Bitboard::from_file).fold(Bitboard::EMPTY, |all, file| all | file)
}

/// The ranks in front of `square`, as `color` looks at it.
pub fn ranks_ahead(square: Square, color: Color) -> Bitboard {
    let ahead =
        Rank::ALL.into_iter().filter(|&rank| color.relative_rank(rank) as usize > rank_of(square, color));
    ahead.map(Bitboard::from_rank).fold(Bitboard::EMPTY, |all, rank| all | rank)
}

pub fn step_ahead(square: Square, color: Color) -> Option<Square> {
    square.offset(color.fold_wb(8, -8))
}

pub fn is_passed(board: &Board, pawn: Square, color: Color) -> bool {
    let ahead = ranks_ahead(pawn, color);
    (pawns(board, !color) & ahead & files_beside(pawn)).is_empty()
        && (board.pawns() & ahead & file_of(pawn)).is_empty()
}

pub fn is_isolated(board: &Board, pawn: Square, color: Color) -> bool {
    (pawns(board, color) & files_beside(pawn)).is_empty()
}

/// Whether the opponent wins nothing by taking the piece.
pub fn is_safe(board: &Board, square: Square) -> bool {
    exchange::loss_on(board, square) == 0
}

pub fn has_queen(board: &Board, color: Color) -> bool {
    board.by_piece(color.queen()).any()
}

pub fn is_central(file: File) -> bool {
    matches!(file, File::D | File::E)
}

/// The squares that a piece can go to without being taken by a cheaper one, or for nothing.
pub fn safe_moves(board: &Board, square: Square) -> usize {
    let Some(piece) = board.piece_at(square) else { return 0 };
    let is_safe = |&to: &Square| {
        let enemies = attacks::attackers(board, to, !piece.color);
        let is_cheaper = |from| {
            board
                .role_at(from)
                .is_some_and(|role| role != Role::King && exchange::value(role) < exchange::value(piece.role))
        };
        let is_guarded = attacks::attackers(board, to, piece.color).without(square).any();
        enemies.is_empty() || (is_guarded && !enemies.into_iter().any(is_cheaper))
    };
    (board.attacks_from(square) & !board.by_color(piece.color)).into_iter().filter(is_safe).count()
}

pub fn is_pawn_ending(board: &Board) -> bool {
    board.occupied() == board.pawns() | board.kings()
}

/// Knights, bishops, rooks and queens.
pub fn pieces(board: &Board) -> Bitboard {
    board.occupied() & !board.pawns() & !board.kings()
}

/// Whether a pawn of `color` guards the square, or can ever come to.
pub fn can_be_guarded(board: &Board, square: Square, color: Color) -> bool {
    (pawns(board, color) & files_beside(square) & ranks_ahead(square, !color)).any()
}

/// Knights and bishops that have not left the home rank.
pub fn undeveloped(board: &Board, color: Color) -> Bitboard {
    (board.knights() | board.bishops()) & board.by_color(color) & color.backrank()
}
