//! A position with the hashes and flags that the search reads at every node.

use shakmaty::{
    Bitboard, ByColor, CastlingSide, Chess, Color, Move, Piece, Position, Role, Square,
    zobrist::{Zobrist64, ZobristValue},
};

use super::{Past, table::Entry};
use crate::chess::Game;

#[derive(Clone)]
pub struct Node {
    pub chess: Chess,
    /// Equal to [`Game::hash_of`].
    pub hash: u64,
    pub pawn_hash: u64,
    /// Of each side's pieces other than pawns.
    pub piece_hashes: ByColor<u64>,
    /// Plies since a capture or a pawn move.
    pub clock: u32,
    /// How many plies back, within this search, the same position could have stood.
    pub repeatable_plies: u32,
    pub in_check: bool,
    en_passant_key: u64,
}

impl Node {
    pub fn root(chess: &Chess, clock: u32) -> Self {
        let mut node = Self {
            chess: chess.clone(),
            hash: 0,
            pawn_hash: 0,
            piece_hashes: ByColor::default(),
            clock,
            repeatable_plies: 0,
            in_check: chess.is_check(),
            en_passant_key: en_passant_key(chess),
        };
        chess.board().iter().for_each(|(square, piece)| node.toggle(square, piece));
        node.hash = Game::hash_of(chess);
        node
    }

    #[inline]
    fn toggle(&mut self, square: Square, piece: Piece) {
        let key = Zobrist64::zobrist_for_piece(square, piece).0;
        self.hash ^= key;
        if piece.role == Role::Pawn {
            self.pawn_hash ^= key;
        } else {
            self.piece_hashes[piece.color] ^= key;
        }
    }

