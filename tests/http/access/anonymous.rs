//! A server with no keys.

use serde_json::json;

use crate::support::*;

fn with_ann(flags: &[&str]) -> TestApp {
    let app = TestApp::start(flags);
    app.send("PUT", "/v1/players/ann", &[], r#"{"names": ["Student"]}"#).ok();
    app
}

#[test]
fn another_sites_page_can_send_nothing() {
    let app = with_ann(&["--cors-origins", "https://coach.example"]);
    let upload = |origin: &str| {
        let headers = [("origin", origin), ("content-type", "text/plain")];
        app.send("POST", "/v1/players/ann/games?nodes=300", &headers, SCHOLARS_MATE)
    };
    let own = format!("http://{}", app.address);
    for other in
        ["https://other.example", "null", "http://127.0.0.1:1", "https://coach.example.other.example", ""]
    {
        assert!(upload(other).problem(403, "forbidden").contains("--cors-origins"), "{other}");
    }
    assert_eq!(app.get("/v1/reviews").ok()["reviews"], json!([]));
    assert_eq!([upload(&own).status, upload("https://coach.example").status], [202, 202]);
}

#[test]
fn it_answers_only_to_its_own_names() {
    let app = with_ann(&["--allowed-hosts", "Kibitz.internal, 192.0.2.7,2001:db8::7"]);
    let ask = |method, path, host| app.send(method, path, &[("host", host)], "");
    let others =
        ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", "0.0.0.0", "a@localhost"];
    for other in others {
        assert!(ask("GET", "/v1/players", other).problem(403, "forbidden").contains("--allowed-hosts"));
        for (method, path) in
            [("DELETE", "/v1/players/ann"), ("GET", "/metrics"), ("GET", "/"), ("GET", "/none")]
        {
            assert_eq!(ask(method, path, other).status, 403, "{method} {path} at {other}");
        }
    }
    let listed = ["kibitz.internal:8080", "192.0.2.7", "[2001:db8::7]:80"];
    for own in
        ["localhost", "LOCALHOST:8090", "localhost.", "127.0.0.2:1", "[::1]:8080"].into_iter().chain(listed)
    {
        assert_eq!(ask("GET", "/v1/players", own).ok()["total"], 1, "{own}");
    }
    // After DNS rebinding, a page's origin and the host agree.
    let rebound = [("host", "other.example"), ("origin", "http://other.example")];
    app.send("DELETE", "/v1/players/ann", &rebound, "").problem(403, "forbidden");
    let behind_tls = [("host", "kibitz.internal"), ("origin", "https://kibitz.internal")];
    app.send("GET", "/v1/players/ann", &behind_tls, "").ok();
}

#[test]
fn with_keys_any_host_and_origin_may_ask() {
    let app = TestApp::start(&["--api-keys", "secret"]);
    let headers =
        [("host", "chess.example"), ("origin", "https://app.example"), ("authorization", "Bearer secret")];
    app.send("GET", "/v1/players", &headers, "").ok();
}

#[test]
fn it_listens_beyond_loopback_only_when_told_to() {
    let database = Database::sqlite();
    let refusal = |flags: &[&str]| fails(kibitz().args(["--database-url", &database.url]).args(flags));
    for flags in [
        &["--listen", "0.0.0.0:0"][..],
        &["--listen", "[::]:0"],
        &["--listen", "0.0.0.0:0", "--api-keys", ""],
    ] {
        let message = refusal(flags);
        assert!(message.contains("--allow-anonymous") && message.contains("--api-keys"), "{message}");
    }
    assert!(!database.folder.path().join("kibitz.db").exists(), "it refuses before it does anything");
    assert!(
        refusal(&["--listen", "127.0.0.1:0", "--allowed-hosts", "https://x.example"])
            .contains("--allowed-hosts")
    );
    for flag in ["--allow-anonymous", "--api-keys=secret"] {
        let mut app = TestApp::on(&database.url, &["--listen", "0.0.0.0:0", flag]);
        app.address = app.address.replace("0.0.0.0", "127.0.0.1");
        app.get("/healthz").ok();
    }
}

#[test]
fn compose_allows_it_on_loopback_ports_and_the_images_alone_do_not() {
    let read = |name: &str| String::from_utf8(fixture(&format!("../../{name}"))).unwrap();
    let compose = read("docker-compose.yml");
    let ports: Vec<_> = compose.lines().filter_map(|line| line.trim().strip_prefix("ports:")).collect();
    assert!(!ports.is_empty() && ports.iter().all(|list| list.starts_with(" [\"127.0.0.1:")), "{ports:?}");
    assert!(compose.contains("KIBITZ_ALLOW_ANONYMOUS:-true"));
    assert!(
        ["Dockerfile", "Dockerfile.cuda"].iter().all(|name| !read(name).contains("KIBITZ_ALLOW_ANONYMOUS="))
    );
}
