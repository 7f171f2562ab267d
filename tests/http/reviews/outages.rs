//! Reviews while the database or a replica comes and goes.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    os::unix::net::UnixStream,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use super::path;
use crate::support::*;

#[test]
fn an_outage_is_no_failed_attempt_and_a_replica_searches_nothing_twice() {
    let Some(database) = Database::postgres() else { return };
    let app = TestApp::on(&database.url, &["--workers", "1"]);
    app.upload("/v1/reviews?nodes=10000000", fixture("pgn/clean.pgn")).json(202);
    eventually(|| app.metric("kibitz_games_searched_total") > 0.0);
    database.stop();
    eventually(|| app.log().contains("a job worker will start again"));
    database.start();

    let handed_out_again = "SELECT COUNT(*) FROM apalis.jobs WHERE attempts > 0 AND lock_by IS NOT NULL";
    eventually(|| database.query(handed_out_again) == Some(1));
    // Two more heartbeats, by which a second search would have begun.
    let last_heartbeat = || {
        database
            .query("SELECT CAST(EXTRACT(EPOCH FROM MAX(last_seen)) AS BIGINT) FROM apalis.workers")
            .unwrap()
    };
    let later = last_heartbeat() + 4;
    eventually(|| last_heartbeat() >= later);
    assert!(database.query("SELECT attempts FROM review_games") <= Some(1));
    assert_eq!(app.metric("kibitz_games_searched_total"), 1.0);
    assert_eq!(
        app.log().matches("a job worker will start again").count(),
        1,
        "a worker with no free place is not taken to hang"
    );
}

/// Passes connections on to Postgres. The first that asks for a job goes silent for ever, as after a failover.
fn failing_relay(database: &Database, has_failed: Arc<AtomicBool>) -> String {
    let (listener, socket) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), database.folder.path().join(".s.PGSQL.5432"));
    let url = format!("postgres://kibitz@{}/postgres?sslmode=disable", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let Ok(mut server) = UnixStream::connect(&socket) else { return };
            let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            let has_failed = has_failed.clone();
            thread::spawn(move || -> io::Result<u64> {
                let mut buffer = [0; 8_192];
                while let length @ 1.. = client.read(&mut buffer)? {
                    let asks_for_job = String::from_utf8_lossy(&buffer[..length]).contains("get_jobs($1");
                    if asks_for_job && !has_failed.swap(true, Relaxed) {
                        break;
                    }
                    server.write_all(&buffer[..length])?;
                }
                io::copy(&mut client, &mut io::sink())
            });
        }
    });
    url
}

#[test]
fn a_worker_whose_query_hangs_starts_again() {
    let Some(database) = Database::postgres() else { return };
    let has_failed = Arc::new(AtomicBool::new(false));
    let app = TestApp::on(&failing_relay(&database, has_failed.clone()), &[]);
    assert_eq!(app.review("1. e4")["status"], "done");
    assert!(has_failed.load(Relaxed));
}

#[test]
fn a_shutdown_during_a_claim_leaves_the_game_free_and_uncounted() {
    let Some(database) = Database::postgres() else { return };
    let app = TestApp::on(&database.url, &["--workers", "1"]);
    app.await_database("up");
    database.query(
        "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(2); RETURN NEW; END';
        CREATE TRIGGER slow_claim BEFORE UPDATE ON review_games FOR EACH ROW
            WHEN (NEW.attempts > OLD.attempts) EXECUTE FUNCTION dawdle()",
    );
    app.upload("/v1/reviews?nodes=10000000", fixture("pgn/clean.pgn")).json(202);
    let claims_under_way =
        || database.query("SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    let has_landed = || database.query("SELECT COUNT(*) FROM review_games WHERE state = 'running'") > Some(0);
    eventually(|| claims_under_way() == Some(1) || has_landed());
    app.terminate();
    assert!(app.wait().success());
    eventually(has_landed);
    assert_eq!(database.query("SELECT attempts FROM review_games"), Some(0));
}

#[test]
fn an_event_source_reconnects_after_a_restart_and_hears_the_end() {
    let database = Database::sqlite();
    let first = TestApp::on(&database.url, &["--workers", "1"]);
    let events = path(&first.upload("/v1/reviews?nodes=20000", distinct_games(12)).json(202), "/events");
    let mut stream = TcpStream::connect(&first.address).unwrap();
    write!(stream, "GET {events} HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n").unwrap();
    let mut ids = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| Some(line.strip_prefix("id: ")?.to_owned()));
    ids.next().unwrap();
    first.terminate();
    let last_id = ids.last().unwrap();
    assert!(first.wait().success());

    let second = TestApp::on(&database.url, &[]);
    let reconnect =
        |id: &str| second.send("GET", &events, &[("accept", "text/event-stream"), ("last-event-id", id)], "");
    let (name, summary) = reconnect(&last_id).events().pop().unwrap();
    assert_eq!((name.as_str(), &summary["progress"]["done"]), ("done", &12.into()));
    assert_eq!(reconnect("done").status, 204);
    assert_eq!(database.query("SELECT MAX(attempts) FROM review_games"), Some(1));
}
