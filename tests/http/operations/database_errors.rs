//! A database that answers but rejects a statement. Unlike an outage, that does not pass by itself.

use serde_json::{Value, json};

use crate::support::*;

const ERRORS: &str = "kibitz_database_errors_total";
const ONE_WORKER: [&str; 2] = ["--workers", "1"];

/// Adds a trigger that rejects `event`, such as `INSERT ON players`, for the rows that meet `condition`.
fn reject(database: &Database, event: &str, condition: &str) {
    let trigger = format!("CREATE TRIGGER reject BEFORE {event} FOR EACH ROW WHEN ({condition})");
    database.query(&if database.url.starts_with("postgres") {
        format!(
            "CREATE FUNCTION reject() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'not today'; END$$;
            {trigger} EXECUTE FUNCTION reject()"
        )
    } else {
        format!("{trigger} BEGIN SELECT RAISE(ABORT, 'not today'); END")
    });
}

fn stop_rejecting(database: &Database) {
    let is_postgres = database.url.starts_with("postgres");
    database.query(if is_postgres { "DROP FUNCTION reject CASCADE" } else { "DROP TRIGGER reject" });
}

#[track_caller]
fn assert_it_shows(app: &TestApp) {
    eventually(|| app.metric(ERRORS) > 0.0);
    assert_eq!(app.get("/readyz").ok(), json!({"status": "degraded", "database": "up"}));
}

#[track_caller]
fn assert_it_failed(game: &Value) {
    assert_eq!(game["error"]["code"], "review_failed");
    assert!(text(&game["error"]["detail"]).contains("the database rejected"), "{game}");
}

#[test]
fn a_rejected_step_ends_its_game_at_once_and_the_queue_goes_on() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &ONE_WORKER);
        assert_eq!(app.metric(ERRORS), 0.0);
        for (nodes, state) in [(300, "done"), (301, "running")] {
            reject(database, "UPDATE ON review_games", &format!("NEW.number = 1 AND NEW.state = '{state}'"));
            let review =
                app.upload(&format!("/v1/reviews?nodes={nodes}&wait_ms=240000"), distinct_games(2)).ok();
            assert_it_failed(&review["games"][0]);
            assert_eq!(items(&review["games"][1]["moves"]).len(), 7);
            assert_it_shows(&app);
            stop_rejecting(database);
        }
        assert_eq!(
            ["kibitz_games_searched_total", "kibitz_games_failed_total"].map(|name| app.metric(name)),
            [3.0, 2.0]
        );
        assert!(app.log().contains("not today"));
    });
}

#[test]
fn a_history_that_rejects_a_game_fails_it_and_a_request_gets_500() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &ONE_WORKER);
        let put = |id| app.send("PUT", &format!("/v1/players/{id}"), &[], r#"{"names": ["Teacher"]}"#);
        put("ann").ok();
        reject(database, "INSERT ON player_games", "TRUE");
        assert_it_failed(
            &app.upload("/v1/players/ann/games?nodes=300&wait_ms=240000", SCHOLARS_MATE).ok()["games"][0],
        );
        stop_rejecting(database);
        reject(database, "INSERT ON players", "TRUE");
        assert!(!put("bob").problem(500, "database_error").contains("not today"));
    });
}

#[test]
fn a_revoked_right_shows_and_loses_nothing_that_could_not_be_ended() {
    let Some(database) = Database::postgres() else { return };
    database.query("CREATE ROLE site LOGIN");
    succeeds(kibitz().args(["migrate", "--database-url", &database.url, "--grant-to", "site"]));
    let start = || TestApp::on(&database.url.replace("kibitz@", "site@"), &ONE_WORKER);

    // Without these rights not even a game's failure can be stored.
    for table in ["review_games", "apalis.jobs"] {
        let app = start();
        database.query(&format!("REVOKE UPDATE ON {table} FROM site"));
        let review = app.upload("/v1/reviews?nodes=300", "1. e4").json(202);
        assert_it_shows(&app);
        database.query(&format!("GRANT UPDATE ON {table} TO site"));
        app.get(&format!("/v1/reviews/{}?wait_ms=240000", text(&review["id"]))).ok();
        assert_eq!(
            database.query("SELECT COUNT(*) FROM review_games WHERE state IN ('queued', 'running')"),
            Some(0)
        );
    }

    let app = start();
    database.query("REVOKE INSERT ON usage_counts FROM site");
    assert_it_failed(&app.review("1. d4")["games"][0]);
    assert_it_shows(&app);
}

#[test]
fn a_read_only_postgres_is_an_outage_and_no_error() {
    let Some(database) = Database::postgres() else { return };
    let app = TestApp::on(&database.url, &[]);
    database.stop();
    database.start_with("-c default_transaction_read_only=on");
    eventually(|| app.log().contains("the database takes no writes"));
    assert_eq!(app.get("/readyz").ok(), json!({"status": "degraded", "database": "down"}));
    app.upload("/v1/reviews", SCHOLARS_MATE).problem(503, "database_unavailable");
    assert_eq!(app.metric(ERRORS), 0.0);
}

#[test]
fn the_games_of_a_new_name_wait_until_an_error_is_mended() {
    on_both_databases(|database| {
        let (app, player) = (TestApp::on(&database.url, &ONE_WORKER), "/v1/players/ann");
        app.send("PUT", player, &[], r#"{"names": ["Ann"]}"#).ok();
        let games = "[White \"Ann\"] 1. e4 e5 *\n\n[White \"annie\"] 1. d4 d5 *";
        app.upload(&format!("{player}/games?nodes=300&wait_ms=240000"), games).ok();
        reject(database, "INSERT ON player_games", "TRUE");
        app.send("PATCH", &format!("{player}?wait_ms=0"), &[], r#"{"names": ["Ann", "annie"]}"#).ok();
        eventually(|| app.metric(ERRORS) >= 6.0);
        assert_eq!(app.get(player).ok()["adding_games"], true);
        stop_rejecting(database);
        eventually(|| app.get(player).ok()["games"] == 2);
    });
}

#[test]
fn a_statement_that_keeps_timing_out_shows_and_its_game_waits() {
    let Some(database) = Database::postgres() else { return };
    database.query("ALTER DATABASE postgres SET statement_timeout = '3s'");
    let app = TestApp::on(&database.url, &ONE_WORKER);
    database.query(
        "CREATE FUNCTION reject() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN PERFORM pg_sleep(60); END$$;
        CREATE TRIGGER reject BEFORE UPDATE ON reviews FOR EACH ROW EXECUTE FUNCTION reject()",
    );
    let review = app.upload("/v1/reviews?nodes=300", "1. e4").json(202);
    assert_it_shows(&app);
    database.query("SET statement_timeout = 0; DROP FUNCTION reject CASCADE");
    assert_eq!(
        app.get(&format!("/v1/reviews/{}?wait_ms=240000", text(&review["id"]))).ok()["status"],
        "done"
    );
}
