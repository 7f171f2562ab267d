//! Hands out a node's moves, likeliest to cut first, generating no more than is asked for.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, attacks};

use super::{
    Tuning,
    history::{Context, History},
    movegen,
    node::Node,
};
use crate::{
    chess::{
        attacks::{pawn_attacks, reach_of_all},
        exchange,
    },
    nets::kernels,
};

/// More than any position with 16 pieces a side has.
const MAX_MOVES: usize = 288;

/// A move that is about to be searched.
pub struct Candidate {
    pub m: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_noisy: bool,
    /// Known only for quiet moves and the losing captures after them.
    pub is_check: bool,
    /// Whether it is a capture that loses the exchange.
    pub is_losing: bool,
    /// Whether it is a quiet move that no piece could take.
    pub is_out_of_reach: bool,
    pub history: i32,
}

const INDEX_BITS: u32 = 9;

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub struct Picker<'a> {
    node: &'a Node,
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    earlier: [usize; 3],
    /// Worked out when first needed: many nodes are cut by a capture, which does not need them.
    threats: Option<Threats>,
    /// Those of the present stage that have not been handed out.
    moves: ArrayVec<Move, MAX_MOVES>,
    /// For each of `moves`: its score in the high bits and its index in the low ones.
    ranks: ArrayVec<i32, MAX_MOVES>,
    /// Captures that lose the exchange, worst last.
    losing: ArrayVec<Move, 32>,
    losing_given: usize,
    /// By role: the squares from which it would give check. Known once the quiet moves are.
    checks: [Bitboard; 7],
    only_checks: bool,
}

impl<'a> Picker<'a> {
    /// `earlier` are the placements of the moves one, two and four plies ago.
    #[inline(always)]
    pub fn new(node: &'a Node, hash_move: Option<Move>, earlier: [usize; 3], killer: Option<Move>) -> Self {
        Self {
            node,
            stage: Stage::HashMove,
            hash_move,
            killer,
            earlier,
            threats: None,
            moves: ArrayVec::new(),
            ranks: ArrayVec::new(),
            losing: ArrayVec::new(),
            losing_given: 0,
            checks: [Bitboard::EMPTY; 7],
            only_checks: false,
        }
    }

    #[inline]
    pub fn next(&mut self, history: &History, tuning: &Tuning) -> Option<Move> {
        if !matches!(self.stage, Stage::Quiet | Stage::BadNoisy) {
            if let Some(m) = self.next_promising(history, tuning) {
                return Some(m);
            }
            self.stage = Stage::Quiet;
            self.add_quiets(history, tuning);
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

    /// The hash move, then the noisy moves that do not lose material.
    #[inline]
    pub fn next_promising(&mut self, history: &History, tuning: &Tuning) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.add_noisy(history, tuning);
        }
        let chess = &self.node.chess;
        while self.stage == Stage::GoodNoisy {
            let m = self.take_best()?;
            if exchange::gains_at_least(chess.board(), chess.turn(), m, 0) || self.losing.try_push(m).is_err()
            {
                return Some(m);
            }
        }
        None
    }

    /// What the search needs to know of the move that has just been handed out.
    #[inline(always)]
    pub fn describe(&mut self, m: Move, number: i32, history: &History) -> Candidate {
        let is_noisy = movegen::is_noisy(m);
        let (history, is_out_of_reach) = if is_noisy {
            (history.noisy_score(self.node.chess.turn(), m), false)
        } else {
            // A piece that is attacked where it stands may be shielding its own new square.
            let (context, squares) =
                (self.context(), Bitboard::from(m.from().unwrap_or(m.to())).with(m.to()));
            (history.quiet_scores(&context).of(m), context.threatened.is_disjoint(squares))
        };
        let (is_check, is_losing) = (lands_on(&self.checks, m), self.stage == Stage::BadNoisy);
        Candidate { m, number, is_noisy, is_check, is_losing, is_out_of_reach, history }
    }

    #[inline(always)]
    pub fn context(&mut self) -> Context {
        Context::new(self.node, self.threats().all, self.earlier)
    }

    #[inline(always)]
    fn threats(&mut self) -> &Threats {
        self.threats.get_or_insert_with(|| Threats::of(self.node.chess.board(), !self.node.chess.turn()))
    }

    /// Drops the remaining quiet moves, but for the checks: a mate may start with one, however far behind its side is.
    pub fn skip_quiets(&mut self) {
        if self.stage == Stage::Quiet && !self.only_checks {
            for index in (0..self.moves.len()).rev() {
                if !lands_on(&self.checks, self.moves[index]) {
                    self.remove(index);
                }
            }
        }
        self.only_checks = true;
    }

    /// The next moves of the present stage, without handing them out.
    pub fn upcoming(&self, most: usize) -> Vec<Move> {
        let mut ranks = self.ranks.clone();
        ranks.sort_unstable();
        ranks.iter().rev().take(most).map(|&rank| self.moves[index_of(rank)]).collect()
    }

    #[inline(never)]
    fn add_noisy(&mut self, history: &History, tuning: &Tuning) {
        let (chess, given) = (&self.node.chess, self.hash_move.map_or(0, movegen::pack));
        movegen::for_each_noisy_among(
            chess,
            movegen::suspects(self.node),
            #[inline(always)]
            |m| {
                if movegen::pack(m) != given {
                    self.add(
                        m,
                        tuning.victim_order * exchange::immediate_gain(m)
                            + history.noisy_score(chess.turn(), m),
                    );
                }
            },
        );
    }

    #[inline(never)]
    fn add_quiets(&mut self, history: &History, tuning: &Tuning) {
        let (node, context, threats) = (self.node, self.context(), *self.threats());
        let (chess, scores, dangers) = (&node.chess, history.quiet_scores(&context), threats.dangers());
        self.checks = checking_squares(chess);
        let (checks, wanted) =
            (self.checks, if self.only_checks { self.checks } else { [Bitboard::FULL; 7] });
        let (given, killer) = (self.hash_move.map_or(0, movegen::pack), self.killer.map_or(0, movegen::pack));
        movegen::for_each_quiet(
            node,
            threats.all,
            &wanted,
            #[inline(always)]
            |m| {
                let (role, from, to, packed) =
                    (m.role(), m.from().unwrap_or(m.to()), m.to(), movegen::pack(m));
                let danger = dangers[role as usize];
                let bonus = tuning.threat_order
                    * (i32::from(danger.contains(from)) - i32::from(danger.contains(to)))
                    + tuning.check_order * i32::from((checks[role as usize] & !threats.all).contains(to))
                    + tuning.killer_order * i32::from(packed == killer);
                let loses = node.in_check && !exchange::gains_at_least(chess.board(), chess.turn(), m, 0);
                if packed != given {
                    self.add(m, scores.of(m) + bonus - tuning.losing_evasion_penalty * i32::from(loses));
                }
            },
        );
    }

    #[inline(always)]
    fn add(&mut self, m: Move, score: i32) {
        self.ranks.push(score << INDEX_BITS | self.moves.len() as i32);
        self.moves.push(m);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        Some(self.remove(index_of(kernels::largest(&self.ranks)?)))
    }

    #[inline(always)]
    fn remove(&mut self, index: usize) -> Move {
        let last = self.ranks.len() - 1;
        self.ranks[index] = self.ranks[last] - (last - index) as i32;
        self.ranks.truncate(last);
        self.moves.swap_remove(index)
    }
}

#[inline(always)]
fn index_of(rank: i32) -> usize {
    (rank & ((1 << INDEX_BITS) - 1)) as usize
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
