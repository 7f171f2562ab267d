//! One attempt at a game: claiming it, showing signs of life, and finishing it.

use super::{
    Body, GameJob, GameState, PATIENCE, Result, Store, WebhookJob,
    jobs::{JobTable, ReviewCounts},
    now_ms, today,
    usage::COUNT_GAME,
};

pub struct Attempt {
    pub job: GameJob,
    /// Tells it from other attempts at the game.
    holder: String,
}

impl Attempt {
    pub fn new(job: GameJob) -> Self {
        Self { job, holder: format!("{:016x}", rand::random::<u64>()) }
    }
}

#[derive(sqlx::FromRow)]
pub struct ClaimedGame {
    pub attempts: i64,
    pub tenant: String,
    pub player: Option<String>,
    pub settings: Body,
    pub source: Body,
}

pub enum Ending {
    /// With a work key, the result may serve the same work again.
    Reviewed {
        result: Body,
        work_key: Option<String>,
    },
    Failed {
        error: Body,
    },
}

/// A statement on game `$2` of review `$1` while attempt `$3` holds it, with one more value as `$4`.
macro_rules! update_held {
    ($set:literal) => {
        concat!(
            "UPDATE review_games SET ",
            $set,
            " WHERE review_id = $1 AND number = $2 AND holder = $3 AND state = 'running'"
        )
    };
}

impl Store {
    /// Counts an attempt at the game. `None` if it is finished or gone, or if another attempt holds it and has
    /// shown a sign of life since its count of them was `last_beats`.
    pub async fn claim_game(
        &self,
        attempt: &Attempt,
        last_beats: Option<i64>,
    ) -> Result<Option<ClaimedGame>> {
        let update = "UPDATE review_games
            SET state = 'running', holder = $3, beats = beats + 1, attempts = attempts + CASE WHEN holder = $3 THEN 0 ELSE 1 END
            WHERE review_id = $1 AND number = $2 AND state IN ('queued', 'running') AND (holder IS NULL OR holder = $3 OR beats = $4)
            RETURNING attempts, source, (SELECT tenant FROM reviews WHERE id = $1) AS tenant,
                (SELECT player FROM reviews WHERE id = $1) AS player, (SELECT settings FROM reviews WHERE id = $1) AS settings";
        let Attempt { job, holder } = attempt;
        // All rows are fetched, because SQLite commits only when the statement has run to its end.
        let work = async {
            let mut claimed = on_pool!(self, |pool| {
                let query = sqlx::query_as(update).bind(&job.review).bind(job.game);
                query.bind(holder).bind(last_beats).fetch_all(pool).await?
            });
            Ok(claimed.pop())
        };
        self.within(PATIENCE, work).await
    }

    /// How many signs of life the game's holders have shown. `None` if it is finished or gone.
    pub async fn game_beats(&self, job: &GameJob) -> Result<Option<i64>> {
        let select = "SELECT beats FROM review_games WHERE review_id = $1 AND number = $2 AND state IN ('queued', 'running')";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select)
                .bind(&job.review)
                .bind(job.game)
                .fetch_optional(pool)
                .await)?)
        };
        self.within(PATIENCE, work).await
    }

    /// Records progress, which is a sign of life. `false` if the game no longer needs this attempt.
    pub async fn note_progress(&self, attempt: &Attempt, plies: i64) -> Result<bool> {
        self.update_held(update_held!("beats = beats + 1, searched_plies = $4"), attempt, plies).await
    }

    /// Lets go of an unfinished game. An attempt that was ended through no fault of the game's does not count.
    pub async fn release_game(&self, attempt: &Attempt, counts: bool) -> Result<bool> {
        self.update_held(update_held!("holder = NULL, attempts = attempts - $4"), attempt, i64::from(!counts))
            .await
    }

    async fn update_held(&self, update: &'static str, attempt: &Attempt, value: i64) -> Result<bool> {
        let Attempt { job, holder } = attempt;
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = sqlx::query(update).bind(&job.review).bind(job.game).bind(holder).bind(value);
                query.execute(pool).await?.rows_affected() > 0
            }))
        };
        self.within(PATIENCE, work).await
    }

    /// Stores how the game ended and counts it. If that ends the review, the same transaction writes an outbox row for
    /// each of the tenant's `receivers`. Only the first call for a game has any effect.
    pub async fn finish_game(
        &self,
        job: &GameJob,
        ending: &Ending,
        receivers: impl Fn(&str) -> Vec<String>,
    ) -> Result<()> {
        let finish = "UPDATE review_games SET state = $3, work_key = $4, result = $5
            WHERE review_id = $1 AND number = $2 AND state IN ('queued', 'running') RETURNING plies";
        let count = "UPDATE reviews SET done = done + $2, failed = failed + 1 - $2, finished_plies = finished_plies + $3
            WHERE id = $1 RETURNING id, tenant, player, done, failed, total";
        let (state, work_key, result) = match ending {
            Ending::Reviewed { result, work_key } => (GameState::Done, work_key.as_deref(), result),
            Ending::Failed { error } => (GameState::Failed, None, error),
        };
        let is_done = state == GameState::Done;
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                let query = sqlx::query_scalar::<_, i64>(finish).bind(&job.review).bind(job.game);
                let query = query.bind(state.name()).bind(work_key).bind(result);
                let Some(plies) = query.fetch_optional(&mut *transaction).await? else { return Ok(()) };
                let query = sqlx::query_as(count).bind(&job.review).bind(i64::from(is_done)).bind(plies);
                let review: ReviewCounts = query.fetch_one(&mut *transaction).await?;
                if is_done {
                    let query = sqlx::query(COUNT_GAME).bind(&review.tenant).bind(today().to_string());
                    query.execute(&mut *transaction).await?;
                }
                let receivers = receivers(&review.tenant);
                for receiver in (0..receivers.len()).filter(|_| review.done + review.failed == review.total) {
                    let (receivers, review) = (receivers.clone(), review.clone());
                    let lane = format!("{}/{receiver}", review.tenant);
                    let webhook = WebhookJob { version: 1, receiver, receivers, ended_at: now_ms(), review };
                    transaction.push_jobs(&lane, &[webhook]).await?;
                }
                transaction.commit().await?;
            });
            Ok(())
        };
        self.within(PATIENCE, work).await
    }
}
