//! One student's token beside the others'. The hostile work never ends, so no test here depends on speed.

use std::{io::Read, net::TcpStream};

use serde_json::{Value, json};

use crate::support::*;

const FOR_EVER: &str = "3600000";

/// With the players `ann` and `bob` in the tenant `club`.
fn start(flags: &[&str]) -> TestApp {
    let app = TestApp::start(&[&["--api-keys", "club:club,school:school", "--workers", "1"], flags].concat());
    for (id, name) in [("ann", "Student"), ("bob", "Teacher")] {
        app.call("club", "PUT", &format!("/v1/players/{id}"), json!({"names": [name]})).ok();
    }
    app
}

fn token_of(app: &TestApp, player: &str) -> String {
    app.token("club", json!({"player": player, "positions": true}))
}

fn status_of(stream: &mut TcpStream) -> u16 {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}

fn analyze(app: &TestApp, key: &str, limits: Value) -> Reply {
    let mut request = json!({"moves": [], "cache": false});
    request.as_object_mut().unwrap().extend(limits.as_object().unwrap().clone());
    app.call(key, "POST", "/v1/analyze", request)
}

#[test]
fn a_players_token_opens_the_position_routes_only_on_request() {
    let app = start(&[]);
    let (plain, wide) = (app.token("club", json!({"player": "ann"})), token_of(&app, "ann"));
    for player in ["ann", "bob"] {
        app.call(
            "club",
            "PUT",
            &format!("/v1/players/{player}/repertoires/black"),
            json!({"pgn": "1. d4 d5"}),
        )
        .ok();
    }
    for (path, request) in [
        ("/v1/analyze", json!({"moves": [], "depth": 1})),
        ("/v1/explain", json!({"moves": [], "move": "g4", "nodes": 500})),
        ("/v1/play", json!({"moves": [], "rating": 1_200, "player": "ann"})),
    ] {
        app.call(&wide, "POST", path, request.clone()).ok();
        app.call(&plain, "POST", path, request).problem(403, "forbidden");
    }
    app.call(&wide, "GET", "/v1/players/ann", Value::Null).ok();
    app.call(&wide, "GET", "/v1/players/bob", Value::Null).problem(404, "not_found");
    app.call(&wide, "POST", "/v1/play", json!({"moves": [], "player": "bob"})).problem(403, "forbidden");
    app.call(&wide, "POST", "/v1/tokens", json!({})).problem(403, "forbidden");
    app.call(&plain.replace("~false", "~true"), "GET", "/v1/models", Value::Null)
        .problem(401, "unauthorized");
    for request in [json!({"positions": false}), json!({"review": "0", "positions": true})] {
        app.call("club", "POST", "/v1/tokens", request).problem(422, "invalid_value");
    }
}

#[test]
fn a_token_that_loops_uses_up_only_its_own_rate() {
    let app = start(&["--rate-limit", "20", "--token-share", "5"]);
    let [anns, second_of_anns, bobs] = ["ann", "ann", "bob"].map(|player| token_of(&app, player));
    let visitors = [(); 2].map(|()| app.token("club", json!({})));
    let ask = |key: &str| app.call(key, "GET", "/v1/models", Value::Null);
    let refusals = (0..100).map(|_| ask(&anns)).filter(|reply| reply.status != 200);
    assert!(
        refusals
            .map(|reply| reply.problem(429, "rate_limited"))
            .filter(|why| why.contains("this token"))
            .count()
            > 0
    );
    for quiet in [&bobs, &visitors[0], &visitors[1], "club", "club", "club"] {
        ask(quiet).ok();
    }
    // Were it a share of its own, this would be its first request in a second, which is never refused.
    eventually(|| {
        std::thread::sleep(std::time::Duration::from_millis(1_100));
        ask(&anns).status == 200 && ask(&second_of_anns).status == 429
    });
}

#[test]
fn a_tokens_searches_have_lower_limits() {
    let app = start(&["--max-token-movetime-ms", "50", "--max-movetime-ms", FOR_EVER]);
    let token = token_of(&app, "ann");
    for (field, value) in [("nodes", 1_000_000_000), ("movetime_ms", 51)] {
        for path in ["/v1/analyze", "/v1/analyze/stream", "/v1/explain", "/v1/play"] {
            let refusal = app.call(&token, "POST", path, json!({"moves": [], field: value}));
            assert!(refusal.problem(422, "limit_exceeded").contains(field), "{path}");
        }
        let batch = json!({"positions": [START], field: value});
        app.call(&token, "POST", "/v1/analyze/batch", batch).problem(422, "limit_exceeded");
    }
    assert_eq!(analyze(&app, &token, json!({"depth": 90})).ok()["degraded"], true);
    analyze(&app, &token, json!({})).ok();
    analyze(&app, "club", json!({"nodes": 1_000_000_000, "movetime_ms": 51})).ok();
}

