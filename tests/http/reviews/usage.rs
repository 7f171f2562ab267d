use serde_json::{Value, json};

use super::{TWO_TENANTS, send_as};
use crate::support::*;

/// Over all days, since a test may run at midnight.
fn totals(app: &TestApp, key: &str) -> [i64; 3] {
    let days = send_as(app, key, "GET", "/v1/usage", "").ok()["days"].take();
    ["requests", "games", "nodes"]
        .map(|field| items(&pluck(&days, field)).iter().filter_map(Value::as_i64).sum())
}

#[test]
fn usage_is_each_tenants_own_and_adds_up_over_replicas() {
    on_both_databases(|database| {
        let [first, second] = [(); 2].map(|()| TestApp::on(&database.url, &TWO_TENANTS));
        let analysis = json!({"fen": START, "nodes": 5_000, "cache": false}).to_string();
        let nodes = [&first, &second]
            .map(|app| send_as(app, "a", "POST", "/v1/analyze", &analysis).ok()["nodes"].as_i64().unwrap());
        send_as(&first, "b", "POST", "/v1/reviews?nodes=500&wait_ms=240000", "1. e4 *\n1. d4 *\n1. e5 *")
            .ok();
        first.terminate();
        assert!(first.wait().success());
        assert_eq!(totals(&second, "a"), [3, 0, nodes[0] + nodes[1]]);
        let [requests, games, nodes] = totals(&second, "b");
        assert!((requests, games) == (2, 2) && nodes > 0, "{requests} {games} {nodes}");
    });
}

#[test]
fn the_range_is_checked_and_a_token_may_not_ask() {
    let app = TestApp::start(&TWO_TENANTS);
    let ask = |key: &str, query: &str| send_as(&app, key, "GET", &format!("/v1/usage?{query}"), "");
    let today = text(&ask("a", "").ok()["days"][0]["date"]).to_owned();
    assert_eq!(pluck(&ask("a", &format!("from={today}&to={today}")).ok()["days"], "date"), json!([today]));
    assert_eq!(ask("a", "to=2020-01-01").ok()["days"], json!([]));
    assert!(ask("a", "from=2025-02-30").problem(422, "invalid_value").starts_with("from"));
    ask("a", "from=2025-03-02&to=2025-03-01").problem(422, "invalid_value");
    let token = send_as(&app, "a", "POST", "/v1/tokens", "{}").ok()["token"].take();
    ask(text(&token), "").problem(403, "forbidden");
}
