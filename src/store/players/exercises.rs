//! A player's exercises: listing them, and a coach's changes to them.

use super::Transaction;
use crate::store::{BULK_TIMEOUT, Body, QUERY_TIMEOUT, Result, Store, now_ms};

#[derive(Clone, Debug)]
pub struct ExerciseFilter {
    /// The first and the last moment of falling due.
    pub due: (i64, i64),
    pub kind: Option<String>,
    pub theme: Option<String>,
    pub motif: Option<String>,
    /// In any of the games that had the error. It is stored among a task's `motifs`.
    pub diagnosis: Option<String>,
}

#[derive(sqlx::FromRow)]
pub struct ExerciseRow {
    pub position: i64,
    pub due_at: i64,
    pub attempts: i64,
    pub hint: i64,
    pub revealed_at: Option<i64>,
    pub memory: Option<Body>,
    /// The coach's, or else the drill, or else the task.
    pub exercise: Body,
}

/// All that is stored of an exercise. Without `exercise`, it is a schedule that has been kept.
#[derive(sqlx::FromRow)]
pub struct StoredExercise {
    pub position: i64,
    pub due_at: i64,
    pub attempts: i64,
    pub hint: i64,
    pub is_removed: bool,
    pub memory: Option<Body>,
    pub exercise: Option<Body>,
}

#[derive(sqlx::FromRow)]
pub struct HomeworkRow {
    pub total: i64,
    pub assigned: i64,
    pub due: i64,
    pub tried: i64,
    pub solved: i64,
    pub attempts: i64,
    pub last_attempt_at: Option<i64>,
}

macro_rules! select_exercises {
    ($($rest:expr),*) => {
        concat!(
            "SELECT position, due_at, attempts, hint, revealed_at, memory, COALESCE(assigned, drill, task) AS exercise
                FROM player_exercises WHERE player = $1 AND ",
            $($rest),*
        )
    };
}

macro_rules! is_listed {
    () => {
        "NOT is_removed AND (is_assigned OR task_kind IS NOT NULL OR drill_revision IS NOT NULL) "
    };
}

/// The condition that `filtered!` binds, as `$1` to `$7`. The index on due times answers all but the last.
macro_rules! matching {
    () => {
        concat!(
            "WHERE player = $1 AND due_at BETWEEN $2 AND $3 AND ",
            is_listed!(),
            "AND ($4 IS NULL OR $4 = CASE WHEN is_assigned THEN 'assigned' WHEN drill_revision IS NULL THEN task_kind ELSE 'repertoire' END)
            AND (COALESCE($5, $6, $7) IS NULL OR (drill_revision IS NULL AND NOT is_assigned))
            AND ($5 IS NULL OR theme = $5)
            AND ($6 IS NULL OR motifs LIKE '%,' || $6 || ',%')
            AND ($7 IS NULL OR position IN (SELECT position FROM player_tasks WHERE player = $1 AND motifs LIKE '%,' || $7 || ',%')) "
        )
    };
}

/// What is due at `$8` comes first, a coach's own and then the most useful. The rest come as they fall due.
macro_rules! order {
    () => {
        "ORDER BY CASE WHEN due_at <= $8 THEN 0 ELSE due_at END, is_assigned DESC, usefulness DESC, due_at, position "
    };
}

macro_rules! filtered {
    ($query:expr, $player:expr, $filter:expr) => {{
        let query = $query.bind($player).bind($filter.due.0).bind($filter.due.1);
        query.bind(&$filter.kind).bind(&$filter.theme).bind(&$filter.motif).bind(&$filter.diagnosis)
    }};
}

impl Transaction {
    async fn assign(
        &mut self,
        player: i64,
        position: i64,
        side: &str,
        exercise: &Body,
        due_at: i64,
    ) -> Result<()> {
        let upsert = "INSERT INTO player_exercises (player, position, side, assigned, is_assigned, due_at) VALUES ($1, $2, $3, $4, TRUE, $5)
            ON CONFLICT (player, position) DO UPDATE SET assigned = $4, is_assigned = TRUE, is_removed = FALSE, due_at = $5, hint = 0, revealed_at = NULL";
        execute!(self, upsert, player, position, side, exercise, due_at);
        Ok(())
    }
}

