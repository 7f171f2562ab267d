//! What holds for every model that searches only through candle.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const SCORING: [&str; 3] = ["mlp", "ensemble", "cnn"];
const UNSCORED: [&str; 3] = ["deepchess", "puzzle-cnn", "puzzle-mlp"];

fn every_model() -> impl Iterator<Item = &'static str> {
    SCORING.into_iter().chain(UNSCORED)
}

#[test]
fn short_mates_and_hanging_queens_are_found_in_few_nodes() {
    let (app, mut all) = (TestApp::start(&[]), cases("positions.json"));
    all.retain(|case| case["name"] == "take-the-queen" || (case["best"].is_array() && case["mate"].is_i64()));
    for (model, case) in every_model().flat_map(|model| all.iter().map(move |case| (model, case))) {
        let analysis = app
            .post(
                "/v1/analyze",
                json!({"fen": case["fen"], "moves": case["moves"], "nodes": 400, "model": model}),
            )
            .ok();
        assert!(items(&case["best"]).contains(&analysis["best_move"]["uci"]), "{case}\n{analysis}");
        assert!(
            case["mate"].is_null() || analysis["score"] == json!({"mate": case["mate"]}),
            "{case}\n{analysis}"
        );
    }
}

#[test]
fn no_model_takes_a_poisoned_pawn_or_allows_mate() {
    let app = TestApp::start(&[]);
    for model in every_model() {
        let play = |moves: &str| {
            let request = json!({"moves": moves.split(' ').collect::<Vec<_>>(), "depth": 2, "model": model});
            app.post("/v1/play", request).ok()["move"]["san"].clone()
        };
        assert!(!text(&play("e4 e5 Qh5 Nc6")).starts_with("Qx"), "{model}");
        // Nc7+ looks good only if Black must then meet Qxe3+ by giving away a piece.
        let fen = "rn1qkb1r/pb1p2pp/1p3n2/1NpP4/8/PQ2p3/1P2PPPP/R1B1KB1R w KQkq -";
        assert_ne!(
            app.post("/v1/play", json!({"fen": fen, "depth": 3, "model": model})).ok()["move"]["san"],
            "Nc7+",
            "{model}"
        );
        let defences = json!(["g6", "Qe7", "Qf6", "Nh6", "d5"]);
        assert!(items(&defences).contains(&play("e4 e5 Bc4 Nc6 Qh5")), "{model}");
    }
}

#[test]
fn lines_are_legal_and_repeatable_and_scored_only_where_the_model_has_scores() {
    let app = TestApp::start(&[]);
    for model in every_model() {
        let request = json!({"moves": ["e4", "e5"], "search_moves": ["Nf3", "Ba6", "Nc3", "a3"], "multipv": 4, "depth": 2, "model": model, "cache": false});
        let [first, second] = [(); 2].map(|()| app.post("/v1/analyze", request.clone()).ok());
        assert_eq!((&first["lines"], &first["degraded"]), (&second["lines"], &json!(false)));
        assert_eq!(
            (items(&first["lines"]).len(), &first["lines"][3]["san"][0]),
            (4, &json!("Ba6")),
            "{first}"
        );
        assert_eq!(
            [&first["score"], &first["lines"][1]["win_percent"]].map(Value::is_null),
            [UNSCORED.contains(&model); 2]
        );
        let whole_line = [items(&request["moves"]), items(&first["lines"][0]["uci"])].concat();
        app.post("/v1/features", json!({"moves": whole_line})).ok();

        // Any other move lets the pawn run.
        let request = json!({"fen": "8/8/8/8/1pK5/8/7k/8 w - -", "search_moves": ["Kxb4", "Kc5"], "depth": 2, "model": model});
        let last_pawn = app.post("/v1/analyze", request).ok();
        assert_eq!(
            (&last_pawn["best_move"]["san"], &last_pawn["score"]),
            (&json!("Kxb4"), &json!({"cp": 0})),
            "{model}"
        );
    }
}

#[test]
fn every_model_plays_whole_games_over_uci() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ending.epd"), "4k3/pp6/8/8/8/8/6PP/R3K3 w Q - 0 1").unwrap();
    for (first, second) in SCORING.into_iter().zip(UNSCORED) {
        let words = format!(
            "match kibitz,Model={first} kibitz,Model={second} --openings ending.epd --games 2 --nodes 60"
        );
        assert!(succeeds(&mut run_in(folder.path(), &words)).contains("Forfeits: 0"));
    }
}

#[test]
fn a_model_that_cannot_do_it_names_those_that_can() {
    let app = TestApp::start(&[]);
    for (path, request, able) in [
        (
            "/v1/evaluate",
            json!({"fens": [START], "model": "deepchess"}),
            "use nnue, classic, mlp, ensemble or cnn",
        ),
        ("/v1/rank-moves", json!({"fen": START, "model": "cnn"}), "use puzzle-cnn or puzzle-mlp"),
        ("/v1/compare", json!({"pairs": [[START, START]], "model": "nnue"}), "use deepchess"),
    ] {
        assert!(app.post(path, request).problem(422, "unsupported_model").ends_with(able));
    }
}

#[test]
fn damaged_and_mismatched_files_are_refused_by_name() {
    let shipped = |name: &str| fixture(&format!("../../models/{name}"));
    for (name, bytes, cause) in [
        ("deepchess.safetensors", shipped("deepchess.safetensors")[..9_000].to_vec(), "damaged"),
        ("puzzle-cnn.safetensors", shipped("puzzle-mlp.safetensors"), "holds the model puzzle-mlp"),
        ("mlp.safetensors", shipped("cnn.safetensors"), "holds the model cnn"),
        ("ensemble.json", br#"{"format": 1, "mlp_share": 1.5}"#.to_vec(), "from 0 to 1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let message = fails(&mut run_in(folder.path(), "analyze startpos --models-dir ."));
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn the_ensemble_follows_its_members() {
    let folder = tempfile::tempdir().unwrap();
    let ask = |model: &str| {
        let words = format!("analyze startpos --depth 1 --json --models-dir . --model {model}");
        serde_json::from_str::<Value>(&succeeds(&mut run_in(folder.path(), &words))).unwrap()
    };
    let built_in = ask("ensemble");
    fs::write(
        folder.path().join("classic.json"),
        [fixture("../../models/classic.json"), b"\n".to_vec()].concat(),
    )
    .unwrap();
    assert_ne!(ask("ensemble")["engine"], built_in["engine"]);
    fs::write(folder.path().join("ensemble.json"), r#"{"format": 1, "mlp_share": 1}"#).unwrap();
    assert_eq!(ask("ensemble")["lines"], ask("mlp")["lines"]);
}
