//! When an exercise comes back, by FSRS with its default parameters.

use fsrs::{FSRS, FSRSError, MemoryState};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const DAY_MS: f64 = 86_400_000.0;
/// An exercise is due when the chance of solving it again has fallen to this.
const RETENTION: f32 = 0.9;
const LONGEST_DAYS: f32 = 3_650.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Failed,
    SolvedWithHelp,
    Solved,
}

/// How well the player knew an exercise at the end of the last attempt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Memory)]
pub struct Recall {
    /// In days, as FSRS defines it.
    stability: f32,
    /// From 1 to 10.
    difficulty: f32,
    /// When that attempt ended, in milliseconds since 1970.
    at_ms: i64,
}

/// The memory after an attempt, and when the exercise is next due.
pub fn reschedule(before: Option<Recall>, grade: Grade, now_ms: i64) -> Result<(Recall, i64), FSRSError> {
    let state = before.map(|Recall { stability, difficulty, .. }| MemoryState { stability, difficulty });
    let days_since = before.map_or(0, |before| ((now_ms - before.at_ms) as f64 / DAY_MS).round() as u32);
    let states = FSRS::default().next_states(state, RETENTION, days_since)?;
    // What was failed comes back within a day, and what was solved rests for at least one.
    let (next, least, most) = match grade {
        Grade::Failed => (states.again, 0.0, 1.0),
        Grade::SolvedWithHelp => (states.hard, 1.0, LONGEST_DAYS),
        Grade::Solved => (states.good, 1.0, LONGEST_DAYS),
    };
    let MemoryState { stability, difficulty } = next.memory;
    let due_ms = now_ms + (f64::from(next.interval.clamp(least, most)) * DAY_MS) as i64;
    Ok((Recall { stability, difficulty, at_ms: now_ms }, due_ms))
}

#[cfg(test)]
mod tests {
    use super::{Grade::*, *};

    /// The days of rest after each attempt, each made when it falls due, or else all at once.
    fn rests(grades: &[Grade], waits: bool) -> Vec<f64> {
        let (mut memory, mut now) = (None, 0);
        let rest = |&grade: &Grade| {
            let (next, due) = reschedule(memory, grade, now).unwrap();
            let days = (due - now) as f64 / DAY_MS;
            (memory, now) = (Some(next), if waits { due } else { now });
            days
        };
        grades.iter().map(rest).collect()
    }

    #[test]
    fn rests_grow_with_each_success_and_collapse_after_a_failure() {
        let days = rests(&[Solved, Solved, Solved, Failed, Solved], true);
        assert!(days[0] > 2.0 && days[1] > 2.0 * days[0] && days[2] > 2.0 * days[1], "{days:?}");
        assert!(days[3] <= 1.0 && days[4] < days[2], "{days:?}");
        assert!(rests(&[SolvedWithHelp], true)[0] < days[0]);
    }

    #[test]
    fn solving_again_at_once_earns_no_longer_rest() {
        let days = rests(&[Solved; 10], false);
        assert!(days[9] < 1.1 * days[0], "{days:?}");
    }
}
