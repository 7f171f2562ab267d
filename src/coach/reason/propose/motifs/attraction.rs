//! A piece is lured by a capture to a square where a check or an attack then wins.

use shakmaty::{Move, Role};

use super::{Claim, Motif, MotifMatch, Tactic, lead_up};
use crate::chess::attacks::attackers;

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (bait, reply) = lead_up(tactic, index)?;
    let square = bait.to();
    let is_lured = reply.to() == square && matches!(reply.role(), Role::King | Role::Queen | Role::Rook);
    let is_attacked = attackers(tactic.board(index + 1), square, tactic.winner).contains(m.to());
    let suffers =
        reply.role() == Role::King || tactic.moves.get(index + 2).is_some_and(|next| next.to() == square);
    let lured = reply.from()?;
    (is_lured && is_attacked && suffers).then(|| {
        MotifMatch::new(Motif::Attraction, Claim::Attraction, index - 2, tactic, square, [lured])
            .about(square)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Attraction, testing::*};

    #[test]
    fn the_lured_piece_must_be_attacked_on_its_new_square() {
        let position = "6k1/p5p1/3q4/6N1/8/8/P7/1K5R w - -";
        assert_eq!(
            told(Attraction, position, "Rh8+ Kxh8 Nf7+ Kg8 Nxd6 a6"),
            "Best is Rh8+, luring the king to h8. After Kxh8 Nf7+ Kg8 Nxd6, White wins a queen for a rook."
        );
        assert!(!shows(Attraction, position, "Rh8+ Kxh8 Ne4"));
    }
}
