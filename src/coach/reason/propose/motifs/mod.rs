//! Why a winning line wins: one detector a file.

mod attraction;
mod deflection;
mod discovered_attack;
mod double_check;
mod fork;
mod hanging_piece;
mod in_between_move;
mod interference;
mod mate;
mod overload;
mod pin;
mod plain;
mod promotion;
mod removes_defender;
mod skewer;
mod trapped_piece;

pub use plain::{new_pin, newly_attacked};
use shakmaty::{Bitboard, Board, Move, Position, Role, Square, attacks};

use crate::{
    chess::exchange,
    coach::reason::{
        facts::{Claim, PlacedPiece},
        settled::PAWN,
        tactic::Tactic,
        topics::Motif,
    },
};

/// Looks at the winner's move with this index.
type Detector = fn(&Tactic, usize, Move) -> Option<MotifMatch>;

/// Of two that show at the same move, the earlier here makes the sentence.
const DETECTORS: [Detector; 17] = [
    mate::on_the_back_rank,
    mate::detect,
    hanging_piece::detect,
    double_check::detect,
    in_between_move::detect,
    fork::detect,
    discovered_attack::detect,
    skewer::detect,
    removes_defender::detect,
    overload::detect,
    deflection::detect,
    interference::detect,
    pin::to_the_king,
    trapped_piece::detect,
    pin::to_a_major_piece,
    attraction::detect,
    promotion::detect,
];

/// A shape that comes later in a line is no longer the reason for its first move.
const LAST_TELLING_PLY: usize = 6;
/// A sentence quotes the line up to this index at most.
const LAST_QUOTED_PLY: usize = 4;

/// A motif, and where it shows.
#[derive(Clone)]
pub struct MotifMatch {
    /// `None` for a way to win that has no name.
    pub motif: Option<Motif>,
    pub claim: Claim,
    /// The index of the winner's move after which it stands on the board.
    pub at: usize,
    pub actors: Vec<PlacedPiece>,
    pub targets: Vec<PlacedPiece>,
    pub square: Option<Square>,
    /// The value of what falls by it, where that can be told.
    prize: Option<i32>,
    /// It plays a part in the line, but is not its point.
    is_incidental: bool,
}

impl MotifMatch {
    /// `actor` and `targets` are read from the board after the move `at`, or before it if that move takes them.
    pub fn new(
        motif: impl Into<Option<Motif>>,
        claim: Claim,
        at: usize,
        tactic: &Tactic,
        actor: Square,
        targets: impl IntoIterator<Item = Square>,
    ) -> Self {
        let target = |square| {
            let is_taken = square == tactic.moves[at].to();
            PlacedPiece::all(tactic.board(if is_taken { at } else { at + 1 }), [square])
        };
        Self {
            motif: motif.into(),
            claim,
            at,
            actors: PlacedPiece::all(tactic.board(at + 1), [actor]),
            targets: targets.into_iter().flat_map(target).collect(),
            square: None,
            prize: None,
            is_incidental: false,
        }
    }

    fn about(self, square: Square) -> Self {
        Self { square: Some(square), ..self }
    }

    /// A defender who throws in a check puts a pin or a skewer off. The answer to that check did not make it.
    fn dated_back(mut self, tactic: &Tactic) -> Self {
        let stands_after = |index: usize| {
            let (board, all) = (tactic.board(index + 1), self.actors.iter().chain(&self.targets));
            all.into_iter().all(|piece| PlacedPiece::all(board, piece.square.parse().ok()).contains(piece))
        };
        let lasts = matches!(self.claim, Claim::Pin | Claim::UsesPin | Claim::Skewer);
        if lasts && self.at >= 2 && tactic.positions[self.at].is_check() && stands_after(self.at - 2) {
            self.at -= 2;
        }
        self
    }

    /// It wins what the move with this index takes, or mates with it.
    fn cashed_by(self, tactic: &Tactic, index: usize) -> Self {
        let prize = exchange::immediate_gain(tactic.moves[index]);
        Self {
            prize: Some(prize).filter(|_| !tactic.mates() && !tactic.positions[index + 1].is_check()),
            ..self
        }
    }
}

pub fn find(tactic: &Tactic) -> Vec<MotifMatch> {
    let is_telling = |&(index, m): &(usize, Move)| {
        index <= LAST_TELLING_PLY || m.is_promotion() || tactic.positions[index + 1].is_checkmate()
    };
    // A pawn picked up on the way is not how a piece is won, and one late in a line is not its point.
    let has_a_part = |found: &MotifMatch| {
        found.prize.is_none_or(|prize| prize > PAWN || (tactic.gain < 3 * PAWN && found.at == 0))
    };
    let first = |detect: Detector| {
        let sightings =
            tactic.winners_moves().filter(is_telling).filter_map(|(index, m)| detect(tactic, index, m));
        sightings
            .filter(has_a_part)
            .min_by_key(|found| found.is_incidental)
            .map(|found| found.dated_back(tactic))
    };
    DETECTORS.into_iter().filter_map(first).collect()
}

/// The one of `sightings` that best says how the gain comes about, or else the plain facts.
pub fn mechanism(tactic: &Tactic, sightings: &[MotifMatch]) -> MotifMatch {
    let explains = |found: &&MotifMatch| {
        let is_complete = !found.targets.is_empty() || found.claim == Claim::Promotion;
        let is_the_capture = matches!(found.motif, Some(Motif::HangingPiece | Motif::InBetweenMove));
        is_complete
            && (is_the_capture || !plain::is_won_outright(tactic))
            && !found.is_incidental
            && (found.at <= LAST_QUOTED_PLY || found.claim == Claim::Promotion)
            && found.prize.is_none_or(|prize| 2 * prize > tactic.gain)
    };
    sightings
        .iter()
        .filter(explains)
        .min_by_key(|found| found.at)
        .cloned()
        .unwrap_or_else(|| plain::describe(tactic))
}

/// A king is dearer than anything.
fn worth(role: Role) -> i32 {
    if role == Role::King { 10_000 } else { exchange::value(role) }
}

fn worth_on(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, worth)
}

/// The winner's move before the one with this index, and the reply between them.
fn lead_up(tactic: &Tactic, index: usize) -> Option<(Move, Move)> {
    (index >= 2).then(|| (tactic.moves[index - 2], tactic.moves[index - 1]))
}

/// The squares that a capture passes over, if the loser did not just put the victim there.
fn capture_path(tactic: &Tactic, index: usize, m: Move) -> Option<Bitboard> {
    let (_, reply) = lead_up(tactic, index)?;
    (m.is_capture() && reply.to() != m.to()).then_some(attacks::between(m.from()?, m.to()))
}
