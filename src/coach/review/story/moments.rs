//! The moves that a story is about.

use shakmaty::{ByColor, Color};

use super::{
    super::{
        comment::STANDINGS,
        diagnosis::Diagnosis,
        types::{Label, ReviewedGame, ReviewedMove},
    },
    errors::{material_lost, previous, reason, went_unpunished},
};
use crate::{
    chess::{Score, Side},
    coach::{
        arithmetic::THRESHOLDS,
        reason::{Certainty, Concept, Flag, Motif, Reason, ReasonKind},
    },
};

/// The win percent from which a side is clearly better, and winning, and the mirrors of both.
pub const BETTER: f64 = STANDINGS[1].0;
const WINNING: f64 = STANDINGS[0].0;
const WORSE: f64 = 100.0 - BETTER;
const LOSING: f64 = 100.0 - WINNING;
/// A side with more win percent than this is back in the game.
pub const RECOVERED: f64 = 45.0;
/// A blunder is worth telling, even if it did not decide the game.
const SWING: f64 = THRESHOLDS[2];
const MOST_SWINGS: usize = 3;
/// A win that was held for so many plies is a chapter of the game.
const LONG_LEAD_PLIES: usize = 10;
/// The loss of so many pawns' worth is an event of the game, however it stood by then.
const HEAVY_LOSS: i32 = 2;
/// A minor piece, in pawns.
const PIECE: i32 = 3;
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

fn errors(game: &ReviewedGame) -> impl DoubleEndedIterator<Item = &ReviewedMove> {
    game.moves.iter().filter(|m| m.label.is_serious())
}

fn most<'a>(
    moves: impl Iterator<Item = &'a ReviewedMove>,
    by: impl Fn(&ReviewedMove) -> f64,
) -> Option<&'a ReviewedMove> {
    moves.map(|m| (by(m), m)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, m)| m)
}

fn is_explained(game: &ReviewedGame, m: &ReviewedMove) -> bool {
    reason(game, m).is_some() || material_lost(game, m).is_some()
}

/// Whether the move gave back what the one before had given away.
fn returns_a_gift(game: &ReviewedGame, m: &ReviewedMove) -> bool {
    previous(game, m).is_some_and(|gift| went_unpunished(game, gift))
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

/// The error that settled the game: the one that the loser never recovered from, or in a draw, the last to give the win away.
pub fn turning_point(game: &ReviewedGame) -> Option<&ReviewedMove> {
    let Some(loser) = loser(game) else {
        let is_fair_draw = outplayed(game).is_none() && game.winner() == Some(None);
        return errors(game).rfind(|m| is_fair_draw && m.chances().0 >= WINNING && m.chances().1 < BETTER);
    };
    let last_in_the_game = last_in_the_game(game, loser);
    let lasting = errors(game).filter(|m| {
        let (before, after) = m.chances();
        m.side == loser && m.ply > last_in_the_game && after <= WORSE && standing(before) != standing(after)
    });
    let only_gives_back = |m: &ReviewedMove| returns_a_gift(game, m) && m.chances().0 <= RECOVERED;
    let lasting = Vec::from_iter(lasting.filter(|m| !went_unpunished(game, m) && !only_gives_back(m)));
    // The first leaves a game that was still open, and the costliest is for a player who was worse all along.
    let first = lasting.iter().find(|m| m.chances().0 > WORSE && m.cost() >= SWING);
    let cost_for_good = |m: &ReviewedMove| {
        let later = game.moves[m.ply - 1..].iter().filter(|later| !went_unpunished(game, later));
        m.chances().0 - later.map(|later| later.win_percent_of(loser)).fold(0.0, f64::max)
    };
    first.copied().or_else(|| most(lasting.iter().copied(), cost_for_good))
}

/// The last ply at which `loser` stood level, or had come back from a lost position to a playable one.
fn last_in_the_game(game: &ReviewedGame, loser: Side) -> usize {
    let first_lost = game.moves.iter().find(|m| m.win_percent_of(loser) <= LOSING);
    let is_comeback = |m: &ReviewedMove| {
        first_lost.is_some_and(|lost| lost.ply < m.ply)
            && m.win_percent_of(loser) > WORSE
            && !went_unpunished(game, m)
    };
    game.moves.iter().rfind(|m| m.win_percent_of(loser) > RECOVERED || is_comeback(m)).map_or(0, |m| m.ply)
}

/// In a game that was lost without a big error: the move from which the loser was losing for good.
pub fn slipped_away(game: &ReviewedGame) -> Option<&ReviewedMove> {
    let loser = loser(game)?;
    let is_gradual = errors(game).all(|m| m.side != loser || m.cost() < SWING || went_unpunished(game, m));
    let last_alive = game.moves.iter().rposition(|m| m.win_percent_of(loser) > LOSING)?;
    game.moves.get(last_alive + 1).filter(|_| is_gradual)
}

/// The first and last move of the longest stretch in which a side stood to win, if it later let that go.
pub fn lost_lead(game: &ReviewedGame) -> Option<(&ReviewedMove, &ReviewedMove)> {
    let leader = |m: &ReviewedMove| {
        [Side::White, Side::Black].into_iter().find(|&side| m.win_percent_of(side) >= WINNING)
    };
    let was_lost = |stretch: &&[ReviewedMove]| {
        let later = &game.moves[stretch[0].ply..];
        leader(&stretch[0]).is_some_and(|side| later.iter().any(|m| m.win_percent_of(!side) > RECOVERED))
    };
    let stretches = game.moves.chunk_by(|a, b| leader(a) == leader(b));
    let longest =
        stretches.filter(|it| it.len() >= LONG_LEAD_PLIES).filter(was_lost).max_by_key(|it| it.len())?;
    longest.first().zip(longest.last())
}

/// The costliest error that let an advantage go, where there was something to win and no mere defence.
pub fn missed_chance<'a>(game: &'a ReviewedGame, side: Side, told: &[usize]) -> Option<&'a ReviewedMove> {
    let is_gain = |it: Reason| it.kind == ReasonKind::Missed && it.concept != Some(Concept::Defence);
    let missed =
        errors(game).filter(|m| m.side == side && !told.contains(&m.ply) && m.chances().0 >= BETTER).filter(
            |m| standing(m.chances().0) != standing(m.chances().1) && reason(game, m).is_some_and(is_gain),
        );
    most(missed, ReviewedMove::cost)
}