impl Store {
    /// How many match, and one page of them.
    pub async fn exercises(
        &self,
        player: i64,
        filter: &ExerciseFilter,
        offset: i64,
        limit: i64,
    ) -> Result<(i64, Vec<ExerciseRow>)> {
        let count = concat!("SELECT COUNT(*) FROM player_exercises ", matching!());
        // The page is chosen from the index, so that only its own records are read.
        let select = select_exercises!(
            "position IN (SELECT position FROM player_exercises ",
            matching!(),
            order!(),
            "LIMIT $9 OFFSET $10) ",
            order!()
        );
        let work = async {
            Ok(on_pool!(self, |pool| (
                filtered!(sqlx::query_scalar(count), player, filter).fetch_one(pool).await?,
                filtered!(sqlx::query_as(select), player, filter)
                    .bind(now_ms())
                    .bind(limit)
                    .bind(offset)
                    .fetch_all(pool)
                    .await?,
            )))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn exercise(&self, player: i64, position: i64) -> Result<Option<ExerciseRow>> {
        let select = select_exercises!("position = $2 AND ", is_listed!());
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(player)
                .bind(position)
                .fetch_optional(pool)
                .await?))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The next `limit` by position, starting at `from`.
    pub async fn stored_exercises(&self, player: i64, from: i64, limit: i64) -> Result<Vec<StoredExercise>> {
        let select = "SELECT position, due_at, attempts, hint, is_removed, memory, COALESCE(assigned, drill, task) AS exercise
            FROM player_exercises WHERE player = $1 AND position >= $2 ORDER BY position LIMIT $3";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(player)
                .bind(from)
                .bind(limit)
                .fetch_all(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn homework(&self, player: i64) -> Result<HomeworkRow> {
        let select = concat!(
            "SELECT COUNT(*) AS total, COUNT(*) FILTER (WHERE is_assigned) AS assigned, COUNT(*) FILTER (WHERE due_at <= $2) AS due,
                COUNT(*) FILTER (WHERE attempts > 0) AS tried, COUNT(*) FILTER (WHERE successes > 0) AS solved,
                CAST(COALESCE(SUM(attempts), 0) AS BIGINT) AS attempts,
                (SELECT ended_at FROM player_attempts WHERE player = $1 ORDER BY number DESC LIMIT 1) AS last_attempt_at
            FROM player_exercises WHERE player = $1 AND ",
            is_listed!()
        );
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(player)
                .bind(now_ms())
                .fetch_one(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Sets the exercise for all of `players` who still exist, or for none. Returns the key of one who would then have
    /// more than `most` assigned exercises, in which case nothing has changed.
    pub async fn assign_exercise(
        &self,
        players: &[i64],
        position: i64,
        side: &str,
        exercise: &Body,
        due_at: i64,
        most: i64,
    ) -> Result<Option<i64>> {
        let count =
            "SELECT COUNT(*) FROM player_exercises WHERE player = $1 AND is_assigned AND position <> $2";
        let work = async {
            let mut transaction = self.begin().await?;
            // In one order, so that two assignments cannot deadlock.
            for &player in std::collections::BTreeSet::from_iter(players) {
                if transaction.lock(player).await? {
                    let others: Vec<(i64,)> = fetch!(&mut transaction, count, player, position);
                    if others[0].0 >= most {
                        return Ok(Some(player));
                    }
                    transaction.assign(player, position, side, exercise, due_at).await?;
                }
            }
            transaction.commit().await?;
            Ok(None)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    /// `false` if the player has no such exercise.
    pub async fn remove_exercise(&self, player: i64, position: i64) -> Result<bool> {
        let update = concat!(
            "UPDATE player_exercises SET is_removed = TRUE, is_assigned = FALSE, assigned = NULL WHERE player = $1 AND position = $2 AND ",
            is_listed!()
        );
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(player)
                .bind(position)
                .execute(pool)
                .await?
                .rows_affected()
                > 0))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
