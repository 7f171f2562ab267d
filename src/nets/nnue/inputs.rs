//! A batch of boards as the rows to add and remove, each from the board before it where that is less work.

use shakmaty::{Board, Color};

use super::Layout;

/// How one view's sum is reached.
pub struct Step<'a> {
    /// Whether it goes on from the same side's sum in the board before, and not from zero.
    pub goes_on: bool,
    pub added: &'a [u16],
    pub removed: &'a [u16],
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    added: u8,
    removed: u8,
    goes_on: bool,
}

pub struct Inputs {
    rows: Vec<u16>,
    /// For each board: the mover's, then the opponent's.
    spans: Vec<[Span; 2]>,
    pub output_buckets: Vec<u32>,
}

impl Inputs {
    /// White is to move on each board.
    pub fn new(layout: &Layout, boards: &[Board]) -> Self {
        let (mut rows, mut spans, empty) = (Vec::new(), Vec::new(), Board::empty());
        for (board, before) in boards.iter().zip(std::iter::once(&empty).chain(boards)) {
            // A man replaced by another is not counted, which only makes this estimate a little low.
            let is_near = (board.occupied() ^ before.occupied()).count() < board.occupied().count() / 2;
            spans.push([Color::White, Color::Black].map(|color| {
                let view = layout.view_of(color, board);
                let goes_on = is_near && view == layout.view_of(color, before);
                let (base, start) = (if goes_on { before } else { &empty }, rows.len());
                view.for_each_extra_row(board, base, |row| rows.push(row as u16));
                let added = rows.len() - start;
                view.for_each_extra_row(base, board, |row| rows.push(row as u16));
                Span {
                    start: start as u32,
                    added: added as u8,
                    removed: (rows.len() - start - added) as u8,
                    goes_on,
                }
            }));
        }
        Self { rows, spans, output_buckets: layout.output_buckets_of(boards) }
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn step(&self, board: usize, side: usize) -> Step<'_> {
        let span = self.spans[board][side];
        let (added, rest) = self.rows[span.start as usize..].split_at(span.added.into());
        Step { goes_on: span.goes_on, added, removed: &rest[..span.removed.into()] }
    }
}
