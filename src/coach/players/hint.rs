//! Hints in steps: what to look for, the piece, and the move.

use serde::Serialize;
use shakmaty::{Position, Role};
use utoipa::ToSchema;

use super::exercise::{Exercise, ExerciseKind, Goal, SolverTurn, worded};
use crate::{
    chess::{MoveText, role_name},
    coach::wording::player_texts,
    coach::{Language, reason::ReasonKind},
};

pub const LAST_STEP: u8 = 3;

#[derive(Serialize, ToSchema)]
pub struct Hint {
    /// 1 says what to look for, 2 the piece, and 3 the move.
    pub step: u8,
    pub text: String,
    /// To highlight.
    pub squares: Vec<String>,
    /// At the last step.
    #[serde(rename = "move")]
    #[schema(required)]
    pub answer: Option<MoveText>,
}

pub fn hint(exercise: &Exercise, turn: &SolverTurn, step: u8, language: Language) -> Hint {
    let answer = MoveText::new(turn.game.position(), turn.line[0]);
    let (from, to) = (answer.uci[..2].to_owned(), answer.uci[2..4].to_owned());
    let (text, squares) = match step {
        ..=1 => (direction(exercise, turn, language), Vec::new()),
        2 => {
            let arguments = [("piece", role_name(turn.line[0].role())), ("square", &from)];
            (player_texts::say(language, "hint-piece", &arguments), vec![from])
        }
        _ => (
            player_texts::say(language, "hint-move", &[("move", &language.san(&answer.san))]),
            vec![from, to],
        ),
    };
    Hint { step, text, squares, answer: (step == LAST_STEP).then_some(answer) }
}

/// What the game's move allowed, or the solution's motif, or else what kind of move it is.
fn direction(exercise: &Exercise, turn: &SolverTurn, language: Language) -> String {
    if turn.index == 0 && !matches!(exercise.goal, Goal::MateIn(_)) {
        let allowed = exercise.fault.clone().filter(|fault| fault.kind == ReasonKind::Allowed);
        if let Some(fault) = worded(allowed, language).filter(|_| exercise.kind == ExerciseKind::Avoid) {
            return fault.text;
        }
        if let Some(&motif) = exercise.idea.as_ref().and_then(|idea| idea.motifs.first()) {
            let topic = player_texts::say(language, "topic", &[("name", motif.as_ref())]);
            return player_texts::say(language, "hint-topic", &[("topic", &topic)]);
        }
    }
    let m = turn.line[0];
    let kind = match () {
        () if turn.game.after(m).position().is_check() => "check",
        () if m.is_capture() => "capture",
        () if m.role() == Role::Pawn => "pawn",
        () => "quiet",
    };
    player_texts::say(language, "hint-kind", &[("kind", kind)])
}