#[test]
fn a_token_can_send_a_whole_batch() {
    let app = start(&[]);
    let request = json!({"positions": vec![START; 64], "nodes": 200, "cache": false});
    let answer = app.call(&token_of(&app, "ann"), "POST", "/v1/analyze/batch", request).ok();
    assert_eq!(pluck(&answer["results"], "stopped_by"), json!(vec!["nodes"; 64]));
}

/// Sends a request that never ends 200 times, and checks that only a token's share of the queue is taken.
fn flood(app: &TestApp, tokens: &[String], path: &str, request: Value) -> Vec<TcpStream> {
    let streams = tokens
        .iter()
        .cycle()
        .take(200)
        .map(|token| app.begin(token, "POST", path, request.clone()))
        .collect();
    // One runs, and a tenth of the tenant's 128 places is 13.
    eventually(|| {
        app.metric(&format!("kibitz_requests_total{{route=\"{}\",status=\"429\"}}", route_of(path))) == 186.0
    });
    assert_eq!(app.metric("kibitz_searches_waiting"), 13.0);
    streams
}

fn route_of(path: &str) -> &str {
    if path.ends_with("/attempts") { "/v1/players/{id}/exercises/{exercise}/attempts" } else { path }
}

fn assert_the_others_are_served(app: &TestApp) {
    for quiet in [&token_of(app, "bob"), &app.token("club", json!({})), "club", "school"] {
        assert_eq!(analyze(app, quiet, json!({"nodes": 3_000})).ok()["stopped_by"], "nodes");
        app.call(quiet, "POST", "/v1/play", json!({"moves": [], "rating": 1_500})).ok();
    }
}

#[test]
fn endless_searches_with_all_of_one_students_tokens_hold_up_nobody_else() {
    let app =
        start(&["--rate-limit", "0", "--max-movetime-ms", FOR_EVER, "--max-token-movetime-ms", FOR_EVER]);
    let tokens = [(); 4].map(|()| token_of(&app, "ann"));
    let _searches = flood(&app, &tokens, "/v1/analyze", json!({"moves": [], "depth": 90, "cache": false}));
    assert_the_others_are_served(&app);
}

#[test]
fn two_hundred_attempts_hold_up_nobody_else() {
    let app = start(&["--rate-limit", "0", "--attempt-nodes", "1000000000000"]);
    let upload = json!({"pgn": SCHOLARS_MATE, "nodes": 3_000, "wait_ms": 240_000});
    app.call("club", "POST", "/v1/players/ann/games", upload).ok();
    let exercises = app.call("club", "GET", "/v1/players/ann/exercises", Value::Null).ok();
    let path = format!("/v1/players/ann/exercises/{}/attempts", text(&exercises["exercises"][0]["id"]));
    let _attempts = flood(&app, &[token_of(&app, "ann")], &path, json!({"moves": ["Ke7"]}));
    assert_the_others_are_served(&app);
}

/// The events of a review that never ends.
fn endless_review(app: &TestApp, key: &str) -> (Value, String) {
    let request = json!({"pgn": "1. e4 e5 2. Nf3", "nodes": 1_000_000_000_000_u64});
    let id = app.call(key, "POST", "/v1/reviews", request).json(202)["id"].take();
    (json!({"review": id}), format!("/v1/reviews/{}", text(&id)))
}

#[test]
fn each_token_and_each_tenant_has_a_share_of_the_streams() {
    let app = start(&["--max-streams", "40", "--max-review-nodes", "1000000000000"]);
    let [(clubs_review, clubs), (_, schools)] = ["club", "school"].map(|key| endless_review(&app, key));
    let open_all = |key: &str, review: &str| {
        let open = || Some(app.begin(key, "GET", &format!("{review}/events"), Value::Null));
        Vec::from_iter(std::iter::from_fn(|| {
            open().and_then(|mut stream| (status_of(&mut stream) == 200).then_some(stream))
        }))
    };
    let by_tokens = [(); 9].map(|()| open_all(&app.token("club", clubs_review.clone()), &clubs));
    assert_eq!(by_tokens.each_ref().map(Vec::len), [2, 2, 2, 2, 2, 2, 2, 1, 0]);
    let by_keys = [open_all("club", &clubs), open_all("school", &schools)];
    assert_eq!(by_keys.each_ref().map(Vec::len), [5, 20]);
    drop(by_tokens);
    eventually(|| !open_all("club", &clubs).is_empty());
}

#[test]
fn a_token_cannot_hold_the_connections_by_waiting() {
    let app = start(&["--rate-limit", "0", "--max-review-nodes", "1000000000000"]);
    let (review, path) = endless_review(&app, "club");
    let [hostile, quiet] = [(); 2].map(|()| app.token("club", review.clone()));
    let waits = [(); 50].map(|()| app.begin(&hostile, "GET", &format!("{path}?wait_ms=300000"), Value::Null));
    eventually(|| app.metric("kibitz_requests_total{route=\"/v1/reviews/{id}\",status=\"429\"}") == 10.0);
    app.call(&quiet, "GET", &path, Value::Null).ok();
    drop(waits);
    eventually(|| app.call(&hostile, "GET", &path, Value::Null).status == 200);
}
