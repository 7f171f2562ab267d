//! What the board's and the moves' features share.

use shakmaty::{Bitboard, Board, ByColor, Chess, Color, Move, Position, Role, Square};

use crate::{
    chess::{attacks, exchange},
    nets::bags::Bags,
};

/// How fast the game is played. Predictions are for rapid; the rest lets other games be learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Bullet,
    Blitz,
    Rapid,
    Classical,
    OverTheBoard,
}

pub struct Situation<'a> {
    pub position: &'a Chess,
    /// The moves that led here, as far as known, oldest first.
    pub recent: &'a [Move],
    pub rating: u16,
    pub pace: Pace,
}

/// A legal move with the engine's shallow score of it, in centipawns for the mover.
#[derive(Clone, Copy)]
pub struct ShallowScore {
    pub m: Move,
    /// With the pieces where they stand after the move.
    pub standing: i32,
    /// After the captures that follow.
    pub settled: i32,
}

pub struct Scene<'a> {
    pub situation: &'a Situation<'a>,
    pub shallow_scores: &'a [ShallowScore],
    pub board: &'a Board,
    pub us: Color,
    pub tension: Tension,
    pub best_settled: i32,
    pub best_standing: i32,
    flip: u32,
}

impl<'a> Scene<'a> {
    pub fn new(situation: &'a Situation, shallow_scores: &'a [ShallowScore]) -> Self {
        let (position, us) = (situation.position, situation.position.turn());
        let board = position.board();
        // Once nobody can castle, left and right are alike, and the mover's king is put on the right.
        let mirrored =
            position.castles().is_empty() && board.king_of(us).is_some_and(|king| king.file().to_u32() < 4);
        Self {
            situation,
            shallow_scores,
            board,
            us,
            tension: Tension::of(board),
            best_settled: shallow_scores.iter().map(|shallow_score| shallow_score.settled).max().unwrap_or(0),
            best_standing: shallow_scores
                .iter()
                .map(|shallow_score| shallow_score.standing)
                .max()
                .unwrap_or(0),
            flip: us.fold_wb(0, 56) | if mirrored { 7 } else { 0 },
        }
    }

    /// A square as the mover sees it, 0 to 63.
    pub fn square(&self, square: Square) -> usize {
        (square.to_u32() ^ self.flip) as usize
    }

    /// The step from one square to another as the mover sees it, 0 to 224.
    pub fn offset(&self, from: Square, to: Square) -> usize {
        let (from, to) = (self.square(from), self.square(to));
        (7 + to / 8 - from / 8) * 15 + 7 + to % 8 - from % 8
    }

    /// The move `back` plies ago, counted from 1.
    pub fn recent(&self, back: usize) -> Option<Move> {
        self.situation.recent.iter().rev().nth(back - 1).copied()
    }

    /// 0 to 7, from the last pieces to a full board.
    pub fn phase(&self) -> usize {
        ((self.board.occupied() & !self.board.pawns()).count() - 2).min(14) / 2
    }
}

/// What each side attacks, and what it stands to lose.
pub struct Tension {
    pub attacked_by: ByColor<Bitboard>,
    /// The pieces that lose an exchange where they stand.
    pub hanging: Bitboard,
    /// Each side's worst such loss, and where.
    pub worst: ByColor<(i32, Option<Square>)>,
}

impl Tension {
    pub fn of(board: &Board) -> Self {
        let attacked_by = ByColor::new_with(|color| attacks::attacked_by(board, color));
        let (mut hanging, mut worst) = (Bitboard::EMPTY, ByColor::new_with(|_| (0, None)));
        for color in Color::ALL {
            for square in board.by_color(color) & attacked_by[!color] & !board.kings() {
                let loss = exchange::loss_on(board, square);
                hanging.set(square, loss > 0);
                if loss > worst[color].0 {
                    worst[color] = (loss, Some(square));
                }
            }
        }
        Self { attacked_by, hanging, worst }
    }

    /// 0 to 4: nothing, a pawn, an exchange, a piece, more.
    pub fn stake(&self, color: Color) -> usize {
        bucket(self.worst[color].0, &[1, 200, 300, 500])
    }
}

/// 0 to 5.
pub fn kind(role: Role) -> usize {
    role as usize - 1
}

/// 0 to 6, where 0 is nothing.
pub fn kind_or_none(role: Option<Role>) -> usize {
    role.map_or(0, |role| role as usize)
}

/// How many of the rising `edges` the value reaches.
pub fn bucket(value: i32, edges: &[i32]) -> usize {
    edges.iter().filter(|&&edge| value >= edge).count()
}

/// A combination of small numbers, each with its count of possible values.
pub type Digits<const N: usize> = [(usize, usize); N];

/// Gives each feature its own stretch of an embedding table.
pub struct Rows<'a> {
    bag: &'a mut Bags,
    next: usize,
}

impl<'a> Rows<'a> {
    pub fn new(bag: &'a mut Bags) -> Self {
        Self { bag, next: 0 }
    }

    /// A feature that always has one value.
    #[inline(always)]
    pub fn one<const N: usize>(&mut self, digits: Digits<N>) {
        self.many(digits.map(|(_, count)| count), [digits.map(|(value, _)| value)]);
    }

    /// A feature with any number of values. One past its range counts as the last.
    #[inline(always)]
    pub fn many<const N: usize>(&mut self, counts: [usize; N], values: impl IntoIterator<Item = [usize; N]>) {
        for value in values {
            self.bag.add(
                self.next
                    + value
                        .iter()
                        .zip(counts)
                        .fold(0, |row, (&digit, count)| row * count + digit.min(count - 1)),
            );
        }
        self.next += counts.iter().product::<usize>();
    }

    /// Ends the list, and returns the size of the table.
    pub fn close(self) -> usize {
        self.bag.close();
        self.next
    }
}
