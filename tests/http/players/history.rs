use super::*;

#[test]
fn a_game_joins_once_and_is_found_by_date_and_speed() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let (lost, drawn) =
            (game("black", "2025.01.06", MATED, "1-0"), game("white", "2025.01.13", "1. d4 d5", "1/2-1/2"));
        add_games(&app, &[lost.as_str(), &lost, &drawn].concat());
        let respelt = lost.replace("\"Ann\"", "\"ANN  LEE\"").replace("Nf6", "Nf6 { [%clk 0:05:00] }");
        let rematch = lost.replace("01.06", "01.20").replace("600+0", "180+2");
        let (undated, strangers) = (game("white", "????.??.??", "1. c4", "*"), drawn.replace("Ann", "Cy"));
        let review = add_games(&app, &[respelt, rematch, undated, strangers].concat());
        assert_eq!(pluck(&review["warnings"], "code"), json!(["left_out"]));

        let games = &get(&app, "/games")["games"];
        assert_eq!(pluck(games, "date"), json!(["2025-01-20", "2025-01-13", "2025-01-06", null]));
        assert_eq!(pluck(games, "result"), json!(["loss", "draw", "loss", null]));
        assert_eq!(pluck(games, "side"), json!(["black", "white", "black", "white"]));
        for (query, total) in [
            ("from=2025-01-13", 2),
            ("to=2025-01-13", 2),
            ("from=2025-01-13&to=2025-01-13", 1),
            ("speed=blitz", 1),
            ("side=white", 2),
        ] {
            assert_eq!(get(&app, &format!("/games?{query}"))["total"], total, "{query}");
        }
        let page = get(&app, "/games?offset=1&limit=2");
        assert_eq!((items(&page["games"]), &page["next_offset"]), (&items(games)[1..3], &json!(3)));
        assert_eq!([&get(&app, "")["games"], &get(&app, "/exercises")["total"]], [4, 1]);
    });
}

#[test]
fn a_game_is_the_same_in_another_format() {
    let app = with_ann(TestApp::start(&[]));
    let pgn =
        game("black", "2025.01.06", MATED, "1-0").replace("lichess.org", "https://lichess.org/abcd1234");
    add_games(&app, &pgn);
    let side = |name| json!({"user": {"name": name}, "rating": 1_400});
    let export = json!({
        "id": "abcd1234", "variant": "standard", "speed": "rapid", "createdAt": 1_736_164_800_000_i64, "status": "mate",
        "winner": "white", "players": {"white": side("Bob"), "black": side("Ann")}, "moves": "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#",
    });
    assert_eq!(add_games(&app, &format!("{export}\n"))["progress"]["done"], 1);
    assert_eq!(get(&app, "/games")["total"], 1);
}

#[test]
fn the_history_outlives_its_reviews_and_has_a_limit() {
    let app = with_ann(TestApp::start(&["--max-player-games", "2"]));
    let review = add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
    assert_eq!(app.send("DELETE", &format!("/v1/reviews/{}", text(&review["id"])), &[], "").status, 204);
    let path = format!("/games/{}", text(&get(&app, "/games")["games"][0]["id"]));
    assert_eq!(get(&app, &path), review["games"][0]);
    assert!(text(&get(&app, &format!("{path}?lang=de"))["moves"][5]["reason"]["text"]).contains("Dxf7#"));

    let two = ["2025.02.01", "2025.02.02"].map(|date| game("white", date, "1. d4 d5", "*")).concat();
    assert_eq!(add_games(&app, &two).to_string().matches("history is full").count(), 1);
    assert_eq!(get(&app, "/games")["total"], 2);
    app.upload(&format!("{ANN}/games"), &two).problem(422, "limit_exceeded");
}

