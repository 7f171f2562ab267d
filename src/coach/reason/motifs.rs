//! Why a winning line wins.

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Chess, Move, Position, Role, Square, attacks as reach};
use utoipa::ToSchema;

use super::tactic::Tactic;
use crate::chess::{
    attacks::{self, is_exposed, is_loose},
    exchange,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Motif {
    HangingPiece,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    TrappedPiece,
    BackRankMate,
    RelativePin,
    Mate,
    Promotion,
    RemovesDefender,
    Deflection,
    Attraction,
    InBetweenMove,
    Interference,
    DoubleCheck,
    Overload,
    IgnoredThreat,
}

/// A shape that comes later in a line is no longer the reason for its first move.
const LAST_TELLING_PLY: usize = 6;

/// A motif, and where it shows.
pub struct Sighting {
    pub motif: Motif,
    /// The index of the winner's move after which it stands on the board.
    pub at: usize,
    /// The winner's piece that does it.
    pub actor: Square,
    /// The loser's pieces that suffer it.
    pub targets: Vec<(Role, Square)>,
}

pub fn find(tactic: &Tactic) -> Vec<Sighting> {
    let detectors = [
        mate,
        back_rank_mate,
        hanging_piece,
        fork,
        skewer,
        discovered_attack,
        trapped_piece,
        pin,
        relative_pin,
        promotion,
    ];
    let is_telling = |&(index, m): &(usize, Move)| {
        index <= LAST_TELLING_PLY || m.is_promotion() || tactic.positions[index + 1].is_checkmate()
    };
    let first = |detect: fn(&Tactic, usize, Move) -> Option<Sighting>| {
        tactic.winners_moves().filter(is_telling).find_map(|(index, m)| detect(tactic, index, m))
    };
    detectors.into_iter().filter_map(first).collect()
}

/// A king is dearer than anything.
fn worth(role: Role) -> i32 {
    if role == Role::King { 10_000 } else { exchange::value(role) }
}

fn worth_on(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, worth)
}

fn sighting(
    motif: Motif,
    at: usize,
    actor: Square,
    board: &Board,
    targets: impl IntoIterator<Item = Square>,
) -> Option<Sighting> {
    let targets = targets.into_iter().filter_map(|square| Some((board.role_at(square)?, square))).collect();
    Some(Sighting { motif, at, actor, targets })
}

fn mate(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let after = Some(&tactic.positions[index + 1]).filter(|after| after.is_checkmate())?;
    sighting(Motif::Mate, index, m.to(), after.board(), after.our(Role::King))
}

fn back_rank_mate(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let (found, after) = (mate(tactic, index, m)?, &tactic.positions[index + 1]);
    let home = Bitboard::from_rank(after.turn().backrank());
    let king = (after.our(Role::King) & home).first()?;
    let is_blocked = |square| {
        after.us().contains(square) && attacks::attackers(after.board(), square, tactic.winner).is_empty()
    };
    let is_shut_in = (reach::king_attacks(king) & !home).into_iter().all(is_blocked);
    (is_shut_in && (after.checkers() & home).any())
        .then_some(Sighting { motif: Motif::BackRankMate, ..found })
}

fn hanging_piece(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let victim = m.capture().filter(|&role| index == 0 && role != Role::Pawn)?;
    let board = tactic.positions[0].board();
    let completes_trade = tactic
        .previous
        .is_some_and(|last| last.to() == m.to() && last.capture().map_or(0, worth) >= worth(victim));
    let balance =
        |ply: usize| exchange::balance(tactic.positions[ply.min(tactic.moves.len())].board(), tactic.winner);
    let applies = is_loose(board, m.to()) && !completes_trade && balance(3) >= balance(1);
    sighting(Motif::HangingPiece, 0, m.from()?, board, [m.to()]).filter(|_| applies)
}

fn fork(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let (board, square) = (tactic.positions[index + 1].board(), m.to());
    if index + 1 == tactic.moves.len() || m.role() == Role::King || is_exposed(board, square) {
        return None;
    }
    let is_prey = |&target: &Square| {
        worth_on(board, target) > worth_on(board, square)
            || (is_loose(board, target) && !board.attacks_from(target).contains(square))
    };
    let mut prey: Vec<_> = (board.attacks_from(square) & board.by_color(!tactic.winner) & !board.pawns())
        .into_iter()
        .filter(is_prey)
        .collect();
    prey.sort_by_key(|&target| -worth_on(board, target));
    // A fork that wins nothing is only a shape.
    let cashes_in = tactic.mates()
        || tactic.moves[index + 1].to() == square
        || tactic
            .winners_moves()
            .any(|(later, m)| later > index && (prey.contains(&m.to()) || m.from() == Some(square)));
    sighting(Motif::Fork, index, square, board, prey).filter(|found| found.targets.len() > 1 && cashes_in)
}

