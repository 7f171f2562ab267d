//! What `/v1/explain` says of moves from real games.

use serde_json::{Value, json};

use crate::support::*;

fn explain(app: &TestApp, fen: &str, played: &str) -> Value {
    app.post("/v1/explain", json!({"fen": fen, "move": played, "nodes": 30_000})).ok()
}

/// The case of `reasons.json` with this move.
fn explain_case(app: &TestApp, played: &str) -> Value {
    let case = cases("reasons.json").into_iter().find(|case| case["move"] == played).unwrap();
    explain(app, text(&case["fen"]), played)
}

#[test]
fn the_simplest_large_point_comes_first() {
    let app = TestApp::start(&[]);
    for (played, kind, first, flag) in [
        ("Qc4+", "allowed", "Nxc4", "hung_piece"),
        ("d5", "missed", "Nxc4", "missed_free_piece"),
        ("Qb3+", "missed", "Nxc6", "missed_free_piece"),
    ] {
        let answer = explain_case(&app, played);
        let reason = &answer["reason"];
        assert_eq!(
            [&reason["kind"], &reason["line"]["san"][0], &reason["theme"]],
            [kind, first, "material"],
            "{answer}"
        );
        assert!(
            items(&answer["flags"]).contains(&json!(flag)) && *reason == answer["reasons"][0],
            "{answer}"
        );
        assert!(
            items(&answer["reasons"]).len() > 1 && answer["refutation"]["san"][0].is_string(),
            "{answer}"
        );
    }
}

/// What the first reason must name, if there is one, and the most pawns that any reason may call proved.
const EXPECTED: [(&str, &[&str], i64); 25] = [
    ("Qc4+", &["allows Nxc4"], 9),
    ("d5", &["misses Nxc4"], 9),
    ("Qb3+", &["misses Nxc6"], 6),
    ("Ne4", &["allows Rg1", "allows Nxe4"], 1),
    ("a2", &["allows Rxa2"], 1),
    ("Bc4", &["allows Bxf5"], 3),
    ("Bd3", &["allows Nxc3", "allows Nxd2"], 3),
    ("Qb4", &["allows Ba3", "allows Qd3"], 3),
    ("Nxd4", &["allows Bxd4"], 3),
    ("Qf3", &["misses Bxf7+", "misses Qxa8"], 6),
    ("Qxb2", &["allows Rb1", "Rb1 drives it away", "allows cxd5", "allows Nb5", "fork on c7"], 3),
    ("Qxd4", &["allows Bb5+"], 6),
    ("Nh6", &["allows Bxh6"], 3),
    ("Nxe3", &["allows cxb6", "misses Nxc5"], 6),
    ("Qa4+", &["misses Qxb4"], 1),
    ("Qc6", &["allows Qe7"], 3),
    ("Ng5", &["allows f4", "misses Nxf2"], 3),
    ("Qe2", &["allows Nxf2"], 1),
    ("O-O", &["h4"], 0),
    ("O-O-O", &["b5"], 0),
    ("O-O-O", &["castles into"], 0),
    ("fxg6", &["hxg6", "cxd5"], 1),
    ("f3", &["exd5", "king"], 0),
    ("Bxf6", &["pair of bishops"], 0),
    ("Rd8", &[], 0),
];

#[test]
fn each_case_gets_its_point_or_a_comment_without_a_reason() {
    let (app, cases, mut explained) = (TestApp::start(&[]), cases("reasons.json"), 0);
    assert_eq!(cases.len(), EXPECTED.len());
    for (case, (played, points, most)) in cases.iter().zip(EXPECTED) {
        assert_eq!(case["move"], played);
        let answer = explain(&app, text(&case["fen"]), played);
        let is_fault = ["inaccuracy", "mistake", "blunder"].contains(&text(&answer["label"]));
        assert!(!is_fault || text(&answer["comment"]).contains(played), "{answer}");
        assert!(items(&answer["reasons"]).iter().all(|it| it["material"].as_i64() <= Some(most)), "{answer}");
        if let Some(said) = answer["reason"]["text"].as_str() {
            assert!(points.iter().any(|point| said.contains(point)), "{said}");
            explained += 1;
        }
    }
    assert!(explained >= 15, "{explained}");
}

