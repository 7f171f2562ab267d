//! From what Discord sends to what is being asked.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use twilight_model::{
    application::interaction::{
        InteractionType,
        application_command::{CommandData, CommandOptionValue},
        message_component::MessageComponentInteractionData,
        modal::{ModalInteractionComponent, ModalInteractionData},
    },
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
                let data: MessageComponentInteractionData = read_data(self.data)?;
                read_control(&data.custom_id, data.values.into_iter().next())
            }
            InteractionType::ModalSubmit => {
                let data: ModalInteractionData = read_data(self.data)?;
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
            (name, CommandOptionValue::Focused(typed, _)) => {
                return Request::Complete { option: name.to_owned(), typed };
            }
            ("opponent", CommandOptionValue::User(user)) => {
                let resolved = command.resolved.as_ref().and_then(|resolved| resolved.users.get(&user));
                (setup.opponent, setup.opponent_is_bot) = (Some(user), resolved.is_some_and(|user| user.bot));
            }
            ("rating", CommandOptionValue::Integer(rating)) => setup.rating = Some(rating),
            ("model", CommandOptionValue::String(name)) => setup.model = Some(name),
            ("versus", CommandOptionValue::String(name)) => setup.versus = Some(name),
            ("color", CommandOptionValue::String(color)) => setup.color = Some(color),
            ("fen" | "pgn" | "move", CommandOptionValue::String(given)) => text = Some(given),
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

fn typed_text(component: &ModalInteractionComponent) -> Option<String> {
    match component {
        ModalInteractionComponent::TextInput(input) => Some(input.value.clone()),
        ModalInteractionComponent::Label(label) => typed_text(&label.component),
        _ => None,
    }
}
