//! Who attacks, defends and pins what.

use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};

use super::exchange::value;

/// What a piece other than a pawn attacks. Unlike shakmaty's general lookup, it inlines to one table's.
#[inline(always)]
pub fn reach(role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => Bitboard::EMPTY,
        Role::Knight => attacks::knight_attacks(from),
        Role::Bishop => attacks::bishop_attacks(from, occupied),
        Role::Rook => attacks::rook_attacks(from, occupied),
        Role::Queen => attacks::bishop_attacks(from, occupied) | attacks::rook_attacks(from, occupied),
        Role::King => attacks::king_attacks(from),
    }
}

/// The squares that `color`'s pieces of one kind other than pawns attack.
#[inline(always)]
pub fn reach_of_all(board: &Board, role: Role, color: Color) -> Bitboard {
    let mut all = Bitboard::EMPTY;
    for from in board.by_piece(role.of(color)) {
        all |= reach(role, from, board.occupied());
    }
    all
}

#[inline]
pub fn attackers(board: &Board, square: Square, by: Color) -> Bitboard {
    board.attacks_to(square, by, board.occupied())
}

/// Every square that `color` attacks.
pub fn attacked_by(board: &Board, color: Color) -> Bitboard {
    pawn_attacks(board, color)
        | reach_of_all(board, Role::Knight, color)
        | reach_of_all(board, Role::Bishop, color)
        | reach_of_all(board, Role::Rook, color)
        | reach_of_all(board, Role::Queen, color)
        | reach_of_all(board, Role::King, color)
}

#[inline]
pub fn pawn_attacks(board: &Board, color: Color) -> Bitboard {
    let pawns = board.by_piece(color.pawn()).0;
    let (not_on_a, not_on_h) = (pawns & !0x0101_0101_0101_0101, pawns & !0x8080_8080_8080_8080);
    Bitboard(color.fold_wb(not_on_a << 7 | not_on_h << 9, not_on_a >> 9 | not_on_h >> 7))
}

/// Whether the piece on `square` has no defender, not even behind a piece that attacks it.
pub fn is_loose(board: &Board, square: Square) -> bool {
    board.color_at(square).is_some_and(|color| {
        let without_attackers = board.occupied() & !attackers(board, square, !color);
        board.attacks_to(square, color, without_attackers).is_empty()
    })
}

/// Whether the piece on `square` is attacked, and either loose or attacked by something cheaper.
pub fn is_exposed(board: &Board, square: Square) -> bool {
    let Some(piece) = board.piece_at(square) else { return false };
    let enemies = attackers(board, square, !piece.color);
    let cheaper =
        |from| board.role_at(from).is_some_and(|role| role != Role::King && value(role) < value(piece.role));
    enemies.any() && (is_loose(board, square) || enemies.into_iter().any(cheaper))
}

/// The pieces of `color` that alone stand between `target` and an enemy slider, each with that slider.
#[inline]
pub fn pins(board: &Board, color: Color, target: Square) -> impl Iterator<Item = (Square, Square)> {
    let snipers = (attacks::rook_attacks(target, Bitboard::EMPTY) & board.rooks_and_queens())
        | (attacks::bishop_attacks(target, Bitboard::EMPTY) & board.bishops_and_queens());
    (snipers & board.by_color(!color)).into_iter().filter_map(move |sniper| {
        let shield = (attacks::between(target, sniper) & board.occupied()).single_square()?;
        board.by_color(color).contains(shield).then_some((shield, sniper))
    })
}
