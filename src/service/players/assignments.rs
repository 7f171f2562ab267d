//! Exercises that a coach sets, for one player or for a group.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use utoipa::ToSchema;

use super::{ListedExercise, Player, Players};
use crate::{
    chess::{MoveText, Warning, excerpt},
    coach::{
        Analyst, Language,
        players::{
            assignment,
            exercise::{Exercise, position_key},
        },
    },
    service::{
        Code, Error, Result, bounded, counted,
        pool::Class,
        position::{HasPosition, Resolved, position_request, read_move},
    },
    store::{Body, now_ms, players::ExerciseRow},
};

const MAX_SOLUTION_PLIES: usize = 39;
const MAX_NOTE_CHARS: u64 = 2_000;
/// For one player.
const MAX_ASSIGNED: i64 = 10_000;

position_request!(AssignRequest {
    /// The solver's moves and the replies between them, in UCI or SAN. Without it, the engine's line is the solution.
    #[schema(min_items = 1, max_items = 39)]
    pub solution: Option<Vec<String>>,
    /// The coach's words, which the player sees with the exercise.
    #[schema(max_length = 2000)]
    pub note: Option<String>,
    /// When it first falls due: a time such as `2025-03-01T18:00:00Z`, or a date. By default at once.
    pub due_at: Option<String>,
});

#[derive(Serialize, ToSchema)]
pub struct Assignment {
    #[serde(flatten)]
    pub exercise: ListedExercise,
    /// The solver's moves and the replies between them.
    pub solution: Vec<MoveText>,
    /// The ids of the players who got it.
    pub players: Vec<String>,
    pub warnings: Vec<Warning>,
}

fn read_due_time(text: &str) -> Result<i64> {
    let day = || {
        Some(
            text.parse::<Date>()
                .ok()
                .filter(|date| date.to_string() == text)?
                .to_zoned_datetime(TimeZone::UTC)
                .ok()?
                .timestamp(),
        )
    };
    let detail =
        || format!("due_at: \"{}\" is neither a time such as 2025-03-01T18:00:00Z nor a date", excerpt(text));
    let time = text
        .parse::<Timestamp>()
        .ok()
        .or_else(day)
        .ok_or_else(|| Error::new(Code::InvalidValue, detail()))?;
    Ok(time.as_millisecond())
}

/// It ends with the solver's move.
fn read_solution(start: &Chess, texts: &[String], warnings: &mut Vec<Warning>) -> Result<Vec<Move>> {
    counted("solution", texts.len(), MAX_SOLUTION_PLIES)?;
    let mut position = start.clone();
    let play = |(index, text): (usize, &String)| {
        read_move(&position, text, &format!("solution[{index}]")).inspect(|&m| position.play_unchecked(m))
    };
    let mut solution: Vec<Move> = texts.iter().enumerate().map(play).collect::<Result<_>>()?;
    if solution.len().is_multiple_of(2) {
        solution.pop();
        warnings.push(Warning::new(
            "last_reply_dropped",
            "the solution ended with the opponent's reply, which was left out",
        ));
    }
    Ok(solution)
}

impl Players {
    /// Sets the exercise for all of `players`, who are one tenant's and at least one, or for none. It replaces any
    /// that a player has in the same position.
    pub async fn assign(
        &self,
        players: &[Player],
        request: AssignRequest,
        language: Language,
    ) -> Result<Assignment> {
        let Resolved { game, mut warnings } =
            request.position_fields().resolve_on(&self.pool, &players[0], &self.limits).await?;
        if game.status().outcome.is_some() {
            return Err(Error::new(
                Code::GameOver,
                "the game is over in this position: there is no move to find",
            ));
        }
        let position = game.position().clone();
        let solution = request
            .solution
            .map(|texts| read_solution(&position, &texts, &mut warnings))
            .transpose()?
            .unwrap_or_default();
        bounded(
            "the length of note",
            request.note.as_ref().map(|note| note.chars().count() as u64),
            0,
            MAX_NOTE_CHARS,
        )?;
        let due_at = request.due_at.as_deref().map_or(Ok(now_ms()), read_due_time)?;
        let (key, nodes) = (position_key(&position), self.limits.attempt_nodes);
        let work = move |analyst: &mut Analyst| assignment::assign(&position, &solution, nodes, analyst);
        let (exercise, doubt) = self.with_analyst(&players[0], Class::FixedEffort, nodes, work).await?.0?;
        let exercise = Exercise { note: request.note.filter(|note| !note.trim().is_empty()), ..exercise };
        warnings.extend(doubt);

        let (keys, body) = (Vec::from_iter(players.iter().map(|player| player.key)), Body::new(&exercise));
        let full = self
            .store
            .assign_exercise(&keys, key, exercise.side.as_ref(), &body, due_at, MAX_ASSIGNED)
            .await?;
        if let Some(player) = players.iter().find(|player| Some(player.key) == full) {
            let detail = format!(
                "the player {} has {MAX_ASSIGNED} assigned exercises, which is the limit",
                excerpt(&player.id)
            );
            return Err(Error::new(Code::LimitExceeded, detail));
        }
        let row = ExerciseRow {
            position: key,
            due_at,
            attempts: 0,
            hint: 0,
            revealed_at: None,
            memory: None,
            exercise: body,
        };
        Ok(Assignment {
            exercise: ListedExercise::new(&row, language)?,
            solution: exercise.solution(),
            players: players.iter().map(|player| player.id.clone()).collect(),
            warnings,
        })
    }
}
