//! Players, and all that is theirs: games, exercises and repertoires.

// These two come first, because the others use their macros.
#[macro_use]
mod transaction;
#[macro_use]
mod history;

mod attempts;
mod exercises;
mod joining;
mod lookup;
mod profiles;
mod removal;
mod repertoires;
mod tasks;
mod upgrade;
mod uploads;

pub use attempts::{AttemptRow, NewAttempt};
pub use exercises::{ExerciseFilter, ExerciseRow, StoredExercise};
pub use history::{Cursor, GameFilter, GamePart, HistoryRow, TreeRow, WholeGame};
pub use joining::{Decision, GameRecord, Joined, NewHistoryGame};
pub use lookup::{GameIdentity, KnownGame, Lookup, TagKey};
pub use profiles::{NewProfile, PlayerRow};
pub use repertoires::{NewRepertoire, RepertoireState};
pub use tasks::{NewDrill, NewTask};
use transaction::Transaction;
pub use upgrade::UpgradedGame;
pub use uploads::{UnjoinedGame, UploadedGame};

use super::{BULK_TIMEOUT, PlayerJob, Result, Store, erase::ReviewTables};

/// Keeps a statement under both engines' limits on parameters.
const ROWS_PER_STATEMENT: usize = 500;

impl Store {
    /// Erases the player, all that hangs from their row, their jobs, and the reviews that were uploaded for them.
    pub async fn delete_player(&self, tenant: &str, id: &str) -> Result<()> {
        let delete = "DELETE FROM players WHERE tenant = $1 AND id = $2 RETURNING key";
        let delete_jobs = format!(
            "DELETE FROM {} WHERE job_type LIKE 'kibitz.players/%' AND substr(idempotency_key, 1, 16) = $1",
            self.jobs_table()
        );
        let work = async {
            on_pool!(self, |pool| {
                let mut transaction = pool.begin().await?;
                let erased = sqlx::query_scalar(delete).bind(tenant).bind(id);
                if let Some(key) = erased.fetch_optional(&mut *transaction).await? {
                    let query = sqlx::query(sqlx::AssertSqlSafe(delete_jobs));
                    query.bind(PlayerJob::key_prefix(key)).execute(&mut *transaction).await?;
                }
                transaction.erase_reviews_of(tenant, id).await?;
                transaction.commit().await?;
            });
            Ok(())
        };
        self.with_timeout(BULK_TIMEOUT, work).await
    }
}
