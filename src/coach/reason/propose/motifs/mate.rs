//! The line mates, perhaps along the home rank with the king shut in by its own pieces.

use shakmaty::{Bitboard, Move, Position, Role, attacks::king_attacks};

use super::{Claim, Motif, MotifMatch, Tactic};
use crate::chess::attacks;

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let after = Some(&tactic.positions[index + 1]).filter(|after| after.is_checkmate())?;
    Some(MotifMatch::new(Motif::Mate, Claim::Mate, index, tactic, m.to(), after.our(Role::King)))
}

pub fn on_the_back_rank(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (found, after) = (detect(tactic, index, m)?, &tactic.positions[index + 1]);
    let home = Bitboard::from_rank(after.turn().backrank());
    let king = (after.our(Role::King) & home).first()?;
    let is_blocked = |square| {
        after.us().contains(square) && attacks::attackers(after.board(), square, tactic.winner).is_empty()
    };
    let is_shut_in = (king_attacks(king) & !home).into_iter().all(is_blocked);
    (is_shut_in && (after.checkers() & home).any()).then_some(MotifMatch {
        motif: Some(Motif::BackRankMate),
        claim: Claim::BackRankMate,
        ..found
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::*, testing::*};

    #[test]
    fn a_mate_is_named_with_its_length() {
        assert_eq!(told(Mate, "7k/8/5K2/8/8/8/8/6Q1 w - -", "Qg7#"), "Best is Qg7#, checkmate.");
        assert_eq!(
            told(Mate, "7k/8/5K2/8/8/8/8/6R1 w - -", "Kf7 Kh7 Rh1#"),
            "Best is Kf7, forcing mate in 2. The line goes Kf7 Kh7 Rh1#."
        );
        assert!(!shows(Mate, "7k/8/5K2/8/8/8/8/6Q1 w - -", "Qh2+"));
    }

    #[test]
    fn a_back_rank_mate_needs_the_kings_own_men_in_its_way() {
        assert_eq!(
            told(BackRankMate, "6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8#"),
            "Best is Ra8#, a back-rank mate."
        );
        assert!(!shows(BackRankMate, "6k1/8/6K1/8/8/8/8/R7 w - -", "Ra8#"));
    }
}
