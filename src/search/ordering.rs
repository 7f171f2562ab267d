//! Hands out a node's moves, likeliest to cut first, generating no more than is asked for.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, attacks};

use super::{
    history::{Context, History},
    movegen,
};
use crate::chess::{
    attacks::{pawn_attacks, reach_of_all},
    exchange,
};

/// More than any position with 16 pieces a side has.
const MAX_MOVES: usize = 288;
const KILLER_BONUS: i32 = 20_000;
const THREAT_BONUS: i32 = 9_000;
const CHECK_BONUS: i32 = 6_000;

/// The squares that one side attacks, by the cheapest kind of attacker.
#[derive(Clone, Copy, Default)]
pub struct Threats {
    by_pawns: Bitboard,
    by_minors: Bitboard,
    by_rooks: Bitboard,
    pub all: Bitboard,
}

impl Threats {
    #[inline]
    pub fn of(board: &Board, attacker: Color) -> Self {
        let by_pawns = pawn_attacks(board, attacker);
        let by_minors = by_pawns
            | reach_of_all(board, Role::Knight, attacker)
            | reach_of_all(board, Role::Bishop, attacker);
        let by_rooks = by_minors | reach_of_all(board, Role::Rook, attacker);
        let all =
            by_rooks | reach_of_all(board, Role::Queen, attacker) | reach_of_all(board, Role::King, attacker);
        Self { by_pawns, by_minors, by_rooks, all }
    }

    /// By role: the squares on which it would be attacked by something cheaper.
    fn dangers(&self) -> [Bitboard; 7] {
        let none = Bitboard::EMPTY;
        [none, none, self.by_pawns, self.by_pawns, self.by_minors, self.by_rooks, none]
    }
}

/// What is needed to order quiet moves.
pub struct QuietHints<'a> {
    pub context: &'a Context,
    pub threats: &'a Threats,
    pub killer: Option<Move>,
    /// For a move that loses the exchange on its square; 0 spares working that out.
    pub losing_penalty: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub struct Picker {
    stage: Stage,
    hash_move: Option<Move>,
    moves: ArrayVec<Move, MAX_MOVES>,
    /// For the moves not yet handed out: the score in the high bits and the index in the low ones.
    ranks: ArrayVec<i32, MAX_MOVES>,
    /// Captures that lose the exchange, worst last.
    losing: ArrayVec<Move, 32>,
    losing_given: usize,
    /// By role: the squares from which it would give check. Known once the quiet moves are.
    checks: [Bitboard; 7],
}

impl Picker {
    #[inline]
    pub fn new(hash_move: Option<Move>) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            moves: ArrayVec::new(),
            ranks: ArrayVec::new(),
            losing: ArrayVec::new(),
            losing_given: 0,
            checks: [Bitboard::EMPTY; 7],
        }
    }

    #[inline]
    pub fn next(&mut self, chess: &Chess, history: &History, hints: &QuietHints) -> Option<Move> {
        if let Some(m) = self.next_promising(chess, history) {
            return Some(m);
        }
        if self.stage == Stage::GoodNoisy {
            self.stage = Stage::Quiet;
            self.add_quiets(chess, history, hints);
        }
        if self.stage == Stage::Quiet {
            if let Some(m) = self.take_best() {
                return Some(m);
            }
            self.stage = Stage::BadNoisy;
        }
        self.losing_given += 1;
        self.losing.get(self.losing_given - 1).copied()
    }

    /// Whether a quiet move that has been handed out gives check with the piece that moves.
    #[inline]
    pub fn is_quiet_check(&self, m: Move) -> bool {
        lands_on(&self.checks, m)
    }

    /// Drops the remaining quiet moves, but for the checks: a mate may start with one, however far behind its side is.
    pub fn skip_quiets(&mut self) {
        let (moves, checks) = (&self.moves, &self.checks);
        self.ranks.retain(|rank| lands_on(checks, moves[index_of(*rank)]));
    }

    /// The next moves of the present stage, without handing them out.
    pub fn upcoming(&self, most: usize) -> Vec<Move> {
        let mut ranks = self.ranks.clone();
        ranks.sort_unstable();
        ranks.iter().rev().take(most).map(|&rank| self.moves[index_of(rank)]).collect()
    }

    /// The hash move, then the noisy moves that do not lose material.
    #[inline]
    pub fn next_promising(&mut self, chess: &Chess, history: &History) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            movegen::for_each_noisy(chess, |m| {
                self.add(m, 16 * exchange::immediate_gain(m) + history.noisy_score(chess.turn(), m))
            });
        }
        while self.stage == Stage::GoodNoisy {
            let m = self.take_best()?;
            if exchange::gains_at_least(chess.board(), chess.turn(), m, 0) || self.losing.try_push(m).is_err()
            {
                return Some(m);
            }
        }
        None
    }

    fn add_quiets(&mut self, chess: &Chess, history: &History, hints: &QuietHints) {
        let dangers = hints.threats.dangers();
        self.checks = checking_squares(chess);
        self.moves.clear();
        let scores = history.quiet_scores(hints.context);
        for &m in chess.legal_moves().iter().filter(|&&m| !movegen::is_noisy(m)) {
            let (danger, to) = (dangers[m.role() as usize], m.to());
            let escapes = i32::from(m.from().is_some_and(|from| danger.contains(from)))
                - i32::from(danger.contains(to));
            let checks_safely = (self.checks[m.role() as usize] & !hints.threats.all).contains(to);
            let bonus = THREAT_BONUS * escapes
                + CHECK_BONUS * i32::from(checks_safely)
                + KILLER_BONUS * i32::from(hints.killer == Some(m));
            let loses =
                hints.losing_penalty > 0 && !exchange::gains_at_least(chess.board(), chess.turn(), m, 0);
            self.add(m, scores.of(m) + bonus - hints.losing_penalty * i32::from(loses));
        }
    }

    #[inline(always)]
    fn add(&mut self, m: Move, score: i32) {
        if Some(m) != self.hash_move {
            self.ranks.push(score << 9 | self.moves.len() as i32);
            self.moves.push(m);
        }
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        // Ranks are distinct, so two passes without branches find the best.
        let best = self.ranks.iter().copied().max()?;
        let position = self.ranks.iter().position(|&rank| rank == best)?;
        Some(self.moves[index_of(self.ranks.swap_remove(position))])
    }
}

#[inline(always)]
fn index_of(rank: i32) -> usize {
    (rank & 511) as usize
}

#[inline(always)]
fn lands_on(by_role: &[Bitboard; 7], m: Move) -> bool {
    by_role[m.role() as usize].contains(m.to())
}

/// By role: the squares from which it would give check.
fn checking_squares(chess: &Chess) -> [Bitboard; 7] {
    let (none, occupied) = (Bitboard::EMPTY, chess.board().occupied());
    chess.board().king_of(!chess.turn()).map_or([none; 7], |king| {
        let (diagonal, straight) =
            (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let pawn = attacks::pawn_attacks(!chess.turn(), king);
        [none, pawn, attacks::knight_attacks(king), diagonal, straight, diagonal | straight, none]
    })
}
