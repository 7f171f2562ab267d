use super::*;

fn from_position(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n{}", game("white", "2025.01.06", moves, "*"))
}

fn only_exercise(app: &TestApp) -> Value {
    let list = get(app, "/exercises");
    assert_eq!(list["total"], 1, "{list}");
    list["exercises"][0].clone()
}

#[test]
fn errors_become_exercises_that_are_due_and_come_back() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        add_games(
            &app,
            &(game("black", "2025.01.06", MATED, "1-0") + &game("white", "2025.01.07", MISSED_MATE, "*")),
        );
        let total = |query: &str| get(&app, &format!("/exercises?{query}"))["total"].clone();
        assert_eq!(
            ["due=true", "due=false", "theme=mate", "motif=mate", "motif=pin"].map(total),
            [2, 0, 2, 2, 0]
        );
        let [find, avoid] = ["find", "avoid"]
            .map(|kind| get(&app, &format!("/exercises?kind={kind}"))["exercises"][0].clone());
        assert_eq!([&find["ply"], &avoid["ply"]], [7, 6]);
        assert_eq!(find["prompt"], "White to move. Mate in one.");
        assert!(!find.to_string().replace(text(&find["game"]), "").contains("f7"), "{find}");
        assert_eq!(
            get(&app, &format!("/games/{}", text(&avoid["game"])))["moves"][5]["fen_before"],
            avoid["fen"]
        );

        let solved = attempt(&app, &find, json!({"moves": ["h5f7"]})).ok();
        assert_eq!(
            (&solved["result"], pluck(&solved["solution"], "san")),
            (&json!("solved"), json!(["Qxf7#"]))
        );
        assert_eq!(solved["reason"]["kind"], "idea");
        let failed = attempt(&app, &avoid, json!({"give_up": true})).ok();
        assert!(failed["result"] == "wrong" && failed["solution"].is_array());
        assert!(
            text(&avoid["due_at"]) < text(&failed["due_at"])
                && text(&failed["due_at"]) < text(&solved["due_at"])
        );
        assert_eq!(["due=true", "due=false"].map(total), [0, 2]);

        // Sending the game again changes nothing, but making the mistake again does.
        add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
        assert_eq!(total("due=true"), 0);
        add_games(&app, &game("black", "2025.01.08", "1. e4 Nc6 2. Bc4 e5 3. Qh5 Nf6 4. Qxf7#", "1-0"));
        assert_eq!(["due=true", "due=false"].map(total), [1, 1]);
    });
}

#[test]
fn any_good_move_is_accepted_and_a_bad_one_is_refuted() {
    let app = with_ann(TestApp::start(&CHEAP));
    add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
    let exercise = only_exercise(&app);
    for good in ["g6", "Qe7"] {
        let solved = attempt(&app, &exercise, json!({"moves": [good]})).ok();
        assert_eq!([&solved["result"], &solved["solution"][0]["san"]], ["solved", good]);
    }
    let wrong = attempt(&app, &exercise, json!({"moves": ["d6"]})).ok();
    assert_eq!(
        [&wrong["result"], &wrong["reply"]["san"], &wrong["refutation"]["san"][0]],
        ["wrong", "Qxf7#", "Qxf7#"]
    );
    assert!(text(&wrong["reason"]["text"]).contains("Qxf7#"), "{wrong}");
    assert_eq!(wrong["comment"], wrong["reason"]["text"]);

    let before = only_exercise(&app);
    assert!(
        attempt(&app, &exercise, json!({"moves": ["Ke5"]})).problem(422, "illegal_move").contains("moves[0]")
    );
    for body in [
        json!({}),
        json!({"moves": []}),
        json!({"moves": ["g6", "Qf3"]}),
        json!({"give_up": true, "hint": 1}),
    ] {
        attempt(&app, &exercise, body).problem(422, "invalid_value");
    }
    assert_eq!((only_exercise(&app), &before["attempts"]), (before.clone(), &json!(3)));
}

