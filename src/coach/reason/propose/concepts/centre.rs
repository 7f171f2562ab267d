//! Pawns and pieces that take the centre, or space.

use shakmaty::{Bitboard, Chess, Color, Position, Role};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::{is_passed, is_safe, pawns, pieces, rank_of},
};
use crate::coach::{Phase, reason::facts::Claim};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let has_pieces = Phase::of(contrast.before().board()) != Phase::Endgame;
    all([
        contrast.new_or_grown_fact(pawn_centre).filter(|_| has_pieces),
        advance(contrast).filter(|_| has_pieces),
        central_piece(contrast),
    ])
}

fn pawn_centre(position: &Chess, winner: Color) -> Vec<Finding> {
    let central = |color| pawns(position.board(), color) & Bitboard::CENTER;
    let lead = central(winner).count() as i32 - central(!winner).count() as i32;
    Vec::from_iter(
        (lead > 0).then(|| Finding::new(Claim::PawnCentre).with_size(lead).with_actors(central(winner))),
    )
}

/// A pawn crosses into the opponent's half, or goes to a central square.
fn advance(contrast: &Contrast) -> Option<Finding> {
    let (_, m, after) = contrast.key_move().filter(|(_, m, _)| m.role() == Role::Pawn && !m.is_capture())?;
    let (ply, rank) = (contrast.key + 1, rank_of(m.to(), contrast.winner));
    let attacked = after.board().attacks_from(m.to()) & after.us();
    let kicked = (attacked & pieces(after.board())).first();
    let claim = match rank {
        4.. if contrast.survives(m.to(), ply) && !is_passed(after.board(), m.to(), contrast.winner) => {
            Claim::GainsSpace
        }
        _ if ((attacked & after.board().pawns()).with(m.to()) & Bitboard::CENTER).any() => Claim::CentreBreak,
        _ => return None,
    };
    (!contrast.comes_anyway(m, 1))
        .then(|| Finding::new(claim).with_size(rank).with_actors([m.to()]).with_targets(kicked).at(ply))
}

fn central_piece(contrast: &Contrast) -> Option<Finding> {
    let (_, m, after) = contrast.quiet_key_move().filter(|_| contrast.key == 0)?;
    let centralises =
        matches!(m.role(), Role::Knight | Role::Bishop | Role::Queen) && Bitboard::CENTER.contains(m.to());
    (centralises && is_safe(after.board(), m.to()))
        .then(|| Finding::new(Claim::CentralPiece).with_actors([m.to()]).at(1))
}
