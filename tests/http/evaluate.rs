use serde_json::json;

use crate::support::*;

#[test]
fn scores_are_whites_and_a_batch_equals_its_singles() {
    let app = TestApp::start(&["--max-batch", "3"]);
    let fens = [
        START,
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1",
        "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
        "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1",
        "nonsense",
    ];
    for model in ["nnue", "classic", "mlp", "ensemble", "cnn"] {
        let answer = app.post("/v1/evaluate", json!({"fens": fens, "model": model})).ok();
        let (results, cp) =
            (&answer["results"], |index: usize| answer["results"][index]["score"]["cp"].as_i64().unwrap());
        assert_eq!((&answer["model"], &answer["device"]), (&json!(model), &json!("cpu")));
        assert!(cp(0).abs() < 80 && cp(1) > 400 && cp(2) == -cp(1) && cp(3) == 0, "{results}");
        assert_eq!((&results[4]["score"], &results[4]["win_percent"]), (&json!(null), &json!(100.0)));
        assert_eq!(results[5]["error"]["code"], "invalid_fen");
        for (fen, result) in fens.iter().zip(items(results)) {
            assert_eq!(
                &app.post("/v1/evaluate", json!({"fens": [fen], "model": model})).ok()["results"][0],
                result
            );
        }
    }
    assert!(app.metric("kibitz_batch_size_count{model=\"nnue\"}") >= 4.0);
}

#[test]
fn a_game_gives_each_of_its_positions() {
    let app = TestApp::start(&[]);
    let results = &app.post("/v1/evaluate", json!({"pgn": SCHOLARS_MATE})).ok()["results"];
    assert_eq!(
        (items(results).len(), &results[0]["fen"], &results[7]["outcome"]),
        (8, &json!(START), &json!("checkmate"))
    );
    app.post("/v1/evaluate", json!({"fens": vec![START; 1_025]})).problem(422, "limit_exceeded");
    app.post("/v1/evaluate", json!({})).problem(422, "invalid_position");
}
