//! What a thread has learnt about moves and about its evaluator's errors.

use shakmaty::{Bitboard, Color, Move, Position};

use super::node::Node;

const MAX_SCORE: i32 = 16_384;
/// A piece on a square.
const PLACEMENTS: usize = 12 * 64;
/// The context of a ply at which nothing was played.
pub const NO_CONTEXT: usize = PLACEMENTS;
const CORRECTION_SLOTS: usize = 1 << 14;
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
}

impl Context {
    #[inline(always)]
    fn butterfly(&self, m: Move) -> usize {
        let (from, to) = (m.from().unwrap_or(m.to()), m.to());
        let threats =
            usize::from(self.threatened.contains(from)) * 2 + usize::from(self.threatened.contains(to));
        ((self.color as usize * 4 + threats) * 64 + from as usize) * 64 + to as usize
    }
}

pub struct History {
    quiet: Vec<i16>,
    continuation: Vec<[i16; PLACEMENTS]>,
    noisy: Vec<[i16; 7]>,
    corrections: Vec<i16>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            quiet: vec![0; 2 * 4 * 64 * 64],
            continuation: vec![[0; PLACEMENTS]; PLACEMENTS + 1],
            noisy: vec![[0; 7]; PLACEMENTS],
            corrections: vec![0; 8 * CORRECTION_SLOTS],
        }
    }
}

/// The parts of the history that one node's quiet moves are scored from.
pub struct QuietScores<'a> {
    context: &'a Context,
    quiet: &'a [i16],
    continuations: [&'a [i16; PLACEMENTS]; 3],
}

impl QuietScores<'_> {
    #[inline(always)]
    pub fn of(&self, m: Move) -> i32 {
        let ([one, two, four], placement) = (self.continuations, placement(self.context.color, m));
        i32::from(self.quiet[self.context.butterfly(m)])
            + i32::from(one[placement])
            + i32::from(two[placement])
            + i32::from(four[placement]) / 2
    }
}

/// Moves a score by `bonus`, less as it nears its bound.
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
        self.noisy.as_flattened_mut().fill(0);
        self.corrections.fill(0);
    }

    #[inline(always)]
    pub fn quiet_scores<'a>(&'a self, context: &'a Context) -> QuietScores<'a> {
        let [one, two, four] = context.earlier;
        let continuations = [&self.continuation[one], &self.continuation[two], &self.continuation[four]];
        QuietScores { context, quiet: &self.quiet, continuations }
    }

    pub fn reward_quiet(&mut self, context: &Context, m: Move, bonus: i32) {
        nudge(&mut self.quiet[context.butterfly(m)], bonus);
        for earlier in context.earlier.into_iter().filter(|&earlier| earlier != NO_CONTEXT) {
            nudge(&mut self.continuation[earlier][placement(context.color, m)], bonus);
        }
    }

    #[inline]
    pub fn noisy_score(&self, color: Color, m: Move) -> i32 {
        self.noisy[placement(color, m)][m.capture().map_or(0, |role| role as usize)].into()
    }

    pub fn reward_noisy(&mut self, color: Color, m: Move, bonus: i32) {
        nudge(&mut self.noisy[placement(color, m)][m.capture().map_or(0, |role| role as usize)], bonus);
    }

    /// Slots for the pawns, each side's pieces, and the last two moves.
    #[inline]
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

    /// How far searches of similar positions have ended from their static evaluation.
    #[inline]
    pub fn correction(&self, node: &Node, earlier: [usize; 3]) -> i32 {
        let sum: i32 = Self::correction_slots(node, earlier)
            .into_iter()
            .map(|slot| i32::from(self.corrections[slot]))
            .sum();
        sum / (4 * CORRECTION_GRAIN)
    }

    pub fn learn_correction(&mut self, node: &Node, earlier: [usize; 3], error: i32, depth: i32) {
        let bonus = (error * depth * 2).clamp(-MAX_SCORE / 4, MAX_SCORE / 4);
        for slot in Self::correction_slots(node, earlier) {
            nudge(&mut self.corrections[slot], bonus);
        }
    }
}
