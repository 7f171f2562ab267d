mod practical;
mod reasons;
mod story;
mod verdicts;

use serde_json::{Value, json};

use crate::support::*;

fn probability(moves: &Value, san: &str) -> f64 {
    items(moves).iter().find(|m| m["san"] == san).unwrap()["probability"].as_f64().unwrap()
}

#[test]
fn human_moves_are_a_distribution_that_depends_on_the_rating() {
    let app = TestApp::start(&[]);
    let answer = app.post("/v1/human-moves", json!({"moves": ["e4"], "ratings": [100, 2_300]})).ok();
    assert_eq!(
        (pluck(&answer["ratings"], "rating"), pluck(&answer["warnings"], "code")),
        (json!([800, 2_300]), json!(["rating_clamped"]))
    );
    let [weak, strong] = [0, 1].map(|index| &answer["ratings"][index]["moves"]);
    for moves in [weak, strong] {
        let shares: Vec<f64> = items(moves).iter().map(|m| m["probability"].as_f64().unwrap()).collect();
        assert!(
            shares.len() == 20
                && shares.is_sorted_by(|a, b| a >= b)
                && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-4
        );
    }
    assert_eq!(weak[0]["san"], "e5");
    assert!(probability(strong, "c5") > 2.0 * probability(weak, "c5"));
    let bare = app
        .post(
            "/v1/human-moves",
            json!({"fen": "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -"}),
        )
        .ok();
    assert_eq!(bare["ratings"][1]["moves"][0]["san"], "Nxh4");
    assert_eq!(
        app.post("/v1/human-moves", json!({"pgn": SCHOLARS_MATE})).ok()["ratings"][0]["moves"],
        json!([])
    );
}

#[test]
fn each_motif_is_named_with_its_sentence() {
    let app = TestApp::start(&[]);
    for (fen, played, kind, motif, words) in [
        (
            "3rk3/pp3ppp/8/8/8/2N5/PP3PPP/4K1R1 w - -",
            "Nd5",
            "allowed",
            "hanging_piece",
            "Rxd5, taking the undefended knight on d5",
        ),
        (
            "4k2r/pp3ppp/8/8/3n4/8/PP3PPP/R2K1B2 w - -",
            "Ke1",
            "allowed",
            "fork",
            "Nc2+, forking the king and the rook on a1",
        ),
        (
            "3r2k1/pp3ppp/8/8/8/8/PP3PPP/2R3K1 w - -",
            "Rc7",
            "allowed",
            "back_rank_mate",
            "Rd1#, a back-rank mate",
        ),
        ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - -", "h3", "missed", "fork", "h3 misses Nc7+"),
        ("2r4k/1p5p/p5p1/2qB1p2/3p4/3P4/PPPKQPPP/R3R3 w - -", "c4", "missed", "mate", "c4 misses Qe5#"),
        ("7k/5K2/8/8/8/8/8/6Q1 w - -", "Qg6", "allowed", "", "Qg6 is stalemate"),
    ] {
        let reason =
            &app.post("/v1/explain", json!({"fen": fen, "move": played, "nodes": 30_000})).ok()["reason"];
        assert_eq!(reason["kind"], kind, "{played}: {reason}");
        assert!(motif.is_empty() || items(&reason["motifs"]).contains(&json!(motif)), "{reason}");
        assert!(text(&reason["text"]).contains(words), "{reason}");
    }
    let fine =
        app.post("/v1/explain", json!({"moves": [], "move": "e4", "nodes": 5_000, "rating": 1_500})).ok();
    assert_eq!((&fine["reason"], &fine["human"]["rating"]), (&json!(null), &json!(1_500)));
}

#[test]
fn draws_pawn_endings_and_slow_gains_get_the_plain_facts() {
    let app = TestApp::start(&[]);
    let shuffle = "h5 Qa3 Kh8 Qa1 Kg8 Qa3 Kh8 Qa1 Kg8";
    for (fen, moves, played, words) in [
        (
            "8/8/1k6/4rp2/R4P2/8/5K2/8 b - -",
            "",
            "Re4",
            "Re4 allows Rxe4 fxe4, leading to a pawn ending that White wins.",
        ),
        (
            "8/8/1k6/5p2/R3rP2/8/5K2/8 w - -",
            "",
            "Ra1",
            "Ra1 misses Rxe4 fxe4, leading to a pawn ending that White wins.",
        ),
        // A spite check on the way does not hide the new queen.
        ("8/8/2R5/7P/2b5/1pk1K3/6P1/8 w - -", "", "g4", "g4 allows b2, after which Black promotes a pawn"),
        ("6k1/6p1/5p1p/8/8/8/1PP5/Q1K5 b - -", shuffle, "Qa3", "Qa3 allows a draw by repetition."),
        ("6k1/pp4p1/8/7Q/8/qr4P1/5PKP/8 b - -", "", "Qa2", "Qa2 allows Qe8+, with perpetual check."),
        ("8/8/8/P2k4/8/8/8/6K1 b - -", "", "Ke4", "after which White promotes a pawn within"),
        ("8/1p5k/7R/p4Pp1/n1P5/P3qPK1/8/Q7 b - -", "", "Kxh6", "Kxh6 allows Qh8#, checkmate."),
    ] {
        let moves: Vec<_> = moves.split_whitespace().collect();
        let answer = app
            .post("/v1/explain", json!({"fen": fen, "moves": moves, "move": played, "nodes": 30_000}))
            .ok();
        assert!(text(&answer["reason"]["text"]).contains(words), "{answer}");
    }
}

