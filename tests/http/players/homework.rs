//! What a coach does with homework, and what counts as a success.

use super::*;

const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

fn assign(app: &TestApp, body: Value) -> Reply {
    app.post(&format!("{ANN}/exercises"), body)
}

#[test]
fn an_assigned_exercise_comes_first_and_every_attempt_is_kept() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
        let set = assign(&app, json!({"fen": BACK_RANK, "note": "<b>Look</b> at the 'back' rank"})).ok();
        assert_eq!(
            [&set["kind"], &set["solution"][0]["san"], &set["prompt"]],
            ["assigned", "Ra8#", "White to move. Mate in one."]
        );
        let later = assign(
            &app,
            json!({"moves": ["e4", "e5"], "solution": ["Nf3", "Nc6", "Bb5"], "due_at": "2999-01-01"}),
        )
        .ok();
        assert_eq!(later["due_at"], "2999-01-01T00:00:00Z");
        let listed = &get(&app, "/exercises")["exercises"];
        assert_eq!(pluck(listed, "kind"), json!(["assigned", "avoid", "assigned"]));
        assert_eq!([&listed[0]["note"], &listed[0]["solution"]], [&set["note"], &Value::Null]);

        assert_eq!(attempt(&app, &later, json!({"moves": ["Nf3"]})).ok()["reply"]["san"], "Nc6");
        assert_eq!(attempt(&app, &later, json!({"moves": ["Nf3", "Bb5"]})).ok()["result"], "solved");
        attempt(&app, &set, json!({"hint": 1})).ok();
        let failed = attempt(&app, &set, json!({"moves": ["Ra2"]})).ok();
        let copied = attempt(&app, &set, json!({"moves": ["Ra8#"]})).ok();
        assert_eq!([&copied["copied"], &copied["due_at"]], [&json!(true), &failed["due_at"]]);
        attempt(&app, &listed[1], json!({"hint": 3})).ok();
        attempt(&app, &listed[1], json!({"moves": ["g6"]})).ok();

        let attempts = &get(&app, "/attempts")["attempts"];
        assert_eq!(
            [pluck(attempts, "result"), pluck(attempts, "hints")],
            [json!(["copied", "copied", "wrong", "solved"]), json!([3, 0, 1, 0])]
        );
        assert_eq!(
            (&attempts[3]["exercise"], pluck(&attempts[3]["moves"], "san")),
            (&later["id"], json!(["Nf3", "Bb5"]))
        );
        assert_eq!(get(&app, &format!("/attempts?exercise={}", text(&set["id"])))["total"], 2);
        let homework = &get(&app, "/report")["homework"];
        assert_eq!(
            ["set", "assigned", "tried", "solved", "attempts"].map(|name| &homework[name]),
            [3, 2, 3, 1, 4]
        );
        assert_eq!(get(&app, "/export")["attempts"], *attempts);
    });
}

#[test]
fn a_bad_assignment_names_its_fault_and_changes_nothing() {
    let app = with_ann(TestApp::start(&CHEAP));
    for (body, code, named) in [
        (json!({"fen": "nonsense"}), "invalid_fen", ""),
        (json!({"note": "no position"}), "invalid_position", "fen"),
        (json!({"fen": BACK_RANK, "moves": ["Ra8#"]}), "game_over", "over"),
        (json!({"fen": BACK_RANK, "solution": ["Ra2", "Kb1"]}), "illegal_move", "solution[1]"),
        (json!({"fen": BACK_RANK, "solution": []}), "invalid_value", "solution"),
        (json!({"fen": BACK_RANK, "due_at": "soon"}), "invalid_value", "due_at"),
        (json!({"fen": BACK_RANK, "note": "x".repeat(2_001)}), "limit_exceeded", "note"),
    ] {
        assert!(assign(&app, body).problem(422, code).contains(named), "{code}");
    }
    assert_eq!(get(&app, "/exercises")["total"], 0);
    let doubtful = assign(&app, json!({"moves": ["e4", "e5", "Nf3"], "solution": ["Qg5", "Nxg5"]})).ok();
    assert_eq!(pluck(&doubtful["warnings"], "code"), json!(["last_reply_dropped", "solution_is_mistake"]));
    for fen in ["6k1/pp3ppp/n7/8/8/8/5PPP/4R1K1 w - -", "6k1/5ppp/8/8/8/8/PP3PPP/4R1K1 w - -"] {
        let misses_mate = assign(&app, json!({"fen": fen, "solution": ["h3"]})).ok();
        assert_eq!(pluck(&misses_mate["warnings"], "code"), json!(["solution_is_mistake"]), "{fen}");
    }
}

