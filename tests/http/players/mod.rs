//! The routes under `/v1/players`.

mod access;
mod corrections;
mod exercises;
mod export;
mod groups;
mod history;
mod homework;
mod preparation;
mod profiles;
mod progress;
mod releases;
mod repertoires;

use serde_json::{Value, json};

use crate::support::*;

const ANN: &str = "/v1/players/ann";
/// With Black, Ann walks into mate with the sixth ply.
const MATED: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#";
/// With White, Ann misses that mate with the seventh.
const MISSED_MATE: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qd1";
const CHEAP: [&str; 2] = ["--attempt-nodes", "20000"];

/// A rapid game on Lichess between Ann and Bob.
fn game(anns_side: &str, date: &str, moves: &str, result: &str) -> String {
    let (white, black) = if anns_side == "white" { ("Ann", "Bob") } else { ("Bob", "Ann") };
    format!(
        "[Site \"lichess.org\"]\n[Date \"{date}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[WhiteElo \"1400\"]\n\
        [BlackElo \"1400\"]\n[TimeControl \"600+0\"]\n[Result \"{result}\"]\n\n{moves} {result}\n\n"
    )
}

fn put(app: &TestApp, path: &str, body: Value) -> Reply {
    app.send("PUT", path, &[("content-type", "application/json")], body.to_string())
}

fn with_ann(app: TestApp) -> TestApp {
    put(&app, ANN, json!({"names": ["ann", "Ann Lee"]})).ok();
    app
}

fn add_games(app: &TestApp, pgn: &str) -> Value {
    app.upload(&format!("{ANN}/games?nodes=3000&wait_ms=240000"), pgn).ok()
}

fn get(app: &TestApp, rest: &str) -> Value {
    app.get(&format!("{ANN}{rest}")).ok()
}

fn put_repertoire(app: &TestApp, side: &str, pgn: &str) -> Reply {
    app.send("PUT", &format!("{ANN}/repertoires/{side}"), &[], pgn)
}

fn attempt(app: &TestApp, exercise: &Value, body: Value) -> Reply {
    app.post(&format!("{ANN}/exercises/{}/attempts", text(&exercise["id"])), body)
}

fn with_student(app: TestApp) -> TestApp {
    put(&app, ANN, json!({"names": ["Student"]})).ok();
    app
}

fn case(name: &str) -> String {
    String::from_utf8(fixture(&format!("history/{name}.pgn"))).unwrap()
}

fn patch(app: &TestApp, body: Value) -> Reply {
    app.send("PATCH", ANN, &[("content-type", "application/json")], body.to_string())
}

fn delete(app: &TestApp, rest: &str) -> Reply {
    app.send("DELETE", &format!("{ANN}{rest}"), &[], "")
}

fn refresh(app: &TestApp, query: &str) -> Value {
    app.send("POST", &format!("{ANN}/games/refresh?{query}&wait_ms=240000"), &[], "").ok()
}

/// The games of a review that were added, replaced, known and left out.
fn counts(review: &Value) -> [i64; 4] {
    ["added", "replaced", "known", "left_out"].map(|name| review["history"][name].as_i64().unwrap())
}
