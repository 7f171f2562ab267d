use std::sync::Arc;

use arrayvec::ArrayVec;
use shakmaty::{Board, ByColor, CastlingSide, Chess, Color, Move, Position, Role, Square};

use super::Quantised;
use crate::{
    eval::Evaluator,
    nets::{
        kernels::{self, Block},
        nnue::{MAX_PIECES, View},
    },
};

/// One ply of the line being searched.
#[derive(Clone, Copy)]
struct Frame {
    /// The move that led here, and who played it.
    played: Option<(Move, Color)>,
    views: ByColor<View>,
    summed: ByColor<bool>,
}

/// First-layer sums are brought up to date only when a score is asked for, since many nodes never ask.
pub struct NnueEvaluator {
    net: Arc<Quantised>,
    frames: Vec<Frame>,
    sums: ByColor<Vec<Block>>,
    /// For each view, the last board summed in it. When a king changes the view, few pieces differ from that.
    remembered: Vec<(Board, Vec<Block>)>,
}

impl NnueEvaluator {
    pub fn new(net: Arc<Quantised>) -> Self {
        let remembered = vec![(Board::empty(), vec![Block::ZERO; net.blocks()]); View::COUNT];
        Self { net, frames: Vec::new(), sums: ByColor::default(), remembered }
    }

    /// Centipawns for the side to move in each. A score does not depend on the positions before it.
    pub fn evaluate_all(&mut self, positions: &[Chess]) -> Vec<i32> {
        let evaluate = |position| {
            self.set_root(position);
            self.evaluate(position)
        };
        positions.iter().map(evaluate).collect()
    }

    #[inline]
    fn push_frame(&mut self, played: Option<(Move, Color)>, board: &Board) {
        let views = match (self.frames.last(), played) {
            (Some(last), Some((m, _))) if m.role() != Role::King => last.views,
            _ => self.net.layout.views(board),
        };
        self.frames.push(Frame { played, views, summed: ByColor::default() });
        let needed = self.frames.len() * self.net.blocks();
        if self.sums.white.len() < needed {
            self.sums.iter_mut().for_each(|sums| sums.resize(needed, Block::ZERO));
        }
    }

    fn catch_up(&mut self, color: Color, board: &Board) {
        let top = self.frames.len() - 1;
        let view = self.frames[top].views[color];
        let same_view =
            self.frames.iter().enumerate().rev().take_while(|(_, frame)| frame.views[color] == view);
        match same_view.into_iter().find(|(_, frame)| frame.summed[color]) {
            Some((known, _)) => (known + 1..=top).for_each(|ply| self.apply_move(color, ply)),
            None => self.refresh(color, board),
        }
    }

    fn apply_move(&mut self, color: Color, ply: usize) {
        let frame = &mut self.frames[ply];
        frame.summed[color] = true;
        let Some((m, mover)) = frame.played else { return };
        let (net, view) = (&*self.net, frame.views[color]);
        let row = |square, role: Role, owner| net.row(view.row(square, role.of(owner)));
        let (source, target) =
            self.sums[color][(ply - 1) * net.blocks()..][..2 * net.blocks()].split_at_mut(net.blocks());
        match m {
            Move::Normal { role, from, capture, to, promotion } => {
                let (arrives, leaves) = (row(to, promotion.unwrap_or(role), mover), row(from, role, mover));
                match capture {
                    None => kernels::combine(target, source, [arrives], [leaves]),
                    Some(victim) => {
                        kernels::combine(target, source, [arrives], [leaves, row(to, victim, !mover)])
                    }
                }
            }
            Move::EnPassant { from, to } => {
                let victim = row(Square::from_coords(to.file(), from.rank()), Role::Pawn, !mover);
                kernels::combine(
                    target,
                    source,
                    [row(to, Role::Pawn, mover)],
                    [row(from, Role::Pawn, mover), victim],
                );
            }
            Move::Castle { king, rook } => {
                let side = CastlingSide::from_king_side(king < rook);
                let arrive = [
                    row(side.king_to(mover), Role::King, mover),
                    row(side.rook_to(mover), Role::Rook, mover),
                ];
                kernels::combine(
                    target,
                    source,
                    arrive,
                    [row(king, Role::King, mover), row(rook, Role::Rook, mover)],
                );
            }
            Move::Put { .. } => unreachable!("standard chess has no drops"),
        }
    }

    fn refresh(&mut self, color: Color, board: &Board) {
        let top = self.frames.len() - 1;
        let view = self.frames[top].views[color];
        let (old, sums) = &mut self.remembered[view.index()];
        let (mut added, mut removed) = (ArrayVec::<_, MAX_PIECES>::new(), ArrayVec::<_, MAX_PIECES>::new());
        view.for_each_extra_row(board, old, |row| added.push(self.net.row(row)));
        view.for_each_extra_row(old, board, |row| removed.push(self.net.row(row)));
        kernels::adjust(sums, &added, &removed);
        old.clone_from(board);
        self.sums[color][top * sums.len()..][..sums.len()].copy_from_slice(sums);
        self.frames[top].summed[color] = true;
    }
}

impl Evaluator for NnueEvaluator {
    fn set_root(&mut self, root: &Chess) {
        self.frames.clear();
        self.push_frame(None, root.board());
        Color::ALL.into_iter().for_each(|color| self.refresh(color, root.board()));
    }

    #[inline]
    fn push(&mut self, m: Move, after: &Chess) {
        self.push_frame(Some((m, !after.turn())), after.board());
    }

    #[inline]
    fn pop(&mut self) {
        self.frames.pop();
    }

    fn evaluate(&mut self, position: &Chess) -> i32 {
        Color::ALL.into_iter().for_each(|color| self.catch_up(color, position.board()));
        let (blocks, top) = (self.net.blocks(), self.frames.len() - 1);
        let ByColor { white, black } = &self.sums;
        let sums =
            ByColor { white: &white[top * blocks..][..blocks], black: &black[top * blocks..][..blocks] };
        self.net.output(position, self.frames[top].views, sums)
    }
}
