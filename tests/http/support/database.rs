//! A database for one test. Each Postgres is a private server, so that a test may stop it.

use std::{
    env, fs,
    io::Write,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::PathBuf,
    process::Command,
    thread,
};

use sqlx::{Connection, Decode, Row, Sqlite, Type};
use tempfile::TempDir;

use super::succeeds;

pub struct Database {
    pub url: String,
    pub folder: TempDir,
    postgres: Option<Postgres>,
}

struct Postgres {
    programs: PathBuf,
    /// Postgres will not run as root.
    user: Option<u32>,
}

/// In `folders`, or else on the `PATH`.
pub fn find_program(name: &str, folders: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    folders
        .into_iter()
        .chain(env::split_paths(&path))
        .map(|folder| folder.join(name))
        .find(|program| program.exists())
}

/// Says in the test's output that a part of it needs a program that is not installed.
pub fn left_out<T>(program: &str) -> Option<T> {
    assert!(env::var_os("REQUIRE_POSTGRES").is_none(), "{program} is not installed");
    // Not `eprintln`, which the harness would swallow.
    _ = writeln!(
        std::io::stderr(),
        "left out, as {program} is not installed: its part of {}",
        thread::current().name()?
    );
    None
}

fn postgres_programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    Some(find_program("initdb", debian.map(|entry| entry.path().join("bin")))?.parent()?.to_owned())
}

pub fn on_both_databases(test: impl Fn(&Database)) {
    test(&Database::sqlite());
    Database::postgres().iter().for_each(test);
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { url: format!("sqlite://{}/kibitz.db", folder.path().display()), folder, postgres: None }
    }

    /// `None` where Postgres is not installed, which the test's output then says.
    pub fn postgres() -> Option<Self> {
        let programs = postgres_programs().or_else(|| left_out("Postgres"))?;
        let folder = TempDir::new_in("/tmp").unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let user =
            is_root.then(|| succeeds(Command::new("id").args(["-u", "postgres"])).trim().parse().unwrap());
        std::os::unix::fs::chown(folder.path(), user, None).unwrap();
        let url = format!("postgres://kibitz@localhost/postgres?host={}", folder.path().display());
        let database = Self { url, folder, postgres: Some(Postgres { programs, user }) };
        succeeds(database.program("initdb").args([
            "--username=kibitz",
            "--auth=trust",
            "--no-sync",
            "--encoding=UTF8",
            "--no-locale",
        ]));
        database.start();
        Some(database)
    }

    pub fn program(&self, name: &str) -> Command {
        let Postgres { programs, user } = self.postgres.as_ref().unwrap();
        let mut command = Command::new(programs.join(name));
        command
            .current_dir(self.folder.path())
            .env("PGDATA", self.folder.path().join("data"))
            .env_remove("PGPORT");
        user.iter().for_each(|&user| _ = command.uid(user));
        command
    }

    pub fn start(&self) {
        self.start_with("");
    }

    pub fn start_with(&self, options: &str) {
        let options =
            format!("-c listen_addresses='' -c fsync=off -k {} {options}", self.folder.path().display());
        succeeds(self.program("pg_ctl").args(["start", "--wait", "--log=server.log", "-o", &options]));
    }

    /// As in a crash: nothing is shut down in order.
    pub fn stop(&self) {
        _ = self.program("pg_ctl").args(["stop", "--mode=immediate"]).output();
    }

    /// Runs statements, and returns the first column of the last row as a number.
    pub fn query(&self, sql: &str) -> Option<i64> {
        self.first_column(sql).pop()?
    }

    /// The first column of every row.
    pub fn texts(&self, sql: &str) -> Vec<String> {
        self.first_column(sql).into_iter().map(|text| text.expect("the column holds text")).collect()
    }

    fn first_column<T>(&self, sql: &str) -> Vec<Option<T>>
    where
        T: for<'r> Decode<'r, sqlx::Postgres>
            + for<'r> Decode<'r, Sqlite>
            + Type<sqlx::Postgres>
            + Type<Sqlite>,
    {
        let sql = sqlx::raw_sql(sqlx::AssertSqlSafe(sql.to_owned()));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            if self.postgres.is_some() {
                let mut connection = sqlx::PgConnection::connect(&self.url).await.unwrap();
                sql.fetch_all(&mut connection).await.unwrap().iter().map(|row| row.try_get(0).ok()).collect()
            } else {
                let mut connection = sqlx::SqliteConnection::connect(&self.url).await.unwrap();
                let rows = sql.fetch_all(&mut connection).await.unwrap();
                // Dropped, it would close on a thread of its own, while the test reads the files.
                connection.close().await.unwrap();
                rows.iter().map(|row| row.try_get(0).ok()).collect()
            }
        })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.postgres.is_some() {
            self.stop();
        }
    }
}
