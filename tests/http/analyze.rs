use std::{io::Write, net::TcpStream, thread};

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_fen_case_in_both_orders() {
    for backwards in [false, true] {
        let (app, mut all) = (TestApp::start(&[]), cases("fen.json"));
        if backwards {
            all.reverse();
        }
        for case in all {
            let reply = app.post("/v1/analyze", json!({"fen": case["input"], "nodes": 500}));
            if case["error"].is_string() {
                assert!(reply.json(422)["detail"].is_string(), "{case}");
                continue;
            }
            let analysis = reply.ok();
            assert_eq!(analysis["fen"], case["fen"], "{case}");
            assert_eq!(analysis["chess960"], case["chess960"] == true, "{case}");
            assert_eq!(!items(&analysis["warnings"]).is_empty(), case["warning"] == true, "{case}");
        }
    }
}

#[test]
fn every_position_case_in_both_orders_with_each_searching_model() {
    for (backwards, model) in [(false, "nnue"), (true, "nnue"), (false, "classic")] {
        let (app, mut all) = (TestApp::start(&[]), cases("positions.json"));
        if backwards {
            all.reverse();
        }
        for case in all {
            let request =
                json!({"fen": case["fen"], "moves": case["moves"], "nodes": 100_000, "model": model});
            let analysis = app.post("/v1/analyze", request).ok();
            let (best, context) = (&analysis["best_move"]["uci"], format!("{model}: {case}\n{analysis}"));
            assert_eq!(analysis["outcome"], case["outcome"], "{context}");
            assert!(case["best"].as_array().is_none_or(|moves| moves.contains(best)), "{context}");
            assert!(case["avoid"].as_array().is_none_or(|moves| !moves.contains(best)), "{context}");
            assert!(
                case["mate"].is_null() || analysis["score"] == json!({"mate": case["mate"]}),
                "{context}"
            );
            assert!(case["draw"].is_null() || analysis["score"] == json!({"cp": 0}), "{context}");
        }
    }
}

#[test]
fn lines_limits_and_restricted_moves() {
    let app = TestApp::start(&[]);
    let three = app
        .post(
            "/v1/analyze",
            json!({"pgn": "1. e4 e5 2. Nf3", "moves": ["Nc6", "f1c4"], "depth": 6, "multipv": 3}),
        )
        .ok();
    assert_eq!(three["fen"], "r1bqkbnr/pppp1ppp/2n5/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3");
    assert_eq!(
        (&three["depth"], &three["stopped_by"], &three["degraded"]),
        (&json!(6), &json!("depth"), &json!(false))
    );
    let scores: Vec<_> =
        items(&three["lines"]).iter().map(|line| line["score"]["cp"].as_i64().unwrap()).collect();
    assert!(scores.len() == 3 && scores.is_sorted(), "Black's best is White's lowest: {scores:?}");

    let request =
        json!({"moves": [], "search_moves": ["a3", "h2h4"], "multipv": 5, "nodes": 5_000, "cache": false});
    let [first, second] = [(); 2].map(|()| app.post("/v1/analyze", request.clone()).ok());
    assert_eq!((items(&first["lines"]).len(), &first["stopped_by"]), (2, &json!("nodes")));
    assert!(["a3", "h4"].contains(&text(&first["best_move"]["san"])));
    assert_eq!((&first["lines"], &second["cached"]), (&second["lines"], &json!(false)));

    let timed = app.post("/v1/analyze", json!({"moves": [], "movetime_ms": 50, "threads": 64})).ok();
    assert_eq!(timed["stopped_by"], "movetime");
}

