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

#[test]
fn no_material_is_named_that_a_sensible_defence_keeps() {
    let app = TestApp::start(&[]);
    for (played, most) in [("Ne4", 1), ("a2", 1), ("Bd3", 3), ("Qb4", 3), ("Qxb2", 2)] {
        let answer = explain_case(&app, played);
        assert!(
            items(&answer["reasons"]).iter().all(|reason| reason["material"].as_i64() <= Some(most)),
            "{answer}"
        );
    }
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
fn a_queen_left_hanging_comes_before_a_missed_pawn_though_she_is_won_back() {
    let reason = &explain_case(&TestApp::start(&[]), "Nxe3")["reason"];
    assert!(text(&reason["text"]).starts_with("Nxe3 allows cxb6"), "{reason}");
    assert!(items(&reason["motifs"]).contains(&json!("ignored_threat")), "{reason}");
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
    // The rook on a8 falls whichever way the king leaves the fork.
    for played in ["Kd7", "Kd8", "Ke7", "Kf8"] {
        let answer = explain(&app, "r3k3/ppN2ppp/8/8/8/8/PP3PPP/2R3K1 b - -", played);
        assert!(
            !pluck(&answer["reasons"], "text").to_string().contains("Nxa8,") && answer["flags"] == json!([]),
            "{answer}"
        );
    }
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
