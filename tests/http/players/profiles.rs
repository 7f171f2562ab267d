use super::*;

#[test]
fn a_player_is_made_changed_and_listed() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &["--max-players", "2"]);
        let made =
            put(&app, ANN, json!({"names": ["Ann"], "rating": 1_200, "rating_scale": "chesscom_rapid"})).ok();
        assert_eq!([&made["id"], &made["rating"], &made["games"]], [&json!("ann"), &json!(1_200), &json!(0)]);
        assert!((1_500..1_700).contains(&made["lichess_rapid"].as_i64().unwrap()), "{made}");
        assert_eq!(get(&app, ""), made);

        assert_eq!(put(&app, "/v1/players/b%C3%B6b';--", json!({"names": ["Bob"]})).ok()["id"], "böb';--");
        assert!(
            put(&app, "/v1/players/cy", json!({"names": ["Cy"]}))
                .problem(422, "limit_exceeded")
                .contains("2 players")
        );
        let changed = put(&app, ANN, json!({"names": ["Ann", "Ann Lee"]})).ok();
        assert_eq!([&changed["rating"], &changed["created_at"]], [&json!(null), &made["created_at"]]);
        assert_eq!(
            app.get("/v1/players?limit=1").ok(),
            json!({"total": 2, "players": [changed], "next_offset": 1})
        );
    });
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let app = with_ann(TestApp::start(&[]));
    let before = app.get("/v1/players").ok();
    for id in ["a%00b", "a%2Fb", "%20a", "%FF", &"x".repeat(129)] {
        assert!(
            put(&app, &format!("/v1/players/{id}"), json!({"names": ["A"]}))
                .problem(422, "invalid_value")
                .contains("id")
        );
    }
    for (body, named) in [
        (json!({}), "names"),
        (json!({"names": []}), "names"),
        (json!({"names": ["A", " ? "]}), "names[1]"),
        (json!({"names": ["A"], "rating": -5}), "rating"),
        (json!({"names": ["A"], "rating_scale": "elo"}), "rating_scale"),
    ] {
        assert!(put(&app, ANN, body).problem(422, "invalid_value").contains(named), "{named}");
    }
    for (query, named) in [
        ("games?from=2025-02-30", "from: \"2025-02-30\""),
        ("report?to=yesterday", "to: \"yesterday\""),
        ("deviations?from=2025-02-02&to=2025-02-01", "is after"),
        ("games?speed=fast", "speed"),
        ("games?rated=maybe", "rated"),
        ("report?opening=a%00b", "opening"),
        ("report?bucket=day", "bucket"),
        ("exercises?motif=swindle", "motif"),
        ("openings?side=red", "side"),
        ("repertoires/red", "side"),
    ] {
        assert!(app.get(&format!("{ANN}/{query}")).problem(422, "invalid_value").contains(named), "{query}");
    }
    app.get(&format!("{ANN}/openings?fen=nonsense")).problem(422, "invalid_fen");
    for path in [
        "/v1/players/bob",
        "/v1/players/a%00b/report",
        "/v1/players/ann/games/1",
        "/v1/players/ann/exercises/x",
    ] {
        app.get(path).problem(404, "not_found");
    }
    assert_eq!(app.get("/v1/players").ok(), before);
}

/// Every table but SQLite's own and those of migrations and the queue's workers, with its number of rows.
fn census(database: &Database) -> Vec<(String, i64)> {
    let list = if database.url.starts_with("sqlite") {
        "SELECT name FROM sqlite_master WHERE type = 'table'"
    } else {
        "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname IN ('public', 'apalis')"
    };
    let is_data = |name: &String| {
        !["sqlite_", "migrations", "workers"].iter().any(|part| name.to_lowercase().contains(part))
    };
    let count =
        |name: String| (name.clone(), database.query(&format!("SELECT COUNT(*) FROM {name}")).unwrap());
    database.texts(list).into_iter().filter(is_data).map(count).collect()
}

#[test]
fn deleting_a_player_leaves_nothing_in_any_table() {
    on_both_databases(|database| {
        let app = with_ann(TestApp::on(&database.url, &[]));
        put_repertoire(&app, "black", "1. e4 c5").ok();
        let review = add_games(&app, &game("black", "2025.01.06", MATED, "1-0"));
        attempt(&app, &get(&app, "/exercises")["exercises"][0], json!({"give_up": true})).ok();
        patch(&app, json!({"groups": ["juniors"]})).ok();
        let filled = census(database);
        assert!(filled.iter().all(|(name, rows)| *rows > 0 || !name.contains("player")), "{filled:?}");

        assert_eq!(app.send("DELETE", ANN, &[], "").status, 204);
        // Usage is the tenant's own: counts by day, which name nobody.
        let left: Vec<_> = census(database)
            .into_iter()
            .filter(|(name, rows)| *rows > 0 && !name.contains("usage"))
            .collect();
        assert_eq!(left, []);
        app.get(ANN).problem(404, "not_found");
        app.get(&format!("/v1/reviews/{}", text(&review["id"]))).problem(404, "not_found");
    });
}

#[test]
fn deleting_one_player_spares_another() {
    let app = with_ann(TestApp::start(&[]));
    let pgn = game("black", "2025.01.06", MATED, "1-0");
    add_games(&app, &pgn);
    put(&app, "/v1/players/bob", json!({"names": ["Bob"]})).ok();
    app.upload("/v1/players/bob/games?nodes=3000&wait_ms=240000", &pgn).ok();
    let before = get(&app, "/report");
    assert_eq!(app.send("DELETE", "/v1/players/bob", &[], "").status, 204);
    assert_eq!((get(&app, "/report"), items(&app.get("/v1/reviews").ok()["reviews"]).len()), (before, 1));
}

#[test]
fn a_patch_changes_only_what_it_names() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &[]);
        patch(&app, json!({"names": ["Ann"]})).problem(404, "not_found");
        let mut expected =
            put(&app, ANN, json!({"names": ["Ann"], "rating": 1_200, "rating_scale": "fide"})).ok();
        assert_eq!(patch(&app, json!({})).ok(), expected);
        (expected["names"], expected["groups"]) = (json!(["Ann Lee"]), json!(["Under 12", "team-a"]));
        std::thread::scope(|scope| {
            scope.spawn(|| patch(&app, json!({"names": ["Ann Lee"]})).ok());
            scope.spawn(|| patch(&app, json!({"groups": ["Under 12", "team-a", "Under 12"]})).ok());
        });
        for (body, code, named) in [
            (json!({"names": []}), "invalid_value", "names"),
            (json!({"names": null}), "invalid_value", "names"),
            (json!({"rating": 0, "groups": []}), "invalid_value", "rating"),
            (json!({"groups": ["a", "b/c"]}), "invalid_value", "groups[1]"),
            (json!({"groups": vec!["a"; 101]}), "limit_exceeded", "groups"),
            (json!({"games": 0}), "unknown_field", "games"),
        ] {
            assert!(patch(&app, body).problem(422, code).contains(named), "{named}");
        }
        assert_eq!(get(&app, ""), expected);

        let cleared = patch(&app, json!({"rating": null})).ok();
        assert_eq!([&cleared["rating"], &cleared["rating_scale"]], [&Value::Null, &json!("fide")]);
        assert_eq!(put(&app, ANN, json!({"names": ["Ann"]})).ok()["groups"], expected["groups"]);
        assert_eq!(patch(&app, json!({"groups": null})).ok()["groups"], json!([]));
    });
}
