//! A pawn that is pushed against another, so that one of them is taken and lines open.

use shakmaty::{Bitboard, Chess, Move, Position, Role};

use super::contrast::{Contrast, Finding, all};
use crate::coach::reason::facts::Claim;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([at_once(contrast).or_else(|| prepared(contrast))])
}

fn is_push(m: Move) -> bool {
    m.role() == Role::Pawn && !m.is_capture()
}

/// The opponent's pawns that a pawn attacks after its move.
fn met_by(m: Move, after: &Chess) -> Bitboard {
    after.board().attacks_from(m.to()) & after.our(Role::Pawn)
}

fn at_once(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), ply) = (contrast.key_move().filter(|(_, m, _)| is_push(*m))?, contrast.key + 1);
    let opens = |taking: &&Move| {
        taking.capture() == Some(Role::Pawn) && (taking.to() == m.to() || taking.from() == Some(m.to()))
    };
    let taking = contrast.shown.moves[ply..].iter().take(4).find(opens);
    let takes_part = |pawn| taking.is_some_and(|taking| taking.to() == pawn || taking.from() == Some(pawn));
    let target = met_by(m, after).into_iter().max_by_key(|&pawn| takes_part(pawn))?;
    let found = Finding::new(Claim::PawnBreak)
        .with_size(taking.is_some())
        .with_actors([m.to()])
        .with_targets([target]);
    (!contrast.comes_anyway(m, 1)).then(|| found.at(ply))
}

/// The winner's first moves all push pawns that stand side by side, or one pawn, until one meets the opponent's.
fn prepared(contrast: &Contrast) -> Option<Finding> {
    let (_, first, _) = contrast.key_move().filter(|_| contrast.other.is_some())?;
    let joins_in = |&index: &usize| {
        contrast
            .step(index)
            .is_some_and(|(_, m, _)| is_push(m) && m.to().file().distance(first.to().file()) <= 1)
    };
    (contrast.key..).step_by(2).take(3).take_while(joins_in).skip(1).find_map(|index| {
        let (_, m, after) = contrast.step(index).filter(|(_, m, _)| !contrast.comes_anyway(*m, 4))?;
        Some(
            Finding::new(Claim::PawnBreak)
                .with_actors([m.to()])
                .with_targets([met_by(m, after).first()?])
                .at(index + 1),
        )
    })
}
