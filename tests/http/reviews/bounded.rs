//! No upload or download takes more than its share.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    thread,
};

use super::{TWO_TENANTS, path, send_as};
use crate::support::*;

#[test]
fn a_game_past_the_limit_is_refused_by_name_and_alone() {
    let app = TestApp::start(&[]);
    for (filler, limit) in [
        ("(d4)".repeat(260_000), "262144 moves"),
        ("$1".repeat(300_000), "262144 moves"),
        (format!("{{{}}}", "word ".repeat(500_000)), "2097152 bytes"),
    ] {
        let game = format!("[White \"Ann\"] 1. e4 {filler} e5 2. Sf3 *\n\n");
        assert!(app.upload("/v1/reviews", &game).problem(422, "limit_exceeded").contains(limit));
        let read = app.upload("/v1/games/parse", game + "1. d4 *").ok();
        assert_eq!(
            [&read["games"][0]["error"]["code"], &read["games"][1]["moves"][0]["san"]],
            ["limit_exceeded", "d4"]
        );
    }
}

/// Sends a request's head as tenant `key`, and leaves the rest to the caller.
fn open(app: &TestApp, key: &str, request_line: &str, more_headers: &str) -> BufReader<TcpStream> {
    let mut stream = TcpStream::connect(&app.address).unwrap();
    let headers =
        format!("Host: localhost\r\nAuthorization: Bearer {key}\r\nConnection: close\r\n{more_headers}");
    write!(stream, "{request_line} HTTP/1.1\r\n{headers}\r\n").unwrap();
    BufReader::new(stream)
}

fn status(reply: &mut BufReader<TcpStream>) -> String {
    let line = reply.lines().map(Result::unwrap).find(|line| line.starts_with("HTTP/")).unwrap();
    line.split(' ').nth(1).unwrap().to_owned()
}

#[test]
fn chunked_uploads_take_only_the_room_that_they_fill() {
    let app = TestApp::start(&TWO_TENANTS);
    let begin = |key, framing: &str, first_bytes: &str| {
        let mut upload =
            open(&app, key, "POST /v1/games/parse", &format!("Expect: 100-continue\r\n{framing}\r\n"));
        assert_eq!(status(&mut upload), "100");
        upload.get_mut().write_all(first_bytes.as_bytes()).unwrap();
        upload
    };
    let small: Vec<_> =
        (0..8).map(|_| begin("a", "Transfer-Encoding: chunked", "8\r\n1. e4 e5\r\n")).collect();
    for mut upload in small {
        upload.get_mut().write_all(b"0\r\n\r\n").unwrap();
        assert_eq!(status(&mut upload), "200");
    }

    let _largest = begin("a", &format!("Content-Length: {}", 20 << 20), "1");
    let large = format!("1. e4 {}", " ".repeat(5 << 20));
    eventually(|| send_as(&app, "a", "POST", "/v1/games/parse", &large).status == 429);
    send_as(&app, "a", "POST", "/v1/games/parse", "1. e4").ok();
    send_as(&app, "b", "POST", "/v1/games/parse", &large).ok();
}

#[test]
fn downloads_are_written_as_they_are_read_and_break_off_if_the_review_is_erased() {
    const GAMES: usize = 19;
    let app = TestApp::start(&TWO_TENANTS);
    let game = format!("[Event \"long\"] 1. e4 {{{}}} *\n", format!("{} ", "w".repeat(63)).repeat(1 << 14));
    let review = |key, pgn: &str| send_as(&app, key, "POST", "/v1/reviews?nodes=1&wait_ms=240000", pgn).ok();
    let (large, small) = (review("a", &game.repeat(GAMES)), review("b", "1. e4"));
    let download = || {
        let mut reply = open(&app, "a", &format!("GET {}", path(&large, "/pgn")), "");
        assert_eq!(status(&mut reply), "200");
        reply
    };
    // How many games came, and whether the response ended as a whole one does.
    let finish = |mut reply: BufReader<TcpStream>| {
        let mut bytes = Vec::new();
        _ = reply.read_to_end(&mut bytes);
        (String::from_utf8_lossy(&bytes).matches("[Event ").count(), bytes.ends_with(b"\r\n0\r\n\r\n"))
    };
    assert_eq!(finish(download()), (GAMES, true));

    let unread: Vec<_> = (0..8).map(|_| download()).collect();
    assert!(send_as(&app, "b", "GET", &path(&small, "/pgn"), "").text.contains("1. e4"));
    assert_eq!(send_as(&app, "a", "DELETE", &path(&large, ""), "").status, 204);
    thread::scope(|scope| {
        for reader in unread.into_iter().map(|reply| scope.spawn(|| finish(reply))).collect::<Vec<_>>() {
            let (games, is_whole) = reader.join().unwrap();
            assert!(games < GAMES && !is_whole, "{games} games");
        }
    });
}
