//! Opening, migrating and watching the database.

mod errors;
mod health;
mod postgres;
mod sqlite;

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

pub(super) use health::Failures;
use sqlx::migrate::Migrator;
use thiserror::Error;

use super::{Pool, Result, Store, StoreError};

const CONNECTIONS: u32 = 10;
const CHECK_TIMEOUT: Duration = Duration::from_secs(2);
/// The job queue has migrations of its own, and on SQLite they take sqlx's usual table.
const MIGRATIONS_TABLE: &str = "kibitz_migrations";

/// The database answers, but is not set up for Kibitz.
#[derive(Debug, Error)]
pub enum SetupError {
    #[error(
        "the database is behind a pooler in transaction or statement mode, where prepared statements and locks do not \
         last; set PgBouncer's pool_mode to session, or connect to Postgres directly"
    )]
    TransactionPooling,
    #[error(
        "the database role lacks a right ({0}). Migrations need CREATE on the database, for the schema apalis and the \
         extensions pgcrypto and hstore, and CREATE on the role's own schema. A server needs only USAGE on those schemas \
         and SELECT, INSERT, UPDATE and DELETE on their tables: have a stronger role run \
         `kibitz migrate --database-url URL --grant-to ROLE`"
    )]
    Rights(String),
    #[error("SQLite has no roles to grant rights to")]
    NoRoles,
}

impl From<SetupError> for StoreError {
    fn from(error: SetupError) -> Self {
        sqlx::Error::Configuration(error.into()).into()
    }
}

impl Store {
    fn unopened(url: &str) -> Result<Self> {
        let pool = if url.starts_with("postgres://") || url.starts_with("postgresql://") {
            Pool::Postgres(postgres::pool(url)?)
        } else if url.starts_with("sqlite:") {
            Pool::Sqlite(sqlite::pool(url)?)
        } else {
            return Err(StoreError::Scheme);
        };
        Ok(Self::new(pool))
    }

    /// Opens and migrates. A Postgres that cannot be reached is no error: [`Self::watch`] goes on trying.
    pub async fn open(url: &str) -> Result<Self> {
        let store = Self::unopened(url)?;
        match store.prepare().await {
            Ok(()) => store.available.store(true, Relaxed),
            Err(error) if error.is_unreachable() => tracing::warn!(%error, "starting without the database"),
            Err(error) => return Err(error),
        }
        Ok(store)
    }

    /// Only runs the migrations, and gives `role` the rights that a server needs.
    pub async fn migrate(url: &str, role: Option<&str>) -> Result<()> {
        let store = Self::unopened(url)?;
        match (&store.pool, role) {
            (Pool::Sqlite(_), Some(_)) => return Err(SetupError::NoRoles.into()),
            (Pool::Postgres(pool), Some(role)) => {
                store.prepare().await?;
                postgres::grant(pool, role).await?;
            }
            (_, None) => store.prepare().await?,
        }
        on_pool!(store, |pool| pool.close().await);
        Ok(())
    }

    async fn prepare(&self) -> Result<()> {
        match &self.pool {
            Pool::Postgres(pool) => postgres::prepare(pool).await,
            Pool::Sqlite(pool) => sqlite::prepare(pool).await,
        }
    }
}

/// An older replica must start against a newer one's migrations.
fn tolerant(mut migrator: Migrator) -> Migrator {
    migrator.set_ignore_missing(true);
    migrator
}

fn own(mut migrator: Migrator) -> Migrator {
    migrator.dangerous_set_table_name(MIGRATIONS_TABLE);
    tolerant(migrator)
}
