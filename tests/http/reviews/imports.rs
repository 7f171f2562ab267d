//! Games as they arrive: other sites' exports, slips, clocks, names, results and ratings.

use serde_json::{Value, json};

use super::path;
use crate::{games::check, support::*};

#[test]
fn every_import_case_under_any_content_type() {
    let app = TestApp::start(&[]);
    for case in cases("imports.json") {
        let bytes = fixture(text(&case["file"]));
        let own_type = if text(&case["file"]).ends_with("json") { "application/json" } else { "text/plain" };
        for media_type in [own_type, "application/x-ndjson", "application/x-www-form-urlencoded"] {
            check(&case, &app.send("POST", "/v1/games/parse", &[("content-type", media_type)], &bytes));
        }
        check(&case, &app.post("/v1/games/parse", json!({"pgn": String::from_utf8(bytes).unwrap()})));
    }
    app.upload("/v1/reviews", r#"{"games": []}"#).problem(422, "no_game");
    let cut_off = &fixture("imports/chesscom-archive.json")[..600];
    assert!(app.upload("/v1/reviews", cut_off).problem(400, "malformed_json").contains("line "));
}

#[test]
fn a_form_mixes_formats_and_keeps_clocks_dates_ratings_and_results() {
    let app = TestApp::start(&[]);
    let part = |file| {
        let head = b"--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n";
        [&head[..], &fixture(file), b"\r\n"].concat()
    };
    let files = ["imports/chesscom-archive.json", "imports/lichess-export.ndjson", "pgn/illegal-move.pgn"];
    let form = [files.map(part).concat(), b"--edge--\r\n".to_vec()].concat();
    let headers = [("content-type", "multipart/form-data; boundary=edge")];
    let review = app.send("POST", "/v1/reviews?nodes=300&wait_ms=240000", &headers, form).ok();
    let facts = |game: &Value| {
        let (tags, second_move) = (&game["tags"], &game["moves"][1]);
        json!([
            tags["Date"],
            tags["Result"],
            second_move["clock_ms"],
            game["rating_scale"],
            game["moves"][0]["human"]["rating"]
        ])
    };
    assert_eq!(facts(&review["games"][0]), json!(["2025.03.01", "1-0", 597_100, "chesscom_rapid", 1_323]));
    assert_eq!(facts(&review["games"][3]), json!(["2025.03.02", "1-0", 298_930, "lichess_blitz", 1_627]));
    assert_eq!(review["games"][4]["error"]["at"]["game"], 5);
    assert!(app.get(&path(&review, "/pgn")).text.contains("[%clk 0:05:00.03]"));
}

fn case(app: &TestApp, name: &str) -> Value {
    app.review(fixture(&format!("reviews/{name}.pgn")))
}

fn report(app: &TestApp, review: &Value, name: &str) -> Value {
    app.post("/v1/reports", json!({"reviews": [review["id"]], "names": [name]})).ok()
}

#[test]
fn clocks_are_read_in_every_form_and_against_each_sides_own_start() {
    let app = TestApp::start(&[]);
    assert_eq!(case(&app, "clock-format")["games"][0]["moves"][0]["clock_ms"], 90 * 60_000);
    for name in ["berserk", "emt"] {
        assert_eq!(report(&app, &case(&app, name), "Opponent")["time_trouble"]["count"], 3, "{name}");
    }
}

fn history_case(name: &str) -> String {
    String::from_utf8(fixture(&format!("history/{name}.pgn"))).unwrap()
}

#[test]
fn time_trouble_is_no_daily_game_and_counts_from_before_a_long_first_think() {
    let app = TestApp::start(&[]);
    let time_trouble = |pgn: &str| report(&app, &app.review(pgn), "Student")["time_trouble"].take();
    assert_eq!(time_trouble(&history_case("daily-clocks")), Value::Null);
    let long_think = history_case("long-first-think");
    assert_eq!(time_trouble(&long_think)["count"], 2);
    // Half the time is what a berserk player begins with.
    assert_eq!(
        time_trouble(&long_think.replace("0:11:00", "0:10:00").replace("0:07:30", "0:08:30"))["count"],
        2
    );
}

#[test]
fn no_move_is_a_mistake_in_an_ending_that_the_fifty_move_rule_draws() {
    let review = TestApp::start(&[])
        .upload("/v1/reviews?wait_ms=240000", history_case("fifty-move-false-blunder"))
        .ok();
    let labels = pluck(&review["games"][0]["moves"], "label");
    assert!(
        items(&labels).len() == 14 && !items(&labels).iter().any(|it| it == "mistake" || it == "blunder"),
        "{labels}"
    );
}

#[test]
fn a_history_has_each_games_own_day_speed_and_result() {
    on_both_databases(|database| assert_own_days_speeds_and_results(&TestApp::on(&database.url, &[])));
}

fn assert_own_days_speeds_and_results(app: &TestApp) {
    let broadcast = history_case("study-export-date")
        .replace("Riverton", "https://lichess.org/broadcast/cup/round-1/abcd1234")
        .replace("2025.11.20", "2025.03.07");
    let in_minutes =
        "[White \"Student\"][TimeControl \"90+30\"] 1. e4 {[%clk 1:30:00]} e5 {[%clk 1:29:50]} 2. d4 1-0";
    for (id, (pgn, field, expected)) in [
        (history_case("study-export-date"), "date", "2025-03-08"),
        (broadcast, "date", "2025-03-08"),
        (history_case("time-control-in-minutes"), "speed", "classical"),
        (in_minutes.to_owned(), "speed", "classical"),
        (history_case("result-joined-to-last-move").replace("[Result \"0-1\"]", ""), "result", "loss"),
    ]
    .into_iter()
    .enumerate()
    {
        app.send("PUT", &format!("/v1/players/{id}"), &[], json!({"names": ["Student"]}).to_string());
        app.upload(&format!("/v1/players/{id}/games?nodes=300&wait_ms=240000"), pgn).ok();
        assert_eq!(
            pluck(&app.get(&format!("/v1/players/{id}/games")).ok()["games"], field),
            json!([expected])
        );
    }
}

#[test]
fn names_results_and_rematches_count_as_people_count_them() {
    let app = TestApp::start(&[]);
    let names = case(&app, "name-match");
    assert_eq!(report(&app, &names, text(&names["games"][0]["tags"]["White"]))["games"], 2);
    assert_eq!(report(&app, &case(&app, "rematch"), "Student")["games"], 2);
    let draw = case(&app, "draw-result");
    let winning = &report(&app, &draw, "Student")["winning_positions"];
    assert_eq!(
        json!([draw["games"][0]["warnings"], winning["count"], winning["succeeded"]]),
        json!([[], 1, 0])
    );
}

#[test]
fn ratings_are_converted_and_the_game_says_how() {
    let app = TestApp::start(&[]);
    let fide = &case(&app, "rating-suffix")["games"][0];
    let white = json!({"given": 1_740, "scale": "fide", "lichess_rapid": 1_994});
    assert_eq!(fide["ratings"], json!({"white": white, "black": null}));
    assert_eq!(fide["moves"][0]["human"]["rating"], 1_994);

    let used = |query: &str| {
        let pgn = "[Site \"Chess.com\"][TimeControl \"180\"][WhiteElo \"980\"] 1. e4 e5";
        let review =
            app.upload(&format!("/v1/reviews?nodes=300&wait_ms=240000&black_rating=930{query}"), pgn).ok();
        pluck(&pluck(&review["games"][0]["moves"], "human"), "rating")
    };
    assert_eq!([used(""), used("&rating_scale=uscf")], [json!([1_600, 930]), json!([1_447, 1_400])]);
    assert!(
        app.upload("/v1/reviews?rating_scale=elo", "1. e4")
            .problem(422, "invalid_value")
            .contains("rating_scale")
    );
}
