//! Whether a line forces a draw.

use shakmaty::{Move, Position};

use super::perpetual;
use crate::{
    chess::{Game, Outcome, Score, exchange},
    coach::{
        Analyst,
        reason::{facts::Claim, settled::game_after},
    },
    search::RankedLine,
};

/// Plies within which a draw must be claimable for the first move to be the cause.
const SOON: usize = 5;
/// A side that has a perpetual check in hand may play on for up to this much.
const LEVEL_CP: i32 = 80;
/// How far a run of checks is followed, and the share of a budget for each search along it.
const CHECKING_PLIES: usize = 14;
const SHARE_FOR_A_CHECK: f64 = 0.1;

pub struct Draw {
    pub claim: Claim,
    /// The moves that show it.
    pub moves: Vec<Move>,
}

pub fn find(game: &Game, line: &RankedLine, analyst: &mut Analyst) -> Option<Draw> {
    let proved = proved_perpetual(game, line);
    let is_proved = proved.is_some();
    let line = proved.unwrap_or_else(|| keeping_to_checks(game, line.clone(), analyst));
    let (plies, claim) = forced_draw(game, &line)
        .or_else(|| is_proved.then_some((line.moves.len(), Claim::PerpetualCheck)))?;
    Some(Draw { claim, moves: line.moves[..plies].to_vec() })
}

fn proved_perpetual(game: &Game, line: &RankedLine) -> Option<RankedLine> {
    let &first = line.moves.first().filter(|_| matches!(line.score, Score::Cp(0..=LEVEL_CP)))?;
    let moves = perpetual::forced(game.position(), first).filter(|moves| !moves.is_empty())?;
    Some(RankedLine { score: Score::Cp(0), is_scored: true, moves })
}

/// To an engine one draw is as good as another, so its line may stray from a perpetual check. This puts it back on
/// the checks, for as long as they draw too.
fn keeping_to_checks(game: &Game, mut line: RankedLine, analyst: &mut Analyst) -> RankedLine {
    for ply in (0..CHECKING_PLIES).step_by(2) {
        if line.score != Score::Cp(0) || line.moves.len() < ply || forced_draw(game, &line).is_some() {
            break;
        }
        let here = game_after(game, &line.moves[..ply]);
        let mut checks = here.position().legal_moves();
        checks.retain(|&mut m| here.after(m).position().is_check());
        if line.moves.get(ply).is_some_and(|m| checks.contains(m)) {
            continue;
        }
        if ply == 0 || checks.is_empty() {
            break;
        }
        let rest = analyst.lines(&here, SHARE_FOR_A_CHECK, 1, &checks).swap_remove(0);
        if rest.score != Score::Cp(0) {
            break;
        }
        line.moves.splice(ply.., rest.moves);
    }
    line
}

/// The game after each of `moves`.
fn along(game: &Game, moves: &[Move]) -> impl Iterator<Item = Game> {
    moves.iter().scan(game.clone(), |current, &m| {
        current.play(m);
        Some(current.clone())
    })
}

pub fn draw_at(game: &Game) -> Option<Claim> {
    let status = game.status();
    match status.outcome {
        Some(Outcome::Stalemate) => Some(Claim::Stalemate),
        Some(Outcome::InsufficientMaterial) => Some(Claim::InsufficientMaterial),
        None if game.position().halfmoves() >= 100 => Some(Claim::FiftyMoves),
        None if status.can_claim_draw => Some(Claim::Repetition),
        _ => None,
    }
}

/// The plies that show it, and its kind.
fn forced_draw(game: &Game, line: &RankedLine) -> Option<(usize, Claim)> {
    if line.score != Score::Cp(0) {
        return None;
    }
    let mut only_checks = true;
    (1..).zip(along(game, &line.moves)).find_map(|(plies, current)| {
        let position = current.position();
        only_checks &= plies % 2 == 0 || position.is_check();
        let recurs = current
            .repeatable_history()
            .iter()
            .rev()
            .take(plies)
            .any(|&hash| hash == Game::hash_of(position));
        // In a dead draw a king may accept checks that it could walk out of. That is no perpetual check.
        let (board, checker) = (position.board(), game.position().turn());
        let is_in_earnest = exchange::balance(board, checker) < 0 || board.by_piece(checker.queen()).any();
        if only_checks && recurs && is_in_earnest {
            return Some((plies, Claim::PerpetualCheck));
        }
        draw_at(&current).filter(|_| plies <= SOON).map(|claim| (plies, claim))
    })
}
