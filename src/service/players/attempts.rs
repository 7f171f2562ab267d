//! Attempts at an exercise. The solver sends all their moves so far, so any replica can take the next one.

use shakmaty::Move;

use super::{
    Player, Players,
    attempt_log::{AttemptFacts, PastResult, has_seen_answer},
    attempt_types::{Attempt, AttemptRequest, AttemptResult, Step, go_on},
};
use crate::{
    chess::{Line, MoveText},
    coach::{
        Analyst, Language,
        players::{
            attempt::{self, AttemptVerdict},
            exercise::{Exercise, Goal, SolverTurn, worded},
            hint,
        },
        wording::player_texts::say,
    },
    service::{Code, Error, Result, bounded, pool::Class, position::read_move},
    store::{players::ExerciseRow, timestamp},
};

/// Where the solver's moves lead.
enum Stage {
    ToMove(SolverTurn),
    /// The last move of the solution, or the first that leaves it.
    Ending(SolverTurn, Move),
}

fn follow(exercise: &Exercise, moves: &[String]) -> Result<Stage> {
    for turn in exercise.turns().map_err(Error::internal)? {
        let Some(text) = moves.get(turn.index) else { return Ok(Stage::ToMove(turn)) };
        let played = read_move(turn.game.position(), text, &format!("moves[{}]", turn.index))?;
        let is_last = turn.index + 1 == exercise.turns.len();
        if is_last && moves.len() > exercise.turns.len() {
            let detail = format!(
                "moves: the exercise ends with moves[{}]; send the solver's moves without the replies",
                turn.index
            );
            return Err(Error::new(Code::InvalidValue, detail));
        }
        if is_last || turn.line.first() != Some(&played) {
            return Ok(Stage::Ending(turn, played));
        }
    }
    Err(Error::internal("an exercise has no solution"))
}

impl Players {
    pub async fn attempt_exercise(
        &self,
        player: &Player,
        id: &str,
        request: AttemptRequest,
        language: Language,
    ) -> Result<Attempt> {
        let row = self.exercise_row(player, id).await?;
        let (exercise, moves): (Exercise, _) = (row.exercise.read()?, request.moves.unwrap_or_default());
        let hint_step = bounded("hint", request.hint, 1, hint::LAST_STEP.into())?.map(|step| step as u8);
        let (gave_up, invalid) =
            (request.give_up == Some(true), |detail| Err(Error::new(Code::InvalidValue, detail)));
        match (gave_up, hint_step) {
            (true, Some(_)) => return invalid("give give_up or hint, not both"),
            (false, None) if moves.is_empty() => return invalid("give moves, give_up or hint"),
            _ => {}
        }
        let (mut attempt, game) = match exercise.goal {
            Goal::Win(rating) => {
                self.convert(player, &row, &exercise, (moves, rating), hint_step, language).await?
            }
            _ => self.solve(player, &row, &exercise, &moves, (hint_step, gave_up), language).await?,
        };
        if gave_up {
            let reason = worded(exercise.idea.clone().or(exercise.fault.clone()), language);
            attempt = Attempt {
                solution: Some(exercise.solution()),
                reason,
                ..Attempt::new(AttemptResult::Wrong, say(language, "attempt-given-up", &[]), &row)
            };
        }
        // Seeing one move of a whole game is help, and no copying.
        let is_whole_game = matches!(exercise.goal, Goal::Win(_));
        let result = match (attempt.result, hint_step) {
            (AttemptResult::Continue, None) => return Ok(attempt),
            (AttemptResult::Continue, Some(step)) => {
                self.store.note_hint(player.key, row.position, step.into()).await?;
                return Ok(attempt);
            }
            (_, Some(_)) => {
                return invalid("hint: these moves end the attempt, so no move is left to hint at");
            }
            _ if attempt.degraded => return Ok(attempt),
            (AttemptResult::Solved, _) if has_seen_answer(&row) && !is_whole_game => PastResult::Copied,
            (AttemptResult::Solved, _) => PastResult::Solved,
            (AttemptResult::Wrong, _) => PastResult::Wrong,
        };
        if result == PastResult::Copied {
            (attempt.copied, attempt.text) = (true, say(language, "attempt-copied", &[]));
        }
        let moves =
            MoveText::along(game.start(), game.moves().iter().copied()).into_iter().step_by(2).collect();
        let facts = AttemptFacts { result, gave_up, fen: exercise.fen, moves, hints: row.hint };
        Ok(Attempt { due_at: timestamp(self.record_attempt(player, &row, facts).await?), ..attempt })
    }

    /// For an exercise that has a solution. With a hint or on giving up, the last move is not judged.
    async fn solve(
        &self,
        player: &Player,
        row: &ExerciseRow,
        exercise: &Exercise,
        moves: &[String],
        (hint_step, gave_up): (Option<u8>, bool),
        language: Language,
    ) -> Result<Step> {
        let (turn, played) = match follow(exercise, moves)? {
            Stage::ToMove(turn) => return Ok((go_on(row, exercise, &turn, hint_step, language), turn.game)),
            Stage::Ending(turn, played) => (turn, played),
        };
        let (game, san) = (turn.game.after(played), MoveText::new(turn.game.position(), played).san);
        if gave_up || hint_step.is_some() {
            return Ok((Attempt::new(AttemptResult::Wrong, String::new(), row), game));
        }
        let (verdict, degraded) = self.judge(player, exercise.clone(), turn, played).await?;
        let result = if verdict.is_right() { AttemptResult::Solved } else { AttemptResult::Wrong };
        let blank = Attempt::new(result, verdict.text(exercise.goal, language), row);
        let attempt = Attempt {
            reply: verdict.refutation.as_ref().and_then(Line::first_move),
            comment: verdict.comment(&san, language),
            reason: worded(verdict.reason, language),
            refutation: verdict.refutation,
            solution: Some(verdict.solution),
            degraded,
            ..blank
        };
        Ok((attempt, game))
    }

    async fn judge(
        &self,
        player: &Player,
        exercise: Exercise,
        turn: SolverTurn,
        played: Move,
    ) -> Result<(AttemptVerdict, bool)> {
        if let Some(known) = attempt::look_up(&exercise, &turn, played) {
            return Ok((known, false));
        }
        let nodes = self.limits.attempt_nodes;
        let search = move |analyst: &mut Analyst| attempt::search(&exercise, &turn, played, nodes, analyst);
        self.with_analyst(player, Class::FixedEffort, nodes, search).await
    }
}
