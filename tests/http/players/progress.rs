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
    assert!(unrated["peers"].is_null() && !items(&unrated["priorities"]).is_empty());
    let peers_accuracy = |scale: &str| {
        put(&app, ANN, json!({"names": ["Ann"], "rating": 1_200, "rating_scale": scale})).ok();
        get(&app, "/report")["peers"]["figures"][0]["peers"]["value"].as_f64().unwrap()
    };
    assert!(peers_accuracy("chesscom_blitz") > peers_accuracy("lichess_rapid"));
}
