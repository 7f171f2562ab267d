//! Positional reasons: a concrete fact that holds where one line settles and not where the other does.
//!
//! Each concept is one file. Its detector weighs a fact in rough centipawns, and never sees what the move lost.

mod active_piece;
mod backward_pawn;
mod bad_bishop;
mod bad_trade;
mod bishop_pair;
mod centre;
mod contrast;
mod defence;
mod development;
mod doubled_pawns;
mod initiative;
mod isolated_pawn;
mod king_activity;
mod king_attack;
mod king_in_centre;
mod king_shelter;
mod loose_material;
mod lost_time;
mod open_file;
mod outpost;
mod passed_pawn;
mod passive_piece;
mod pawn_break;
mod seventh_rank;
mod shapes;
mod threat;
mod urgency;

use contrast::{Contrast, Feature, Finding};
use shakmaty::{Chess, Position};

use super::{
    Certainty, Concept, Fault, PAWN, Point, Reason, ReasonKind, Theme,
    facts::{Claim, Facts, PlacedPiece},
    settled::SettledLine,
};
use crate::{
    chess::{Game, Line, Score},
    coach::{Analyst, Phase},
    search::RankedLine,
};

type Detector = fn(&Contrast) -> Option<Finding>;

/// A concept, its detector, and the least weight at which it is held against a move.
pub const DETECTORS: [(Concept, Detector, i32); 23] = [
    (Concept::LooseMaterial, loose_material::detect, 20),
    (Concept::Defence, defence::detect, 20),
    (Concept::KingAttack, king_attack::detect, 20),
    (Concept::KingShelter, king_shelter::detect, 20),
    (Concept::KingInCentre, king_in_centre::detect, 20),
    (Concept::PassedPawn, passed_pawn::detect, 20),
    (Concept::BadTrade, bad_trade::detect, 20),
    (Concept::Initiative, initiative::detect, 35),
    (Concept::LostTime, lost_time::detect, 20),
    (Concept::PawnBreak, pawn_break::detect, 20),
    (Concept::DoubledPawns, doubled_pawns::detect, 20),
    (Concept::IsolatedPawn, isolated_pawn::detect, 20),
    (Concept::BackwardPawn, backward_pawn::detect, 20),
    (Concept::BishopPair, bishop_pair::detect, 20),
    (Concept::BadBishop, bad_bishop::detect, 20),
    (Concept::SeventhRank, seventh_rank::detect, 20),
    (Concept::Outpost, outpost::detect, 20),
    (Concept::OpenFile, open_file::detect, 20),
    (Concept::Centre, centre::detect, 30),
    (Concept::KingActivity, king_activity::detect, 30),
    (Concept::Development, development::detect, 25),
    (Concept::PassivePiece, passive_piece::detect, 30),
    (Concept::ActivePiece, active_piece::detect, 27),
];

/// The concepts that can outweigh material.
const FORCING: [Concept; 7] = [
    Concept::LooseMaterial,
    Concept::Defence,
    Concept::Initiative,
    Concept::KingAttack,
    Concept::KingShelter,
    Concept::PassedPawn,
    Concept::PawnBreak,
];

/// The quiet concepts that players give a pawn for.
const WORTH_A_PAWN: [Concept; 4] =
    [Concept::Development, Concept::KingInCentre, Concept::SeventhRank, Concept::KingActivity];

/// A fact explains a loss only if it weighs this much for each point of win percent.
const WEIGHT_FOR_A_POINT: f64 = 1.6;
/// Or if it forces matters, and its move gains this many centipawns over a pass for each point.
const GAIN_FOR_A_POINT: f64 = 10.0;
/// The least weight that makes an idea.
const IDEA_WEIGHT: i32 = 15;

pub struct Candidate {
    pub weight: i32,
    /// The centipawns that the move which uses the fact gains over a pass, where that was measured.
    gain: Option<i32>,
    pub reason: Reason,
}

/// Every fact that the move allowed or missed and that can be put to use, whatever the move lost. Heaviest first.
pub fn candidates(fault: Fault, analyst: &mut Analyst) -> Vec<Candidate> {
    gather(fault, |contrast, score| {
        let mut found = find(contrast, score, |least| least);
        found.extend(
            threat::detect(contrast, analyst)
                .map(|threat| candidate(Concept::Initiative, contrast, threat, score)),
        );
        urgency::keep_pressing(&mut found, contrast, analyst);
        found
    })
}

