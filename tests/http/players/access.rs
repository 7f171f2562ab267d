use super::*;

#[test]
fn every_route_refuses_other_tenants_and_other_players_tokens() {
    let app = TestApp::start(&["--api-keys", "club:club-key,rival:rival-key"]);
    let call = |key: &str, method: &str, path: &str, body: &str| {
        app.send(method, path, &[("authorization", &format!("Bearer {key}"))], body)
    };
    let (profile, pgn) = (r#"{"names": ["Ann"]}"#, game("black", "2025.01.06", MATED, "1-0"));
    let token = |player: &str| {
        call("club-key", "PUT", &format!("/v1/players/{player}"), profile).ok();
        text(&call("club-key", "POST", "/v1/tokens", &json!({"player": player}).to_string()).ok()["token"])
            .to_owned()
    };
    let (anns, bobs) = (token("ann"), token("bob"));
    let for_positions = call("club-key", "POST", "/v1/tokens", "{}").ok();
    call("club-key", "POST", &format!("{ANN}/games?nodes=3000&wait_ms=240000"), &pgn).ok();
    call("club-key", "PUT", &format!("{ANN}/repertoires/black"), "1. e4 e5").ok();
    let first =
        |list: &str| call("club-key", "GET", &format!("{ANN}/{list}"), "").ok()[list][0]["id"].clone();
    let (game, exercise) = (first("games"), first("exercises"));

    // The routes come from the API's own document, so that a new one cannot be forgotten.
    let (document, mut routes) = (app.get("/openapi.json").ok(), 0);
    for (template, item) in
        document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/v1/players/"))
    {
        let path = template.replace("{id}", "ann").replace("{side}", "black");
        let path = path.replace("{game}", text(&game)).replace("{exercise}", text(&exercise));
        for method in item.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let body = match (method.as_str(), path.rsplit('/').next().unwrap()) {
                ("POST", "attempts") => r#"{"give_up": true}"#,
                ("POST", _) => &pgn,
                ("PUT", "ann") => profile,
                ("PATCH", _) => "{}",
                ("PUT", _) => "1. d4 d5",
                _ => "",
            };
            let status = |key: &str| call(key, &method, &path, body).status;
            // Preparation reads another player's games too.
            let is_open_to_the_player =
                (method == "GET" || path.ends_with("attempts")) && !path.ends_with("preparation");
            let expected = if is_open_to_the_player { [200, 404, 403, 401] } else { [403, 403, 403, 401] };
            assert_eq!(
                [&anns, &bobs, text(&for_positions["token"]), "no-key"].map(status),
                expected,
                "{method} {path}"
            );
            if body != profile {
                assert_eq!(status("rival-key"), 404, "{method} {path}");
            }
            routes += 1;
        }
    }
    assert!(routes >= 23, "{routes}");

    // The same id in another tenant is another player.
    assert_eq!(call("rival-key", "GET", "/v1/players", "").ok()["total"], 0);
    call("rival-key", "POST", "/v1/tokens", r#"{"player": "ann"}"#).problem(404, "not_found");
    assert_eq!(call("rival-key", "PUT", ANN, r#"{"names": ["Eve"]}"#).ok()["games"], 0);
    let ann = call(&anns, "GET", ANN, "").ok();
    assert_eq!([&ann["names"], &ann["games"]], [&json!(["Ann"]), &json!(1)]);
    for path in ["/v1/players", "/v1/reviews"] {
        call(&anns, "GET", path, "").problem(403, "forbidden");
    }
}
