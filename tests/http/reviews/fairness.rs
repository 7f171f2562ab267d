//! Tenants share the review workers, whatever each of them sends.

use serde_json::Value;

use super::{TWO_TENANTS, path, send_as};
use crate::support::*;

fn replica(database: &Database) -> TestApp {
    TestApp::on(&database.url, &[TWO_TENANTS, ["--workers", "1"]].concat())
}

fn done(app: &TestApp, key: &str, review: &Value) -> i64 {
    send_as(app, key, "GET", &path(review, "?limit=0"), "").ok()["progress"]["done"].as_i64().unwrap()
}

#[test]
fn a_short_review_does_not_wait_for_another_tenants_slow_games() {
    on_both_databases(|database| {
        let app = replica(database);
        let slow =
            send_as(&app, "a", "POST", "/v1/reviews?movetime_ms=5000", fixture("pgn/clean.pgn").repeat(2))
                .json(202);
        eventually(|| app.metric("kibitz_games_searched_total") > 0.0);
        let short = send_as(&app, "b", "POST", "/v1/reviews?nodes=2000&wait_ms=240000", "1. d4 d5").ok();
        assert_eq!((text(&short["status"]), done(&app, "a", &slow)), ("done", 0));
    });
}

#[test]
fn many_single_games_and_one_large_upload_take_turns_on_two_replicas() {
    const SINGLES: usize = 60;
    const TURNS: i64 = 16;
    on_both_databases(|database| {
        let (games, app) = (distinct_games(400 + SINGLES), replica(database));
        let games: Vec<&str> = games.split_inclusive("1-0\n\n").collect();
        let submit = |key, pgn: &str| send_as(&app, key, "POST", "/v1/reviews?nodes=10000", pgn).json(202);
        submit("b", &games[SINGLES..].concat());
        games[..SINGLES].iter().for_each(|game| drop(submit("a", game)));
        let _second = replica(database);
        let finished = |tenant: &str| {
            database
                .query(&format!("SELECT CAST(SUM(done) AS BIGINT) FROM reviews WHERE tenant = '{tenant}'"))
                .unwrap()
        };
        let before = ["a", "b"].map(finished);
        eventually(|| finished("a") + finished("b") >= before[0] + before[1] + TURNS);
        let gains = [finished("a") - before[0], finished("b") - before[1]];
        assert!(gains.iter().all(|&gain| gain >= TURNS / 4), "{gains:?} after {before:?}");
    });
}