#[test]
fn no_sentence_that_was_graded_false_comes_back() {
    let (app, cases) = (TestApp::start(&[]), cases("points.json"));
    let were_false: Vec<_> = cases.iter().filter(|case| case["grade"] == "false").collect();
    assert_eq!(were_false.len(), 5);
    for case in were_false {
        let answer = explain(&app, text(&case["fen"]), text(&case["move"]));
        assert!(answer["comment"].is_string(), "{answer}");
        for reason in items(&answer["reasons"]) {
            let said = text(&reason["text"]);
            // Some claims were true, and only their details false.
            let is_mended = case["false_detail"].as_str().is_some_and(|detail| !said.contains(detail));
            assert!(is_mended || reason["facts"]["claim"] != case["released_claim"], "{said}");
        }
    }
}

#[test]
fn the_point_may_lie_in_a_side_line_or_in_the_choice_of_rook() {
    let app = TestApp::start(&[]);
    let reason =
        &explain(&app, "r3k2r/pp1nb1pp/1qp1pp2/3p4/3P1P2/3BP3/PPPBQ1PP/R4RK1 w kq - 1 14", "b3")["reason"];
    assert!(text(&reason["text"]).contains("can no longer castle. If g6, then Bxg6+"), "{reason}");
    assert!(reason["side_line"]["san"][0] == "g6" && reason["confidence"].as_f64() > Some(0.5), "{reason}");
    let reason = &explain(&app, "8/pr2k3/6pp/4pp2/P1R5/1RPP2P1/1rPK1P1P/8 b - - 1 29", "R2xb3")["reason"];
    assert!(
        text(&reason["text"]).ends_with("Black would win a rook. R2xb3 uses the wrong rook."),
        "{reason}"
    );
}

#[test]
fn a_comment_says_what_went_wrong_and_what_was_better_or_only_what_is_sure() {
    let app = TestApp::start(&[]);
    let fork = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - -";
    let missed = explain(&app, fork, "h3");
    assert!(
        text(&missed["comment"]).starts_with("h3 misses Nc7+, forking the king and the rook on a8."),
        "{missed}"
    );
    let found = explain(&app, fork, "Nc7+");
    assert!(text(&found["idea"]["text"]).starts_with("White plays Nc7+"), "{found}");
    assert!(!found["comment"].to_string().contains("Best is"), "{found}");

    let request = |lang: &str| {
        let body = json!({"fen": "rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2", "move": "f3", "nodes": 30_000});
        app.post(&format!("/v1/explain?lang={lang}"), body).ok()
    };
    let (english, german) = (request("en"), request("de"));
    assert!(english["reason"].is_null() && text(&english["comment"]).starts_with("After f3 "), "{english}");
    assert!(
        text(&english["comment"]).contains("Better was") && text(&german["comment"]).contains("Besser war")
    );
}

#[test]
fn the_mechanism_is_named() {
    let app = TestApp::start(&[]);
    for (played, motif) in [("Qxd4", "discovered_attack"), ("Nh6", "removes_defender")] {
        let reason = &explain_case(&app, played)["reason"];
        assert!(
            items(&reason["motifs"]).contains(&json!(motif)) && reason["certainty"] == "proved",
            "{reason}"
        );
    }
}

#[test]
fn a_queen_left_hanging_is_the_point_though_she_is_won_back() {
    let answer = explain_case(&TestApp::start(&[]), "Nxe3");
    assert!(text(&answer["reason"]["text"]).contains("the queen on b6"), "{answer}");
    let allowed = items(&answer["reasons"]).iter().find(|reason| reason["kind"] == "allowed").unwrap();
    assert!(text(&allowed["text"]).starts_with("Nxe3 allows cxb6"), "{allowed}");
    assert!(items(&allowed["motifs"]).contains(&json!("ignored_threat")), "{allowed}");
}

#[test]
fn a_threat_is_ignored_only_if_it_was_there_before() {
    let app = TestApp::start(&[]);
    let ignored = &explain(&app, "3r2k1/pp3pp1/7p/3N4/8/7P/PP3PP1/4R1K1 w - -", "a3")["reasons"];
    let ignored = items(ignored).iter().find(|reason| reason["kind"] == "allowed").unwrap();
    assert_eq!(
        ignored["text"],
        "a3 allows Rxd5, taking the undefended knight on d5. The threat was already there, and a3 does not stop it."
    );
    let fresh = &explain(&app, "3rk3/pp3ppp/8/8/8/2N5/PP3PPP/4K1R1 w - -", "Nd5")["reason"];
    assert_eq!(fresh["motifs"], json!(["hanging_piece"]));
}

