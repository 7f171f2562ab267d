//! Discord, as far as the bot can tell: it signs interactions, keeps a channel's messages and checks their limits.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    time::{Instant, SystemTime, UNIX_EPOCH},
};

use axum::{
    Json, Router,
    extract::{Path, Request, State},
    http::StatusCode,
    middleware::map_request,
    routing::{patch, post},
};
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};
use twilight_model::{application::interaction::Interaction, http::interaction::InteractionResponse};

use crate::support::*;

const EPHEMERAL: u64 = 64;

#[derive(Default)]
pub struct Channel {
    /// What everyone sees, oldest first.
    pub messages: Vec<Value>,
    /// What one user alone was told.
    pub notices: Vec<String>,
    /// The message that each token edits.
    originals: HashMap<String, usize>,
    /// The answers to give to the next edits, in place of making them.
    pub refusals: VecDeque<(StatusCode, Value)>,
    pub edits: Vec<Instant>,
    interactions: u64,
}

type Shared = Arc<Mutex<Channel>>;

pub struct Discord {
    key: Ed25519KeyPair,
    pub url: String,
    channel: Shared,
    _server: tokio::runtime::Runtime,
}

async fn edit(state: State<Shared>, token: Path<String>, message: Json<Value>) -> (StatusCode, Json<Value>) {
    let mut channel = state.lock().unwrap();
    let Some(&index) = channel.originals.get(&token.0) else {
        return (StatusCode::NOT_FOUND, Json(json!({"message": "Unknown Webhook", "code": 10015})));
    };
    channel.edits.push(Instant::now());
    if let Some((status, body)) = channel.refusals.pop_front() {
        return (status, Json(body));
    }
    channel.messages[index] = message.0;
    (StatusCode::OK, Json(json!({})))
}

async fn block_other_agents(request: Request) -> Result<Request, StatusCode> {
    let agent = request.headers()["user-agent"].to_str().unwrap();
    let version = concat!(", ", env!("CARGO_PKG_VERSION"), ")");
    let is_bot = agent.starts_with("DiscordBot (https://") && agent.ends_with(version);
    if is_bot { Ok(request) } else { Err(StatusCode::FORBIDDEN) }
}

async fn follow_up(state: State<Shared>, message: Json<Value>) {
    state.lock().unwrap().notices.push(text(&message["content"]).to_owned());
}

pub fn controls(message: &Value) -> Vec<&Value> {
    let rows = message["components"].as_array().into_iter().flatten();
    rows.flat_map(|row| items(&row["components"])).collect()
}

