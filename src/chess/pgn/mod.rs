//! PGN as people really save it.
//!
//! Bytes become text in `decode`, text becomes tokens in `lexer`, `split` groups the tokens into games,
//! and `resolve` plays their moves. A fault in one game never touches another.

mod decode;
mod error;
mod lexer;
mod resolve;
mod split;
mod stream;
#[cfg(test)]
mod tests;
mod tree;
mod write;

pub use decode::decode;
pub use error::{Fault, Location, PgnError};
pub use stream::Stream;
pub use tree::{Node, PgnGame, Variation};

/// Bounds on one game.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub plies: usize,
    pub variation_depth: usize,
}

impl Limits {
    /// Variations are read and written by recursion, so no setting may go deeper than this.
    pub const DEEPEST: usize = 200;
    /// For text that already passed the limits, and for training files.
    pub const WIDEST: Self = Self { plies: usize::MAX, variation_depth: Self::DEEPEST };
}

impl Default for Limits {
    fn default() -> Self {
        Self { plies: 1_000, variation_depth: 100 }
    }
}

/// The games of a text, in order, each one read or refused.
pub struct Reader<'a> {
    games: split::Splitter<'a>,
    limits: Limits,
    games_read: usize,
    chess960: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, limits: Limits) -> Self {
        Self::resume(text, limits, 1, 0)
    }

    /// For a text that continues a file.
    fn resume(text: &'a str, limits: Limits, first_line: usize, games_read: usize) -> Self {
        Self {
            games: split::Splitter::new(lexer::Lexer::new(text, first_line)),
            limits,
            games_read,
            chess960: false,
        }
    }

    /// Counts the games without playing their moves, stopping at `most`.
    pub fn count_up_to(self, most: usize) -> usize {
        self.games.take(most).count()
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let raw = self.games.next()?;
        self.games_read += 1;
        Some(resolve::resolve(raw, self.limits, self.chess960).map_err(|mut error| {
            error.at.game = Some(self.games_read);
            error
        }))
    }
}

/// Reads a text that must hold exactly one game, as Chess960 if the caller knows what its tags do not say.
pub fn read_one(text: &str, limits: Limits, chess960: bool) -> Result<PgnGame, PgnError> {
    let mut games = Reader { chess960, ..Reader::new(text, limits) };
    let game = games.next().ok_or(Fault::NoGame)??;
    if games.next().is_some() { Err(Fault::SeveralGames.into()) } else { Ok(game) }
}
