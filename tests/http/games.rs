use serde_json::{Value, json};

use crate::support::*;

pub fn check(case: &Value, reply: &Reply) {
    let context = format!("{}: {}", case["file"], reply.text);
    let answer: Value = serde_json::from_str(&reply.text).unwrap();
    if case["error"].is_string() {
        let slot =
            answer["games"].as_array().and_then(|games| games.iter().find_map(|game| game.get("error")));
        let problem = slot.unwrap_or(&answer);
        assert_eq!(
            (&problem["status"], reply.status),
            (&json!(422), if slot.is_some() { 200 } else { 422 }),
            "{context}"
        );
        for (part, expected) in case["error_at"].as_object().into_iter().flatten() {
            assert_eq!(&problem["at"][part], expected, "{context}");
        }
        return;
    }
    assert_eq!(pluck(&answer["games"], "start_fen"), pluck(&case["games"], "start_fen"), "{context}");
    for (game, expected) in items(&answer["games"]).iter().zip(items(&case["games"])) {
        assert_eq!(pluck(&game["moves"], "uci"), expected["moves"], "{context}");
        assert!(case["warning"] != true || game["warnings"] != json!([]), "{context}");
        for (name, value) in expected["tags"].as_object().into_iter().flatten() {
            assert_eq!(&game["tags"][name], value, "{context}");
        }
    }
}

#[test]
fn every_pgn_case_as_bytes_and_as_a_form() {
    let app = TestApp::start(&[]);
    for case in cases("pgn.json") {
        let bytes = fixture(text(&case["file"]));
        check(&case, &app.upload("/v1/games/parse", &bytes));
        let form = [
            b"--edge\r\nContent-Disposition: form-data; name=\"pgn\"; filename=\"a.pgn\"\r\n\r\n",
            &bytes[..],
            b"\r\n--edge--\r\n",
        ];
        check(
            &case,
            &app.send(
                "POST",
                "/v1/games/parse",
                &[("content-type", "multipart/form-data; boundary=edge")],
                form.concat(),
            ),
        );
    }
}

#[test]
fn every_readable_case_joined_into_one_file() {
    let app = TestApp::start(&[]);
    let readable: Vec<Value> = cases("pgn.json")
        .into_iter()
        // A file has one encoding.
        .filter(|case| case["games"].is_array() && str::from_utf8(&fixture(text(&case["file"]))).is_ok())
        .collect();
    let joined =
        readable.iter().map(|case| fixture(text(&case["file"]))).collect::<Vec<_>>().join(&b"\n\n"[..]);
    let games: Vec<&Value> = readable.iter().flat_map(|case| items(&case["games"])).collect();
    check(&json!({"file": "all", "games": games}), &app.upload("/v1/games/parse", joined));
}

#[test]
fn limits_are_refused_by_name() {
    let app = TestApp::start(&[
        "--max-games",
        "2",
        "--max-plies",
        "6",
        "--max-variation-depth",
        "1",
        "--max-upload-bytes",
        "4000",
    ]);
    for path in ["/v1/games/parse", "/v1/reviews"] {
        app.upload(path, "1. e4 *\n\n".repeat(3)).problem(413, "too_many_games");
        app.upload(path, " ".repeat(4_001)).problem(413, "too_large");
        assert!(app.upload(path, SCHOLARS_MATE).problem(422, "limit_exceeded").contains("6 plies"));
        assert!(
            app.post(path, json!({"pgn": "1. e4 (1. d4 (1. c4))"}))
                .problem(422, "limit_exceeded")
                .contains("1 levels")
        );
        app.upload(path, "").problem(422, "no_game");
    }
}
