//! What people do to a channel's game, made safe against other replicas.

use twilight_model::application::command::{CommandOptionChoice, CommandOptionChoiceValue};

use super::{
    Bot, Reply, board,
    client::TOKEN_LIFE_MS,
    controls::{MAX_CHOICES, sorted_moves},
    interaction::Origin,
    table::{Action, Setup, Table, refusal},
    text,
};
use crate::{
    chess::Game,
    engines::Ability,
    service::Result,
    store::{Body, discord::ChannelRow, now_ms},
};

/// After so long without a sign of its players, a game may be replaced by anyone's.
const ABANDONED_AFTER_MS: i64 = 24 * 3_600_000;
/// A board is edited through its token only while there is time left for the bot's reply too.
const EDITABLE_FOR_MS: i64 = TOKEN_LIFE_MS - 60_000;
const REMEMBERED_INTERACTIONS: usize = 64;
/// Tries at a change that others keep getting ahead of.
const ATTEMPTS: usize = 5;

impl Bot {
    pub(super) async fn table(&self, channel: &str) -> Result<Option<Table>> {
        self.service.store.channel_game(channel).await?.map(|row| Table::read(&row.body)).transpose()
    }

    pub(super) async fn start_game(&self, origin: &Origin, setup: &Setup) -> Result<Reply> {
        for name in [&setup.model, &setup.versus].into_iter().flatten() {
            self.service.analysis.load_model(super::TENANT, name).await?;
        }
        let replace = |old: Option<Table>| {
            if old.is_some_and(|old| {
                old.ending().is_none() && now_ms() - old.record.active_at < ABANDONED_AFTER_MS
            }) {
                return Err(refusal("a game is going on in this channel; its players can /quit it"));
            }
            Table::new(setup, origin.user, origin.address.clone(), &self.service)
        };
        self.change(origin, replace).await
    }

    pub(super) async fn act(&self, origin: &Origin, action: &Action) -> Result<Reply> {
        let apply = |table: Option<Table>| {
            let mut table =
                table.ok_or_else(|| refusal("there is no game in this channel; /chess starts one"))?;
            if origin.control.is_some_and(|control| control.game != table.record.id) {
                return Err(refusal("that board is of an earlier game; /show shows the present one"));
            }
            // A move that was picked on a board which has fallen behind only brings that board up to date.
            let position = Game::hash_of(table.game.position());
            let is_behind = origin.control.is_some_and(|control| control.position != position);
            if !(is_behind && matches!(action, Action::Move(_))) {
                table.act(origin.user, action)?;
            }
            let is_editable = table.record.board.age_ms() < EDITABLE_FOR_MS;
            if origin.control.is_some() || matches!(action, Action::Show) || !is_editable {
                table.record.board = origin.address.clone();
            }
            Ok(table)
        };
        self.change(origin, apply).await
    }

    /// Stores what `apply` makes of the channel's game, and starts again if another change came first.
    async fn change(&self, origin: &Origin, apply: impl Fn(Option<Table>) -> Result<Table>) -> Result<Reply> {
        let store = &self.service.store;
        for _ in 0..ATTEMPTS {
            let row = store.channel_game(&origin.channel).await?;
            let old = row.as_ref().map(|row| Table::read(&row.body)).transpose()?;
            let mut handled = old.as_ref().map_or(Vec::new(), |old| old.record.handled.clone());
            if handled.contains(&origin.id.get()) {
                return Err(refusal("that has been done already"));
            }
            handled.insert(0, origin.id.get());
            handled.truncate(REMEMBERED_INTERACTIONS);
            let mut table = apply(old)?;
            table.record.handled = handled;

            let answers_with_board = table.record.board.token == origin.address.token;
            let row = ChannelRow {
                channel: origin.channel.clone(),
                revision: row.map_or(0, |row| row.revision) + 1,
                body: Body::new(&table.record),
                is_drawn: answers_with_board,
                due_at: (!answers_with_board || table.awaits_the_bot()).then(now_ms),
            };
            if store.put_channel_game(&row).await? {
                self.changes.notify_one();
                return Ok(if answers_with_board {
                    Reply::Board(board::draw(&table))
                } else {
                    Reply::Notice(text::message("Done. The board is above; /show brings it down."))
                });
            }
        }
        Err(refusal("the game kept changing; try again"))
    }

    /// The legal moves or the models that start with what has been typed.
    pub(super) async fn complete(&self, channel: &str, option: &str, typed: &str) -> Result<Reply> {
        let typed = typed.trim().to_lowercase();
        let fits = |name: &str| name.to_lowercase().starts_with(&typed);
        let names: Vec<String> = if option == "move" {
            let table = self.table(channel).await?.filter(|table| table.ending().is_none());
            let moves = table.map_or(Vec::new(), |table| sorted_moves(table.game.position()));
            moves.into_iter().filter(|text| fits(&text.san) || fits(&text.uci)).map(|text| text.san).collect()
        } else {
            let models =
                self.service.registry.models().filter(|model| model.abilities.contains(&Ability::Analyze));
            models.filter(|model| fits(model.name)).map(|model| model.name.to_owned()).collect()
        };
        let choice = |name: String| CommandOptionChoice {
            value: CommandOptionChoiceValue::String(name.clone()),
            name,
            name_localizations: None,
        };
        Ok(Reply::Choices(names.into_iter().take(MAX_CHOICES).map(choice).collect()))
    }
}
