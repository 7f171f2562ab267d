//! Setting exercises: from errors that a deeper search confirms, and from forgotten repertoire moves.

use std::ops::Range;

use shakmaty::{Chess, Move, Position};

use super::{
    exercise::{Exercise, ExerciseKind, Goal},
    searched_move::{self, PIECE_GAIN, SearchedMove, shown},
};
use crate::{
    chess::{Game, Line, MoveText, Outcome, Score, exchange, notation},
    coach::{
        Analyst, Phase, arithmetic, difficulty, rating,
        reason::{self, ReasonKind, Theme, logistic},
        review::{FEW_FIND, Flag, Label, ReviewedMove},
    },
    engines::Predictor,
    nets::batcher::BatchError,
    search::RankedLine,
};

/// The search that checks an exercise, as a multiple of the review's nodes for a position, and its bounds.
const DEEPER: u64 = 3;
const NODES: (u64, u64) = (20_000, 2_000_000);
/// Shares of that search.
const PLAYED_SHARE: f64 = 0.5;
const FOLLOWING_SHARE: f64 = 0.4;
const RIVAL_SHARE: f64 = 0.2;
/// Points of win percent that the game's move must still lose: more than an attempt may.
const CONFIRMED_LOSS: f64 = 8.0;
/// An answer whose score moves by this many points at a second look is not known well enough to be taught.
const UNSETTLED: f64 = 5.0;
/// A move that loses about what an attempt may could be judged either way, and so many of the best are too many.
const BORDERLINE_LOSS: Range<f64> = 3.0..8.0;
const BORDERLINE_MOVES: usize = 3;
const SURVEYED_MOVES: usize = 5;
/// An error that loses this many points is worth setting however many moves are borderline.
const GROSS_LOSS: f64 = 25.0;
/// With less win percent than this after the best move, there is nothing to save.
const HOPELESS: f64 = 8.0;
/// In so many first plies, an error that is no blunder and loses no material may be a matter of taste.
const OPENING_PLIES: usize = 24;
/// A solution goes on while one move keeps this win percent and leads the next by so many points.
const WINNING: f64 = 65.0;
const ONLY_MOVE_LEAD: f64 = 25.0;
const MAX_TURNS: usize = 5;
/// A drill comes after the clearest errors, and before the doubtful ones.
const DRILL_USEFULNESS: i64 = 300;

pub fn nodes(review_nodes: u64) -> u64 {
    review_nodes.saturating_mul(DEEPER).clamp(NODES.0, NODES.1)
}

pub fn is_error(m: &ReviewedMove) -> bool {
    m.label.is_serious() || is_missed_gift(m)
}

/// An error whose remedy a player of that rating can find, and that is no matter of opening taste.
pub fn is_candidate(m: &ReviewedMove) -> bool {
    let is_findable = m.human.as_ref().is_none_or(|human| human.good_move_probability >= FEW_FIND);
    let is_concrete = m.reasons.iter().any(|reason| matches!(reason.theme, Theme::Material | Theme::Mate));
    let is_taste =
        m.phase == Phase::Opening && m.ply <= OPENING_PLIES && !is_concrete && m.label != Label::Blunder;
    is_error(m) && is_findable && !is_taste
}

/// A costly error with a known cause, whose remedy is within the player's reach, teaches most.
pub fn usefulness(error: &ReviewedMove, difficulty: u16) -> i64 {
    let cost = if is_missed_gift(error) { 40.0 } else { 0.0_f64 }.max(error.cost()).min(50.0) / 50.0;
    let (rating, found_by) = error
        .human
        .as_ref()
        .map_or((rating::DEFAULT, 0.5), |human| (human.rating, human.good_move_probability));
    // Players solve puzzles that are rated a few hundred points above their games.
    let within_reach = logistic((f64::from(rating) + 400.0 - f64::from(difficulty)) / 200.0);
    let explained = if error.reason.is_some() { 1.0 } else { 0.5 };
    (1_000.0 * cost.sqrt() * (0.5 + found_by / 2.0) * within_reach * explained) as i64
}

fn is_missed_gift(m: &ReviewedMove) -> bool {
    m.flags.contains(&Flag::MissedMate) || m.flags.contains(&Flag::MissedFreePiece)
}

