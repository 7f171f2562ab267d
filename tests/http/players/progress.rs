use super::*;

#[test]
fn a_report_has_the_findings_a_trend_a_change_peers_and_priorities() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let empty = get(&app, "/report");
        assert_eq!(
            [&empty["games"], &empty["trend"], &empty["peers"]],
            [&json!(0), &json!([]), &json!(null)]
        );

        // Monday to Sunday, and then the same in the next month.
        let bad = (6..=12).map(|day| game("black", &format!("2025.01.{day:02}"), MATED, "1-0"));
        let good =
            (3..=9).map(|day| game("black", &format!("2025.02.{day:02}"), "1. e4 e5 2. Nf3 Nc6", "1/2-1/2"));
        let review = add_games(&app, &good.chain(bad).collect::<String>());
        let report = get(&app, "/report");
        let of_reviews = app.post("/v1/reports", json!({"reviews": [review["id"]], "names": ["Ann"]})).ok();
        for pointer in [
            "/games",
            "/overall/accuracy",
            "/phases/opening/count",
            "/motifs_allowed/0/count",
            "/overall/examples/0/text",
        ] {
            assert_eq!(report.pointer(pointer).unwrap(), of_reviews.pointer(pointer).unwrap(), "{pointer}");
        }

        let trend = &report["trend"];
        assert_eq!(
            [pluck(trend, "start"), pluck(trend, "games")],
            [json!(["2025-01-06", "2025-02-03"]), json!([7, 7])]
        );
        assert_eq!(pluck(trend, "errors_per_100_moves"), json!([33.33, 0.0]));
        let [low, accuracy, high] =
            [&trend[0]["interval"][0], &trend[0]["accuracy"], &trend[0]["interval"][1]].map(Value::as_f64);
        assert!(low < accuracy && accuracy < high);
        assert_eq!(
            pluck(&get(&app, "/report?bucket=month")["trend"], "start"),
            json!(["2025-01-01", "2025-02-01"])
        );
        assert_eq!(report["change"]["verdict"], "improved", "{}", report["change"]);
        assert_eq!(get(&app, "/report?to=2025-01-31")["change"]["verdict"], "too_few_games");
        assert!(text(&get(&app, "/report?lang=es")["change"]["text"]).starts_with("La precisión subió"));

        assert_eq!(report["peers"]["rating"], 1_400);
        let mate = items(&report["priorities"]).iter().find(|priority| priority["theme"] == "mate").unwrap();
        assert_eq!(
            [&mate["count"], &mate["standing"], &mate["examples"][0]["san"]],
            [&json!(7), &json!("worse"), &json!("Nf6")]
        );
        let example = get(&app, &format!("/games/{}", text(&mate["examples"][0]["game_id"])));
        assert_eq!(example["moves"][5]["fen_before"], mate["examples"][0]["fen"]);
    });
}

#[test]
fn the_players_own_rating_chooses_the_peers() {
    let app = with_ann(TestApp::start(&[]));
    add_games(&app, &format!("[White \"Bob\"]\n[Black \"Ann\"]\n\n{MATED}"));
    let unrated = get(&app, "/report");
    assert_eq!(pluck(&unrated["warnings"], "code"), json!(["undated_games", "no_rating"]));
    assert!(unrated["peers"].is_null());
    assert_eq!(unrated["priorities"], json!([]), "one error is no lesson");
    let peers_accuracy = |scale: &str| {
        put(&app, ANN, json!({"names": ["Ann"], "rating": 1_200, "rating_scale": scale})).ok();
        get(&app, "/report")["peers"]["figures"][0]["peers"]["value"].as_f64().unwrap()
    };
    assert!(peers_accuracy("chesscom_blitz") > peers_accuracy("lichess_rapid"));
}

/// Ann takes two seconds over the blunder, with nearly all her time left.
const RUSHED: &str = "1. e4 {[%clk 0:10:00]} e5 {[%clk 0:10:00]} 2. Bc4 {[%clk 0:09:55]} Nc6 {[%clk 0:09:50]} \
    3. Qh5 {[%clk 0:09:50]} Nf6 {[%clk 0:09:48]} 4. Qxf7# {[%clk 0:09:49]}";
/// With Black, Ann is a queen up.
const QUEEN_UP: &str = "1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5 4. a3";

#[test]
fn a_report_counts_repeats_the_clock_and_results_by_opening() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        let rushed = (1..=3).map(|day| game("black", &format!("2025.01.0{day}"), RUSHED, "1-0"));
        let flagged =
            format!("[Termination \"Time forfeit\"]\n{}", game("black", "2025.01.04", QUEEN_UP, "1-0"));
        let daily = game("black", "2025.01.05", RUSHED, "1-0").replace("600+0", "1/86400");
        add_games(&app, &rushed.chain([flagged, daily]).collect::<String>());

        let report = get(&app, "/report");
        let (clock, repeat) = (&report["clock"], &report["repeats"][0]);
        assert_eq!(
            [
                &clock["games"],
                &clock["rushed_errors"]["count"],
                &clock["thrown_away_on_time"]["count"],
                &clock["mean_move_ms"]
            ],
            [3, 3, 1, 4_000]
        );
        assert_eq!(clock["thrown_away_on_time"]["examples"][0]["san"], "Nxe5");
        assert_eq!((&repeat["played"], &repeat["count"]), (&json!({"uci": "g8f6", "san": "Nf6"}), &json!(4)));
        let moves = &get(&app, &format!("/games/{}", text(&repeat["games"][1])))["moves"];
        assert_eq!((&moves[5]["fen_before"], &moves[5]["time_spent_ms"]), (&repeat["fen"], &json!(2_000)));
        assert_eq!(moves[5]["diagnosis"], json!(["slip", "rushed"]));
        assert!(
            get(&app, &format!("/games/{}", text(&repeat["games"][0])))["moves"][5]["time_spent_ms"]
                .is_null()
        );
        assert_eq!(
            [&report["openings"][0]["losses"], &report["openings"][0]["wins"], &report["losses"]],
            [4, 0, 5]
        );

        for words in [
            "3... Nf6, was made in 4 games",
            "3 mistakes and blunders were played within seconds",
            "One game was thrown away on time",
        ] {
            assert!(text(&report["summary"]).contains(words), "{}", report["summary"]);
        }
        for priority in items(&report["priorities"]) {
            assert_eq!(
                get(&app, &format!("/exercises?{}", text(&priority["exercises_query"])))["total"],
                1,
                "{priority}"
            );
        }
        for language in ["es", "de", "fr"] {
            assert_ne!(get(&app, &format!("/report?lang={language}"))["summary"], report["summary"]);
        }
    });
}

#[test]
fn an_ending_is_filed_under_its_type() {
    let app = with_ann(TestApp::start(&[]));
    let moves = "40. Kf2 Kf8 41. Ke3 Ke7 42. Kd3 Kd6 43. g3 g6 44. h4 h5";
    add_games(
        &app,
        &format!(
            "[FEN \"r5k1/5ppp/8/8/8/8/6PP/1R4K1 w - - 0 40\"]\n{}",
            game("white", "2025.01.06", moves, "1/2-1/2")
        ),
    );
    let ending = &get(&app, "/report")["endgames"][0];
    assert_eq!([&ending["kind"], &ending["count"], &ending["draws"]], [&json!("rook"), &json!(1), &json!(1)]);
}
