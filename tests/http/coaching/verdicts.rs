//! The games of `reviews.json` whose verdicts, reasons or annotations once went wrong.

use serde_json::{Value, json};

use crate::support::*;

fn review(app: &TestApp, query: &str, pgn: impl AsRef<[u8]>) -> Value {
    app.upload(&format!("/v1/reviews?nodes=20000&wait_ms=240000{query}"), pgn).ok()
}

fn moves_of(app: &TestApp, case: &str) -> Vec<Value> {
    items(&review(app, "", fixture(&format!("reviews/{case}.pgn")))["games"][0]["moves"]).to_vec()
}

fn last_move_of(app: &TestApp, case: &str) -> Value {
    moves_of(app, case).pop().unwrap()
}

/// On one line.
fn annotated(app: &TestApp, review: &Value, query: &str) -> String {
    app.get(&format!("/v1/reviews/{}/pgn{query}", text(&review["id"])))
        .text
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_named_opening_hides_no_missed_queen() {
    let missed = last_move_of(&TestApp::start(&[]), "book-missed-capture");
    assert_eq!(
        [&missed["label"], &missed["reason"]["kind"], &missed["reason"]["line"]["san"][0]],
        ["blunder", "missed", "Nxh5"]
    );
}

#[test]
fn material_is_counted_after_the_recapture() {
    let app = TestApp::start(&[]);
    let exchange = &last_move_of(&app, "reason-overstated")["reasons"];
    assert!(items(exchange).iter().all(|reason| reason["material"].as_i64() <= Some(2)), "{exchange}");
    let trade = last_move_of(&app, "reason-trade");
    assert!(
        items(&trade["reasons"]).iter().chain([&trade["idea"]]).all(|reason| reason["material"] != 1),
        "{trade}"
    );
}

#[test]
fn a_best_move_stays_accurate_after_an_unclaimed_draw() {
    let moves = moves_of(&TestApp::start(&[]), "unclaimed-draw");
    let unfaulted: Vec<_> = moves.iter().filter(|m| m["label"] == "best" || m["label"] == "forced").collect();
    assert!(
        !unfaulted.is_empty() && unfaulted.iter().all(|m| m["accuracy"].as_f64() > Some(80.0)),
        "{unfaulted:?}"
    );
    assert_eq!(moves[8]["reason"]["text"], "Qb2 allows a draw by repetition.");
}

#[test]
fn a_piece_that_is_taken_at_once_is_promoted_to_a_queen() {
    let missed = last_move_of(&TestApp::start(&[]), "underpromotion");
    assert_eq!([&missed["best"]["san"][0], &missed["reason"]["line"]["san"][0]], ["cxd8=Q"; 2]);
}

#[test]
fn nothing_is_lost_in_a_fortress() {
    for m in moves_of(&TestApp::start(&[]), "fortress") {
        assert!(m["score"]["cp"].as_i64().unwrap().abs() < 50 && m["reasons"] == json!([]), "{m}");
    }
}

#[test]
fn flags_mark_what_the_formula_lets_pass() {
    let app = TestApp::start(&[]);
    for (case, flag, point) in [("missed-mate", "missed_mate", "Qxe2#"), ("hung-queen", "hung_piece", "Nxh5")]
    {
        let flagged = last_move_of(&app, case);
        assert!(items(&flagged["flags"]).contains(&json!(flag)), "{flagged}");
        assert!(pluck(&flagged["reasons"], "text").to_string().contains(point), "{flagged}");
    }
}

#[test]
fn a_queen_that_was_already_lost_is_not_hung() {
    let pgn = "[FEN \"r2q1rk1/pp3ppp/2p5/8/2PbBP2/1P2Q1P1/P2p3P/1R1R2K1 w - - 4 22\"]\n\n22. Qxd4 Qxd4+ *";
    let review = TestApp::start(&[]).review(pgn);
    assert_eq!(review["games"][0]["moves"][0]["flags"], json!([]), "{review}");
}

#[test]
fn the_better_move_in_a_lost_game_does_not_lose_the_same_piece() {
    let pgn = "[BlackElo \"950\"]\n[FEN \"r1q1k2r/1b2bp1p/1p4pQ/pN1p4/8/1P1B4/P1P2PPP/R1B2RK1 b kq - 1 18\"]\n\n18... Qc3 *";
    let hung = &TestApp::start(&[]).review(pgn)["games"][0]["moves"][0];
    assert!(
        text(&hung["comment"]).contains(&format!("Better was {}", text(&hung["best"]["san"][0]))),
        "{hung}"
    );
}

#[test]
fn a_king_forks() {
    let reason = &last_move_of(&TestApp::start(&[]), "king-fork")["reason"];
    assert!(
        items(&reason["motifs"]).contains(&json!("fork")) && reason["line"]["san"][0] == "Kc5",
        "{reason}"
    );
}

#[test]
fn a_second_review_replaces_the_first_in_any_language() {
    let app = TestApp::start(&[]);
    let first = review(&app, "", fixture("reviews/re-review.pgn"));
    let english = annotated(&app, &first, "");
    assert_eq!(
        [english.matches("Blunder.").count(), english.matches("earlier eval").count()],
        [1, 0],
        "{english}"
    );
    assert!(english.contains("( { Refutation: } 3... Nf6 4. Qxf7# )"), "{english}");
    let german = app.get(&format!("/v1/reviews/{}/pgn?lang=de", text(&first["id"]))).text;
    assert!(german.contains("Dxf7#"), "{german}");
    assert_eq!(annotated(&app, &review(&app, "", german), ""), english);
}

#[test]
fn side_lines_are_reviewed_and_annotated_on_request() {
    let app = TestApp::start(&[]);
    let study =
        "1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 (3... Qe7 4. Nf3 (4. Qxf7+ Qxf7)) (3... -- 4. Qxf7#) (3... Nf6) *";
    assert_eq!(review(&app, "", study)["games"][0]["moves"][5]["variations"], json!(null));
    let reviewed = review(&app, "&variations=true", study);
    let lines = &reviewed["games"][0]["moves"][5]["variations"];
    assert_eq!([&lines[0][1]["variations"][0][0]["label"], &lines[1][0]["label"]], ["blunder"; 2], "{lines}");
    assert_eq!(pluck(&reviewed["games"][0]["warnings"], "code"), json!(["side_line_cut"]));
    let pgn = annotated(&app, &reviewed, "");
    assert!(pgn.contains("( 3... Nf6 $4") && pgn.contains("( 4. Qxf7+ $4"), "{pgn}");
}

#[test]
fn a_review_and_an_explanation_say_the_same() {
    let app = TestApp::start(&[]);
    let reviewed = last_move_of(&app, "book-missed-capture");
    let explained =
        app.post("/v1/explain", json!({"moves": ["e4", "Nf6", "Qh5"], "move": "e5", "nodes": 20_000})).ok();
    assert_eq!([&reviewed["label"], &reviewed["flags"]], [&explained["label"], &explained["flags"]]);
    assert_eq!(reviewed["reason"]["text"], explained["reason"]["text"]);
}