#[test]
fn a_move_is_not_blamed_for_a_piece_that_was_lost_anyway() {
    let app = TestApp::start(&[]);
    let walks_into_it = explain(&app, "r2k4/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - -", "Ke8");
    assert!(text(&walks_into_it["comment"]).contains("the rook on a8"), "{walks_into_it}");
    // The rook on a8 falls whichever way the king leaves the fork.
    for played in ["Kd7", "Kd8", "Ke7", "Kf8"] {
        let answer = explain(&app, "r3k3/ppN2ppp/8/8/8/8/PP3PPP/2R3K1 b - -", played);
        assert!(!answer["comment"].to_string().contains("Nxa8,") && answer["flags"] == json!([]), "{answer}");
    }
}

#[test]
fn a_piece_that_is_won_back_with_a_pawn_was_not_hung() {
    // After Nxf6 Nd4 Rc8 Bb7, the knight on a6 falls.
    let fen = "r3kbnr/p7/np1p1p2/6Bp/8/P4NPP/1PbN1PB1/R3K2R w KQkq - 0 16";
    let answer = explain(&TestApp::start(&[]), fen, "Bxf6");
    assert!(
        !answer["comment"].to_string().contains("wins a bishop") && answer["flags"] == json!([]),
        "{answer}"
    );
}

#[test]
fn the_best_move_has_an_idea_with_or_without_a_move() {
    let app = TestApp::start(&[]);
    let fen = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - -";
    for answer in
        [explain(&app, fen, "Nc7+"), app.post("/v1/explain", json!({"fen": fen, "nodes": 30_000})).ok()]
    {
        let idea = &answer["idea"];
        assert_eq!(
            [&idea["kind"], &idea["facts"]["claim"], &idea["facts"]["targets"][1]["role"]],
            ["idea", "fork", "rook"]
        );
        assert_eq!(answer["degraded"], false);
    }
}

#[test]
fn the_query_and_then_the_header_choose_the_language() {
    let app = TestApp::start(&[]);
    let body =
        json!({"fen": "3rk3/pp3ppp/8/8/8/2N5/PP3PPP/4K1R1 w - -", "move": "Nd5", "nodes": 5_000}).to_string();
    let ask = |query: &str, header: &str| {
        app.send("POST", &format!("/v1/explain{query}"), &[("accept-language", header)], &body)
    };
    for (query, header, start) in [
        ("", "ja, *", "Nd5 allows Rxd5"),
        ("", "ja, fr-CA;q=0.8, en;q=0.5", "Cd5 permet Txd5"),
        ("", "fr;q=0", "Nd5 allows Rxd5"),
        ("?lang=de", "fr", "Sd5 erlaubt Txd5"),
        ("?lang=es", "", "Cd5 permite Txd5"),
    ] {
        let reason = &ask(query, header).ok()["reason"];
        assert!(text(&reason["text"]).starts_with(start) && reason["line"]["san"][0] == "Rxd5", "{reason}");
    }
    assert!(ask("?lang=xx", "").problem(422, "invalid_value").contains("en, es, de, fr"));
}

#[test]
fn a_rating_is_converted_from_its_scale() {
    let app = TestApp::start(&[]);
    let request =
        json!({"moves": [], "move": "e4", "nodes": 1_000, "rating": 1_230, "rating_scale": "chesscom_rapid"});
    // The survey has 1615 for both, and the fit to it is good to a few tens of points.
    let is_converted = |rating: &serde_json::Value| rating.as_i64().unwrap().abs_diff(1_615) <= 35;
    assert!(is_converted(&app.post("/v1/explain", request).ok()["human"]["rating"]));
    let request = json!({"moves": [], "ratings": [1_450], "rating_scale": "fide"});
    assert!(is_converted(&app.post("/v1/human-moves", request).ok()["ratings"][0]["rating"]));
}

#[test]
fn a_piece_that_is_only_traded_is_not_said_to_be_saved() {
    let app = TestApp::start(&[]);
    for (fen, played, false_words) in [
        ("r1b2rk1/1pp2ppp/p7/5qb1/1P3Nn1/P2P2P1/1B1PBP2/R2Q1RK1 w - - 1 18", "Kg2", "saving the knight"),
        ("1rb1r1k1/2qnppbp/p4np1/1p6/1Q3B2/P1N2N2/1PP2PPP/2KR1B1R b - - 4 15", "a5", "saving the queen"),
    ] {
        let comment = explain(&app, fen, played)["comment"].clone();
        assert!(!text(&comment).contains(false_words), "{comment}");
    }
}
