//! A database for one test. Each Postgres is a private server, so that a test may stop it.

use std::{
    env, fs,
    io::Write,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::PathBuf,
    process::Command,
    thread,
};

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

fn postgres_programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().join("bin"));
    debian.chain(env::split_paths(&env::var_os("PATH")?)).find(|folder| folder.join("initdb").exists())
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
        let Some(programs) = postgres_programs() else {
            assert!(env::var_os("REQUIRE_POSTGRES").is_none(), "Postgres is not installed");
            // Not `eprintln`, which the harness would swallow.
            _ = writeln!(
                std::io::stderr(),
                "left out, as Postgres is not installed: its part of {}",
                thread::current().name()?
            );
            return None;
        };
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
        let options = format!("-c listen_addresses='' -c fsync=off -k {}", self.folder.path().display());
        succeeds(self.program("pg_ctl").args(["start", "--wait", "--log=server.log", "-o", &options]));
    }

    /// As in a crash: nothing is shut down in order.
    pub fn stop(&self) {
        _ = self.program("pg_ctl").args(["stop", "--mode=immediate"]).output();
    }

    /// Runs statements, and returns the first column of the last row as a number.
    pub fn query(&self, sql: &str) -> Option<i64> {
        use sqlx::{Connection, Row};
        let sql = sqlx::raw_sql(sqlx::AssertSqlSafe(sql.to_owned()));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            if self.postgres.is_some() {
                let mut connection = sqlx::PgConnection::connect(&self.url).await.unwrap();
                sql.fetch_all(&mut connection).await.unwrap().last()?.try_get(0).ok()
            } else {
                let mut connection = sqlx::SqliteConnection::connect(&self.url).await.unwrap();
                sql.fetch_all(&mut connection).await.unwrap().last()?.try_get(0).ok()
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
