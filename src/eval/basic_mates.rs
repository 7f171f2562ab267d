//! The distance to mate of king and rook, or king and queen, against king. Each is solved on first use.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Role, Square, attacks::king_attacks};

use crate::chess::attacks::reach;

/// Neither ending takes more plies than this, whoever is to move.
pub const LONGEST: u32 = 32;

/// For each square of the king and of its piece: a set of squares of the lone king.
type Positions = Box<[[Bitboard; 64]; 64]>;

/// For each number of plies, the positions that are mate within so many. The lone king is to move in those of an even
/// number, and the other side in those of an odd one.
static ROOK: LazyLock<Vec<Positions>> = LazyLock::new(|| solve(Role::Rook));
static QUEEN: LazyLock<Vec<Positions>> = LazyLock::new(|| solve(Role::Queen));

/// Whether `king` and `piece`, which is a rook or a queen, can force mate within `plies`.
pub fn mates_within(
    plies: u32,
    (king, piece, role): (Square, Square, Role),
    lone: Square,
    attacker_to_move: bool,
) -> bool {
    let table = if role == Role::Queen { &QUEEN } else { &ROOK };
    let plies = plies.min(LONGEST);
    // The attacker plays the last ply.
    let Some(plies) = plies.checked_sub(u32::from(plies.is_multiple_of(2) == attacker_to_move)) else {
        return false;
    };
    table[plies as usize][king as usize][piece as usize].contains(lone)
}

/// Retrograde analysis, one ply at a time.
fn solve(role: Role) -> Vec<Positions> {
    let empty = || Box::new([[Bitboard::EMPTY; 64]; 64]);
    let (mut table, none) = (Vec::<Positions>::new(), empty());
    for plies in 0..=LONGEST {
        let (shorter, mut mates) = (table.last().unwrap_or(&none), empty());
        for king in Square::ALL {
            for piece in !Bitboard::from(king) {
                let found = if plies.is_multiple_of(2) { defender_loses } else { attacker_wins };
                let legal = !king_attacks(king).with(king).with(piece);
                mates[king as usize][piece as usize] = found(shorter, king, piece, role) & legal;
            }
        }
        table.push(mates);
    }
    table
}

fn defender_loses(shorter: &Positions, king: Square, piece: Square, role: Role) -> Bitboard {
    let checks = reach(role, piece, king.into());
    // The piece's own square is among these unless its king guards it, and is never lost.
    let safe = !checks & !king_attacks(king).with(king);
    let can_escape = neighbours(safe & !shorter[king as usize][piece as usize]);
    (neighbours(safe) | checks) & !can_escape
}

fn attacker_wins(shorter: &Positions, king: Square, piece: Square, role: Role) -> Bitboard {
    let moves = reach(role, piece, king.into());
    let by_king =
        king_attacks(king).without(piece).into_iter().map(|to| shorter[to as usize][piece as usize]);
    let by_piece = moves.without(king).into_iter().map(|to| shorter[king as usize][to as usize]);
    // The lone king cannot be in check here, so it never blocks the piece.
    by_king.chain(by_piece).fold(Bitboard::EMPTY, |all, wins| all | wins) & !moves
}

/// The squares that are a king's move from any of `squares`.
fn neighbours(Bitboard(squares): Bitboard) -> Bitboard {
    let sideways = (squares & !0x0101_0101_0101_0101) >> 1 | (squares & !0x8080_8080_8080_8080) << 1;
    Bitboard(sideways | (sideways | squares) << 8 | (sideways | squares) >> 8)
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::*;

    use super::*;

    #[test]
    fn the_longest_mates_take_ten_moves_with_a_queen_and_sixteen_with_a_rook() {
        for (table, moves) in [(&QUEEN, 10), (&ROOK, 16)] {
            let count =
                |plies: usize| table[plies].as_flattened().iter().map(|lone| lone.count()).sum::<usize>();
            assert!(count(2 * moves - 3) < count(2 * moves - 1));
            assert_eq!(count(2 * moves - 1), count(LONGEST as usize - 1));
        }
    }

    #[test]
    fn short_mates_are_exact_and_stalemate_or_a_lost_piece_is_none() {
        let shortest =
            |attacker, lone, to_move| (0..100).find(|&plies| mates_within(plies, attacker, lone, to_move));
        assert_eq!(shortest((G6, A1, Role::Rook), H8, true), Some(1));
        assert_eq!(shortest((G6, A1, Role::Rook), H8, false), Some(2));
        assert_eq!(shortest((F6, A1, Role::Rook), H8, true), Some(3));
        assert_eq!(shortest((G6, F7, Role::Queen), H8, false), None);
        assert_eq!(shortest((A1, G7, Role::Queen), H8, false), None);
    }
}
