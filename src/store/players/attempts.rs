//! A player's attempts at their exercises.

use crate::store::{Body, QUERY_TIMEOUT, Result, Store, now_ms};

/// So many of a player's latest attempts are kept.
const KEPT_ATTEMPTS: i64 = 50_000;

pub struct NewAttempt {
    pub body: Body,
    pub is_success: bool,
    /// The exercise's memory and due time from here on. Without them, they stay as they are.
    pub schedule: Option<(Body, i64)>,
}

#[derive(sqlx::FromRow)]
pub struct AttemptRow {
    pub number: i64,
    pub position: i64,
    pub ended_at: i64,
    pub body: Body,
}

impl Store {
    pub async fn note_hint(&self, player: i64, position: i64, step: i64) -> Result<()> {
        let update =
            "UPDATE player_exercises SET hint = $3 WHERE player = $1 AND position = $2 AND hint < $3";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(player)
                .bind(position)
                .bind(step)
                .execute(pool)
                .await
                .map(drop))?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Records an attempt that has ended. Of two that end together, the later one sets the schedule.
    pub async fn record_attempt(&self, player: i64, position: i64, attempt: &NewAttempt) -> Result<()> {
        let update = "UPDATE player_exercises SET memory = COALESCE($3, memory), due_at = COALESCE($4, due_at), attempts = attempts + 1,
            successes = successes + $5, revealed_at = $6, hint = 0 WHERE player = $1 AND position = $2";
        let insert = "INSERT INTO player_attempts (player, number, position, ended_at, body)
            SELECT $1, COALESCE(MAX(number), 0) + 1, $2, $3, $4 FROM player_attempts WHERE player = $1 RETURNING number";
        let (now, (memory, due_at)) =
            (now_ms(), attempt.schedule.as_ref().map(|(memory, due_at)| (memory, due_at)).unzip());
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(()) };
            execute!(
                &mut transaction,
                update,
                player,
                position,
                memory,
                due_at,
                i64::from(attempt.is_success),
                (!attempt.is_success).then_some(now)
            );
            let inserted: Vec<(i64,)> =
                fetch!(&mut transaction, insert, player, position, now, &attempt.body);
            execute!(
                &mut transaction,
                "DELETE FROM player_attempts WHERE player = $1 AND number <= $2",
                player,
                inserted[0].0 - KEPT_ATTEMPTS
            );
            transaction.commit().await
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// How many there are, and one page of them, newest first. They may be limited to one exercise, or to those whose
    /// number is `below` another's.
    pub async fn attempts(
        &self,
        player: i64,
        position: Option<i64>,
        below: i64,
        offset: i64,
        limit: i64,
    ) -> Result<(i64, Vec<AttemptRow>)> {
        let count =
            "SELECT COUNT(*) FROM player_attempts WHERE player = $1 AND ($2 IS NULL OR position = $2)";
        let select = "SELECT number, position, ended_at, body FROM player_attempts
            WHERE player = $1 AND ($2 IS NULL OR position = $2) AND number < $3 ORDER BY number DESC LIMIT $4 OFFSET $5";
        let work = async {
            Ok(on_pool!(self, |pool| (
                sqlx::query_scalar(count).bind(player).bind(position).fetch_one(pool).await?,
                sqlx::query_as(select)
                    .bind(player)
                    .bind(position)
                    .bind(below)
                    .bind(limit)
                    .bind(offset)
                    .fetch_all(pool)
                    .await?,
            )))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
