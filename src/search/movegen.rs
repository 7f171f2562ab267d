//! The two short cuts that a search needs beside shakmaty's full move list: captures alone, and checking one move.

use shakmaty::{Bitboard, Chess, Move, Position, Role, Square, attacks};

use crate::chess::attacks::{pawn_attacks, reach};

/// A move in 16 bits: from, to and promotion. 0 is no move.
#[inline]
pub fn pack(m: Move) -> u16 {
    m.from().map_or(0, |from| from as u16)
        | (m.to() as u16) << 6
        | m.promotion().map_or(0, |role| role as u16) << 12
}

/// The legal move that packs to `packed`. Hashes collide, so any 16 bits may arrive.
#[inline]
pub fn unpack(chess: &Chess, packed: u16) -> Option<Move> {
    let (from, to) = (Square::new(u32::from(packed & 63)), Square::new(u32::from(packed >> 6 & 63)));
    let board = chess.board();
    let piece = board.piece_at(from).filter(|piece| piece.color == chess.turn() && from != to)?;
    let is_pawn = piece.role == Role::Pawn;
    let is_special = packed >> 12 != 0
        || chess.us().contains(to)
        || (is_pawn && (Bitboard::BACKRANKS.contains(to) || chess.maybe_ep_square() == Some(to)));
    if is_special {
        return chess.legal_moves().into_iter().find(|&m| pack(m) == packed);
    }
    let reach = if is_pawn && from.file() == to.file() {
        let step = |squares: Bitboard| squares.shift(piece.color.fold_wb(8, -8)) & !board.occupied();
        let single = step(from.into());
        single | step(single & piece.color.relative_rank(shakmaty::Rank::Third))
    } else {
        attacks::attacks(from, piece, board.occupied()) & if is_pawn { chess.them() } else { Bitboard::FULL }
    };
    let m = Move::Normal { role: piece.role, from, capture: board.role_at(to), to, promotion: None };
    (reach.contains(to) && keeps_king_safe(chess, from, to)).then_some(m)
}

#[inline]
fn keeps_king_safe(chess: &Chess, from: Square, to: Square) -> bool {
    let board = chess.board();
    board.king_of(chess.turn()).is_some_and(|king| {
        let king = if king == from { to } else { king };
        board.attacks_to(king, !chess.turn(), board.occupied().without(from).with(to)).without(to).is_empty()
    })
}

/// A capture or a queen promotion. Underpromotions are ordered with the quiet moves.
#[inline]
pub fn is_noisy(m: Move) -> bool {
    m.promotion().map_or(m.is_capture(), |role| role == Role::Queen)
}

/// Calls `found` with each legal noisy move.
#[inline]
pub fn for_each_noisy(chess: &Chess, mut found: impl FnMut(Move)) {
    let (board, us) = (chess.board(), chess.turn());
    let mut offer = |role, from, to: Square| {
        if keeps_king_safe(chess, from, to) {
            let promotion = (role == Role::Pawn && Bitboard::BACKRANKS.contains(to)).then_some(Role::Queen);
            found(Move::Normal { role, from, capture: board.role_at(to), to, promotion });
        }
    };
    let (pawns, targets, occupied) = (chess.our(Role::Pawn), chess.them(), board.occupied());
    for to in pawn_attacks(board, us) & targets {
        (attacks::pawn_attacks(!us, to) & pawns).for_each(|from| offer(Role::Pawn, from, to));
    }
    for to in pawns.shift(us.fold_wb(8, -8)) & Bitboard::BACKRANKS & !occupied {
        to.offset(us.fold_wb(-8, 8)).into_iter().for_each(|from| offer(Role::Pawn, from, to));
    }
    // Written out, so that each kind's lookup is inlined.
    macro_rules! captures_by {
        ($($role:expr),*) => {$(
            for from in chess.our($role) {
                for to in reach($role, from, occupied) & targets {
                    offer($role, from, to);
                }
            }
        )*};
    }
    captures_by!(Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King);
    if chess.maybe_ep_square().is_some() {
        chess.en_passant_moves().into_iter().for_each(found);
    }
}
