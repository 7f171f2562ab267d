//! The slash commands, as Discord's API takes them for registration.

use serde_json::{Value, json};
use twilight_model::application::command::{CommandOptionType as Kind, CommandType};

use crate::nets::human::RATINGS;

/// The most that Discord lets an option hold.
const MAX_PGN_CHARS: u16 = 6_000;

fn command(name: &str, description: &str, options: &[Value]) -> Value {
    json!({"type": CommandType::ChatInput, "name": name, "description": description, "options": options})
}

fn option(kind: Kind, name: &str, description: &str, more: &[(&str, Value)]) -> Value {
    let mut option = json!({"type": kind, "name": name, "description": description});
    more.iter().for_each(|(field, value)| option[field] = value.clone());
    option
}

pub fn commands() -> Value {
    let required = || ("required", true.into());
    let completed = || ("autocomplete", true.into());
    let ratings = [("min_value", json!(RATINGS.start())), ("max_value", json!(RATINGS.end()))];
    let colors = ["white", "black", "random"].map(|color| json!({"name": color, "value": color}));
    let game = [
        option(Kind::User, "opponent", "Play this person", &[]),
        option(Kind::Integer, "rating", "Play the bot as a person of this Lichess rapid rating", &ratings),
        option(Kind::String, "model", "Play this model at full strength", &[completed()]),
        option(Kind::String, "versus", "Watch `model` play White against this model", &[completed()]),
        option(Kind::String, "color", "Your side; white by default", &[("choices", json!(colors))]),
        option(Kind::String, "fen", "Start from this position", &[]),
    ];
    let played = option(Kind::String, "move", "Such as e4, Nf3, O-O or e7e8q", &[required(), completed()]);
    let fen = option(Kind::String, "fen", "The position", &[required()]);
    let pgn = option(
        Kind::String,
        "pgn",
        "One game; this channel's by default",
        &[("max_length", MAX_PGN_CHARS.into())],
    );
    json!([
        command("chess", "Start a game in this channel", &game),
        command("move", "Make a move in this channel's game", &[played]),
        command("undo", "Take back your last move", &[]),
        command("reset", "Start this channel's game again", &[]),
        command("show", "Bring the board down to a new message", &[]),
        command("quit", "End this channel's game", &[]),
        command("analyse", "Find the best moves in a position", &[fen]),
        command("review", "Find and explain the mistakes in a game", &[pgn]),
    ])
}
