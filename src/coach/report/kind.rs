//! What kind of game it was: rated or casual, against a person or a bot, played or aborted.

use shakmaty::Color;

use crate::{chess::pgn::Header, coach::review::ReviewedGame};

/// A game that was abandoned before so many plies shows nothing of either player.
const PLAYED_PLIES: usize = 4;
/// How chess.com names its games against the computer, in the `Event` tag and in links.
const BOT_EVENTS: [&str; 5] =
    ["vs. computer", "vs computer", "computer opponent", "play vs bot", "play vs coach"];
const BOT_LINKS: [&str; 2] = ["/game/computer/", "/game/coach/"];

fn lowercase(header: Header, tag: &str) -> String {
    header.known(tag).unwrap_or_default().to_lowercase()
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
}

/// Whether the game was called off, or never begun. `first_move` is the number of the move that it starts at.
pub fn is_aborted(header: Header, first_move: u32, plies: usize) -> bool {
    let termination = lowercase(header, "Termination");
    let (was_abandoned, has_result) = (has_word(&termination, &["abandoned"]), header.result().is_some());
    // A result before both sides have moved is a forfeit. One move from a later position is a fragment of a game.
    let is_forfeit = plies == 1 && first_move == 1 && has_result && !header.0.contains_key("FEN");
    plies == 0
        || is_forfeit
        || has_word(&termination, &["aborted", "unplayed"])
        || was_abandoned && (plies < PLAYED_PLIES || !has_result)
}

pub fn is_aborted_game(game: &ReviewedGame) -> bool {
    is_aborted(Header(&game.tags), game.moves.first().map_or(1, |m| m.move_number), game.moves.len())
}

/// Whether the opponent of `color` was a program.
pub fn is_against_bot(header: Header, color: Color) -> bool {
    let opponents = |tag: &str| lowercase(header, &format!("{}{tag}", color.fold_wb("Black", "White")));
    opponents("Title") == "bot"
        || opponents("Type") == "program"
        || opponents("IsComp") == "yes"
        || is_against_site(header)
}

/// Whether one side was the site's own computer, whose games are never rated.
fn is_against_site(header: Header) -> bool {
    let (event, link) = (lowercase(header, "Event"), lowercase(header, "Link"));
    BOT_EVENTS.contains(&event.as_str())
        || BOT_LINKS.iter().any(|path| link.contains(path))
        || ["White", "Black"].iter().any(|tag| lowercase(header, tag).starts_with("lichess ai level"))
}