/// The exercise at `position`, where `error` was played, if it stands up. The position stands alone, without the
/// game's repetitions, as the solver sees it. `nodes` is the analyst's budget.
pub fn from_error(
    position: &Chess,
    error: &ReviewedMove,
    game_id: &str,
    nodes: u64,
    analyst: &mut Analyst,
) -> Result<Option<Exercise>, BatchError> {
    let game = Game::new(position.clone());
    let Ok(played) = notation::parse_move(position, &error.uci) else { return Ok(None) };
    let searched = SearchedMove::new(&game, played, analyst.best(&game, 1.0), PLAYED_SHARE, analyst);
    let Some((goal, first)) = goal(&searched, error, analyst) else { return Ok(None) };

    let fault = error.reason.clone();
    let was_missed = fault.as_ref().map(|reason| reason.kind == ReasonKind::Missed);
    let wins = first.score.win_percent() >= WINNING;
    let is_chance = goal != Goal::Sound || was_missed.unwrap_or(wins && is_forcing(&game, first.moves[0]));
    let is_as_reviewed = error.best.uci.first() == Some(&notation::uci(position, first.moves[0]));
    let idea = if is_as_reviewed && error.idea.is_some() {
        error.idea.clone()
    } else {
        searched_move::idea(&game, &first, analyst)
    };
    let (turns, solution) = play_out(&game, first, goal, is_chance, analyst);
    let kind = if is_chance { ExerciseKind::Find } else { ExerciseKind::Avoid };
    let mut rating = rate(&game, &solution, analyst.predictor)?;
    // Any sound move avoids an error, so that is only as hard as finding the most natural one.
    let natural = error.human.as_ref().and_then(|human| human.natural_move.as_ref()).filter(|_| !is_chance);
    if let Some(natural) = natural.and_then(|natural| notation::parse_move(position, &natural.uci).ok()) {
        rating = rating.min(rate(&game, &[natural], analyst.predictor)?);
    }
    let exercise = Exercise {
        rating,
        nodes,
        theme: match goal {
            Goal::MateIn(_) => Some(Theme::Mate),
            Goal::Material => Some(Theme::Material),
            _ => fault.as_ref().map(|reason| reason.theme),
        },
        motifs: fault.as_ref().map_or(Vec::new(), |reason| reason.motifs.clone()),
        fault,
        idea,
        diagnosis: error.diagnosis.clone(),
        usefulness: usefulness(error, rating),
        ..Exercise::new(position, kind, goal, turns)
    };
    Ok(Some(exercise.in_game(game_id, error.ply, MoveText::new(position, played))))
}

fn is_forcing(game: &Game, m: Move) -> bool {
    m.is_capture() || game.after(m).position().is_check()
}

/// What the solver must do, and the line that does it. `None` if the game's move would do, or attempts could not be
/// judged fairly.
fn goal(searched: &SearchedMove, error: &ReviewedMove, analyst: &mut Analyst) -> Option<(Goal, RankedLine)> {
    let (best, position) = (&searched.best, searched.game.position());
    if let Score::Mate(moves @ 1..=2) = best.score {
        let is_missed = !matches!(searched.score(), Score::Mate(own @ 1..) if own <= moves);
        return is_missed.then(|| (Goal::MateIn(moves), best.clone()));
    }
    if searched.loss() >= CONFIRMED_LOSS && best.score.win_percent() >= HOPELESS {
        return clear_answer(searched, analyst).map(|answer| (Goal::Sound, answer));
    }
    if !error.flags.contains(&Flag::MissedFreePiece) || searched.wins_material() {
        return None;
    }
    let mut captures = position.capture_moves();
    captures.retain(|m| exchange::gain(position.board(), position.turn(), *m) >= PIECE_GAIN);
    if captures.is_empty() {
        return None;
    }
    let capture = analyst.lines(searched.game, PLAYED_SHARE, 1, &captures).swap_remove(0);
    (arithmetic::loss(best.score, capture.score) < super::attempt::CLEARLY_RIGHT)
        .then_some((Goal::Material, capture))
}

/// The line to teach, if its score holds at a second look and right moves can be told from wrong ones.
fn clear_answer(searched: &SearchedMove, analyst: &mut Analyst) -> Option<RankedLine> {
    let best = &searched.best;
    if searched.score_drop_after_best(PLAYED_SHARE, analyst).abs() >= UNSETTLED {
        return None;
    }
    let mut lines = analyst.lines(searched.game, 1.0, SURVEYED_MOVES, &[]);
    if has_clear_border(&lines, best.moves[0], searched.loss()) {
        return Some(best.clone());
    }
    // A gross error is still worth setting where the two searches agree on the score and prefer different moves.
    let other = lines.swap_remove(0);
    let is_gross = arithmetic::loss(other.score, searched.score()).min(searched.loss()) >= GROSS_LOSS;
    (is_gross && arithmetic::loss(best.score, other.score) < UNSETTLED).then_some(other)
}

