//! Removing games, replacing their reviews, and adding those that were left out.

use super::*;

const TRANSPOSED: &str = "1. e4 Nc6 2. Bc4 e5 3. Qh5 Nf6 4. Qxf7#";

fn ids(app: &TestApp) -> Vec<String> {
    items(&get(app, "/games")["games"]).iter().map(|game| text(&game["id"]).to_owned()).collect()
}

/// Each exercise's id, attempts and due time.
fn schedules(app: &TestApp) -> Value {
    let exercises = get(app, "/exercises");
    items(&exercises["exercises"]).iter().map(|e| json!([e["id"], e["attempts"], e["due_at"]])).collect()
}

fn give_up_all(app: &TestApp) -> Value {
    for exercise in items(&get(app, "/exercises")["exercises"]) {
        attempt(app, exercise, json!({"give_up": true})).ok();
    }
    schedules(app)
}

#[test]
fn a_removed_game_takes_only_its_own_exercises_and_no_schedule() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        put_repertoire(&app, "white", "1. d4 d5").ok();
        let whites = game("white", "2025.01.03", MISSED_MATE, "*");
        add_games(&app, &game("black", "2025.01.01", MATED, "1-0"));
        add_games(&app, &game("black", "2025.01.02", TRANSPOSED, "1-0"));
        add_games(&app, &whites);
        add_games(&app, &game("white", "2025.01.04", "1. e4 c5", "*"));
        let (before, [sicilian, missed, transposed, mated]) =
            (give_up_all(&app), ids(&app).try_into().unwrap());
        assert_eq!(items(&before).len(), 3, "{before}");

        // Another game gives the same error and the same drill.
        for id in [&transposed, &sicilian] {
            assert_eq!(delete(&app, &format!("/games/{id}")).status, 204);
        }
        assert_eq!(schedules(&app), before);
        let sources = pluck(&get(&app, "/exercises")["exercises"], "game");
        assert!(items(&sources).iter().all(|id| *id == mated || *id == missed), "{sources}");

        assert_eq!(delete(&app, &format!("/games/{missed}")).status, 204);
        assert_eq!(pluck(&get(&app, "/exercises")["exercises"], "kind"), json!(["avoid"]));
        assert_eq!([&get(&app, "")["games"], &get(&app, "/report")["games"]], [1, 1]);
        assert_eq!(pluck(&get(&app, "/openings")["moves"], "games"), json!([1]));
        app.get(&format!("{ANN}/games/{missed}")).problem(404, "not_found");
        delete(&app, &format!("/games/{missed}")).problem(404, "not_found");

        assert_eq!(counts(&add_games(&app, &whites)), [1, 0, 0, 0]);
        assert_eq!(schedules(&app), before);
    });
}

#[test]
fn removing_an_upload_removes_what_it_brought_and_keeps_its_other_games_out() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let kept = game("white", "2025.01.01", "1. d4 d5", "*");
        let first = add_games(&app, &kept);
        let strangers = game("white", "2025.01.03", "1. c4 e5", "*").replace("Ann", "Cy");
        let second = add_games(&app, &[kept, game("black", "2025.01.02", MATED, "1-0"), strangers].concat());
        assert_eq!(counts(&second), [1, 0, 1, 1]);
        let remove = |review: &Value| delete(&app, &format!("/games?review={}", text(&review["id"])));

        assert_eq!(remove(&second).status, 204);
        patch(&app, json!({"names": ["Ann", "Cy"]})).ok();
        assert_eq!(pluck(&get(&app, "/games")["games"], "review"), json!([first["id"]]));
        assert_eq!([&get(&app, "")["games"], &get(&app, "/exercises")["total"]], [1, 0]);

        remove(&app.review("1. e4 e5")).problem(404, "not_found");
        delete(&app, "/games?review=a%00b").problem(404, "not_found");
        assert!(delete(&app, "/games").problem(422, "invalid_value").contains("review"));
        assert_eq!(app.send("DELETE", &format!("/v1/reviews/{}", text(&first["id"])), &[], "").status, 204);
        assert_eq!(remove(&first).status, 204);
        for table in ["games", "reviews", "examples", "moves", "tasks", "exercises"] {
            assert_eq!(database.query(&format!("SELECT COUNT(*) FROM player_{table}")), Some(0), "{table}");
        }
    });
}

