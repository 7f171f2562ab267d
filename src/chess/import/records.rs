//! Finds the games in JSON, one at a time: in a `games` list, in a bare list, or one after another.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Deserializer, value::RawValue};

use crate::chess::pgn::Fault;

/// The fields by which the exports are known.
#[derive(Deserialize)]
struct Outline<'a> {
    #[serde(borrow)]
    games: Option<&'a RawValue>,
    players: Option<IgnoredAny>,
    moves: Option<IgnoredAny>,
    time_class: Option<IgnoredAny>,
    url: Option<IgnoredAny>,
    tcn: Option<IgnoredAny>,
}

/// Of the first value in `text`, if that is an object.
fn outline(text: &str) -> Option<Outline<'_>> {
    Outline::deserialize(&mut Deserializer::from_str(text)).ok().filter(|_| text.starts_with('{'))
}

/// With the fences that pasted JSON may stand between.
fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let Some(fenced) = text.strip_prefix("```") else { return text };
        text = fenced.trim_start_matches(|c: char| c.is_ascii_lowercase());
    }
}

/// Whether a text starts as an object does, or a list of them. PGN may start with a brace or a bracket too.
pub fn is_json(text: &str) -> bool {
    let text = skip_space(text);
    let first = text.strip_prefix('[').map_or(text, skip_space);
    let key = first.strip_prefix('{').and_then(|inner| skip_space(inner).strip_prefix('"')?.split_once('"'));
    key.is_some_and(|(_, after)| skip_space(after).starts_with(':'))
}

/// Whether JSON is another site's export, as opposed to a request of ours.
pub fn is_export(text: &str) -> bool {
    let has_marks = |outline: Outline| {
        outline.games.is_some()
            || outline.players.is_some()
            || outline.time_class.or(outline.url).or(outline.tcn).is_some()
    };
    let text = skip_space(text);
    is_json(text) && (text.starts_with('[') || outline(text).is_some_and(has_marks))
}

pub fn is_lichess_game(json: &str) -> bool {
    outline(json).is_some_and(|outline| outline.players.or(outline.moves).is_some())
}

/// An error's words without its position, which counts from the start of one record.
pub fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

pub struct Record<'a> {
    /// Where it starts, or where it breaks.
    pub line: usize,
    pub json: Result<&'a str, Fault>,
}

pub struct Records<'a> {
    text: &'a str,
    rest: &'a str,
    /// What is left of the list of games that is being read.
    list: &'a str,
    /// A place in `text` and its line, so that no part is counted twice.
    counted: (usize, usize),
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, list: "", counted: (0, 1) }
    }

    /// The line at which a later part of the text starts.
    fn line_of(&mut self, part: &str) -> usize {
        let ((from, line), to) = (self.counted, part.as_ptr().addr() - self.text.as_ptr().addr());
        self.counted = (to, line + self.text[from..to].matches('\n').count());
        self.counted.1
    }

    /// Goes on at the next line that starts an object, so that one broken line of NDJSON costs one game.
    fn skip_broken(&mut self, error: &serde_json::Error) -> Record<'a> {
        let lines_read = error.line().saturating_sub(1);
        let line = self.line_of(self.rest) + lines_read;
        let mut line_starts = self.rest.match_indices('\n').map(|(at, _)| &self.rest[at + 1..]);
        let next = line_starts.by_ref().skip(lines_read.saturating_sub(1)).find(|line| line.starts_with('{'));
        self.rest = next.unwrap_or_default();
        Record { line, json: Err(Fault::Json(cause(error))) }
    }
}

/// The first value of `text`, and what follows it.
fn split_value(text: &str) -> Result<(&str, &str), serde_json::Error> {
    let value = <&RawValue>::deserialize(&mut Deserializer::from_str(text))?.get();
    Ok((value, &text[value.len()..]))
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        loop {
            // The list was valid as a whole, so only its end fails to read.
            let item = self.list.get(1..).and_then(|after_comma| split_value(skip_space(after_comma)).ok());
            if let Some((json, rest)) = item {
                self.list = skip_space(rest);
                return Some(Record { line: self.line_of(json), json: Ok(json) });
            }
            (self.list, self.rest) = ("", skip_space(self.rest));
            if self.rest.is_empty() {
                return None;
            }
            let (json, rest) = match split_value(self.rest) {
                Ok(parts) => parts,
                Err(error) => return Some(self.skip_broken(&error)),
            };
            self.rest = rest;
            match outline(json).and_then(|outline| outline.games).map_or(json, RawValue::get) {
                list if list.starts_with('[') => self.list = list,
                _ => return Some(Record { line: self.line_of(json), json: Ok(json) }),
            }
        }
    }
}
