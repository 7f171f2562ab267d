//! A piece that goes to a square from which it does much more, or into the opponent's camp.

use shakmaty::{File, Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, shapes::*};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([gains_squares(contrast), invades(contrast), advanced_knight(contrast)])
}

/// A knight jumps into the opponent's half, off the edge, and is neither taken nor driven back.
fn advanced_knight(contrast: &Contrast) -> Option<Finding> {
    let ((_, m, _), ply) =
        (contrast.own_move().filter(|_| contrast.other.is_some())?, contrast.first_index() + 1);
    let rank = |square| rank_of(square, contrast.winner);
    let jumps_in = m.role() == Role::Knight && !m.is_capture() && rank(m.from()?) < 4 && rank(m.to()) >= 4;
    let is_undone = |next: &Move| next.to() == m.to() || (next.from() == Some(m.to()) && rank(next.to()) < 4);
    let stays = contrast.shown.moves.get(ply..ply + 3).is_some_and(|next| !next.iter().any(is_undone));
    (jumps_in && stays && !matches!(m.to().file(), File::A | File::H))
        .then(|| Feature::new(Claim::AdvancedKnight, 41).by([m.to()]).at(ply))
}

/// A piece crosses into the last three ranks, and stays. A rook on the seventh is a concept of its own.
fn invades(contrast: &Contrast) -> Option<Finding> {
    let ((before, m, after), ply) = (contrast.own_move()?, contrast.first_index() + 1);
    let [from, to] = [m.from()?, m.to()].map(|square| rank_of(square, contrast.winner));
    let is_piece = !matches!((m.role(), to), (Role::Pawn | Role::King, _) | (Role::Rook, 6));
    let is_by_choice = !m.is_capture() && !after.is_check() && is_safe(before.board(), m.from()?);
    let has_pawns_to_harass = pawns(after.board(), !contrast.winner).count() >= 3;
    let stays = contrast.survives(m.to(), ply) && is_safe(after.board(), m.to());
    (is_piece
        && from < 5
        && to >= 5
        && is_by_choice
        && has_pawns_to_harass
        && stays
        && contrast.other.is_some())
    .then(|| Feature::new(Claim::Invades, 45).by([m.to()]).at(ply))
}

fn gains_squares(contrast: &Contrast) -> Option<Finding> {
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
    fn a_piece_invades_only_on_a_square_where_it_can_stay() {
        let (played, best) = ("h6 Rd6 Kf8", "Kf8 g3 Ke7");
        assert_eq!(
            judged(ActivePiece, "6k1/r4ppp/1pp5/8/8/8/PP3PPP/3R2K1 b - -", played, best).unwrap(),
            "After h6 Rd6, the rook on d6 has broken into Black's position."
        );
        assert_eq!(judged(ActivePiece, "6k1/r1p2ppp/1p6/8/8/8/PP3PPP/3R2K1 b - -", played, best), None);
    }

    #[test]
    fn a_piece_must_gain_several_squares() {
        let position = "6k1/pp3ppp/4p3/8/8/7P/PP3PPN/6K1 w - -";
        assert_eq!(
            judged(ActivePiece, position, "a3 Kf8 Kf1", "Nf3 Kf8 Kf1").unwrap(),
            "a3 misses Nf3. Then the knight on f3 has many more squares to go to."
        );
        assert_eq!(judged(ActivePiece, position, "a3 Kf8 Kf1", "Nf1 Kf8 a3"), None);
    }

    #[test]
    fn a_knight_is_well_placed_only_if_it_is_not_driven_back() {
        let judge = |played| {
            judged(ActivePiece, "r5k1/pp3ppp/8/8/8/4N3/PP3PPP/3R2K1 b - -", played, "g6 Kf1 Kf8 Ke2")
        };
        assert_eq!(
            judge("a6 Nf5 Kf8 Kf1 b6").unwrap(),
            "After a6 Nf5, the knight on f5 is well placed in Black's half of the board."
        );
        assert_eq!(judge("a6 Nf5 g6 Ne3 b6"), None);
    }
}
