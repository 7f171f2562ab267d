//! The short cuts that a search needs beside shakmaty's full move list: captures alone, quiet moves alone, and
//! checking one move.

use shakmaty::{Bitboard, CastlingSide, Chess, Move, Position, Role, Square, attacks};

use super::node::Node;
use crate::chess::attacks::{pawn_attacks, pins, reach};

/// A move in 16 bits: from, to and promotion. 0 is no move.
#[inline(always)]
pub fn pack(m: Move) -> u16 {
    m.from().map_or(0, |from| from as u16)
        | (m.to() as u16) << 6
        | m.promotion().map_or(0, |role| role as u16) << 12
}

/// The legal move that packs to `packed`. Hashes collide, so any 16 bits may arrive.
#[inline]
pub fn unpack(chess: &Chess, packed: u16) -> Option<Move> {
    if packed == 0 {
        return None;
    }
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
        pawn_pushes(chess, from)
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
#[inline(always)]
pub fn for_each_noisy(chess: &Chess, found: impl FnMut(Move)) {
    for_each_noisy_among(chess, Bitboard::FULL, found);
}

/// The same, where only the pieces on `suspects` can leave their king in check.
#[inline(always)]
pub fn for_each_noisy_among(chess: &Chess, suspects: Bitboard, mut found: impl FnMut(Move)) {
    let (board, us) = (chess.board(), chess.turn());
    let mut offer = inlined(
        #[inline(always)]
        |role, from, to| {
            if !suspects.contains(from) || keeps_king_safe(chess, from, to) {
                let promotion =
                    (role == Role::Pawn && Bitboard::BACKRANKS.contains(to)).then_some(Role::Queen);
                found(Move::Normal { role, from, capture: board.role_at(to), to, promotion });
            }
        },
    );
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

/// Only a closure that is an argument can carry an attribute.
fn inlined<F: FnMut(Role, Square, Square)>(closure: F) -> F {
    closure
}

/// The pieces whose moves may leave their king in check: all in check, and otherwise he and those pinned to him.
#[inline(always)]
pub fn suspects(node: &Node) -> Bitboard {
    let (board, us) = (node.chess.board(), node.chess.turn());
    let king = board.king_of(us).filter(|_| !node.in_check);
    king.map_or(Bitboard::FULL, |king| pinned(&node.chess, king).with(king))
}

#[inline(always)]
fn pinned(chess: &Chess, king: Square) -> Bitboard {
    pins(chess.board(), chess.turn(), king).map(|(shield, _)| shield).collect()
}

/// Calls `found` with each legal move that is not noisy, and that lands on a square `wanted` for its role.
/// `threatened` are the squares that the opponent attacks.
#[inline(always)]
pub fn for_each_quiet(
    node: &Node,
    threatened: Bitboard,
    wanted: &[Bitboard; 7],
    mut found: impl FnMut(Move),
) {
    let (chess, board, us) = (&node.chess, node.chess.board(), node.chess.turn());
    let is_wanted = |m: &Move| !is_noisy(*m) && wanted[m.role() as usize].contains(m.to());
    let (pawns, empty) = (chess.our(Role::Pawn), !board.occupied());
    let may_promote = pawns.intersects(us.relative_rank(shakmaty::Rank::Seventh));
    let Some(king) = board.king_of(us).filter(|_| !node.in_check && !may_promote) else {
        return chess.legal_moves().into_iter().filter(is_wanted).for_each(found);
    };
    let pinned = pinned(chess, king);
    let free_for = |from| if pinned.contains(from) { attacks::ray(king, from) & empty } else { empty };
    // Written out, so that each kind's lookup and scoring are inlined.
    macro_rules! steps {
        ($role:expr, |$from:ident| $targets:expr) => {
            for $from in chess.our($role) {
                for to in $targets & free_for($from) & wanted[$role as usize] {
                    found(Move::Normal { role: $role, from: $from, capture: None, to, promotion: None });
                }
            }
        };
    }
    steps!(Role::Pawn, |from| pawn_pushes(chess, from));
    steps!(Role::Knight, |from| reach(Role::Knight, from, !empty));
    steps!(Role::Bishop, |from| reach(Role::Bishop, from, !empty));
    steps!(Role::Rook, |from| reach(Role::Rook, from, !empty));
    steps!(Role::Queen, |from| reach(Role::Queen, from, !empty));
    steps!(Role::King, |from| reach(Role::King, from, !empty) & !threatened);
    for side in CastlingSide::ALL {
        if chess.castles().has(us, side) && chess.castles().path(us, side).is_subset(empty) {
            chess.castling_moves(side).into_iter().filter(is_wanted).for_each(&mut found);
        }
    }
}

#[inline(always)]
fn pawn_pushes(chess: &Chess, from: Square) -> Bitboard {
    let step = |squares: Bitboard| squares.shift(chess.turn().fold_wb(8, -8)) & !chess.board().occupied();
    let single = step(from.into());
    single | step(single & chess.turn().relative_rank(shakmaty::Rank::Third))
}
