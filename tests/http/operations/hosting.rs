//! What a server meets on a real machine, and behind a real browser.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::json;

use crate::support::*;

#[test]
fn idle_connections_past_the_soft_limit_on_files_lock_nobody_out() {
    let database = Database::sqlite();
    let app = TestApp::after_shell("ulimit -Sn 64", &database.url, &["--client-timeout-s", "3600"]);
    let ask = |_| {
        let mut stream = TcpStream::connect(&app.address).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"HTTP/1.1 200");
        stream
    };
    let _kept_open: Vec<_> = (0..100).map(ask).collect();
    let capped = TestApp::after_shell("ulimit -n 400", &database.url, &[]);
    assert!(capped.log().contains("400 open files, so only 200 connections"), "{}", capped.log());
}

#[test]
fn large_answers_are_compressed_and_streams_are_not() {
    let app = TestApp::start(&[]);
    let encoding = |path: &str| {
        let mut stream = TcpStream::connect(&app.address).unwrap();
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        (String::from_utf8_lossy(&answer).contains("content-encoding: gzip"), answer.len())
    };
    let (is_compressed, length) = encoding("/openapi.json");
    assert!(is_compressed && 2 * length < app.get("/openapi.json").text.len());
    assert!(!encoding("/healthz").0 && !encoding("/v1/analyze/stream?moves=e4&depth=4&multipv=5").0);
}

#[test]
fn an_event_source_is_told_to_try_again_where_others_get_503() {
    let folder = tempfile::tempdir().unwrap();
    let app = TestApp::on(&format!("postgres://kibitz@localhost/away?host={}", folder.path().display()), &[]);
    let path = format!("/v1/reviews/{}/events", "0".repeat(32));
    app.get(&path).problem(503, "database_unavailable");
    let stream = app.send("GET", &path, &[("accept", "text/event-stream")], "");
    assert!(stream.status == 200 && stream.text.contains("retry: 2000"), "{}", stream.text);
    assert_eq!(stream.events()[0].1["code"], "database_unavailable");
}

#[test]
fn endgame_tables_come_from_a_list_of_folders_and_missing_halves_are_named() {
    let root = tempfile::tempdir().unwrap();
    let [results, distances] = [("results", &["KQvK.rtbw", "KRvK.rtbw"][..]), ("distances", &["KQvK.rtbz"])]
        .map(|(name, files)| {
            let folder = root.path().join(name);
            fs::create_dir(&folder).unwrap();
            // A table is not read until a search needs it.
            files.iter().for_each(|file| fs::write(folder.join(file), [0; 16]).unwrap());
            folder.display().to_string()
        });
    let fingerprints = [':', ','].map(|separator| {
        let app = TestApp::start(&["--syzygy-dir", &format!("{results}{separator}{distances}")]);
        assert!(app.log().contains("lack 1 of their files, such as KRvK.rtbz"), "{}", app.log());
        app.post("/v1/analyze", json!({"moves": [], "depth": 1})).ok()["engine"].take()
    });
    assert_eq!(fingerprints[0], fingerprints[1]);
    let message =
        fails(kibitz().args(["analyze", "startpos", "--syzygy-dir", &format!("{results},/no/such/folder")]));
    assert!(message.contains(": /no/such/folder: "), "{message}");
}

#[test]
fn the_compose_file_passes_every_setting_on() {
    let compose = fs::read_to_string(fixture_path("../../docker-compose.yml")).unwrap();
    let help = succeeds(kibitz().args(["serve", "--help"]));
    let variables: Vec<_> =
        help.split("[env: ").skip(1).filter_map(|rest| rest.split(['=', ']']).next()).collect();
    assert!(variables.contains(&"KIBITZ_MAX_QUEUE"));
    // The image and the compose file set these themselves.
    let fixed = ["KIBITZ_LISTEN", "KIBITZ_WEB_DIR", "KIBITZ_DATABASE_URL"];
    let is_missing = |name: &&&str| !fixed.contains(name) && !compose.contains(&format!("\n  {name}:"));
    assert_eq!(variables.iter().filter(is_missing).collect::<Vec<_>>(), Vec::<&&str>::new());
}
