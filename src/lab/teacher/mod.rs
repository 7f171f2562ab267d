//! Scores boards in bulk with another engine's network file, for labels. Asking that engine over UCI costs far more.
//!
//! The first layer is too large for any cache. So boards are sorted by their king, each is summed from the one before,
//! and all of them pass through one slice of the layer before any goes on to the next.

mod file;

use std::{array::from_fn, ops::Range, path::Path};

use anyhow::{Context, Result};
use shakmaty::{Board, Color, File, Piece, Role, Square};

use crate::{
    digest::fingerprint,
    lab::files,
    nets::{
        as_white,
        kernels::{self, Block, BlockWeights, LANES, widely_vectorised},
    },
};

const WIDTH: usize = 3_072;
/// Each side's pieces of five kinds, and both kings as one kind.
const ROWS_PER_KING: usize = 11 * 64;
const ROWS: usize = 32 * ROWS_PER_KING;
/// The number of pieces chooses one of so many sets of the later layers.
const BUCKETS: usize = 8;
const SLICE_BLOCKS: usize = 6;
const SLICES: usize = WIDTH / LANES / SLICE_BLOCKS;
/// In the later layers, an activation of 1 is 127 and a weight of 1 is 64.
const ACTIVATION_ONE: i32 = 127;
const WEIGHT_ONE: i32 = 64;
/// The output for a sum of 1, and the steps in one unit of the score.
const OUTPUT_ONE: i64 = 9_600;
const OUTPUT_STEPS: i32 = 16;

pub struct Teacher {
    slices: Vec<Slice>,
    /// Terms that go straight to the output.
    piece_squares: Vec<[i32; BUCKETS]>,
    stacks: Vec<Stack>,
}

/// Some neurons of the first layer.
struct Slice {
    bias: [Block; SLICE_BLOCKS],
    rows: Vec<[Block; SLICE_BLOCKS]>,
}

/// The layers after the first.
struct Stack {
    hidden_bias: [i32; 16],
    /// Those that read the mover's view come first.
    hidden: Vec<BlockWeights>,
    second_bias: [i32; 32],
    second: [[i16; 32]; 32],
    head_bias: i32,
    head: [i16; 32],
}

/// A board as one side sees it, told by how its rows differ from those of the view before.
struct View {
    board: usize,
    is_movers: bool,
    bucket: usize,
    starts_afresh: bool,
    added: Range<usize>,
    removed: Range<usize>,
}

impl Teacher {
    /// With the file's fingerprint.
    pub fn open(path: &Path) -> Result<(Self, String)> {
        let bytes = files::read(path)?;
        let teacher = file::read(&bytes).with_context(|| format!("cannot use {}", path.display()))?;
        Ok((teacher, fingerprint(&bytes)))
    }

    /// Scores for White, who is to move, in the network's own units. Boards that are alike should stand together.
    pub fn evaluate(&self, boards: &[Board]) -> Vec<i32> {
        let (views, rows) = views(boards);
        let mut hidden = vec![[0; 16]; views.len()];
        for index in 0..SLICES {
            widely_vectorised(
                #[inline(always)]
                || self.add_slice(index, &views, &rows, &mut hidden),
            );
        }
        let (mut totals, mut sums) = (vec![([0; 16], 0); boards.len()], [0; BUCKETS]);
        for (view, hidden) in views.iter().zip(hidden) {
            if view.starts_afresh {
                sums = [0; BUCKETS];
            }
            for (places, sign) in [(view.added.clone(), 1), (view.removed.clone(), -1)] {
                for &row in &rows[places] {
                    sums =
                        from_fn(|bucket| sums[bucket] + sign * self.piece_squares[usize::from(row)][bucket]);
                }
            }
            let total = &mut totals[view.board];
            total.0 = from_fn(|neuron| total.0[neuron] + hidden[neuron]);
            total.1 += if view.is_movers { sums[view.bucket] } else { -sums[view.bucket] };
        }
        let score = |(board, (hidden, direct)): (&Board, (_, i32))| {
            (direct / 2 + self.stacks[bucket(board)].output(hidden)) / OUTPUT_STEPS
        };
        boards.iter().zip(totals).map(score).collect()
    }

