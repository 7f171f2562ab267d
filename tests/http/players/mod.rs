//! The routes under `/v1/players`.

mod access;
mod exercises;
mod history;
mod profiles;
mod progress;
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
