use super::*;

const LONDON: &str = "[Event \"Main line\"]\n\n1. d4 d5 2. Nf3 (2. Bf4) Nf6 3. Bf4 *\n\n[Event \"Indian\"]\n\n1. d4 Nf6 2. Nf3 d5 3. Bf4 *";

#[test]
fn deviations_and_drills_follow_the_repertoire_and_the_games() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        let whites = |lines: &[(&str, &str)]| {
            lines.iter().map(|(date, moves)| game("white", date, moves, "*")).collect::<String>()
        };
        add_games(&app, &whites(&[("2025.01.01", "1. d4 d5 2. Nf3 Nf6 3. c4"), ("2025.01.02", "1. d4 f5")]));
        assert_eq!(
            pluck(&get(&app, "/deviations")["warnings"], "code"),
            json!(["no_repertoire", "no_repertoire"])
        );
        let set = put_repertoire(&app, "white", LONDON).ok();
        assert_eq!([&set["positions"], &set["warnings"]], [&json!(9), &json!([])]);
        assert_eq!(get(&app, "/exercises?kind=repertoire")["total"], 1);

        let later = [
            ("2025.01.03", "1. Nf3 Nf6 2. d4 d5 3. c4"),
            ("2025.01.04", "1. d4 d5 2. Nf3 Nf6 3. Bf4 e6 4. e3"),
            ("2025.01.05", "1. d4 d5 2. e3"),
        ];
        add_games(&app, &whites(&later));
        let found = get(&app, "/deviations");
        let row = |d: &Value| json!([d["by"], d["played"]["san"], pluck(&d["expected"], "san"), d["count"]]);
        assert_eq!(
            items(&found["deviations"]).iter().map(row).collect::<Value>(),
            json!([
                ["player", "c4", ["Bf4"], 2],
                ["opponent", "f5", ["d5", "Nf6"], 1],
                ["player", "e3", ["Nf3", "Bf4"], 1]
            ])
        );
        assert_eq!(
            get(&app, &format!("/games/{}", text(&found["deviations"][0]["games"][0])))["moves"][0]["san"],
            "Nf3"
        );
        assert_eq!(get(&app, "/deviations?from=2025-01-04")["total"], 1);

        let drills = get(&app, "/exercises?kind=repertoire");
        assert_eq!(pluck(&drills["exercises"], "ply"), json!([5, 3]));
        let answer = |played: &str| attempt(&app, &drills["exercises"][1], json!({"moves": [played]})).ok();
        assert!(text(&answer("c4")["text"]).contains("not in your repertoire"));
        assert_eq!(
            answer("Bh6")["refutation"]["san"][0].as_str().map(|san| san.ends_with("xh6")),
            Some(true)
        );
        assert_eq!(
            ["c4", "Nf3", "Bf4"].map(|played| answer(played)["result"].clone()),
            ["wrong", "solved", "solved"]
        );

        // A drill that the new repertoire still asks for keeps its schedule.
        put_repertoire(&app, "white", "1. d4 (1. Nf3) d5 2. Nf3").ok();
        let drills = get(&app, "/exercises?kind=repertoire");
        assert_eq!(
            [pluck(&drills["exercises"], "attempts"), get(&app, "/exercises?due=true")["total"].clone()],
            [json!([5]), json!(0)]
        );
        assert_eq!(app.send("DELETE", &format!("{ANN}/repertoires/white"), &[], "").status, 204);
        assert_eq!(get(&app, "/exercises")["total"], 0);
    });
}

#[test]
fn a_position_that_is_an_error_and_a_deviation_is_one_exercise() {
    let app = with_ann(TestApp::start(&[]));
    add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
    let kinds = || pluck(&get(&app, "/exercises")["exercises"], "kind");
    put_repertoire(&app, "black", "1. e4 e5 2. Bc4 Nc6 3. Qh5 g6").ok();
    assert_eq!(kinds(), json!(["repertoire"]));
    put_repertoire(&app, "black", "1. e4 e5").ok();
    assert_eq!(kinds(), json!(["avoid"]));
}

#[test]
fn only_the_players_own_unmarked_mistakes_are_warned_of() {
    let app = with_ann(TestApp::start(&[]));
    let set =
        put_repertoire(&app, "black", "1. e4 e5 2. Bc4 (2. Ba6 Nxa6) Nc6 (2... Ba3? 3. Nxa3) 3. Qh5 Nf6")
            .ok();
    assert_eq!(pluck(&set["warnings"], "code"), json!(["repertoire_mistake"]), "{set}");
    assert!(text(&set["warnings"][0]["detail"]).contains("move 3: Nf6"));
    assert_eq!(set["mistakes"][0]["refutation"]["san"], json!(["Qxf7#"]));
    assert_eq!(get(&app, "/repertoires/black"), set);
}

#[test]
fn a_bad_repertoire_is_named_and_leaves_the_old_one() {
    let app = with_ann(TestApp::start(&["--max-repertoire-positions", "4"]));
    app.get(&format!("{ANN}/repertoires/white")).problem(404, "not_found");
    let kept = put(&app, &format!("{ANN}/repertoires/white"), json!({"pgn": "1. e4 e5"})).ok();
    for (pgn, code, named) in [
        ("1. d4 *\n\n[Event \"Two\"]\n\n1. d4 d5 2. Ke3 *", "illegal_move", "Ke3"),
        ("1. d4 d5 (1... Nf6 2. Ke3) *", "invalid_pgn", "Ke3"),
        ("[Event \"Empty\"]\n\n*", "no_game", "no move"),
        (LONDON, "limit_exceeded", "4 positions"),
    ] {
        assert!(put_repertoire(&app, "white", pgn).problem(422, code).contains(named), "{pgn}");
    }
    assert_eq!(get(&app, "/repertoires/white"), kept);
}
