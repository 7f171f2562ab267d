//! A move that meets a threat of mate or of a capture.

use shakmaty::{Position, Role};

use super::{Claim, Contrast, Feature, Finding};
use crate::{chess::exchange::loss_on, coach::reason::tactic::mate_threat};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let (before, m, after) = contrast.first_move().filter(|_| contrast.first_index() == 0)?;
    // A mate that the played move lets through is proved, and told as such.
    if let Some(mate) = mate_threat(before).filter(|_| !after.is_check() && contrast.other.is_none()) {
        return Some(Feature::new(Claim::StopsMate, 200).about(mate.to()).at(1));
    }
    let is_carried_out = |square| {
        contrast.other.is_none_or(|other| other.moves_of(!contrast.winner).take(2).any(|m| m.to() == square))
    };
    let attacked = before.us().into_iter().max_by_key(|&square| loss_on(before.board(), square))?;
    let at_stake = loss_on(before.board(), attacked);
    let is_saved = loss_on(after.board(), if m.from() == Some(attacked) { m.to() } else { attacked }) == 0;
    let size = if before.board().role_at(attacked) == Some(Role::Pawn) { 48 } else { 110 };
    let was_left = contrast
        .other
        .is_none_or(|other| other.moves[0].from() != Some(attacked) && contrast.material_edge() > 0);
    (at_stake > 0 && is_saved && was_left && is_carried_out(attacked))
        .then(|| Feature::new(Claim::Saves, size).against([attacked]).at(1))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::Defence, testing::judged};

    #[test]
    fn a_piece_is_saved_only_if_the_other_line_loses_it() {
        let position = "3r2k1/pp3pp1/7p/3N4/8/7P/PP3PP1/4R1K1 w - -";
        assert_eq!(
            judged(Defence, position, "a3 Rxd5 b4", "Nc3 Kf8 a3").unwrap(),
            "a3 misses Nc3, saving the knight on d5."
        );
        assert_eq!(judged(Defence, position, "Nf4 Kf8 a3", "Nc3 Kf8 a3"), None);
    }
}
