use std::{fs, path::Path};

use crate::support::*;

const LABELS: &str = "--games games.pgn --engine kibitz --label-share 0.5 --label-lines 2";
const BLACK_WINS: &str =
    "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O 6. Nf3 h6 7. Bh4 b6 8. g4 Bb7 9. Ke2 Ne4 0-1\n\n";
const FORK: &str = "r2k4/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 1,d8e8 d5c7 e8d7 c7a8,900,fork\n";

/// The log, and the weights.
fn train(folder: &Path, model: &str, options: &str) -> (String, Vec<u8>) {
    let output = run_in(folder, &format!("train {model} {options}")).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{log}");
    (log, fs::read(folder.join(format!("models/{model}.safetensors"))).unwrap())
}

/// Training fails if a weight gets no gradient, so this covers that too. Returns the card.
fn assert_learns_and_resumes(folder: &Path, model: &str, options: &str) -> String {
    let losses = |log: &str| -> Vec<f64> {
        let lines = log.lines().filter(|line| line.starts_with(&format!("{model}, step")));
        lines.filter_map(|line| line.split_once("validation ")?.1.split(',').next()?.parse().ok()).collect()
    };
    let ((log, weights), (resumed_log, resumed_weights)) =
        (train(folder, model, options), train(folder, model, options));
    assert!(losses(&log).last() < losses(&log).first(), "{log}");
    assert!(losses(&resumed_log).is_empty() && resumed_weights == weights, "{model}");
    succeeds(&mut run_in(folder, "analyze startpos --depth 1 --models-dir models"));
    let card = fs::read_to_string(folder.join(format!("models/{model}.md"))).unwrap();
    assert!(card.contains(&format!("kibitz train {model}")), "{card}");
    card
}

#[test]
fn nnue_and_human() {
    let folder = folder_with_games();
    assert_learns_and_resumes(
        folder.path(),
        "nnue",
        &format!("{LABELS} --width 64 --king-buckets 1 --batch-size 32 --epochs 2"),
    );
    assert_learns_and_resumes(
        folder.path(),
        "human",
        "--games games.pgn --positions 500 --epochs 1 --batch-size 16",
    );
    let review =
        || run_in(folder.path(), "review few.pgn --nodes 300 --white-rating 1500 --models-dir models");
    let warnings = || String::from_utf8(review().output().unwrap().stderr).unwrap();
    succeeds(&mut review());
    assert!(warnings().contains("human-judge.safetensors was trained after other weights"));
    let options = "--games games.pgn --positions 300 --pretrain few.pgn --epochs 1 --batch-size 64";
    let card = assert_learns_and_resumes(folder.path(), "human-judge", options);
    assert!(card.contains("| Follows |"), "{card}");
    assert!(!warnings().contains("human-judge"));
    succeeds(&mut review());
}

#[test]
fn mlp_cnn_and_their_blend() {
    let folder = folder_with_games();
    assert!(fails(&mut run_in(folder.path(), "train cnn --games games.pgn")).contains("--engine"));
    for model in ["mlp", "cnn"] {
        assert_learns_and_resumes(
            folder.path(),
            model,
            &format!("{LABELS} --batch-size 32 --epochs 0.7 --learning-rate 0.003"),
        );
    }
    fs::write(folder.path().join("scored.pgn"), BLACK_WINS.replace("h6", "h6 { [%eval 0.25] }")).unwrap();
    let card = succeeds(&mut run_in(folder.path(), "train ensemble --games scored.pgn --test scored.pgn"));
    assert!(card.contains("| Test | Mean error in win percent on 1 quiet"), "{card}");
}

#[test]
fn deepchess_reports_its_encoder_frozen_and_fine_tuned() {
    let folder = folder_with_games();
    assert!(fails(&mut run_in(folder.path(), "train deepchess --games games.pgn")).contains("White lost"));
    fs::write(folder.path().join("lost.pgn"), BLACK_WINS.repeat(40)).unwrap();
    let options = "--games games.pgn lost.pgn --max-games 40 --per-game 4 --batch-size 16 --epochs 1";
    let card = assert_learns_and_resumes(folder.path(), "deepchess", options);
    assert!(card.contains("Encoder frozen") && card.contains("Encoder fine-tuned"), "{card}");
}

#[test]
fn the_puzzle_models_search_their_settings() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("puzzles.csv"), format!("FEN,Moves,Rating,Themes\n{}", FORK.repeat(40)))
        .unwrap();
    let options = "--puzzles puzzles.csv --test puzzles.csv --batch-size 16 --epochs 1";
    let card =
        assert_learns_and_resumes(folder.path(), "puzzle-cnn", &format!("{options} --filter 3,15 --width 8"));
    assert!(card.contains("filter 3, width 8") && card.contains("filter 15, width 8"), "{card}");
    assert!(
        assert_learns_and_resumes(folder.path(), "puzzle-mlp", options)
            .contains("top-1 among all legal moves 100.0%")
    );
    assert!(
        fails(&mut run_in(folder.path(), &format!("train puzzle-cnn {options} --filter 4")))
            .contains("must be odd")
    );
}

#[test]
fn labels_are_reused_only_for_the_same_recipe() {
    let folder = folder_with_games();
    let recipes = |options: &str| {
        let small = "--width 64 --king-buckets 1 --batch-size 32 --epochs 0.1 --label-batch 8 --endgames 3";
        train(folder.path(), "nnue", &format!("{LABELS} --max-games 3 {small} {options}"));
        let folders = fs::read_dir(folder.path().join("lab-data/nnue")).unwrap();
        let manifest = |entry: std::io::Result<fs::DirEntry>| {
            fs::read_to_string(entry.unwrap().path().join("manifest.json"))
        };
        folders.map(|entry| manifest(entry).unwrap()).filter(|manifest| manifest.contains("Kibitz")).count()
    };
    // The games and the endgames have one each.
    assert_eq!([recipes("--seed 1"), recipes("--seed 2"), recipes("--label-depth 2")], [2, 2, 4]);
}

#[test]
fn spsa_plays_its_pairs_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("openings.epd"), START).unwrap();
    let spsa = |rest: &str| run_in(folder.path(), &format!("spsa --openings openings.epd --nodes 50 {rest}"));
    assert!(succeeds(&mut spsa("razor_margin --pairs 1")).contains("razor_margin = "));
    succeeds(&mut spsa("razor_margin --pairs 2"));
    assert!(fs::read_to_string(folder.path().join("lab-data/spsa.json")).unwrap().contains("\"pairs\": 2"));
    assert!(fails(&mut spsa("futility_base")).contains("it tunes other numbers"));
    assert!(fails(&mut spsa("nonsense")).contains("no number named nonsense"));
}