/// Where the tags do not say, as in chess.com's PGN and over the board, a game between two rated players is rated.
pub fn is_rated(header: Header) -> bool {
    match lowercase(header, "Rated").as_str() {
        "true" | "yes" | "1" => return true,
        "false" | "no" | "0" => return false,
        _ => {}
    }
    let (event, has) = (lowercase(header, "Event"), |tag| header.0.contains_key(tag));
    // Lichess gives the change of rating in every rated game, also where a tournament's name fills the `Event` tag.
    if has("WhiteRatingDiff") || has("BlackRatingDiff") {
        return true;
    }
    if has_word(&event, &["casual", "unrated"]) || is_against_site(header) {
        return false;
    }
    let is_lichess_export = has("GameId") && lowercase(header, "Site").contains("lichess.org");
    let has_ratings = header.known("WhiteElo").is_some() && header.known("BlackElo").is_some();
    has_word(&event, &["rated"]) || has_ratings && !is_lichess_export
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use shakmaty::Position;

    use super::*;
    use crate::chess::{
        import::Import,
        pgn::{Limits, PgnGame},
    };

    const GAME: &str = "1. e4 e5 2. Nf3 Nc6";

    fn read(text: &str) -> PgnGame {
        Import::new(Limits::default()).games(text).next().unwrap().unwrap()
    }

    fn lichess(status: &str, moves: &str, rated: bool, black: serde_json::Value) -> String {
        let players = json!({"white": {"user": {"name": "Ann"}, "rating": 1500}, "black": black});
        json!({"id": "abcd1234", "speed": "blitz", "rated": rated, "status": status, "moves": moves, "players": players})
            .to_string()
    }

    fn chesscom(pgn: &str, rated: bool, blacks_result: &str) -> String {
        let side = |name, result| json!({"username": name, "rating": 900, "result": result});
        json!({"games": [{"pgn": pgn, "rated": rated, "white": side("Ann", "win"), "black": side("Bob", blacks_result)}]})
            .to_string()
    }

    #[test]
    fn a_game_that_was_called_off_or_never_begun_is_aborted() {
        let person = || json!({"user": {"name": "Bob"}});
        for (text, expected) in [
            (r#"[Result "1-0"] 1-0"#.to_owned(), true),
            ("1. e4 1-0".to_owned(), true),
            (r#"[Termination "Abandoned"] 1. e4 *"#.to_owned(), true),
            (format!(r#"[Termination "Abandoned"] {GAME} *"#), true),
            (r#"[Termination "Ann won - game abandoned"] 1. e4 e5 1-0"#.to_owned(), true),
            (r#"[Termination "Game aborted"] 1. e4 e5 *"#.to_owned(), true),
            (lichess("aborted", "e4", true, person()), true),
            (lichess("noStart", "", true, person()), true),
            (chesscom("1. e4 e5 1-0", true, "abandoned"), true),
            (format!(r#"[Termination "Ann won - game abandoned"] {GAME} 1-0"#), false),
            (r#"[Termination "Time forfeit"] 1. e4 e5 0-1"#.to_owned(), false),
            ("1. e4 *".to_owned(), false),
            (r#"[FEN "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"] 1. Ra8# 1-0"#.to_owned(), false),
            (lichess("resign", "e4 e5", true, person()), false),
        ] {
            let game = read(&text);
            let is_aborted = is_aborted(game.header(), game.start.fullmoves().get(), game.moves().count());
            assert_eq!(is_aborted, expected, "{text}");
        }
    }

    #[test]
    fn each_site_has_its_own_way_to_say_rated_and_bot() {
        let elos = r#"[WhiteElo "900"][BlackElo "900"]"#;
        let arena = r#"[Event "Hourly Blitz Arena"][Site "https://lichess.org/abcd1234"][GameId "abcd1234"]"#;
        let tagged = |tags: &str| format!("{tags} {GAME}");
        for (text, rated, bot) in [
            (tagged(r#"[Event "Rated blitz game"]"#), true, false),
            (tagged(r#"[Event "rated blitz game"][BlackTitle "BOT"]"#), true, true),
            (tagged(r#"[Event "Rated blitz game"][WhiteTitle "BOT"][Black "Abbot"]"#), true, false),
            (tagged(&format!(r#"{elos}[Event "Casual rapid game"]"#)), false, false),
            (tagged(r#"[Event "Casual game"][Black "lichess AI level 3"]"#), false, true),
            (tagged(&format!(r#"{elos}{arena}[WhiteRatingDiff "+0"]"#)), true, false),
            (tagged(&format!("{elos}{arena}")), false, false),
            (tagged(&format!(r#"{elos}[Event "Live Chess"][Site "Chess.com"]"#)), true, false),
            (tagged(&format!(r#"{elos}[Event "Vs. Computer"]"#)), false, true),
            (tagged(&format!(r#"{elos}[Event "Play vs Coach"]"#)), false, true),
            (tagged(&format!(r#"{elos}[Link "https://www.chess.com/game/computer/7"]"#)), false, true),
            (tagged(r#"[BlackType "program"]"#), false, true),
            (tagged(r#"[Event "Club night"]"#), false, false),
            (lichess("mate", "e4 e5", true, json!({"user": {"name": "maia1", "title": "BOT"}})), true, true),
            (lichess("mate", "e4 e5", false, json!({"aiLevel": 3})), false, true),
            (lichess("mate", "e4 e5", false, json!({"rating": 900})), false, false),
            (chesscom(&tagged(r#"[Event "Live Chess"]"#), false, "resigned"), false, false),
            (chesscom(&tagged(r#"[Event "Live Chess"]"#), true, "resigned"), true, false),
        ] {
            let game = read(&text);
            assert_eq!(
                (is_rated(game.header()), is_against_bot(game.header(), Color::White)),
                (rated, bot),
                "{text}"
            );
        }
    }
}
