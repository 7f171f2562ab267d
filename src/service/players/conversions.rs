//! A step of the exercise `convert`. The game is played again from the solver's moves, and the last one is judged.

use shakmaty::{Move, Position};

use super::{
    Player, Players,
    attempt_types::{Attempt, AttemptResult, Step, go_on},
};
use crate::{
    chess::{Game, Line, MoveText},
    coach::{
        Analyst, Language,
        players::{
            conversion::{self, Failure, MAX_MOVES, is_over},
            exercise::{Exercise, SolverTurn, worded},
        },
        review::BadMove,
        wording::player_texts::say,
    },
    service::{Code, Error, Result, bounded, pool::Class, position::read_move},
    store::players::ExerciseRow,
};

/// Where the solver's moves lead.
struct Progress {
    /// With the partner's last reply, unless the solver's move has ended the attempt.
    game: Game,
    failure: Option<Failure>,
    /// The best line from there, if a hint was asked for.
    line: Vec<Move>,
}

fn replay(
    mut game: Game,
    moves: &[String],
    rating: u16,
    wants_hint: bool,
    analyst: &mut Analyst,
) -> Result<Progress> {
    let mut failure = None;
    for (index, text) in moves.iter().enumerate() {
        if is_over(&game) {
            return Err(Error::new(
                Code::GameOver,
                format!("moves[{index}]: the game was over before this move"),
            ));
        }
        analyst.checkpoint();
        let played = read_move(game.position(), text, &format!("moves[{index}]"))?;
        // An earlier request has judged each earlier move.
        if index + 1 == moves.len() && !wants_hint {
            failure = conversion::judge(&game, played, analyst);
        }
        game.play(played);
        if !is_over(&game) && failure.is_none() {
            game.play(conversion::reply(&game, rating, analyst.predictor)?);
        }
    }
    let line = if wants_hint && !is_over(&game) { analyst.best(&game, 1.0).moves } else { Vec::new() };
    Ok(Progress { game, failure, line })
}

impl Players {
    /// The partner plays at `rating`.
    pub(super) async fn convert(
        &self,
        player: &Player,
        row: &ExerciseRow,
        exercise: &Exercise,
        (moves, rating): (Vec<String>, u16),
        hint_step: Option<u8>,
        language: Language,
    ) -> Result<Step> {
        bounded("the length of moves", Some(moves.len() as u64), 0, MAX_MOVES as u64)?;
        let (start, count) = (Game::new(exercise.start().map_err(Error::internal)?), moves.len());
        let work = move |analyst: &mut Analyst| replay(start, &moves, rating, hint_step.is_some(), analyst);
        let (progress, degraded) =
            self.with_analyst(player, Class::FixedEffort, self.limits.attempt_nodes, work).await?;
        let Progress { game, failure, line } = progress?;
        let mut played = MoveText::along(game.start(), game.moves().iter().copied());
        let ended = |result, id| Attempt { degraded, ..Attempt::new(result, say(language, id, &[]), row) };
        let attempt = if let Some(Failure { reason, refutation, best }) = failure {
            let last = played.pop().map(|last| last.san).unwrap_or_default();
            played.push(MoveText::new(&game.position_before(played.len()), best));
            Attempt {
                reply: refutation.as_ref().and_then(Line::first_move),
                comment: BadMove {
                    played: &last,
                    reasons: reason.as_slice(),
                    refutation: refutation.as_ref(),
                }
                .what_went_wrong(language),
                reason: worded(reason, language),
                refutation,
                solution: Some(played),
                ..ended(AttemptResult::Wrong, "attempt-win-gone")
            }
        } else if game.position().is_checkmate() && game.position().turn() != game.start().turn() {
            Attempt { solution: Some(played), ..ended(AttemptResult::Solved, "attempt-converted") }
        } else if is_over(&game) || count == MAX_MOVES {
            let reply = played.last().filter(|_| played.len().is_multiple_of(2)).cloned();
            Attempt { reply, solution: Some(played), ..ended(AttemptResult::Wrong, "attempt-win-gone") }
        } else {
            go_on(row, exercise, &SolverTurn { index: count, game: game.clone(), line }, hint_step, language)
        };
        Ok((attempt, game))
    }
}
