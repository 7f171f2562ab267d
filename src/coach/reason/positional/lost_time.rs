//! A piece whose best course is to go back where it came from, while the opponent gets on with the game.

use shakmaty::{Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, shapes::is_safe};
use crate::coach::Phase;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let (played, moves) = (contrast.fault()?, &contrast.shown.moves);
    let is_piece = !matches!(played.role(), Role::Pawn | Role::King);
    // A piece that had to flee, or that took something, did not go for nothing.
    let is_by_choice = !played.is_capture()
        && !contrast.before().is_check()
        && is_safe(contrast.before().board(), played.from()?);
    let goes_back = undoes(*moves.get(2)?, played);
    let is_repetition = moves.get(3).is_none_or(|&next| undoes(next, moves[1]));
    // In an ending, pieces go to and fro at no cost.
    let time_counts = Phase::of(contrast.before().board()) != Phase::Endgame;
    (is_piece && is_by_choice && goes_back && !is_repetition && time_counts)
        .then(|| Feature::new(Claim::GoesBack, 70).against([moves[2].to()]).at(3))
}

fn undoes(m: Move, earlier: Move) -> bool {
    !m.is_capture() && m.from() == Some(earlier.to()) && Some(m.to()) == earlier.from()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::LostTime, testing::judged};

    #[test]
    fn time_is_lost_only_if_the_piece_goes_back_and_the_opponent_does_not() {
        let position = "rnbqkb1r/pppp1ppp/5n2/4p3/4P3/3P1N2/PPP2PPP/RNBQKB1R b KQkq -";
        let judge = |played| judged(LostTime, position, played, "Nc6 Be2 Bc5 O-O");
        assert_eq!(
            judge("Ng4 h3 Nf6 Nc3 Nc6").unwrap(),
            "After Ng4 h3 Nf6, the knight is back on f6, and Black has lost time."
        );
        assert_eq!(judge("Ng4 h3 Nh6 Nc3 Nc6"), None);
        assert_eq!(judge("Ng4 Ng1 Nf6 Nf3 Nc6"), None);
    }
}
