//! What Kibitz writes into a PGN, by which it also knows its own annotations again.

use fluent_bundle::FluentArgs;
use shakmaty::{Chess, Move};

use super::{Language, wording::TEXTS};
use crate::chess::notation;

/// The message and the glyph of each verdict. The last is for a flagged move that no label faults.
pub const VERDICTS: [(&str, Option<u8>); 4] =
    [("inaccuracy", Some(6)), ("mistake", Some(2)), ("blunder", Some(4)), ("oversight", None)];
/// The message before the comment on a move that is praised.
pub const PRAISE: &str = "good_move";
/// The first of these that is free, or ours already, names Kibitz.
pub const CREDIT_TAGS: [&str; 2] = ["Annotator", "Reviewer"];
pub const CREDIT: &str = "Kibitz";

pub fn say(id: &str, language: Language) -> String {
    TEXTS.say(language, id, &FluentArgs::new())
}

/// Ends each of our comments, so that a later review can tell it from what a person has added. Programs hide it.
pub fn best_command(position: &Chess, best: Move) -> String {
    format!("[%best {}]", notation::uci(position, best))
}
