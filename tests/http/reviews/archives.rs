//! Archives, compressed requests and uploads of several files.

use std::{
    fs,
    io::{Cursor, Write},
    net::TcpStream,
};

use niffler::{Format, Level};
use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::*;

type Header = (&'static str, &'static str);

const FORM: Header = ("content-type", "multipart/form-data; boundary=edge");
const JSON: Header = ("content-type", "application/json");
const GZIP: Header = ("content-encoding", "gzip");
const FAULT_IN_LINE_3: &[u8] = b"[White \"Ann\"]\n\n1. e4 e5 2. Ke3 *\n";

fn compressed(format: Format, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = Vec::new();
    niffler::get_writer(Box::new(&mut packed), format, Level::One)
        .unwrap()
        .write_all(bytes.as_ref())
        .unwrap();
    packed
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn form(files: &[(&str, &[u8])]) -> Vec<u8> {
    let part = |(name, bytes): &(&str, &[u8])| {
        let head =
            format!("--edge\r\nContent-Disposition: form-data; name=\"pgn\"; filename=\"{name}\"\r\n\r\n");
        [head.as_bytes(), bytes, b"\r\n"].concat()
    };
    files.iter().flat_map(part).chain(*b"--edge--\r\n").collect()
}

fn archives(text: &str) -> [Vec<u8>; 5] {
    let [gzip, bzip, zstd] =
        [Format::Gzip, Format::Bzip, Format::Zstd].map(|format| compressed(format, text));
    let as_lichess_packs_it = [&b"\x50\x2a\x4d\x18\x04\0\0\0size"[..], &zstd].concat();
    [
        gzip,
        bzip,
        zstd,
        as_lichess_packs_it,
        zip(&[("twic1.pgn", text.as_bytes()), ("__MACOSX/._twic1.pgn", b"\0")]),
    ]
}

/// The headers and the body of each way to send a text packed.
fn packed_requests(text: &str) -> Vec<(Vec<Header>, Vec<u8>)> {
    let mut requests = vec![
        (vec![GZIP], compressed(Format::Gzip, text)),
        (vec![GZIP, JSON], compressed(Format::Gzip, json!({"pgn": text}).to_string())),
        (vec![GZIP, FORM], compressed(Format::Gzip, form(&[("a.pgn", text.as_bytes())]))),
    ];
    for archive in archives(text) {
        requests.extend([(vec![FORM], form(&[("games", &archive)])), (vec![], archive)]);
    }
    requests
}

#[test]
fn every_route_that_takes_games_takes_them_packed() {
    let app = TestApp::start(&[]);
    app.send("PUT", "/v1/players/ann", &[JSON], json!({"names": ["Student"]}).to_string());
    let plain = app.upload("/v1/games/parse", SCHOLARS_MATE).ok();
    for (headers, body) in packed_requests(SCHOLARS_MATE) {
        assert_eq!(app.send("POST", "/v1/games/parse", &headers, &body).ok(), plain, "{headers:?}");
        for path in ["/v1/reviews", "/v1/players/ann/games"] {
            let review = app.send("POST", &format!("{path}?nodes=300&wait_ms=240000"), &headers, &body).ok();
            assert_eq!(items(&review["games"][0]["moves"]).len(), 7, "{path} {headers:?}");
        }
    }
    let chapters = zip(&[("a.pgn", b"1. e4 e5 *"), ("b.pgn", b"1. e4 c5 *")]);
    assert_eq!(app.send("PUT", "/v1/players/ann/repertoires/white", &[], chapters).ok()["positions"], 4);

    let request = compressed(Format::Gzip, json!({"pgn": "1. f3 e5 2. g4", "depth": 2}).to_string());
    assert_eq!(app.send("POST", "/v1/analyze", &[GZIP], request).ok()["lines"][0]["san"][0], "Qh4#");
}

#[test]
fn the_limit_is_on_the_unpacked_bytes() {
    let app = TestApp::start(&["--max-upload-bytes", "50000", "--max-body-bytes", "50000"]);
    let padded = |length: usize| format!("1. e4 *{}", " ".repeat(length));
    for (headers, body) in packed_requests(&padded(49_000)) {
        app.send("POST", "/v1/games/parse", &headers, body).ok();
    }
    for (headers, body) in packed_requests(&padded(50_000)) {
        assert!(
            app.send("POST", "/v1/games/parse", &headers, body)
                .problem(413, "too_large")
                .contains("50000 bytes")
        );
    }
    let request = compressed(Format::Gzip, json!({"pgn": padded(50_000)}).to_string());
    app.send("POST", "/v1/analyze", &[GZIP], request).problem(413, "too_large");
}

#[test]
fn unpacked_bytes_count_against_the_tenants_memory() {
    const MEGABYTES_8: usize = 8 << 20;
    let app = TestApp::start(&["--max-upload-bytes", &MEGABYTES_8.to_string(), "--tenant-share", "50"]);
    let archive = compressed(Format::Zstd, format!("1. e4 *{}", " ".repeat(6 << 20)));
    // An upload that has begun holds its declared size.
    let mut stalled = TcpStream::connect(&app.address).unwrap();
    let head =
        format!("POST /v1/games/parse HTTP/1.1\r\nHost: {}\r\nContent-Length: {MEGABYTES_8}", app.address);
    write!(stalled, "{head}\r\n\r\n1. e4").unwrap();
    eventually(|| app.upload("/v1/games/parse", &archive).status == 429);
    app.upload("/v1/games/parse", compressed(Format::Zstd, "1. e4 *")).ok();
    drop(stalled);
    eventually(|| app.upload("/v1/games/parse", &archive).status == 200);
}

#[test]
fn errors_and_warnings_name_the_file_and_its_own_line() {
    let app = TestApp::start(&[]);
    let (latin1, utf16) = (fixture("pgn/latin1.pgn"), fixture("pgn/utf16le-bom.pgn"));
    let files: [(&str, &[u8]); 6] = [
        ("README.txt", b"These are the club's games."),
        ("latin1.pgn", &latin1),
        ("unclosed.pgn", b"1. e4 { never closed"),
        ("slip.pgn", b"\n1. e4 } e5 *"),
        ("fault.pgn", FAULT_IN_LINE_3),
        ("utf16.pgn", &utf16),
    ];
    let alone = |bytes: &[u8]| app.upload("/v1/games/parse", bytes).ok()["games"][0]["tags"].take();
    for (headers, body) in [(vec![FORM], form(&files)), (vec![], zip(&files))] {
        for path in ["/v1/games/parse", "/v1/reviews?nodes=300&wait_ms=240000"] {
            let games = app.send("POST", path, &headers, &body).ok()["games"].take();
            assert_eq!([&games[0]["tags"], &games[4]["tags"]], [&alone(&latin1), &alone(&utf16)]);
            let ignored = "no game in PGN or JSON was found in README.txt";
            assert_eq!(games[0]["warnings"], json!([{"code": "file_ignored", "detail": ignored}]));
            assert_eq!(games[1]["error"]["at"]["file"], "unclosed.pgn");
            assert!(text(&games[2]["warnings"][0]["detail"]).starts_with("slip.pgn: the } at line 2 "));
            let Value::Object(at) = &games[3]["error"]["at"] else { panic!("{games}") };
            assert_eq!(json!([at["file"], at["line"], at["game"]]), json!(["fault.pgn", 3, 4]));
            assert!(text(&games[3]["error"]["detail"]).starts_with("game 4, fault.pgn, line 3, "));
        }
    }
    let two_zips =
        form(&[("a.zip", &zip(&[("x.pgn", b"1. e4 *")])), ("b.zip", &zip(&[("x.pgn", FAULT_IN_LINE_3)]))]);
    app.send("PUT", "/v1/players/ann", &[JSON], json!({"names": ["Ann"]}).to_string());
    let refusal = app.send("PUT", "/v1/players/ann/repertoires/white", &[FORM], two_zips);
    assert!(refusal.problem(422, "illegal_move").contains("b.zip/x.pgn, line 3"));
}

#[test]
fn what_cannot_be_unpacked_says_why() {
    let app = TestApp::start(&[]);
    let send = |headers: &[(&str, &str)], body: &[u8]| app.send("POST", "/v1/reviews", headers, body);
    for archive in archives(SCHOLARS_MATE) {
        let files = form(&[("a.pgn", b"1. e4"), ("cut-off", &archive[..archive.len() / 2])]);
        assert!(
            send(&[FORM], &files).problem(422, "invalid_archive").starts_with("cut-off cannot be unpacked")
        );
    }
    assert!(send(&[], &zip(&[("twic1.cbv", b"\x08\0")])).problem(422, "no_game").contains("twic1.cbv"));
    send(&[], &zip(&[])).problem(422, "no_game");
    assert!(send(&[], b"Rar!\x1a\x07\0\xcf").problem(422, "no_game").contains("neither text nor"));
    assert!(
        send(&[("content-encoding", "br")], b"\x0b\x02")
            .problem(400, "malformed_request")
            .contains("use gzip")
    );
}

#[test]
fn the_commands_read_archives_too() {
    let folder = folder_with_games();
    fs::write(folder.path().join("fault.pgn"), FAULT_IN_LINE_3).unwrap();
    let games = fs::read_to_string(folder.path().join("games.pgn")).unwrap();
    for (archive, many_games) in archives(SCHOLARS_MATE).into_iter().zip(archives(&games[..games.len() / 2]))
    {
        fs::write(folder.path().join("archive"), archive).unwrap();
        assert!(
            succeeds(&mut run_in(folder.path(), "review archive --nodes 300")).contains("Teacher - Student")
        );
        fs::write(folder.path().join("many"), many_games).unwrap();
        assert!(fails(&mut run_in(folder.path(), "tune --games many")).contains("60 decisive games"));
    }
    assert!(
        fails(&mut run_in(folder.path(), "review archive fault.pgn --nodes 300"))
            .contains("fault.pgn, line 3")
    );
}
