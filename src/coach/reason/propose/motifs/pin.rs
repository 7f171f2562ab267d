//! A piece cannot capture, flee or block a mate because of what stands behind it.

use shakmaty::{
    Move, Position, Square,
    attacks::{between, ray},
};

use super::{Claim, Motif, MotifMatch, Tactic, worth_on};
use crate::chess::attacks::{self, is_exposed, is_loose};

pub fn to_the_king(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    pin_to(tactic, index, m, Motif::Pin, tactic.board(index + 1).king_of(!tactic.winner)?)
}

pub fn to_a_major_piece(tactic: &Tactic, index: usize, m: Move) -> Option<MotifMatch> {
    let board = tactic.board(index + 1);
    (board.rooks_and_queens() & board.by_color(!tactic.winner)).into_iter().find_map(|behind| {
        pin_to(tactic, index, m, Motif::RelativePin, behind).filter(|found| !found.is_incidental)
    })
}

fn pin_to(tactic: &Tactic, index: usize, m: Move, motif: Motif, behind: Square) -> Option<MotifMatch> {
    let (after, board) = (&tactic.positions[index + 1], tactic.board(index + 1));
    let sighting = |(shield, pinner): (Square, Square)| {
        let is_real = worth_on(board, behind) > worth_on(board, shield)
            && (worth_on(board, behind) > worth_on(board, pinner) || is_loose(board, behind));
        // The winner's pieces that stand where only the pin protects them.
        let off_line = board.attacks_from(shield) & !ray(behind, pinner) & board.by_color(tactic.winner);
        let is_protected =
            |square| worth_on(board, square) > worth_on(board, shield) || is_loose(board, square);
        let cannot_capture = off_line.into_iter().any(is_protected);
        let is_taken = |later: usize| {
            let falls = |m: &Move| {
                m.to() == shield || (m.to() == pinner && tactic.moves[later - 1].from() == Some(shield))
            };
            tactic.moves.get(later).is_some_and(falls)
        };
        // A piece that can trade itself for the pinner at no loss is not held.
        let can_trade =
            board.attacks_from(shield).contains(pinner) && worth_on(board, shield) <= worth_on(board, pinner);
        let cannot_flee =
            !can_trade && is_exposed(board, shield) && (is_taken(index + 2) || is_taken(index + 4));
        let blocks = |checker| (board.attacks_from(shield) & between(checker, behind)).any();
        let cannot_block = after.is_checkmate()
            && motif == Motif::Pin
            && !board.pawns().contains(shield)
            && after.checkers().into_iter().any(blocks);
        let protects_the_move = off_line.contains(m.to()) && is_protected(m.to());
        let claim = if m.to() == pinner { Claim::Pin } else { Claim::UsesPin };
        (is_real && (cannot_capture || cannot_flee || cannot_block)).then(|| MotifMatch {
            is_incidental: !cannot_flee && !protects_the_move,
            prize: (cannot_flee && !cannot_capture && !tactic.mates()).then(|| worth_on(board, shield)),
            ..MotifMatch::new(motif, claim, index, tactic, pinner, [shield, behind])
        })
    };
    attacks::pins(board, !tactic.winner, behind).find_map(sighting)
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Motif::*, testing::*};

    #[test]
    fn a_pin_to_the_king_must_win_something() {
        assert_eq!(
            told(Pin, "4k3/p7/2r5/8/P7/8/8/4KB2 w - -", "Bb5 Kd7 Bxc6+ Kxc6 Kd2 Kc5"),
            "Best is Bb5, pinning the rook on c6 to the king. After Kd7 Bxc6+ Kxc6, White wins the exchange."
        );
        assert_eq!(
            told(Pin, "4k3/p4p2/4n3/8/3P4/8/P7/4R1K1 w - -", "d5 Kd7 dxe6+ fxe6 Kf2 Kd6"),
            "Best is d5, using the pin of the knight on e6 to the king. After Kd7 dxe6+ fxe6, White wins a knight for a pawn."
        );
        assert!(!shows(Pin, "4k3/1p6/2n5/8/P7/8/8/4KB2 w - -", "Bb5 Kd7 Kd2"));
    }

    #[test]
    fn a_relative_pin_needs_a_dearer_piece_behind() {
        assert_eq!(
            told(RelativePin, "3q2k1/p5pp/5r2/8/7P/8/P7/2B3K1 w - -", "Bg5 Qe7 Bxf6 Qxf6 h5 h6"),
            "Best is Bg5, pinning the rook on f6 to the queen on d8. After Qe7 Bxf6 Qxf6, White wins the exchange."
        );
        assert!(!shows(RelativePin, "3n2k1/p5pp/5r2/8/7P/8/P7/2B3K1 w - -", "Bg5 Ne6 Bxf6"));
    }

    #[test]
    fn a_piece_that_can_trade_itself_for_the_pinner_is_not_pinned() {
        assert!(!shows(Pin, "2r3k1/r1P2pp1/4p3/p2p3p/P7/5P2/1R4PP/2R3K1 w - -", "Rb8 Rxc7 Rxc8+ Rxc8 Rxc8+"));
    }

    #[test]
    fn a_pin_plays_a_part_in_a_mate_that_the_piece_would_block() {
        let position = "5rk1/5ppp/pb6/1p1B4/1P6/P4Q2/1qr2PPP/3RR1K1 w - -";
        assert!(shows(Pin, position, "Qxf7+ Rxf7 Re8#"));
    }

    #[test]
    fn a_pin_is_told_at_its_own_move_and_not_at_the_answer_to_a_check() {
        let text =
            told(Pin, "8/p7/1p5k/3p2n1/5Q2/P1K5/4rP1P/5b2 w - -", "h4 d4+ Kb3 d3 hxg5+ Kg6 Qf6+ Kh5 Kc3");
        assert!(text.starts_with("Best is h4, using the pin of the knight on g5 to the king."), "{text}");
    }
}