#[test]
fn games_that_are_still_queued_do_not_join_after_their_upload_is_removed() {
    let app = with_ann(TestApp::start(&["--workers", "1"]));
    let games = distinct_games(12).replace("Student", "Ann");
    let review = app.upload(&format!("{ANN}/games?nodes=10000"), games).json(202);
    assert_eq!(delete(&app, &format!("/games?review={}", text(&review["id"]))).status, 204);
    let ended = app.get(&format!("/v1/reviews/{}?wait_ms=240000", text(&review["id"]))).ok();
    assert_eq!([&ended["progress"]["done"], &get(&app, "/games")["total"]], [12, 0]);
}

#[test]
fn a_better_review_replaces_a_worse_one_and_schedules_stay() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        put_repertoire(&app, "black", "1. e4 c5").ok();
        let pgn = game("black", "2025.01.06", MATED, "1-0");
        let upload = |nodes: u32| app.upload(&format!("{ANN}/games?nodes={nodes}&wait_ms=240000"), &pgn).ok();
        let first = upload(500);
        let (before, id) = (give_up_all(&app), ids(&app).remove(0));
        let stored = || get(&app, &format!("/games/{id}"));

        let better = upload(8_000);
        assert_eq!((counts(&better), stored()), ([0, 1, 0, 0], better["games"][0].clone()));
        assert_ne!(stored(), first["games"][0]);
        for nodes in [8_000, 500] {
            assert_eq!((counts(&upload(nodes)), stored()), ([0, 0, 1, 0], better["games"][0].clone()));
        }
        // A new engine's review replaces an old one's only if it had as much effort.
        database.query("UPDATE player_games SET engine = 'older'");
        assert_eq!([counts(&upload(500)), counts(&upload(8_000))], [[0, 0, 1, 0], [0, 1, 0, 0]]);
        assert_eq!((schedules(&app), items(&before).len()), (before.clone(), 2));
        assert_eq!(pluck(&get(&app, "/games")["games"], "review"), json!([first["id"]]));
        assert_eq!(pluck(&get(&app, "/openings")["moves"], "games"), json!([1]));
    });
}

#[test]
fn a_refresh_reviews_again_what_is_older_or_had_less_effort() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        let unrated = format!("[White \"Bob\"]\n[Black \"Ann\"]\n\n{MATED} {{Ouch.}}");
        let query = "nodes=500&black_rating=900&rating_scale=chesscom_rapid&wait_ms=240000";
        let first = app.upload(&format!("{ANN}/games?{query}"), unrated).ok();
        app.upload(
            &format!("{ANN}/games?nodes=6000&wait_ms=240000"),
            game("white", "2025.01.07", "1. d4 d5", "*"),
        )
        .ok();
        let (before, games) = (give_up_all(&app), ids(&app));
        assert_eq!(app.send("DELETE", &format!("/v1/reviews/{}", text(&first["id"])), &[], "").status, 204);
        patch(&app, json!({"names": ["Renamed"]})).ok();

        let refreshed = refresh(&app, "nodes=3000");
        assert_eq!((counts(&refreshed), &refreshed["warnings"]), ([0, 1, 0, 0], &json!([])));
        assert_eq!(get(&app, &format!("/games/{}", games[1])), refreshed["games"][0]);
        assert_eq!(refreshed["games"][0]["ratings"], first["games"][0]["ratings"]);
        assert!(app.get(&format!("{ANN}/games/pgn")).text.contains("Ouch."));
        let nothing = app.post(&format!("{ANN}/games/refresh"), json!({"nodes": 3_000})).ok();
        assert_eq!([&nothing["status"], &nothing["progress"]["total"]], [&json!("done"), &json!(0)]);

        database.query("UPDATE player_games SET engine = 'older'");
        assert_eq!(counts(&refresh(&app, "nodes=3000&side=white")), [0, 1, 0, 0]);
        assert_eq!(counts(&refresh(&app, "nodes=3000")), [0, 1, 0, 0]);
        assert_eq!(database.query("SELECT MAX(nodes) FROM player_games"), Some(6_000));
        assert_eq!((schedules(&app), ids(&app)), (before, games));
        app.upload(&format!("{ANN}/games/refresh?nodes=0"), "").problem(422, "invalid_value");
    });
}

