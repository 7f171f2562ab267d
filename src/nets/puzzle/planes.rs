//! The position after a move, as planes of bits. Their order is part of the weights' format.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square};

use crate::chess::{attacks, exchange};

/// Twelve for the pieces and one for empty squares; then seven for the move, and seven for attacks.
pub const PLANES: usize = 27;

/// Everything is as the mover sees it, with its pieces at the bottom.
pub struct Planes {
    pub bits: [Bitboard; PLANES],
    /// Where the move ends, where it starts, the opponent's king, the mover's pieces and the opponent's.
    pub landmarks: [Bitboard; Self::LANDMARKS],
}

impl Planes {
    pub const LANDMARKS: usize = 5;

    pub fn after(position: &Chess, m: Move) -> Self {
        let (us, mut after) = (position.turn(), position.clone());
        after.play_unchecked(m);
        let (board, to) = (after.board(), Bitboard::from(m.to()));
        let from = Bitboard::from(m.from().unwrap_or(m.to()));
        let pieces = |color: Color| Role::ALL.map(|role| board.by_piece(role.of(color)));
        let taken = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen]
            .map(|role| if m.capture() == Some(role) { to } else { Bitboard::EMPTY });

        let (ours, theirs) = (attacks::attacked_by(board, us), attacks::attacked_by(board, !us));
        let attacked_men = ((ours & after.us()) | (theirs & after.them())) & !board.kings();
        let hanging =
            attacked_men.into_iter().filter(|&square| exchange::loss_on(board, square) > 0).collect();
        let (king, is_check) = (after.our(Role::King), after.is_check());
        let ways_out: Bitboard =
            if is_check { after.legal_moves().iter().map(|m| m.to()).collect() } else { Bitboard::EMPTY };
        let mated = if is_check && ways_out.is_empty() { king } else { Bitboard::EMPTY };
        let facts = [ours, theirs, board.attacks_from(m.to()), hanging, after.checkers(), ways_out, mated];

        let all = [&pieces(us)[..], &pieces(!us), &[!board.occupied(), from, to], &taken, &facts].concat();
        let orient = |squares: Bitboard| us.fold_wb(squares, squares.flip_vertical());
        Self {
            bits: std::array::from_fn(|plane| orient(all[plane])),
            landmarks: [to, from, king, after.them(), after.us()].map(orient),
        }
    }

    /// The squares of any landmark.
    pub fn watched(&self) -> Bitboard {
        self.landmarks.into_iter().fold(Bitboard::EMPTY, |all, squares| all | squares)
    }

    /// Each set bit's number, with the planes laid end to end.
    pub fn flattened(&self) -> impl Iterator<Item = usize> {
        let number = |(plane, squares): (usize, Bitboard)| {
            squares.into_iter().map(move |square: Square| 64 * plane + square as usize)
        };
        self.bits.into_iter().enumerate().flat_map(number)
    }
}
