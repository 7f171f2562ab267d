//! Mates, draws and won pawn endings: results that the search sees to their end.

use shakmaty::{Chess, Move, Position};

use super::tactical;
use crate::{
    chess::{Line, Score},
    coach::reason::{
        candidate::{Basis, Candidate},
        evidence::{Branch, Evidence, draw_at},
        facts::{Claim, Facts, ReasonKind},
        fault::Fault,
        topics::Theme,
        types::{Flag, Reason},
    },
};

/// A mate this short is flagged.
pub const SHORT_MATE: i32 = 2;
/// Plies within which the last pieces must be gone, for the key move to be the cause.
const SOON: usize = 5;
const WON_CP: i32 = 300;

pub fn of_fault(evidence: &Evidence, branch: &Branch) -> Vec<Candidate> {
    let (fault, is_allowed) = (evidence.fault, branch.kind == ReasonKind::Allowed);
    let (makes_the_difference, flag) = if is_allowed {
        (allows_mate(fault), Flag::AllowedMate)
    } else {
        (misses_mate(fault), Flag::MissedMate)
    };
    let mate = mate(branch).filter(|_| makes_the_difference).map(|reason| Candidate {
        flag: matches!(branch.score, Score::Mate(..=SHORT_MATE)).then_some(flag),
        ..Candidate::new(reason, Basis::Forced)
    });
    let drawn_at_once = draw_at(&branch.game).filter(|_| is_allowed && branch.score == Score::Cp(0));
    let ending = match drawn_at_once {
        Some(claim) => Some(reason(claim, branch, &[], Score::Cp(0)).marking_first(fault.played.to())),
        None => ending(branch),
    };
    mate.into_iter().chain(ending.map(|reason| Candidate::new(reason, Basis::Forced))).collect()
}

/// Whether the move lets the opponent mate where the best move does not, or very soon where that holds out.
pub fn allows_mate(fault: Fault) -> bool {
    match (fault.best.score, fault.reply.score) {
        (Score::Mate(held @ ..0), Score::Mate(left @ 1..)) => left <= SHORT_MATE && left < -held,
        (_, reply) => matches!(reply, Score::Mate(1..)),
    }
}

/// Whether the move lets a mate go, or puts a very short one off.
pub fn misses_mate(fault: Fault) -> bool {
    match (fault.best.score, fault.reply.score) {
        _ if fault.after().position().is_checkmate() => false,
        (Score::Mate(had @ 1..), Score::Mate(left @ ..0)) => had <= SHORT_MATE && had <= -left,
        (best, _) => matches!(best, Score::Mate(1..)),
    }
}

pub fn mate(branch: &Branch) -> Option<Reason> {
    let Score::Mate(moves @ 1..) = branch.score else { return None };
    branch.key_move().map(|_| tactical::mate(branch.kind, &branch.game, &branch.lines[0], moves))
}

/// The draw or the won pawn ending that the key move forces.
pub fn ending(branch: &Branch) -> Option<Reason> {
    match &branch.draw {
        // A side that is better has more in mind than the draw that it could force.
        Some(draw) if branch.kind != ReasonKind::Idea || branch.score == Score::Cp(0) => {
            Some(reason(draw.claim, branch, &draw.moves, Score::Cp(0)))
        }
        _ => won_pawn_ending(branch),
    }
}

fn won_pawn_ending(branch: &Branch) -> Option<Reason> {
    let has_pieces =
        |position: &Chess| position.board().occupied() != position.board().pawns() | position.board().kings();
    let (line, key) = (&branch.settled[0], branch.key_index());
    if branch.score.capped_cp() < WON_CP || !has_pieces(&line.positions[0]) {
        return None;
    }
    let plies = 1 + line.positions.iter().skip(key + 1).take(SOON).position(|at| !has_pieces(at))?;
    Some(reason(Claim::WonPawnEnding, branch, &branch.lines[0][..plies], branch.score))
}

fn reason(claim: Claim, branch: &Branch, moves: &[Move], score: Score) -> Reason {
    let line = Line::new(branch.game.position(), moves, Some(score.for_side(branch.winner())));
    let (theme, quoted) =
        if claim == Claim::WonPawnEnding { (Theme::Endgame, SOON) } else { (Theme::Draw, 1) };
    let facts = Facts {
        moves: line.san.iter().take(quoted).cloned().collect(),
        ..Facts::new(claim, branch.winner())
    };
    moves.iter().take(1).fold(Reason::new(branch.kind, theme, facts, line), |it, m| it.marking_first(m.to()))
}
