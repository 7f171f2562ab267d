//! An even trade that suits one side: it is ahead, is being attacked, has the worse piece, or likes what is left.

use shakmaty::{Board, Color, Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, king_attack::attack, shapes::*};
use crate::{
    chess::exchange,
    coach::reason::{ReasonKind, settled::SettledLine},
};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([
        gives_up_a_useful_piece(contrast),
        suits_the_winner(contrast),
        changes_the_game(contrast),
        takes_first(contrast),
    ])
}

/// Two men attack each other. The best move takes, and after the played one it is the opponent's man that does.
fn takes_first(contrast: &Contrast) -> Option<Finding> {
    let played = contrast.other.filter(|_| contrast.kind == ReasonKind::Missed)?;
    let (before, taking, _) = contrast.first_move().filter(|(_, m, _)| m.is_capture())?;
    let theirs = played.moves_of(!contrast.winner).take(2).find(|m| m.from() == Some(taking.to()))?;
    // A man that has just taken something must be taken back, which is another point.
    let is_trade = contrast.is_mid_trade(1) && played.moves[0].to() != taking.to();
    let was_in_reach = before.board().attacks_from(taking.to()).contains(theirs.to());
    (is_trade && theirs.is_capture() && was_in_reach && theirs.to() != played.moves[0].to())
        .then(|| Feature::new(Claim::TakesFirst, 34).against([taking.to()]).about(theirs.to()).at(1))
}

/// The move trades a piece, or offers it, which the best move takes elsewhere and keeps.
fn gives_up_a_useful_piece(contrast: &Contrast) -> Option<Finding> {
    let (played, other) = (contrast.fault()?, contrast.other?);
    let ((index, taking), best) = (first_trade(contrast.shown, 2)?, other.moves[0]);
    let is_kept = !best.is_capture() && other.moves_of(contrast.winner).all(|m| m.to() != best.to());
    (taking.to() == played.to() && best.from() == played.from() && is_kept)
        .then(|| Feature::new(Claim::TradesUsefulPiece, 40).about(best.to()).at(index + 2))
}

/// The queens, the last rooks or the last pieces come off at once, and the other line keeps them.
fn changes_the_game(contrast: &Contrast) -> Option<Finding> {
    let (line, other) = (contrast.shown, contrast.other?);
    // A check can force the trade a move later.
    let first = contrast.first_index();
    let is_forced = line.positions.iter().skip(1).take(first + 1).any(Position::is_check);
    let plies = first + 1 + usize::from(is_forced);
    let (index, taking) = first_trade(line, plies)?;
    let of_its_kind = |board: &Board| match taking.role() {
        role @ (Role::Queen | Role::Rook) => board.by_role(role),
        _ => board.occupied() & !board.pawns() & !board.kings(),
    };
    let is_kept = Color::ALL.iter().all(|&color| {
        let board = other.end().board();
        (of_its_kind(board) & board.by_color(color)).any()
    });
    (of_its_kind(line.positions[index + 2].board()).is_empty() && is_kept)
        .then(|| Feature::new(Claim::TradesOff, 48).against([taking.to()]).at(index + 2))
}

fn suits_the_winner(contrast: &Contrast) -> Option<Finding> {
    let (line, winner) = (contrast.shown, contrast.winner);
    let (index, taking) = first_trade(line, contrast.first_index() + 1)?;
    let role = taking.capture()?;
    let is_avoidable = contrast.other.is_none_or(|other| {
        !other.moves.iter().any(|m| m.capture().map(exchange::value) == Some(exchange::value(role)))
    });
    let (board, ply) = (line.positions[index].board(), index + 2);
    let (winners, losers) = if line.positions[index].turn() == winner {
        (taking.from()?, taking.to())
    } else {
        (taking.to(), taking.from()?)
    };
    let trade = |claim, size: i32| Feature::new(claim, size).about(taking.to()).at(ply);
    let is_queen = role == Role::Queen;
    let lead = exchange::balance(line.positions[ply].board(), winner)
        .min(exchange::balance(line.end().board(), winner));
    let danger = attack(contrast.before(), !winner).first().map_or(0, |attack| attack.size);
    let livelier = safe_moves(board, losers) as i32 - safe_moves(board, winners) as i32;
    heaviest([
        (lead >= 200 || (is_queen && lead >= 100))
            .then(|| trade(Claim::TradeWhenAhead, if is_queen { 75 } else { 50 })),
        (is_queen && danger > 0 && line.positions[ply].board().queens().is_empty())
            .then(|| trade(Claim::TradesAttacker, danger)),
        (!is_queen && livelier >= 3).then(|| trade(Claim::TradesActivePiece, (12 * livelier).min(70))),
    ])
    .filter(|_| is_avoidable)
}

