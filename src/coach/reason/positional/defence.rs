//! A move that meets a threat of mate or of a capture, or that takes a square from the opponent.

use shakmaty::{Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest};
use crate::{
    chess::exchange::{gain, loss_on},
    coach::reason::{ReasonKind, motifs::newly_attacked, tactic::mate_threat},
};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([meets_threat(contrast), keeps_out(contrast)])
}

/// The reply to the played move makes a threat from a square where the best move would have it taken.
fn keeps_out(contrast: &Contrast) -> Option<Finding> {
    let played = contrast.other.filter(|_| contrast.kind == ReasonKind::Missed)?;
    let (reply, (_, _, after_best)) = (*played.moves.get(1)?, contrast.first_move()?);
    let (after_played, loser) = (&played.positions[1], !contrast.winner);
    let is_quiet = !reply.is_capture() && !reply.is_castle() && !after_played.is_check();
    let is_stopped = after_best.legal_moves().contains(&reply)
        && gain(after_best.board(), loser, reply) < 0
        && gain(after_played.board(), loser, reply) >= 0
        && contrast.shown.moves_of(loser).all(|m| m.to() != reply.to());
    let is_threat = !newly_attacked(after_played, reply).is_empty();
    (is_quiet && is_stopped && is_threat)
        .then(|| Feature::new(Claim::KeepsOut, 70).against(reply.from()).about(reply.to()).at(1))
}

fn meets_threat(contrast: &Contrast) -> Option<Finding> {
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

    #[test]
    fn a_piece_is_kept_out_only_if_it_would_be_taken() {
        let position = "6k1/pp3ppp/2n5/8/8/3Q4/PP3PPP/6K1 w - -";
        assert_eq!(
            judged(Defence, position, "h3 Nb4 Qd2", "a3 h6 h3").unwrap(),
            "h3 misses a3, keeping the knight on c6 away from b4."
        );
        assert_eq!(judged(Defence, position, "h3 Nb4 Qd2", "g3 h6 h3"), None);
    }
}
