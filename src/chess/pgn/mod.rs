//! PGN as people really save it.
//!
//! Bytes become text in `decode`, text becomes tokens in `lexer`, `split` groups the tokens into games,
//! and `resolve` and `walk` play their moves. A fault in one game never touches another.

mod clock;
mod decode;
mod enclosed;
mod error;
mod header;
mod identity;
mod lexer;
mod resolve;
mod split;
mod stream;
#[cfg(test)]
mod tests;
mod tidy;
mod time_control;
mod token;
mod tree;
mod unread;
mod walk;
mod write;

pub use clock::starting_time_ms;
pub use decode::decode;
pub use error::{Fault, Location, PgnError};
pub use header::{Header, Speed, Tags};
pub use identity::{Occasion, moves_key};
use serde::{Deserialize, Serialize, de::IntoDeserializer};
pub use stream::Stream;
pub use tree::{Node, PgnGame, Variation};
pub use unread::UnreadGame;
use utoipa::ToSchema;
pub use write::advance;

/// Bounds on one game.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub plies: usize,
    pub variation_depth: usize,
    /// Of its text, with all its comments and variations.
    pub game_bytes: usize,
    /// Of all its side lines together.
    pub side_plies: usize,
}

impl Limits {
    /// Variations are read and written by recursion, so no setting may go deeper than this.
    pub const DEEPEST: usize = 200;
    pub const GAME_BYTES: usize = 2 << 20;
    /// For text that already passed the limits, and for training files.
    pub const WIDEST: Self = Self {
        plies: usize::MAX,
        variation_depth: Self::DEEPEST,
        game_bytes: usize::MAX,
        side_plies: usize::MAX,
    };

    /// The most moves, numbers, comments and symbols. Each costs far more memory than its few bytes of text.
    pub fn game_parts(self) -> usize {
        self.game_bytes / 8
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { plies: 1_000, variation_depth: 100, game_bytes: Self::GAME_BYTES, ..Self::WIDEST }
    }
}

/// What becomes of a game with a bad move in its main line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnError {
    /// Its slot holds the error.
    #[default]
    Refuse,
    /// It is read up to that move, with a warning.
    Truncate,
}

impl std::str::FromStr for OnError {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// Asked often while reading. Once it says yes it must keep saying so, and no more games come.
pub type ShouldStop<'a> = &'a dyn Fn() -> bool;

/// The games of a text, in order, each one read or refused.
pub struct Reader<'a> {
    text: &'a str,
    first_line: usize,
    /// Made at the first game, when the settings are complete.
    games: Option<split::Splitter<'a>>,
    games_read: usize,
    limits: Limits,
    chess960: bool,
    on_error: OnError,
    default_tags: Tags,
    should_stop: ShouldStop<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, limits: Limits) -> Self {
        Self::resume(text, limits, 1, 0)
    }

    /// For a text that continues a file.
    fn resume(text: &'a str, limits: Limits, first_line: usize, games_read: usize) -> Self {
        Self {
            text,
            first_line,
            games: None,
            games_read,
            limits,
            chess960: false,
            on_error: OnError::Refuse,
            default_tags: Tags::new(),
            should_stop: &|| false,
        }
    }

    pub fn paced(self, should_stop: ShouldStop<'a>) -> Self {
        Self { should_stop, ..self }
    }

    pub fn on_error(self, on_error: OnError) -> Self {
        Self { on_error, ..self }
    }

    /// Tags for games that lack them.
    pub fn with_tags(self, default_tags: Tags) -> Self {
        Self { default_tags, ..self }
    }

    /// Counts the games without playing their moves, stopping at `most`.
    pub fn count_up_to(mut self, most: usize) -> usize {
        self.raw_games().take(most).count()
    }

    /// Reads a text that must hold exactly one game, as Chess960 if the caller knows what its tags do not say.
    pub fn one(mut self, chess960: bool) -> Result<PgnGame, PgnError> {
        self.chess960 = chess960;
        let game = self.next().ok_or(Fault::NoGame)??;
        if self.raw_games().next().is_some() { Err(Fault::SeveralGames.into()) } else { Ok(game) }
    }

    fn raw_games(&mut self) -> &mut split::Splitter<'a> {
        self.games.get_or_insert_with(|| {
            split::Splitter::new(lexer::Lexer::new(self.text, self.first_line, self.should_stop), self.limits)
        })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let raw = self.raw_games().next()?;
        self.games_read += 1;
        let game = resolve::resolve(raw, self).map_err(|mut error| {
            error.at.game = Some(self.games_read);
            error
        });
        // A game whose reading was stopped may be only a part of itself.
        (!(self.should_stop)()).then_some(game)
    }
}

/// [`Reader::one`], for work that is never stopped.
pub fn read_one(text: &str, limits: Limits, chess960: bool) -> Result<PgnGame, PgnError> {
    Reader::new(text, limits).one(chess960)
}
