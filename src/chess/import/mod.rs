//! Games in whichever form they are uploaded: PGN, chess.com's JSON, or Lichess's JSON and NDJSON.

mod chesscom;
mod lichess;
mod records;
#[cfg(test)]
mod tests;

use records::{Record, Records};
pub use records::{is_export, is_json};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::pgn::{Fault, Limits, OnError, PgnError, PgnGame, Reader, ShouldStop, Tags};

/// One text of an upload.
#[derive(Debug, PartialEq)]
pub struct GameFile {
    /// For messages. The only file of an upload has none, unless it came in a zip.
    pub name: Option<String>,
    /// Empty for a file that is no text, or that was in an archive for another purpose.
    pub text: String,
}

/// How uploaded texts are read.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub limits: Limits,
    pub on_error: OnError,
    pub should_stop: ShouldStop<'a>,
}

/// A game of a JSON export, in PGN's terms.
struct Exported {
    pgn: String,
    /// For whatever `pgn` does not say itself.
    tags: Tags,
    /// The mover's time left after each move.
    clocks_ms: Vec<u64>,
}

impl<'a> Import<'a> {
    pub fn new(limits: Limits) -> Self {
        Self { limits, on_error: OnError::Refuse, should_stop: &|| false }
    }

    /// Counts the games without playing their moves, stopping at `most`.
    pub fn count_up_to(self, text: &str, most: usize) -> usize {
        if is_json(text) {
            Records::new(text).take(most).count()
        } else {
            self.reader(text).count_up_to(most)
        }
    }

    /// The games of a text, in order, each one read or refused.
    pub fn games(self, text: &'a str) -> Box<dyn Iterator<Item = Result<PgnGame, PgnError>> + 'a> {
        if !is_json(text) {
            return Box::new(self.reader(text));
        }
        let game = move |(number, record): (usize, Record)| {
            let game = record.json.map_err(PgnError::from).and_then(|json| self.read_record(json));
            game.map_err(|mut error| {
                (error.at.game, error.at.line) = (Some(number), Some(record.line));
                error
            })
        };
        Box::new((1..).zip(Records::new(text)).map(game).take_while(move |_| !(self.should_stop)()))
    }

    /// As [`Self::games`], with the file's name in each error and warning.
    pub fn games_in(self, file: &'a GameFile) -> impl Iterator<Item = Result<PgnGame, PgnError>> + 'a {
        self.games(&file.text).map(|mut game| {
            match (&mut game, &file.name) {
                (Ok(game), Some(name)) => game
                    .warnings
                    .iter_mut()
                    .for_each(|warning| warning.detail.insert_str(0, &format!("{name}: "))),
                (Err(error), name) => error.at.file.clone_from(name),
                (Ok(_), None) => {}
            }
            game
        })
    }

    /// Whether a text is meant as games, even faulty ones, and is not prose that quotes a few moves or other JSON.
    pub fn is_file_of_games(self, text: &'a str) -> bool {
        // Prose in brackets can read as a tag, but a tag's name starts with a capital.
        let has_tags =
            |tags: &Tags| tags.keys().any(|name| name != "Result" && name.starts_with(char::is_uppercase));
        match self.games(text).next() {
            None => false,
            Some(Ok(game)) => {
                let is_only_moves = game.warnings.iter().all(|warning| warning.code != "text_ignored");
                has_tags(&game.tags) || (is_only_moves && !game.main_line.nodes.is_empty())
            }
            Some(Err(error)) if is_json(text) => is_export(text) || !matches!(error.fault, Fault::Record(_)),
            Some(Err(error)) => {
                text.trim_start().starts_with("1.") || error.unread.is_some_and(|game| has_tags(game.tags()))
            }
        }
    }

    fn reader<'t>(self, text: &'t str) -> Reader<'t>
    where
        'a: 't,
    {
        Reader::new(text, self.limits).on_error(self.on_error).paced(self.should_stop)
    }

    fn read_record(self, json: &str) -> Result<PgnGame, PgnError> {
        if json.len() > self.limits.game_bytes {
            return Err(Fault::TooLarge(self.limits.game_bytes).into());
        }
        let Exported { pgn, tags, clocks_ms } = if records::is_lichess_game(json) {
            parse::<lichess::Game>(json)?.export()?
        } else {
            parse::<chesscom::Game>(json)?.export()?
        };
        let mut game = self.reader(&pgn).with_tags(tags).one(false)?;
        for (node, ms) in game.main_line.nodes.iter_mut().zip(clocks_ms) {
            if node.clock_ms().is_none() {
                node.comments.push(clock_command(ms));
            }
        }
        Ok(game)
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Fault> {
    if !json.starts_with('{') {
        return Err(Fault::Record("expected an object".to_owned()));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let field = super::excerpt(&error.path().to_string());
        Fault::Record(format!("{field}: {}", super::excerpt(&records::cause(error.inner()))))
    })
}

fn clock_command(ms: u64) -> String {
    let (seconds, fraction) = (ms / 1_000, format!(".{:03}", ms % 1_000));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("[%clk {}:{:02}:{:02}{fraction}]", seconds / 3_600, seconds / 60 % 60, seconds % 60)
}

/// The tags that have a value.
fn known_tags<const N: usize>(pairs: [(&str, Option<String>); N]) -> Tags {
    pairs.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

/// Also one that a spreadsheet has made into `918.0` or `"918"`. Anything else says that it is unknown.
fn whole_number<'de, D: Deserializer<'de>>(field: D) -> Result<Option<i64>, D::Error> {
    let text = <&RawValue>::deserialize(field)?.get();
    Ok(text
        .trim_matches('"')
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())
        .map(|number| number as i64))
}

/// A moment as a tag has it, in UTC. It is given in seconds or milliseconds since 1970, which its size tells apart.
fn format_utc(moment: Option<i64>, format: &str) -> Option<String> {
    const MILLISECONDS_FROM: i64 = 100_000_000_000;
    let seconds = moment.map(|moment| if moment < MILLISECONDS_FROM { moment } else { moment / 1_000 })?;
    Some(jiff::Timestamp::from_second(seconds).ok()?.strftime(format).to_string())
}