    /// The key in the hash table. Near the fifty-move draw a score holds only for its own count of plies.
    #[inline(always)]
    pub fn table_key(&self) -> u64 {
        let stage = match self.clock {
            ..40 => 0,
            40..64 => self.clock / 8,
            64.. => self.clock,
        };
        self.hash ^ u64::from(stage).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// Right unless castling rights, en passant or a promotion come into it. Early enough to hide a cache miss.
    #[inline(always)]
    pub fn likely_hash_after(&self, m: Move) -> u64 {
        let Move::Normal { role, from, capture, to, .. } = m else { return 0 };
        let us = self.chess.turn();
        let key = |square, piece| Zobrist64::zobrist_for_piece(square, piece).0;
        let taken = capture.map_or(0, |victim| key(to, victim.of(!us)));
        self.hash
            ^ key(from, role.of(us))
            ^ key(to, role.of(us))
            ^ taken
            ^ self.en_passant_key
            ^ Zobrist64::zobrist_for_white_turn().0
    }

    /// shakmaty's own incremental hash gives up on many moves, so the update is done here.
    #[inline(always)]
    pub fn after(&self, m: Move) -> Self {
        let us = self.chess.turn();
        let mut next = self.clone();
        next.chess.play_unchecked(m);
        match m {
            Move::Normal { role, from, capture, to, promotion } => {
                next.toggle(from, role.of(us));
                next.toggle(to, promotion.unwrap_or(role).of(us));
                if let Some(victim) = capture {
                    next.toggle(to, victim.of(!us));
                }
            }
            Move::EnPassant { from, to } => {
                next.toggle(from, us.pawn());
                next.toggle(to, us.pawn());
                next.toggle(Square::from_coords(to.file(), from.rank()), (!us).pawn());
            }
            Move::Castle { king, rook } => {
                let side = CastlingSide::from_king_side(king < rook);
                [king, side.king_to(us)].into_iter().for_each(|square| next.toggle(square, us.king()));
                [rook, side.rook_to(us)].into_iter().for_each(|square| next.toggle(square, us.rook()));
            }
            Move::Put { .. } => unreachable!("standard chess has no drops"),
        }
        if next.chess.castles().castling_rights() != self.chess.castles().castling_rights() {
            next.hash ^= castling_key(&self.chess) ^ castling_key(&next.chess);
        }
        next.en_passant_key = en_passant_key(&next.chess);
        next.hash ^= self.en_passant_key ^ next.en_passant_key ^ Zobrist64::zobrist_for_white_turn().0;
        (next.clock, next.repeatable_plies) =
            if m.is_zeroing() { (0, 0) } else { (self.clock + 1, self.repeatable_plies + 1) };
        next.in_check = next.chess.is_check();
        next
    }

    /// The position after a pass, which must not be in check.
    #[inline]
    pub fn after_pass(&self) -> Self {
        let mut next = self.clone();
        // shakmaty's own `swap_turn` checks the whole position again. A piece put back on his square passes the turn
        // too, and naming him as a promotion keeps the castling rights.
        let king = self.chess.our(Role::King).first().unwrap_or(Square::A1);
        let stay = Move::Normal {
            role: Role::Knight,
            from: king,
            capture: None,
            to: king,
            promotion: Some(Role::King),
        };
        next.chess.play_unchecked(stay);
        next.hash ^= self.en_passant_key ^ Zobrist64::zobrist_for_white_turn().0;
        (next.repeatable_plies, next.en_passant_key) = (0, 0);
        next
    }

    /// Whether one move of the side to move leads to the position with this hash and these squares occupied.
    #[inline]
    pub fn is_one_move_from(&self, hash: u64, occupied: Bitboard) -> bool {
        let board = self.chess.board();
        let (left, reached) = (board.occupied() & !occupied, occupied & !board.occupied());
        let Some((from, to)) = (left & self.chess.us()).single_square().zip(reached.single_square()) else {
            return false;
        };
        let step = |role| Move::Normal { role, from, capture: None, to, promotion: None };
        board.role_at(from).is_some_and(|role| self.likely_hash_after(step(role)) == hash)
            && board.attacks_from(from).contains(to)
    }

    /// Stalemate, looked for only where it is likely: with nothing but blocked pawns beside the king.
    #[inline]
    pub fn is_plain_stalemate(&self) -> bool {
        let pushes = self.chess.our(Role::Pawn).shift(self.chess.turn().fold_wb(8, -8));
        !self.has_pieces() && pushes.is_subset(self.chess.board().occupied()) && self.chess.is_stalemate()
    }

    /// Drawn by the fifty-move rule, bare material or a third occurrence in the game. Mate takes precedence.
    pub fn is_drawn(&self, past: &Past) -> bool {
        self.clock >= 100 || past.repeated.contains(&self.hash) || self.chess.is_insufficient_material()
    }

    /// Whether the side to move has more than pawns, which makes zugzwang unlikely.
    pub fn has_pieces(&self) -> bool {
        let board = self.chess.board();
        (self.chess.us() & !board.pawns() & !board.kings()).any()
    }
}

#[inline]
fn en_passant_key(chess: &Chess) -> u64 {
    let square = chess.maybe_ep_square().and_then(|_| chess.legal_ep_square());
    square.map_or(0, |square| Zobrist64::zobrist_for_en_passant_file(square.file()).0)
}

fn castling_key(chess: &Chess) -> u64 {
    let rights = Color::ALL.into_iter().flat_map(|color| CastlingSide::ALL.map(|side| (color, side)));
    rights
        .filter(|&(color, side)| chess.castles().has(color, side))
        .fold(0, |key, (color, side)| key ^ Zobrist64::zobrist_for_castling_right(color, side).0)
}

/// The facts about a node that pruning, extension and reduction decide on.
pub struct NodeContext<'a> {
    pub node: &'a Node,
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    /// Whether a move is expected to reach beta.
    pub expects_cut: bool,
    pub entry: Option<Entry>,
    pub hash_move: Option<Move>,
    pub was_pv: bool,
    pub raw_eval: i32,
    pub eval: i32,
    /// The size of the learnt correction. Where it is large, the evaluator is not to be trusted.
    pub correction_size: i32,
    /// Whether the evaluation has risen since this side's last move.
    pub improving: bool,
}
