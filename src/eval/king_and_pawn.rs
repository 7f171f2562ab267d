//! King and pawn against king, solved on first use.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Color, Rank, Square, attacks};

/// For each square of White's pawn and king: the squares of Black's king on which White wins,
/// with Black to move and with White to move.
static WON: LazyLock<Vec<[[Bitboard; 2]; 64]>> = LazyLock::new(solve);

/// Whether White, who has the pawn, wins.
pub fn wins(king: Square, pawn: Square, defender: Square, white_to_move: bool) -> bool {
    WON[pawn as usize][king as usize][usize::from(white_to_move)].contains(defender)
}

fn solve() -> Vec<[[Bitboard; 2]; 64]> {
    let mut won = vec![[[Bitboard::EMPTY; 2]; 64]; 64];
    // A pawn only advances, so each square needs only the squares ahead of it.
    for pawn in (!Bitboard::BACKRANKS).into_iter().rev() {
        loop {
            let before = won[pawn as usize];
            for king in !Bitboard::from(pawn) {
                let possible = !attacks::king_attacks(king).with(king).with(pawn);
                let white = white_wins(&won, king, pawn) & possible;
                let black_loses = |&defender: &Square| {
                    let moves = attacks::king_attacks(defender)
                        & !attacks::king_attacks(king)
                        & !attacks::pawn_attacks(Color::White, pawn);
                    moves.any() && moves.is_subset(white)
                };
                won[pawn as usize][king as usize] =
                    [possible.into_iter().filter(black_loses).collect(), white];
            }
            if won[pawn as usize] == before {
                break;
            }
        }
    }
    won
}

fn white_wins(won: &[[[Bitboard; 2]; 64]], king: Square, pawn: Square) -> Bitboard {
    let after = |pawn: Square, king: Square| won[pawn as usize][king as usize][0];
    let by_king =
        attacks::king_attacks(king).into_iter().fold(Bitboard::EMPTY, |all, to| all | after(pawn, to));
    let Some(ahead) = pawn.offset(8).filter(|&ahead| ahead != king) else { return by_king };
    let by_pawn = match pawn.rank() {
        // A safe promotion wins: where a queen would stalemate, a rook does not.
        Rank::Seventh if king.distance(ahead) == 1 => Bitboard::FULL,
        Rank::Seventh => !attacks::king_attacks(ahead),
        Rank::Second => after(ahead, king) | ahead.offset(8).map_or(Bitboard::EMPTY, |far| after(far, king)),
        _ => after(ahead, king),
    };
    by_king | by_pawn.without(ahead)
}

#[cfg(test)]
mod tests {
    use shakmaty::Square::*;

    use super::*;

    #[test]
    fn opposition_the_square_and_rook_pawns() {
        assert!(!wins(E5, E4, E7, true) && wins(E5, E4, E7, false));
        assert!(wins(E6, E5, E8, true) && wins(E6, E5, E8, false));
        assert!(wins(H1, A4, F4, true) && !wins(H1, A4, E4, false));
        assert!(!wins(B6, A6, A8, true) && !wins(B6, A6, A8, false));
    }
}
