//! A player's own row.

use super::Transaction;
use crate::store::{Body, PlayerJob, PlayerWork, QUERY_TIMEOUT, Result, Store, jobs::JobTable, now_ms};

#[derive(sqlx::FromRow)]
pub struct PlayerRow {
    pub key: i64,
    pub tenant: String,
    pub id: String,
    pub profile: Body,
    pub games: i64,
    pub created_at: i64,
    /// The revision of the job that adds the games of new names, until it has ended.
    pub names_job: Option<i64>,
    /// Whether they have games or a repertoire as an earlier release stored them.
    pub is_outdated: bool,
}

pub struct NewProfile<'a> {
    pub body: Body,
    pub groups: &'a [String],
}

macro_rules! select_players {
    ($rest:literal) => {
        concat!(
            "SELECT key, tenant, id, profile, games, created_at, names_job,
                EXISTS (SELECT 1 FROM player_games WHERE player = players.key AND engine IS NULL)
                    OR EXISTS (SELECT 1 FROM player_repertoires WHERE player = players.key AND state IS NULL) AS is_outdated
            FROM players ",
            $rest
        )
    };
}

impl Transaction {
    async fn set_groups(&mut self, tenant: &str, player: i64, groups: &[String]) -> Result<()> {
        execute!(self, "DELETE FROM player_groups WHERE player = $1", player);
        for group in groups {
            execute!(
                self,
                "INSERT INTO player_groups (player, tenant, name) VALUES ($1, $2, $3)",
                player,
                tenant,
                group
            );
        }
        Ok(())
    }

    pub(super) async fn push_player_job(&mut self, tenant: &str, job: PlayerJob) -> Result<()> {
        let queue = job.queue_suffix(tenant);
        on_connection!(self, |connection| connection.push_jobs(&queue, &[job]).await)
    }
}

impl Store {
    /// `false` if the tenant has the id already, or has `most` players.
    pub async fn create_player(
        &self,
        tenant: &str,
        id: &str,
        profile: &NewProfile<'_>,
        most: i64,
    ) -> Result<bool> {
        let insert = "INSERT INTO players (key, tenant, id, profile, created_at) SELECT $1, $2, $3, $4, $5
            WHERE (SELECT COUNT(*) FROM players WHERE tenant = $2) < $6
            ON CONFLICT (tenant, id) DO NOTHING";
        let work = async {
            let (mut transaction, key) = (self.begin().await?, rand::random::<i64>());
            let is_created =
                execute!(&mut transaction, insert, key, tenant, id, &profile.body, now_ms(), most) > 0;
            if is_created {
                transaction.set_groups(tenant, key, profile.groups).await?;
            }
            transaction.commit().await?;
            Ok(is_created)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Replaces the profile. If it `has_new_names`, the same transaction queues the job that adds their games. `false`
    /// if the profile is no longer `old`.
    pub async fn change_profile(
        &self,
        tenant: &str,
        player: i64,
        old: &Body,
        new: &NewProfile<'_>,
        has_new_names: bool,
    ) -> Result<bool> {
        let update = "UPDATE players SET profile = $3 WHERE key = $1 AND profile = $2";
        let work = async {
            let mut transaction = self.begin().await?;
            let is_changed = execute!(&mut transaction, update, player, old, &new.body) > 0;
            if is_changed {
                transaction.set_groups(tenant, player, new.groups).await?;
            }
            if is_changed && has_new_names && transaction.has_incomplete_uploads(player).await? {
                let job = PlayerJob::new(player, PlayerWork::JoinLeftOut);
                execute!(
                    &mut transaction,
                    "UPDATE players SET names_job = $2 WHERE key = $1",
                    player,
                    job.revision
                );
                transaction.push_player_job(tenant, job).await?;
            }
            transaction.commit().await?;
            Ok(is_changed)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// Does nothing if a later job has been queued.
    pub async fn finish_names_job(&self, player: i64, revision: i64) -> Result<()> {
        let update = "UPDATE players SET names_job = NULL WHERE key = $1 AND names_job = $2";
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query(update)
                .bind(player)
                .bind(revision)
                .execute(pool)
                .await
                .map(drop))?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn player(&self, tenant: &str, id: &str) -> Result<Option<PlayerRow>> {
        let select = select_players!("WHERE tenant = $1 AND id = $2");
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select)
                .bind(tenant)
                .bind(id)
                .fetch_optional(pool)
                .await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    pub async fn player_by_key(&self, key: i64) -> Result<Option<PlayerRow>> {
        let select = select_players!("WHERE key = $1");
        let work =
            async { Ok(on_pool!(self, |pool| sqlx::query_as(select).bind(key).fetch_optional(pool).await)?) };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// How many the tenant has, or has in `group`, and one page of them by id.
    pub async fn players(
        &self,
        tenant: &str,
        group: Option<&str>,
        offset: i64,
        limit: i64,
    ) -> Result<(i64, Vec<PlayerRow>)> {
        let (count, select) = match group {
            Some(_) => (
                "SELECT COUNT(*) FROM player_groups WHERE tenant = $1 AND name = $2",
                select_players!(
                    "WHERE key IN (SELECT player FROM player_groups WHERE tenant = $1 AND name = $2) ORDER BY id LIMIT $3 OFFSET $4"
                ),
            ),
            None => (
                "SELECT COUNT(*) FROM players WHERE tenant = $1 AND $2 IS NULL",
                select_players!("WHERE tenant = $1 AND $2 IS NULL ORDER BY id LIMIT $3 OFFSET $4"),
            ),
        };
        let work = async {
            Ok(on_pool!(self, |pool| (
                sqlx::query_scalar(count).bind(tenant).bind(group).fetch_one(pool).await?,
                sqlx::query_as(select)
                    .bind(tenant)
                    .bind(group)
                    .bind(limit)
                    .bind(offset)
                    .fetch_all(pool)
                    .await?,
            )))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// How many groups the tenant has, and one page of them by name, each with its number of players.
    pub async fn groups(&self, tenant: &str, offset: i64, limit: i64) -> Result<(i64, Vec<(String, i64)>)> {
        let count = "SELECT COUNT(DISTINCT name) FROM player_groups WHERE tenant = $1";
        let select = "SELECT name, COUNT(*) FROM player_groups WHERE tenant = $1 GROUP BY name ORDER BY name LIMIT $2 OFFSET $3";
        let work = async {
            Ok(on_pool!(self, |pool| (
                sqlx::query_scalar(count).bind(tenant).fetch_one(pool).await?,
                sqlx::query_as(select).bind(tenant).bind(limit).bind(offset).fetch_all(pool).await?,
            )))
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }
}