/// How much an error matters to the story of `side`, in points of win percent.
fn interest(game: &ReviewedGame, m: &ReviewedMove, side: Side) -> f64 {
    let (before, after) = m.chances();
    // Errors that cancel out leave no mark on the game, so they matter only to the player who can learn from them.
    let is_returned_gift = |gift: &ReviewedMove| {
        went_unpunished(game, gift) && !returns_a_gift(game, gift) && m.cost() - gift.cost() < SWING
    };
    let cancels_out = went_unpunished(game, m) || previous(game, m).is_some_and(is_returned_gift);
    if standing(before) == standing(after) || (cancels_out && m.side != side) {
        return 0.0;
    }
    m.cost() * discount([cancels_out, !is_explained(game, m)])
}

/// Each doubt about a move halves its claim to a place in the story.
fn discount<const N: usize>(doubts: [bool; N]) -> f64 {
    0.5_f64.powi(doubts.into_iter().filter(|&doubt| doubt).count() as i32)
}

/// The biggest errors that are still untold.
pub fn swings<'a>(game: &'a ReviewedGame, side: Side, told: &[usize]) -> Vec<&'a ReviewedMove> {
    let untold = errors(game).filter(|m| !told.contains(&m.ply));
    let mut swings =
        Vec::from_iter(untold.map(|m| (interest(game, m, side), m)).filter(|(it, _)| *it >= SWING));
    swings.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = Vec::from_iter(told.iter().filter_map(|ply| oversight(game, &game.moves[ply - 1])));
    let is_new = |m: &&ReviewedMove| {
        let overlooked = oversight(game, m);
        let is_new = overlooked.as_ref().is_none_or(|it| !seen.contains(it));
        seen.extend(overlooked);
        is_new
    };
    swings.into_iter().map(|(_, m)| m).filter(is_new).take(MOST_SWINGS).collect()
}

/// Who overlooked which move. A player may overlook the same one at several turns.
fn oversight(game: &ReviewedGame, m: &ReviewedMove) -> Option<(Side, ReasonKind, String)> {
    let reason = reason(game, m)?;
    Some((m.side, reason.kind, reason.line.san.into_iter().next()?))
}

