//! Samples that came from one question, as the few rows by which each differs from what they have in common.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Piece};

use crate::{
    lab::scored::Sample,
    nets::nnue::{Layout, MAX_PIECES, OUTPUT_CP, ThreatFeatures},
};

pub type Rows = ArrayVec<u16, MAX_PIECES>;

#[derive(Default)]
pub struct Family {
    /// The rows of the common board, in each side's view.
    pub common: ByColor<Rows>,
    /// It only grows, so that its space is used again. The first are those of `boards`.
    members: Vec<Member>,
    boards: Vec<(Board, bool)>,
}

#[derive(Default)]
pub struct Member {
    pub is_turned: bool,
    pub changes: ByColor<Change>,
    pub bucket: usize,
    /// On the scale of the network's output.
    pub target: f32,
}

/// How one view's sum is reached.
#[derive(Default)]
pub struct Change {
    /// Unset where the king has moved to another view, whose sum starts from zero.
    pub is_from_common: bool,
    pub added: Rows,
    pub removed: Rows,
    pub threat_features: Vec<u16>,
}

impl Member {
    /// The mover's first.
    pub fn sides(&self) -> [Color; 2] {
        [Color::from_white(!self.is_turned), Color::from_white(self.is_turned)]
    }
}

impl Family {
    pub fn members(&self) -> &[Member] {
        &self.members[..self.boards.len()]
    }

    #[inline(always)]
    pub fn read(&mut self, layout: &Layout, samples: &[Sample]) {
        let first = samples[0].board();
        self.boards.clear();
        // Samples are stored with White to move, so those with the other side to move are turned back.
        for sample in samples {
            let board = sample.board();
            let turned = board.clone().into_mirrored();
            let distance = |board: &Board| (board.white() ^ first.white()).count();
            let is_turned = distance(&turned) < distance(&board);
            self.boards.push((if is_turned { turned } else { board }, is_turned));
        }
        let common = majority([0, 1, 2].map(|index| &self.boards[index % samples.len()].0));
        let (common_views, empty) = (layout.views(&common), Board::empty());
        for color in Color::ALL {
            self.common[color].clear();
            common_views[color]
                .for_each_extra_row(&common, &empty, |row| self.common[color].push(row as u16));
        }
        self.members.resize_with(self.members.len().max(samples.len()), Member::default);
        for (((board, is_turned), sample), member) in self.boards.iter().zip(samples).zip(&mut self.members) {
            let (views, found) = (layout.views(board), ThreatFeatures::of(board));
            for color in Color::ALL {
                let Change { is_from_common, added, removed, threat_features } = &mut member.changes[color];
                *is_from_common = views[color] == common_views[color];
                let base = if *is_from_common { &common } else { &empty };
                added.clear();
                removed.clear();
                threat_features.clear();
                views[color].for_each_extra_row(board, base, |row| added.push(row as u16));
                views[color].for_each_extra_row(base, board, |row| removed.push(row as u16));
                found.for_each_row(color, views[color], |row| threat_features.push(row as u16));
            }
            (member.is_turned, member.bucket) = (*is_turned, layout.output_bucket(board));
            member.target = sample.cp() / OUTPUT_CP;
        }
    }
}

/// The pieces that stand on at least two of the boards. If there are too many of them, the first board.
fn majority(boards: [&Board; 3]) -> Board {
    let agreed = |piece: Piece| {
        let [a, b, c] = boards.map(|board| board.by_piece(piece));
        (a & b) | (a & c) | (b & c)
    };
    let by_role = ByRole::new_with(|role| agreed(role.of(Color::White)) | agreed(role.of(Color::Black)));
    let occupied = by_role.into_iter().fold(Bitboard::EMPTY, |all, squares| all | squares);
    let [a, b, c] = boards.map(Board::white);
    let white = ((a & b) | (a & c) | (b & c)) & occupied;
    let board = Board::try_from_bitboards(by_role, ByColor { white, black: occupied & !white });
    board.ok().filter(|_| occupied.count() <= MAX_PIECES).unwrap_or_else(|| boards[0].clone())
}
