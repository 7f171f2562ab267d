//! A key move whose point is what comes next: a threat that takes a search to see, or a natural reply that fails.

use shakmaty::Position;

use super::contrast::{Contrast, Finding, all};
use crate::coach::reason::{
    facts::Claim,
    propose::{motifs::newly_attacked, side_line},
    settled::PAWN,
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([threat(contrast).or_else(|| natural_reply_fails(contrast))])
}

fn threat(contrast: &Contrast) -> Option<Finding> {
    let ((before, m, after), tactic) = (contrast.lasting_key_move()?, side_line::threat(contrast.branch)?);
    let first = tactic.moves[0];
    // A piece that is simply attacked, and a mate in one, are on the board for other detectors.
    if tactic.moves.len() == 1 && (tactic.mates() || newly_attacked(before, m).contains(&first.to())) {
        return None;
    }
    let (target, size) = if tactic.mates() {
        (after.board().king_of(!contrast.winner), 10)
    } else {
        ((tactic.moves.len() == 1 && first.is_capture()).then(|| first.to()), tactic.gain / PAWN)
    };
    let found = Finding::new(Claim::Threat).with_size(size).with_actors([m.to()]).with_targets(target);
    Some(Finding { threat: side_line::quoted(&tactic), ..found.at(contrast.key + 1) })
}

/// The side line says the rest.
fn natural_reply_fails(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, _), tactic) = (contrast.key_move()?, side_line::punishment(contrast.branch)?);
    let size = if tactic.mates() { 10 } else { tactic.gain / PAWN };
    Some(Finding::new(Claim::KeyMove).with_size(size).with_actors([m.to()]).at(contrast.key + 1))
}
