//! Attempts that have ended: what they do to an exercise's schedule, and the list of them.

use serde::{Deserialize, Serialize};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::{Page, Player, Players, not_found, read_id, write_id};
use crate::{
    chess::MoveText,
    coach::players::{
        hint,
        schedule::{self, Grade},
    },
    service::{Error, Result},
    store::{
        Body, now_ms,
        players::{AttemptRow, ExerciseRow, NewAttempt},
        timestamp,
    },
};

/// For so long after a solution was shown, playing it shows nothing of what the solver knows.
const COPYING_MS: i64 = 60 * 60 * 1_000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PastResult {
    Solved,
    /// Also after giving up.
    Wrong,
    /// Right, but after the last hint or within an hour of seeing the solution. It is no success.
    Copied,
}

/// It is stored, so fields are only added, with defaults.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct AttemptFacts {
    pub result: PastResult,
    pub gave_up: bool,
    /// The exercise's position.
    pub fen: String,
    /// The solver's moves, without the replies.
    pub moves: Vec<MoveText>,
    /// The furthest step of the hints that was shown, from 0 to 3.
    pub hints: i64,
}

#[derive(Serialize, ToSchema)]
pub struct PastAttempt {
    /// The id of the exercise, which may since have been removed.
    pub exercise: String,
    #[schema(format = DateTime)]
    pub at: String,
    #[serde(flatten)]
    pub facts: AttemptFacts,
}

impl PastAttempt {
    pub(super) fn new(row: &AttemptRow) -> Result<Self> {
        Ok(Self { exercise: write_id(row.position), at: timestamp(row.ended_at), facts: row.body.read()? })
    }
}

/// Whether the solver has just been shown the answer.
pub(super) fn has_seen_answer(row: &ExerciseRow) -> bool {
    row.hint >= hint::LAST_STEP.into() || row.revealed_at.is_some_and(|shown| now_ms() - shown < COPYING_MS)
}

impl Players {
    /// Returns when the exercise is next due.
    pub(super) async fn record_attempt(
        &self,
        player: &Player,
        row: &ExerciseRow,
        facts: AttemptFacts,
    ) -> Result<i64> {
        let grade = match (facts.result, facts.hints) {
            (PastResult::Solved, 0) => Some(Grade::Solved),
            (PastResult::Solved, _) => Some(Grade::SolvedWithHelp),
            // The failure that showed the solution has set the schedule already.
            (PastResult::Copied, hints) if hints < hint::LAST_STEP.into() => None,
            _ => Some(Grade::Failed),
        };
        let before = row.memory.as_ref().map(Body::read).transpose()?;
        let next = grade
            .map(|grade| schedule::reschedule(before, grade, now_ms()))
            .transpose()
            .map_err(Error::internal)?;
        let attempt = NewAttempt {
            is_success: facts.result == PastResult::Solved,
            body: Body::new(&facts),
            schedule: next.map(|(memory, due_at)| (Body::new(&memory), due_at)),
        };
        self.store.record_attempt(player.key, row.position, &attempt).await?;
        Ok(next.map_or(row.due_at, |(_, due_at)| due_at))
    }

    /// Newest first, with their number in all.
    pub async fn attempts(
        &self,
        player: &Player,
        exercise: Option<&str>,
        page: Page,
    ) -> Result<(i64, Vec<PastAttempt>)> {
        let position = exercise.map(|id| read_id(id).ok_or_else(|| not_found("exercise", id))).transpose()?;
        let (total, rows) =
            self.store.attempts(player.key, position, i64::MAX, page.offset, page.limit).await?;
        Ok((total, rows.iter().map(PastAttempt::new).collect::<Result<_>>()?))
    }
}
