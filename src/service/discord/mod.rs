//! The Discord bot: it answers signed interactions, and plays the games that the database holds.

mod board;
mod client;
mod coaching;
mod commands;
mod controls;
mod games;
mod interaction;
mod signature;
mod table;
mod text;
mod worker;

use std::{sync::Arc, time::Duration};

use client::{Call, Client};
pub use commands::commands;
use interaction::{Interaction, Origin, Request};
use signature::PublicKey;
pub use signature::Signature;
use text::Message;
use tokio::sync::Notify;
use twilight_model::{
    application::{command::CommandOptionChoice, interaction::InteractionType},
    http::interaction::{InteractionResponse, InteractionResponseType as Kind},
};

use super::{Caller, Error, Result, Service};

/// The bot's searches take their turns, and are counted, as this tenant's.
const TENANT: &str = "discord";
const DISCORDS_API: &str = "https://discord.com/api/v10";
/// Discord waits three seconds, the journey both ways included. What takes longer than this is deferred.
const PROMPT: Duration = Duration::from_millis(1_500);

#[derive(Clone, Debug, clap::Args)]
pub struct DiscordOptions {
    /// The Discord application's public key, in hex; with it, /discord/interactions is served
    #[arg(long, env = "KIBITZ_DISCORD_PUBLIC_KEY")]
    pub discord_public_key: Option<String>,
    /// The base URL of Discord's API [default: https://discord.com/api/v10]
    #[arg(long, env = "KIBITZ_DISCORD_API_URL")]
    discord_api_url: Option<String>,
    /// The time that the Discord bot takes over a move or an analysis
    #[arg(long, env = "KIBITZ_DISCORD_MOVETIME_MS", default_value_t = 1_000, value_parser = clap::value_parser!(u64).range(1..=60_000))]
    discord_movetime_ms: u64,
}

pub struct Bot {
    pub key: PublicKey,
    service: Arc<Service>,
    client: Client,
    move_time: Duration,
    /// Rung when this replica makes a game due, which spares it the wait for the next poll.
    changes: Notify,
}

enum Reply {
    /// The game's message, new or changed.
    Board(Message),
    /// For the user alone.
    Notice(Message),
    /// For the channel.
    Answer(Message),
    Form(Message),
    Choices(Vec<CommandOptionChoice>),
}

fn caller() -> Caller {
    Caller::new(TENANT)
}

fn response(kind: Kind, data: Option<Message>) -> InteractionResponse {
    InteractionResponse { kind, data }
}

impl Reply {
    fn into_response(self, origin: &Origin) -> InteractionResponse {
        let (kind, message) = match self {
            Self::Board(board) if origin.control.is_some() => (Kind::UpdateMessage, board),
            Self::Board(message) | Self::Answer(message) => (Kind::ChannelMessageWithSource, message),
            Self::Notice(notice) => (Kind::ChannelMessageWithSource, text::private(notice)),
            Self::Form(form) => (Kind::Modal, form),
            Self::Choices(choices) => (
                Kind::ApplicationCommandAutocompleteResult,
                Message { choices: Some(choices), ..Message::default() },
            ),
        };
        response(kind, Some(message))
    }
}

impl Bot {
    /// `None` without a key. The bot works until the service shuts down.
    pub fn start(service: &Arc<Service>, options: &DiscordOptions) -> anyhow::Result<Option<Arc<Self>>> {
        let [key, api] = [&options.discord_public_key, &options.discord_api_url]
            .map(|setting| setting.as_deref().map(str::trim).filter(|setting| !setting.is_empty()));
        let Some(key) = key else { return Ok(None) };
        let bot = Arc::new(Self {
            key: PublicKey::read(key)?,
            service: service.clone(),
            client: Client::new(api.unwrap_or(DISCORDS_API))?,
            move_time: Duration::from_millis(options.discord_movetime_ms.min(service.limits.max_movetime_ms)),
            changes: Notify::new(),
        });
        let worker = bot.clone();
        service.jobs.tasks.spawn(async move {
            let work = async { tokio::join!(worker.work(), worker.erase_old_games()) };
            worker.service.jobs.shutdown.run_until_cancelled(work).await;
        });
        Ok(Some(bot))
    }

