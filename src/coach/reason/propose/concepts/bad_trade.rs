//! An even trade that suits one side: it is ahead, is being attacked, has the worse piece, or likes what is left.

use shakmaty::{Board, Color, Move, Position, Role};

use super::{
    contrast::{Contrast, Finding, all},
    king_attack::attack,
    shapes::{pieces, rank_of, safe_moves},
};
use crate::{
    chess::exchange,
    coach::reason::{
        facts::Claim,
        settled::{PAWN, SettledLine},
    },
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([
        suits_the_winner(contrast),
        changes_the_game(contrast),
        takes_first(contrast),
        develops_by_recapturing(contrast),
    ])
}

/// Two pieces attack each other. The best move takes, and after the played one it is the opponent's piece that does.
fn takes_first(contrast: &Contrast) -> Option<Finding> {
    let (played, (before, taking, _)) = (contrast.other?, contrast.chosen_move(Move::is_capture)?);
    let theirs = played.moves_of(!contrast.winner).take(2).find(|m| m.from() == Some(taking.to()))?;
    let was_in_reach = before.board().attacks_from(taking.to()).contains(theirs.to());
    (contrast.is_mid_trade(1)
        && theirs.is_capture()
        && was_in_reach
        && before.board().role_at(theirs.to()) == theirs.capture()
        && theirs.to() != played.moves[0].to())
    .then(|| {
        Finding::new(Claim::TakesFirst)
            .with_targets([taking.to()])
            .with_square(theirs.to())
            .at(1)
            .targets_at(0)
    })
}

/// The fault is a trade, and the piece that takes back comes out or finds more squares.
fn develops_by_recapturing(contrast: &Contrast) -> Option<Finding> {
    let ((_, played, _), (before, m, after)) = (contrast.fault()?, contrast.lasting_key_move()?);
    let gained = safe_moves(after.board(), m.to()) as i32 - safe_moves(before.board(), m.from()?) as i32;
    let is_trade =
        played.is_capture() && m.to() == played.to() && contrast.shown.gain_at(2, contrast.winner) == 0;
    let comes_out = rank_of(m.to(), contrast.winner) > rank_of(m.from()?, contrast.winner) && gained >= 0;
    (is_trade && pieces(after.board()).contains(m.to()) && comes_out)
        .then(|| Finding::new(Claim::RecaptureDevelops).with_size(gained).with_actors([m.to()]).at(2))
}

/// The queens, the last rooks or the last pieces come off soon, and the other line keeps them.
fn changes_the_game(contrast: &Contrast) -> Option<Finding> {
    let (line, other) = (contrast.shown, contrast.other?);
    let (index, taking) = first_trade(line, contrast.key + 3)?;
    let of_its_kind = |board: &Board| match taking.role() {
        role @ (Role::Queen | Role::Rook) => board.by_role(role),
        _ => pieces(board),
    };
    let elsewhere = other.positions[other.first_quiet_ply()].board();
    let is_kept = Color::ALL.iter().all(|&color| (of_its_kind(elsewhere) & elsewhere.by_color(color)).any());
    let lead = exchange::balance(line.positions[index + 2].board(), contrast.winner) / PAWN;
    (of_its_kind(line.positions[index + 2].board()).is_empty() && is_kept).then(|| {
        Finding::new(Claim::TradesOff)
            .with_size(lead)
            .with_targets([taking.to()])
            .at(index + 2)
            .targets_at(index)
    })
}

fn suits_the_winner(contrast: &Contrast) -> Option<Finding> {
    let (line, winner) = (contrast.shown, contrast.winner);
    let (index, taking) = first_trade(line, contrast.key + 3)?;
    let (board, ply, role) = (line.positions[index].board(), index + 2, taking.capture()?);
    let (winners, losers) = if line.positions[index].turn() == winner {
        (taking.from()?, taking.to())
    } else {
        (taking.to(), taking.from()?)
    };
    let is_as_dear = |m: &Move| m.capture().map(exchange::value) == Some(exchange::value(role));
    if contrast.other.is_some_and(|other| other.moves[..other.first_quiet_ply()].iter().any(is_as_dear)) {
        return None;
    }
    let lead = |ply: usize| exchange::balance(line.positions[ply].board(), winner) / PAWN;
    let (lead, is_queen) =
        (lead(ply).min(lead(line.first_quiet_ply())).min(lead(line.moves.len())), role == Role::Queen);
    let livelier = safe_moves(board, losers) as i32 - safe_moves(board, winners) as i32;
    let was_attacked = !attack(contrast.before(), !winner).is_empty();
    let trade = if is_queen && was_attacked && line.positions[ply].board().queens().is_empty() {
        Finding::new(Claim::TradesAttacker)
    } else if lead >= 1 {
        Finding::new(Claim::TradeWhenAhead).with_size(lead)
    } else if !is_queen && livelier >= 0 && contrast.other.is_some() {
        Finding::new(Claim::TradesPiece).with_size(livelier).with_targets([losers])
    } else {
        return None;
    };
    Some(trade.with_square(taking.to()).at(ply).targets_at(index))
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
