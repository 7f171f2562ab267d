//! Gaps in a repertoire, and preparing for an opponent.

use super::*;

const BOB: &str = "/v1/players/bob";

/// With Black, Bob answers 1. e4 with a line that drops a pawn, and loses, three times as often as with the Sicilian.
fn bobs_games() -> String {
    let line = |day: usize| {
        if day <= 6 { ("1. e4 e5 2. Nf3 Qh4 3. Nxh4", "1-0") } else { ("1. e4 c5 2. Nf3 d6", "0-1") }
    };
    (1..=8).map(|day| game("white", &format!("2025.01.0{day}"), line(day).0, line(day).1)).collect()
}

fn import(app: &TestApp, pgn: &str) -> Value {
    put(app, BOB, json!({"names": ["Bob"]})).ok();
    app.upload(&format!("{BOB}/games?review=false"), pgn).ok()
}

#[test]
fn games_that_are_imported_fill_the_tree_and_can_be_reviewed_later() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        let others = "[White \"X\"]\n[Black \"Y\"]\n\n1. d4 d5 *\n\n[Black \"Bob\"]\n\n1. e5 *\n";
        let first = import(&app, &(bobs_games() + others));
        assert_eq!((counts(&first), &first["status"]), ([8, 0, 0, 1], &json!("done")));
        assert_eq!(pluck(&first["warnings"], "code"), json!(["left_out", "game_refused"]));
        assert_eq!(counts(&import(&app, &bobs_games())), [0, 0, 8, 0]);
        let read = |rest: &str| app.get(&format!("{BOB}{rest}")).ok();
        let e4 = &read("/openings?side=black")["moves"][0];
        assert_eq!(
            [&e4["games"], &e4["losses"], &read("/exercises")["total"], &read("/report")["games"]],
            [8, 6, 0, 0]
        );
        assert_eq!(app.metric("kibitz_nodes_total"), 0.0);
        let latest = read("/games")["games"][0].clone();
        assert_eq!(
            [&latest["reviewed"], &latest["moves"], &latest["opening"]["eco"]],
            [&json!(false), &json!(2), &json!("B50")]
        );
        app.get(&format!("{BOB}/games/{}", text(&latest["id"]))).problem(422, "not_reviewed");
        assert_eq!(app.get(&format!("{BOB}/games/pgn")).text.matches("2. Nf3").count(), 8);
        assert!(read("/export")["games"][0]["analysis"].is_null());

        let refreshed =
            app.send("POST", &format!("{BOB}/games/refresh?nodes=2000&wait_ms=240000"), &[], "").ok();
        assert_eq!((counts(&refreshed), &read("/report")["games"]), ([0, 8, 0, 0], &json!(8)));
        assert_eq!(read(&format!("/games/{}", text(&latest["id"])))["ratings"]["black"]["given"], 1_400);
        assert_eq!(counts(&import(&app, &bobs_games())), [0, 0, 8, 0]);
        assert_eq!(
            app.send("DELETE", &format!("{BOB}/games?review={}", text(&first["id"])), &[], "").status,
            204
        );
        assert_eq!(read("")["games"], 0);
        app.upload("/v1/reviews?review=false", MATED).problem(422, "invalid_value");
    });
}

