//! The moves that a story is about.

use super::super::{
    comment::STANDINGS,
    diagnosis::Diagnosis,
    types::{Label, ReviewedGame, ReviewedMove},
};
use crate::{
    chess::Side,
    coach::reason::{Certainty, Concept, Motif, Reason, ReasonKind},
};

/// The win percent from which a side is clearly better, and winning, and the mirrors of both.
const BETTER: f64 = STANDINGS[1].0;
const WINNING: f64 = STANDINGS[0].0;
const WORSE: f64 = 100.0 - BETTER;
const LOSING: f64 = 100.0 - WINNING;
/// A side with more win percent than this is back in the game.
pub const RECOVERED: f64 = 45.0;
/// An error that costs so many points of win percent is worth telling, even if it did not decide the game.
const SWING: f64 = 20.0;
const MOST_SWINGS: usize = 3;
/// A story quotes only reasons with this confidence, since it gives its few moves so much weight.
const SURE: f64 = 0.9;
/// A best move is worth a word if peers find a good move less often than this.
const HARD_TO_FIND: f64 = 0.4;

/// Such as `slightly-better` or `losing`, for the side that has this win percent.
pub fn standing(win_percent: f64) -> &'static str {
    let rank = STANDINGS.iter().position(|(least, _)| win_percent.max(100.0 - win_percent) >= *least);
    let names = if win_percent >= 50.0 {
        STANDINGS.map(|(_, name)| name)
    } else {
        ["losing", "worse", "slightly-worse"]
    };
    rank.map_or("level", |rank| names[rank])
}

/// The mistakes and blunders that changed who stood how.
fn errors(game: &ReviewedGame) -> impl DoubleEndedIterator<Item = &ReviewedMove> {
    game.moves.iter().filter(|m| m.label.is_serious() && standing(m.chances().0) != standing(m.chances().1))
}

fn previous<'a>(game: &'a ReviewedGame, m: &ReviewedMove) -> Option<&'a ReviewedMove> {
    game.moves.get(m.ply.checked_sub(2)?)
}

/// The side that stood clearly worse at the end.
fn outplayed(game: &ReviewedGame) -> Option<Side> {
    let last = game.moves.last()?;
    [Side::White, Side::Black].into_iter().find(|&side| last.win_percent_of(side) <= WORSE)
}

/// The same, unless the clock or an agreement gave the game another result.
fn loser(game: &ReviewedGame) -> Option<Side> {
    outplayed(game).filter(|&side| game.winner().is_none_or(|winner| winner == Some(!side)))
}

/// The error that settled the game: the loser's that cost most for good, or in a draw, the last to give the win away.
pub fn turning_point(game: &ReviewedGame) -> Option<&ReviewedMove> {
    let Some(loser) = loser(game) else {
        let is_fair_draw = outplayed(game).is_none() && game.winner() == Some(None);
        return errors(game).rfind(|m| is_fair_draw && m.chances().0 >= WINNING && m.chances().1 < BETTER);
    };
    let best_later = |m: &ReviewedMove| {
        game.moves[m.ply - 1..].iter().map(|later| later.win_percent_of(loser)).fold(0.0, f64::max)
    };
    let lasting_cost = |m: &ReviewedMove| m.chances().0 - best_later(m);
    errors(game)
        .filter(|m| m.side == loser && m.chances().1 <= WORSE)
        .filter(|m| best_later(m) <= RECOVERED && lasting_cost(m) > 0.0)
        .max_by(|a, b| lasting_cost(a).total_cmp(&lasting_cost(b)))
}

/// In a game that was lost without a big error: the move from which the loser was losing for good.
pub fn slipped_away(game: &ReviewedGame) -> Option<&ReviewedMove> {
    let loser = loser(game)?;
    let is_gradual = game.moves.iter().all(|m| m.side != loser || m.cost() < SWING);
    let last_alive = game.moves.iter().rposition(|m| m.win_percent_of(loser) > LOSING)?;
    game.moves.get(last_alive + 1).filter(|_| is_gradual)
}

fn is_sure(reason: &Reason) -> bool {
    // Before reasons had a confidence, only those that were proved could be relied on.
    reason.confidence.map_or(reason.certainty == Certainty::Proved, |confidence| confidence >= SURE)
}

/// The move with only what a story may say of it: its sure reasons, and the better move.
pub fn with_sure_reasons(m: &ReviewedMove) -> ReviewedMove {
    let reasons = Vec::from_iter(m.reasons.iter().filter(|reason| is_sure(reason)).cloned());
    ReviewedMove { reason: reasons.first().cloned(), reasons, refutation: None, ..m.clone() }
}

