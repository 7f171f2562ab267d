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

#[test]
fn a_move_that_loses_is_never_expected_or_drilled() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        let black =
            |date, last: &str| game("black", date, &format!("1. e4 e5 2. Bc4 Nc6 3. Qh5 {last}"), "*");
        add_games(&app, &black("2025.01.06", "g6"));
        let marked = case("repertoire-blunder-drilled");
        for (pgn, mistakes, date) in
            [(&marked, 0, "2025.01.07"), (&marked.replace("Nf6??", "Nf6"), 1, "2025.01.08")]
        {
            assert_eq!(items(&put_repertoire(&app, "black", pgn).ok()["mistakes"]).len(), mistakes);
            add_games(&app, &black(date, "g6"));
            assert_eq!([&get(&app, "/deviations")["total"], &get(&app, "/exercises")["total"]], [0, 0]);
        }

        put_repertoire(&app, "black", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 (3... Qe7)").ok();
        assert_eq!(pluck(&get(&app, "/deviations")["deviations"][0]["expected"], "san"), json!(["Qe7"]));
        let drill = &get(&app, "/exercises")["exercises"][0];
        let answer = |played| attempt(&app, drill, json!({"moves": [played]})).ok()["result"].clone();
        assert_eq!(["Nf6", "Qe7"].map(answer), ["wrong", "solved"]);
    });
}

#[test]
fn a_chapter_for_the_other_side_is_left_out() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        add_games(&app, &game("white", "2025.01.06", "1. d4 d5 2. c4", "*"));
        let pgn = case("repertoire-other-colour-chapter");
        for pgn in [&pgn, &pgn.replace("\"black\"", "\"Black\"")] {
            let set = put_repertoire(&app, "white", pgn).ok();
            assert_eq!(pluck(&set["warnings"], "code"), json!(["chapter_for_other_side"]));
            let deviation = &get(&app, "/deviations")["deviations"][0];
            assert_eq!([&deviation["played"]["san"], &deviation["expected"][0]["san"]], ["c4", "Bf4"]);
        }
        let all_black = pgn.replace("\"white\"", "\"black\"");
        assert!(put_repertoire(&app, "white", &all_black).problem(422, "no_game").contains("Orientation"));
    });
}

#[test]
fn a_chapter_of_text_is_skipped() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let (pgn, empty) = (case("repertoire-text-only-chapter"), "8/8/8/8/8/8/8/8");
        let from_start =
            pgn.replace(&format!("{empty} w -"), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq");
        let with_pass = from_start.replace("{Welcome.", "1. -- {Welcome.");
        for pgn in [&pgn, &pgn.replace(empty, "8/8/8/3N4/8/8/8/8"), &from_start, &with_pass] {
            let set = put_repertoire(&app, "white", pgn).ok();
            assert_eq!(
                [&set["positions"], &pluck(&set["warnings"], "code")],
                [&json!(6), &json!(["chapter_without_moves"])]
            );
        }
        put_repertoire(&app, "white", &pgn.replace("{Welcome.", "1. e4 {Welcome."))
            .problem(422, "invalid_fen");
    });
}

#[test]
fn a_repertoire_is_saved_first_and_its_check_outlives_the_server() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &["--workers", "1", CHEAP[0], CHEAP[1]]));
        add_games(&app, &game("black", "2025.01.06", "1. e4 e5", "*"));
        put_repertoire(&app, "black", "1. e4 c5").ok();
        let drill = get(&app, "/exercises")["exercises"][0].clone();
        let due_at = attempt(&app, &drill, json!({"moves": ["c5"]})).ok()["due_at"].clone();

        // This holds the only thread for background work, so the check cannot begin.
        let busy = app.upload("/v1/reviews?nodes=10000000", SCHOLARS_MATE).json(202);
        eventually(|| {
            app.metric("kibitz_games_searched_total") == 2.0 && app.metric("kibitz_workers_busy") > 0.0
        });
        let path = format!("{ANN}/repertoires/black");
        let saved = app.send("PUT", &format!("{path}?wait_ms=0"), &[], "1. e4 c6").json(202);
        assert_eq!([&saved["status"], &saved["positions"]], [&json!("checking"), &json!(3)]);
        let waiting = app.begin("", "PUT", &path, json!({"pgn": "1. e4 e6 2. d4 Ba3 (2... d5)"}));
        eventually(|| app.get(&path).ok()["positions"] == 6);
        assert_eq!(get(&app, "/exercises")["total"], 0);
        assert_eq!(
            pluck(&get(&app, "/deviations?side=black")["warnings"], "code"),
            json!(["repertoire_unchecked"])
        );
        drop((waiting, app));

        database.query(&format!("DELETE FROM reviews WHERE id = '{}'", text(&busy["id"])));
        let app = TestApp::on(&database.url, &CHEAP);
        let checked = app.get(&format!("{path}?wait_ms=240000")).ok();
        assert_eq!([&checked["status"], &checked["mistakes"][0]["move"]["san"]], ["done", "Ba3"]);
        let drills = &get(&app, "/exercises")["exercises"];
        assert_eq!([pluck(drills, "due_at"), pluck(drills, "attempts")], [json!([due_at]), json!([1])]);
        assert_eq!(attempt(&app, &drill, json!({"moves": ["e6"]})).ok()["result"], "solved");
    });
}

#[test]
fn a_check_that_keeps_failing_ends_and_says_so() {
    let database = Database::sqlite();
    let app = with_ann(TestApp::on(&database.url, &[]));
    add_games(&app, &game("black", "2025.01.06", "1. e4 e5", "*"));
    database
        .query("CREATE TRIGGER reject BEFORE INSERT ON player_tasks BEGIN SELECT RAISE(ABORT, 'no'); END");
    assert_eq!(put_repertoire(&app, "black", "1. e4 c5").ok()["status"], "failed");
    database.query("DROP TRIGGER reject");
    assert_eq!(put_repertoire(&app, "black", "1. e4 c5").ok()["status"], "done");
    assert_eq!(get(&app, "/exercises")["total"], 1);
}

#[test]
#[ignore = "needs ../shared"]
fn real_repertoires_are_stored_and_come_back_whole() {
    let app = with_ann(TestApp::start(&[]));
    let set = |side: &str, pgn: &[u8]| {
        app.send("PUT", &format!("{ANN}/repertoires/{side}?wait_ms=0"), &[], pgn).json(202)
    };
    for (side, name) in [("white", "London_System"), ("black", "French_Exchange_for_Black")] {
        let file = fixture(&format!("../../../shared/cases/public/chessforge/{name}.pgn"));
        let positions = set(side, &file)["positions"].clone();
        assert!(positions.as_u64() > Some(500), "{positions}");
        let exported = app.get(&format!("{ANN}/repertoires/{side}/pgn")).text;
        assert_eq!(set(side, exported.as_bytes())["positions"], positions);
    }
}