/// The first capture among `plies` moves of a piece by one as dear, which is taken back at once.
fn first_trade(line: &SettledLine, plies: usize) -> Option<(usize, Move)> {
    let is_trade = |pair: &[Move]| {
        let is_even = pair[0].capture().is_some_and(|role| {
            role != Role::Pawn && exchange::value(role) == exchange::value(pair[0].role())
        });
        is_even && pair[1].to() == pair[0].to()
    };
    line.moves.windows(2).take(plies).position(is_trade).map(|index| (index, line.moves[index]))
}

#[cfg(test)]
mod tests {
    use crate::coach::reason::{Concept::BadTrade, testing::judged};

    #[test]
    fn trades_suit_the_side_that_is_ahead() {
        let position = "3q1rk1/pp3ppp/2n5/8/8/8/PP3PPP/3Q1RK1 w - -";
        assert_eq!(
            judged(BadTrade, position, "Qxd8 Rxd8 Re1", "Qg4 Re8 h3").unwrap(),
            "After Qxd8 Rxd8, the trade on d8 suits Black, who is ahead in material."
        );
        assert_eq!(judged(BadTrade, position, "Qxd8 Rxd8 Re1", "Re1 Qxd1 Rxd1"), None);
    }

    #[test]
    fn a_trade_changes_the_game_if_it_takes_the_last_of_a_kind() {
        assert_eq!(
            judged(BadTrade, "3q1rk1/pp3ppp/2n5/8/8/2N5/PP3PPP/3Q1RK1 w - -", "Qxd8 Rxd8 Re1", "Qg4 Re8 h3")
                .unwrap(),
            "After Qxd8 Rxd8, the queens are off, which suits Black."
        );
        let (played, best) = ("Ke4 Nc3+ Nxc3 Kxc3 Ke3", "Nf6 Nc3 Kc4 h3");
        assert_eq!(
            judged(BadTrade, "8/p6p/2p5/3n4/3k4/P7/1P1K2PP/3N4 b - -", played, best).unwrap(),
            "After Ke4 Nc3+ Nxc3 Kxc3, only kings and pawns are left, which suits White."
        );
        assert_eq!(judged(BadTrade, "r7/p6p/2p5/3n4/3k4/P7/1P1K2PP/R2N4 b - -", played, best), None);
    }

    #[test]
    fn taking_first_counts_only_if_the_opponent_would_take() {
        let position = "r4rk1/pp3ppp/2p1b3/3p4/2P5/4B3/PP2BPPP/2R2RK1 w - -";
        let judge = |played| judged(BadTrade, position, played, "cxd5 Bxd5 a3 a6");
        assert_eq!(
            judge("b3 dxc4 bxc4 a6").unwrap(),
            "b3 misses cxd5, taking the pawn on d5 before it can take on c4."
        );
        assert_eq!(judge("b3 a6 h3 h6"), None);
    }

    #[test]
    fn a_piece_is_useful_only_if_the_best_move_keeps_it() {
        let position = "r2q1rk1/1ppb1ppp/p4n2/8/B7/5N2/PP3PPP/R2Q1RK1 w - -";
        let judge = |best| judged(BadTrade, position, "Bxd7 Qxd7 Re1 h6", best);
        assert_eq!(
            judge("Bc2 h6 Re1 c5").unwrap(),
            "After Bxd7 Qxd7, White has traded off a piece that would have been more useful on c2."
        );
        assert_eq!(judge("Re1 h6 Bc2 c5"), None);
    }
}