#[test]
fn castling_is_king_takes_rook_only_in_chess960() {
    let app = TestApp::start(&[]);
    for (chess960, expected) in [(false, "e1g1"), (true, "e1h1")] {
        let request = json!({"fen": "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "chess960": chess960, "search_moves": ["O-O"], "depth": 2});
        assert_eq!(
            app.post("/v1/analyze", request).ok()["best_move"],
            json!({"uci": expected, "san": "O-O"})
        );
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let app = TestApp::start(&[]);
    for (request, code, cause) in [
        (json!({}), "invalid_position", "fen, pgn or moves"),
        (json!({"fen": START, "pgn": "1. e4"}), "invalid_position", "not both"),
        (json!({"fen": START, "move_time": 1}), "unknown_field", "move_time"),
        (json!({"fen": START, "depth": "deep"}), "invalid_value", "depth"),
        (json!({"fen": START, "nodes": 0}), "invalid_value", "nodes"),
        (json!({"fen": START, "movetime_ms": 30_001}), "limit_exceeded", "30000"),
        (json!({"fen": START, "model": "oracle"}), "unknown_model", "nnue"),
        (json!({"fen": START, "model": "human"}), "unsupported_model", "use nnue, classic, mlp"),
        (json!({"moves": ["e4", "e4"]}), "illegal_move", "moves[1]"),
        (json!({"fen": START, "search_moves": ["Ke2"]}), "illegal_move", "Ke2"),
        (json!({"fen": "8/8/8/8/8/8/8/K7 w - -"}), "invalid_fen", "Black has no king"),
    ] {
        let detail = app.post("/v1/analyze", request).problem(422, code);
        assert!(detail.contains(cause), "{detail}");
    }
    app.send("POST", "/v1/analyze", &[], "{\"fen\": ").problem(400, "malformed_json");
    app.send("POST", "/v1/analyze", &[], vec![b' '; 2 << 20]).problem(413, "too_large");
    app.get("/v1/analyze").problem(405, "method_not_allowed");
    app.get("/v1/nothing").problem(404, "not_found");
}

#[test]
fn one_bad_position_does_not_fail_a_batch() {
    let app = TestApp::start(&[]);
    let positions = json!([{"moves": ["e4"]}, {"fen": "nonsense"}, START, {"fenn": START}]);
    let results = &app.post("/v1/analyze/batch", json!({"positions": positions, "depth": 3})).ok()["results"];
    assert_eq!(pluck(results, "depth"), json!([3, null, 3, null]));
    assert_eq!(pluck(&pluck(results, "error"), "code"), json!([null, "invalid_fen", null, "unknown_field"]));
    app.post("/v1/analyze/batch", json!({"positions": vec![START; 65]})).problem(422, "limit_exceeded");
}

#[test]
fn a_stream_deepens_ends_and_does_not_start_again() {
    let app = TestApp::start(&[]);
    let by_query = "/v1/analyze/stream?moves=e4,c5&depth=4&cache=false";
    for reply in [app.get(by_query), app.post("/v1/analyze/stream", json!({"moves": ["e4"], "depth": 4}))] {
        let events: Vec<_> =
            reply.events().into_iter().map(|(name, data)| format!("{name} {}", data["depth"])).collect();
        assert_eq!(events, ["lines 1", "lines 2", "lines 3", "lines 4", "done 4"]);
    }
    assert_eq!(app.send("GET", by_query, &[("last-event-id", "done")], "").status, 204);
    app.get("/v1/analyze/stream?fen=x").problem(422, "invalid_fen");
}

#[test]
fn cloud_eval_has_lichesss_shape() {
    let app = TestApp::start(&["--max-movetime-ms", "300"]);
    let castles = app.get("/api/cloud-eval?fen=4rkr1/4p1p1/8/8/8/8/8/4K2R_w_K_-_0_1&multiPv=2").ok();
    let mates: Vec<&Value> =
        items(&castles["pvs"]).iter().filter(|line| line["mate"] == 1).map(|line| &line["moves"]).collect();
    assert!(mates.contains(&&json!("e1h1")), "{castles}");
    for (asked, most) in [("0", 1), ("-3", 1), ("6", 5), ("99999999999999999999", 5)] {
        let path = format!("/api/cloud-eval?fen={}&multiPv={asked}", START.replace(' ', "_"));
        assert_eq!(items(&app.get(&path).ok()["pvs"]).len(), most, "{asked}");
    }
    assert!(app.get("/api/cloud-eval?fen=7k/5Q2/6K1/8/8/8/8/8_b_-_-").json(404)["error"].is_string());
}

/// A request whose answer is never read.
fn hold(app: &TestApp, first_move: &str) -> TcpStream {
    let body = json!({"moves": [first_move], "depth": 100}).to_string();
    let mut stream = TcpStream::connect(&app.address).unwrap();
    write!(
        stream,
        "POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    stream
}

#[test]
fn a_full_queue_refuses_and_clients_that_leave_free_it() {
    let app = TestApp::start(&["--workers", "1", "--max-queue", "1", "--max-movetime-ms", "3600000"]);
    let mut held = Vec::new();
    // Until one has to wait: the others have been given threads.
    for first_move in ["e4", "d4", "c4", "f4", "g4", "b4", "a4", "h4"] {
        held.push(hold(&app, first_move));
        thread::sleep(std::time::Duration::from_millis(100));
    }
    eventually(|| app.metric("kibitz_searches_waiting") == 1.0);
    let refused = app.post("/v1/analyze", json!({"moves": [], "depth": 1}));
    refused.problem(429, "queue_full");
    assert_eq!(refused.header("retry-after"), "1");
    drop(held);
    eventually(|| app.metric("kibitz_workers_busy") + app.metric("kibitz_searches_waiting") == 0.0);
    app.post("/v1/analyze", json!({"moves": [], "depth": 1})).ok();
}

#[test]
fn a_crowd_gets_shorter_searches_and_says_so() {
    let app = TestApp::start(&["--workers", "1"]);
    let results = app
        .post("/v1/analyze/batch", json!({"positions": vec![START; 12], "movetime_ms": 300, "cache": false}))
        .ok();
    assert!(items(&results["results"]).iter().all(|analysis| analysis["best_move"]["uci"].is_string()));
    assert!(items(&pluck(&results["results"], "degraded")).contains(&json!(true)));
}