#[test]
fn a_refresh_is_no_larger_than_an_upload_and_brings_no_removed_game_back() {
    let app = with_ann(TestApp::start(&["--max-games", "2", "--workers", "1"]));
    for day in 1..=3 {
        add_games(&app, &game("white", &format!("2025.01.0{day}"), "1. d4 d5", "*"));
    }
    let first = refresh(&app, "nodes=4000");
    assert_eq!(
        (counts(&first), pluck(&first["warnings"], "code")),
        ([0, 2, 0, 0], json!(["refresh_incomplete"]))
    );
    let second = refresh(&app, "nodes=4000");
    assert_eq!((counts(&second), &second["warnings"]), ([0, 1, 0, 0], &json!([])));

    // This holds the only worker until it is erased.
    let busy = app.upload("/v1/reviews?nodes=10000000", SCHOLARS_MATE).json(202);
    eventually(|| app.get(&format!("/v1/reviews/{}", text(&busy["id"]))).ok()["status"] == "running");
    let queued = app.upload(&format!("{ANN}/games/refresh?nodes=5000&from=2025-01-03"), "").json(202);
    assert_eq!(delete(&app, &format!("/games/{}", ids(&app)[0])).status, 204);
    app.send("DELETE", &format!("/v1/reviews/{}", text(&busy["id"])), &[], "");
    let ended = app.get(&format!("/v1/reviews/{}?wait_ms=240000", text(&queued["id"]))).ok();
    patch(&app, json!({"names": ["Ann", "Cy"]})).ok();
    assert_eq!((counts(&ended), ids(&app).len()), ([0, 0, 0, 1], 2));
}

#[test]
fn a_new_name_brings_in_the_games_that_were_left_out() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let under = |name: &str, date: &str| game("black", date, MATED, "1-0").replace("Ann", name);
        let games = [under("Ann", "2025.01.01"), under("annie77", "2025.01.02"), under("Cy", "2025.01.03")];
        let review = add_games(&app, &games.concat());
        assert_eq!(counts(&review), [1, 0, 0, 2]);
        assert_eq!(delete(&app, &format!("/games/{}", ids(&app)[0])).status, 204);
        let searched = app.metric("kibitz_games_searched_total");

        let changed = patch(&app, json!({"names": ["Ann", "Annie77"]})).ok();
        assert_eq!([&changed["games"], &changed["adding_games"]], [&json!(1), &json!(false)]);
        let now = app.get(&format!("/v1/reviews/{}", text(&review["id"]))).ok();
        assert_eq!((counts(&now), items(&now["warnings"])), ([2, 0, 0, 1], &items(&review["warnings"])[1..]));
        assert_eq!(get(&app, &format!("/games/{}", ids(&app)[0])), now["games"][1]);
        assert_eq!(
            [&now["games"][1]["warnings"], &get(&app, "/exercises")["total"]],
            [&json!([]), &json!(1)]
        );
        assert_eq!(app.metric("kibitz_games_searched_total"), searched);
        assert_eq!(refresh(&app, "nodes=3000")["progress"]["total"], 0);

        // The job is stored with the name, so it outlives the server.
        put(&app, &format!("{ANN}?wait_ms=0"), json!({"names": ["Cy"]})).ok();
        drop(app);
        let app = TestApp::on(&database.url, &[]);
        eventually(|| get(&app, "")["adding_games"] == false);
        assert_eq!(pluck(&get(&app, "/games")["games"], "date"), json!(["2025-01-03", "2025-01-02"]));
    });
}