/// These checks win for Black, which takes a deep search to see. A review must at least name the first.
#[test]
fn checks_that_the_king_can_walk_away_from_are_not_called_perpetual() {
    let request =
        json!({"fen": "8/pp4kp/2nQ4/3p4/3Pq1p1/P1P5/1P3PK1/RN6 w - -", "move": "Kg3", "nodes": 30_000});
    let answer = TestApp::start(&[]).post("/v1/explain", request).ok();
    assert!(
        text(&answer["comment"]).contains("Qf3+") && !text(&answer["comment"]).contains("perpetual"),
        "{answer}"
    );
}

#[test]
fn a_perpetual_check_needs_no_queen_and_no_lost_material() {
    let request = json!({"fen": "5k2/3R4/5N2/8/8/P1n5/1pr3PP/7K w - -", "move": "h3", "nodes": 30_000});
    let answer = TestApp::start(&[]).post("/v1/explain", request).ok();
    assert_eq!(answer["idea"]["text"], "Best is Nh7+, with perpetual check.");
}

#[test]
fn without_a_move_it_gives_threats_and_loose_pieces() {
    let app = TestApp::start(&[]);
    let notes = app.post("/v1/explain", json!({"pgn": "1. e4 e5 2. Bc4 Nc6 3. Qh5", "nodes": 20_000})).ok();
    assert_eq!(notes["threats"][0]["text"], "White threatens Qxf7#, checkmate.");
    assert!(items(&notes["loose_pieces"]).contains(&json!("c4")) && notes["best"]["uci"][0].is_string());
    assert_eq!(app.post("/v1/explain", json!({"moves": [], "nodes": 5_000})).ok()["threats"], json!([]));
}

#[test]
fn a_seed_repeats_and_seeds_differ() {
    let app = TestApp::start(&[]);
    let openings = || {
        (0..12)
            .map(|seed| {
                app.post("/v1/play", json!({"moves": [], "rating": 1_500, "seed": seed})).ok()["move"].clone()
            })
            .collect::<Vec<_>>()
    };
    let first = openings();
    assert!(first == openings() && first.iter().any(|m| *m != first[0]));
    app.post("/v1/play", json!({"pgn": SCHOLARS_MATE})).problem(422, "game_over");
    app.post("/v1/play", json!({"moves": [], "rating": 1_500, "model": "nnue"}))
        .problem(422, "invalid_value");
}

#[test]
fn won_endings_are_finished_without_tables() {
    let app = TestApp::start(&[]);
    for (fen, winner) in [
        ("8/8/8/4k3/8/8/8/1Q2K3 w - - 0 1", json!({"rating": 900, "seed": 1})),
        ("8/8/8/4k3/8/8/8/1Q2K3 w - - 0 1", json!({"model": "classic", "nodes": 10_000})),
        ("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", json!({"nodes": 20_000})),
        ("8/8/8/4k3/8/8/8/2B1KB2 w - - 0 1", json!({"nodes": 60_000})),
    ] {
        let mut moves = Vec::new();
        let last = loop {
            let mut request = if moves.len() % 2 == 0 { winner.clone() } else { json!({"nodes": 5_000}) };
            (request["fen"], request["moves"]) = (json!(fen), json!(moves));
            let played = app.post("/v1/play", request).ok();
            moves.push(played["move"]["uci"].clone());
            if played["outcome"].is_string() || played["can_claim_draw"] == true {
                break played;
            }
        };
        assert_eq!(
            (&last["outcome"], &last["legal_moves"]),
            (&json!("checkmate"), &json!([])),
            "{fen} by {winner}"
        );
    }
}

#[test]
fn dead_draws_are_not_called_wins() {
    let app = TestApp::start(&[]);
    for fen in [
        "8/8/8/4k3/8/8/8/1N2K1N1 w - -",
        "7k/8/8/7P/8/3B4/8/4K3 w - -",
        "8/8/8/4k3/8/4P3/4K3/8 w - -",
        "8/8/2b5/4k3/8/8/8/R3K3 w - -",
    ] {
        let score = &app.post("/v1/analyze", json!({"fen": fen, "nodes": 30_000})).ok()["score"];
        assert!(score["cp"].as_i64().is_some_and(|cp| cp.abs() < 100), "{fen}: {score}");
    }
}