    #[inline(always)]
    fn add_slice(&self, index: usize, views: &[View], rows: &[u16], hidden: &mut [[i32; 16]]) {
        let slice = &self.slices[index];
        let mut sums = slice.bias;
        for (view, hidden) in views.iter().zip(hidden) {
            if view.starts_afresh {
                sums = slice.bias;
            }
            for &row in &rows[view.added.clone()] {
                for (sum, term) in sums.iter_mut().zip(&slice.rows[usize::from(row)]) {
                    *sum = sum.plus(term);
                }
            }
            for &row in &rows[view.removed.clone()] {
                for (sum, term) in sums.iter_mut().zip(&slice.rows[usize::from(row)]) {
                    *sum = sum.minus(term);
                }
            }
            let first = (if view.is_movers { index } else { SLICES + index }) * SLICE_BLOCKS;
            let terms = kernels::multiply_and_dot(
                [&{ sums }, &[], &[], &[]],
                &self.stacks[view.bucket].hidden[first..],
            );
            hidden.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
    }
}

impl Stack {
    /// The last hidden neuron goes straight to the output. The others go on, squared and as they are.
    fn output(&self, sums: [i32; 16]) -> i32 {
        let hidden: [i64; 16] = from_fn(|neuron| (sums[neuron] + self.hidden_bias[neuron]).into());
        let (one, weight_one) = (i64::from(ACTIVATION_ONE), i64::from(WEIGHT_ONE));
        let mut active = [0; 32];
        for (neuron, sum) in hidden[..15].iter().enumerate() {
            active[neuron] = (sum * sum / (weight_one * weight_one * (one + 1))).min(one) as i16;
            active[15 + neuron] = (sum / weight_one).clamp(0, one) as i16;
        }
        let second = from_fn(|neuron| {
            ((self.second_bias[neuron] + dot(&self.second[neuron], &active)) / WEIGHT_ONE)
                .clamp(0, ACTIVATION_ONE) as i16
        });
        self.head_bias + dot(&self.head, &second) + (hidden[15] * OUTPUT_ONE / (one * weight_one)) as i32
    }
}

fn dot(weights: &[i16; 32], inputs: &[i16; 32]) -> i32 {
    weights.iter().zip(inputs).map(|(&weight, &input)| i32::from(weight) * i32::from(input)).sum()
}

fn bucket(board: &Board) -> usize {
    ((board.occupied().count() - 1) / 4).min(BUCKETS - 1)
}

/// Both views of each board, in the order of their kings, and the rows that they name.
fn views(boards: &[Board]) -> (Vec<View>, Vec<u16>) {
    let mut by_king: [Vec<_>; 64] = from_fn(|_| Vec::new());
    for color in Color::ALL {
        for (index, board) in boards.iter().enumerate() {
            let seen = seen_by(board, color);
            by_king[usize::from(king(&seen))].push((index, color, seen));
        }
    }
    let (mut views, mut rows, empty) = (Vec::new(), Vec::new(), Board::empty());
    for alike in &by_king {
        let mut before = &empty;
        for (index, color, seen) in alike {
            let starts_afresh = (seen.occupied() ^ before.occupied()).count() >= seen.occupied().count();
            let base = if starts_afresh { &empty } else { before };
            let added = push_extra_rows(king(seen), seen, base, &mut rows);
            let removed = push_extra_rows(king(seen), base, seen, &mut rows);
            views.push(View {
                board: *index,
                is_movers: color.is_white(),
                bucket: bucket(seen),
                starts_afresh,
                added,
                removed,
            });
            before = seen;
        }
    }
    (views, rows)
}

/// Turned so that `color` is White, with its king on the kingside.
fn seen_by(board: &Board, color: Color) -> Board {
    let mut seen = as_white(board, color);
    if king(&seen).file() < File::E {
        seen.flip_horizontal();
    }
    seen
}

fn king(board: &Board) -> Square {
    board.king_of(Color::White).unwrap_or(Square::E1)
}

/// The rows of the pieces that `board` has and `other` lacks.
fn push_extra_rows(king: Square, board: &Board, other: &Board, rows: &mut Vec<u16>) -> Range<usize> {
    let (start, first) =
        (rows.len(), (4 * (7 - king.rank().to_usize()) + 7 - king.file().to_usize()) * ROWS_PER_KING);
    let changed = Role::ALL
        .into_iter()
        .fold(board.white() ^ other.white(), |all, role| all | (board.by_role(role) ^ other.by_role(role)));
    for square in changed {
        if let Some(Piece { role, color }) = board.piece_at(square) {
            let kind = 2 * (role as usize - 1) + usize::from(color.is_black() && role != Role::King);
            rows.push((first + 64 * kind + usize::from(square)) as u16);
        }
    }
    start..rows.len()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use shakmaty::Position;

    use super::*;
    use crate::chess::random;

    /// Its slices are all alike, which makes it quick to draw.
    fn random_teacher() -> Teacher {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let mut row = || [Block(from_fn(|_| rng.random_range(-40..50))); SLICE_BLOCKS];
        let (bias, rows) = (row(), Vec::from_iter((0..ROWS).map(|_| row())));
        let piece_squares = (0..ROWS).map(|_| from_fn(|_| rng.random_range(-500..500))).collect();
        let stack = |_| Stack {
            hidden_bias: [100; 16],
            hidden: (0..WIDTH / 32)
                .map(|_| BlockWeights(from_fn(|_| from_fn(|_| from_fn(|_| rng.random_range(-9..10))))))
                .collect(),
            second_bias: [100; 32],
            second: from_fn(|_| from_fn(|_| rng.random_range(-50..50))),
            head_bias: 0,
            head: from_fn(|_| rng.random_range(-50..50)),
        };
        let slices = (0..SLICES).map(|_| Slice { bias, rows: rows.clone() }).collect();
        Teacher { slices, piece_squares, stacks: (0..BUCKETS).map(stack).collect() }
    }

    #[test]
    fn a_board_scores_the_same_among_others_alone_and_mirrored() {
        let teacher = random_teacher();
        let mut boards = Vec::from_iter(random::positions(1, 150).iter().map(|it| it.board().clone()));
        let scores = teacher.evaluate(&boards);
        assert!(scores.iter().any(|&score| score != scores[0]));
        assert_eq!(Vec::from_iter(boards.chunks(1).flat_map(|board| teacher.evaluate(board))), scores);
        boards.iter_mut().for_each(Board::flip_horizontal);
        assert_eq!(teacher.evaluate(&boards), scores);
    }
}
