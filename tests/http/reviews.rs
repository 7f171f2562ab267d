mod archives;
mod bounded;
mod fairness;
mod imports;
mod options;
mod outages;
mod usage;
mod webhooks;

use serde_json::{Value, json};

use crate::support::*;

/// Each tenant's key is its name.
const TWO_TENANTS: [&str; 2] = ["--api-keys", "a:a,b:b"];

fn send_as(app: &TestApp, key: &str, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
    app.send(method, path, &[("authorization", &format!("Bearer {key}"))], body)
}

fn path(review: &Value, rest: &str) -> String {
    format!("/v1/reviews/{}{rest}", text(&review["id"]))
}

#[test]
fn a_blunder_gets_its_label_reason_remedies_and_puzzle() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        let review = app.review(SCHOLARS_MATE.replace("Nf6", "Nf6 { [%clk 0:05:12] }"));
        assert_eq!(review["progress"], json!({"done": 1, "failed": 0, "total": 1, "percent": 100.0}));
        let (game, blunder) = (&review["games"][0], &review["games"][0]["moves"][5]);
        assert_eq!(
            [&game["moves"][0]["label"], &blunder["label"], &game["moves"][6]["label"]],
            ["book", "blunder", "best"]
        );
        assert_eq!([&blunder["score"], &game["moves"][6]["score"]], [&json!({"mate": 1}), &json!(null)]);
        assert_eq!(
            [&blunder["reason"]["kind"], &blunder["reason"]["text"]],
            ["allowed", "Nf6 allows Qxf7#, checkmate."]
        );
        assert!(items(&pluck(&blunder["acceptable_moves"], "san")).contains(&json!("g6")));
        assert_eq!(
            [&blunder["clock_ms"], &blunder["human"]["rating"], &game["black"]["blunders"]],
            [312_000, 900, 1]
        );
        assert_eq!((&game["key_moments"][0], &game["opening"]["eco"]), (&json!(6), &json!("C23")));
        assert!(game["white"]["accuracy"].as_f64() > game["black"]["accuracy"].as_f64());

        let puzzles = &app.get(&path(&review, "/puzzles?player=teacher")).ok()["puzzles"];
        assert_eq!((pluck(puzzles, "ply"), &puzzles[0]["solution"][0]["san"]), (json!([7]), &json!("Qxf7#")));
        assert!((400..1_300).contains(&puzzles[0]["rating"].as_i64().unwrap()), "{puzzles}");
        assert_eq!(app.get(&path(&review, "/puzzles?player=Student")).ok()["puzzles"], json!([]));
    });
}

#[test]
fn book_forced_and_brilliant_moves() {
    let app = TestApp::start(&[]);
    let labels = |pgn: &[u8]| {
        pluck(&app.upload("/v1/reviews?nodes=30000&wait_ms=240000", pgn).ok()["games"][0]["moves"], "label")
    };
    let opera = labels(&fixture("pgn/clean.pgn"));
    assert_eq!([&opera[3], &opera[30], &opera[31]], ["book", "brilliant", "forced"], "{opera}");
    let skewered =
        labels(b"[FEN \"2k1r2r/ppp3qp/3p3b/3N4/2BpPPb1/6P1/PPP1Q2P/2KR3R w - - 3 18\"]\n\n18. Qd3 Bxd1");
    assert_ne!(skewered[0], "brilliant");
    let fools_mate = labels(b"1. f3 e5 2. g4 Qh4#");
    assert_eq!([&fools_mate[0], &fools_mate[2]], ["book", "blunder"]);
    let transposed = app.review("1. Nf3 Nc6 2. e4 e5 3. Bc4");
    assert_eq!(transposed["games"][0]["opening"], json!({"eco": "C50", "name": "Italian Game", "ply": 5}));
}

#[test]
fn the_same_game_gets_the_same_review_and_is_not_searched_twice() {
    let [cold, warm] = [(); 2].map(|()| TestApp::start(&[]));
    let game = fixture("pgn/clean.pgn");
    warm.review(SCHOLARS_MATE);
    warm.post("/v1/analyze", json!({"moves": ["e4", "e5", "Nf3", "d6"], "depth": 10})).ok();
    let first = cold.review(&game);
    assert_eq!(first["games"], warm.review(&game)["games"]);
    assert_eq!(first["games"], cold.review(&game)["games"]);
    assert_eq!(cold.metric("kibitz_games_searched_total"), 1.0);
}

#[test]
fn a_bad_game_keeps_its_slot_and_pages_follow_the_upload() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        let review = app.review(fixture("pgn/illegal-in-second-game.pgn"));
        assert_eq!([&review["status"], &review["games"][1]["error"]["at"]["token"]], ["done", "Nd5"]);
        assert_eq!([&review["progress"]["done"], &review["progress"]["failed"]], [2, 1]);
        assert_eq!(
            pluck(&app.get(&path(&review, "?offset=1&limit=5")).ok()["games"], "index"),
            json!([2, 3])
        );
        assert!(app.get(&path(&review, "/pgn")).text.contains("Not reviewed"));
        let events: Vec<_> =
            app.get(&path(&review, "/events")).events().into_iter().map(|(name, _)| name).collect();
        assert_eq!(events, ["progress", "done"]);
        app.get(&path(&review, "?limit=101")).problem(422, "limit_exceeded");
    });
}

