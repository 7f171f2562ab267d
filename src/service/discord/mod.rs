//! The Discord bot.

#[derive(Clone, Debug, clap::Args)]
pub struct DiscordOptions {}

pub fn commands() -> serde_json::Value {
    serde_json::json!([])
}
