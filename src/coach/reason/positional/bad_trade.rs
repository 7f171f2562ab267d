//! An even trade that suits one side: it is ahead, is being attacked, or has the worse piece.

use shakmaty::{Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, king_attack::attack, shapes::*};
use crate::{chess::exchange, coach::reason::settled::SettledLine};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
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
        assert_eq!(
            judged(BadTrade, "3q1rk1/pp3ppp/2n5/8/8/2N5/PP3PPP/3Q1RK1 w - -", "Qxd8 Rxd8 Re1", "Qg4 Re8 h3"),
            None
        );
    }
}
