//! A game of chess.com's monthly archive. Its `pgn` is the game; the other fields fill gaps in the tags.

use serde::{Deserialize, de::IgnoredAny};

use super::{Exported, format_utc, known_tags, whole_number};
use crate::chess::pgn::Fault;

const DRAWS: [&str; 6] =
    ["agreed", "repetition", "stalemate", "insufficient", "50move", "timevsinsufficient"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Game {
    pgn: Option<String>,
    /// The moves in chess.com's own compact encoding.
    tcn: Option<IgnoredAny>,
    url: Option<String>,
    time_control: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    end_time: Option<i64>,
    rules: Option<String>,
    rated: Option<bool>,
    white: ChesscomPlayer,
    black: ChesscomPlayer,
}

#[derive(Default, Deserialize)]
struct ChesscomPlayer {
    username: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    rating: Option<i64>,
    result: Option<String>,
}

impl Game {
    pub(super) fn export(self) -> Result<Exported, Fault> {
        let variant = self.rules.filter(|rules| rules != "chess");
        // The archive has no PGN for bughouse.
        let no_pgn = match variant.as_deref() {
            Some(rules) if rules != "chess960" => Fault::Variant,
            _ if self.tcn.is_some() => Fault::TcnOnly,
            _ => Fault::Record("it has neither pgn nor moves".to_owned()),
        };
        let result = match (self.white.result.as_deref(), self.black.result.as_deref()) {
            (Some("win"), _) => Some("1-0"),
            (_, Some("win")) => Some("0-1"),
            (Some(result), _) if DRAWS.contains(&result) => Some("1/2-1/2"),
            _ => None,
        };
        let is_abandoned =
            [&self.white, &self.black].iter().any(|side| side.result.as_deref() == Some("abandoned"));
        let tags = known_tags([
            ("Site", self.white.username.as_ref().map(|_| "Chess.com".to_owned())),
            ("Date", format_utc(self.end_time, "%Y.%m.%d")),
            ("White", self.white.username),
            ("Black", self.black.username),
            ("Result", result.map(str::to_owned)),
            ("WhiteElo", self.white.rating.map(|rating| rating.to_string())),
            ("BlackElo", self.black.rating.map(|rating| rating.to_string())),
            ("TimeControl", self.time_control),
            ("Variant", variant),
            ("Link", self.url),
            ("Termination", is_abandoned.then(|| "Abandoned".to_owned())),
            // chess.com's own PGN does not say this.
            ("Rated", self.rated.map(|rated| rated.to_string())),
        ]);
        let pgn = self.pgn.filter(|pgn| !pgn.trim().is_empty()).ok_or(no_pgn)?;
        Ok(Exported { pgn, tags, clocks_ms: Vec::new() })
    }
}