/// The untold move that lost the most material in the game.
pub fn heaviest_loss<'a>(game: &'a ReviewedGame, told: &[usize]) -> Option<&'a ReviewedMove> {
    let is_error = |m: &&ReviewedMove| {
        (m.label.is_fault() || m.flags.contains(&Flag::HungPiece))
            && m.score.is_some_and(|score| matches!(score, Score::Cp(_)))
    };
    let losses = game.moves.iter().filter(is_error).filter_map(|m| Some((material_lost(game, m)?, m)));
    // Once a piece is gone, pawns and pieces that follow it are no news. A queen still is.
    let (mut heaviest, mut lost) = (None, ByColor::<i32>::default());
    for (loss, m) in losses {
        let side = Color::from(m.side);
        let is_news = m.chances().0 > LOSING || loss.pawns >= (2 * lost[side]).max(PIECE);
        if is_news
            && loss.pawns >= HEAVY_LOSS
            && !told.contains(&m.ply)
            && heaviest.is_none_or(|(most, _)| loss.pawns > most)
        {
            heaviest = Some((loss.pawns, m));
        }
        lost[side] = lost[side].max(loss.pawns);
    }
    heaviest.map(|(_, m)| m)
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
        let punishes = previous(game, m).is_some_and(|error| error.label.is_serious());
        let takes_back =
            previous(game, m).is_some_and(|it| it.san.contains('x') && it.uci.get(2..4) == m.uci.get(2..4));
        let rank = match m.label {
            Label::Brilliant => 3.0,
            _ if takes_back => return None,
            Label::Great if proved_idea(m).is_some() => 2.0,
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
        let is_above_level = m.diagnosis.contains(&Diagnosis::AboveLevel);
        let (is_told, was_lost) = (told.contains(&m.ply), m.chances().0 <= LOSING);
        let is_unexplained = !is_explained(game, m);
        // An error that the story cannot explain teaches nothing, so that doubt counts twice.
        m.cost()
            * discount([
                is_above_level,
                is_unexplained,
                is_unexplained,
                was_lost,
                decisive != Some(m.ply),
                !is_told,
            ])
    };
    // Someone who was outplayed learns from a small fault too.
    let was_outplayed = outplayed(game) == Some(side);
    let own = (game.moves.iter())
        .filter(|m| m.side == side && (m.label.is_serious() || was_outplayed && m.label.is_fault()))
        .filter(|m| told.contains(&m.ply) || reason(game, m).is_some());
    most(own, worth)
}

/// Whether "no mistake or blunder" would be fair praise.
pub fn is_clean(game: &ReviewedGame, side: Side) -> bool {
    let is_sound = |m: &ReviewedMove| !m.label.is_serious() && m.flags.is_empty() && m.chances().1 > WORSE;
    game.moves.iter().filter(|m| m.side == side).all(is_sound)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// The ply of the turning point in a game with these win percents for White after each move.
    fn turning_ply(whites: &[f64]) -> Option<usize> {
        let mut before = 50.0;
        let moves = Vec::from_iter(whites.iter().zip(1..).map(|(&after, ply)| {
            let best = json!({"win_percent": before, "uci": [], "san": []});
            let label = if (std::mem::replace(&mut before, after) - after).abs() >= 10.0 { "mistake" } else { "good" };
            json!({
                "ply": ply, "move_number": 1, "side": if ply % 2 == 1 { "white" } else { "black" }, "uci": "", "san": "",
                "fen_before": "", "fen": "", "win_percent": after, "phase": "middlegame", "accuracy": 0, "label": label,
                "best": best, "acceptable_moves": []
            })
        }));
        let mut stored: Value =
            serde_json::from_str(include_str!("../../../../tests/fixtures/stored-1/sqlite.json")).unwrap();
        let mut game = stored["games"][0].take();
        (game["tags"], game["moves"]) = (json!({}), moves.into());
        turning_point(&serde_json::from_value(game).unwrap()).map(|m| m.ply)
    }

    #[test]
    fn after_a_comeback_the_game_turns_again() {
        assert_eq!(turning_ply(&[30.0, 30.0, 25.0, 25.0, 4.0, 42.0, 40.0, 40.0, 15.0, 15.0]), Some(9));
    }

    #[test]
    fn giving_a_gift_back_turns_nothing_unless_it_had_saved_the_game() {
        assert_eq!(turning_ply(&[36.0, 33.0, 22.0, 22.0, 19.0, 33.0, 1.0, 1.0]), Some(1));
        assert_eq!(turning_ply(&[42.0, 42.0, 34.0, 34.0, 27.0, 39.0, 28.0, 28.0]), None);
        assert_eq!(turning_ply(&[20.0, 20.0, 20.0, 60.0, 10.0, 10.0]), Some(5));
    }
}