#[test]
fn a_removed_exercise_stays_away_until_it_is_assigned() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        let upload = add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
        let exercise = get(&app, "/exercises")["exercises"][0].clone();
        let path = format!("/exercises/{}", text(&exercise["id"]));
        assert_eq!([delete(&app, &path).status, delete(&app, &path).status], [204, 404]);
        assert_eq!(delete(&app, &format!("/games?review={}", text(&upload["id"]))).status, 204);
        add_games(&app, &game("black", "2025.01.07", MATED, "1-0"));
        assert_eq!(get(&app, "/exercises")["total"], 0);
        attempt(&app, &exercise, json!({"give_up": true})).problem(404, "not_found");
        assert_eq!(assign(&app, json!({"fen": exercise["fen"]})).ok()["id"], exercise["id"]);
        assert_eq!(get(&app, &path)["kind"], "assigned");
    });
}

#[test]
fn an_error_that_was_made_twice_comes_first() {
    let app = with_ann(TestApp::start(&CHEAP));
    let twice = [6, 7].map(|day| game("black", &format!("2025.01.0{day}"), MATED, "1-0")).concat();
    add_games(&app, &game("black", "2025.01.05", "1. e4 d5 2. exd5 Qxd5 3. Nc3 e6 4. Nxd5", "1-0"));
    add_games(&app, &twice);
    assert_eq!(
        pluck(&pluck(&get(&app, "/exercises?due=true")["exercises"], "played"), "san"),
        json!(["Nf6", "e6"])
    );
}

#[test]
fn a_tactic_runs_until_it_has_won() {
    let app = with_ann(TestApp::start(&CHEAP));
    let fen = "2r3k1/pp3ppp/8/3N4/8/7P/PP3PP1/6K1 w - - 0 25";
    add_games(&app, &format!("[FEN \"{fen}\"]\n{}", game("white", "2025.01.06", "25. Kh2 Kf8", "0-1")));
    let solution = attempt(&app, &get(&app, "/exercises")["exercises"][0], json!({"give_up": true})).ok();
    assert_eq!([&solution["solution"][0]["san"], &solution["solution"][2]["san"]], ["Ne7+", "Nxc8"]);
}

#[test]
fn a_win_that_was_let_go_is_played_out_against_the_partner() {
    let app = with_ann(TestApp::start(&CHEAP));
    let (fen, moves) = ("8/8/8/4k3/8/8/8/QR2K3 b - - 0 60", "60... Kd5 61. Kd2 Ke4 62. Ke2");
    add_games(&app, &format!("[FEN \"{fen}\"]\n{}", game("white", "2025.01.06", moves, "1/2-1/2")));
    let exercise = &get(&app, "/exercises?kind=convert")["exercises"][0];
    let (mut played, mut step) = (Vec::new(), json!({"result": "continue", "fen": exercise["fen"]}));
    while step["result"] == "continue" {
        played.push(
            app.post("/v1/analyze", json!({"fen": step["fen"], "nodes": 50_000})).ok()["best_move"]["uci"]
                .clone(),
        );
        step = attempt(&app, exercise, json!({"moves": played})).ok();
    }
    assert_eq!(
        [&step["result"], &get(&app, "/attempts")["attempts"][0]["result"]],
        ["solved", "solved"],
        "{step}"
    );
    played.push(json!("Kd2"));
    attempt(&app, exercise, json!({"moves": played})).problem(422, "game_over");
    assert!(attempt(&app, exercise, json!({"hint": 3})).ok()["hint"]["move"].is_object());
}
