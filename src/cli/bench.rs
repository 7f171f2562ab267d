use anyhow::Result;

use crate::lab::bench::{self, Suite};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// `speed` by default
    #[command(subcommand)]
    suite: Option<Suite>,
}

pub fn run(options: &Options) -> Result<()> {
    bench::run(options.suite.as_ref())
}