#[test]
fn a_name_that_is_added_during_an_upload_gets_all_its_games() {
    let app = with_ann(TestApp::start(&[]));
    let games: String =
        (10..30).map(|day| game("white", &format!("2025.01.{day}"), "1. d4 d5", "*")).collect();
    let review = app.upload(&format!("{ANN}/games?nodes=3000"), games.replace("Ann", "Cy")).json(202);
    let read = |query: &str| app.get(&format!("/v1/reviews/{}?{query}", text(&review["id"]))).ok();
    eventually(|| read("")["progress"]["done"] != 0);
    patch(&app, json!({"names": ["Cy"]})).ok();
    let ended = read("wait_ms=240000");
    assert_eq!((counts(&ended), &get(&app, "")["games"]), ([20, 0, 0, 0], &json!(20)));
    assert!(!ended.to_string().contains("is left out"), "{}", ended["warnings"]);
}

#[test]
fn a_link_counts_once_under_any_names_and_follows_its_game_to_the_end() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let linked = |link: &str, date: &str, moves: &str, result: &str| {
            format!("[Link \"{link}\"]\n{}", game("white", date, moves, result))
        };
        let add = |pgn: String| counts(&add_games(&app, &pgn));
        for link in ["https://www.chess.com/game/daily/7", "https://lichess.org/abcd1234"] {
            assert_eq!(add(linked(link, "2025.01.06", "1. d4 d5", "*")), [1, 0, 0, 0]);
            let renamed = linked(link, "2025.01.07", "1. d4 d5", "*")
                .replace("Bob", "Robert")
                .replace("Ann", "Ann Lee");
            assert_eq!(add(renamed), [0, 0, 1, 0]);
            assert_eq!(add(linked(link, "2025.01.06", "1. d4 d5 2. c4", "*")), [0, 1, 0, 0]);
            assert_eq!(add(linked(link, "2025.01.06", "1. d4 d5 2. c4", "1-0")), [0, 1, 0, 0]);
            assert_eq!(add(linked(link, "2025.01.06", "1. d4 d5", "*")), [0, 0, 1, 0]);
        }
        assert_eq!(pluck(&get(&app, "/games")["games"], "result"), json!(["win", "win"]));

        // The games of an event may share its link.
        let event = |date, moves| linked("https://club.example/open", date, moves, "*");
        let games = [
            event("2025.02.01", "1. c4 e5"),
            event("2025.02.01", "1. c4 e5 2. g3"),
            event("2025.02.08", "1. c4 e5"),
        ];
        assert_eq!(add(games.concat()), [3, 0, 0, 0]);
        assert_eq!(add(games[0].replace("Bob", "Robert")), [0, 0, 1, 0]);
    });
}

#[test]
fn only_a_tag_that_both_uploads_have_tells_games_with_the_same_moves_apart() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let add = |tags: &str| {
            counts(&add_games(&app, &format!("[White \"Ann\"][Black \"Bob\"]{tags} 1. d4 d5 *")))[0]
        };
        for (tags, added) in [
            (r#"[Date "2025.03.01"][UTCTime "10:00:00"][Round "1"][EndTime "10:09:00 PST"]"#, 1),
            ("", 0),
            (r#"[Date "2025.03.01"][Link "https://lichess.org/abcd1234"]"#, 0),
            (r#"[EndTime "18:09:00"]"#, 0),
            (r#"[EndTime "10:30:00 PST"]"#, 1),
            (r#"[Round "2"][EndTime "10:09:00 PST"]"#, 1),
            (r#"[Round "1"][UTCTime "11:00:00"][EndTime "10:09:00 PST"]"#, 1),
        ] {
            assert_eq!(add(tags), added, "{tags}");
        }
    });
}

#[test]
fn a_copy_that_says_less_replaces_nothing() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        let whole = game("white", "2025.01.01", "1. d4 {[%clk 0:10:00]} d5 {Solid.} 2. c4", "1-0");
        add_games(&app, &whole);
        let deeper =
            |pgn: &str| counts(&app.upload(&format!("{ANN}/games?nodes=5000&wait_ms=240000"), pgn).ok());
        for (detail, without) in
            [("1-0", "*"), ("2025.01.01", "????.??.??"), ("{[%clk 0:10:00]}", ""), ("{Solid.}", "")]
        {
            assert_eq!(deeper(&whole.replace(detail, without)), [0, 0, 1, 0], "{detail}");
        }
        assert_eq!(deeper(&whole), [0, 1, 0, 0]);
    });
}
