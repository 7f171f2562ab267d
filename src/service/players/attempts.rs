//! Attempts at an exercise. The solver sends all their moves so far, so any replica can take the next one.

use serde::{Deserialize, Serialize};
use shakmaty::Move;
use utoipa::ToSchema;

use super::{Player, Players};
use crate::{
    chess::{Line, MoveText, fen},
    coach::{
        Analyst, Language,
        players::{
            attempt::{self, AttemptVerdict},
            exercise::{Exercise, SolverTurn, worded},
            hint::{self, Hint},
            schedule::{self, Grade},
        },
        reason::Reason,
    },
    service::{Code, Error, Result, bounded, pool::Class, position::read_move},
    store::{
        Body, now_ms,
        players::{AttemptRecord, ExerciseRow},
        timestamp,
    },
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AttemptRequest {
    /// The solver's moves so far, without the replies, in UCI or SAN.
    moves: Option<Vec<String>>,
    give_up: Option<bool>,
    /// Asks for this step of the hints to the move after `moves`.
    #[schema(minimum = 1, maximum = 3)]
    hint: Option<u64>,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttemptResult {
    Solved,
    /// It is the solver's turn again.
    Continue,
    /// Also after giving up.
    Wrong,
}

#[derive(Serialize, ToSchema)]
pub struct Attempt {
    pub result: AttemptResult,
    pub text: String,
    /// The opponent's answer to the last move: with `continue` the next of the solution, with `wrong` the refutation's first.
    #[schema(required)]
    pub reply: Option<MoveText>,
    /// With `continue`: where the solver is to move.
    #[schema(required)]
    pub fen: Option<String>,
    /// What is wrong with a wrong move, or else the solution's idea, where there is something sure to say.
    #[schema(required)]
    pub reason: Option<Reason>,
    /// With `wrong`: what is wrong with the move, as in a review. Where no reason is sure, it gives the reply and who then stands better.
    #[schema(required)]
    pub comment: Option<String>,
    /// For a move that loses something: the opponent's best line after it.
    #[schema(required)]
    pub refutation: Option<Line>,
    /// Once it is over: the solver's moves and the replies between them.
    #[schema(required)]
    pub solution: Option<Vec<MoveText>>,
    #[schema(required)]
    pub hint: Option<Hint>,
    #[schema(format = DateTime)]
    pub due_at: String,
    /// The search was cut short, so the attempt did not count for the schedule.
    pub degraded: bool,
}

impl Attempt {
    fn new(result: AttemptResult, text: String, row: &ExerciseRow) -> Self {
        let due_at = timestamp(row.due_at);
        Self {
            result,
            text,
            reply: None,
            fen: None,
            reason: None,
            comment: None,
            refutation: None,
            solution: None,
            hint: None,
            due_at,
            degraded: false,
        }
    }
}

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
        let invalid = |detail| Err(Error::new(Code::InvalidValue, detail));
        match (follow(&exercise, &moves)?, request.give_up == Some(true), hint_step) {
            (_, true, Some(_)) => invalid("give give_up or hint, not both"),
            (_, true, None) => {
                let attempt = Attempt {
                    solution: Some(exercise.solution()),
                    reason: worded(exercise.idea.or(exercise.fault), language),
                    ..Attempt::new(AttemptResult::Wrong, attempt::text_for_giving_up(language), &row)
                };
                self.end_attempt(player, &row, Grade::Failed, attempt).await
            }
            (Stage::ToMove(_), _, None) if moves.is_empty() => invalid("give moves, give_up or hint"),
            (Stage::ToMove(turn), _, step) => {
                if let Some(step) = step {
                    self.store.note_hint(player.key, row.position, step.into()).await?;
                }
                Ok(Attempt {
                    reply: MoveText::along(turn.game.start(), turn.game.moves().iter().copied()).pop(),
                    fen: Some(fen::write(turn.game.position())),
                    hint: step.map(|step| hint::hint(&exercise, &turn, step, language)),
                    ..Attempt::new(AttemptResult::Continue, attempt::text_for_going_on(language), &row)
                })
            }
            (Stage::Ending(..), _, Some(_)) => {
                invalid("hint: these moves end the attempt, so no move is left to hint at")
            }
            (Stage::Ending(turn, played), _, None) => {
                let (goal, san) = (exercise.goal, MoveText::new(turn.game.position(), played).san);
                let (verdict, degraded) = self.judge(player, exercise, turn, played).await?;
                // Copying the last hint shows nothing of what the solver knows.
                let (result, grade) = match (verdict.is_right(), row.hint) {
                    (false, _) => (AttemptResult::Wrong, Grade::Failed),
                    (true, 0) => (AttemptResult::Solved, Grade::Solved),
                    (true, step) if step < hint::LAST_STEP.into() => {
                        (AttemptResult::Solved, Grade::SolvedWithHelp)
                    }
                    (true, _) => (AttemptResult::Solved, Grade::Failed),
                };
                let blank = Attempt::new(result, verdict.text(goal, language), &row);
                let attempt = Attempt {
                    reply: verdict.refutation.as_ref().and_then(Line::first_move),
                    comment: verdict.comment(&san, language),
                    reason: worded(verdict.reason, language),
                    refutation: verdict.refutation,
                    solution: Some(verdict.solution),
                    degraded,
                    ..blank
                };
                if degraded { Ok(attempt) } else { self.end_attempt(player, &row, grade, attempt).await }
            }
        }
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

    async fn end_attempt(
        &self,
        player: &Player,
        row: &ExerciseRow,
        grade: Grade,
        attempt: Attempt,
    ) -> Result<Attempt> {
        let before = row.memory.as_ref().map(Body::read).transpose()?;
        let (memory, due_at) = schedule::reschedule(before, grade, now_ms()).map_err(Error::internal)?;
        let record = AttemptRecord { memory: Body::new(&memory), due_at };
        self.store.record_attempt(player.key, row.position, &record).await?;
        Ok(Attempt { due_at: timestamp(due_at), ..attempt })
    }
}
