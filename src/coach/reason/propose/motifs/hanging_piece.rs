//! The first move takes a loose piece, not as the second half of a trade, and the gain stays.

use shakmaty::{Move, Role};

use super::{Claim, Motif, MotifMatch, Tactic, worth};
use crate::chess::{attacks::is_loose, exchange};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let victim = m.capture().filter(|&role| index == 0 && role != Role::Pawn)?;
    let completes_trade = tactic
        .previous
        .is_some_and(|last| last.to() == m.to() && last.capture().map_or(0, worth) >= worth(victim));
    let balance = |ply: usize| exchange::balance(tactic.board(ply.min(tactic.moves.len())), tactic.winner);
    (is_loose(tactic.board(0), m.to()) && !completes_trade && balance(3) >= balance(1)).then(|| {
        MotifMatch::new(Motif::HangingPiece, Claim::HangingPiece, 0, tactic, m.to(), [m.to()])
            .cashed_by(tactic, 0)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::HangingPiece, testing::*};

    #[test]
    fn a_loose_piece_hangs_and_half_of_a_trade_does_not() {
        assert_eq!(
            told(HangingPiece, "3rk3/pp6/8/3N4/8/8/PP6/4K3 b - -", "Rxd5 a3"),
            "Best is Rxd5, taking the undefended knight on d5."
        );
        assert!(!shows(HangingPiece, "3rk3/pp6/8/3b4/8/2N5/PP6/4K3 w - -", "Nxd5 | Rxd5"));
    }
}
