//! The checks, forks and mates that one side has in hand, as far as they show without a search.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, attacks::pawn_attacks};

use crate::{chess::attacks, nets::human::scene::Tension};

const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

#[derive(Clone, Copy, Default)]
pub struct Tactics {
    /// A bit for each of the [`PIECES`] that can check from an unguarded square.
    pub safe_checks: usize,
    /// 0 for none, then 1 + the cheapest kind of piece that can attack two things worth taking.
    pub fork: usize,
    /// The most pieces that one safe step of a pawn would attack.
    pub pawn_targets: usize,
    pub mates: bool,
}

impl Tactics {
    /// Those of `color`, whether or not it is to move.
    pub fn of(position: &Chess, tension: &Tension, color: Color) -> Self {
        let (board, mut tactics) = (position.board(), Self::default());
        let Some(king) = board.king_of(!color) else { return tactics };
        let (guarded, enemies) = (tension.attacked_by[!color], board.by_color(!color) & !board.pawns());
        let mut checks = Bitboard::EMPTY;
        for (bit, role) in PIECES.into_iter().enumerate().rev() {
            let steps = attacks::reach_of_all(board, role, color) & !board.by_color(color);
            let checking = steps & attacks::reach(role, king, board.occupied());
            checks |= checking;
            tactics.safe_checks |= usize::from((checking & !guarded).any()) << bit;
            let prey = enemies & (!guarded | dearer_than(role, board));
            let forks = |to| (attacks::reach(role, to, board.occupied()) & prey).more_than_one();
            if prey.more_than_one() && (steps & !guarded).into_iter().any(forks) {
                tactics.fork = 1 + bit;
            }
        }
        let pushes = board.by_piece(color.pawn()).shift(color.fold_wb(8, -8)) & !board.occupied();
        let targets = |to| (pawn_attacks(color, to) & enemies).count();
        let safe_pushes = pushes & (!guarded | tension.attacked_by[color]);
        tactics.pawn_targets = safe_pushes.into_iter().map(targets).max().unwrap_or(0);
        tactics.mates = checks.any() && mates_on(position, color, checks);
        tactics
    }
}

fn dearer_than(role: Role, board: &Board) -> Bitboard {
    match role {
        Role::Knight | Role::Bishop => board.kings() | board.rooks_and_queens(),
        Role::Rook => board.kings() | board.queens(),
        _ => board.kings(),
    }
}

fn mates_on(position: &Chess, color: Color, squares: Bitboard) -> bool {
    let to_move =
        if position.turn() == color { Some(position.clone()) } else { position.clone().swap_turn().ok() };
    to_move.is_some_and(|position| {
        position.legal_moves().into_iter().filter(|m| squares.contains(m.to())).any(|m| {
            let mut after = position.clone();
            after.play_unchecked(m);
            after.is_checkmate()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::fen;

    fn of_white(position: &str) -> (usize, usize, usize, bool) {
        let position = fen::position(position);
        let found = Tactics::of(&position, &Tension::of(position.board()), Color::White);
        (found.safe_checks, found.fork, found.pawn_targets, found.mates)
    }

    #[test]
    fn threats_are_seen_whoever_is_to_move() {
        for turn in ["w", "b"] {
            assert_eq!(of_white(&format!("6k1/5ppp/8/8/8/8/8/R3K3 {turn} - - 0 1")), (0b0100, 0, 0, true));
            assert_eq!(of_white(&format!("r3k3/8/8/1N6/8/8/8/4K3 {turn} - - 0 1")), (0b0001, 1, 0, false));
            assert_eq!(of_white(&format!("4k3/8/2n1b3/8/3P4/8/8/4K3 {turn} - - 0 1")).2, 0);
            assert_eq!(of_white(&format!("4k3/8/2n1b3/8/3PP3/8/8/4K3 {turn} - - 0 1")).2, 2);
        }
    }
}
