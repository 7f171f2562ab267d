//! A history that the second release stored can be corrected, refreshed and exported.
//!
//! The dumps were made by that release's binary. Ann has two uploads. The first, which has been erased, brought a mate
//! with clocks and an aborted game. The second brought the same error by another move order with a comment, a casual
//! game against a bot in which she left her repertoire as White, and a game that was left out. Her repertoire as Black
//! asks for the move that allows the mate, and a third game of that upload, which defends, has earned a drill for it.
//! Every exercise has had one attempt. Never write them again: add new ones.

use super::*;

fn restore(database: &Database) -> TestApp {
    let engine = database.url.split(':').next().unwrap();
    std::fs::write(database.folder.path().join("kibitz.db"), "").unwrap();
    database.query(&String::from_utf8(fixture(&format!("stored-2-history/{engine}.sql"))).unwrap());
    TestApp::on(&database.url, &CHEAP)
}

fn exercises(app: &TestApp) -> Value {
    let list = get(app, "/exercises");
    items(&list["exercises"]).iter().map(|e| json!([e["kind"], e["attempts"], e["due_at"]])).collect()
}

#[test]
fn an_old_history_is_put_right_and_exported() {
    on_both_databases(|database| {
        let app = restore(database);
        let total = |query: &str| get(&app, &format!("/games?{query}"))["total"].clone();
        assert_eq!(["", "bots=true", "rated=false", "opening=bishop"].map(total), [5, 1, 1, 2]);
        assert_eq!(get(&app, "/report")["games"], 4);
        assert_eq!(pluck(&get(&app, "/openings?side=white")["moves"], "san"), json!(["c4"]));
        assert_eq!(get(&app, "/deviations?side=white")["total"], 1);
        assert_eq!(pluck(&get(&app, "/deviations?side=black")["deviations"], "expected"), json!([]));
        let drills = get(&app, "/exercises?kind=repertoire");
        assert_eq!(
            [pluck(&drills["exercises"], "side"), pluck(&drills["exercises"], "attempts")],
            [json!(["white"]), json!([1])]
        );

        let pgn = app.get(&format!("{ANN}/games/pgn")).text;
        assert!(pgn.contains("[%clk 0:09:41]") && pgn.contains("Again!"), "{pgn}");
        assert_eq!(
            counts(&app.upload(&format!("{ANN}/games?nodes=500&wait_ms=240000"), pgn).ok()),
            [0, 0, 4, 1]
        );
        let export = get(&app, "/export");
        assert_eq!([&export["games"], &export["repertoires"]].map(|list| items(list).len()), [5, 2]);
        for (side, old) in ["white", "black"].into_iter().zip(items(&export["repertoires"])) {
            assert_eq!(put_repertoire(&app, side, text(&old["pgn"])).ok()["positions"], old["positions"]);
        }

        assert_eq!(patch(&app, json!({"names": ["Ann", "annie77"]})).ok()["games"], 6);
    });
}

#[test]
fn an_old_history_is_refreshed_and_its_games_removed_with_schedules_kept() {
    on_both_databases(|database| {
        let app = restore(database);
        let before = exercises(&app);
        assert_eq!(items(&before).len(), 2, "{before}");
        let games = get(&app, "/games?side=black&to=2025-01-03")["games"].clone();
        assert_eq!(delete(&app, &format!("/games/{}", text(&games[0]["id"]))).status, 204);
        assert_eq!(exercises(&app), before);
        assert_eq!(get(&app, "/exercises?kind=avoid")["exercises"][0]["game"], games[1]["id"]);

        assert_eq!(counts(&refresh(&app, "nodes=3000")), [0, 3, 0, 0]);
        assert_eq!((exercises(&app), counts(&refresh(&app, "nodes=3000"))), (before, [0; 4]));
        assert_eq!(delete(&app, &format!("/games?review={}", text(&games[1]["review"]))).status, 204);
        assert_eq!([&get(&app, "")["games"], &get(&app, "/exercises")["total"]], [2, 1]);
    });
}
