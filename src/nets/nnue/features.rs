//! Which rows of the first layer a position switches on.

use shakmaty::{Color, Piece, Square};

pub const ROWS_PER_BUCKET: usize = 768;
pub const MAX_PIECES: usize = 32;

/// How a network divides its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub width: usize,
    /// Sets of input weights, chosen by where the viewer's king stands.
    pub king_buckets: usize,
    /// Sets of output weights, chosen by the number of pieces.
    pub output_buckets: usize,
}

/// One side's way of seeing the board: its own pieces at the bottom and its king on the left half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    flip: u8,
    bucket: u8,
}

impl Layout {
    pub fn is_supported(&self) -> bool {
        let width_fits = self.width.is_multiple_of(64) && (64..=2_048).contains(&self.width);
        width_fits && [1, 4, 8].contains(&self.king_buckets) && (1..=8).contains(&self.output_buckets)
    }

    pub fn rows(&self) -> usize {
        self.king_buckets * ROWS_PER_BUCKET
    }

    #[inline]
    pub fn view(&self, color: Color, king: Square) -> View {
        let flip = color.fold_wb(0, 56) | if king.file().to_u32() > 3 { 7 } else { 0 };
        let (rank, file) = ((king as u8 ^ flip) / 8, (king as u8 ^ flip) % 8);
        let bucket = match (self.king_buckets, rank) {
            (1, _) => 0,
            (4, 0) => file / 2,
            (4, 1) => 2,
            (4, _) => 3,
            (_, 0) => file,
            (_, 1) => 4 + file / 2,
            (_, 2 | 3) => 6,
            _ => 7,
        };
        View { color, flip, bucket }
    }

    #[inline]
    pub fn output_bucket(&self, pieces: usize) -> usize {
        (pieces.clamp(1, MAX_PIECES) - 1) * self.output_buckets / MAX_PIECES
    }
}

impl View {
    /// How many different views there can be.
    pub const COUNT: usize = 32;

    pub fn index(self) -> usize {
        usize::from(self.bucket) * 4 + usize::from(self.flip & 1) * 2 + self.color as usize
    }

    #[inline]
    pub fn row(self, square: Square, piece: Piece) -> usize {
        let kind = usize::from(piece.color != self.color) * 6 + piece.role as usize - 1;
        usize::from(self.bucket) * ROWS_PER_BUCKET + kind * 64 + usize::from(square as u8 ^ self.flip)
    }
}

/// A batch of positions as lists of rows.
#[derive(Default)]
pub struct Inputs {
    /// For each position: the mover's rows, then as many of the opponent's.
    rows: Vec<u16>,
    ends: Vec<u32>,
    pub output_buckets: Vec<u32>,
}

impl Inputs {
    pub fn push(&mut self, layout: &Layout, turn: Color, pieces: impl Iterator<Item = (Square, Piece)>) {
        let pieces: arrayvec::ArrayVec<_, MAX_PIECES> = pieces.collect();
        for color in [turn, !turn] {
            let king = pieces
                .iter()
                .find(|(_, piece)| *piece == color.king())
                .map_or(Square::A1, |(square, _)| *square);
            let view = layout.view(color, king);
            self.rows.extend(pieces.iter().map(|&(square, piece)| view.row(square, piece) as u16));
        }
        self.ends.push(self.rows.len() as u32);
        self.output_buckets.push(layout.output_bucket(pieces.len()) as u32);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The rows of one position, for the mover and for the opponent.
    #[inline(always)]
    pub fn rows(&self, index: usize) -> [&[u16]; 2] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        let both = &self.rows[start as usize..self.ends[index] as usize];
        both.split_at(both.len() / 2).into()
    }
}
