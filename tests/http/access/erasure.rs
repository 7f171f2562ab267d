//! An erased player is gone: for their tokens, and from the database's files.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const KEY: [&str; 2] = ["--api-keys", "key"];

#[test]
fn a_token_ends_with_its_player_whoever_gets_the_id() {
    on_both_databases(|database| {
        let [app, replica] = [(); 2].map(|()| TestApp::on(&database.url, &KEY));
        let put = |name| app.call("key", "PUT", "/v1/players/7", json!({"names": [name]})).ok();
        let read =
            |token: &str, rest| replica.call(token, "GET", &format!("/v1/players/7{rest}"), Value::Null);
        put("Ann");
        let anns = app.token("key", json!({"player": "7", "positions": true}));
        put("Ann Lee");
        read(&anns, "").ok();
        assert_eq!(app.call("key", "DELETE", "/v1/players/7", Value::Null).status, 204);
        read(&anns, "").problem(401, "unauthorized");

        put("Bob");
        for rest in ["", "/games", "/report", "/exercises", "/openings?side=white"] {
            assert!(read(&anns, rest).problem(401, "unauthorized").contains("erased"), "{rest}");
        }
        let spar = json!({"moves": [], "player": "7", "rating": 1_500});
        replica.call(&anns, "POST", "/v1/play", spar).problem(401, "unauthorized");
        eventually(|| replica.call(&anns, "GET", "/v1/models", Value::Null).status == 401);
        assert_eq!(read(&app.token("key", json!({"player": "7"})), "").ok()["names"], json!(["Bob"]));
    });
}

/// The SQLite file, its log and its index.
fn files(database: &Database) -> Vec<u8> {
    fs::read_dir(database.folder.path())
        .unwrap()
        .flat_map(|entry| fs::read(entry.unwrap().path()).unwrap())
        .collect()
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// Records are compressed, so a name is not always there in plain. This gives the start of each record as it is stored.
fn stored_records(database: &Database, columns: &[(&str, &str)]) -> Vec<Vec<u8>> {
    let read = |(table, column): &(&str, &str)| {
        database.texts(&format!("SELECT hex(substr({column}, 1, 60)) FROM {table}"))
    };
    columns.iter().flat_map(read).map(|record| hex::decode(record).unwrap()).collect()
}

#[test]
fn sqlites_files_keep_nothing_of_an_erased_player() {
    let database = Database::sqlite();
    let (app, player) = (TestApp::on(&database.url, &[]), "/v1/players/student-4711");
    app.send("PUT", player, &[], r#"{"names": ["Zq Xylander"]}"#).ok();
    let games = distinct_games(3).replace("Student", "Zq Xylander");
    app.upload(&format!("{player}/games?nodes=2000&wait_ms=240000"), games).ok();
    let columns = [
        ("players", "profile"),
        ("player_games", "summary"),
        ("player_reviews", "review"),
        ("reviews", "players"),
        ("review_games", "source"),
        ("review_games", "result"),
    ];
    let (mut traces, before) = (stored_records(&database, &columns), files(&database));
    traces.extend([b"student-4711".to_vec(), b"Xylander".to_vec()]);
    // A record may be split between two pages.
    traces.retain(|trace| holds(&before, trace));
    assert!(traces.len() > 10 && holds(&before, b"student-4711"), "{}", traces.len());

    assert_eq!(app.send("DELETE", player, &[], "").status, 204);
    let after = files(&database);
    assert_eq!(traces.iter().filter(|trace| holds(&after, trace)).count(), 0);
    assert_eq!(database.query("SELECT COUNT(*) FROM pending_vacuums"), Some(0));
}

#[test]
fn sqlites_files_keep_nothing_of_an_erased_review() {
    let database = Database::sqlite();
    let app = TestApp::on(&database.url, &[]);
    let review = format!("/v1/reviews/{}", text(&app.review(SCHOLARS_MATE)["id"]));
    let traces = stored_records(&database, &[("review_games", "source"), ("review_games", "result")]);
    assert_eq!(app.send("DELETE", &review, &[], "").status, 204);
    let after = files(&database);
    assert!(traces.len() == 2 && !traces.iter().any(|trace| holds(&after, trace)));
}

#[test]
fn an_erasure_that_was_cut_off_before_its_vacuum_is_finished_at_the_next_start() {
    let database = Database::sqlite();
    TestApp::on(&database.url, &[])
        .send("PUT", "/v1/players/student-4711", &[], r#"{"names": ["Ann"]}"#)
        .ok();
    database.query("PRAGMA secure_delete = OFF; DELETE FROM players");
    assert!(holds(&files(&database), b"student-4711"));
    let _app = TestApp::on(&database.url, &[]);
    eventually(|| database.query("SELECT COUNT(*) FROM pending_vacuums") == Some(0));
    assert!(!holds(&files(&database), b"student-4711"));
}