/// The cost of an error, and half of it if the story could not say what was wrong.
fn interest(m: &ReviewedMove) -> f64 {
    if m.reasons.iter().any(is_sure) { m.cost() } else { m.cost() / 2.0 }
}

/// The costliest error that let an advantage go, where there was something to win and no mere defence.
pub fn missed_chance<'a>(game: &'a ReviewedGame, side: Side, told: &[usize]) -> Option<&'a ReviewedMove> {
    let is_gain = |it: &Reason| it.kind == ReasonKind::Missed && it.concept != Some(Concept::Defence);
    errors(game)
        .filter(|m| m.side == side && !told.contains(&m.ply) && m.chances().0 >= BETTER)
        .filter(|m| m.reasons.iter().any(|reason| is_sure(reason) && is_gain(reason)))
        .max_by(|a, b| a.cost().total_cmp(&b.cost()))
}

/// The biggest errors that are still untold. The opponent's count only if `side` did not hand the gift straight back.
pub fn swings<'a>(game: &'a ReviewedGame, side: Side, told: &[usize]) -> Vec<&'a ReviewedMove> {
    let is_returned =
        |m: &ReviewedMove| game.moves.get(m.ply).is_some_and(|next| next.cost() >= m.cost() / 2.0);
    let mut swings = Vec::from_iter(
        errors(game)
            .filter(|m| interest(m) >= SWING && !told.contains(&m.ply))
            .filter(|m| m.side == side || !is_returned(m)),
    );
    swings.sort_by(|a, b| interest(b).total_cmp(&interest(a)));
    swings.truncate(MOST_SWINGS);
    swings
}

/// What the move does, if it is the best one and that is sure.
pub fn proved_idea(m: &ReviewedMove) -> Option<&Reason> {
    m.idea.as_ref().filter(|idea| idea.certainty == Certainty::Proved && m.best.san.first() == Some(&m.san))
}

/// A sacrifice, an only move, or the punishment of an error that took some seeing.
pub fn best_move(game: &ReviewedGame, side: Side) -> Option<&ReviewedMove> {
    let merit = |m: &ReviewedMove| {
        let found_by = m.human.as_ref().map_or(1.0, |human| human.good_move_probability);
        let took_seeing = proved_idea(m).is_some_and(|idea| {
            found_by < HARD_TO_FIND
                || idea.motifs.iter().any(|&motif| !matches!(motif, Motif::HangingPiece | Motif::Mate))
        });
        let punishes = previous(game, m).is_some_and(|error| error.cost() >= SWING / 2.0);
        let takes_back =
            previous(game, m).is_some_and(|it| it.san.contains('x') && it.uci.get(2..4) == m.uci.get(2..4));
        let rank = match m.label {
            Label::Brilliant => 3.0,
            _ if takes_back => return None,
            Label::Great => 2.0,
            Label::Best if punishes && took_seeing && m.chances().1 > WORSE => 1.0,
            _ => return None,
        };
        Some(rank - found_by.min(0.99))
    };
    // A move that ends the game is told as its ending.
    let own = game.moves.iter().filter(|m| m.side == side && m.outcome.is_none());
    own.filter_map(|m| Some((merit(m)?, m))).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, m)| m)
}

/// The error that mattered most and was within the player's reach. It has a sure reason, or its ply is among the `told`.
pub fn most_instructive<'a>(
    game: &'a ReviewedGame,
    side: Side,
    decisive: Option<usize>,
    told: &[usize],
) -> Option<&'a ReviewedMove> {
    let worth = |m: &ReviewedMove| {
        let doubts =
            [m.diagnosis.contains(&Diagnosis::AboveLevel), m.weakness().is_none(), decisive != Some(m.ply)];
        interest(m) * 0.5_f64.powi(doubts.into_iter().filter(|&doubt| doubt).count() as i32)
    };
    // Someone who was outplayed learns from a small fault too.
    let was_outplayed = outplayed(game) == Some(side);
    (game.moves.iter())
        .filter(|m| m.side == side && (m.label.is_serious() || was_outplayed && m.label.is_fault()))
        .filter(|m| m.reasons.iter().any(is_sure) || told.contains(&m.ply))
        .max_by(|a, b| worth(a).total_cmp(&worth(b)))
}

/// Whether "no mistake or blunder" would be fair praise.
pub fn is_clean(game: &ReviewedGame, side: Side) -> bool {
    let is_sound = |m: &ReviewedMove| !m.label.is_serious() && m.flags.is_empty() && m.chances().1 > WORSE;
    game.moves.iter().filter(|m| m.side == side).all(is_sound)
}
