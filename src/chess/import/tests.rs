use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> Vec<Result<PgnGame, PgnError>> {
    let import = Import::new(Limits::default());
    let games: Vec<_> = import.games(text).collect();
    assert_eq!(import.count_up_to(text, usize::MAX), games.len());
    games
}

fn plies(text: &str) -> Vec<Option<usize>> {
    read(text).into_iter().map(|game| Some(game.ok()?.moves().count())).collect()
}

fn lichess(more: Value) -> Value {
    let mut game = json!({"id": "abcd1234", "createdAt": 1_740_830_000_000_u64, "moves": "e4 e5",
        "players": {"white": {"user": {"name": "Ann"}, "rating": 1500}, "black": {"aiLevel": 3}}});
    game.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    game
}

#[test]
fn games_are_found_alone_in_lines_in_lists_and_in_archives_joined_together() {
    let (game, archive) = (lichess(json!({})), json!({"games": [{"pgn": "1. e4 e5"}]}));
    assert_eq!(plies(&format!("\u{feff}{game:#}")), [Some(2)]);
    for text in [
        format!("```json\n{game}\n{game}\n```\n"),
        format!("{game}\r\n\r\n{game}"),
        format!("{:#}", json!([game, game])),
        format!("{archive}{}\n{archive:#}", json!({"games": []})),
    ] {
        assert_eq!(plies(&text), [Some(2); 2], "{text}");
    }
    assert_eq!(plies("{\"Never\" said he} 1. e4"), [Some(1)]);
}

#[test]
fn a_bad_record_costs_only_itself_and_says_where_and_why() {
    let good = lichess(json!({})).to_string();
    for (bad, words) in [
        (good[..40].to_owned(), "the JSON is not valid"),
        (lichess(json!({"moves": "e4 e4"})).to_string(), "move 1 (Black), at \"e4\": illegal move"),
        (lichess(json!({"variant": "atomic"})).to_string(), "unsupported variant"),
        (lichess(json!({"clocks": ["soon"]})).to_string(), "clocks[0]"),
        (lichess(json!({"moves": null})).to_string(), "moves=true"),
        (json!({"rules": "bughouse"}).to_string(), "unsupported variant"),
        (json!({"error": "Not found"}).to_string(), "neither pgn nor moves"),
        (json!({"tcn": "mC0K", "rules": "chess"}).to_string(), "only in tcn"),
        (json!({"tcn": "mC0K", "rules": "chess960", "pgn": ""}).to_string(), "only in tcn"),
        (json!({"tcn": "mC0K", "rules": "bughouse"}).to_string(), "unsupported variant"),
        ("7".to_owned(), "expected an object"),
    ] {
        let text = format!("{good}\n{bad}\n{good}\n");
        assert_eq!(plies(&text), [Some(2), None, Some(2)], "{bad}");
        let message = read(&text).remove(1).unwrap_err().to_string();
        assert!(message.starts_with("game 2, line ") && message.contains(words), "{message}");
    }
}

#[test]
fn lichess_json_reads_as_its_pgn_does() {
    let fen = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1";
    let more = json!({"variant": "chess960", "initialFen": fen, "status": "outoftime", "clocks": [6_003, 360_000, 5]});
    let game = read(&lichess(more).to_string()).remove(0).unwrap();
    let pgn = format!(
        "[Site \"https://lichess.org/abcd1234\"][UTCDate \"2025.03.01\"][UTCTime \"11:53:20\"]\
        [Variant \"Chess960\"][FEN \"{fen}\"] 1. e4 e5 1/2-1/2"
    );
    let twin = read(&pgn).remove(0).unwrap();
    assert_eq!(game.header().occasion(), twin.header().occasion());
    assert_eq!((game.moves_key(), game.tag("Result")), (twin.moves_key(), Some("1/2-1/2")));
    assert_eq!((game.tag("White"), game.tag("Black")), (Some("Ann"), Some("lichess AI level 3")));
    assert_eq!(game.clocks_ms(), [Some(60_030), Some(3_600_000)]);
}

#[test]
fn numbers_may_have_passed_through_a_spreadsheet() {
    let players = json!({"white": {"rating": "1500"}, "black": {"rating": "n/a"}});
    let more = json!({"createdAt": 1_740_830_000.0, "players": players, "clock": {"initial": 300.0, "increment": 0.0}});
    let game = read(&lichess(more).to_string()).remove(0).unwrap();
    let tags = ["Date", "WhiteElo", "BlackElo", "TimeControl"].map(|name| game.tag(name));
    assert_eq!(tags, [Some("2025.03.01"), Some("1500"), None, Some("300+0")]);
}
