use std::env;

use anyhow::{Context, Result};

use crate::store::Store;

#[derive(clap::Args)]
pub struct DatabaseOptions {
    /// postgres://... or sqlite://PATH; else DATABASE_URL, else a SQLite file in the user's data folder
    #[arg(long, env = "KIBITZ_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

impl DatabaseOptions {
    pub fn url(self) -> Result<String> {
        let given = [self.database_url, env::var("DATABASE_URL").ok()];
        if let Some(url) = given.into_iter().flatten().find(|url| !url.is_empty()) {
            return Ok(url);
        }
        let folder =
            dirs::data_dir().context("there is no data folder for this user; give --database-url")?;
        let path = folder.join("kibitz").join("kibitz.db");
        tracing::info!("the database is {}", path.display());
        Ok(format!("sqlite://{}", path.display().to_string().replace('%', "%25").replace('?', "%3F")))
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    database: DatabaseOptions,
    /// The Postgres role that servers connect as; it is given the rights that they need
    #[arg(long, value_name = "ROLE")]
    grant_to: Option<String>,
}

pub async fn run(options: Options) -> Result<()> {
    Store::migrate(&options.database.url()?, options.grant_to.as_deref())
        .await
        .context("cannot migrate the database")?;
    eprintln!("the database is up to date");
    Ok(())
}