/// Whether `answer` is plainly among the right moves of `lines`, and few others are neither right nor wrong.
fn has_clear_border(lines: &[RankedLine], answer: Move, error_loss: f64) -> bool {
    let loss = |line: &RankedLine| arithmetic::loss(lines[0].score, line.score);
    lines.iter().any(|line| line.moves[0] == answer && loss(line) < BORDERLINE_LOSS.start)
        && (error_loss >= GROSS_LOSS
            || lines.iter().filter(|line| BORDERLINE_LOSS.contains(&loss(line))).count() < BORDERLINE_MOVES)
}

/// The line at each turn, and the solution. A `tactic` runs until it has mated or won its material, or for as long as
/// only one move wins.
pub(super) fn play_out(
    game: &Game,
    first: RankedLine,
    goal: Goal,
    tactic: bool,
    analyst: &mut Analyst,
) -> (Vec<Line>, Vec<Move>) {
    let (solver, start) = (game.position().turn(), game.position().clone());
    let gained = |game: &Game| {
        exchange::balance(game.position().board(), solver) - exchange::balance(start.board(), solver)
    };
    let prize = reason::settled_gain(&start, &first.moves);
    let (mut turns, mut game, mut line) = (Vec::new(), game.clone(), first);
    loop {
        turns.push(shown(&game, &line));
        let solution = [game.moves(), &line.moves[..1]].concat();
        let (true, [own, reply, ..]) = (tactic && turns.len() < MAX_TURNS, &line.moves[..]) else {
            return (turns, solution);
        };
        game = game.after(*own).after(*reply);
        if Outcome::of(game.position()).is_some() {
            return (turns, solution);
        }
        line = analyst.best(&game, FOLLOWING_SHARE);
        let is_mating =
            matches!(line.score, Score::Mate(moves @ 1..) if turns.len() + moves as usize <= MAX_TURNS);
        let is_collecting = prize > 0
            && gained(&game) < prize
            && (is_forcing(&game, line.moves[0]) || line.moves[0].is_promotion());
        let is_only_win = |analyst: &mut Analyst| {
            let rival = analyst.best_without(&game, RIVAL_SHARE, &line.moves[..1]);
            rival.is_some_and(|rival| arithmetic::loss(line.score, rival.score) >= ONLY_MOVE_LEAD)
        };
        let goes_on = match goal {
            Goal::MateIn(_) => true,
            Goal::Sound => {
                is_mating || is_collecting || line.score.win_percent() >= WINNING && is_only_win(analyst)
            }
            Goal::Material | Goal::Recall | Goal::Win(_) => false,
        };
        if !goes_on {
            return (turns, solution);
        }
    }
}

pub(super) fn rate(game: &Game, solution: &[Move], predictor: &Predictor) -> Result<u16, BatchError> {
    Ok(difficulty::Formula::built_in().rate(&difficulty::features(game, solution, predictor)?))
}

/// The drill for a position in which the player left the repertoire. `expected` is not empty.
pub fn drill(position: &Chess, expected: &[Move], predictor: &Predictor) -> Result<Exercise, BatchError> {
    Ok(Exercise {
        rating: rate(&Game::new(position.clone()), &expected[..1], predictor)?,
        answers: expected.iter().map(|&m| MoveText::new(position, m)).collect(),
        usefulness: DRILL_USEFULNESS,
        ..Exercise::new(
            position,
            ExerciseKind::Repertoire,
            Goal::Recall,
            vec![Line::new(position, &expected[..1], None)],
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_left_out_if_its_answer_or_many_of_its_moves_are_borderline() {
        let moves = Chess::new().legal_moves();
        let is_clear = |scores: [i32; 4], answer: usize| {
            let line = |(cp, &m)| RankedLine { score: Score::Cp(cp), is_scored: true, moves: vec![m] };
            has_clear_border(&Vec::from_iter(scores.into_iter().zip(&moves).map(line)), moves[answer], 15.0)
        };
        assert!(is_clear([0, -10, -20, -200], 1) && is_clear([0, -50, -60, -200], 0));
        assert!(!is_clear([0, -50, -60, -70], 0));
        assert!(!is_clear([0, -50, -200, -200], 1) && !is_clear([0, 0, 0, 0], 4));
    }
}
