//! What a thread has learnt about moves and about its evaluator's errors.

use shakmaty::{Bitboard, Color, Move, Position};

use super::node::Node;
use crate::nets::kernels;

const MAX_SCORE: i32 = 16_384;
/// A piece on a square.
const PLACEMENTS: usize = 12 * 64;
/// The context of a ply at which nothing was played.
pub const NO_CONTEXT: usize = PLACEMENTS;
const PAWN_SLOTS: usize = 128;
const CORRECTION_SLOTS: usize = 1 << 13;
/// Stored correction units for one centipawn.
const CORRECTION_GRAIN: i32 = 64;

/// The piece that moves and where it lands.
#[inline(always)]
pub fn placement(color: Color, m: Move) -> usize {
    (color as usize * 6 + m.role() as usize - 1) * 64 + m.to() as usize
}

/// What surrounds a quiet move.
#[derive(Clone, Copy)]
pub struct Context {
    pub color: Color,
    /// The squares that the opponent attacks.
    pub threatened: Bitboard,
    /// The placements of the moves one, two and four plies ago.
    pub earlier: [usize; 3],
    pub pawn_hash: u64,
}

impl Context {
    #[inline(always)]
    pub fn new(node: &Node, threatened: Bitboard, earlier: [usize; 3]) -> Self {
        Self { color: node.chess.turn(), threatened, earlier, pawn_hash: node.pawn_hash }
    }

    /// The butterfly index: the move's two squares, and whether each is attacked.
    #[inline(always)]
    fn butterfly(&self, m: Move) -> usize {
        let (from, to) = (m.from().unwrap_or(m.to()), m.to());
        let threats =
            usize::from(self.threatened.contains(from)) * 2 + usize::from(self.threatened.contains(to));
        ((self.color as usize * 4 + threats) * 64 + from as usize) * 64 + to as usize
    }

    #[inline(always)]
    fn pawn_slot(&self) -> usize {
        self.pawn_hash as usize % PAWN_SLOTS
    }
}

pub struct History {
    quiet: Box<[i16; 2 * 4 * 64 * 64]>,
    /// Continuation history: by an earlier move's placement, and then this one's.
    continuation: Vec<[i16; PLACEMENTS]>,
    by_pawns: Vec<[i16; PLACEMENTS]>,
    noisy: Vec<[i16; 7]>,
    corrections: Box<[i16; 8 * CORRECTION_SLOTS]>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            quiet: Box::new([0; _]),
            continuation: vec![[0; PLACEMENTS]; PLACEMENTS + 1],
            by_pawns: vec![[0; PLACEMENTS]; PAWN_SLOTS],
            noisy: vec![[0; 7]; PLACEMENTS],
            corrections: Box::new([0; _]),
        }
    }
}

/// The parts of the history that one node's quiet moves are scored from.
pub struct QuietScores<'a> {
    context: &'a Context,
    quiet: &'a [i16; 2 * 4 * 64 * 64],
    continuations: [&'a [i16; PLACEMENTS]; 3],
    by_pawns: &'a [i16; PLACEMENTS],
}

impl QuietScores<'_> {
    #[inline(always)]
    pub fn of(&self, m: Move) -> i32 {
        let ([one, two, four], placement) = (self.continuations, placement(self.context.color, m));
        i32::from(self.quiet[self.context.butterfly(m)])
            + i32::from(one[placement])
            + i32::from(two[placement])
            + (i32::from(four[placement]) + i32::from(self.by_pawns[placement])) / 2
    }
}

/// History gravity: moves a score by `bonus`, less as it nears its bound.
#[inline]
fn nudge(score: &mut i16, bonus: i32) {
    let old = i32::from(*score);
    let bonus = bonus.clamp(-MAX_SCORE, MAX_SCORE);
    *score = (old + bonus - old * bonus.abs() / MAX_SCORE) as i16;
}

impl History {
    pub fn clear(&mut self) {
        self.quiet.fill(0);
        self.continuation.as_flattened_mut().fill(0);
        self.by_pawns.as_flattened_mut().fill(0);
        self.noisy.as_flattened_mut().fill(0);
        self.corrections.fill(0);
    }

    #[inline(always)]
    pub fn quiet_scores<'a>(&'a self, context: &'a Context) -> QuietScores<'a> {
        let [one, two, four] = context.earlier;
        let continuations = [&self.continuation[one], &self.continuation[two], &self.continuation[four]];
        QuietScores {
            context,
            quiet: &self.quiet,
            continuations,
            by_pawns: &self.by_pawns[context.pawn_slot()],
        }
    }

    #[inline]
    pub fn reward_quiet(&mut self, context: &Context, m: Move, bonus: i32) {
        self.reward_squares(context, m, bonus);
        for earlier in context.earlier {
            if earlier != NO_CONTEXT {
                nudge(&mut self.continuation[earlier][placement(context.color, m)], bonus);
            }
        }
        nudge(&mut self.by_pawns[context.pawn_slot()][placement(context.color, m)], bonus);
    }

    /// Only in the butterfly history.
    #[inline]
    pub fn reward_squares(&mut self, context: &Context, m: Move, bonus: i32) {
        nudge(&mut self.quiet[context.butterfly(m)], bonus);
    }

    #[inline]
    pub fn noisy_score(&self, color: Color, m: Move) -> i32 {
        self.noisy[placement(color, m)][m.capture().map_or(0, |role| role as usize)].into()
    }

    pub fn reward_noisy(&mut self, color: Color, m: Move, bonus: i32) {
        nudge(&mut self.noisy[placement(color, m)][m.capture().map_or(0, |role| role as usize)], bonus);
    }

    /// Slots for the pawns, each side's pieces, and the last two moves.
    #[inline(always)]
    fn correction_slots(node: &Node, earlier: [usize; 3]) -> [usize; 4] {
        let last_moves =
            ((earlier[0] * (PLACEMENTS + 1) + earlier[1]) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let slot = |kind: usize, key: u64| {
            (kind * CORRECTION_SLOTS + key as usize % CORRECTION_SLOTS) * 2 + node.chess.turn() as usize
        };
        [
            slot(0, node.pawn_hash),
            slot(1, node.piece_hashes.white),
            slot(2, node.piece_hashes.black),
            slot(3, last_moves),
        ]
    }

    #[inline(always)]
    pub fn prefetch_correction(&self, node: &Node, earlier: [usize; 3]) {
        for slot in Self::correction_slots(node, earlier) {
            kernels::prefetch(&self.corrections[slot]);
        }
    }

    /// Correction history: how far searches of similar positions have ended from their static evaluation.
    #[inline(always)]
    pub fn correction(&self, node: &Node, earlier: [usize; 3]) -> i32 {
        let [pawns, white, black, moves] = Self::correction_slots(node, earlier);
        let at = |slot: usize| i32::from(self.corrections[slot]);
        (at(pawns) + at(white) + at(black) + at(moves)) / (4 * CORRECTION_GRAIN)
    }

    pub fn learn_correction(&mut self, node: &Node, earlier: [usize; 3], bonus: i32) {
        for slot in Self::correction_slots(node, earlier) {
            nudge(&mut self.corrections[slot], bonus.clamp(-MAX_SCORE / 4, MAX_SCORE / 4));
        }
    }
}
