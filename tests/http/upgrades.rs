//! What each release stored opens whole. The dumps were made by that release's own binary, and the JSON beside each
//! holds what it answered. Never write them again: add new ones.

use serde_json::{Value, json};

use crate::support::*;

/// Checks that `now` has all that `before` had. It may have gained fields.
#[track_caller]
fn assert_holds_all_of(now: &Value, before: &Value, place: &str) {
    match (now, before) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, old) in fields {
                assert_holds_all_of(&now[name], old, &format!("{place}.{name}"));
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                assert_holds_all_of(new, old, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, before, "{place}"),
    }
}

/// Loads the dump in `folder`, and returns the answers that go with it.
fn restore(database: &Database, folder: &str) -> Value {
    let engine = database.url.split(':').next().unwrap();
    std::fs::write(database.folder.path().join("kibitz.db"), "").unwrap();
    database.query(&String::from_utf8(fixture(&format!("{folder}/{engine}.sql"))).unwrap());
    serde_json::from_slice(&fixture(&format!("{folder}/{engine}.json"))).unwrap()
}

/// A finished review, and one whose server was killed.
#[test]
fn databases_of_the_first_release_open_whole() {
    on_both_databases(|database| {
        let before = restore(database, "stored-1");
        let app = TestApp::on(&database.url, &[]);
        let finished = format!("/v1/reviews/{}", text(&before["id"]));
        assert_holds_all_of(&app.get(&finished).ok(), &before, "review");
        assert!(app.get(&format!("{finished}/pgn")).text.contains("{ mine }"));
        assert_eq!(app.get(&format!("{finished}/puzzles")).ok()["puzzles"][0]["ply"], 7);
        let unfinished = &app.get("/v1/reviews").ok()["reviews"][0]["id"];
        let resumed = app.get(&format!("/v1/reviews/{}?wait_ms=240000", text(unfinished))).ok();
        assert_eq!(pluck(&resumed["games"][0]["moves"], "san"), json!(["d4", "d5"]));
    });
}

/// Ann's history, repertoires and attempted homework, the tenant's usage, and an upload of Bob's whose server was
/// killed. The answers lack their sentences, which are worded on reading.
#[test]
fn databases_of_the_second_release_open_whole() {
    on_both_databases(|database| {
        let before = restore(database, "stored-2");
        let app = TestApp::on(&database.url, &["--api-keys", "club:key"]);
        let get = |path: &str| app.call("key", "GET", path, Value::Null).ok();
        let answers = before["answers"].as_object().unwrap();
        assert!(answers.len() >= 10);
        answers.iter().for_each(|(path, answer)| assert_holds_all_of(&get(path), answer, path));

        let resumed = get(&format!("/v1/reviews/{}?wait_ms=240000", text(&before["queued"])));
        assert_eq!([&resumed["progress"]["done"], &get("/v1/players/bob")["games"]], [2, 2]);

        // The day may be today, and then it has grown.
        let usage = &get(&format!("/v1/usage?from={0}&to={0}", text(&before["usage"]["date"])))["days"][0];
        for count in ["requests", "games", "nodes"] {
            assert!(usage[count].as_u64().unwrap() >= before["usage"][count].as_u64().unwrap(), "{usage}");
        }

        // A second success is scheduled from the stored memory of the first.
        let exercises = items(&answers["/v1/players/ann/exercises"]["exercises"]);
        let solved = exercises.iter().find(|exercise| text(&exercise["fen"]).contains("2n2n2/4p2Q")).unwrap();
        let path = format!("/v1/players/ann/exercises/{}", text(&solved["id"]));
        let attempt = app.call("key", "POST", &format!("{path}/attempts"), json!({"moves": ["Qxf7#"]})).ok();
        assert_eq!((&attempt["result"], &get(&path)["attempts"]), (&json!("solved"), &json!(2)));
        assert_eq!(get("/readyz")["status"], "ok");
    });
}
