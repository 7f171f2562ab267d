mod anonymous;
mod erasure;
mod tenants;
mod tokens;

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::json;

use crate::support::*;

const KEYS: [&str; 2] = ["--api-keys", "club:old-secret,club:new-secret,school:other-secret"];

fn submit(app: &TestApp, key: &str) -> String {
    text(&app.call(key, "POST", "/v1/reviews", json!({"pgn": "1. e4", "nodes": 300})).json(202)["id"])
        .to_owned()
}

#[test]
fn reviews_belong_to_the_tenant_and_keys_stay_out_of_the_log() {
    let app = TestApp::start(&KEYS);
    app.get("/v1/models").problem(401, "unauthorized");
    app.call("wrong-secret", "GET", "/v1/models", json!(null)).problem(401, "unauthorized");
    app.get("/healthz").ok();
    let review = format!("/v1/reviews/{}", submit(&app, "old-secret"));
    app.call("new-secret", "GET", &review, json!(null)).ok();
    for method in ["GET", "DELETE"] {
        app.call("other-secret", method, &review, json!(null)).problem(404, "not_found");
    }
    assert_eq!(app.call("other-secret", "GET", "/v1/reviews", json!(null)).ok()["reviews"], json!([]));
    eventually(|| app.log().matches("answered").count() == 7);
    assert!(!app.log().contains("secret") && !app.log().contains(&review));
}

#[test]
fn a_token_does_one_job_on_any_replica_until_it_expires() {
    let database = Database::sqlite();
    let [issuer, other] = [(); 2].map(|()| TestApp::on(&database.url, &KEYS));
    let (own, foreign) = (submit(&issuer, "old-secret"), submit(&issuer, "old-secret"));
    let token =
        |request| text(&issuer.call("old-secret", "POST", "/v1/tokens", request).ok()["token"]).to_owned();
    let (reader, analyst) = (token(json!({"review": own})), token(json!({})));
    other.get(&format!("/v1/reviews/{own}?token={reader}")).ok();
    other.get(&format!("/v1/reviews/{foreign}?token={reader}")).problem(404, "not_found");
    other
        .get(&format!("/v1/reviews/{foreign}?token={}", reader.replace(&own, &foreign)))
        .problem(401, "unauthorized");
    other.call(&reader, "DELETE", &format!("/v1/reviews/{own}"), json!(null)).problem(403, "forbidden");
    other.call(&analyst, "POST", "/v1/analyze", json!({"moves": [], "depth": 1})).ok();
    other.call(&analyst, "POST", "/v1/tokens", json!({})).problem(403, "forbidden");
    let brief = token(json!({"expires_in_s": 1}));
    eventually(|| other.get(&format!("/v1/models?token={brief}")).status == 401);
}

#[test]
fn a_rate_limit_holds_for_each_tenant() {
    let app = TestApp::start(&[KEYS[0], KEYS[1], "--rate-limit", "1"]);
    let ask = |key| app.call(key, "GET", "/v1/models", json!(null));
    eventually(|| ask("old-secret").header("retry-after") == "1");
    ask("other-secret").ok();
}

#[test]
fn only_listed_origins_are_allowed() {
    let app = TestApp::start(&[KEYS[0], KEYS[1], "--cors-origins", "https://coach.example"]);
    for (origin, allowed) in
        [("https://coach.example", "https://coach.example"), ("https://other.example", "")]
    {
        let preflight = app.send(
            "OPTIONS",
            "/v1/analyze",
            &[("origin", origin), ("access-control-request-method", "POST")],
            "",
        );
        assert_eq!(preflight.header("access-control-allow-origin"), allowed);
        assert_eq!(preflight.header("access-control-max-age"), "7200");
        assert!(preflight.header("access-control-allow-methods").contains("PUT"));
    }
}

#[test]
fn a_client_that_stalls_is_sent_away() {
    let app = TestApp::start(&["--client-timeout-s", "1"]);
    let mut stream = TcpStream::connect(&app.address).unwrap();
    stream.write_all(b"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{").unwrap();
    let mut answer = String::new();
    _ = stream.read_to_string(&mut answer);
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
}

#[test]
fn a_refusal_reaches_a_client_that_is_still_sending_and_leaves_its_connection_open() {
    let app = TestApp::start(&KEYS);
    let (mut stream, length) = (TcpStream::connect(&app.address).unwrap(), 16 << 20);
    write!(stream, "POST /v1/reviews HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n\r\n").unwrap();
    stream.write_all(&vec![b' '; length]).unwrap();
    stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n").unwrap();
    let mut answers = String::new();
    stream.read_to_string(&mut answers).unwrap();
    assert!(answers.starts_with("HTTP/1.1 401") && answers.contains("HTTP/1.1 200"), "{answers}");
}

#[test]
fn a_move_is_one_request_against_the_rate_limit() {
    let app = TestApp::start(&["--rate-limit", "1"]);
    let request = json!({"fen": START, "rating": 1_500, "player": "nobody"});
    app.post("/v1/play", request).problem(404, "not_found");
}
