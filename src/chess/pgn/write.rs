//! Export-format PGN that other programs load.

use std::fmt::{self, Write};

use shakmaty::{Chess, Color, EnPassantMode, KnownOutcome, Move, Position, PositionError};

use super::{Header, PgnGame, Tags, Variation};
use crate::chess::{fen, notation};

const LINE_WIDTH: usize = 80;

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tags = self.tags.clone();
        let start_fen = fen::write(&self.start);
        let is_chess960 = self.start.castles().mode().is_chess960();
        if is_chess960 {
            tags.insert("Variant".to_owned(), "Chess960".to_owned());
        } else if let Some(variant) = tags.get_mut("Variant").filter(|variant| *variant != "From Position") {
            *variant = "Standard".to_owned();
        }
        if is_chess960 || tags.contains_key("FEN") || start_fen != fen::write(&Chess::new()) {
            tags.insert("SetUp".to_owned(), "1".to_owned());
            tags.insert("FEN".to_owned(), start_fen);
        }
        let mut movetext = Movetext::default();
        movetext.variation(&self.main_line, self.start.clone());
        write_game(f, &tags, movetext)
    }
}

/// Writes the tags, the movetext and the result.
pub(super) fn write_game(out: &mut impl Write, tags: &Tags, mut movetext: Movetext) -> fmt::Result {
    for (name, value) in tags {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        writeln!(out, "[{name} \"{value}\"]")?;
    }
    if !tags.contains_key("Result") {
        writeln!(out, "[Result \"*\"]")?;
    }
    movetext.word(Header(tags).result().map_or("*", KnownOutcome::as_str));
    writeln!(out, "\n{}", movetext.text)
}

/// The position after a move or a pass.
pub fn advance(mut position: Chess, played: Option<Move>) -> Chess {
    match played {
        Some(m) => {
            position.play_unchecked(m);
            position
        }
        None => {
            let mut passed = position.to_setup(EnPassantMode::Legal);
            passed.fullmoves = passed.fullmoves.saturating_add(passed.turn.is_black().into());
            passed.swap_turn();
            let passed = passed.position(position.castles().mode());
            passed.or_else(PositionError::ignore_too_much_material).unwrap_or(position)
        }
    }
}

#[derive(Default)]
pub(super) struct Movetext {
    text: String,
    line_start: usize,
}

impl Movetext {
    fn word(&mut self, word: &str) {
        // At the start of a line these would read as an escape or a tag.
        let may_wrap = !word.starts_with(['%', '[']);
        let width = self.text.len() - self.line_start;
        if may_wrap && width > 0 && width + word.len() >= LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if width > 0 {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }

    /// Text that is not to be touched, on lines of its own: it may end in a comment that runs to the line's end.
    pub(super) fn verbatim(&mut self, text: &str) {
        self.text.extend(["\n", text, "\n"]);
        self.line_start = self.text.len();
    }

    pub(super) fn comment(&mut self, comment: &str) {
        // PGN has no escape for braces, so they become their full-width twins and stay text.
        let safe = comment.replace('}', "｝").replace('{', "｛");
        self.word("{");
        let mut rest = safe.trim();
        // A command such as `[%clk 0:01:00]` stays on one line. Past the last `]` none can end.
        let unclosed_tail = rest.rsplit(']').next().map_or(0, str::len);
        while !rest.is_empty() {
            let is_command = rest.starts_with("[%") && rest.len() > unclosed_tail;
            let command_end = if is_command { rest.find(']').unwrap_or(0) } else { 0 };
            let end =
                rest[command_end..].find(char::is_whitespace).map_or(rest.len(), |space| command_end + space);
            self.word(&rest[..end]);
            rest = rest[end..].trim_start();
        }
        self.word("}");
    }

    fn variation(&mut self, line: &Variation, mut position: Chess) {
        line.comments.iter().for_each(|comment| self.comment(comment));
        let mut interrupted = true;
        for node in &line.nodes {
            let mut word = String::new();
            if position.turn() == Color::White || interrupted {
                _ = write!(word, "{}{} ", position.fullmoves(), position.turn().fold_wb(".", "..."));
            }
            word += &node.played.map_or("--".to_owned(), |m| notation::san(&position, m));
            self.word(&word);
            node.nags.iter().for_each(|glyph| self.word(&format!("${glyph}")));
            node.comments.iter().for_each(|comment| self.comment(comment));
            for side_line in &node.variations {
                self.word("(");
                self.variation(side_line, position.clone());
                self.word(")");
            }
            interrupted = !node.comments.is_empty() || !node.variations.is_empty();
            position = advance(position, node.played);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_passes_make_a_whole_move() {
        let after_white = advance(Chess::new(), None);
        assert_eq!([after_white.fullmoves().get(), advance(after_white, None).fullmoves().get()], [1, 2]);
    }
}