#[track_caller]
fn check_limits(message: &Value) {
    assert!((1..=2_000).contains(&text(&message["content"]).encode_utf16().count()), "{message}");
    assert_eq!(message["allowed_mentions"], json!({"parse": []}));
    assert!(message["components"].as_array().is_none_or(|rows| rows.len() <= 5));
    let mut ids = HashSet::new();
    for control in controls(message) {
        assert!(text(&control["custom_id"]).len() <= 100 && ids.insert(text(&control["custom_id"])));
        assert!(control["options"].as_array().is_none_or(|options| (1..=25).contains(&options.len())));
    }
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

impl Discord {
    /// The same seed gives the same key.
    pub fn start(seed: u8) -> Self {
        let channel = Shared::default();
        let routes = Router::new()
            .route("/api/v10/webhooks/7/{token}/messages/@original", patch(edit))
            .route("/api/v10/webhooks/7/{token}", post(follow_up))
            .layer(map_request(block_other_agents))
            .with_state(channel.clone());
        let server =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/api/v10", listener.local_addr().unwrap());
        server.spawn(axum::serve(listener, routes).into_future());
        Self { key: Ed25519KeyPair::from_seed_unchecked(&[seed; 32]).unwrap(), url, channel, _server: server }
    }

    /// A replica that talks to this stand-in. It needs an API key for everything but Discord's requests.
    pub fn replica(&self, database: &Database) -> TestApp {
        let key = hex::encode(self.key.public_key());
        let flags = format!(
            "--discord-public-key {key} --discord-api-url {} --discord-movetime-ms 100 --max-review-nodes 3000 \
             --api-keys secret",
            self.url
        );
        TestApp::on(&database.url, &flags.split(' ').collect::<Vec<_>>())
    }

    pub fn channel(&self) -> MutexGuard<'_, Channel> {
        self.channel.lock().unwrap()
    }

    pub fn signature(&self, timestamp: u64, body: &str) -> String {
        hex::encode(self.key.sign(format!("{timestamp}{body}").as_bytes()))
    }

    pub fn send_signed(&self, app: &TestApp, timestamp: u64, body: &str) -> Reply {
        let (signature, timestamp) = (self.signature(timestamp, body), timestamp.to_string());
        let headers = [("x-signature-ed25519", &*signature), ("x-signature-timestamp", &*timestamp)];
        app.send("POST", "/discord/interactions", &headers, body)
    }

    pub fn interaction(&self, user: u64, kind: u8, data: Value) -> Value {
        let mut channel = self.channel();
        channel.interactions += 1;
        let user =
            json!({"id": user.to_string(), "username": "someone", "discriminator": "0", "avatar": null});
        let interaction = json!({
            "id": channel.interactions.to_string(), "token": format!("token-{}", channel.interactions),
            "application_id": "7", "type": kind, "data": data, "version": 1, "guild_id": "8",
            "channel": {"id": "9", "type": 0}, "attachment_size_limit": 0, "authorizing_integration_owners": {},
            "member": {"user": user, "roles": [], "deaf": false, "mute": false, "flags": 0},
        });
        serde_json::from_str::<Interaction>(&interaction.to_string()).unwrap();
        interaction
    }

    /// Sends it, and does to the channel what the response says. `on` is the message whose control was used.
    pub fn exchange(&self, app: &TestApp, interaction: &Value, on: Option<usize>) -> Value {
        // Held throughout, so that an edit cannot overtake the response.
        let mut channel = self.channel();
        let response = self.send_signed(app, now(), &interaction.to_string()).ok();
        serde_json::from_str::<InteractionResponse>(&response.to_string()).unwrap();
        let (data, token) = (&response["data"], text(&interaction["token"]).to_owned());
        match response["type"].as_u64().unwrap() {
            4 if data["flags"] == EPHEMERAL => {
                check_limits(data);
                channel.notices.push(text(&data["content"]).to_owned());
            }
            4 | 5 => {
                let index = channel.messages.len();
                channel.originals.insert(token, index);
                channel.messages.push(data.clone());
            }
            kind @ (6 | 7) => {
                channel.originals.insert(token, on.unwrap());
                if kind == 7 {
                    channel.messages[on.unwrap()] = data.clone();
                }
            }
            _ => {}
        }
        response
    }

    /// The data of a slash command. An `opponent` is a user.
    pub fn command_data(name: &str, options: Value) -> Value {
        let option = |(name, value): (&String, &Value)| {
            let kind = if name == "opponent" { 6 } else { 3 + u8::from(value.is_number()) };
            json!({"name": name, "type": kind, "value": value})
        };
        let options: Vec<_> = options.as_object().unwrap().iter().map(option).collect();
        json!({"id": "5", "type": 1, "name": name, "options": options})
    }

    pub fn command(&self, app: &TestApp, user: u64, name: &str, options: Value) -> Value {
        self.exchange(app, &self.interaction(user, 2, Self::command_data(name, options)), None)
    }

    /// Presses the button, or picks the menu's entry, that has this label on message `on`.
    pub fn press(&self, app: &TestApp, user: u64, on: usize, label: &str) -> Value {
        let message = self.channel().messages[on].clone();
        let data = |control: &Value| {
            let mut entries = control["options"].as_array().into_iter().flatten();
            let values = match entries.find(|entry| entry["label"] == label) {
                Some(entry) => vec![&entry["value"]],
                None => (control["label"] == label).then(Vec::new)?,
            };
            Some(
                json!({"custom_id": control["custom_id"], "component_type": control["type"], "values": values}),
            )
        };
        let data =
            controls(&message).into_iter().find_map(data).unwrap_or_else(|| panic!("{label} in {message}"));
        self.exchange(app, &self.interaction(user, 3, data), Some(on))
    }

    /// Opens the form for a move, and submits it.
    pub fn type_move(&self, app: &TestApp, user: u64, on: usize, typed: &str) {
        let form = self.press(app, user, on, "Type a move")["data"].take();
        let input = &form["components"][0]["component"];
        let input = json!({"type": 4, "id": 2, "custom_id": input["custom_id"], "value": typed});
        let data = json!({"custom_id": form["custom_id"], "components": [{"type": 18, "id": 1, "component": input}]});
        self.exchange(app, &self.interaction(user, 5, data), Some(on));
    }

    /// Waits until message `on` holds `part`, and returns its text.
    #[track_caller]
    pub fn shows(&self, on: usize, part: &str) -> String {
        let mut message = Value::Null;
        eventually(|| {
            message = self.channel().messages[on].clone();
            message["content"].as_str().is_some_and(|content| content.contains(part))
        });
        check_limits(&message);
        text(&message["content"]).to_owned()
    }

    /// Waits until a user has been told `part`, and forgets it. A reply that had to be deferred is in the channel.
    #[track_caller]
    pub fn tells(&self, part: &str) -> String {
        let mut told = None;
        eventually(|| {
            let mut channel = self.channel();
            let deferred = channel
                .messages
                .pop_if(|last| last["content"].as_str().is_some_and(|last| last.contains(part)));
            told = deferred
                .map(|message| text(&message["content"]).to_owned())
                .or_else(|| channel.notices.pop());
            told.is_some()
        });
        let told = told.unwrap();
        assert!(told.contains(part), "{part} in {told}");
        told
    }
}
