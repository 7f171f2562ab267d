//! Telling one game, sent twice or in two formats, from a rematch with the same moves.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Header, PgnGame};
use crate::chess::{fen, notation};

/// Equal for games with the same start and moves. It is stored, so its encoding must never change.
pub fn moves_key(start_fen: &str, uci_moves: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hash = Sha256::new_with_prefix(start_fen);
    for uci in uci_moves {
        hash.update(" ");
        hash.update(uci.as_ref());
    }
    hex::encode(&hash.finalize()[..16])
}

impl PgnGame {
    pub fn moves_key(&self) -> String {
        moves_key(&fen::write(&self.start), self.moves().map(|m| notation::uci(&self.start, m)))
    }
}

/// When and where a game was played, as far as its tags say. Each format leaves out different ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Occasion {
    pub link: Option<String>,
    pub date: Option<String>,
    pub time: Option<String>,
    pub round: Option<String>,
    pub end_time: Option<String>,
    /// Of `end_time`, which chess.com gives in UTC or in the user's own zone.
    pub zone: Option<String>,
}

impl Occasion {
    /// Whether nothing that both say differs.
    pub fn could_be(&self, other: &Self) -> bool {
        let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        agree(&self.link, &other.link)
            && agree(&self.date, &other.date)
            && agree(&self.time, &other.time)
            && agree(&self.round, &other.round)
            && (self.zone != other.zone || agree(&self.end_time, &other.end_time))
    }
}

impl Header<'_> {
    pub fn occasion(self) -> Occasion {
        let mut end = self.known("EndTime").unwrap_or_default().split_whitespace().map(str::to_owned);
        Occasion {
            link: ["Link", "GameURL", "Site"].into_iter().find_map(|tag| game_link(self.known(tag)?)),
            date: self.date().map(|date| date.to_string()).or_else(|| self.known("Date").map(str::to_owned)),
            time: self.time().map(|time| time.to_string()),
            round: self.known("Round").map(str::to_owned),
            end_time: end.next(),
            zone: end.next(),
        }
    }
}

/// A game's address in one spelling. `None` for a site's bare name, and for a study that only quotes the game.
fn game_link(text: &str) -> Option<String> {
    const LICHESS_ID_LENGTH: usize = 8;
    let address = text.split_once("://")?.1.trim_start_matches("www.");
    let (host, path) = address.trim_end_matches('/').split_once('/')?;
    let mut parts = path.split(['/', '?', '#']);
    let id = match host {
        "lichess.org" if path.starts_with("study/") => return None,
        // A player's own link has four more characters.
        "lichess.org" if !path.starts_with("broadcast/") => {
            parts.next().map(|id| id.get(..LICHESS_ID_LENGTH).unwrap_or(id))
        }
        "chess.com" => parts.find(|part| part.parse::<u64>().is_ok()),
        _ => None,
    };
    Some(format!("{host}/{}", id.unwrap_or(path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::pgn::{Limits, read_one};

    fn occasion(tags: &str) -> Occasion {
        read_one(&format!("{tags} 1. e4"), Limits::default(), false).unwrap().header().occasion()
    }

    #[test]
    fn only_what_both_uploads_say_tells_games_apart() {
        for (a, b, same) in [
            (
                r#"[Site "https://lichess.org/abcd1234"]"#,
                r#"[Site "https://lichess.org/abcd1234WXYZ/black"]"#,
                true,
            ),
            (r#"[Site "https://lichess.org/abcd1234"]"#, r#"[Site "https://lichess.org/abcd1235"]"#, false),
            (
                r#"[Link "https://www.chess.com/game/live/7"]"#,
                r#"[Link "https://chess.com/live/game/7?move=0"]"#,
                true,
            ),
            (r#"[Link "https://www.chess.com/game/live/7"]"#, r#"[Site "Chess.com"]"#, true),
            (r#"[Date "2025.03.01"][UTCTime "10:00:00"]"#, r#"[Date "2025-03-01"][Round "?"]"#, true),
            (r#"[UTCTime "10:00:00"]"#, r#"[UTCTime "10:20:00"]"#, false),
            (r#"[Round "1"]"#, r#"[Round "2"]"#, false),
            (r#"[EndTime "18:00:00"]"#, r#"[EndTime "10:00:00 PST"]"#, true),
            (r#"[EndTime "10:09:00 PST"]"#, r#"[EndTime "10:00:00 PST"]"#, false),
        ] {
            assert_eq!(occasion(a).could_be(&occasion(b)), same, "{a} {b}");
        }
    }

    #[test]
    fn the_stored_key_keeps_its_encoding() {
        assert_eq!(
            read_one("1. e4 e5", Limits::default(), false).unwrap().moves_key(),
            "634b59416fc073679571db04666ffd77"
        );
    }
}
