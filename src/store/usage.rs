//! What each tenant has used, by day.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Serialize;
use utoipa::ToSchema;

use super::{QUERY_TIMEOUT, Result, Store};

/// Counts a game for tenant `$1` on day `$2`.
pub(super) const COUNT_GAME: &str =
    "INSERT INTO usage_counts (tenant, day, counter, games) VALUES ($1, $2, '', 1)
    ON CONFLICT (tenant, day, counter) DO UPDATE SET games = usage_counts.games + 1";

#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct UsageDay {
    /// In UTC.
    #[schema(format = Date)]
    pub date: String,
    /// Those that were admitted, with a key or with a token.
    pub requests: i64,
    /// Games reviewed.
    pub games: i64,
    /// Nodes searched. An answer from a cache costs none.
    pub nodes: i64,
}

/// What one run of one replica has counted for a tenant on a day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub requests: u64,
    pub nodes: u64,
}

/// In UTC.
pub fn today() -> Date {
    Timestamp::now().to_zoned_datetime(TimeZone::UTC).date()
}

impl Store {
    /// Totals only grow and replace the ones before, so that a write may be repeated or come late.
    pub async fn put_usage(&self, tenant: &str, day: Date, counter: &str, totals: Totals) -> Result<()> {
        let upsert =
            "INSERT INTO usage_counts (tenant, day, counter, requests, nodes) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (tenant, day, counter) DO UPDATE SET requests = $4, nodes = $5
            WHERE usage_counts.requests <= $4 AND usage_counts.nodes <= $5";
        let work = async {
            on_pool!(self, |pool| {
                let query = sqlx::query(upsert).bind(tenant).bind(day.to_string()).bind(counter);
                query.bind(totals.requests as i64).bind(totals.nodes as i64).execute(pool).await?;
            });
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The days with any use, oldest first. Both ends are included.
    pub async fn usage(&self, tenant: &str, from: Date, to: Date) -> Result<Vec<UsageDay>> {
        let select = "SELECT day AS date, CAST(SUM(requests) AS BIGINT) AS requests,
                CAST(SUM(games) AS BIGINT) AS games, CAST(SUM(nodes) AS BIGINT) AS nodes
            FROM usage_counts WHERE tenant = $1 AND day BETWEEN $2 AND $3 GROUP BY day ORDER BY day";
        let (from, to) = (from.to_string(), to.to_string());
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(tenant)
                .bind(from)
                .bind(to)
                .fetch_all(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
