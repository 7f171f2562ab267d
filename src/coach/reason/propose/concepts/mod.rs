//! Claims about the board: a concrete fact that holds in one branch and not in the other. Each concept is one file.

mod active_piece;
mod bad_trade;
mod bishop_pair;
mod centre;
mod contrast;
mod defence;
mod development;
mod doubled_pawns;
mod endgame_technique;
mod follow_up;
mod initiative;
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
mod tension;
mod weak_square;

use contrast::{Contrast, Finding};
use shakmaty::Position;

use super::side_line;
use crate::{
    chess::Line,
    coach::{
        Phase,
        reason::{
            candidate::{Basis, Candidate},
            evidence::Branch,
            facts::{Claim, Facts, PlacedPiece},
            topics::{Concept, Theme},
            types::{Certainty, Reason},
        },
    },
};

type Detector = fn(&Contrast) -> Vec<Finding>;

const DETECTORS: &[(Concept, Detector)] = &[
    (Concept::LooseMaterial, loose_material::detect),
    (Concept::Defence, defence::detect),
    (Concept::KingAttack, king_attack::detect),
    (Concept::KingShelter, king_shelter::detect),
    (Concept::KingInCentre, king_in_centre::detect),
    (Concept::PassedPawn, passed_pawn::detect),
    (Concept::BadTrade, bad_trade::detect),
    (Concept::Initiative, initiative::detect),
    (Concept::Initiative, follow_up::detect),
    (Concept::LostTime, lost_time::detect),
    (Concept::PawnBreak, pawn_break::detect),
    (Concept::Tension, tension::detect),
    (Concept::WeakSquare, weak_square::detect),
    (Concept::DoubledPawns, doubled_pawns::detect),
    (Concept::BishopPair, bishop_pair::detect),
    (Concept::SeventhRank, seventh_rank::detect),
    (Concept::Outpost, outpost::detect),
    (Concept::OpenFile, open_file::detect),
    (Concept::Centre, centre::detect),
    (Concept::KingActivity, king_activity::detect),
    (Concept::EndgameTechnique, endgame_technique::detect),
    (Concept::Development, development::detect),
    (Concept::PassivePiece, passive_piece::detect),
    (Concept::ActivePiece, active_piece::detect),
];

/// What the engine's own line of `branch` shows. An idea has no `opposite` branch to be set against.
pub fn candidates(branch: &Branch, opposite: Option<&Branch>) -> Vec<Candidate> {
    let contrast = Contrast::new(branch, 0, opposite);
    findings(&contrast).map(|(concept, found)| candidate(concept, &contrast, found)).collect()
}

/// For each line of `branch`, the claims that hold when it is set against one of the opposite lines.
pub fn claims_by_line(branch: &Branch, opposite: &Branch) -> Vec<Vec<Claim>> {
    let claims =
        |index| findings(&Contrast::new(branch, index, Some(opposite))).map(|(_, it)| it.claim).collect();
    (0..branch.lines.len()).map(claims).collect()
}

fn findings(contrast: &Contrast) -> impl Iterator<Item = (Concept, Finding)> {
    let detectors = DETECTORS.iter().filter(|_| contrast.key_move().is_some());
    detectors.flat_map(|&(concept, detect)| detect(contrast).into_iter().map(move |found| (concept, found)))
}

fn candidate(concept: Concept, contrast: &Contrast, found: Finding) -> Candidate {
    let (line, key, branch) = (contrast.shown, contrast.key, contrast.branch);
    let board = line.positions[found.ply].board();
    let score = branch.score.for_side(contrast.winner);
    let shown = Line::new(&line.positions[key], &line.moves[key..found.ply], Some(score));
    let mut facts = Facts {
        moves: shown.san.clone(),
        actors: PlacedPiece::all(board, found.actors),
        targets: PlacedPiece::all(line.positions[found.targets_ply].board(), found.targets),
        square: found.square.map(|square| square.to_string()),
        cause: found.cause,
        ..Facts::new(found.claim, contrast.winner)
    };
    facts.set_threat(found.threat);
    let is_ending = concept == Concept::PassedPawn && Phase::of(board) == Phase::Endgame;
    let theme = match found.claim {
        Claim::StopsMate => Theme::Mate,
        _ if is_ending => Theme::Endgame,
        _ => concept.theme(),
    };
    let is_about_the_key_move = found.ply == key + 1
        && facts.threat.is_none()
        && !matches!(found.claim, Claim::MateThreat | Claim::ForkThreat);
    let mut reason = Reason {
        concept: Some(concept),
        certainty: Certainty::Likely,
        ..Reason::new(branch.kind, theme, facts, shown)
    };
    if is_about_the_key_move {
        reason = side_line::added(reason, branch);
    }
    Candidate::new(reason, Basis::Concept { claim: found.claim, size: found.size })
}
