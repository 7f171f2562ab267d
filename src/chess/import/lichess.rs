//! A game as Lichess's API gives it. It gets the tags that Lichess's own PGN of it has.

use serde::Deserialize;

use super::{Exported, format_utc, known_tags, whole_number};
use crate::chess::pgn::Fault;

/// How a game that nobody won can have ended in a draw. Time runs out to a draw against a bare king.
const DRAWS: [&str; 5] = ["draw", "stalemate", "outoftime", "timeout", "insufficientMaterialClaim"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Game {
    id: Option<String>,
    rated: Option<bool>,
    variant: Option<String>,
    speed: Option<String>,
    #[serde(default, deserialize_with = "whole_number")]
    created_at: Option<i64>,
    status: Option<String>,
    winner: Option<String>,
    players: LichessPlayers,
    initial_fen: Option<String>,
    moves: Option<String>,
    pgn: Option<String>,
    /// In hundredths of a second.
    clocks: Option<Vec<f64>>,
    clock: Option<Clock>,
    opening: Option<Opening>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LichessPlayers {
    white: LichessPlayer,
    black: LichessPlayer,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct LichessPlayer {
    user: Option<User>,
    /// In a game that was imported to Lichess.
    name: Option<String>,
    ai_level: Option<u8>,
    #[serde(default, deserialize_with = "whole_number")]
    rating: Option<i64>,
}

#[derive(Deserialize)]
struct User {
    name: Option<String>,
    id: Option<String>,
    title: Option<String>,
}

#[derive(Deserialize)]
struct Clock {
    initial: f64,
    increment: f64,
}

#[derive(Deserialize)]
struct Opening {
    eco: String,
    name: String,
}

impl LichessPlayer {
    fn into_name(self) -> String {
        let computer = self.ai_level.map(|level| format!("lichess AI level {level}"));
        let name = self.user.and_then(|user| user.name.or(user.id)).or(self.name).or(computer);
        name.unwrap_or_else(|| "Anonymous".to_owned())
    }
}

impl Game {
    pub(super) fn export(self) -> Result<Exported, Fault> {
        // The tag marks what follows as a game, even if it has no moves.
        let pgn = self.pgn.or(self.moves.map(|moves| format!("[Event \"?\"] {moves}")));
        let pgn =
            pgn.ok_or_else(|| Fault::Record("it has no moves; export it with moves=true".to_owned()))?;
        let result = match (self.winner.as_deref(), self.status.as_deref()) {
            (Some("white"), _) => "1-0",
            (Some("black"), _) => "0-1",
            (_, Some(status)) if DRAWS.contains(&status) => "1/2-1/2",
            _ => "*",
        };
        let stakes = if self.rated == Some(true) { "Rated" } else { "Casual" };
        let LichessPlayers { white, black } = self.players;
        let [white_elo, black_elo] = [white.rating, black.rating].map(|rating| Some(rating?.to_string()));
        let [white_title, black_title] = [&white, &black].map(|player| player.user.as_ref()?.title.clone());
        let termination = match self.status.as_deref() {
            Some("aborted" | "noStart") => Some("Abandoned"),
            Some("outoftime") => Some("Time forfeit"),
            _ => None,
        };
        let (eco, opening) = self.opening.map(|opening| (opening.eco, opening.name)).unzip();
        let tags = known_tags([
            ("Event", self.speed.map(|speed| format!("{stakes} {speed} game"))),
            ("Site", Some(format!("https://lichess.org/{}", self.id.unwrap_or_default()))),
            ("Date", format_utc(self.created_at, "%Y.%m.%d")),
            ("White", Some(white.into_name())),
            ("Black", Some(black.into_name())),
            ("Result", Some(result.to_owned())),
            ("UTCDate", format_utc(self.created_at, "%Y.%m.%d")),
            ("UTCTime", format_utc(self.created_at, "%H:%M:%S")),
            ("WhiteElo", white_elo),
            ("BlackElo", black_elo),
            ("WhiteTitle", white_title),
            ("BlackTitle", black_title),
            ("TimeControl", self.clock.map(|clock| format!("{}+{}", clock.initial, clock.increment))),
            ("Variant", self.variant.filter(|variant| variant != "standard")),
            ("FEN", self.initial_fen),
            ("ECO", eco),
            ("Opening", opening),
            ("Termination", termination.map(str::to_owned)),
        ]);
        let clocks_ms =
            self.clocks.into_iter().flatten().map(|hundredths| (10.0 * hundredths) as u64).collect();
        Ok(Exported { pgn, tags, clocks_ms })
    }
}
