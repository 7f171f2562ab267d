//! From what Discord sends to what is being asked.

use std::collections::HashMap;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use twilight_model::{
    application::interaction::InteractionType,
    id::{
        Id,
        marker::{ApplicationMarker, ChannelMarker, InteractionMarker, UserMarker},
    },
};

use super::{
    client::Address,
    controls::Control,
    table::{Action, Setup, UserId},
};
use crate::{
    service::{Code, Error, Result},
    store::now_ms,
};

/// Only the parts that the bot reads, so that a change in any other cannot stop it.
#[derive(Deserialize)]
pub struct Interaction {
    #[serde(rename = "type")]
    pub(super) kind: InteractionType,
    id: Option<Id<InteractionMarker>>,
    application_id: Option<Id<ApplicationMarker>>,
    token: Option<String>,
    channel: Option<Named<ChannelMarker>>,
    channel_id: Option<Id<ChannelMarker>>,
    /// In a server; in a direct message there is `user` instead.
    member: Option<Member>,
    user: Option<Named<UserMarker>>,
    #[serde(default)]
    data: Value,
}

#[derive(Deserialize)]
#[serde(bound = "")]
struct Named<Marker> {
    id: Id<Marker>,
}

#[derive(Deserialize)]
struct Member {
    user: Named<UserMarker>,
}

#[derive(Deserialize)]
struct CommandData {
    name: String,
    #[serde(default)]
    options: Vec<CommandOption>,
    resolved: Option<Resolved>,
}

#[derive(Deserialize)]
struct CommandOption {
    name: String,
    #[serde(default)]
    value: Value,
    /// Whether the user is still typing it.
    #[serde(default)]
    focused: bool,
}

/// What Discord knows of the users that a command names.
#[derive(Deserialize)]
struct Resolved {
    #[serde(default)]
    users: HashMap<UserId, User>,
}

#[derive(Deserialize)]
struct User {
    #[serde(default)]
    bot: bool,
}

/// Of a button, a menu or a form.
#[derive(Deserialize)]
struct ControlData {
    custom_id: String,
    /// What was picked from a menu.
    #[serde(default)]
    values: Vec<String>,
    /// The fields of a form.
    #[serde(default)]
    components: Vec<Value>,
}

/// Who asks, where, and how to answer later.
#[derive(Clone)]
pub struct Origin {
    pub id: Id<InteractionMarker>,
    pub user: UserId,
    pub channel: String,
    pub address: Address,
    /// The control that was used on a board. `None` for a slash command.
    pub control: Option<Control>,
}

pub enum Request {
    Start(Setup),
    Act(Action),
    /// Open a form to type a move into.
    AskForMove(Control),
    /// Suggest values for an option of which so much has been typed.
    Complete {
        option: String,
        typed: String,
    },
    Analyse {
        fen: String,
    },
    Review {
        pgn: Option<String>,
    },
    /// From a registration or a message of another version.
    Unknown,
}

fn missing(field: &str) -> Error {
    Error::new(Code::InvalidValue, format!("the interaction has no {field}"))
}

fn read_data<T: DeserializeOwned>(data: Value) -> Result<T> {
    serde_json::from_value(data).map_err(|error| Error::new(Code::InvalidValue, format!("data: {error}")))
}

impl Interaction {
    pub(super) fn read(self) -> Result<(Origin, Request)> {
        let (control, request) = match self.kind {
            InteractionType::ApplicationCommand | InteractionType::ApplicationCommandAutocomplete => {
                (None, read_command(&read_data(self.data)?))
            }
            InteractionType::MessageComponent => {
                let data: ControlData = read_data(self.data)?;
                read_control(&data.custom_id, data.values.into_iter().next())
            }
            InteractionType::ModalSubmit => {
                let data: ControlData = read_data(self.data)?;
                read_control(&data.custom_id, data.components.iter().find_map(typed_text))
            }
            _ => (None, Request::Unknown),
        };
        let user = self.member.map(|member| member.user).or(self.user);
        let channel = self.channel.map(|channel| channel.id).or(self.channel_id);
        let origin = Origin {
            id: self.id.ok_or_else(|| missing("id"))?,
            user: user.ok_or_else(|| missing("user"))?.id,
            channel: channel.ok_or_else(|| missing("channel"))?.to_string(),
            address: Address {
                application: self.application_id.ok_or_else(|| missing("application_id"))?,
                token: self.token.ok_or_else(|| missing("token"))?,
                issued_at: now_ms(),
            },
            control,
        };
        Ok((origin, request))
    }
}

fn read_command(command: &CommandData) -> Request {
    let (mut setup, mut text) = (Setup::default(), None);
    for option in &command.options {
        match (option.name.as_str(), option.value.clone()) {
            (name, typed) if option.focused => {
                let typed = typed.as_str().map_or_else(|| typed.to_string(), str::to_owned);
                return Request::Complete { option: name.to_owned(), typed };
            }
            ("opponent", id) => {
                let Ok(user) = serde_json::from_value(id) else { return Request::Unknown };
                let resolved = command.resolved.as_ref().and_then(|resolved| resolved.users.get(&user));
                (setup.opponent, setup.opponent_is_bot) = (Some(user), resolved.is_some_and(|user| user.bot));
            }
            ("rating", Value::Number(rating)) if rating.is_i64() => setup.rating = rating.as_i64(),
            ("model", Value::String(name)) => setup.model = Some(name),
            ("versus", Value::String(name)) => setup.versus = Some(name),
            ("color", Value::String(color)) => setup.color = Some(color),
            ("fen" | "pgn" | "move", Value::String(given)) => text = Some(given),
            _ => return Request::Unknown,
        }
    }
    match (command.name.as_str(), text) {
        ("chess", fen) => Request::Start(Setup { fen, ..setup }),
        ("move", Some(text)) => Request::Act(Action::Move(text)),
        ("undo", _) => Request::Act(Action::Undo),
        ("reset", _) => Request::Act(Action::Reset),
        ("show", _) => Request::Act(Action::Show),
        ("quit", _) => Request::Act(Action::Quit),
        ("analyse", Some(fen)) => Request::Analyse { fen },
        ("review", pgn) => Request::Review { pgn },
        _ => Request::Unknown,
    }
}

/// `value` is what was picked or typed.
fn read_control(custom_id: &str, value: Option<String>) -> (Option<Control>, Request) {
    let control = Control::read(custom_id);
    let request =
        control.map(|control| control.action(value).map_or(Request::AskForMove(control), Request::Act));
    (control, request.unwrap_or(Request::Unknown))
}

/// A text field stands in a label, or in a row as in older forms.
fn typed_text(component: &Value) -> Option<String> {
    let fields = [component, &component["component"], &component["components"][0]];
    fields.into_iter().find_map(|field| field["value"].as_str()).map(str::to_owned)
}
