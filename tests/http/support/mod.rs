mod app;
mod database;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
    thread,
    time::{Duration, Instant},
};

pub use app::{Reply, TestApp};
pub use database::{Database, find_program, left_out, on_both_databases};
use serde_json::Value;

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// Black blunders into mate with the sixth ply.
pub const SCHOLARS_MATE: &str = "[White \"Teacher\"]\n[Black \"Student\"]\n[WhiteElo \"1800\"]\n[BlackElo \"900\"]\n\
    [Result \"1-0\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

pub fn fixture_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(fixture_path(name)).unwrap()
}

pub fn cases(name: &str) -> Vec<Value> {
    serde_json::from_slice(&fixture(name)).unwrap()
}

/// One field of each item of a list.
pub fn pluck(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(240), "it never came true");
        thread::sleep(Duration::from_millis(40));
    }
}

/// The binary, with none of the caller's settings.
pub fn kibitz() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kibitz"));
    for (name, _) in std::env::vars().filter(|(name, _)| {
        name.starts_with("KIBITZ_") || ["DATABASE_URL", "RUST_LOG"].contains(&name.as_str())
    }) {
        command.env_remove(name);
    }
    command
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// The message.
#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    assert_eq!(status.code(), Some(1), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stderr).unwrap()
}

/// Short games that differ in their ratings, so that none can stand in for another.
pub fn distinct_games(count: usize) -> String {
    (0..count).map(|number| SCHOLARS_MATE.replace("1800", &(1_000 + number).to_string()) + "\n").collect()
}

pub fn run_in(folder: &Path, words: &str) -> Command {
    let mut command = kibitz();
    command.current_dir(folder).args(words.split(' '));
    command
}

/// `games.pgn` holds 120 rated games that White won, and `few.pgn` one.
pub fn folder_with_games() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let game = String::from_utf8(fixture("pgn/clean.pgn")).unwrap();
    fs::write(folder.path().join("few.pgn"), &game).unwrap();
    fs::write(
        folder.path().join("games.pgn"),
        format!("[WhiteElo \"1500\"]\n[BlackElo \"1500\"]\n{game}\n").repeat(120),
    )
    .unwrap();
    folder
}
