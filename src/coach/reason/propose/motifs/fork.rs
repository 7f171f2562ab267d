//! A piece lands where it is safe and attacks two pieces, each dearer than it or loose.

use shakmaty::{Move, Square};

use super::{Claim, Motif, MotifMatch, Tactic, worth_on};
use crate::chess::{
    attacks::{is_exposed, is_loose},
    exchange,
};

pub fn detect(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let (board, square, reply) = (tactic.board(index + 1), m.to(), tactic.moves.get(index + 1)?);
    if m.is_castle() || is_exposed(board, square) {
        return None;
    }
    let is_prey = |&target: &Square| {
        worth_on(board, target) > worth_on(board, square)
            || (is_loose(board, target) && !board.attacks_from(target).contains(square))
    };
    let attacked = board.attacks_from(square) & board.by_color(!tactic.winner) & !board.pawns();
    let mut prey: Vec<_> = attacked.into_iter().filter(is_prey).collect();
    prey.sort_by_key(|&target| -worth_on(board, target));
    let later = || tactic.winners_moves().filter(|&(later, _)| later > index).map(|(_, m)| m);
    // Taking back in an even trade is not what a fork forces.
    let is_trade = exchange::immediate_gain(m) >= worth_on(board, square);
    let takes_prey = (reply.to() == square && !is_trade) || later().any(|m| prey.contains(&m.to()));
    // A fork that wins nothing is only a shape.
    let cashes_in = takes_prey || tactic.mates() || later().any(|m| m.from() == Some(square));
    (prey.len() > 1 && cashes_in).then(|| MotifMatch {
        is_incidental: !takes_prey,
        ..MotifMatch::new(Motif::Fork, Claim::Fork, index, tactic, square, prey)
    })
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::Fork, testing::*};

    #[test]
    fn a_safe_piece_forks_and_one_that_can_be_taken_does_not() {
        assert_eq!(
            told(Fork, "r3k3/pp6/8/3N4/8/8/PP6/6K1 w - -", "Nc7+ Ke7 Nxa8 Kf6"),
            "Best is Nc7+, forking the king and the rook on a8. White wins the rook on a8."
        );
        assert!(!shows(Fork, "r3k3/pp6/3b4/3N4/8/8/PP6/6K1 w - -", "Nc7+ Kf7 Nxa8"));
    }

    #[test]
    fn a_king_forks_too() {
        assert_eq!(
            told(Fork, "8/6pp/1k6/8/2BN4/8/8/K7 b - -", "Kc5 Bg8 Kxd4 Kb2"),
            "Best is Kc5, forking the bishop on c4 and the knight on d4. Black wins the knight on d4."
        );
    }

    #[test]
    fn an_even_trade_with_check_is_no_fork() {
        assert!(!shows(Fork, "4qrk1/8/2p1p2Q/1pPp4/pP2P1P1/P7/5RK1/8 w - -", "Rxf8+ Qxf8 Qxe6+"));
    }
}
