use std::fs;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn analyze_and_review_print_for_people_and_for_programs() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words| succeeds(&mut run_in(folder.path(), words));
    assert!(run("analyze 6k1/5ppp/8/8/8/8/8/R3K3 w - - --depth 3").contains("#1  Ra8#"));
    assert_eq!(
        serde_json::from_str::<Value>(&run("analyze startpos --moves e4 --depth 3 --json")).unwrap()["depth"],
        3
    );
    assert!(fails(&mut run_in(folder.path(), "analyze 8/8 w")).contains("2 ranks"));

    fs::write(folder.path().join("game.pgn"), SCHOLARS_MATE).unwrap();
    let summary = run("review game.pgn --nodes 3000");
    assert!(
        summary.contains("Teacher - Student")
            && summary.contains("Nf6 allows Qxf7#")
            && summary.contains('█'),
        "{summary}"
    );
    assert!(run("review game.pgn --nodes 3000 --pgn").contains("Nf6 $4"));
    assert_eq!(
        serde_json::from_str::<Value>(&run("review game.pgn --nodes 3000 --json")).unwrap()["games"][0]["key_moments"]
            [0],
        json!(6)
    );
    assert!(fails(&mut run_in(folder.path(), "review missing.pgn")).contains("missing.pgn"));
}

#[test]
fn tune_repeats_itself_and_its_weights_are_served() {
    let folder = folder_with_games();
    let tune = |options: &str| {
        succeeds(&mut run_in(folder.path(), &format!("tune --games games.pgn --generations 3 {options}")));
        fs::read_to_string(folder.path().join("classic.json")).unwrap()
    };
    let first = tune("--algorithm ga --seed 1");
    assert!(first == tune("--algorithm ga --seed 1") && first != tune("--algorithm ga --seed 2"));
    assert!(fs::read_to_string(folder.path().join("classic.svg")).unwrap().contains("<polyline"));
    assert!(
        fails(&mut run_in(folder.path(), "tune --games few.pgn"))
            .contains("1 decisive games; tuning needs at least 100")
    );

    let fingerprint =
        |flags: &[&str]| TestApp::start(flags).get("/v1/models").ok()["models"][2]["fingerprint"].clone();
    assert_ne!(fingerprint(&["--models-dir", folder.path().to_str().unwrap()]), fingerprint(&[]));
    fs::write(folder.path().join("classic.json"), first.replace("bishop_pair", "bishop_trio")).unwrap();
    assert!(
        fails(&mut run_in(folder.path(), "analyze startpos --models-dir ."))
            .contains("classic.json: the weight bishop_trio is unknown")
    );
}
