use std::{net::TcpListener, thread};

use serde_json::{Value, json};

use crate::support::*;

fn is_cached(app: &TestApp, request: Value) -> bool {
    app.post("/v1/analyze", request).ok()["cached"] == true
}

#[test]
fn an_entry_answers_no_more_than_it_spent_and_outlives_a_kill() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        assert!(!is_cached(&app, json!({"fen": START, "depth": 7})));
        assert!(is_cached(&app, json!({"moves": [], "depth": 5})));
        assert!(is_cached(&app, json!({"fen": START, "depth": 50, "nodes": 100})), "one limit is enough");
        assert!(!is_cached(&app, json!({"fen": START, "depth": 5, "cache": false})));
        assert!(!is_cached(&app, json!({"fen": START, "depth": 3, "multipv": 2})));
        assert!(!is_cached(&app, json!({"fen": START, "depth": 8})));
        eventually(|| database.query("SELECT COUNT(*) FROM analyses WHERE depth IN (3, 8)") == Some(2));
        drop(app);

        let app = TestApp::on(&database.url, &[]);
        // A look-up that the database is slow to answer counts as a miss, and must not weaken the entry.
        eventually(|| is_cached(&app, json!({"fen": START, "depth": 8})));
        assert_eq!(app.post("/v1/analyze", json!({"fen": START, "depth": 2})).ok()["depth"], 8);
    });
}

#[test]
fn the_key_holds_all_that_can_change_the_answer() {
    let app = TestApp::start(&[]);
    let ending = |counters: &str| format!("4k3/pp6/8/8/8/8/PP6/R3K3 w - - {counters}");
    assert!(!is_cached(&app, json!({"fen": ending("0 30"), "depth": 4})));
    assert!(is_cached(&app, json!({"fen": ending("3 71"), "depth": 4})));
    for different in [
        json!({"fen": ending("90 71"), "depth": 4}),
        json!({"fen": ending("0 30"), "depth": 4, "chess960": true}),
        json!({"fen": ending("0 30"), "depth": 4, "model": "classic"}),
        json!({"fen": ending("0 30"), "depth": 4, "search_moves": ["a3"]}),
        json!({"fen": ending("0 30"), "depth": 4, "moves": ["Rb1", "Kd8", "Ra1", "Ke8"]}),
    ] {
        assert!(!is_cached(&app, different.clone()), "{different}");
    }
    let mate = json!({"fen": "6k1/5ppp/8/8/8/8/8/R3K3 w - -", "depth": 1});
    assert!(!is_cached(&app, mate.clone()));
    assert!(is_cached(&app, json!({"fen": mate["fen"], "movetime_ms": 30_000})), "nothing was left to find");
}

#[test]
fn identical_requests_share_one_search() {
    let app = TestApp::start(&[]);
    thread::scope(|scope| {
        (0..6).for_each(|_| {
            _ = scope.spawn(|| app.post("/v1/analyze", json!({"fen": START, "nodes": 200_000})).ok())
        })
    });
    assert!(app.metric("kibitz_nodes_total") < 450_000.0);
}

#[test]
fn the_database_keeps_only_the_newest_entries() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        for (count, first_move) in (1..).zip(["e4", "d4", "c4", "f4"]) {
            is_cached(&app, json!({"moves": [first_move], "depth": 2}));
            eventually(|| database.query("SELECT COUNT(*) FROM analyses") == Some(count));
        }
        let _smaller = TestApp::on(&database.url, &["--cache-entries", "2"]);
        eventually(|| database.query("SELECT COUNT(*) FROM analyses") <= Some(2));
    });
}

#[test]
fn analysis_goes_on_while_the_database_hangs() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let app = TestApp::on(&format!("postgres://kibitz@{}/kibitz", silent.local_addr().unwrap()), &[]);
    assert_eq!(app.get("/readyz").ok()["status"], "degraded");
    assert_eq!(app.post("/v1/analyze", json!({"fen": START, "depth": 3})).ok()["depth"], 3);
    let refused = app.upload("/v1/reviews", SCHOLARS_MATE);
    refused.problem(503, "database_unavailable");
    assert_eq!(refused.header("retry-after"), "5");
}
