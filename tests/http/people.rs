//! Playing and predicting as people do: rehearsed lines, speeds and clocks, and the chances of each result.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_line_is_followed_by_any_order_of_moves_until_it_ends() {
    let app = TestApp::start(&[]);
    let follow = json!({"pgn": "1. d4 Nf6 2. Nf3 h5"});
    let play =
        |moves: Value| app.post("/v1/play", json!({"moves": moves, "follow": follow, "rating": 1500})).ok();
    for (moves, reply) in [(json!(["d4"]), "Nf6"), (json!(["Nf3", "Nf6", "d4"]), "h5")] {
        let played = play(moves);
        assert_eq!((text(&played["move"]["san"]), text(&played["source"])), (reply, "line"));
    }
    assert_eq!(play(json!(["e4"]))["source"], "rating");
    assert_eq!(play(json!(["d4", "Nf6", "Nf3", "h5"]))["source"], "rating");
    let bad_line = json!({"moves": [], "follow": {"moves": ["e5"]}});
    assert!(app.post("/v1/play", bad_line).problem(422, "illegal_move").starts_with("follow: moves[0]"));
    app.post("/v1/play", json!({"moves": [], "clock_ms": 5})).problem(422, "invalid_value");
}

#[test]
fn a_repertoire_is_rehearsed_in_every_branch_and_only_with_its_tenants_key() {
    let app = TestApp::start(&["--api-keys", "club:one,other:two"]);
    let send = |key: &str, method, path, body: &str| {
        app.send(method, path, &[("authorization", &format!("Bearer {key}"))], body)
    };
    send("one", "PUT", "/v1/players/ann", r#"{"names": ["Ann"]}"#).ok();
    send("one", "PUT", "/v1/players/ann/repertoires/white", "1. e4 a6 (1... h6 2. d4) 2. d4").ok();
    let play = |key: &str, first: &str, seed: u64| {
        let request = json!({"moves": [first], "player": "ann", "rating": 1500, "seed": seed});
        send(key, "POST", "/v1/play", &request.to_string())
    };
    let mut replies: Vec<_> =
        (0..20).map(|seed| text(&play("one", "e4", seed).ok()["move"]["san"]).to_owned()).collect();
    replies.sort();
    replies.dedup();
    assert_eq!(replies, ["a6", "h6"]);
    assert_eq!(play("one", "e4", 0).ok()["source"], "repertoire");
    assert_eq!(play("one", "c4", 0).ok()["source"], "rating");
    play("two", "e4", 0).problem(404, "not_found");
    let token = send("one", "POST", "/v1/tokens", "{}").ok();
    play(text(&token["token"]), "e4", 0).problem(403, "forbidden");
}

#[test]
fn people_are_less_predictable_with_seconds_left() {
    let app = TestApp::start(&[]);
    let chance_of_the_recapture = |speed: &str, clock_ms: u64| {
        let request = json!({"pgn": "1. e4 e5 2. Nf3 Nc6 3. d4 exd4 4. Nxd4 Nxd4", "ratings": [1500],
            "speed": speed, "clock_ms": clock_ms});
        let likeliest = app.post("/v1/human-moves", request).ok()["ratings"][0]["moves"][0].take();
        assert_eq!(likeliest["san"], "Qxd4");
        likeliest["probability"].as_f64().unwrap()
    };
    assert_eq!(chance_of_the_recapture("rapid", 600_000), chance_of_the_recapture("rapid", 300_000));
    assert!(chance_of_the_recapture("rapid", 2_000) < chance_of_the_recapture("rapid", 600_000));
    assert_ne!(chance_of_the_recapture("bullet", 60_000), chance_of_the_recapture("rapid", 60_000));
}

#[test]
fn an_analysis_gives_whites_chances() {
    let app = TestApp::start(&[]);
    let chances = |fen: &str| {
        let analysis = app.post("/v1/analyze", json!({"fen": fen, "nodes": 2_000})).ok();
        ["win", "draw", "loss"].map(|result| analysis["wdl"][result].as_u64().unwrap())
    };
    let [win, draw, loss] = chances(&START.replace("RNBQ", "RNB1").replace(" w ", " b "));
    assert!(loss > 2 * win && win + draw + loss == 1_000);
    assert_eq!(chances("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), [1_000, 0, 0]);
    assert_eq!(chances("4k3/8/8/8/8/8/5PPP/r5K1 w - - 0 1"), [0, 0, 1_000]);
    assert_eq!(chances("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), [0, 1_000, 0]);
}

#[test]
fn the_reweighing_is_fitted_and_counts_in_the_fingerprint() {
    let folder = folder_with_games();
    let fingerprint = |flags: &[&str]| {
        let models = TestApp::start(flags).get("/v1/models").ok();
        items(&models["models"]).iter().find(|model| model["name"] == "human").unwrap()["fingerprint"].clone()
    };
    succeeds(&mut run_in(folder.path(), "train human-reweighing --games games.pgn"));
    let models = folder.path().join("models");
    assert_ne!(fingerprint(&["--models-dir", models.to_str().unwrap()]), fingerprint(&[]));

    fs::write(models.join("human-reweighing.json"), r#"{"format": 2}"#).unwrap();
    let message = fails(&mut run_in(folder.path(), "analyze startpos --depth 1 --models-dir models"));
    assert!(message.contains("human-reweighing.json cannot be read: a newer version"), "{message}");
}

#[test]
fn the_partner_and_the_chances_are_fitted_by_one_command_each() {
    let folder = folder_with_games();
    let run = |words| succeeds(&mut run_in(folder.path(), words));
    let games = fs::read_to_string(folder.path().join("games.pgn")).unwrap();
    let rapid = games.replace("[WhiteElo", "[TimeControl \"600+0\"]\n[WhiteElo");
    fs::write(folder.path().join("rapid.pgn"), rapid).unwrap();
    run("train sparring rapid.pgn --moves 12 --nodes 300");
    let report = run("bench losses rapid.pgn --moves 12 --nodes 300 --table models/sparring.json");
    assert!(report.starts_with("From 1500: 12 moves, loss "), "{report}");

    assert!(fails(&mut run_in(folder.path(), "train wdl --games games.pgn")).contains("[%eval]"));
    let won = "1. e4 e5 2. Nf3 d6 3. Bc4 Qg5 4. Nxg5 { [%eval 9.0] } 1-0\n\n";
    fs::write(folder.path().join("won.pgn"), format!("[Result \"1-0\"]\n\n{won}").repeat(200)).unwrap();
    assert!(run("train wdl --games won.pgn").contains("200 positions, log loss 0.0"));
}
