//! A game that was refused, kept so that its author gets it back.

use serde::{Deserialize, Serialize};

use super::{
    Fault, Tags,
    tidy::tidy_comment,
    write::{Movetext, write_game},
    {
        lexer::Lexer,
        token::{Kind, Token},
    },
};
use crate::chess::notation::looks_like_move;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnreadGame {
    tags: Tags,
    /// As it was written, without the result. Empty if the game was too large to keep.
    movetext: String,
    /// If so, it could swallow the games after it, and is written as a comment.
    has_broken_brackets: bool,
}

impl UnreadGame {
    pub(super) fn new(tags: Tags, text: &str, tokens: &[Token], fault: &Fault) -> Self {
        let (mut depth, mut is_broken, mut end) = (0_usize, false, tokens.len());
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close if depth > 0 => depth -= 1,
                Kind::Close | Kind::UnclosedComment | Kind::BadTag => is_broken = true,
                Kind::Result(_) if depth == 0 => end = index,
                _ => {}
            }
        }
        let is_kept = !matches!(fault, Fault::TooLarge(_) | Fault::TooManyParts(_));
        let ends = tokens.first().zip(tokens[..end].last()).filter(|_| is_kept);
        let movetext = ends.map_or("", |(first, last)| &text[first.offset..last.end()]);
        Self { tags, movetext: movetext.to_owned(), has_broken_brackets: is_broken || depth > 0 }
    }

    pub fn tags(&self) -> &Tags {
        &self.tags
    }

    /// Whether its text holds a move. A pass is none.
    pub fn has_moves(&self) -> bool {
        Lexer::new(&self.movetext, 1, &|| false)
            .any(|token| token.kind == Kind::Word && looks_like_move(token.text))
    }

    /// The game's own tags and moves, after `remark`.
    pub fn to_pgn(&self, remark: &str) -> String {
        let mut movetext = Movetext::default();
        movetext.comment(remark);
        match self.movetext.as_str() {
            "" => {}
            text if self.has_broken_brackets => movetext.comment(&tidy_comment(text)),
            text => movetext.verbatim(text),
        }
        let mut pgn = String::new();
        _ = write_game(&mut pgn, &self.tags, movetext);
        pgn
    }
}
