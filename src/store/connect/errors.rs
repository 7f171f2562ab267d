//! Telling an outage, which waiting ends, from an error, which it does not. Both databases say which by their codes.

use sqlx::{error::DatabaseError, migrate::MigrateError, postgres::PgDatabaseError, sqlite::SqliteError};

use crate::store::StoreError;

/// Postgres's codes, or their starts, for a failed connection, too many connections, and a server that is starting or
/// stopping. PgBouncer gives all its refusals a code of the first kind.
const POSTGRES_UNREACHABLE: [&str; 3] = ["08", "53300", "57P"];
/// A failed login, a missing database, a deadlock or another conflict, a lack of resources, a lock that timed out, a
/// cancelled statement, and a failure of the server's own system.
const POSTGRES_TRANSIENT: [&str; 7] = ["28", "3D", "40", "53", "55P03", "57", "58"];
/// A full disk, and a read-only server.
const POSTGRES_REFUSED_WRITE: [&str; 2] = ["53100", "25006"];

/// SQLite's `BUSY`, `LOCKED`, `NOMEM`, `READONLY`, `IOERR`, `FULL`, `CANTOPEN` and `PROTOCOL`.
const SQLITE_TRANSIENT: [i32; 8] = [5, 6, 7, 8, 10, 13, 14, 15];
/// `READONLY`, `FULL`, `IOERR_WRITE`, `IOERR_FSYNC` and `IOERR_SHMSIZE`.
const SQLITE_REFUSED_WRITE: [i32; 5] = [8, 13, 778, 1_034, 4_874];

impl StoreError {
    /// Whether the same statement may succeed later, without anyone changing the schema or the rights.
    pub fn is_transient(&self) -> bool {
        match self.driver() {
            Some(sqlx::Error::Database(_)) => {
                self.is_unreachable()
                    || self.is_refused_write()
                    || self.has_postgres_code(&POSTGRES_TRANSIENT)
                    // The low byte of an extended code is its primary code.
                    || self.sqlite_code().is_some_and(|code| SQLITE_TRANSIENT.contains(&(code & 0xff)))
            }
            Some(error) => {
                use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};
                matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed)
            }
            None => matches!(self, Self::Unavailable),
        }
    }

    /// Whether a server may start and wait for the database, as it may not with a wrong password, name or certificate.
    pub(super) fn is_unreachable(&self) -> bool {
        match self.driver() {
            // A certificate that is refused comes as invalid data.
            Some(sqlx::Error::Io(error)) => error.kind() != std::io::ErrorKind::InvalidData,
            Some(sqlx::Error::PoolTimedOut) => true,
            _ => matches!(self, Self::Unavailable) || self.has_postgres_code(&POSTGRES_UNREACHABLE),
        }
    }

    /// By our own limit, or by Postgres's `statement_timeout` or `lock_timeout`.
    pub(in crate::store) fn is_timeout(&self) -> bool {
        matches!(self, Self::Unavailable) || self.has_postgres_code(&["57014", "55P03"])
    }

    pub(super) fn is_refused_write(&self) -> bool {
        self.has_postgres_code(&POSTGRES_REFUSED_WRITE)
            || self.sqlite_code().is_some_and(|code| SQLITE_REFUSED_WRITE.contains(&code))
    }

    pub(super) fn postgres(&self) -> Option<&PgDatabaseError> {
        self.driver()?.as_database_error()?.try_downcast_ref()
    }

    fn has_postgres_code(&self, starts: &[&str]) -> bool {
        self.postgres().is_some_and(|error| starts.iter().any(|start| error.code().starts_with(start)))
    }

    fn sqlite_code(&self) -> Option<i32> {
        self.driver()?.as_database_error()?.try_downcast_ref::<SqliteError>()?.code()?.parse().ok()
    }

    fn driver(&self) -> Option<&sqlx::Error> {
        match self {
            Self::Database(error)
            | Self::Migration(MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _)) => {
                Some(error)
            }
            _ => None,
        }
    }
}
