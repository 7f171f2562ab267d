//! What one tenant has had searched tells another nothing.

use serde_json::json;

use super::KEYS;
use crate::support::*;

/// Whether another tenant's request reuses an analysis, and a review.
fn is_reused(database: &Database, flags: &[&str], line: [&str; 2]) -> [bool; 2] {
    let app = TestApp::on(&database.url, &[&KEYS, flags].concat());
    let is_cached = |key, nodes| {
        app.call(key, "POST", "/v1/analyze", json!({"moves": line, "nodes": nodes})).ok()["cached"] == true
    };
    let searches_after_review = |key| {
        app.call(
            key,
            "POST",
            "/v1/reviews",
            json!({"pgn": line.join(" "), "nodes": 300, "wait_ms": 240_000}),
        )
        .ok();
        app.metric("kibitz_games_searched_total")
    };
    assert!(!is_cached("old-secret", 5_000) && is_cached("new-secret", 1), "a tenant's keys share its cache");
    assert_eq!(["old-secret", "new-secret"].map(searches_after_review), [1.0, 1.0]);
    [is_cached("other-secret", 1), searches_after_review("other-secret") == 1.0]
}

#[test]
fn caches_and_reviews_are_shared_only_on_request() {
    on_both_databases(|database| {
        assert_eq!(is_reused(database, &[], ["b3", "a5"]), [false, false]);
        assert_eq!(is_reused(database, &["--share-cache"], ["g3", "h5"]), [true, true]);
    });
}
