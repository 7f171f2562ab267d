//! Postgres: its connections, its migrations and the rights that they need.

use std::{str::FromStr, time::Duration};

use apalis_postgres::PostgresStorage;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool, Row,
    migrate::{Migrate, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::time::timeout;

use super::{CHECK_PATIENCE, CONNECTIONS, SetupError, own, tolerant};
use crate::store::{PATIENCE, Result, StoreError};

const INSUFFICIENT_PRIVILEGE: &str = "42501";
const UNDEFINED_TABLE: &str = "42P01";
/// Has the server notice within half a minute that a replica has vanished, and so release its locks.
const KEEPALIVE: &str =
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";
/// For a connection that is about to be used.
const IDLE_PATIENCE: Duration = Duration::from_secs(2);

pub fn pool(url: &str) -> Result<PgPool> {
    // PgBouncer refuses `extra_float_digits`, which has changed nothing since Postgres 12.
    let options = PgConnectOptions::from_str(url)?.extra_float_digits(None).disable_statement_logging();
    // sqlx sets no TCP keepalive, and would wait for ever on a connection that a failover has left hanging.
    Ok(PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(|connection, _| {
            Box::pin(async { sqlx::raw_sql(KEEPALIVE).execute(connection).await.map(drop) })
        })
        .before_acquire(|connection, _| Box::pin(answers(connection, IDLE_PATIENCE)))
        .after_release(|connection, _| Box::pin(answers(connection, PATIENCE)))
        .connect_lazy_with(options))
}

/// An error makes the pool drop the connection without a word, where `Ok(false)` would wait to say goodbye.
async fn answers(connection: &mut PgConnection, patience: Duration) -> sqlx::Result<bool> {
    let silent = |_| sqlx::Error::Io(std::io::ErrorKind::TimedOut.into());
    timeout(patience, connection.ping()).await.map_err(silent)?.map(|()| true)
}

async fn connect(pool: &PgPool) -> Result<PgConnection> {
    Ok(timeout(CHECK_PATIENCE, pool.connect_options().connect()).await.map_err(|_| StoreError::Away)??)
}

fn migrators() -> [Migrator; 2] {
    [tolerant(PostgresStorage::migrations()), own(sqlx::migrate!("migrations/postgres"))]
}

/// Checks that the database can be used, and runs the migrations that it lacks.
pub async fn prepare(pool: &PgPool) -> Result<()> {
    let mut connection = connect(pool).await?;
    timeout(PATIENCE, refuse_shared_sessions(&mut connection, pool))
        .await
        .map_err(|_| StoreError::Away)??;
    let migrate = async {
        // A migrator needs the right to create things even when it has nothing to do, so it runs only when it has.
        // It holds an advisory lock, so replicas that start together take turns.
        for migrator in migrators() {
            if !is_applied(&migrator, &mut connection).await? {
                migrator.run_direct(None, &mut connection, false).await?;
            }
        }
        check_rights(&mut connection).await
    };
    migrate.await.map_err(name_missing_right)?;
    Ok(connection.close().await?)
}

fn name_missing_right(error: StoreError) -> StoreError {
    match error.postgres().filter(|error| error.code() == INSUFFICIENT_PRIVILEGE) {
        Some(refusal) => SetupError::Rights(refusal.message().to_owned()).into(),
        None => error,
    }
}

async fn is_applied(migrator: &Migrator, connection: &mut PgConnection) -> Result<bool> {
    let applied =
        match connection.list_applied_migrations(&migrator.table_name).await.map_err(StoreError::from) {
            Err(error) if error.postgres().is_some_and(|error| error.code() == UNDEFINED_TABLE) => {
                return Ok(false);
            }
            listed => listed?,
        };
    Ok(migrator.iter().filter(|wanted| !wanted.migration_type.is_down_migration()).all(|wanted| {
        applied.iter().any(|done| done.version == wanted.version && done.checksum == wanted.checksum)
    }))
}

/// Prepared statements and locks belong to a session. Behind a pooler in transaction mode, two connections in turn
/// are served by one process of the server, or one connection by two.
async fn refuse_shared_sessions(first: &mut PgConnection, pool: &PgPool) -> Result<()> {
    async fn process(connection: &mut PgConnection) -> Result<i32> {
        Ok(sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection).await?.try_get(0)?)
    }
    let firsts = [process(first).await?, process(first).await?];
    let mut second = connect(pool).await?;
    let seconds = [process(&mut second).await?, process(&mut second).await?];
    second.close().await?;
    if firsts[0] != firsts[1] || seconds[0] != seconds[1] || firsts[0] == seconds[0] {
        return Err(SetupError::TransactionPooling.into());
    }
    Ok(())
}

/// Kibitz's own tables and the queue's, which may share a schema with the site's.
fn tables() -> Vec<String> {
    let [queue, own] = migrators();
    let created = own.iter().flat_map(|migration| migration.sql.as_str().split("CREATE TABLE ").skip(1));
    let created = created.filter_map(|rest| rest.split([' ', '(']).next());
    created
        .chain(["apalis.jobs", "apalis.workers", &queue.table_name, &own.table_name])
        .map(str::to_owned)
        .collect()
}

async fn check_rights(connection: &mut PgConnection) -> Result<()> {
    let lacking = "SELECT 'no ' || wanted || ' on the table ' || name
        FROM unnest($1::text[]) name, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) wanted
        WHERE name NOT LIKE '%\\_migrations' AND NOT has_table_privilege(name, wanted)";
    let first: Option<String> = sqlx::query_scalar(lacking).bind(tables()).fetch_optional(connection).await?;
    first.map_or(Ok(()), |right| Err(SetupError::Rights(right).into()))
}

/// Gives `role` all that a server needs, once the migrations have run.
pub async fn grant(pool: &PgPool, role: &str) -> Result<()> {
    let statements = "SELECT format('GRANT USAGE ON SCHEMA apalis, %1$I TO %2$I;
        GRANT SELECT, INSERT, UPDATE, DELETE ON %3$s TO %2$I', current_schema(), $1::text, $2::text)";
    let statements: String =
        sqlx::query_scalar(statements).bind(role).bind(tables().join(", ")).fetch_one(pool).await?;
    Ok(sqlx::raw_sql(AssertSqlSafe(statements)).execute(pool).await.map(drop)?)
}
