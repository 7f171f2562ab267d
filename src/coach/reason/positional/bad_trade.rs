//! An even trade that suits one side: it is ahead, is being attacked, has the worse piece, or likes what is left.

use shakmaty::{Board, Color, Move, Position, Role};

use super::{Claim, Contrast, Feature, Finding, contrast::heaviest, king_attack::attack, shapes::*};
use crate::{chess::exchange, coach::reason::settled::SettledLine};

pub fn detect(contrast: &Contrast) -> Option<Finding> {
    heaviest([suits_the_winner(contrast), changes_the_game(contrast)])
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
}
