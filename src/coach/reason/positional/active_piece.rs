//! A piece that goes to a square from which it does much more.

use shakmaty::{Position, Role};

use super::{Claim, Contrast, Feature, Finding, shapes::*};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    let (before, m, after) = contrast.own_move()?;
    let for_a_square = match m.role() {
        Role::Knight => 9,
        Role::Bishop | Role::Rook => 6,
        Role::Queen => 3,
        Role::Pawn | Role::King => return None,
    };
    let gained = safe_moves(after.board(), m.to()) as i32 - safe_moves(before.board(), m.from()?) as i32;
    let ply = contrast.first_index() + 1;
    // A capture, a check or a flight has another point.
    let is_by_choice =
        !m.is_capture() && !before.is_check() && !after.is_check() && is_safe(before.board(), m.from()?);
    (is_by_choice && contrast.gains_room() && gained >= 3 && contrast.survives(m.to(), ply))
        .then(|| Feature::new(Claim::ActivePiece, (for_a_square * gained).min(45)).by([m.to()]).at(ply))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::ActivePiece, testing::judged};

    #[test]
    fn a_piece_must_gain_several_squares() {
        let position = "6k1/pp3ppp/4p3/8/8/7P/PP3PPN/6K1 w - -";
        assert_eq!(
            judged(ActivePiece, position, "a3 Kf8 Kf1", "Nf3 Kf8 Kf1").unwrap(),
            "a3 misses Nf3. Then the knight on f3 has many more squares to go to."
        );
        assert_eq!(judged(ActivePiece, position, "a3 Kf8 Kf1", "Nf1 Kf8 a3"), None);
    }
}