#[test]
fn preparation_crosses_the_repertoire_with_the_opponents_games() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        import(&app, &bobs_games());
        put_repertoire(&app, "white", "1. e4 e5 2. Nf3 *").ok();
        let prepared = get(&app, "/preparation?opponent=bob&side=white");
        let lines = &prepared["lines"];
        assert_eq!(
            pluck(lines, "san"),
            json!([["e4", "e5", "Nf3", "Qh4", "Nxh4"], ["e4", "c5", "Nf3", "d6"]])
        );
        assert_eq!(
            [pluck(lines, "probability"), pluck(lines, "preparation_ends_at")],
            [json!([0.75, 0.25]), json!([5, 3])]
        );
        assert_eq!(
            (&prepared["weak_spots"][0]["line"]["san"], &prepared["weak_spots"][0]["score"]),
            (&json!(["e4", "e5", "Nf3"]), &json!(0.0))
        );
        assert_eq!(
            [&prepared["errors"][0]["move"]["san"], &prepared["errors"][0]["refutation"]["san"][0]],
            ["Qh4", "Nxh4"]
        );
        let unknown = get(&app, "/preparation?opponent=bob&side=black");
        assert_eq!((&unknown["lines"], &unknown["warnings"][0]["code"]), (&json!([]), &json!("no_games")));
        assert!(
            app.get(&format!("{ANN}/preparation?opponent=nobody&side=white"))
                .problem(404, "not_found")
                .contains("nobody")
        );
        assert!(
            app.get(&format!("{ANN}/preparation?opponent=bob"))
                .problem(422, "invalid_value")
                .contains("side")
        );
    });
}

#[test]
fn an_opponent_is_imitated_for_a_key_and_for_a_token_that_names_them() {
    let app = TestApp::start(&["--api-keys", "key"]);
    for (path, name) in [(ANN, "Ann"), (BOB, "Bob")] {
        app.call("key", "PUT", path, json!({"names": [name]})).ok();
    }
    app.call("key", "POST", &format!("{BOB}/games"), json!({"pgn": bobs_games(), "review": false})).ok();
    let play = |key: &str, first: &str, seed: u64| {
        app.call(key, "POST", "/v1/play", json!({"moves": [first], "opponent": "bob", "seed": seed}))
    };
    let replies = std::collections::BTreeSet::from_iter(
        (0..20).map(|seed| text(&play("key", "e4", seed).ok()["move"]["san"]).to_owned()),
    );
    assert_eq!(Vec::from_iter(replies), ["c5", "e5"]);
    assert_eq!(
        [&play("key", "e4", 0).ok()["source"], &play("key", "d4", 0).ok()["source"]],
        ["opponent", "rating"]
    );

    for request in [json!({}), json!({"player": "ann", "positions": true})] {
        play(&app.token("key", request), "e4", 0).problem(403, "forbidden");
    }
    let token = app.token("key", json!({"player": "ann", "positions": true, "opponents": ["bob"]}));
    assert_eq!(play(&token, "e4", 0).ok()["source"], "opponent");
    app.call(&token, "GET", &format!("{BOB}/openings"), Value::Null).problem(404, "not_found");
    app.call("key", "POST", "/v1/tokens", json!({"player": "ann", "opponents": ["bob"]}))
        .problem(422, "invalid_value");
}

#[test]
fn gaps_come_in_the_order_in_which_they_are_met() {
    let app = with_ann(TestApp::start(&[]));
    app.get(&format!("{ANN}/repertoires/black/gaps")).problem(404, "not_found");
    put_repertoire(&app, "black", "1. e4 e5 2. Nf3 Nc6 *").ok();
    let found = get(&app, "/repertoires/black/gaps?rating=1500&limit=100");
    let gaps = items(&found["gaps"]);
    assert!(gaps.is_sorted_by(|a, b| a["probability"].as_f64() >= b["probability"].as_f64()));
    let listed = |line: Value, san: &str| {
        gaps.iter().find(|gap| gap["line"]["san"] == line && gap["move"]["san"] == san)
    };
    assert_eq!(listed(json!([]), "d4").unwrap()["fen"], START);
    assert!(listed(json!([]), "e4").is_none() && listed(json!(["e4", "e5"]), "Nf3").is_none());
    assert_eq!(listed(json!(["e4", "e5", "Nf3", "Nc6"]), "Bc4").unwrap()["at_end_of_line"], true);
    let [first, second] = [0, 1].map(|index| found["coverage"][index]["share"].as_f64().unwrap());
    assert!(0.2 < second && second < first && first < 0.8, "{}", found["coverage"]);
}
