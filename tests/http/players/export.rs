//! Taking a player's data away.

use std::io::Read;

use super::*;

const STUDY: &str = "[Event \"Welcome\"]\n[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"]\n\n{ Read this first. } *\n\n\
    [Event \"Sicilian\"]\n\n1. e4 c5 { Fights for d4. } (1... e5?! 2. Nf3) 2. Nf3 d6 *";

#[test]
fn the_history_and_a_repertoire_come_back_as_pgn() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        assert_eq!(app.get(&format!("{ANN}/games/pgn")).text, "");
        app.get(&format!("{ANN}/repertoires/black/pgn")).problem(404, "not_found");
        let commented = MATED.replace("Nf6", "Nf6 { Too quick. [%clk 0:05:00] } (3... g6)");
        let others = (1..=6).map(|day| game("white", &format!("2025.02.0{day}"), "1. d4 d5", "1/2-1/2"));
        let review = add_games(
            &app,
            &others.chain([game("black", "2025.01.06", &commented, "1-0")]).collect::<String>(),
        );
        assert_eq!(app.send("DELETE", &format!("/v1/reviews/{}", text(&review["id"])), &[], "").status, 204);

        let pgn = app.get(&format!("{ANN}/games/pgn"));
        assert_eq!(pgn.header("content-type"), "application/x-chess-pgn; charset=utf-8");
        let words = pgn.text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            ["Too quick. [%clk 0:05:00]", "3... Nf6 $4", "( 3... g6"].iter().all(|part| words.contains(part)),
            "{words}"
        );
        assert!(pgn.text.find("2025.01.06") < pgn.text.find("2025.02.01"));
        assert_eq!(counts(&add_games(&app, &pgn.text)), [0, 0, 7, 0]);
        assert_eq!(
            app.get(&format!("{ANN}/games/pgn?side=black&lang=de")).text.matches("[White ").count(),
            1
        );

        let set = put_repertoire(&app, "black", STUDY).ok();
        let pgn = app.get(&format!("{ANN}/repertoires/black/pgn")).text;
        assert!(pgn.contains("Read this first.") && pgn.contains("Fights for d4."), "{pgn}");
        assert_eq!(put_repertoire(&app, "black", &pgn).ok(), set);
    });
}

#[test]
fn the_export_holds_all_that_is_stored() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &CHEAP));
        assert_eq!(get(&app, "/export")["games"], json!([]));
        put_repertoire(&app, "black", STUDY).ok();
        let games: String =
            (1..=5).map(|day| game("black", &format!("2025.01.0{day}"), MATED, "1-0")).collect();
        let review = add_games(&app, &(games + SCHOLARS_MATE + "\n[Event \"Bad\"]\n\n1. Ke2 *"));
        let tried = get(&app, "/exercises")["exercises"][0].clone();
        attempt(&app, &tried, json!({"give_up": true})).ok();

        let reply = app.get(&format!("{ANN}/export"));
        assert!(reply.header("content-disposition").starts_with("attachment"));
        let export = reply.ok();
        assert_eq!(export["player"], get(&app, ""));
        assert_eq!(items(&export["games"]).len(), 5);
        let newest = &export["games"][4];
        assert_eq!(newest["id"], get(&app, "/games")["games"][0]["id"]);
        assert_eq!(newest["analysis"], get(&app, &format!("/games/{}", text(&newest["id"]))));
        assert!(text(&newest["pgn"]).contains("4. Qxf7#"));
        assert_eq!(items(&export["exercises"]).len(), 1);
        assert!(
            items(&export["exercises"]).iter().all(|exercise| exercise["solution"][0]["san"].is_string())
        );
        assert_eq!(pluck(&export["schedules"], "exercise"), json!([tried["id"]]));
        assert!(export["schedules"][0]["memory"]["stability"].is_number());
        assert_eq!(export["repertoires"][0]["pgn"], app.get(&format!("{ANN}/repertoires/black/pgn")).text);
        assert_eq!(pluck(&export["reviews"], "id"), json!([review["id"]]));
        assert_eq!(pluck(&export["uploaded_games"], "index"), (1..=7).collect::<Value>());
    });
}

#[test]
fn a_students_own_export_lacks_the_games_of_others() {
    let app = TestApp::start(&["--api-keys", "key"]);
    app.call("key", "PUT", ANN, json!({"names": ["Ann"]})).ok();
    let pgn = game("white", "2025.01.06", "1. d4 d5", "*") + SCHOLARS_MATE;
    app.call("key", "POST", &format!("{ANN}/games"), json!({"pgn": pgn, "nodes": 3_000, "wait_ms": 240_000}))
        .ok();
    let export = |key: &str| app.call(key, "GET", &format!("{ANN}/export"), Value::Null).ok().to_string();
    let own = export(&app.token("key", json!({"player": "ann"})));
    assert!(export("key").contains("Teacher") && own.contains("d5") && !own.contains("Teacher"));
}

/// The server writes no further ahead than the socket holds, so most of the games are unread when they are erased.
#[test]
fn an_export_is_written_as_it_is_read_and_breaks_off_if_the_player_is_erased() {
    let app = with_ann(TestApp::start(&[]));
    let moves = format!("1. d4 {{ {} }} d5", "x".repeat(1 << 20));
    for month in 1..=3 {
        let games: String =
            (10..20).map(|day| game("white", &format!("2025.0{month}.{day}"), &moves, "*")).collect();
        add_games(&app, &games);
    }
    let (mut download, mut start) = (app.begin("", "GET", &format!("{ANN}/export"), Value::Null), [0; 2_000]);
    download.read_exact(&mut start).unwrap();
    assert!(start.starts_with(b"HTTP/1.1 200"));
    assert_eq!(delete(&app, "").status, 204);
    let mut rest = Vec::new();
    _ = download.read_to_end(&mut rest);
    assert!(rest.len() < 30 << 20 && !rest.ends_with(b"0\r\n\r\n"), "{}", rest.len());
}

#[test]
fn reviews_are_listed_by_player() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let (anns, nobodys) =
            (add_games(&app, &game("white", "2025.01.06", "1. d4 d5", "*")), app.review("1. e4"));
        let list = |query: &str| pluck(&app.get(&format!("/v1/reviews?{query}")).ok()["reviews"], "id");
        assert_eq!([list("player=ann"), list("player=bob")], [json!([anns["id"]]), json!([])]);
        assert_eq!((items(&list("")).len(), &nobodys["history"]), (2, &Value::Null));
        assert!(app.get("/v1/reviews?player=a%00b").problem(422, "invalid_value").contains("player"));
    });
}
