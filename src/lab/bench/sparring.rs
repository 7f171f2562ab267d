//! Whether the sparring partner errs as much as the people whom it stands for.

use anyhow::Result;

#[derive(Debug, clap::Args)]
pub struct LossOptions {}

pub fn losses(_options: &LossOptions) -> Result<()> {
    Ok(())
}
