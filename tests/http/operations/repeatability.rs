//! The same game and effort give the same results under any load and with any hash memory.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use serde_json::{Value, json};

use crate::support::*;

const GAME: &str = "[Black \"Ann\"]\n[WhiteElo \"1400\"]\n[BlackElo \"1500\"]\n\n\
    1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
const FLAGS: [&str; 6] = ["--workers", "2", "--attempt-nodes", "30000", "--max-movetime-ms", "3600000"];

/// A review, the verdict on an attempt at its homework, and an analysis, without their ids and times.
fn results(app: &TestApp) -> Value {
    app.send("PUT", "/v1/players/ann", &[], r#"{"names": ["Ann"]}"#).ok();
    let review = app.upload("/v1/players/ann/games?nodes=8000&wait_ms=240000", GAME).ok();
    let exercises = app.get("/v1/players/ann/exercises").ok();
    let path = format!("/v1/players/ann/exercises/{}/attempts", text(&exercises["exercises"][0]["id"]));
    let attempt = app.post(&path, json!({"moves": ["d5"]})).ok();
    let analysis = app.post("/v1/analyze", json!({"moves": ["c4"], "nodes": 100_000})).ok();
    let verdict = ["result", "refutation", "solution", "reason", "degraded"].map(|field| &attempt[field]);
    json!([
        review["games"][0]["moves"],
        review["games"][0]["white"],
        review["games"][0]["degraded"],
        verdict,
        analysis["lines"],
    ])
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[test]
fn load_and_hash_memory_change_no_stored_result() {
    let idle = results(&TestApp::start(&FLAGS));
    let app = TestApp::start(&[&FLAGS[..], &["--hash-memory-mb", "1"]].concat());
    let endless = json!({"moves": [], "movetime_ms": 3_600_000, "cache": false});
    let _search = app.begin("", "POST", "/v1/analyze", endless);
    eventually(|| app.metric("kibitz_workers_busy") == 1.0);
    let is_done = AtomicBool::new(false);
    let busy = thread::scope(|scope| {
        // These would share the passes of the network that the review uses.
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                app.post("/v1/human-moves", json!({"moves": ["e4", "e5", "Qh5"]})).ok();
            }
        });
        let _stop = SetOnDrop(&is_done);
        results(&app)
    });
    assert_eq!(busy, idle);
}

#[test]
fn a_review_by_time_is_not_reused() {
    let app = TestApp::start(&[]);
    (0..2).for_each(|_| _ = app.upload("/v1/reviews?movetime_ms=1&wait_ms=240000", "1. e4").ok());
    assert_eq!(app.metric("kibitz_games_searched_total"), 2.0);
}
