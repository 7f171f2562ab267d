//! A pawn that is pushed against another, so that one of them is taken and lines open.

use shakmaty::{Bitboard, Chess, Move, Position, Role, attacks::pawn_attacks};

use super::{Claim, Contrast, Feature, Finding, shapes::is_central};
use crate::coach::{Phase, reason::PAWN};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    at_once(contrast).or_else(|| prepared(contrast))
}

/// The winner's first moves all push pawns that stand side by side, or one pawn, until one meets the opponent's.
fn prepared(contrast: &Contrast) -> Option<Finding> {
    let ((_, first, _), start) = (contrast.own_move()?, contrast.first_index());
    let joins_in = |&index: &usize| {
        contrast
            .move_at(index)
            .is_some_and(|(_, m, _)| is_push(m) && m.to().file().distance(first.to().file()) <= 1)
    };
    let found = (start..).step_by(2).take(3).take_while(joins_in).find_map(|index| {
        let (_, m, after) = contrast.move_at(index).filter(|_| index > start)?;
        let target = met_by(m, after).first()?;
        let comes_anyway = contrast.other?.moves_of(contrast.winner).any(|also| also == m);
        (!comes_anyway)
            .then(|| Feature::new(Claim::PawnBreak, 36).by([m.to()]).against([target]).at(index + 1))
    });
    found.filter(|_| contrast.material_edge().abs() <= PAWN)
}

fn is_push(m: Move) -> bool {
    m.role() == Role::Pawn && !m.is_capture()
}

/// The opponent's pawns that a pawn attacks after its move.
fn met_by(m: Move, after: &Chess) -> Bitboard {
    pawn_attacks(!after.turn(), m.to()) & after.our(Role::Pawn)
}

fn at_once(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), other) = (contrast.first_move()?, contrast.other?);
    let (ply, board) = (contrast.first_index() + 1, after.board());
    let met = met_by(m, after);
    let opens = |taking: &&Move| {
        let is_between_them = taking.to() == m.to() || taking.from() == Some(m.to());
        taking.capture() == Some(Role::Pawn) && is_between_them
    };
    let taking = contrast.shown.moves[ply..].iter().take(4).find(opens)?;
    let target = met.into_iter().max_by_key(|&pawn| taking.to() == pawn || taking.from() == Some(pawn))?;
    let comes_anyway = other.moves_of(contrast.winner).any(|also| also == m);
    // A break is often a sacrifice, but it is beside the point where a piece is at stake.
    let is_about_pawns = contrast.material_edge().abs() <= PAWN;
    let size = if Phase::of(board) != Phase::Endgame && is_central(m.to().file()) { 52 } else { 42 };
    (is_push(m) && !comes_anyway && is_about_pawns)
        .then(|| Feature::new(Claim::PawnBreak, size).by([m.to()]).against([target]).at(ply))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::PawnBreak, testing::judged};

    #[test]
    fn a_break_counts_if_it_opens_lines_and_the_best_move_stops_it() {
        let position = "rn1qkbnr/pbpp2pp/1p2p3/5p2/3P1B2/2N1PN2/PPP2PPP/R2QKB1R b KQkq -";
        let (played, best) = ("Be7 d5 Nf6 dxe6 dxe6 Nd4", "Bb4 Bd3 Nf6 O-O");
        assert_eq!(
            judged(PawnBreak, position, played, best).unwrap(),
            "Be7 allows d5, a pawn break against the pawn on e6."
        );
        assert_eq!(judged(PawnBreak, position, "Be7 d5 Nf6 Bc4 O-O O-O", best), None);
        assert_eq!(judged(PawnBreak, position, played, "a6 d5 Nf6 dxe6 dxe6"), None);
    }

    #[test]
    fn a_break_may_be_prepared_by_pawn_moves_on_its_own_wing() {
        let judge = |best| {
            judged(PawnBreak, "3r2k1/p4p2/1p4p1/6R1/1P6/6P1/P4P1P/6K1 w - -", "f3 Kg7 a4 f6 Rb5", best)
        };
        assert_eq!(
            judge("h4 Kg7 h5 Kf6 Re5").unwrap(),
            "f3 misses h4 Kg7 h5, a pawn break against the pawn on g6."
        );
        assert_eq!(judge("h4 Kg7 a3 Kf6 h5"), None);
    }
}