#[test]
fn the_opening_tree_counts_results_across_transpositions() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let games = [
            game("white", "2025.01.01", "1. d4 d5 2. Nf3 Nf6", "1-0"),
            game("white", "2025.01.02", "1. Nf3 d5 2. d4 Nf6", "0-1"),
            game("white", "2025.01.03", "1. d4 Nf6 2. Nf3 Ng8 3. Ng1 d5", "1/2-1/2"),
            game("black", "2025.01.04", "1. e4 e5", "0-1"),
        ];
        add_games(&app, &games.concat());
        let level = |query: &str| {
            let tree = get(&app, &format!("/openings?{query}"));
            assert!(items(&tree["moves"]).iter().all(|m| m["accuracy"].as_f64() > Some(50.0)), "{tree}");
            let row = |m: &Value| json!([m["san"], m["games"], m["wins"], m["draws"], m["losses"]]);
            items(&tree["moves"]).iter().map(row).collect::<Value>()
        };
        assert_eq!(level("side=white"), json!([["d4", 2, 1, 1, 0], ["Nf3", 1, 0, 0, 1]]));
        assert_eq!(level("side=black"), json!([["e4", 1, 1, 0, 0]]));
        assert_eq!(level("side=white&from=2025-01-03"), json!([["d4", 1, 0, 1, 0]]));
        let transposed = "fen=rnbqkbnr/ppp1pppp/8/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R+b+KQkq+-+1+2";
        assert_eq!(level(transposed), json!([["Nf6", 2, 1, 0, 1]]));
    });
}

#[test]
fn aborted_games_count_for_nothing() {
    on_both_databases(|database| {
        let app = with_student(TestApp::on(&database.url, &[]));
        let review = add_games(&app, &case("aborted-games-accuracy"));
        assert_eq!(counts(&review), [1, 0, 0, 2]);
        assert!(text(&review["warnings"][0]["detail"]).contains("aborted"));
        let side = |name| json!({"user": {"name": name}});
        let no_start = json!({"id": "abcd1234", "status": "noStart", "winner": "white", "moves": "d4",
            "players": {"white": side("Student"), "black": side("Bob")}});
        assert_eq!(counts(&add_games(&app, &format!("{no_start}\n"))), [0, 0, 0, 1]);
        patch(&app, json!({"names": ["Student", "Opponent 2"]})).ok();

        let of_review =
            app.post("/v1/reports", json!({"reviews": [review["id"]], "names": ["Student"]})).ok();
        for report in [get(&app, "/report"), of_review] {
            assert_eq!(report["overall"]["accuracy"], review["games"][0]["white"]["accuracy"]);
        }
        assert_eq!(pluck(&get(&app, "/games")["games"], "result"), json!(["loss"]));
        assert_eq!(pluck(&get(&app, "/openings")["moves"], "wins"), json!([0]));
    });
}

#[test]
fn games_are_chosen_by_stakes_opponent_and_opening() {
    on_both_databases(|database| {
        let app = with_student(TestApp::on(&database.url, &[]));
        put_repertoire(&app, "white", "1. d4").ok();
        add_games(&app, &case("bot-and-casual-games"));
        let games = &get(&app, "/games")["games"];
        assert_eq!(
            [pluck(games, "rated"), pluck(games, "bot")],
            [json!([false, false, true]), json!([true, true, false])]
        );
        let eco = format!("opening={}", text(&games[2]["opening"]["eco"]).to_lowercase());
        for (query, games, wins) in [
            ("rated=true", 1, 0),
            ("bots=false", 1, 0),
            ("rated=false", 2, 2),
            ("bots=true", 2, 2),
            (&eco, 1, 0),
            ("opening=KING'S+knight", 1, 0),
        ] {
            let read = |route: &str, pointer: &str| {
                get(&app, &format!("/{route}?{query}")).pointer(pointer).cloned()
            };
            for (route, pointer) in
                [("games", "/total"), ("report", "/games"), ("deviations", "/deviations/0/count")]
            {
                assert_eq!(read(route, pointer), Some(json!(games)), "{route}?{query}");
            }
            assert_eq!(read("openings", "/moves/0/wins"), Some(json!(wins)), "{query}");
        }
        for query in ["rated=true&bots=true", "opening=%25", "opening=Sicilian"] {
            assert_eq!(get(&app, &format!("/games?{query}"))["total"], 0, "{query}");
        }
    });
}
