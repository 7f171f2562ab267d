//! A pawn that no pawn can stop, the more so the further it has come.

use shakmaty::{Chess, Color, Position, Role};

use super::{Claim, Contrast, Feature, Finding, shapes::*};
use crate::coach::{Phase, reason::settled::SettledLine};

/// By rank, from the pawn's own side.
const SIZES: [i32; 8] = [0, 25, 30, 45, 75, 125, 200, 0];

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    contrast.arises(passed).or_else(|| runs(contrast))
}

/// A pawn that is passed already sets off within two moves, and gets further than any does in the other line.
fn runs(contrast: &Contrast) -> Option<Finding> {
    let (own, others) = (steps(contrast, contrast.shown), steps(contrast, contrast.other?));
    let &(rank, index) = own.iter().max()?;
    let starts_soon = own[0].1 <= contrast.first_index() + 2;
    let is_further = others.iter().all(|&(other, _)| other < rank);
    let pawn = contrast.shown.moves[index].to();
    (starts_soon && is_further && (4..=6).contains(&rank))
        .then(|| Feature::new(Claim::PawnRuns, SIZES[rank] * 3 / 4).by([pawn]).at(index + 1))
}

/// The rank and the index of each of the winner's first three moves that takes a passed pawn safely forward.
fn steps(contrast: &Contrast, line: &SettledLine) -> Vec<(usize, usize)> {
    let step = |index: usize| {
        let (m, board) = (line.moves[index], line.positions[index].board());
        let is_taken = line.moves.get(index + 1).is_some_and(|reply| reply.to() == m.to());
        (m.role() == Role::Pawn && is_passed(board, m.from()?, contrast.winner) && !is_taken)
            .then(|| (rank_of(m.to(), contrast.winner), index))
    };
    (contrast.first_index()..line.moves.len()).step_by(2).take(3).filter_map(step).collect()
}

fn passed(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let feature = |pawn| {
        let is_blocked = step_ahead(pawn, winner).is_some_and(|stop| board.by_color(!winner).contains(stop));
        let quarters = if Phase::of(board) == Phase::Endgame { 6 } else { 4 } - i32::from(is_blocked);
        Feature::new(Claim::PassedPawn, SIZES[rank_of(pawn, winner)] * quarters / 4).by([pawn])
    };
    pawns(board, winner).into_iter().filter(|&pawn| is_passed(board, pawn, winner)).map(feature).collect()
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::PassedPawn, testing::judged};

    #[test]
    fn a_pawn_that_runs_counts_unless_it_gets_as_far_anyway() {
        let (position, played) = ("r5k1/5ppp/8/3P4/8/8/5PPP/3R2K1 b - -", "h6 d6 Rd8 g3 Rxd6 Kg2");
        assert_eq!(
            judged(PassedPawn, position, played, "Kf8 g3 Ke7").unwrap(),
            "After h6 d6, the passed pawn has reached d6."
        );
        assert_eq!(judged(PassedPawn, position, played, "Kf8 d6 Ke8"), None);
    }

    #[test]
    fn a_pawn_with_no_pawn_left_to_stop_it() {
        let position = "r5k1/p4ppp/2p5/3P4/8/8/P4PPP/3R2K1 b - -";
        assert_eq!(
            judged(PassedPawn, position, "c5 d6 Kf8", "cxd5 Rxd5 Kf8").unwrap(),
            "After c5, White has a passed pawn on d5."
        );
        assert_eq!(
            judged(PassedPawn, "r5k1/p1p2ppp/2p5/3P4/8/8/P4PPP/3R2K1 b - -", "c5 Kf1 Kf8", "cxd5 Rxd5 Kf8"),
            None
        );
    }
}
