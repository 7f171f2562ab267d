//! Working on a queued game: claiming it, recording its progress, and finishing it.

use super::{
    Body, GameJob, GameState, QUERY_TIMEOUT, Result, Store, WebhookJob,
    jobs::{JobTable, ReviewCounts},
    now_ms, today,
    usage::COUNT_GAME,
};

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

impl Store {
    /// Marks the game as running, and counts an attempt at it. `None` if it is finished or gone.
    pub async fn claim_game(&self, job: &GameJob) -> Result<Option<ClaimedGame>> {
        let update = "UPDATE review_games SET state = 'running', attempts = attempts + 1
            WHERE review_id = $1 AND number = $2 AND state IN ('queued', 'running')
            RETURNING attempts, source, (SELECT tenant FROM reviews WHERE id = $1) AS tenant,
                (SELECT player FROM reviews WHERE id = $1) AS player, (SELECT settings FROM reviews WHERE id = $1) AS settings";
        // All rows are fetched, because SQLite commits only when the statement has run to its end.
        let work = async {
            let mut claimed = on_pool!(self, |pool| sqlx::query_as(update)
                .bind(&job.review)
                .bind(job.game)
                .fetch_all(pool)
                .await?);
            Ok(claimed.pop())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// `false` if the game is finished or gone.
    pub async fn note_progress(&self, job: &GameJob, plies: i64) -> Result<bool> {
        let update = "UPDATE review_games SET searched_plies = CASE WHEN searched_plies > $3 THEN searched_plies ELSE $3 END
            WHERE review_id = $1 AND number = $2 AND state = 'running'";
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = sqlx::query(update).bind(&job.review).bind(job.game).bind(plies);
                query.execute(pool).await?.rows_affected() > 0
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Takes back an attempt that a shutdown or an outage has cost, since the game was not at fault.
    pub async fn refund_attempt(&self, job: &GameJob) -> Result<()> {
        let update = "UPDATE review_games SET attempts = attempts - 1 WHERE review_id = $1 AND number = $2 AND attempts > 0";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(&job.review)
                .bind(job.game)
                .execute(pool)
                .await
                .map(drop))?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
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
                    let queue = format!("{}/{receiver}", review.tenant);
                    let webhook = WebhookJob { receiver, receivers, ended_at: now_ms(), review };
                    transaction.push_jobs(&queue, &[webhook]).await?;
                }
                transaction.commit().await?;
            });
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
