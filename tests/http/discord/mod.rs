//! The Discord bot, against a stand-in for Discord.

mod games;
mod stand_in;

use std::time::Duration;

use axum::http::StatusCode;
use serde_json::{Value, json};
use stand_in::{Discord, now};
use twilight_model::application::command::CommandOption;

use crate::support::*;

const ALICE: u64 = 11;
const BOB: u64 = 12;
const ONLOOKER: u64 = 13;

#[test]
fn only_fresh_requests_that_discord_signed_are_obeyed() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    let ping = r#"{"type": 1}"#;
    assert_eq!(discord.send_signed(&app, now(), ping).ok()["type"], 1);

    let start = discord.interaction(ALICE, 2, Discord::command_data("chess", json!({}))).to_string();
    Discord::start(2).send_signed(&app, now(), &start).problem(401, "unauthorized");
    for timestamp in [now() - 600, now() + 600] {
        assert!(
            discord.send_signed(&app, timestamp, &start).problem(401, "unauthorized").contains("Timestamp")
        );
    }
    let time = now();
    let (of_the_ping, timestamp) = (discord.signature(time, ping), time.to_string());
    for signature in [of_the_ping.as_str(), "zz", ""] {
        let headers = [("x-signature-ed25519", signature), ("x-signature-timestamp", &timestamp)];
        app.send("POST", "/discord/interactions", &headers, &start).problem(401, "unauthorized");
    }
    app.send("POST", "/discord/interactions", &[], "{").problem(401, "unauthorized");
    discord.send_signed(&app, now(), "{").problem(400, "malformed_json");
    assert_eq!(database.query("SELECT COUNT(*) FROM discord_games"), Some(0));
}

#[test]
fn only_the_fields_that_the_bot_uses_need_to_be_there() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    let challenge = |user: Value| {
        let mut interaction =
            discord.interaction(ALICE, 2, Discord::command_data("chess", json!({"opponent": "12"})));
        // The member lacks `pending`, and the role is nothing that a client knows.
        interaction["data"]["resolved"] =
            json!({"users": {"12": user}, "members": {"12": {"roles": []}}, "roles": {"1": {}}});
        interaction["member"] = json!({"user": {"id": "11"}});
        discord.exchange(&app, &interaction, None);
    };
    challenge(json!({"id": "12", "bot": true}));
    discord.tells("bot");
    challenge(json!({"id": "12"}));
    discord.shows(0, "<@12>");
}

#[test]
fn the_endpoint_needs_a_good_key() {
    let discord = Discord::start(1);
    let api = ["--discord-api-url", &discord.url];
    TestApp::start(&api).post("/discord/interactions", json!({"type": 1})).problem(404, "not_found");
    let database = Database::sqlite();
    let serve = ["serve", "--listen", "127.0.0.1:0", "--database-url", &database.url];
    let with_key = |flags: &[&str]| {
        fails(kibitz().args(serve).args(api).args(flags).args(["--discord-public-key", "abcd"]))
    };
    let message = with_key(&["--api-keys", "secret"]);
    assert!(message.contains("64 hexadecimal digits"), "{message}");
    assert!(with_key(&[]).contains("will not serve Discord with no keys"));
}

#[test]
fn the_commands_keep_to_discords_rules() {
    let commands: Value = serde_json::from_str(&succeeds(kibitz().arg("discord-commands"))).unwrap();
    let names = ["chess", "move", "undo", "reset", "show", "quit", "analyse", "review"];
    assert_eq!(pluck(&commands, "name"), json!(names));
    for command in items(&commands) {
        let options: Vec<CommandOption> = serde_json::from_value(command["options"].clone()).unwrap();
        let descriptions = options.iter().map(|option| &*option.description);
        assert!(
            descriptions.chain([text(&command["description"])]).all(|text| (1..=100).contains(&text.len()))
        );
    }
}

#[test]
fn analyses_and_reviews_keep_users_text_harmless() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    discord.command(&app, ALICE, "analyse", json!({"fen": "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"}));
    discord.shows(0, "**#1** 1. Ra8#");

    // A slash command's option is one line.
    let pgn = SCHOLARS_MATE.replace("Student", "@everyone <@12> **https://a.example").replace('\n', " ");
    discord.command(&app, ALICE, "review", json!({"pgn": pgn}));
    let review = discord.shows(1, "**3... Nf6** (blunder)");
    assert!(review.contains("Teacher") && review.contains("everyone"), "{review}");
    assert!(["@everyone", "<@12>", "**https", "://"].iter().all(|part| !review.contains(part)), "{review}");

    discord.command(&app, ALICE, "review", json!({"pgn": "1. e4 e5 2. Ke3"}));
    discord.tells("Ke3");
    discord.command(&app, ALICE, "analyse", json!({"fen": "@here ".repeat(900)}));
    assert!(!discord.tells("Sorry").contains("@here"));
    discord.command(&app, ALICE, "dance", json!({}));
    discord.tells("does not know");
}

#[test]
fn an_edit_waits_as_long_as_a_429_asks_and_outlasts_a_server_error() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    discord.command(&app, ALICE, "chess", json!({"opponent": BOB.to_string()}));
    discord.shows(0, "White to move");
    let earlier = discord.channel().edits.len();
    let limited = (StatusCode::TOO_MANY_REQUESTS, json!({"retry_after": 2.5, "global": false}));
    discord.channel().refusals.extend([limited, (StatusCode::BAD_GATEWAY, json!({}))]);
    discord.command(&app, ALICE, "move", json!({"move": "e4"}));
    eventually(|| discord.channel().edits.len() > earlier);
    // A further change is no excuse to call sooner.
    std::thread::sleep(Duration::from_millis(500));
    discord.command(&app, BOB, "move", json!({"move": "e5"}));
    discord.shows(0, "1. e4 e5");
    let edits = discord.channel().edits.split_off(earlier);
    assert!(edits.len() >= 3 && edits[1] - edits[0] >= Duration::from_millis(2_500), "{edits:?}");
}

#[test]
fn menus_and_suggestions_keep_to_their_sizes() {
    let (discord, database) = (Discord::start(1), Database::sqlite());
    let app = discord.replica(&database);
    let with_218_moves = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
    discord.command(&app, ALICE, "chess", json!({"opponent": BOB.to_string(), "fen": with_218_moves}));
    discord.shows(0, "White to move");
    let suggestions = |command: &str, option: &str, typed: &str| {
        let mut data = Discord::command_data(command, json!({option: typed}));
        data["options"][0]["focused"] = true.into();
        let response = discord.exchange(&app, &discord.interaction(ALICE, 4, data), None);
        pluck(&response["data"]["choices"], "value")
    };
    assert_eq!(items(&suggestions("move", "move", "")).len(), 25);
    assert_eq!(suggestions("move", "move", "d2b2"), json!(["Qdxb2#"]));
    assert_eq!(suggestions("chess", "model", "cla"), json!(["classic"]));
    discord.type_move(&app, ALICE, 0, "d2b2");
    discord.shows(0, "Checkmate. White wins.");
}
