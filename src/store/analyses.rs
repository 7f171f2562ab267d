use std::time::Duration;

use super::{Body, QUERY_TIMEOUT, Result, Store, now_ms};

const TRIM_TIMEOUT: Duration = Duration::from_secs(60);

/// Ranks two results for the same question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength {
    pub exhausted: bool,
    pub depth: u32,
    pub nodes: u64,
}

impl Store {
    /// The entries for one key: one for each number of lines that has been asked for.
    pub async fn analyses(&self, key: &str) -> Result<Vec<Body>> {
        let select = "SELECT body FROM analyses WHERE key = $1";
        self.with_timeout(QUERY_TIMEOUT, async {
            Ok(on_pool!(self, |pool| sqlx::query_scalar(select).bind(key).fetch_all(pool).await)?)
        })
        .await
    }

    /// Leaves a stronger entry as it is.
    pub async fn put_analysis(&self, key: &str, lines: usize, strength: Strength, body: &Body) -> Result<()> {
        let upsert = "INSERT INTO analyses (key, lines, exhausted, depth, nodes, body, stored_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
            ON CONFLICT (key, lines) DO UPDATE SET exhausted = $3, depth = $4, nodes = $5, body = $6, stored_at = $7
            WHERE (analyses.exhausted, analyses.depth, analyses.nodes) <= ($3, $4, $5)";
        let work = async {
            on_pool!(self, |pool| {
                let query =
                    sqlx::query(upsert).bind(key).bind(lines as i64).bind(i64::from(strength.exhausted));
                query
                    .bind(i64::from(strength.depth))
                    .bind(strength.nodes as i64)
                    .bind(body)
                    .bind(now_ms())
                    .execute(pool)
                    .await?;
            });
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Deletes all but the newest `keep`.
    pub async fn trim_analyses(&self, keep: u64) -> Result<()> {
        let delete = "DELETE FROM analyses WHERE stored_at <= (SELECT stored_at FROM analyses ORDER BY stored_at DESC LIMIT 1 OFFSET $1)";
        let keep = i64::try_from(keep).unwrap_or(i64::MAX);
        let trim = async {
            Ok(on_pool!(self, |pool| sqlx::query(delete).bind(keep).execute(pool).await.map(drop))?)
        };
        self.with_timeout(TRIM_TIMEOUT, trim).await
    }
}