/// What `look` finds in the line that the move allows and in the one that it misses, given White's score.
fn gather(fault: Fault, mut look: impl FnMut(&Contrast, Score) -> Vec<Candidate>) -> Vec<Candidate> {
    let (position, mover) = (fault.game.position(), fault.game.position().turn());
    let (played, best) =
        (SettledLine::new(position, &fault.played_line()), SettledLine::new(position, &fault.best.moves));
    let contrasts = [
        (
            Contrast { kind: ReasonKind::Allowed, winner: !mover, shown: &played, other: Some(&best) },
            -fault.reply.score,
        ),
        (
            Contrast { kind: ReasonKind::Missed, winner: mover, shown: &best, other: Some(&played) },
            fault.best.score,
        ),
    ];
    heaviest_first(
        contrasts.iter().flat_map(|(contrast, score)| look(contrast, score.for_side(mover))).collect(),
    )
}

/// What the lines show without any search.
#[cfg(test)]
pub(super) fn on_the_board(fault: Fault) -> Vec<Candidate> {
    gather(fault, |contrast, score| find(contrast, score, |least| least))
}

/// The heaviest fact, if it is large enough to explain the loss.
pub(super) fn point(fault: Fault, analyst: &mut Analyst) -> Option<Point> {
    let Candidate { weight, gain, reason } = candidates(fault, analyst).into_iter().next()?;
    let (worth, loss) = (f64::from(weight), fault.loss());
    let is_forcing = reason.concept.is_some_and(|concept| FORCING.contains(&concept));
    let gains_enough = is_forcing && gain.is_some_and(|gain| f64::from(gain) >= GAIN_FOR_A_POINT * loss);
    (worth >= WEIGHT_FOR_A_POINT * loss || gains_enough).then_some(Point { worth, flag: None, reason })
}

pub(super) fn idea(game: &Game, line: &RankedLine) -> Option<Reason> {
    let (position, shown) = (game.position(), SettledLine::new(game.position(), &line.moves));
    let contrast = Contrast { kind: ReasonKind::Idea, winner: position.turn(), shown: &shown, other: None };
    let found = find(&contrast, line.score.for_side(position.turn()), |_| IDEA_WEIGHT);
    heaviest_first(found).into_iter().next().map(|candidate| candidate.reason)
}

fn heaviest_first(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by_key(|candidate| -candidate.weight);
    candidates
}

/// `score` is White's.
fn find(contrast: &Contrast, score: Score, least_weight: impl Fn(i32) -> i32) -> Vec<Candidate> {
    let run = |(concept, detect, least): (Concept, Detector, i32)| {
        let found = detect(contrast).filter(|found| found.weight >= least_weight(least))?;
        Some(candidate(concept, contrast, found, score))
    };
    // A quiet fact is beside the point where it is paid for, where a piece is at stake, or in answer to a check.
    let (edge, is_free_to_choose) =
        (contrast.material_edge(), contrast.other.is_some() || !contrast.before().is_check());
    let applies = |(concept, ..): &(Concept, Detector, i32)| {
        let price = if contrast.other.is_some() && WORTH_A_PAWN.contains(concept) { PAWN } else { 0 };
        FORCING.contains(concept) || (is_free_to_choose && (-price..=PAWN).contains(&edge))
    };
    DETECTORS.into_iter().filter(applies).filter_map(run).collect()
}

fn candidate(concept: Concept, contrast: &Contrast, found: Finding, score: Score) -> Candidate {
    Candidate { weight: found.weight, gain: None, reason: reason(concept, contrast, found, score) }
}

fn reason(concept: Concept, contrast: &Contrast, found: Finding, score: Score) -> Reason {
    let Finding { feature: Feature { claim, actors, targets, square, .. }, ply, cause, threat, .. } = found;
    let (line, first) = (contrast.shown, usize::from(contrast.kind == ReasonKind::Allowed));
    let board = line.positions[ply].board();
    // A fact that the move itself makes is shown with the reply, if that leaves its pieces where they are.
    let stay = |next: &Chess| {
        actors.iter().chain(&targets).all(|&at| next.board().piece_at(at) == board.piece_at(at))
    };
    let end = ply + usize::from(ply == first && line.positions.get(ply + 1).is_some_and(stay));
    let shown = Line::new(&line.positions[first], &line.moves[first..end], Some(score));
    let has_gone = matches!(claim, Claim::Capture | Claim::Saves | Claim::TradesOff | Claim::TakesFirst);
    let facts = Facts {
        moves: shown.san[..ply - first].to_vec(),
        actors: PlacedPiece::all(board, actors),
        targets: PlacedPiece::all(if has_gone { line.positions[ply - 1].board() } else { board }, targets),
        square: square.map(|square| square.to_string()),
        cause,
        threat,
        ..Facts::new(claim, contrast.winner)
    };
    let is_ending = claim == Claim::PassedPawn && Phase::of(board) == Phase::Endgame;
    let theme = if is_ending { Theme::Endgame } else { concept.theme() };
    Reason {
        concept: Some(concept),
        certainty: Certainty::Likely,
        ..Reason::new(contrast.kind, theme, facts, shown)
    }
}
