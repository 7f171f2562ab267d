//! Setting exercises: from errors that a deeper search confirms, and from forgotten repertoire moves.

use std::ops::Range;

use shakmaty::{Chess, Move, Position};

use super::{
    exercise::{Exercise, ExerciseKind, Goal, is_chess960},
    repertoire::Departure,
    searched_move::{self, PIECE_GAIN, SearchedMove, shown},
};
use crate::{
    chess::{Game, Line, MoveText, Outcome, Score, exchange, fen, notation},
    coach::{
        Analyst, arithmetic, difficulty,
        reason::{ReasonKind, Theme},
        review::{Flag, ReviewedMove},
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
/// With less win percent than this after the best move, there is nothing to save.
const HOPELESS: f64 = 8.0;
/// A remedy is findable if players of this rating play one with this chance.
const FINDABLE: f64 = 0.01;
/// A solution goes on while one move keeps this win percent and leads the next by so many points.
const WINNING: f64 = 65.0;
const ONLY_MOVE_LEAD: f64 = 25.0;
const MAX_TURNS: usize = 3;

pub fn nodes(review_nodes: u64) -> u64 {
    review_nodes.saturating_mul(DEEPER).clamp(NODES.0, NODES.1)
}

pub fn is_candidate(m: &ReviewedMove) -> bool {
    let is_findable = m.human.as_ref().is_none_or(|human| human.good_move_probability >= FINDABLE);
    (m.label.is_serious() && is_findable) || is_missed_gift(m)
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
    let (turns, solution) = play_out(&game, first, goal, is_chance && wins, analyst);
    Ok(Some(Exercise {
        fen: fen::write(position),
        chess960: is_chess960(position),
        side: error.side,
        kind: if is_chance { ExerciseKind::Find } else { ExerciseKind::Avoid },
        goal,
        rating: rate(&game, &solution, analyst.predictor)?,
        game: game_id.to_owned(),
        ply: error.ply,
        played: MoveText::new(position, played),
        turns,
        nodes,
        answers: Vec::new(),
        theme: match goal {
            Goal::MateIn(_) => Some(Theme::Mate),
            Goal::Material => Some(Theme::Material),
            _ => fault.as_ref().map(|reason| reason.theme),
        },
        motifs: fault.as_ref().map_or(Vec::new(), |reason| reason.motifs.clone()),
        fault,
        idea,
    }))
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
        return is_clear_cut(searched, analyst).then(|| (Goal::Sound, best.clone()));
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

fn is_clear_cut(searched: &SearchedMove, analyst: &mut Analyst) -> bool {
    searched.score_drop_after_best(PLAYED_SHARE, analyst).abs() < UNSETTLED
        && has_clear_border(&analyst.lines(searched.game, 1.0, SURVEYED_MOVES, &[]), searched.best.moves[0])
}

/// Whether `answer` is plainly among the right moves of `lines`, and few others are neither right nor wrong.
fn has_clear_border(lines: &[RankedLine], answer: Move) -> bool {
    let loss = |line: &RankedLine| arithmetic::loss(lines[0].score, line.score);
    lines.iter().any(|line| line.moves[0] == answer && loss(line) < BORDERLINE_LOSS.start)
        && lines.iter().filter(|line| BORDERLINE_LOSS.contains(&loss(line))).count() < BORDERLINE_MOVES
}

/// The line at each turn, and the solution. A short mate is played to its end, and a `wins` while one move does.
fn play_out(
    game: &Game,
    first: RankedLine,
    goal: Goal,
    wins: bool,
    analyst: &mut Analyst,
) -> (Vec<Line>, Vec<Move>) {
    let (mut turns, mut game, mut line) = (Vec::new(), game.clone(), first);
    loop {
        turns.push(shown(&game, &line));
        let solution = [game.moves(), &line.moves[..1]].concat();
        let (true, [own, reply, ..]) = (wins && turns.len() < MAX_TURNS, &line.moves[..]) else {
            return (turns, solution);
        };
        game = game.after(*own).after(*reply);
        if Outcome::of(game.position()).is_some() {
            return (turns, solution);
        }
        line = analyst.best(&game, FOLLOWING_SHARE);
        let is_only_win = |analyst: &mut Analyst| {
            let rival = analyst.best_without(&game, RIVAL_SHARE, &line.moves[..1]);
            rival.is_some_and(|rival| arithmetic::loss(line.score, rival.score) >= ONLY_MOVE_LEAD)
        };
        let goes_on = match goal {
            Goal::MateIn(_) => true,
            Goal::Sound => line.score.win_percent() >= WINNING && is_only_win(analyst),
            Goal::Material | Goal::Recall => false,
        };
        if !goes_on {
            return (turns, solution);
        }
    }
}

fn rate(game: &Game, solution: &[Move], predictor: &Predictor) -> Result<u16, BatchError> {
    Ok(difficulty::Formula::built_in().rate(&difficulty::features(game, solution, predictor)?))
}

/// The drill for a position in which the player left the repertoire. `expected` is not empty.
pub fn drill(
    left: &Departure,
    expected: &[Move],
    game_id: &str,
    predictor: &Predictor,
) -> Result<Exercise, BatchError> {
    let position = &left.position;
    Ok(Exercise {
        fen: fen::write(position),
        chess960: is_chess960(position),
        side: position.turn().into(),
        kind: ExerciseKind::Repertoire,
        goal: Goal::Recall,
        rating: rate(&Game::new(position.clone()), &expected[..1], predictor)?,
        game: game_id.to_owned(),
        ply: left.ply,
        played: MoveText::new(position, left.played),
        turns: vec![Line::new(position, &expected[..1], None)],
        nodes: 0,
        answers: expected.iter().map(|&m| MoveText::new(position, m)).collect(),
        theme: None,
        motifs: Vec::new(),
        fault: None,
        idea: None,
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
            has_clear_border(&Vec::from_iter(scores.into_iter().zip(&moves).map(line)), moves[answer])
        };
        assert!(is_clear([0, -10, -20, -200], 1) && is_clear([0, -50, -60, -200], 0));
        assert!(!is_clear([0, -50, -60, -70], 0));
        assert!(!is_clear([0, -50, -200, -200], 1) && !is_clear([0, 0, 0, 0], 4));
    }
}
