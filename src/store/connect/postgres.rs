//! Postgres: its connections, its migrations and the rights that they need.

use std::{str::FromStr, time::Duration};

use apalis_postgres::PostgresStorage;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool, Row,
    migrate::{Migrate, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::time::timeout;

use super::{CHECK_TIMEOUT, CONNECTIONS, SetupError, own, tolerant};
use crate::store::{QUERY_TIMEOUT, Result, StoreError};

const INSUFFICIENT_PRIVILEGE: &str = "42501";
const UNDEFINED_TABLE: &str = "42P01";
/// Has the server notice within half a minute that a replica has vanished, and so release its locks.
const KEEPALIVE: &str =
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";
/// For a connection that is about to be used.
const IDLE_TIMEOUT: Duration = Duration::from_secs(2);

pub fn pool(url: &str) -> Result<PgPool> {
    // PgBouncer refuses `extra_float_digits`, which has changed nothing since Postgres 12.
    let options = PgConnectOptions::from_str(url)?.extra_float_digits(None).disable_statement_logging();
    // sqlx sets no TCP keepalive, and would wait for ever on a connection that a failover has left hanging.
    Ok(PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(QUERY_TIMEOUT)
        .test_before_acquire(false)
        .after_connect(|connection, _| {
            Box::pin(async { sqlx::raw_sql(KEEPALIVE).execute(connection).await.map(drop) })
        })
        .before_acquire(|connection, _| Box::pin(answers(connection, IDLE_TIMEOUT)))
        .after_release(|connection, _| Box::pin(answers(connection, QUERY_TIMEOUT)))
        .connect_lazy_with(options))
}

/// An error makes the pool drop the connection without a word, where `Ok(false)` would wait to say goodbye.
async fn answers(connection: &mut PgConnection, limit: Duration) -> sqlx::Result<bool> {
    let silent = |_| sqlx::Error::Io(std::io::ErrorKind::TimedOut.into());
    timeout(limit, connection.ping()).await.map_err(silent)?.map(|()| true)
}

async fn connect(pool: &PgPool) -> Result<PgConnection> {
    Ok(timeout(CHECK_TIMEOUT, pool.connect_options().connect())
        .await
        .map_err(|_| StoreError::Unavailable)??)
}

fn migrators() -> [Migrator; 2] {
    [tolerant(PostgresStorage::migrations()), own(sqlx::migrate!("migrations/postgres"))]
}

/// Checks that the database can be used, and runs the migrations that it lacks.
pub async fn prepare(pool: &PgPool) -> Result<()> {
    let mut connection = connect(pool).await?;
    timeout(QUERY_TIMEOUT, refuse_shared_sessions(&mut connection, pool))
        .await
        .map_err(|_| StoreError::Unavailable)??;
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

/// The tables that a server reads and writes. Kibitz's may share a schema with the site's, so the migrations mark each
/// with a comment.
macro_rules! own_tables {
    () => {
        "SELECT oid::regclass::text AS name FROM pg_class WHERE relkind = 'r' AND (
            relnamespace = current_schema()::regnamespace AND obj_description(oid, 'pg_class') = 'Kibitz'
            OR oid IN ('apalis.jobs'::regclass, 'apalis.workers'::regclass))"
    };
}

async fn check_rights(connection: &mut PgConnection) -> Result<()> {
    let lacking = concat!(
        "SELECT 'no ' || wanted || ' on the table ' || name FROM (",
        own_tables!(),
        ") own, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) wanted WHERE NOT has_table_privilege(name, wanted)"
    );
    let first: Option<String> = sqlx::query_scalar(lacking).fetch_optional(connection).await?;
    first.map_or(Ok(()), |right| Err(SetupError::Rights(right).into()))
}

/// Gives `role` all that a server needs, once the migrations have run.
pub async fn grant(pool: &PgPool, role: &str) -> Result<()> {
    let statements = "SELECT format('GRANT USAGE ON SCHEMA apalis, %1$I TO %2$I;
        GRANT SELECT, INSERT, UPDATE, DELETE ON %3$s TO %2$I', current_schema(), $1::text, $2::text)";
    let mut tables: Vec<String> = sqlx::query_scalar(own_tables!()).fetch_all(pool).await?;
    tables.extend(migrators().map(|migrator| migrator.table_name.into_owned()));
    let statements: String =
        sqlx::query_scalar(statements).bind(role).bind(tables.join(", ")).fetch_one(pool).await?;
    Ok(sqlx::raw_sql(AssertSqlSafe(statements)).execute(pool).await.map(drop)?)
}
