//! One tenant's work beside another's. The loud tenant's work never ends, so no test here depends on speed.

use std::{io::Write, net::TcpStream};

use serde_json::{Value, json};

use crate::support::*;

fn start(flags: &[&str]) -> TestApp {
    TestApp::start(
        &[&["--api-keys", "loud:loud,quiet:quiet", "--max-movetime-ms", "3600000"], flags].concat(),
    )
}

/// Sends a request of the loud tenant, all but its last `withheld` bytes. Dropping the stream hangs up.
fn begin(app: &TestApp, path: &str, body: &Value, withheld: usize) -> TcpStream {
    let (mut stream, body) = (TcpStream::connect(&app.address).unwrap(), body.to_string());
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer loud\r\nContent-Length: {}",
        body.len()
    );
    write!(stream, "{head}\r\n\r\n{}", &body[..body.len() - withheld]).unwrap();
    stream
}

fn await_load(app: &TestApp, waiting: f64, busy: f64) {
    eventually(|| {
        app.metric("kibitz_searches_waiting") == waiting && app.metric("kibitz_workers_busy") == busy
    });
}

#[test]
fn a_batch_of_deep_searches_holds_up_no_other_tenant_and_ends_with_its_client() {
    let app = start(&["--workers", "1"]);
    let batch = begin(
        &app,
        "/v1/analyze/batch",
        &json!({"positions": [START, START, START, START], "depth": 90, "cache": false}),
        0,
    );
    await_load(&app, 2.0, 1.0);
    app.call("quiet", "POST", "/v1/play", json!({"moves": [], "rating": 1500})).ok();
    let analysis = app.call("quiet", "POST", "/v1/analyze", json!({"moves": [], "nodes": 3_000})).ok();
    assert_eq!((&analysis["degraded"], &analysis["stopped_by"]), (&json!(false), &json!("nodes")));
    await_load(&app, 2.0, 1.0);
    drop(batch);
    await_load(&app, 0.0, 0.0);
}

#[test]
fn a_search_holds_only_the_cores_that_its_model_uses() {
    let app = start(&["--workers", "3"]);
    let endless = |model| json!({"moves": [], "model": model, "threads": 64, "depth": 90});
    let search = begin(&app, "/v1/analyze", &endless("deepchess"), 0);
    eventually(|| app.metric("kibitz_batch_size_count{model=\"deepchess\"}") > 0.0);
    assert_eq!(app.metric("kibitz_workers_busy"), 1.0);
    drop(search);
    await_load(&app, 0.0, 0.0);
    let _search = begin(&app, "/v1/analyze", &endless("nnue"), 0);
    await_load(&app, 0.0, 3.0);
}

#[test]
fn long_texts_large_batches_and_loading_a_model_go_through_the_pool() {
    let app = start(&[]);
    let chores_of = |path: &str, body: Value| {
        let before = app.metric("kibitz_jobs_total{class=\"chore\"}");
        assert!([200, 422].contains(&app.call("loud", "POST", path, body).status));
        app.metric("kibitz_jobs_total{class=\"chore\"}") - before
    };
    let pgn = format!("1. e4 {} e5 2. Sf3", "(d4)".repeat(2_000));
    for route in ["analyze", "features", "evaluate", "rank-moves", "human-moves", "explain", "play"] {
        let path = format!("/v1/{route}");
        let request = |pgn: &str| match route {
            "analyze" | "explain" | "play" => json!({"pgn": pgn, "depth": 1}),
            _ => json!({"pgn": pgn}),
        };
        let loads = f64::from(["features", "rank-moves"].contains(&route));
        assert_eq!(chores_of(&path, request("1. e4")), loads, "{route}");
        assert_eq!(chores_of(&path, request("1. d4")), 0.0, "{route}");
        assert!(chores_of(&path, request(&pgn)) >= 2.0, "{route}: its JSON and its PGN");
    }
    assert_eq!(chores_of("/v1/evaluate", json!({"fens": vec![START; 200]})), 3.0);
}

#[test]
fn a_refusal_says_when_the_queue_will_move() {
    let app = start(&["--workers", "1", "--max-queue", "1"]);
    let request = json!({"moves": [], "movetime_ms": 2_000_000, "cache": false});
    let _searches = [(); 3].map(|()| begin(&app, "/v1/analyze", &request, 0));
    await_load(&app, 1.0, 1.0);
    let refusal = app.call("loud", "POST", "/v1/analyze", request);
    refusal.problem(429, "queue_full");
    // The two that run will end halfway, to leave the third its share.
    assert!((700..=1_300).contains(&refusal.header("retry-after").parse::<u32>().unwrap()));
    app.call("quiet", "POST", "/v1/analyze", json!({"moves": [], "depth": 1})).ok();
}

#[test]
fn large_bodies_fill_only_their_own_tenants_room() {
    let app = start(&["--max-body-bytes", "32768", "--client-timeout-s", "3600"]);
    let large = json!({"pgn": format!("1. e4 {{{}}}", "x".repeat(20_000))});
    let status = |key, body: &Value| app.call(key, "POST", "/v1/features", body.clone()).status;
    let mut stalled = Vec::new();
    eventually(|| {
        stalled.push(begin(&app, "/v1/features", &large, 1));
        status("loud", &large) == 429
    });
    assert!(stalled.len() >= 32);
    assert_eq!([status("quiet", &large), status("loud", &json!({"moves": []}))], [200, 200]);
    drop(stalled);
    eventually(|| status("loud", &large) == 200);
}

#[test]
fn a_degraded_answer_is_not_stored() {
    let app = TestApp::start(&["--max-movetime-ms", "50"]);
    assert_eq!(app.post("/v1/analyze", json!({"moves": [], "depth": 90})).ok()["degraded"], true);
    assert_eq!(app.post("/v1/analyze", json!({"moves": [], "depth": 1})).ok()["cached"], false);
}

#[test]
fn an_explanation_that_got_less_work_than_it_asked_for_says_so() {
    let app = TestApp::start(&["--max-movetime-ms", "50"]);
    assert_eq!(
        app.post("/v1/explain", json!({"moves": [], "move": "g4", "depth": 90})).ok()["degraded"],
        true
    );
}
