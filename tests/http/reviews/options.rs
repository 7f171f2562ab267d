//! Side lines, bad moves and languages.

use serde_json::json;

use super::path;
use crate::support::*;

const STUDY: &str =
    "1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 ({ why not } 3... Nf6 $2 { hasty } (3... -- 4. Qxf7#)) 4. Qf3 *";

#[test]
fn variations_are_parsed_when_asked() {
    let app = TestApp::start(&[]);
    let sixth = |query: &str| {
        app.upload(&format!("/v1/games/parse{query}"), STUDY).ok()["games"][0]["moves"][5].take()
    };
    assert_eq!(sixth(""), json!({"uci": "g7g6", "san": "g6"}));
    let threat = json!([{"uci": "0000", "san": "--", "variations": []}, {"uci": "h5f7", "san": "Qxf7#", "variations": []}]);
    let hasty = json!({"uci": "g8f6", "san": "Nf6", "comments_before": ["why not"], "comments": ["hasty"], "nags": [2], "variations": [threat]});
    assert_eq!(sixth("?variations=true")["variations"], json!([[hasty]]));
}

#[test]
fn side_lines_are_reviewed_when_asked_and_within_their_limit() {
    let app = TestApp::start(&["--max-plies", "8"]);
    let review = |pgn: &str| app.upload("/v1/reviews?nodes=2000&wait_ms=240000&variations=true", pgn);
    app.upload("/v1/reviews?nodes=2000&wait_ms=240000", STUDY).ok();
    let reviewed = review(STUDY).ok();
    assert_eq!(reviewed["games"][0]["moves"][5]["variations"][0][0]["label"], "blunder");
    assert!(app.get(&path(&reviewed, "/pgn")).text.contains("Blunder."));
    let other = review(&STUDY.replace("Nf6", "Qe7")).ok();
    assert_eq!(other["games"][0]["moves"][5]["variations"][0][0]["san"], "Qe7");
    assert!(
        review(&format!("1. e4 {}", "(1. d4)".repeat(17)))
            .problem(422, "limit_exceeded")
            .contains("16 plies")
    );
}

#[test]
fn a_game_with_a_bad_move_is_kept_whole_or_reviewed_up_to_it() {
    let app = TestApp::start(&[]);
    let games = "[White \"Ann\"]\n[Result \"0-1\"]\n\n1. e4 e5 { fine } 2. Ke3 Nc6 0-1\n\n1. d4 *";
    let refused = app.get(&path(&app.review(games), "/pgn")).text;
    for part in ["[White \"Ann\"]", "Not reviewed: game 1", "\n1. e4 e5 { fine } 2. Ke3 Nc6\n0-1\n"] {
        assert!(refused.contains(part), "{part} in {refused}");
    }
    let truncated = app.upload("/v1/reviews?nodes=300&wait_ms=240000&on_error=truncate", games).ok();
    let game = &truncated["games"][0];
    assert_eq!(
        (pluck(&game["moves"], "san"), pluck(&game["warnings"], "code")),
        (json!(["e4", "e5"]), json!(["game_truncated"]))
    );
    assert!(text(&game["warnings"][0]["detail"]).contains("Ke3"));
    assert!(app.get(&path(&truncated, "/pgn")).text.replace('\n', " ").contains("{ Ke3 Nc6 }"));
    app.upload("/v1/reviews?on_error=truncate", "1. e5 e4").problem(422, "illegal_move");
    app.upload("/v1/reviews?on_error=guess", games).problem(422, "invalid_value");
}

#[test]
fn one_stored_review_is_read_in_any_language() {
    let app = TestApp::start(&[]);
    let review = app.upload("/v1/reviews?nodes=4000&wait_ms=240000&lang=de", SCHOLARS_MATE).ok();
    let reason =
        |review: &serde_json::Value| text(&review["games"][0]["moves"][5]["reason"]["text"]).to_owned();
    assert!(reason(&review).contains("Dxf7#"));
    assert!(reason(&app.get(&path(&review, "")).ok()).contains("Qxf7#"));
    let french = [("accept-language", "fr-CH, en;q=0.5")];
    assert!(reason(&app.send("GET", &path(&review, ""), &french, "").ok()).contains("Cf6"));
    assert!(app.get(&path(&review, "/pgn?lang=de")).text.contains("Sf6"));
    let report = app.post("/v1/reports?lang=es", json!({"reviews": [review["id"]], "names": ["Student"]}));
    assert!(text(&report.ok()["overall"]["examples"][0]["text"]).contains("Cf6"));
    app.upload("/v1/reviews?lang=xx", SCHOLARS_MATE).problem(422, "invalid_value");
    assert_eq!(items(&app.get("/v1/reviews").ok()["reviews"]).len(), 1);
}
