use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex, mpsc},
    thread,
};

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use super::{Database, eventually, kibitz, text};

/// A server of its own, on a free port. Dropping it is `kill -9`.
pub struct TestApp {
    pub address: String,
    child: Child,
    log: Arc<Mutex<String>>,
    agent: ureq::Agent,
    _database: Option<Database>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl TestApp {
    /// On a new SQLite file.
    pub fn start(flags: &[&str]) -> Self {
        let database = Database::sqlite();
        let mut app = Self::on(&database.url, flags);
        app._database = Some(database);
        app
    }

    pub fn on(database_url: &str, flags: &[&str]) -> Self {
        Self::spawn(kibitz(), database_url, flags)
    }

    /// In a shell that first runs `commands`, such as `ulimit`.
    pub fn after_shell(commands: &str, database_url: &str, flags: &[&str]) -> Self {
        let (kibitz, mut shell) = (kibitz(), Command::new("sh"));
        kibitz.get_envs().for_each(|(name, _)| _ = shell.env_remove(name));
        shell.args(["-c", &format!("{commands}; exec \"$@\""), "sh"]).arg(kibitz.get_program());
        Self::spawn(shell, database_url, flags)
    }

    fn spawn(mut command: Command, database_url: &str, flags: &[&str]) -> Self {
        command
            .env("KIBITZ_LISTEN", "127.0.0.1:0")
            .args(["serve", "--database-url", database_url])
            .args(flags);
        let mut child = command.current_dir(std::env::temp_dir()).stderr(Stdio::piped()).spawn().unwrap();
        let (log, (announce, announced)) = (Arc::<Mutex<String>>::default(), mpsc::channel());
        let (lines, written) = (BufReader::new(child.stderr.take().unwrap()).lines(), log.clone());
        thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                *written.lock().unwrap() += &format!("{line}\n");
                if let Some((_, rest)) = line.split_once("listening on http://") {
                    _ = announce.send(rest.split('"').next().unwrap().to_owned());
                }
            }
        });
        let address =
            announced.recv().unwrap_or_else(|_| panic!("it did not start: {}", log.lock().unwrap()));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { address, child, log, agent, _database: None }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Reply {
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let response = match body.as_ref() {
            [] if !["POST", "PUT"].contains(&method) => self.agent.run(request.body(()).unwrap()),
            bytes => self.agent.run(request.body(bytes).unwrap()),
        };
        let (parts, mut body) =
            response.unwrap_or_else(|error| panic!("{path}: {error}\n{}", self.log())).into_parts();
        Reply { status: parts.status.as_u16(), headers: parts.headers, text: body.read_to_string().unwrap() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, &[("content-type", "application/json")], body.to_string())
    }

    /// With a key or a token. `null` is no body.
    pub fn call(&self, key: &str, method: &str, path: &str, body: Value) -> Reply {
        let headers = [("authorization", &*format!("Bearer {key}")), ("content-type", "application/json")];
        self.send(method, path, &headers, if body.is_null() { String::new() } else { body.to_string() })
    }

    /// Sends a request with a key or a token, and leaves its answer unread. Dropping the stream hangs up.
    pub fn begin(&self, key: &str, method: &str, path: &str, body: Value) -> TcpStream {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let headers =
            format!("Host: localhost\r\nAuthorization: Bearer {key}\r\nContent-Length: {}", body.len());
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        stream
    }

    pub fn token(&self, key: &str, request: Value) -> String {
        text(&self.call(key, "POST", "/v1/tokens", request).ok()["token"]).to_owned()
    }

    /// A file's own bytes.
    pub fn upload(&self, path: &str, bytes: impl AsRef<[u8]>) -> Reply {
        self.send("POST", path, &[("content-type", "application/x-chess-pgn")], bytes)
    }

    /// A finished review, at few nodes.
    pub fn review(&self, pgn: impl AsRef<[u8]>) -> Value {
        self.upload("/v1/reviews?nodes=4000&wait_ms=240000", pgn).ok()
    }

    /// 0 if it has not been recorded.
    pub fn metric(&self, name: &str) -> f64 {
        self.get("/metrics")
            .text
            .lines()
            .find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
            .unwrap_or(0.0)
    }

    pub fn await_database(&self, state: &str) {
        eventually(|| self.get("/readyz").ok()["database"] == state);
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn terminate(&self) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -TERM {}", self.process_id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn wait(mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if thread::panicking() {
            let log = self.log();
            log.lines()
                .filter(|line| !line.contains("\"INFO\""))
                .take(20)
                .for_each(|line| eprintln!("{line}"));
        }
    }
}

impl Reply {
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        self.json(200)
    }

    /// Checks that it is a problem of this kind, and returns its detail.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> String {
        let problem = self.json(status);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!((&problem["code"], &problem["status"]), (&code.into(), &status.into()), "{problem}");
        assert!(problem["title"].is_string());
        text(&problem["detail"]).to_owned()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The name and the data of each server-sent event.
    pub fn events(&self) -> Vec<(String, Value)> {
        assert_eq!(self.header("content-type"), "text/event-stream", "{}", self.text);
        let event = |block: &str| {
            let field = |name: &str| block.lines().find_map(|line| line.strip_prefix(name));
            field("id: ")?;
            Some((field("event: ")?.to_owned(), serde_json::from_str(field("data: ")?).unwrap()))
        };
        self.text.split("\n\n").filter_map(event).collect()
    }
}
