//! Which rows of the first layer a position switches on.

use shakmaty::{Board, ByColor, Color, Piece, Role, Square};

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
    pub fn views(&self, board: &Board) -> ByColor<View> {
        let view = |color| self.view(color, board.king_of(color).unwrap_or(Square::A1));
        ByColor { white: view(Color::White), black: view(Color::Black) }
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
    pub fn output_bucket(&self, board: &Board) -> usize {
        (board.occupied().count().clamp(1, MAX_PIECES) - 1) * self.output_buckets / MAX_PIECES
    }
}

impl View {
    /// How many different views there can be.
    pub const COUNT: usize = 32;

    pub fn index(self) -> usize {
        usize::from(self.bucket) * 4 + usize::from(self.flip & 1) * 2 + self.color as usize
    }

    pub fn bucket(self) -> u8 {
        self.bucket
    }

    /// The number that a square has in this view.
    #[inline]
    pub fn square(self, square: Square) -> usize {
        usize::from(square as u8 ^ self.flip)
    }

    /// Calls `found` with the row of each piece that is on `board` and not on `other`.
    #[inline]
    pub fn for_each_extra_row(self, board: &Board, other: &Board, mut found: impl FnMut(usize)) {
        for color in Color::ALL {
            let (ours, theirs) = (board.by_color(color), other.by_color(color));
            for role in Role::ALL {
                for square in ours & board.by_role(role) & !(theirs & other.by_role(role)) {
                    found(self.row(square, role.of(color)));
                }
            }
        }
    }

    #[inline]
    pub fn row(self, square: Square, piece: Piece) -> usize {
        let kind = usize::from(piece.color != self.color) * 6 + piece.role as usize - 1;
        usize::from(self.bucket) * ROWS_PER_BUCKET + kind * 64 + self.square(square)
    }
}
