//! A transaction on either database, so that the steps of one change can be functions of their own.

use crate::store::{Pool, Result, Store};

/// Dropping it rolls it back.
pub(super) enum Transaction {
    Postgres(sqlx::Transaction<'static, sqlx::Postgres>),
    Sqlite(sqlx::Transaction<'static, sqlx::Sqlite>),
}

/// Runs the same statements on whichever connection the transaction has.
macro_rules! on_connection {
    ($transaction:expr, |$connection:ident| $body:expr) => {
        match $transaction {
            $crate::store::players::Transaction::Postgres(transaction) => {
                let $connection = &mut **transaction;
                $body
            }
            $crate::store::players::Transaction::Sqlite(transaction) => {
                let $connection = &mut **transaction;
                $body
            }
        }
    };
}

/// Runs a statement with these values for `$1` and up, and gives the number of rows that it changed.
macro_rules! execute {
    ($transaction:expr, $sql:expr $(, $value:expr)* $(,)?) => {
        on_connection!($transaction, |connection| {
            sqlx::query($sql)$(.bind($value))*.execute(connection).await?.rows_affected()
        })
    };
}

/// Gives all the rows of a query with these values for `$1` and up.
macro_rules! fetch {
    ($transaction:expr, $sql:expr $(, $value:expr)* $(,)?) => {
        on_connection!($transaction, |connection| sqlx::query_as($sql)$(.bind($value))*.fetch_all(connection).await?)
    };
}

impl Store {
    pub(super) async fn begin(&self) -> Result<Transaction> {
        Ok(match &self.pool {
            Pool::Postgres(pool) => Transaction::Postgres(pool.begin().await?),
            Pool::Sqlite(pool) => Transaction::Sqlite(pool.begin().await?),
        })
    }

    /// A transaction that holds the player's row, so that all who change their data take turns. `None` if the player
    /// has been erased.
    pub(super) async fn lock_player(&self, player: i64) -> Result<Option<Transaction>> {
        let mut transaction = self.begin().await?;
        Ok(transaction.lock(player).await?.then_some(transaction))
    }
}

impl Transaction {
    /// Holds the player's row. `false` if they have been erased.
    pub(super) async fn lock(&mut self, player: i64) -> Result<bool> {
        Ok(execute!(self, "UPDATE players SET games = games WHERE key = $1", player) > 0)
    }

    pub(super) async fn commit(self) -> Result<()> {
        match self {
            Self::Postgres(transaction) => Ok(transaction.commit().await?),
            Self::Sqlite(transaction) => Ok(transaction.commit().await?),
        }
    }
}
