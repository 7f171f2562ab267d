//! `UPDATE_EXAMPLES=1 cargo test openapi` records the responses to the example requests afresh.

use std::{cmp::Reverse, fs};

use serde_json::{Value, json};

use crate::support::*;

const EXAMPLES: &str = "../../src/api/examples.json";
const KEY: &str = "example-key";
const PGN: &str = "application/x-chess-pgn";
/// Lists in an example are cut to this length.
const SHOWN: usize = 2;

#[test]
fn the_kept_document_is_current() {
    let kept = fs::read_to_string(fixture_path("../../openapi/openapi.json")).unwrap();
    assert!(kept == succeeds(kibitz().arg("openapi")), "run: cargo run -- openapi > openapi/openapi.json");
    assert_eq!(TestApp::start(&[]).get("/openapi.json").ok(), serde_json::from_str::<Value>(&kept).unwrap());
}

fn shorten(value: &mut Value) {
    match value {
        Value::Array(list) => {
            list.truncate(if list.first().is_some_and(Value::is_object) { SHOWN } else { 3 * SHOWN });
            list.iter_mut().for_each(shorten);
        }
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}

/// Sends the example requests, with real ids in place of their stand-ins.
struct Examples {
    app: TestApp,
    examples: Value,
    /// Each with its `path` and `method` added. What deletes comes last, and a part before its whole.
    operations: Vec<Value>,
    ids: Vec<(String, String)>,
}

impl Examples {
    fn start() -> Self {
        let app = TestApp::start(&["--api-keys", KEY]);
        let (document, mut operations) = (app.get("/openapi.json").ok(), Vec::new());
        for (path, item) in document["paths"].as_object().unwrap() {
            for (method, operation) in item.as_object().unwrap() {
                let mut operation = operation.clone();
                (operation["path"], operation["method"]) = (json!(path), json!(method.to_uppercase()));
                operations.push(operation);
            }
        }
        operations.sort_by_key(|operation| {
            (operation["method"] == "DELETE", Reverse(text(&operation["path"]).len()))
        });
        let examples = serde_json::from_slice(&fs::read(fixture_path(EXAMPLES)).unwrap()).unwrap();
        let mut all = Self { app, examples, operations, ids: Vec::new() };
        let [review, _, upload, _, games, exercises] = [
            "create_review",
            "put_player",
            "add_player_games",
            "put_repertoire",
            "list_player_games",
            "list_exercises",
        ]
        .map(|id| {
            all.send(all.operations.iter().find(|known| known["operationId"] == id).unwrap(), KEY).ok()
        });
        let real = [&review["id"], &games["games"][0]["id"], &exercises["exercises"][0]["id"], &upload["id"]];
        all.ids = ["0", "1", "2", "3"]
            .into_iter()
            .zip(real)
            .map(|(digit, id)| (digit.repeat(32), text(id).to_owned()))
            .collect();
        all
    }

    fn example(&self, operation: &Value) -> Value {
        let id = text(&operation["operationId"]);
        let example = self.examples.get(id).unwrap_or_else(|| panic!("{id} has no example")).to_string();
        serde_json::from_str(
            &self.ids.iter().fold(example, |text, (stand_in, id)| text.replace(stand_in, id)),
        )
        .unwrap()
    }

    fn url(&self, operation: &Value) -> String {
        let (mut path, mut query) =
            (text(&operation["path"]).to_owned(), form_urlencoded::Serializer::new(String::new()));
        for (name, value) in self.example(operation)["parameters"].as_object().into_iter().flatten() {
            let (place, value) =
                (format!("{{{name}}}"), value.as_str().map_or(value.to_string(), str::to_owned));
            if path.contains(&place) {
                path = path.replace(&place, &value);
            } else {
                query.append_pair(name, &value);
            }
        }
        format!("{path}?{}", query.finish())
    }

    fn send(&self, operation: &Value, key: &str) -> Reply {
        self.app.call(
            key,
            text(&operation["method"]),
            &self.url(operation),
            self.example(operation)["request"].take(),
        )
    }
}

#[test]
fn every_route_has_an_example_that_works() {
    let all = Examples::start();
    let mut recorded = all.examples.clone();
    for operation in &all.operations {
        let (id, reply) = (text(&operation["operationId"]), all.send(operation, KEY));
        assert_eq!(
            reply.status,
            if operation["method"] == "DELETE" { 204 } else { 200 },
            "{id}: {}",
            reply.text
        );
        let mut response = serde_json::from_str(&reply.text)
            .unwrap_or_else(|_| reply.text.chars().take(600).collect::<String>().into());
        let fields =
            |value: &Value| value.as_object().map(|fields| fields.keys().cloned().collect::<Vec<_>>());
        if std::env::var_os("UPDATE_EXAMPLES").is_none() {
            assert_eq!(fields(&response), fields(&recorded[id]["response"]), "{id}");
        } else if reply.status == 200 {
            shorten(&mut response);
            recorded[id]["response"] = response;
            fs::write(fixture_path(EXAMPLES), serde_json::to_string_pretty(&recorded).unwrap() + "\n")
                .unwrap();
        }
        if operation["requestBody"]["content"][PGN]["schema"]["format"] == "binary" {
            let pgn = &recorded[id]["request"]["pgn"];
            let headers = [("authorization", &*format!("Bearer {KEY}")), ("content-type", PGN)];
            let raw = all.app.send(text(&operation["method"]), &all.url(operation), &headers, text(pgn));
            assert!(raw.status < 300, "{id}: {}", raw.text);
        }
    }
}

#[test]
fn each_kind_of_token_opens_its_own_routes_and_no_others() {
    let all = Examples::start();
    let token = |request| text(&all.app.call(KEY, "POST", "/v1/tokens", request).ok()["token"]).to_owned();
    let [positions, review, player] =
        [json!({}), json!({"review": all.ids[0].1}), json!({"player": "ann"})].map(token);
    for operation in &all.operations {
        let (path, reads) = (text(&operation["path"]), operation["method"] == "GET");
        let is_open = !path.starts_with("/v1") && !path.starts_with("/api") || path == "/v1/board";
        let stored = ["reviews", "reports", "games", "tokens", "players", "groups", "usage"];
        for (key, opens) in [
            (&*positions, !stored.iter().any(|name| path.starts_with(&format!("/v1/{name}")))),
            (&review, path.starts_with("/v1/reviews/") && reads),
            (
                &player,
                path.starts_with("/v1/players/")
                    && (reads || path.ends_with("/attempts"))
                    && !path.ends_with("/preparation"),
            ),
            ("wrong", false),
        ] {
            let refusal = if key == "wrong" { 401 } else { 403 };
            let expected = if is_open || opens { 200 } else { refusal };
            assert_eq!(
                all.send(operation, key).status,
                expected,
                "{} {path} with {key}",
                operation["method"]
            );
        }
    }
    all.app.call(KEY, "PUT", "/v1/players/b.ob", json!({"names": ["Bob"]})).ok();
    all.app.call(&player, "GET", "/v1/players/b.ob", json!(null)).problem(404, "not_found");
    all.app.call(&token(json!({"player": "b.ob"})), "GET", "/v1/players/b.ob", json!(null)).ok();
    all.app.call(KEY, "POST", "/v1/tokens", json!({"player": "nobody"})).problem(404, "not_found");
}
