//! Databases as sites have them: behind a pooler, with few rights, over TLS, failing over, or full.

use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    os::unix::{
        fs::{MetadataExt, chown},
        net::UnixStream,
    },
    process::{Child, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use serde_json::json;

use crate::support::*;

const SHORT_GAME: &str = "1. e4 e5 *";

fn refusal_to_start(url: &str) -> String {
    fails(kibitz().args(["--listen", "127.0.0.1:0", "--database-url", url]))
}

/// With its stock settings, on a socket beside the database's.
struct PgBouncer {
    process: Child,
    url: String,
}

impl PgBouncer {
    fn start(database: &Database, mode: &str, port: u16) -> Option<Self> {
        let Some(program) = find_program("pgbouncer", ["/usr/sbin".into()]) else {
            return left_out("PgBouncer");
        };
        let folder = database.folder.path();
        let settings = format!(
            "[databases]\npostgres = host={0}\n[pgbouncer]\nunix_socket_dir = {0}\nlisten_port = {port}\n\
             pool_mode = {mode}\nauth_type = trust\nauth_file = users\n",
            folder.display()
        );
        fs::write(folder.join("users"), "\"kibitz\" \"\"\n").unwrap();
        fs::write(folder.join(mode), settings).unwrap();
        let process = database.program(program.to_str()?).arg(mode).stderr(Stdio::null()).spawn().unwrap();
        let bouncer = Self { process, url: format!("{}&port={port}", database.url) };
        eventually(|| folder.join(format!(".s.PGSQL.{port}")).exists());
        Some(bouncer)
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn pgbouncer_works_in_session_mode_and_is_refused_by_name_in_the_others() {
    let Some(database) = Database::postgres() else { return };
    let Some(session) = PgBouncer::start(&database, "session", 6_001) else { return };
    assert_eq!(TestApp::on(&session.url, &[]).review(SHORT_GAME)["status"], "done");
    for (mode, port) in [("transaction", 6_002), ("statement", 6_003)] {
        let message = refusal_to_start(&PgBouncer::start(&database, mode, port).unwrap().url);
        assert!(
            message.contains("transaction or statement mode") && message.contains("pool_mode"),
            "{message}"
        );
    }
}

#[test]
fn a_role_with_few_rights_is_told_which_it_needs_and_serves_once_a_stronger_one_has_migrated() {
    let Some(database) = Database::postgres() else { return };
    database.query(r#"CREATE ROLE "the-site" LOGIN; CREATE SCHEMA AUTHORIZATION "the-site"; CREATE TABLE private (n INT)"#);
    let weak = database.url.replace("kibitz@", "the-site@");
    let migrate =
        |flags: &[&str]| succeeds(kibitz().args(["migrate", "--database-url", &database.url]).args(flags));
    let is_named = |message: String| message.contains("lacks a right") && message.contains("kibitz migrate");
    assert!(is_named(refusal_to_start(&weak)));
    migrate(&[]);
    assert!(is_named(refusal_to_start(&weak)));
    migrate(&["--grant-to", "the-site"]);
    assert_eq!(TestApp::on(&weak, &[]).review(SHORT_GAME)["status"], "done");
    let closed = "SELECT tablename::text FROM pg_tables WHERE schemaname IN ('public', 'apalis')
        AND NOT has_table_privilege('the-site', schemaname || '.' || tablename, 'INSERT')";
    assert_eq!(database.texts(closed), ["private"]);
}

#[test]
fn migrate_prepares_a_sqlite_file_too() {
    let database = Database::sqlite();
    succeeds(kibitz().args(["migrate", "--database-url", &database.url]));
    assert_eq!(database.query("SELECT count(*) FROM reviews"), Some(0));
    assert!(
        fails(kibitz().args(["migrate", "--database-url", &database.url, "--grant-to", "x"]))
            .contains("no roles")
    );
}

#[test]
fn tls_trusts_the_systems_certificates() {
    let Some(database) = Database::postgres() else { return };
    let Some(openssl) = find_program("openssl", []).or_else(|| left_out("OpenSSL")) else { return };
    let data = database.folder.path().join("data");
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -keyout server.key \
        -out server.crt -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    succeeds(Command::new(openssl).current_dir(&data).args(request.split_whitespace()));
    chown(data.join("server.key"), Some(data.metadata().unwrap().uid()), None).unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    database.stop();
    database.start_with(&format!("-c ssl=on -c listen_addresses=127.0.0.1 -p {port}"));

    let url = format!("postgres://kibitz@127.0.0.1:{port}/postgres?sslmode=verify-full");
    assert!(refusal_to_start(&url).contains("certificate"));
    let app = TestApp::after_shell(&format!("export SSL_CERT_FILE={}/server.crt", data.display()), &url, &[]);
    app.await_database("up");
}

/// A way to the database whose open connections fall silent, without closing, when the number is raised.
fn failing_over(database: &Database) -> (String, Arc<AtomicUsize>) {
    let (listener, generation) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let url = format!("postgres://kibitz@{}/postgres", listener.local_addr().unwrap());
    let (socket, current) = (database.folder.path().join(".s.PGSQL.5432"), generation.clone());
    let pass = move |mut from: Box<dyn Read + Send>, mut to: Box<dyn Write + Send>| {
        let (born, current, mut buffer) = (current.load(Relaxed), current.clone(), [0; 8_192]);
        thread::spawn(move || {
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                if current.load(Relaxed) == born {
                    _ = to.write_all(&buffer[..length]);
                }
            }
        });
    };
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = UnixStream::connect(&socket) else { return };
            pass(Box::new(TcpStream::try_clone(&client).unwrap()), Box::new(server.try_clone().unwrap()));
            pass(Box::new(server), Box::new(client));
        }
    });
    (url, generation)
}

#[test]
fn connections_that_a_failover_leaves_hanging_are_replaced() {
    let Some(database) = Database::postgres() else { return };
    let (url, generation) = failing_over(&database);
    let app = TestApp::on(&url, &[]);
    assert_eq!(app.review(SHORT_GAME)["status"], "done");
    generation.fetch_add(1, Relaxed);
    eventually(|| app.upload("/v1/reviews?nodes=300&wait_ms=60000", "1. d4 d5 *").status == 200);
}

#[test]
fn readiness_says_when_sqlites_disk_is_full() {
    let database = Database::sqlite();
    // A limit on a file's size fails a write as a full disk does, and needs no rights to set up.
    let app = TestApp::after_shell("trap '' XFSZ; ulimit -Sf 2000", &database.url, &[]);
    let kept = format!("/v1/reviews/{}", text(&app.review(SHORT_GAME)["id"]));
    let noise = || (0..4_000).map(|_| format!("{:x} ", rand::random::<u128>())).collect::<String>();
    eventually(|| app.upload("/v1/reviews?nodes=1", format!("1. e4 {{{}}} *", noise())).status == 503);
    eventually(|| app.get("/readyz").ok() == json!({"status": "degraded", "database": "down"}));
    app.get(&kept).ok();
    app.post("/v1/analyze", json!({"moves": [], "depth": 1})).ok();

    #[cfg(target_os = "linux")]
    {
        let unlimited = Some((rlimit::INFINITY, rlimit::INFINITY));
        rlimit::prlimit(app.process_id() as i32, rlimit::Resource::FSIZE, unlimited, None).unwrap();
        app.await_database("up");
    }
}
