//! Removing games from a history, with all that only they gave.

use std::collections::BTreeSet;

use super::Transaction;
use crate::store::{BULK_TIMEOUT, Result, Store};

/// Removes the games that meet a condition on `$2`, and gives their number.
macro_rules! remove {
    ($transaction:expr, $player:expr, $condition:literal, $value:expr) => {{
        macro_rules! delete {
            ($table:literal, $rest:literal) => {
                concat!(
                    "DELETE FROM ",
                    $table,
                    " WHERE player = $1 AND game IN (SELECT id FROM player_games WHERE player = $1 AND ",
                    $condition,
                    ")",
                    $rest
                )
            };
        }
        let positions = fetch!($transaction, delete!("player_tasks", " RETURNING position"), $player, $value);
        for delete in
            [delete!("player_reviews", ""), delete!("player_examples", ""), delete!("player_moves", "")]
        {
            execute!($transaction, delete, $player, $value);
        }
        let delete = concat!("DELETE FROM player_games WHERE player = $1 AND ", $condition);
        let removed = execute!($transaction, delete, $player, $value);
        $transaction.after_removal($player, removed, positions).await?;
        removed
    }};
}

impl Transaction {
    async fn after_removal(&mut self, player: i64, games: u64, positions: Vec<(i64,)>) -> Result<()> {
        execute!(self, "UPDATE players SET games = games - $2 WHERE key = $1", player, games as i64);
        for (position,) in BTreeSet::from_iter(positions) {
            self.update_exercise(player, position).await?;
        }
        Ok(())
    }
}

impl Store {
    /// `false` if the history does not hold the game.
    pub async fn remove_history_game(&self, player: i64, game: i64) -> Result<bool> {
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(false) };
            let removed = remove!(&mut transaction, player, "id = $2", game);
            transaction.commit().await?;
            Ok(removed > 0)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }

    /// Removes the games that the review brought, and keeps its others from joining. `false` if it is none of the
    /// player's, or has expired and left no game.
    pub async fn remove_upload(&self, player: i64, review: &str) -> Result<bool> {
        let withdraw = "UPDATE reviews SET is_withdrawn = TRUE
            WHERE id = $2 AND (tenant, player) IN (SELECT tenant, id FROM players WHERE key = $1)";
        let work = async {
            let Some(mut transaction) = self.lock_player(player).await? else { return Ok(false) };
            let removed = remove!(&mut transaction, player, "upload = $2", review);
            let withdrawn = execute!(&mut transaction, withdraw, player, review);
            transaction.commit().await?;
            Ok(removed + withdrawn > 0)
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }
}
