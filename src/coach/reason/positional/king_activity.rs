//! In an ending the king is a fighting piece, and the one that gets to the pawns first wins them.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};
use crate::coach::Phase;

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let board = contrast.before().board();
    let closer = contrast.arises(closer_king).filter(|_| Phase::of(board) == Phase::Endgame);
    // With a queen about, a king that comes forward is in danger and not active.
    heaviest([
        opposition(contrast),
        closer,
        approaches(contrast),
        helped_by_check(contrast),
        strays(contrast),
    ])
    .filter(|_| board.queens().is_empty())
}

/// The mean number of king moves from `square` to one of `goals`, in tenths.
fn distance(square: Square, goals: Bitboard) -> i32 {
    (10 * goals.into_iter().map(|goal| square.distance(goal) as usize).sum::<usize>())
        .checked_div(goals.count())
        .unwrap_or(0) as i32
}

fn is_pawn_ending(board: &Board) -> bool {
    board.occupied() == board.pawns() | board.kings()
}

fn closer_king(position: &Chess, winner: Color) -> Vec<Feature> {
    let board = position.board();
    let Some((own, other)) = board.king_of(winner).zip(board.king_of(!winner)) else { return Vec::new() };
    let lead = distance(other, board.pawns()) - distance(own, board.pawns());
    let size = lead * if is_pawn_ending(board) { 9 } else { 5 };
    Vec::from_iter((lead >= 4).then(|| Feature::new(Claim::CloserKing, size).by([own]).against([other])))
}

fn approaches(contrast: &Contrast) -> Option<Finding> {
    let board = contrast.before().board();
    let nears = |m: Move| {
        let gains = |goals| m.from().is_some_and(|from| distance(m.to(), goals) + 3 <= distance(from, goals));
        m.role() == Role::King
            && !m.is_castle()
            && !m.is_capture()
            && (gains(Bitboard::CENTER) || gains(pawns(board, !contrast.winner)))
    };
    let (before, m, _) = contrast.chosen_move(nears)?;
    let size = if is_pawn_ending(board) { 90 } else { 50 };
    (!before.is_check()).then(|| Feature::new(Claim::KingApproaches, size).by([m.to()]).at(1))
}

/// The move is a check, and the king answers by coming nearer the pawns than it gets in the other line.
fn helped_by_check(contrast: &Contrast) -> Option<Finding> {
    let (check, (checked, step, _)) = (contrast.fault()?, contrast.first_move()?);
    let board = checked.board();
    let away = |king| distance(king, pawns(board, !contrast.winner)) + distance(king, Bitboard::CENTER);
    let elsewhere = contrast.other?.positions.get(2)?.board().king_of(contrast.winner)?;
    let is_idle_check = checked.is_check() && !check.is_capture() && Phase::of(board) == Phase::Endgame;
    let advances = step.role() == Role::King
        && !step.is_capture()
        && away(step.to()) + 5 <= away(step.from()?).min(away(elsewhere));
    (is_idle_check && advances).then(|| Feature::new(Claim::CheckHelpsKing, 100).by([step.to()]).at(2))
}

/// Both lines start with the king, and the played move takes it further from the centre and the pawns.
fn strays(contrast: &Contrast) -> Option<Finding> {
    let (played, best) = (contrast.fault()?, contrast.other?.moves[0]);
    let board = contrast.before().board();
    let is_step = |m: Move| m.role() == Role::King && !m.is_capture() && !m.is_castle();
    let is_further = distance(played.to(), Bitboard::CENTER) >= distance(best.to(), Bitboard::CENTER) + 8
        && distance(played.to(), board.pawns()) > distance(best.to(), board.pawns());
    (is_step(played) && is_step(best) && is_further && Phase::of(board) == Phase::Endgame)
        .then(|| Feature::new(Claim::KingStrays, 62).against([played.to()]).about(best.to()).at(1))
}

/// The kings face each other one square apart, and the one that must move gives way.
fn opposition(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, after), ply) = (contrast.own_move()?, contrast.first_index() + 1);
    let other = after.board().king_of(!contrast.winner)?;
    let face =
        m.to().distance(other) == 2 && (m.to().file() == other.file() || m.to().rank() == other.rank());
    let gives_way = contrast.shown.moves.get(ply).is_some_and(|reply| reply.role() == Role::King);
    (m.role() == Role::King && is_pawn_ending(after.board()) && face && gives_way)
        .then(|| Feature::new(Claim::Opposition, 130).by([m.to()]).against([other]).at(ply))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::KingActivity, testing::judged};

    #[test]
    fn a_king_is_not_sent_forward_while_queens_are_on() {
        let (played, best) = ("a3 a6 h3", "Kf1 a6 Ke2");
        assert!(judged(KingActivity, "6k1/pp3ppp/8/8/8/8/PP3PPP/6K1 w - -", played, best).is_some());
        assert_eq!(judged(KingActivity, "2q3k1/pp3ppp/8/8/8/8/PP3PPP/3Q2K1 w - -", played, best), None);
    }

    #[test]
    fn the_opposition_counts_only_in_a_pawn_ending() {
        let position = "8/4k3/8/8/3K4/8/4P3/8 b - -";
        assert_eq!(
            judged(KingActivity, position, "Kd7 Kd5 Ke7", "Kd6 Ke4 Ke6").unwrap(),
            "After Kd7 Kd5, White has the opposition, and the king on d7 must give way."
        );
        assert_eq!(
            judged(KingActivity, "1q6/4k3/8/8/3K4/8/4P3/6Q1 b - -", "Kd7 Kd5 Ke7", "Kf7 Ke4 Ke6"),
            None
        );
    }

    #[test]
    fn a_check_helps_a_king_that_it_drives_forward() {
        let position = "7R/4n3/2p1k3/p5p1/P2p3p/3K1P2/8/8 w - -";
        assert_eq!(
            judged(KingActivity, position, "Rh6+ Ke5 Rh5", "Ra8 Nd5 Rxa5").unwrap(),
            "Rh6+ only helps the king, which comes forward to e5."
        );
        assert_eq!(judged(KingActivity, position, "Rh6+ Kd7 Rh5", "Ra8 Nd5 Rxa5"), None);
    }

    #[test]
    fn a_king_strays_if_the_best_move_keeps_it_nearer_the_centre() {
        let position = "7r/1k1R3P/4B3/ppp5/3pb3/1P6/P1PK1P2/8 b - -";
        assert_eq!(
            judged(KingActivity, position, "Kb8 Bg8 c4", "Kc6 Rg7 a4").unwrap(),
            "After Kb8, the king is further from the centre than it would be on c6."
        );
        assert_eq!(judged(KingActivity, position, "Kc6 Rg7 a4", "Kb8 Bg8 c4"), None);
    }
}
