//! Opening, migrating and watching the database.

use std::{
    fs::{self, File},
    path::Path,
    str::FromStr,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use sqlx::{
    ConnectOptions, Connection,
    migrate::Migrator,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::time::{sleep, timeout};

use super::{PATIENCE, Pool, Result, Store, StoreError};

const CONNECTIONS: u32 = 10;
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const CHECK_PATIENCE: Duration = Duration::from_secs(2);
/// The job queue has migrations of its own, and on SQLite they take sqlx's usual table.
const MIGRATIONS_TABLE: &str = "kibitz_migrations";

impl Store {
    /// Opens and migrates. A Postgres that cannot be reached is no error: [`Self::watch`] goes on trying.
    pub async fn open(url: &str) -> Result<Self> {
        let mut _turn = None;
        let pool = if url.starts_with("postgres://") || url.starts_with("postgresql://") {
            let options = PgConnectOptions::from_str(url)?.disable_statement_logging();
            Pool::Postgres(
                PgPoolOptions::new()
                    .max_connections(CONNECTIONS)
                    .acquire_timeout(PATIENCE)
                    .connect_lazy_with(options),
            )
        } else if url.starts_with("sqlite:") {
            let options = SqliteConnectOptions::from_str(url)?
                .create_if_missing(true)
                .journal_mode(SqliteJournalMode::Wal)
                .synchronous(SqliteSynchronous::Full)
                .busy_timeout(Duration::from_secs(30))
                .disable_statement_logging();
            let folder = Path::new(".").join(options.get_filename().parent().unwrap_or(Path::new("")));
            fs::create_dir_all(&folder).map_err(StoreError::Folder)?;
            _turn = await_turn(&folder);
            Pool::Sqlite(SqlitePoolOptions::new().max_connections(CONNECTIONS).connect_with(options).await?)
        } else {
            return Err(StoreError::Scheme);
        };
        let store = Self { pool, available: Arc::default() };
        match store.migrate().await {
            Ok(()) => store.available.store(true, Relaxed),
            Err(error) if is_passing(&error) => tracing::warn!(%error, "starting without the database"),
            Err(error) => return Err(error),
        }
        Ok(store)
    }

    async fn migrate(&self) -> Result<()> {
        // An older replica must start against a newer one's migrations.
        let tolerant = |mut migrator: Migrator| {
            migrator.set_ignore_missing(true);
            migrator
        };
        let own = |mut migrator: Migrator| {
            migrator.dangerous_set_table_name(MIGRATIONS_TABLE);
            tolerant(migrator)
        };
        match &self.pool {
            Pool::Postgres(pool) => {
                let options = pool.connect_options();
                let mut connection =
                    timeout(CHECK_PATIENCE, options.connect()).await.map_err(|_| StoreError::Away)??;
                // Each migrator holds an advisory lock, so replicas that start together take turns.
                for migrator in
                    [tolerant(PostgresStorage::migrations()), own(sqlx::migrate!("migrations/postgres"))]
                {
                    migrator.run_direct(None, &mut connection, false).await?;
                }
                Ok(connection.close().await?)
            }
            // apalis's own set-up is not used, because it turns off SQLite's durability.
            Pool::Sqlite(pool) => {
                tolerant(SqliteStorage::migrations()).run(pool).await?;
                Ok(own(sqlx::migrate!("migrations/sqlite")).run(pool).await?)
            }
        }
    }

    /// Keeps [`Self::is_available`] true to the facts, for ever.
    pub async fn watch(&self) {
        let mut migrated = self.is_available();
        loop {
            sleep(CHECK_INTERVAL).await;
            let outcome = if migrated { self.ping().await } else { self.migrate().await };
            migrated |= outcome.is_ok();
            metrics::gauge!("kibitz_database_up").set(f64::from(outcome.is_ok()));
            match (self.available.swap(outcome.is_ok(), Relaxed), outcome) {
                (true, Err(error)) => tracing::warn!(%error, "the database is away"),
                (false, Ok(())) => tracing::info!("the database is back"),
                (false, Err(error)) if !is_passing(&error) => {
                    tracing::error!(%error, "the database cannot be used")
                }
                _ => {}
            }
        }
    }

    async fn ping(&self) -> Result<()> {
        let ping = async { on_pool!(self, |pool| sqlx::query("SELECT 1").execute(pool).await.map(drop)) };
        Ok(timeout(CHECK_PATIENCE, ping).await.map_err(|_| StoreError::Away)??)
    }
}

/// sqlx takes no lock for SQLite's migrations, so servers that start together lock the folder, where the system can.
fn await_turn(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

/// Whether waiting may help, as it does not with a wrong password or database name.
fn is_passing(error: &StoreError) -> bool {
    match error {
        StoreError::Away | StoreError::Database(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut) => true,
        // Starting up, shutting down, or out of connections.
        StoreError::Database(sqlx::Error::Database(error)) => {
            error.code().is_some_and(|code| code.starts_with("57P") || code == "53300")
        }
        _ => false,
    }
}
