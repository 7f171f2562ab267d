//! Games that an earlier release stored. SQL cannot read their records, so the server fills in what they lack.

use super::{GameRecord, NewTask, WholeGame};
use crate::store::{BULK_TIMEOUT, Body, QUERY_TIMEOUT, Result, Store};

pub struct UpgradedGame {
    pub record: GameRecord,
    pub source: Option<Body>,
    /// By ply.
    pub examples: Vec<(i64, Body)>,
    /// The exercises that it gave.
    pub tasks: Vec<NewTask>,
}

impl Store {
    /// The keys of the players who have such games, or such a repertoire.
    pub async fn outdated_players(&self) -> Result<Vec<i64>> {
        let select = "SELECT player FROM player_games WHERE engine IS NULL
            UNION SELECT player FROM player_repertoires WHERE state IS NULL";
        let work = async { Ok(on_pool!(self, |pool| sqlx::query_scalar(select).fetch_all(pool).await)?) };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    pub async fn outdated_games(&self, player: i64, limit: i64) -> Result<Vec<WholeGame>> {
        let select = concat!(select_whole_games!(), " WHERE g.player = $1 AND g.engine IS NULL LIMIT $2");
        let work = async {
            Ok(on_pool!(self, |pool| sqlx::query_as(select).bind(player).bind(limit).fetch_all(pool).await)?)
        };
        self.with_timeout(QUERY_TIMEOUT, work).await
    }

    /// The exercise from an error at each of these positions that has one.
    pub async fn tasks_at(&self, player: i64, positions: &[i64]) -> Result<Vec<(i64, Body)>> {
        let select = "SELECT position, task FROM player_exercises WHERE player = $1 AND position = $2 AND task IS NOT NULL";
        let work = async {
            let mut found = Vec::new();
            for position in positions {
                found.extend(on_pool!(self, |pool| {
                    sqlx::query_as::<_, (i64, Body)>(select)
                        .bind(player)
                        .bind(position)
                        .fetch_optional(pool)
                        .await?
                }));
            }
            Ok(found)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    /// Passes over those that have been upgraded or removed meanwhile.
    pub async fn upgrade_games(&self, player: i64, games: &[UpgradedGame]) -> Result<()> {
        let claim = "UPDATE player_games SET engine = '' WHERE player = $1 AND id = $2 AND engine IS NULL";
        let keep_source = "UPDATE player_reviews SET source = $3 WHERE player = $1 AND game = $2";
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(()) };
            for UpgradedGame { record, source, examples, tasks } in games {
                if execute!(&mut transaction, claim, player, record.id) == 0 {
                    continue;
                }
                transaction.write_record(player, record).await?;
                execute!(&mut transaction, keep_source, player, record.id, source);
                execute!(
                    &mut transaction,
                    "DELETE FROM player_examples WHERE player = $1 AND game = $2",
                    player,
                    record.id
                );
                transaction.write_examples(player, record.id, examples).await?;
                for task in tasks {
                    transaction.record_task(player, record.id, &record.identity.side, task).await?;
                    transaction.add_up_usefulness(player, task.position).await?;
                }
            }
            transaction.commit().await
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }
}
