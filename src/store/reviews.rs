use super::{
    BULK_TIMEOUT, Body, GameJob, GameState, NewGame, QUERY_TIMEOUT, Result, Store, jobs::JobTable, now_ms,
};

const ROWS_PER_INSERT: usize = 500;

pub struct NewReview {
    pub id: String,
    pub tenant: String,
    pub player: Option<String>,
    pub expires_at: Option<i64>,
    pub idempotency_key: Option<String>,
    pub request_hash: String,
    pub settings: Body,
    pub players: Body,
    pub warnings: Body,
    pub games: Vec<NewGame>,
    /// For an import without a review: its games that were added, known and left out.
    pub imported: [i64; 3],
}

#[derive(sqlx::FromRow)]
pub struct ReviewRow {
    pub id: String,
    pub tenant: String,
    pub player: Option<String>,
    pub created_at: i64,
    pub expires_at: Option<i64>,
    /// `None` if it is not known.
    pub request_hash: Option<String>,
    pub players: Body,
    /// `None` in an old review.
    pub warnings: Option<Body>,
    pub total: i64,
    pub done: i64,
    pub failed: i64,
    pub total_plies: i64,
    pub finished_plies: i64,
    /// Plies searched in the games being worked on; `None` if there is no such game.
    pub running_plies: Option<i64>,
    /// What became of the games in a player's history.
    pub added: i64,
    pub replaced: i64,
    pub known: i64,
    pub left_out: i64,
}

/// A query for the live reviews of tenant `$1` at time `$2`.
macro_rules! select_reviews {
    ($rest:literal) => {
        concat!(
            "SELECT id, tenant, player, created_at, expires_at, NULLIF(request_hash, '') AS request_hash, players, warnings, total, done, failed, total_plies, finished_plies,
                added, replaced, known, left_out,
                (SELECT CAST(SUM(searched_plies) AS BIGINT) FROM review_games WHERE review_id = reviews.id AND state = 'running') AS running_plies
            FROM reviews WHERE tenant = $1 AND (expires_at IS NULL OR expires_at > $2) ",
            $rest
        )
    };
}

impl Store {
    /// Stores the review, its games and their jobs together. `false` if the tenant has used the idempotency key.
    pub async fn create_review(&self, review: &NewReview) -> Result<bool> {
        let insert = "INSERT INTO reviews (id, tenant, created_at, expires_at, idempotency_key, request_hash, settings, players, total, failed, total_plies, player, warnings, added, known, left_out)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16) ON CONFLICT (tenant, idempotency_key) DO NOTHING";
        let release_key = "UPDATE reviews SET idempotency_key = NULL WHERE tenant = $1 AND idempotency_key = $2 AND expires_at <= $3";
        let queued: Vec<GameJob> = review
            .games
            .iter()
            .filter(|game| game.state() == GameState::Queued)
            .map(|game| GameJob::new(&review.id, game.number))
            .collect();
        let (total, plies) =
            (review.games.len() as i64, review.games.iter().map(|game| game.plies).sum::<i64>());
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                sqlx::query(release_key)
                    .bind(&review.tenant)
                    .bind(&review.idempotency_key)
                    .bind(now_ms())
                    .execute(&mut *transaction)
                    .await?;
                let query = sqlx::query(insert)
                    .bind(&review.id)
                    .bind(&review.tenant)
                    .bind(now_ms())
                    .bind(review.expires_at);
                let query = query
                    .bind(&review.idempotency_key)
                    .bind(&review.request_hash)
                    .bind(&review.settings)
                    .bind(&review.players);
                if query
                    .bind(total)
                    .bind(total - queued.len() as i64)
                    .bind(plies)
                    .bind(&review.player)
                    .bind(&review.warnings)
                    .bind(review.imported[0])
                    .bind(review.imported[1])
                    .bind(review.imported[2])
                    .execute(&mut *transaction)
                    .await?
                    .rows_affected()
                    == 0
                {
                    return Ok(false);
                }
                for games in review.games.chunks(ROWS_PER_INSERT) {
                    let mut rows = sqlx::QueryBuilder::new(
                        "INSERT INTO review_games (review_id, number, state, plies, source, result) ",
                    );
                    rows.push_values(games, |mut row, game| {
                        row.push_bind(&review.id)
                            .push_bind(game.number)
                            .push_bind(game.state().name())
                            .push_bind(game.plies);
                        row.push_bind(&game.source).push_bind(&game.error);
                    });
                    rows.build().execute(&mut *transaction).await?;
                }
                transaction.push_jobs(&review.tenant, &queued).await?;
                transaction.commit().await?;
            });
            Ok(true)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    pub async fn review(&self, tenant: &str, id: &str) -> Result<Option<ReviewRow>> {
        self.one_review(select_reviews!("AND id = $3"), tenant, id).await
    }

    pub async fn review_by_key(&self, tenant: &str, idempotency_key: &str) -> Result<Option<ReviewRow>> {
        self.one_review(select_reviews!("AND idempotency_key = $3"), tenant, idempotency_key).await
    }

    async fn one_review(&self, select: &'static str, tenant: &str, value: &str) -> Result<Option<ReviewRow>> {
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(tenant)
                .bind(now_ms())
                .bind(value)
                .fetch_optional(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Newest first. With `player`, only that player's.
    pub async fn reviews(
        &self,
        tenant: &str,
        player: Option<&str>,
        offset: i64,
        limit: i64,
    ) -> Result<Vec<ReviewRow>> {
        let select = match player {
            Some(_) => select_reviews!("AND player = $5 ORDER BY created_at DESC, id LIMIT $3 OFFSET $4"),
            None => select_reviews!("AND $5 IS NULL ORDER BY created_at DESC, id LIMIT $3 OFFSET $4"),
        };
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(tenant)
                .bind(now_ms())
                .bind(limit)
                .bind(offset)
                .bind(player)
                .fetch_all(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// `None` if the review has been erased.
    pub async fn review_settings(&self, id: &str) -> Result<Option<Body>> {
        let select = "SELECT settings FROM reviews WHERE id = $1";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select).bind(id).fetch_optional(pool).await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn set_review_warnings(&self, id: &str, warnings: &Body) -> Result<()> {
        let update = "UPDATE reviews SET warnings = $2 WHERE id = $1";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(id)
                .bind(warnings)
                .execute(pool)
                .await
                .map(drop))?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Unfinished games: everyone's, and the tenant's.
    pub async fn backlog(&self, tenant: &str) -> Result<(i64, i64)> {
        let select = "SELECT CAST(COALESCE(SUM(total - done - failed), 0) AS BIGINT),
                CAST(COALESCE(SUM(CASE WHEN tenant = $1 THEN total - done - failed END), 0) AS BIGINT)
            FROM reviews WHERE done + failed < total";
        self.with_timeout(QUERY_TIMEOUT, async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select).bind(tenant).fetch_one(pool).await)?)
        })
        .await
    }
}
