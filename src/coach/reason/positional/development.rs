//! Knights and bishops that are still at home in the opening.

use shakmaty::{Chess, Color, Move, Position};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::coach::Phase;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let is_opening = Phase::of(contrast.before().board()) == Phase::Opening;
    heaviest([develops(contrast), falls_behind(contrast)]).filter(|_| is_opening)
}

/// How many more pieces the loser has at home.
fn lead(position: &Chess, winner: Color) -> i32 {
    let at_home = |color| undeveloped(position.board(), color).count() as i32;
    at_home(!winner) - at_home(winner)
}

fn develops(contrast: &Contrast) -> Option<Finding> {
    let home = undeveloped(contrast.before().board(), contrast.winner);
    let (_, m, after) =
        contrast.chosen_move(|m: Move| m.is_castle() || m.from().is_some_and(|from| home.contains(from)))?;
    (!m.is_castle() && !m.is_capture() && !after.is_check())
        .then(|| Feature::new(Claim::Develops, 35).by([m.to()]).at(1))
}

/// Both lines are read after the same number of moves, since a move more is worth a piece more.
fn falls_behind(contrast: &Contrast) -> Option<Finding> {
    let (line, other, winner) = (contrast.shown, contrast.other?, contrast.winner);
    // A student is told of their own pieces that stay at home, not of the opponent's.
    contrast.fault()?;
    let end = line.moves.len().min(other.moves.len()).min(6) / 2 * 2;
    let gap = |ply: usize| lead(&line.positions[ply], winner) - lead(&other.positions[ply], winner);
    let ply = (2..=end.min(4))
        .step_by(2)
        .filter(|&ply| !contrast.is_mid_trade(ply))
        .find(|&ply| gap(ply) > 0 && lead(&line.positions[ply], winner) > 0)?;
    let (position, gap) = (&line.positions[ply], gap(end));
    let size = 25 * gap + 10 * (lead(position, winner) - 1);
    (gap > 0).then(|| {
        Feature::new(Claim::BehindInDevelopment, size).against(undeveloped(position.board(), !winner)).at(ply)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::Development, testing::judged};

    #[test]
    fn pawn_moves_leave_the_pieces_at_home() {
        let position = "rnbqkbnr/pppp1ppp/8/4p3/2B1P3/8/PPPP1PPP/RNBQK1NR b KQkq -";
        assert_eq!(
            judged(Development, position, "h6 Nf3 a6 Nc3", "Nf6 d3 Nc6 Nf3").unwrap(),
            "After h6 Nf3, Black is behind in development, with the knight on b8 still at home."
        );
        assert_eq!(judged(Development, position, "Nc6 d3 Nf6 Nf3", "Nf6 d3 Nc6 Nf3"), None);
    }
}
