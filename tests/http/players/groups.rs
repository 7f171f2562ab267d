use super::*;

#[test]
fn one_call_gives_a_class_and_one_sets_its_homework() {
    on_both_databases(|database| {
        let app = TestApp::on(&database.url, &CHEAP);
        let games: String =
            (1..=3).map(|day| game("black", &format!("2025.01.0{day}"), MATED, "1-0")).collect();
        for (id, groups) in [
            ("ann", json!(["5 b", "team"])),
            ("cy", json!(["5 b"])),
            ("dee", json!(["5 b"])),
            ("eve", json!([])),
        ] {
            put(&app, &format!("/v1/players/{id}"), json!({"names": ["Ann"], "groups": groups})).ok();
        }
        for id in ["ann", "cy", "eve"] {
            app.upload(&format!("/v1/players/{id}/games?nodes=3000&wait_ms=240000"), &games).ok();
        }
        assert_eq!(
            app.get("/v1/groups").ok()["groups"],
            json!([{"name": "5 b", "players": 3}, {"name": "team", "players": 1}])
        );
        assert_eq!(pluck(&app.get("/v1/players?group=team").ok()["players"], "id"), json!(["ann"]));

        let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
        app.post("/v1/groups/5%20b/exercises", json!({"fen": fen, "solution": ["Ra9"]}))
            .problem(422, "illegal_move");
        let set = app.post("/v1/groups/5%20b/exercises", json!({"fen": fen})).ok();
        assert_eq!(set["players"], json!(["ann", "cy", "dee"]));
        attempt(&app, &set, json!({"moves": ["Ra8#"]})).ok();

        let report = app.get("/v1/groups/5%20b/report").ok();
        let (players, homework) = (&report["players"], pluck(&report["players"], "homework"));
        assert_eq!(
            [pluck(players, "id"), pluck(players, "games")],
            [json!(["ann", "cy", "dee"]), json!([3, 3, 0])]
        );
        assert_eq!(
            [pluck(&homework, "assigned"), pluck(&homework, "solved")],
            [json!([1, 1, 1]), json!([1, 0, 0])]
        );
        assert_eq!(players[0]["strength"]["rating"], get(&app, "/report")["strength"]["rating"]);
        let shared =
            items(&report["weaknesses"]).iter().find(|weakness| weakness["theme"] == "mate").unwrap();
        assert_eq!((&shared["players"], &shared["count"]), (&json!(["ann", "cy"]), &json!(6)));

        patch(&app, json!({"groups": []})).ok();
        assert!(app.get("/v1/groups/team/report").problem(404, "not_found").contains("team"));
        app.post("/v1/groups/team/exercises", json!({"fen": fen})).problem(404, "not_found");
        app.get("/v1/groups/a%00/report").problem(422, "invalid_value");
    });
}

#[test]
fn a_group_is_one_tenants() {
    let app = TestApp::start(&["--api-keys", "a:one,b:two"]);
    app.call("one", "PUT", ANN, json!({"names": ["Ann"], "groups": ["class"]})).ok();
    app.call("two", "GET", "/v1/groups/class/report", Value::Null).problem(404, "not_found");
    assert_eq!(app.call("two", "GET", "/v1/groups", Value::Null).ok()["total"], 0);
}