/// The squares that a capture passes over, if the loser did not just put the victim there.
fn capture_path(tactic: &Tactic, index: usize, m: Move) -> Option<Bitboard> {
    let applies = index >= 2 && m.is_capture() && tactic.moves[index - 1].to() != m.to();
    applies.then_some(reach::between(m.from()?, m.to()))
}

fn skewer(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let path = capture_path(tactic, index, m)?;
    let (fled, board) = (tactic.moves[index - 1], tactic.positions[index - 1].board());
    let applies = m.capture() != Some(Role::Pawn)
        && path.contains(fled.from()?)
        && worth(fled.role()) > worth(m.capture()?)
        && is_exposed(tactic.positions[index].board(), m.to())
        && !tactic.positions[index + 1].is_checkmate();
    sighting(Motif::Skewer, index - 2, m.from()?, board, [fled.from()?, m.to()]).filter(|_| applies)
}

fn discovered_attack(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let after = &tactic.positions[index + 1];
    if let Some(checker) = after.checkers().without(m.to()).first().filter(|_| !m.is_castle()) {
        return sighting(Motif::DiscoveredAttack, index, checker, after.board(), after.our(Role::King));
    }
    let (path, opener) = (capture_path(tactic, index, m)?, tactic.moves[index - 2]);
    let applies = path.contains(opener.from()?)
        && !opener.is_castle()
        && opener.to() != m.to()
        && Some(opener.to()) != m.from();
    sighting(Motif::DiscoveredAttack, index - 2, m.from()?, tactic.positions[index].board(), [m.to()])
        .filter(|_| applies)
}

fn trapped_piece(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    m.capture()
        .filter(|&role| index >= 2 && role != Role::Pawn && !tactic.moves[index - 1].is_promotion())?;
    let (reply, position) = (tactic.moves[index - 1], &tactic.positions[index - 1]);
    let square = if reply.to() == m.to() { reply.from()? } else { m.to() };
    sighting(Motif::TrappedPiece, index - 2, tactic.moves[index - 2].to(), position.board(), [square])
        .filter(|_| is_trapped(position, square))
}

fn is_trapped(position: &Chess, square: Square) -> bool {
    let board = position.board();
    let is_pinned = board
        .king_of(position.turn())
        .is_some_and(|king| attacks::pins(board, position.turn(), king).any(|(shield, _)| shield == square));
    let escapes = |m: &Move| {
        let mut after = position.clone();
        after.play_unchecked(*m);
        m.capture().map_or(0, worth) >= worth(m.role()) || !is_exposed(after.board(), m.to())
    };
    !position.is_check()
        && !is_pinned
        && is_exposed(board, square)
        && !position.legal_moves().iter().filter(|m| m.from() == Some(square)).any(escapes)
}

fn pin(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let board = tactic.positions[index + 1].board();
    pin_to(tactic, index, m, Motif::Pin, board.king_of(!tactic.winner)?)
}

fn relative_pin(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    let board = tactic.positions[index + 1].board();
    (board.rooks_and_queens() & board.by_color(!tactic.winner))
        .into_iter()
        .find_map(|behind| pin_to(tactic, index, m, Motif::RelativePin, behind))
}

fn pin_to(tactic: &Tactic, index: usize, m: Move, motif: Motif, behind: Square) -> Option<Sighting> {
    let board = tactic.positions[index + 1].board();
    let matters = |&(shield, pinner): &(Square, Square)| {
        let is_real = worth_on(board, behind) > worth_on(board, shield)
            && (worth_on(board, behind) > worth_on(board, pinner) || is_loose(board, behind));
        let off_line = board.attacks_from(shield) & !reach::ray(behind, pinner);
        // A piece of the winner's stands where only the pin protects it.
        let cannot_capture = (off_line & board.by_color(tactic.winner)).into_iter().any(|square| {
            let has_a_part = square == m.to() || motif == Motif::Pin;
            has_a_part && (worth_on(board, square) > worth_on(board, shield) || is_loose(board, square))
        });
        let is_taken = |later: usize| {
            let falls = |m: &Move| {
                m.to() == shield || (m.to() == pinner && tactic.moves[later - 1].from() == Some(shield))
            };
            tactic.moves.get(later).is_some_and(falls)
        };
        let cannot_flee = is_exposed(board, shield) && (is_taken(index + 2) || is_taken(index + 4));
        is_real && (cannot_capture || cannot_flee)
    };
    let (shield, pinner) = attacks::pins(board, !tactic.winner, behind).find(matters)?;
    sighting(motif, index, pinner, board, [shield, behind])
}

fn promotion(tactic: &Tactic, index: usize, m: Move) -> Option<Sighting> {
    m.promotion().and_then(|_| sighting(Motif::Promotion, index, m.to(), tactic.positions[index].board(), []))
}
