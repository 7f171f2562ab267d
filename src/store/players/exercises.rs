//! A player's exercises, and how their attempts went.

use crate::store::{Body, QUERY_TIMEOUT, Result, Store};

#[derive(Clone, Debug)]
pub struct ExerciseFilter {
    /// The first and the last moment of falling due.
    pub due: (i64, i64),
    pub kind: Option<String>,
    pub theme: Option<String>,
    pub motif: Option<String>,
}

#[derive(sqlx::FromRow)]
pub struct ExerciseRow {
    pub position: i64,
    pub due_at: i64,
    pub attempts: i64,
    pub hint: i64,
    pub memory: Option<Body>,
    /// The drill, or else the task.
    pub exercise: Body,
}

/// All that is stored of an exercise. With neither a task nor a drill, it is a schedule that has been kept.
#[derive(sqlx::FromRow)]
pub struct StoredExercise {
    pub position: i64,
    pub due_at: i64,
    pub attempts: i64,
    pub hint: i64,
    pub memory: Option<Body>,
    pub task: Option<Body>,
    pub drill: Option<Body>,
}

pub struct AttemptRecord {
    pub memory: Body,
    pub due_at: i64,
}

macro_rules! select_exercises {
    ($($rest:expr),*) => {
        concat!(
            "SELECT position, due_at, attempts, hint, memory, COALESCE(drill, task) AS exercise FROM player_exercises ",
            $($rest),*
        )
    };
}

/// The condition that `filtered!` binds, as `$1` to `$6`. The index on due times answers it alone.
macro_rules! matching {
    () => {
        "WHERE player = $1 AND due_at BETWEEN $2 AND $3 AND (task_kind IS NOT NULL OR drill_revision IS NOT NULL)
            AND ($4 IS NULL OR $4 = CASE WHEN drill_revision IS NULL THEN task_kind ELSE 'repertoire' END)
            AND ($5 IS NULL OR (theme = $5 AND drill_revision IS NULL))
            AND ($6 IS NULL OR (motifs LIKE '%,' || $6 || ',%' AND drill_revision IS NULL)) "
    };
}

macro_rules! filtered {
    ($query:expr, $player:expr, $filter:expr) => {{
        let query = $query.bind($player).bind($filter.due.0).bind($filter.due.1);
        query.bind(&$filter.kind).bind(&$filter.theme).bind(&$filter.motif)
    }};
}

impl Store {
    /// How many match, and one page of them, the longest due first.
    pub async fn exercises(
        &self,
        player: i64,
        filter: &ExerciseFilter,
        offset: i64,
        limit: i64,
    ) -> Result<(i64, Vec<ExerciseRow>)> {
        let count = concat!("SELECT COUNT(*) FROM player_exercises ", matching!());
        let select = select_exercises!(matching!(), "ORDER BY due_at, position LIMIT $7 OFFSET $8");
        let work = async {
            Ok(on_pool!(self, |pool| (
                filtered!(sqlx::query_scalar(count), player, filter).fetch_one(pool).await?,
                filtered!(sqlx::query_as(select), player, filter)
                    .bind(limit)
                    .bind(offset)
                    .fetch_all(pool)
                    .await?,
            )))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn exercise(&self, player: i64, position: i64) -> Result<Option<ExerciseRow>> {
        let select =
            select_exercises!("WHERE player = $1 AND position = $2 AND COALESCE(drill, task) IS NOT NULL");
        let work = async {
            Ok(on_pool!(self, |pool| {
                sqlx::query_as(select).bind(player).bind(position).fetch_optional(pool).await?
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The next `limit` by position, starting at `from`.
    pub async fn stored_exercises(&self, player: i64, from: i64, limit: i64) -> Result<Vec<StoredExercise>> {
        let select = "SELECT position, due_at, attempts, hint, memory, task, drill FROM player_exercises
            WHERE player = $1 AND position >= $2 ORDER BY position LIMIT $3";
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

    pub async fn note_hint(&self, player: i64, position: i64, step: i64) -> Result<()> {
        let update =
            "UPDATE player_exercises SET hint = $3 WHERE player = $1 AND position = $2 AND hint < $3";
        let work = async {
            on_pool!(self, |pool| {
                sqlx::query(update).bind(player).bind(position).bind(step).execute(pool).await?;
            });
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Records an attempt that has ended. Of two that end together, the later one sets the schedule.
    pub async fn record_attempt(&self, player: i64, position: i64, record: &AttemptRecord) -> Result<()> {
        let update = "UPDATE player_exercises SET memory = $3, due_at = $4, attempts = attempts + 1, hint = 0
            WHERE player = $1 AND position = $2";
        let work = async {
            on_pool!(self, |pool| {
                let query = sqlx::query(update).bind(player).bind(position);
                query.bind(&record.memory).bind(record.due_at).execute(pool).await?;
            });
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
