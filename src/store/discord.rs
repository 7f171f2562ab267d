//! The games that are played on Discord: one for each channel.

use super::{Body, QUERY_TIMEOUT, Result, Store, now_ms};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct ChannelRow {
    pub channel: String,
    /// Counted from 1.
    pub revision: i64,
    pub body: Body,
    /// Whether the game's message shows this revision.
    pub is_drawn: bool,
    /// When a replica should next draw it or move in it.
    pub due_at: Option<i64>,
}

impl Store {
    pub async fn channel_game(&self, channel: &str) -> Result<Option<ChannelRow>> {
        let select = "SELECT channel, revision, body, is_drawn, due_at FROM discord_games WHERE channel = $1";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select).bind(channel).fetch_optional(pool).await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// False if what is stored is not the revision before this one.
    pub async fn put_channel_game(&self, row: &ChannelRow) -> Result<bool> {
        let upsert = "INSERT INTO discord_games (channel, revision, body, is_drawn, due_at, changed_at)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (channel) DO UPDATE SET revision = $2, body = $3, is_drawn = $4, due_at = $5, changed_at = $6
            WHERE discord_games.revision = $2 - 1";
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = sqlx::query(upsert).bind(&row.channel).bind(row.revision).bind(&row.body);
                query.bind(row.is_drawn).bind(row.due_at).bind(now_ms()).execute(pool).await?.rows_affected()
                    > 0
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Takes the games that are due. They fall due again at `until`, in case this replica dies.
    pub async fn claim_channel_games(&self, until: i64) -> Result<Vec<ChannelRow>> {
        let update = "UPDATE discord_games SET due_at = $2 WHERE due_at <= $1
            RETURNING channel, revision, body, is_drawn, due_at";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(update)
                .bind(now_ms())
                .bind(until)
                .fetch_all(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Records `is_drawn` and `due_at`. False if the game has changed meanwhile.
    pub async fn release_channel_game(&self, row: &ChannelRow) -> Result<bool> {
        let update =
            "UPDATE discord_games SET is_drawn = $3, due_at = $4 WHERE channel = $1 AND revision = $2";
        let work = async {
            Ok(on_pool!(self, |pool| {
                let query = sqlx::query(update).bind(&row.channel).bind(row.revision);
                query.bind(row.is_drawn).bind(row.due_at).execute(pool).await?.rows_affected() > 0
            }))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn redraw_channel_game(&self, channel: &str) -> Result<()> {
        let update =
            "UPDATE discord_games SET is_drawn = FALSE, due_at = COALESCE(due_at, $2) WHERE channel = $1";
        let work = async {
            on_pool!(self, |pool| _ = sqlx::query(update).bind(channel).bind(now_ms()).execute(pool).await?);
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn delete_channel_games(&self, unchanged_since: i64) -> Result<()> {
        let delete = "DELETE FROM discord_games WHERE changed_at < $1";
        let work = async {
            on_pool!(self, |pool| _ = sqlx::query(delete).bind(unchanged_since).execute(pool).await?);
            Ok(())
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