#[test]
fn annotated_pgn_keeps_the_students_own_work() {
    let app = TestApp::start(&[]);
    let own = "[White \"O'Neil \\\"Ace\\\"\"]\n[Coach \"x\"]\n\n1. e4 { my plan [%clk 0:10:00] } e5 (1... c5 $1) 2. Bc4 ; a } brace\nNc6 3. Qh5 Nf6 4. Qxf7#";
    let annotated = app.get(&path(&app.review(own), "/pgn")).text;
    let flowing = annotated.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "[Coach \"x\"]",
        "my plan [%clk 0:10:00]",
        "( 1... c5 $1 )",
        "a ｝ brace",
        "Nf6 $4 { [%eval #1] }",
        "Blunder.",
    ] {
        assert!(flowing.contains(part), "{part} in {flowing}");
    }
    let read = &app.upload("/v1/games/parse", annotated).ok()["games"][0];
    assert_eq!(
        (items(&read["moves"]).len(), &read["tags"]["White"], &read["warnings"]),
        (7, &json!("O'Neil \"Ace\""), &json!([]))
    );
}

#[test]
fn retries_listing_deleting_and_expiry() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        let submit = |pgn: &str| {
            app.send("POST", "/v1/reviews?nodes=10000000", &[("idempotency-key", "lesson'1")], pgn)
        };
        let accepted = submit(SCHOLARS_MATE);
        let slow = accepted.json(202);
        assert_eq!(
            (accepted.header("location"), &slow["games"]),
            (path(&slow, "").as_str(), &json!([{"index": 1, "pending": true}]))
        );
        assert_eq!(submit(SCHOLARS_MATE).json(202)["id"], slow["id"]);
        submit("1. d4").problem(409, "idempotency_conflict");

        eventually(|| app.metric("kibitz_workers_busy") > 0.0);
        let later = app.upload("/v1/reviews?nodes=300", "1. e4").json(202);
        let listed = app.get("/v1/reviews?limit=1").ok();
        assert_eq!(
            (pluck(&listed["reviews"], "id"), &listed["next_offset"]),
            (json!([later["id"]]), &json!(1))
        );
        assert_eq!(app.send("DELETE", &path(&slow, ""), &[], "").status, 204);
        app.get(&path(&slow, "")).problem(404, "not_found");
        assert_eq!(app.get(&path(&later, "?wait_ms=240000")).ok()["status"], "done");
        eventually(|| app.metric("kibitz_workers_busy") == 0.0);

        database.query("UPDATE reviews SET expires_at = 1");
        app.get(&path(&later, "")).problem(404, "not_found");
        let _tidies_at_start = TestApp::on(&database.url, &[]);
        eventually(|| database.query("SELECT COUNT(*) FROM review_games") == Some(0));
    });
}

#[test]
fn a_small_review_overtakes_a_large_one_and_the_queue_is_bounded() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &["--workers", "1", "--max-queued-games", "500"]);
        let season = distinct_games(400);
        let large = app.upload("/v1/reviews?nodes=20000", &season).json(202);
        app.review(SCHOLARS_MATE);
        assert!(app.get(&path(&large, "")).ok()["progress"]["done"].as_i64() < Some(100));
        app.upload("/v1/reviews", &season).problem(429, "queue_full");
    });
}

#[test]
fn a_long_name_from_the_list_of_players_gets_its_report() {
    let app = TestApp::start(&[]);
    let review = app.review(SCHOLARS_MATE.replace("Student", "Maximiliana ".repeat(12).trim()));
    for player in review["players"].as_array().unwrap() {
        let request = json!({"reviews": [review["id"]], "names": [player["name"]]});
        assert_eq!(app.post("/v1/reports", request).ok()["games"], 1);
    }
}

#[test]
fn a_report_counts_each_game_once_under_any_spelling() {
    let app = TestApp::start(&[]);
    let ids = [SCHOLARS_MATE.to_owned(), SCHOLARS_MATE.replace("Student", "STU dent")]
        .map(|pgn| app.review(pgn)["id"].clone());
    let report = app.post("/v1/reports", json!({"reviews": ids, "names": ["student"]})).ok();
    assert_eq!(
        [&report["games"], &report["small_sample"], &report["as_white"]],
        [&json!(1), &json!(true), &json!(null)]
    );
    assert_eq!(
        [&report["motifs_allowed"][0]["motif"], &report["motifs_allowed"][0]["examples"][0]["san"]],
        ["mate", "Nf6"]
    );
    let teacher = app.post("/v1/reports", json!({"reviews": ids, "names": ["Teacher"]})).ok();
    assert_eq!([&teacher["winning_positions"]["count"], &teacher["winning_positions"]["succeeded"]], [1, 1]);
    assert!(
        app.post("/v1/reports", json!({"reviews": ids, "names": ["Nobody"]}))
            .problem(422, "unknown_player")
            .contains("Teacher")
    );
}
