use serde_json::json;

use crate::support::*;

#[test]
fn terms_sum_to_the_score_that_classic_gives() {
    let app = TestApp::start(&[]);
    let features = app.post("/v1/features", json!({"pgn": "1. e4 e5 2. Nf3 Nc6 3. Bb5 Nf6 4. O-O"})).ok();
    let sum: i64 =
        items(&features["evaluation"]["terms"]).iter().map(|term| term["cp"].as_i64().unwrap()).sum();
    let evaluated = app.post("/v1/evaluate", json!({"fens": [features["fen"]], "model": "classic"})).ok();
    assert_eq!(
        [&features["evaluation"]["score"], &evaluated["results"][0]["score"]],
        [&json!({"cp": sum}); 2]
    );
    assert_eq!(features["opening"]["name"], "Ruy Lopez: Berlin Defense");
    assert_eq!((&features["white"]["castled"], &features["black"]["castled"]), (&json!(true), &json!(false)));
    // The bishop attacks the knight and presses on d7; the knight attacks e5; the rook presses on a7.
    assert_eq!((&features["white"]["attacks"], &features["white"]["presses"]), (&json!(4), &json!(2)));
}

#[test]
fn the_start_and_a_checkmate() {
    let app = TestApp::start(&[]);
    let start = app.post("/v1/features", json!({"moves": []})).ok();
    let white = &start["white"];
    assert_eq!(
        [&white["material"], &white["mobility"], &white["mobility_map"]["f3"], &white["defends"]],
        [39, 20, 2, 29]
    );
    assert_eq!((items(&start["legal_moves"]).len(), &start["evaluation"]["score"]), (20, &json!({"cp": 0})));
    let mate = app.post("/v1/features", json!({"pgn": SCHOLARS_MATE})).ok();
    assert_eq!(
        [&mate["outcome"], &mate["black"]["in_check"], &mate["evaluation"]["score"]],
        [&json!("checkmate"), &json!(true), &json!(null)]
    );
}
