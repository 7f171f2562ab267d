use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{TWO_TENANTS, send_as};
use crate::support::*;

const KEY: &[u8] = b"twenty-four random bytes";
const NEXT_KEY: &[u8] = &[7; 64];

/// A site's endpoint, which answers only when the test does.
struct Receiver {
    url: String,
    deliveries: mpsc::Receiver<Delivery>,
}

struct Delivery {
    request_line: String,
    id: String,
    body: Value,
    connection: TcpStream,
}

impl Receiver {
    fn start() -> Self {
        let (listener, (sender, deliveries)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let url = format!("http://{}/hook?site=1", listener.local_addr().unwrap());
        thread::spawn(move || {
            listener.incoming().flatten().try_for_each(|stream| sender.send(Delivery::read(stream)).ok())
        });
        Self { url, deliveries }
    }

    fn next(&self) -> Delivery {
        self.deliveries
            .recv_timeout(Duration::from_secs(240))
            .expect("no delivery with a good signature came")
    }
}

impl Delivery {
    fn read(connection: TcpStream) -> Self {
        let mut reader = BufReader::new(connection);
        let head: Vec<_> =
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let headers: HashMap<_, _> = head.iter().filter_map(|line| line.split_once(": ")).collect();
        let mut body = String::new();
        reader.by_ref().take(headers["content-length"].parse().unwrap()).read_to_string(&mut body).unwrap();
        let signed = format!("{}.{}.{body}", headers["webhook-id"], headers["webhook-timestamp"]);
        let signature = |key| {
            let hash = Hmac::<Sha256>::new_from_slice(key).unwrap().chain_update(&signed).finalize();
            format!("v1,{}", STANDARD.encode(hash.into_bytes()))
        };
        assert_eq!(headers["webhook-signature"], [KEY, NEXT_KEY].map(signature).join(" "));
        Self {
            request_line: head[0].clone(),
            id: headers["webhook-id"].to_owned(),
            body: serde_json::from_str(&body).unwrap(),
            connection: reader.into_inner(),
        }
    }

    fn answer(self, status: u16) -> Self {
        self.answer_with(status, "Location: /elsewhere")
    }

    fn answer_with(mut self, status: u16, header: &str) -> Self {
        let headers = format!("{header}\r\nContent-Length: 0\r\nConnection: close");
        write!(self.connection, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n").unwrap();
        self
    }
}

fn secret(key: &[u8]) -> String {
    format!("whsec_{}", STANDARD.encode(key))
}

/// In the middle of a rotation, so that both keys sign.
fn server(database: &Database, webhooks: &str) -> TestApp {
    let secret = [KEY, NEXT_KEY].map(secret).join(",");
    TestApp::on(
        &database.url,
        &[TWO_TENANTS, ["--webhooks", webhooks], ["--webhook-secret", &secret]].concat(),
    )
}

fn review(app: &TestApp, key: &str, pgn: &str) -> Value {
    send_as(app, key, "POST", "/v1/reviews?nodes=300&wait_ms=240000", pgn).ok()["id"].take()
}

fn count(app: &TestApp, result: &str) -> f64 {
    app.metric(&format!("kibitz_webhooks_total{{result=\"{result}\"}}"))
}

#[test]
fn a_delivery_keeps_its_id_through_failures_a_redirect_and_a_killed_replica() {
    on_both_databases(|database| {
        let receiver = Receiver::start();
        let doomed = server(database, &receiver.url);
        let id = review(&doomed, "a", "1. e4 *\n1. d4 *\n1. e5 *");
        let first = receiver.next().answer(307);
        let progress = json!({"done": 2, "failed": 1, "total": 3, "percent": 100.0});
        assert_eq!(
            first.body["data"],
            json!({"id": id, "status": "done", "progress": progress, "player": null})
        );
        assert_eq!(first.body["type"], "review.finished");
        assert!(text(&first.body["timestamp"]).ends_with('Z'));

        let unanswered = receiver.next();
        assert_eq!(count(&doomed, "failed"), 1.0);
        drop(doomed);
        let survivor = server(database, &receiver.url);
        for later in [unanswered, receiver.next().answer(204)] {
            assert_eq!(
                (later.request_line.as_str(), later.id, later.body),
                ("POST /hook?site=1 HTTP/1.1", first.id.clone(), first.body.clone())
            );
        }
        eventually(|| count(&survivor, "delivered") == 1.0);
        assert!(receiver.deliveries.try_recv().is_err() && !survivor.log().contains("site=1"));
    });
}

#[test]
fn a_receiver_that_hangs_holds_up_no_review_and_no_other_tenant() {
    let (hanging, prompt, database) = (Receiver::start(), Receiver::start(), Database::sqlite());
    let app = server(&database, &format!("a={},{}", hanging.url, prompt.url));
    // More than are ever in flight to one receiver.
    let waiting: Vec<_> = (0..20).map(|_| review(&app, "a", "1. e4")).collect();
    let id = review(&app, "b", "1. e4");
    assert_eq!(prompt.next().answer(200).body["data"]["id"], id);
    assert!(waiting.contains(&hanging.next().body["data"]["id"]) && prompt.deliveries.try_recv().is_err());
}

#[test]
fn a_delivery_is_given_up_after_a_day() {
    let (receiver, database) = (Receiver::start(), Database::sqlite());
    let app = server(&database, &receiver.url);
    review(&app, "a", "1. e4");
    let first = receiver.next();
    database.query("UPDATE Jobs SET job = CAST(json_set(CAST(job AS TEXT), '$.ended_at', 1) AS BLOB) WHERE job_type LIKE '%webhooks%'");
    first.answer(500);
    receiver.next().answer(500);
    eventually(|| count(&app, "given_up") == 1.0);
    eventually(|| database.query("SELECT COUNT(*) FROM Jobs WHERE status <> 'Done'") == Some(0));
}

#[test]
fn a_receiver_can_ask_for_a_later_attempt_or_for_none() {
    on_both_databases(|database| {
        let receiver = Receiver::start();
        let app = server(database, &receiver.url);
        review(&app, "a", "1. e4");
        let (first, asked_at) = (receiver.next(), Instant::now());
        first.answer_with(503, "Retry-After: 7");
        let second = receiver.next();
        assert!(asked_at.elapsed() >= Duration::from_secs(7));
        second.answer(410);
        eventually(|| count(&app, "gone") == 1.0);
        let jobs = if database.url.starts_with("sqlite") { "Jobs" } else { "apalis.jobs" };
        eventually(|| {
            database.query(&format!("SELECT COUNT(*) FROM {jobs} WHERE status <> 'Done'")) == Some(0)
        });
        assert!(receiver.deliveries.try_recv().is_err());
    });
}

#[test]
fn bad_settings_stop_the_start_by_name() {
    let database = Database::sqlite();
    let refusal = |flags: &[&str]| {
        fails(
            kibitz().args(["serve", "--listen", "127.0.0.1:0", "--database-url", &database.url]).args(flags),
        )
    };
    let url = Receiver::start().url;
    assert!(refusal(&["--webhooks", &url]).contains("needs --webhook-secret"));
    assert!(refusal(&["--webhooks", &url, "--webhook-secret", "hunter2"]).contains("whsec_"));
    for secrets in [secret(&[1; 23]), secret(&[1; 65]), format!("{},{}", secret(KEY), secret(b"short"))] {
        assert!(refusal(&["--webhooks", &url, "--webhook-secret", &secrets]).contains("24 to 64 bytes"));
    }
    assert!(refusal(&["--webhooks", &format!("{url},a=no-url")]).contains("entry 2"));
}