    /// Always answers in time. What is not ready by then is sent when it is.
    pub async fn answer(self: &Arc<Self>, interaction: Interaction) -> Result<InteractionResponse> {
        if interaction.kind == InteractionType::Ping {
            return Ok(response(Kind::Pong, None));
        }
        let (origin, request) = interaction.read()?;
        let is_suggestion = matches!(request, Request::Complete { .. });
        let wait = if matches!(request, Request::Review { .. }) { PROMPT / 10 } else { PROMPT };
        let (bot, asker) = (self.clone(), origin.clone());
        let mut work = self.service.jobs.tasks.spawn(async move { bot.reply(&asker, request).await });
        let finished = tokio::time::timeout(wait, &mut work).await.ok();
        let reply = match finished.map(|joined| joined.map_err(Error::internal).flatten()) {
            Some(Ok(reply)) => reply,
            // Suggestions can be neither put off nor refused.
            _ if is_suggestion => Reply::Choices(Vec::new()),
            Some(Err(error)) => Reply::Notice(text::apology(&error)),
            None => {
                let kind = if origin.control.is_some() {
                    Kind::DeferredUpdateMessage
                } else {
                    Kind::DeferredChannelMessageWithSource
                };
                let bot = self.clone();
                self.service.jobs.tasks.spawn(async move {
                    let reply = work.await.map_err(Error::internal).flatten();
                    bot.send_late(
                        &origin,
                        reply.unwrap_or_else(|error| Reply::Notice(text::apology(&error))),
                    )
                    .await;
                });
                return Ok(response(kind, None));
            }
        };
        Ok(reply.into_response(&origin))
    }

    async fn reply(&self, origin: &Origin, request: Request) -> Result<Reply> {
        match request {
            Request::Start(setup) => self.start_game(origin, &setup).await,
            Request::Act(action) => self.act(origin, &action).await,
            Request::AskForMove(control) => Ok(Reply::Form(control.form())),
            Request::Complete { option, typed } => self.complete(&origin.channel, &option, &typed).await,
            Request::Analyse { fen } => self.analyse(&fen).await.map(Reply::Answer),
            Request::Review { pgn } => {
                let review =
                    self.service.jobs.shutdown.run_until_cancelled(self.review(&origin.channel, pgn));
                review.await.unwrap_or_else(|| Err(Error::shutting_down())).map(Reply::Answer)
            }
            Request::Unknown => Err(table::refusal("this version of Kibitz does not know that command")),
        }
    }

    async fn send_late(&self, origin: &Origin, reply: Reply) {
        let (call, message) = match reply {
            // The worker draws whatever the game has become by then.
            Reply::Board(_) if self.redraw(&origin.channel).await.is_ok() => return,
            // Under a board, the original message is the board itself.
            Reply::Notice(notice) if origin.control.is_some() => (Call::FollowUp, text::private(notice)),
            Reply::Board(message) | Reply::Notice(message) | Reply::Answer(message) => {
                (Call::EditOriginal, message)
            }
            Reply::Form(_) | Reply::Choices(_) => return,
        };
        let last_chance = async {
            self.service.jobs.shutdown.cancelled().await;
            tokio::time::sleep(client::REQUEST_TIMEOUT).await;
        };
        tokio::select! {
            () = self.client.deliver(call, &origin.address, &message) => {}
            () = last_chance => {}
        }
    }

    async fn redraw(&self, channel: &str) -> Result<()> {
        self.service.store.redraw_channel_game(channel).await?;
        self.changes.notify_one();
        Ok(())
    }
}
