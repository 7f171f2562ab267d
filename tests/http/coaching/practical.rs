//! Practical chances, and comparing candidate moves.

use serde_json::{Value, json};

use crate::support::*;

fn find<'a>(moves: &'a Value, san: &str) -> &'a Value {
    items(moves).iter().find(|m| m["san"] == san).unwrap_or_else(|| panic!("no {san} in {moves}"))
}

#[test]
fn the_elephant_trap_is_named_and_cached() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        let ask = |rating: i64| {
            app.post(
                "/v1/practical",
                json!({"pgn": "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Nbd7 5. cxd5", "rating": rating}),
            )
            .ok()
        };
        let [first, again, stronger] = [1_200, 1_200, 2_400].map(ask);
        let trap = &find(&first["moves"], "exd5")["trap"];
        assert_eq!([&trap["reply"]["san"], &trap["refutation"]["san"][0]], ["Nxd5", "Nxd5"], "{first}");
        assert!(trap["probability"].as_f64() > Some(0.4));
        assert_eq!(
            [&first["cached"], &again["cached"], &stronger["cached"], &first["degraded"]],
            [false, true, false, false]
        );
        assert_eq!(again["moves"], first["moves"]);
        let risk = |answer: &Value| find(&answer["moves"], "exd5")["opponent_risk"].as_f64();
        assert!(risk(&first) > risk(&stronger));
    });
}

#[test]
fn chances_follow_the_position_and_the_ratings() {
    let app = TestApp::start(&[]);
    let ask = |body: Value| app.post("/v1/practical", body).ok();
    let [calm, sharp] = ["1. e4", "1. e4 e5 2. Bc4 Nc6 3. Qh5"]
        .map(|pgn| ask(json!({"pgn": pgn, "rating": 700}))["risk"].as_f64().unwrap());
    assert!(calm < 0.1 && sharp > 2.0 * calm, "{calm} {sharp}");
    let [favourite, outsider] = [1_100, 1_900].map(|other| {
        ask(json!({"moves": [], "rating": 1_500, "opponent_rating": other}))["moves"][0]["expected_score"]
            .as_f64()
            .unwrap()
    });
    assert!(outsider < 0.4 && favourite > 0.6, "{outsider} {favourite}");
    let mate = &ask(json!({"fen": "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1", "movetime_ms": 200}))["moves"][0];
    assert_eq!(
        [&mate["san"], &mate["score"], &mate["expected_score"]],
        [&json!("Ra1#"), &json!({"mate": -1}), &json!(1.0)]
    );
    assert_eq!(ask(json!({"pgn": SCHOLARS_MATE}))["moves"], json!([]));
    app.post("/v1/practical", json!({"moves": [], "movetime_ms": 10_000_000})).problem(422, "limit_exceeded");
}

#[test]
fn candidates_are_judged_against_one_best_move_in_the_order_asked() {
    let app = TestApp::start(&[]);
    let ask = |query: &str, candidates: Value| {
        app.post(
            &format!("/v1/explain{query}"),
            json!({"pgn": "1. e4 e5 2. Bc4 Nc6 3. Qh5", "candidates": candidates, "nodes": 20_000}),
        )
    };
    let answer = ask("", json!(["Nf6", "Qe7", "g7g6", "Qe7"])).ok();
    let candidates = &answer["candidates"];
    assert_eq!(pluck(&pluck(candidates, "move"), "san"), json!(["Nf6", "Qe7", "g6", "Qe7"]));
    let blunder = &candidates[0];
    assert_eq!(
        [&blunder["label"], &blunder["reply"]["san"][0], &blunder["score"]],
        [&json!("blunder"), &json!("Qxf7#"), &json!({"mate": 1})]
    );
    assert!(text(&blunder["comment"]).starts_with("Nf6 allows Qxf7#"), "{blunder}");
    let best = items(candidates).iter().find(|it| it["move"]["san"] == answer["best"]["san"][0]).unwrap();
    assert_eq!([&best["score"], &best["loss"]], [&answer["best"]["score"], &json!(0.0)]);
    for sound in &items(candidates)[1..] {
        assert!(sound["reply"]["san"][0].is_string() && sound["probability"].as_f64() > Some(0.0), "{sound}");
        assert!(text(&sound["comment"]).contains(text(&answer["best"]["san"][0])), "{sound}");
    }
    for language in ["es", "de", "fr"] {
        assert_ne!(
            ask(&format!("?lang={language}"), json!(["Nf6", "Qe7", "g6"])).ok()["candidates"][1]["comment"],
            candidates[1]["comment"]
        );
    }
    assert!(ask("", json!(["g6", "Ke5"])).problem(422, "illegal_move").contains("candidates[1]"));
    ask("", json!(vec!["g6"; 9])).problem(422, "limit_exceeded");
    ask("", json!([])).problem(422, "invalid_value");
}
