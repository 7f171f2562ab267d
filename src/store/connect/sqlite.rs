//! SQLite: its file and its migrations.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use apalis_sqlite::SqliteStorage;
use sqlx::{
    ConnectOptions, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{CONNECTIONS, own, tolerant};
use crate::store::{Result, StoreError};

pub fn pool(url: &str) -> Result<SqlitePool> {
    let options = SqliteConnectOptions::from_str(url)?
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // Without this, what is deleted stays in the file until its space is used again.
        .pragma("secure_delete", "ON")
        .busy_timeout(Duration::from_secs(30))
        .disable_statement_logging();
    Ok(SqlitePoolOptions::new().max_connections(CONNECTIONS).connect_lazy_with(options))
}

fn folder(pool: &SqlitePool) -> PathBuf {
    Path::new(".").join(pool.connect_options().get_filename().parent().unwrap_or(Path::new("")))
}

/// Creates the file, and runs the migrations that it lacks.
pub async fn prepare(pool: &SqlitePool) -> Result<()> {
    let folder = folder(pool);
    fs::create_dir_all(&folder).map_err(StoreError::Folder)?;
    // sqlx takes no lock for SQLite's migrations, so servers that start together lock the folder, where the system can.
    let _turn = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
    pool.acquire().await?;
    // apalis's own set-up is not used, because it turns off SQLite's durability.
    tolerant(SqliteStorage::migrations()).run(pool).await?;
    Ok(own(sqlx::migrate!("migrations/sqlite")).run(pool).await?)
}
