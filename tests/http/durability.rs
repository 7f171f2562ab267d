//! Nothing that was accepted is lost, whatever dies.

use std::thread;

use serde_json::{Value, json};

use crate::support::*;

const GAMES: usize = 16;
const ONE_WORKER: [&str; 2] = ["--workers", "1"];

fn submit(app: &TestApp) -> String {
    format!(
        "/v1/reviews/{}",
        text(&app.upload("/v1/reviews?nodes=20000", distinct_games(GAMES)).json(202)["id"])
    )
}

fn await_work(app: &TestApp) {
    eventually(|| {
        app.metric("kibitz_games_searched_total") >= 2.0 && app.metric("kibitz_workers_busy") > 0.0
    });
}

fn assert_each_game_finishes_once(app: &TestApp, review: &str) {
    let finished = app.get(&format!("{review}?wait_ms=240000")).ok();
    assert_eq!(finished["progress"], json!({"done": GAMES, "failed": 0, "total": GAMES, "percent": 100.0}));
    assert_eq!(pluck(&finished["games"], "index"), (1..=GAMES).collect::<Value>());
    assert!(items(&finished["games"]).iter().all(|game| items(&game["moves"]).len() == 7));
}

#[test]
fn a_replica_finishes_what_a_killed_one_began() {
    on_both_databases(|database| {
        let doomed = TestApp::on(&database.url, &ONE_WORKER);
        let review = submit(&doomed);
        await_work(&doomed);
        let survivor = TestApp::on(&database.url, &ONE_WORKER);
        drop(doomed);
        let events = survivor.get(&format!("{review}/events")).events();
        assert_eq!(events.last().unwrap().0, "done");
        assert_each_game_finishes_once(&survivor, &review);
    });
}

fn start_together<const N: usize>(database: &Database) -> [TestApp; N] {
    thread::scope(|scope| {
        [(); N]
            .map(|()| scope.spawn(|| TestApp::on(&database.url, &ONE_WORKER)))
            .map(|start| start.join().unwrap())
    })
}

#[test]
fn servers_that_start_together_share_a_new_sqlite_file() {
    let database = Database::sqlite();
    start_together::<4>(&database).iter().for_each(|server| server.await_database("up"));
}

#[test]
fn two_replicas_that_start_together_outlast_a_postgres_restart() {
    let Some(database) = Database::postgres() else { return };
    let [first, second] = start_together(&database);
    first.await_database("up");
    let review = submit(&first);
    await_work(&first);
    database.stop();
    first.await_database("down");
    first.upload("/v1/reviews", SCHOLARS_MATE).problem(503, "database_unavailable");
    first.post("/v1/analyze", json!({"fen": START, "depth": 2})).ok();
    second.await_database("down");
    database.start();
    second.await_database("up");
    assert_each_game_finishes_once(&second, &review);
}

#[test]
fn sigterm_lets_requests_finish_and_reviews_resume() {
    let database = Database::sqlite();
    let app = TestApp::on(&database.url, &ONE_WORKER);
    let review = submit(&app);
    thread::scope(|scope| {
        scope.spawn(|| {
            assert_eq!(
                app.post("/v1/analyze", json!({"fen": START, "movetime_ms": 1_500})).ok()["stopped_by"],
                "movetime"
            )
        });
        eventually(|| app.metric("kibitz_cache_lookups_total{result=\"miss\"}") == 1.0);
        app.terminate();
    });
    assert!(app.wait().success());
    assert_each_game_finishes_once(&TestApp::on(&database.url, &[]), &review);
}

#[test]
fn a_game_that_keeps_killing_its_worker_ends_as_its_own_error() {
    on_both_databases(|database| {
        let doomed = TestApp::on(&database.url, &[]);
        let review = doomed.upload("/v1/reviews?nodes=10000000", SCHOLARS_MATE).json(202);
        eventually(|| doomed.metric("kibitz_workers_busy") > 0.0);
        drop(doomed);
        database.query("UPDATE review_games SET attempts = 5");
        let ended = TestApp::on(&database.url, &[])
            .get(&format!("/v1/reviews/{}?wait_ms=240000", text(&review["id"])))
            .ok();
        assert_eq!([&ended["status"], &ended["games"][0]["error"]["code"]], ["failed", "review_failed"]);
    });
}

#[test]
fn a_replica_starts_against_a_newer_ones_migrations() {
    on_both_databases(|database| {
        drop(TestApp::on(&database.url, &[]));
        database.query(
            "INSERT INTO kibitz_migrations (version, description, success, checksum, execution_time)
             SELECT 9999, 'newer', success, checksum, 0 FROM kibitz_migrations LIMIT 1",
        );
        assert_eq!(TestApp::on(&database.url, &[]).review("1. e4")["status"], "done");
    });
}
