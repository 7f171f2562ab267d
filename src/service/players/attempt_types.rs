//! One step of an attempt, as it is asked and answered.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    chess::{Game, Line, MoveText, fen},
    coach::{
        Language,
        players::{
            exercise::{Exercise, SolverTurn},
            hint::{self, Hint},
        },
        reason::Reason,
        wording::player_texts::say,
    },
    store::{players::ExerciseRow, timestamp},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AttemptRequest {
    /// The solver's moves so far, without the replies, in UCI or SAN.
    pub(super) moves: Option<Vec<String>>,
    pub(super) give_up: Option<bool>,
    /// Asks for this step of the hints to the move after `moves`.
    #[schema(minimum = 1, maximum = 3)]
    pub(super) hint: Option<u64>,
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
    /// With `solved`: the move had just been shown, by the last hint or a solution, so it counts as no success.
    pub copied: bool,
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
    /// The search could not finish, so the attempt did not count for the schedule. Load never causes this.
    pub degraded: bool,
}

impl Attempt {
    pub(super) fn new(result: AttemptResult, text: String, row: &ExerciseRow) -> Self {
        let due_at = timestamp(row.due_at);
        Self {
            result,
            copied: false,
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

/// The answer to the solver's moves, and the game that they made.
pub(super) type Step = (Attempt, Game);

/// The answer while it is the solver's turn again.
pub(super) fn go_on(
    row: &ExerciseRow,
    exercise: &Exercise,
    turn: &SolverTurn,
    hint_step: Option<u8>,
    language: Language,
) -> Attempt {
    Attempt {
        reply: MoveText::along(turn.game.start(), turn.game.moves().iter().copied()).pop(),
        fen: Some(fen::write(turn.game.position())),
        hint: hint_step.map(|step| hint::hint(exercise, turn, step, language)),
        ..Attempt::new(AttemptResult::Continue, say(language, "attempt-continue", &[]), row)
    }
}
