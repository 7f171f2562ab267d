//! Static exchange evaluation: what a series of captures on one square wins.

use shakmaty::{Bitboard, Board, Color, Move, Role, Square, attacks};

/// Centipawns on the 1, 3, 3, 5, 9 scale. A king is never traded, so it has no price.
#[inline]
pub const fn value(role: Role) -> i32 {
    [0, 100, 300, 300, 500, 900, 0][role as usize]
}

/// `color`'s material less the opponent's.
pub fn balance(board: &Board, color: Color) -> i32 {
    material(board, color) - material(board, !color)
}

pub fn material(board: &Board, color: Color) -> i32 {
    Role::ALL.into_iter().map(|role| value(role) * board.by_piece(role.of(color)).count() as i32).sum()
}

/// What a move takes or promotes, before any reply.
#[inline]
pub fn immediate_gain(m: Move) -> i32 {
    m.capture().map_or(0, value) + m.promotion().map_or(0, |role| value(role) - value(Role::Pawn))
}

/// The mover's gain if both sides go on capturing, cheapest piece first, for as long as it pays.
/// Pins are ignored.
#[inline]
pub fn gain(board: &Board, mover: Color, m: Move) -> i32 {
    let (Some(from), false) = (m.from(), m.is_castle()) else { return 0 };
    let mut occupied = board.occupied().without(from);
    if m.is_en_passant() {
        occupied.discard(Square::from_coords(m.to().file(), from.rank()));
    }
    let standing = m.promotion().unwrap_or(m.role());
    immediate_gain(m) - recapture(board, m.to(), !mover, value(standing), occupied)
}

/// Whether [`gain`] reaches `threshold`, without playing out an exchange that cannot change that.
#[inline]
pub fn gains_at_least(board: &Board, mover: Color, m: Move, threshold: i32) -> bool {
    let at_most = immediate_gain(m);
    let at_least = at_most - value(m.promotion().unwrap_or(m.role()));
    at_most >= threshold && (at_least >= threshold || gain(board, mover, m) >= threshold)
}

/// What the opponent of the piece on `square` wins by starting an exchange there. At least 0.
pub fn loss_on(board: &Board, square: Square) -> i32 {
    board
        .piece_at(square)
        .map_or(0, |piece| recapture(board, square, !piece.color, value(piece.role), board.occupied()))
}

fn recapture(board: &Board, square: Square, mut side: Color, mut prize: i32, mut occupied: Bitboard) -> i32 {
    let diagonal = |occupied| attacks::bishop_attacks(square, occupied) & board.bishops_and_queens();
    let straight = |occupied| attacks::rook_attacks(square, occupied) & board.rooks_and_queens();
    let mut attackers = (attacks::knight_attacks(square) & board.knights())
        | (attacks::king_attacks(square) & board.kings())
        | (attacks::pawn_attacks(Color::White, square) & board.pawns() & board.black())
        | (attacks::pawn_attacks(Color::Black, square) & board.pawns() & board.white())
        | diagonal(occupied)
        | straight(occupied);
    // The first side's running total, and the totals at which it and its opponent could have stopped.
    let (mut total, mut at_least, mut at_most, first) = (0, 0, i32::MAX, side);
    while at_least < at_most {
        attackers &= occupied;
        let ours = attackers & board.by_color(side);
        if ours.is_empty() {
            break;
        }
        let cheapest =
            Role::ALL.into_iter().find_map(|role| Some((role, (ours & board.by_role(role)).first()?)));
        let Some((role, from)) = cheapest.filter(|&(role, _)| role != Role::King || attackers == ours) else {
            break;
        };
        if side == first {
            total += prize;
            at_most = at_most.min(total);
        } else {
            total -= prize;
            at_least = at_least.max(total);
        }
        occupied.discard(from);
        (prize, side) = (value(role), !side);
        attackers |= diagonal(occupied) | straight(occupied);
    }
    // Whoever is to capture and does not, leaves the other side's last bound standing.
    if side == first { at_least.min(at_most) } else { at_most.max(at_least) }
}

#[cfg(test)]
mod tests {
    use shakmaty::Position;

    use super::*;
    use crate::chess::{fen, notation};

    #[test]
    fn exchanges_count_batteries_kings_and_en_passant() {
        for (position, san, expected) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "exd5", 100),
            ("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1", "Qxd5", -800),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", 100),
            ("4k3/3p4/8/8/8/8/3R4/3RK3 w - - 0 1", "Rxd7", 100),
            ("4k3/3p4/8/8/8/8/3R4/4K3 w - - 0 1", "Rxd7", -400),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6", 0),
            ("4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1", "Nd5", -300),
        ] {
            let position = fen::position(position);
            let m = notation::parse_move(&position, san).unwrap();
            assert_eq!(gain(position.board(), position.turn(), m), expected, "{san}");
            assert!(gains_at_least(position.board(), position.turn(), m, expected));
            assert!(!gains_at_least(position.board(), position.turn(), m, expected + 1));
        }
    }
}
