//! Groups tokens into games, and tells the prose around games from their moves.

use std::{collections::HashSet, iter::Peekable};

use super::{
    Fault, Limits, PgnError,
    {
        lexer::Lexer,
        token::{Kind, Token},
    },
};
use crate::chess::{Warning, excerpt, notation::looks_like_move};

/// A bound on the warnings about prose that one game collects.
const MAX_PROSE_WARNINGS: usize = 5;

#[derive(Default)]
pub struct RawGame<'a> {
    pub tags: Vec<Token<'a>>,
    pub movetext: Vec<Token<'a>>,
    pub warnings: Vec<Warning>,
    /// The limit on one game that it passed. From there on it was skipped.
    pub excess: Option<PgnError>,
}

/// What one game has used of the limits.
#[derive(Default)]
struct Used {
    start: Option<usize>,
    tokens: usize,
    excess: Option<PgnError>,
}

pub struct Splitter<'a> {
    /// As it was at the start, to begin again after a game that is skipped.
    lexer: Lexer<'a>,
    tokens: Peekable<Lexer<'a>>,
    used: Used,
    limits: Limits,
    /// One game is held back, so that text after the last game has a game to be reported on.
    held: Option<RawGame<'a>>,
}

impl<'a> Splitter<'a> {
    pub fn new(lexer: Lexer<'a>, limits: Limits) -> Self {
        let mut splitter =
            Self { lexer, tokens: lexer.peekable(), used: Used::default(), limits, held: None };
        splitter.held = splitter.next_game().ok();
        splitter
    }

    /// The next game, or at the end of the text the warnings about what was left over.
    fn next_game(&mut self) -> Result<RawGame<'a>, Vec<Warning>> {
        let mut warnings = Vec::new();
        while self.tokens.peek().is_some() {
            let tags = self.take_tags();
            let mut movetext = self.take_movetext(!tags.is_empty());
            let excess = std::mem::take(&mut self.used).excess;
            let start =
                if tags.is_empty() && excess.is_none() { self.movetext_start(&movetext) } else { Some(0) };
            let prose: Vec<_> = movetext.drain(..start.unwrap_or(movetext.len())).collect();
            if let Some(first) = prose.first().filter(|_| warnings.len() < MAX_PROSE_WARNINGS) {
                let words: Vec<_> = prose.iter().take(20).map(|token| token.text).collect();
                let detail = format!(
                    "text outside any game was ignored at line {}: {}",
                    first.line,
                    excerpt(&words.join(" "))
                );
                warnings.push(Warning::new("text_ignored", detail));
            }
            if start.is_some() {
                return Ok(RawGame { tags, movetext, warnings, excess });
            }
        }
        Err(warnings)
    }

    /// The game's next token. One that passes a limit ends the game.
    fn take_token(&mut self) -> Option<Token<'a>> {
        let (token, used, limits) = (self.tokens.next()?, &mut self.used, self.limits);
        used.tokens += 1;
        let fault = if token.end() - *used.start.get_or_insert(token.offset) > limits.game_bytes {
            Fault::TooLarge(limits.game_bytes)
        } else if used.tokens > limits.game_parts() {
            Fault::TooManyParts(limits.game_parts())
        } else {
            return Some(token);
        };
        used.excess = Some(PgnError::at_token(fault, &token, token.text));
        self.tokens = self.lexer.after_game(&token).peekable();
        None
    }

    fn peek_token(&mut self) -> Option<&Token<'a>> {
        self.tokens.peek().filter(|_| self.used.excess.is_none())
    }

    fn take_tags(&mut self) -> Vec<Token<'a>> {
        let mut tags = Vec::new();
        let mut names = HashSet::new();
        while let Some(token) = self.peek_token() {
            match token.kind {
                // A second tag section with no moves before it is the next game.
                Kind::Tag(name, _) if !names.insert(name) && (name == "Event" || token.breaks_before > 1) => {
                    break;
                }
                Kind::Tag(..) => {}
                Kind::BadTag if !tags.is_empty() || token.text.contains('"') => {}
                Kind::Comment(_) if !tags.is_empty() && token.text.starts_with(';') => {}
                Kind::StrayCloser if !tags.is_empty() => {}
                _ => break,
            }
            tags.extend(self.take_token());
        }
        tags
    }

    fn take_movetext(&mut self, has_tags: bool) -> Vec<Token<'a>> {
        let mut movetext: Vec<Token> = Vec::new();
        let (mut depth, mut last_number, mut has_moves) = (0_usize, 0, false);
        while let Some(token) = self.peek_token() {
            match token.kind {
                Kind::Tag(..) => break,
                Kind::BadTag
                    if token.breaks_before > 0 && token.text.contains('"') && !movetext.is_empty() =>
                {
                    break;
                }
                Kind::Number(1) if depth == 0 && last_number > 1 && token.breaks_before > 0 => break,
                Kind::Number(number) if depth == 0 => last_number = number,
                // Brackets in prose open nothing.
                Kind::Open if has_tags || has_moves => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Word if !has_moves => has_moves = looks_like_move(token.text),
                _ => {}
            }
            let ends = depth == 0 && matches!(token.kind, Kind::Result(_));
            movetext.extend(self.take_token());
            if ends {
                let remark =
                    |token: &Token| matches!(token.kind, Kind::Comment(_)) && token.breaks_before == 0;
                if self.peek_token().is_some_and(remark) {
                    movetext.extend(self.take_token());
                }
                break;
            }
        }
        movetext
    }

    /// Where the moves begin in text that has no tags; `None` if it is all prose.
    fn movetext_start(&mut self, tokens: &[Token]) -> Option<usize> {
        let is_move = |token: &Token| token.kind == Kind::Word && looks_like_move(token.text);
        let tags_follow = self.tokens.peek().is_some_and(|token| matches!(token.kind, Kind::Tag(..)));
        let first_word = tokens.iter().position(|token| matches!(token.kind, Kind::Word | Kind::BadTag))?;
        let start = if is_move(&tokens[first_word]) {
            0
        } else {
            // Moves quoted inside a message above a tagged game are part of the message.
            let opens = |pair: &[Token], own_line: bool| {
                pair[0].kind == Kind::Number(1)
                    && is_move(&pair[1])
                    && (pair[0].breaks_before > 0 || !own_line)
            };
            let find = |own_line| tokens.windows(2).position(|pair| opens(pair, own_line));
            let mistyped_first_move = tokens[0].kind == Kind::Number(1);
            find(true).or_else(|| find(tags_follow)).or(mistyped_first_move.then_some(0))?
        };
        let words = tokens[start..].iter().filter(|token| token.kind == Kind::Word);
        let (moves, all) =
            words.fold((0, 0), |(moves, all), token| (moves + usize::from(is_move(token)), all + 1));
        (moves * 2 >= all).then_some(start)
    }
}

impl<'a> Iterator for Splitter<'a> {
    type Item = RawGame<'a>;

    fn next(&mut self) -> Option<RawGame<'a>> {
        let mut game = self.held.take()?;
        match self.next_game() {
            Ok(next) => self.held = Some(next),
            Err(left_over) => game.warnings.extend(left_over),
        }
        Some(game)
    }
}