#[test]
fn a_missed_mate_in_a_won_game_is_played_out_with_hints() {
    let app = with_ann(TestApp::start(&CHEAP));
    add_games(&app, &from_position("r5k1/5ppp/8/8/8/1Q6/4RPPP/4R1K1 w - - 0 30", "30. h3"));
    let exercise = only_exercise(&app);
    let hint = |moves: &[&str], step: u8| {
        attempt(&app, &exercise, json!({"moves": moves, "hint": step})).ok()["hint"].clone()
    };
    assert_eq!(hint(&[], 1)["text"], "Look at the checks.");
    assert_eq!(
        hint(&[], 2),
        json!({"step": 2, "text": "Move the rook on e2.", "squares": ["e2"], "move": null})
    );

    let first = attempt(&app, &exercise, json!({"moves": ["Re8+"]})).ok();
    assert_eq!(
        [&first["result"], &first["reply"]["san"], &first["due_at"]],
        [&json!("continue"), &json!("Rxe8"), &exercise["due_at"]]
    );
    assert!(first["solution"].is_null());
    let solved = attempt(&app, &exercise, json!({"moves": ["Re8+", "Rxe8#"]})).ok();
    assert_eq!(
        (&solved["result"], pluck(&solved["solution"], "san")),
        (&json!("solved"), json!(["Re8+", "Rxe8", "Rxe8#"]))
    );
    assert_eq!(hint(&["Re8+"], 3)["move"]["san"], "Rxe8#");
    let copied = attempt(&app, &exercise, json!({"moves": ["Re8+", "Rxe8#"]})).ok();
    assert!(text(&copied["due_at"]) < text(&solved["due_at"]));
    for slow in [json!(["h4"]), json!(["Re8+", "Qe3"])] {
        assert_eq!(attempt(&app, &exercise, json!({"moves": slow})).ok()["result"], "wrong");
    }
}

#[test]
fn a_free_piece_left_in_a_won_game_is_an_exercise() {
    let app = with_ann(TestApp::start(&CHEAP));
    add_games(&app, &from_position("1k6/ppp5/8/6n1/8/5N2/PPP2PPP/RNB1K2R w - - 0 20", "20. Ng1"));
    let exercise = only_exercise(&app);
    assert_eq!([&exercise["kind"], &exercise["theme"]], ["find", "material"]);
    for (played, result) in [("Nxg5", "solved"), ("Bxg5", "solved"), ("Ng1", "wrong")] {
        assert_eq!(attempt(&app, &exercise, json!({"moves": [played]})).ok()["result"], result, "{played}");
    }
}

#[test]
fn the_study_reads_back_with_solutions_and_the_games_moves() {
    let app = with_ann(TestApp::start(&[]));
    add_games(
        &app,
        &(game("black", "2025.01.06", MATED, "1-0") + &game("white", "2025.01.07", MISSED_MATE, "*")),
    );
    let study = app.get(&format!("{ANN}/exercises/pgn"));
    assert_eq!(
        [study.header("x-total-count"), study.header("content-type")],
        ["2", "application/x-chess-pgn; charset=utf-8"]
    );
    let words = study.text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("{ White to move. Mate in one. } 4. Qxf7#") && words.contains("( 3... Nf6 $2"),
        "{words}"
    );
    assert_eq!(words.matches("with the analysis mode \"Interactive lesson\"").count(), 1, "{words}");
    let read = app.upload("/v1/games/parse", &study.text).ok();
    assert_eq!(
        pluck(&pluck(&read["games"], "tags"), "FEN"),
        pluck(&get(&app, "/exercises")["exercises"], "fen")
    );
    assert_eq!(pluck(&read["games"], "warnings"), json!([[], []]));
}

#[test]
fn a_gross_blunder_is_set_though_many_quiet_moves_are_borderline() {
    for (side, moves, result) in
        [("white", "1. f3 e5 2. g4 Qh4#", "0-1"), ("black", "1. e4 e5 2. Nf3 Qh4 3. Nxh4", "1-0")]
    {
        let app = with_ann(TestApp::start(&[]));
        add_games(&app, &game(side, "2025.01.06", moves, result));
        assert_eq!(only_exercise(&app)["kind"], "avoid", "{moves}");
    }
}
