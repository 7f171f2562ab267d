//! The games of a review, from queued to finished.

use super::{Body, GameJob, PATIENCE, Result, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameState {
    Queued,
    Done,
    Failed,
}

impl GameState {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

pub struct NewGame {
    pub number: i64,
    pub plies: i64,
    /// The game, or why it could not be read.
    pub content: std::result::Result<Body, Body>,
}

impl NewGame {
    pub(super) fn state(&self) -> GameState {
        if self.content.is_ok() { GameState::Queued } else { GameState::Failed }
    }
}

#[derive(sqlx::FromRow)]
pub struct GameRow {
    pub number: i64,
    state: String,
    pub source: Option<Body>,
    pub result: Option<Body>,
}

impl GameRow {
    /// A game that is being worked on counts as queued.
    pub fn state(&self) -> GameState {
        [GameState::Done, GameState::Failed]
            .into_iter()
            .find(|state| state.name() == self.state)
            .unwrap_or(GameState::Queued)
    }
}

#[derive(sqlx::FromRow)]
pub struct ClaimedGame {
    pub attempts: i64,
    pub tenant: String,
    pub settings: Body,
    pub source: Body,
}

impl Store {
    /// In upload order, after the first `offset`.
    pub async fn games(&self, review: &str, offset: i64, limit: i64) -> Result<Vec<GameRow>> {
        let select = "SELECT number, state, source, result FROM review_games WHERE review_id = $1 AND number > $2 ORDER BY number LIMIT $3";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(review)
                .bind(offset)
                .bind(limit)
                .fetch_all(pool)
                .await)?)
        };
        self.within(PATIENCE, work).await
    }

    /// Counts an attempt at the game. `None` if it is finished or gone.
    pub async fn claim_game(&self, job: &GameJob) -> Result<Option<ClaimedGame>> {
        let update = "UPDATE review_games SET state = 'running', attempts = attempts + 1
            WHERE review_id = $1 AND number = $2 AND state IN ('queued', 'running')
            RETURNING attempts, source, (SELECT tenant FROM reviews WHERE id = $1) AS tenant, (SELECT settings FROM reviews WHERE id = $1) AS settings";
        // All rows are fetched, because SQLite commits only when the statement has run to its end.
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(update)
                .bind(&job.review)
                .bind(job.game)
                .fetch_all(pool)
                .await)?
            .pop())
        };
        self.within(PATIENCE, work).await
    }

    /// Records progress. `false` if the game no longer needs the work.
    pub async fn note_progress(&self, job: &GameJob, plies: i64) -> Result<bool> {
        self.update_running("UPDATE review_games SET searched_plies = $3 WHERE review_id = $1 AND number = $2 AND state = 'running'", job, plies).await
    }

    /// Takes back an attempt that was ended through no fault of the game's.
    pub async fn release_game(&self, job: &GameJob) -> Result<bool> {
        self.update_running("UPDATE review_games SET attempts = attempts - $3 WHERE review_id = $1 AND number = $2 AND state = 'running'", job, 1).await
    }

    async fn update_running(&self, update: &'static str, job: &GameJob, value: i64) -> Result<bool> {
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(&job.review)
                .bind(job.game)
                .bind(value)
                .execute(pool)
                .await?
                .rows_affected())
                > 0)
        };
        self.within(PATIENCE, work).await
    }

    /// An earlier result of the same work.
    pub async fn result_of(&self, work_key: &str) -> Result<Option<Body>> {
        let select = "SELECT result FROM review_games WHERE work_key = $1 LIMIT 1";
        self.within(PATIENCE, async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select).bind(work_key).fetch_optional(pool).await)?)
        })
        .await
    }

    /// Stores a review under its work key, or an error under none. Only the first call for a game has any effect.
    pub async fn finish_game(&self, job: &GameJob, work_key: Option<&str>, result: &Body) -> Result<()> {
        let finish = "UPDATE review_games SET state = $3, work_key = $4, result = $5
            WHERE review_id = $1 AND number = $2 AND state IN ('queued', 'running') RETURNING plies";
        let count = "UPDATE reviews SET done = done + $2, failed = failed + 1 - $2, finished_plies = finished_plies + $3 WHERE id = $1";
        let state = if work_key.is_some() { GameState::Done } else { GameState::Failed };
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                let query = sqlx::query_scalar::<_, i64>(finish)
                    .bind(&job.review)
                    .bind(job.game)
                    .bind(state.name())
                    .bind(work_key)
                    .bind(result);
                for plies in query.fetch_all(&mut *transaction).await? {
                    sqlx::query(count)
                        .bind(&job.review)
                        .bind(i64::from(work_key.is_some()))
                        .bind(plies)
                        .execute(&mut *transaction)
                        .await?;
                }
                transaction.commit().await?;
            });
            Ok(())
        };
        self.within(PATIENCE, work).await
    }
}
