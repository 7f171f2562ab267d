use serde_json::json;

use crate::support::*;

#[test]
fn every_legal_move_is_ranked_for_either_colour() {
    let app = TestApp::start(&["--max-batch", "7"]);
    for model in [json!(null), json!("puzzle-mlp")] {
        let rank = |fen: &str| app.post("/v1/rank-moves", json!({"fen": fen, "model": model})).ok();
        let (white, black) =
            (rank("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - -"), rank("6k1/pp3ppp/8/8/3n4/8/PP3PPP/R3K3 b - -"));
        assert_eq!(white["model"], model.as_str().unwrap_or("puzzle-cnn"));
        assert_eq!((&white["moves"][0]["san"], &black["moves"][0]["san"]), (&json!("Nc7+"), &json!("Nc2+")));
        let [white, black] = [white, black].map(|answer| {
            items(&answer["moves"]).iter().map(|m| m["probability"].as_f64().unwrap()).collect::<Vec<_>>()
        });
        assert!(
            white.len() == 20 && white.iter().rev().is_sorted() && white[0] > 0.5 && white[19] < 0.1,
            "{white:?}"
        );
        assert!(white.iter().zip(black).all(|(white, black)| (white - black).abs() < 1e-4));

        let finished = rank("7k/5Q2/6K1/8/8/8/8/8 b - -");
        assert_eq!((&finished["moves"], &finished["outcome"]), (&json!([]), &json!("stalemate")));
    }
}
