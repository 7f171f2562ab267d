//! Cuts PGN text into tokens. Every character ends up in one, or is white space.

use super::{
    ShouldStop,
    enclosed::{rest_of_game, scan_comment, scan_tag},
    token::{Kind, RESULTS, Token, count_lines},
};
use crate::chess::notation::{looks_like_move, plain_char};

const TOKENS_BETWEEN_CHECKS: usize = 1_024;

/// Annotation symbols and their numeric glyphs, longest first. Glyph 0 is a mark that says nothing new.
const SYMBOLS: [(&str, u8); 38] = [
    ("(e.p.)", 0),
    ("e.p.", 0),
    ("+/-", 16),
    ("-/+", 17),
    ("+/=", 14),
    ("=/+", 15),
    ("=/∞", 44),
    ("+--", 20),
    ("--+", 21),
    ("(=)", 0),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("+-", 18),
    ("-+", 19),
    ("+=", 14),
    ("=+", 15),
    ("!", 1),
    ("?", 2),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("⩲", 14),
    ("⩱", 15),
    ("±", 16),
    ("∓", 17),
    ("⨀", 22),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("∆", 140),
    ("+", 0),
    ("#", 0),
];
const SYMBOL_WORDS: [(&str, u8); 8] =
    [("N", 146), ("TN", 146), ("RR", 145), ("inf", 13), ("~", 13), ("ep", 0), ("e.p", 0), ("mate", 0)];

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    breaks: usize,
    tokens_read: usize,
    should_stop: ShouldStop<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, first_line: usize, should_stop: ShouldStop<'a>) -> Self {
        Self { text, rest: text, line: first_line, breaks: 1, tokens_read: 0, should_stop }
    }

    /// A lexer of the same text that starts after the game of which `token` is a part.
    pub fn after_game(self, token: &Token) -> Self {
        let end = token.end() + rest_of_game(&self.text[token.end()..]);
        let line = token.line + count_lines(&self.text[token.offset..end]);
        Self { rest: &self.text[end..], line, breaks: 1, ..self }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip_space(&mut self) {
        while let Some(c) = self.rest.chars().next() {
            let line_break = match c {
                '\r' | '\n' => ["\r\r\n", "\r\n", "\n", "\r"].iter().find(|end| self.rest.starts_with(*end)),
                '<' => ["<br />", "<br/>", "<br>"].iter().find(|end| self.rest.starts_with(*end)),
                _ => None,
            };
            let length = match (line_break, c) {
                (Some(end), _) => {
                    self.line += usize::from(c != '<');
                    self.breaks += 1;
                    end.len()
                }
                (_, '%') if self.breaks > 0 => line_length(self.rest),
                (_, '`') if self.rest.starts_with("```") => {
                    3 + if self.rest[3..].starts_with("pgn") { 3 } else { 0 }
                }
                (_, '.' | '…' | ',') => c.len_utf8(),
                _ if c.is_control() || plain_char(c).is_none_or(|plain| plain == ' ') => c.len_utf8(),
                _ => return,
            };
            self.advance(length);
        }
    }

    /// The next token and its length in bytes.
    fn scan_token(&self, first: char) -> (Kind<'a>, usize) {
        let text = self.rest;
        match first {
            ')' => return (Kind::Close, 1),
            '[' => return scan_tag(text),
            '{' => return scan_comment(text),
            ';' => return (Kind::Comment(&text[1..line_length(text)]), line_length(text)),
            '$' => {
                let digits = digit_count(&text[1..]);
                if let Ok(glyph) = text[1..=digits].parse() {
                    return (Kind::Nag(glyph), 1 + digits);
                }
            }
            _ => {}
        }
        if first.is_ascii_digit() || first == '½' || first == '*' {
            if let Some((length, result)) =
                RESULTS.iter().find_map(|(form, result)| Some((result_length(text, form)?, *result)))
            {
                return (Kind::Result(result), length);
            }
            if let Some(number) = scan_number(text) {
                return number;
            }
        }
        if (!first.is_ascii_alphanumeric() || text.starts_with("e.p."))
            && let Some((length, glyph)) =
                SYMBOLS.iter().find_map(|(form, glyph)| Some((plain_prefix(text, form)?, *glyph)))
        {
            return (Kind::Nag(glyph), length);
        }
        match first {
            '(' => (Kind::Open, 1),
            '}' | ']' => (Kind::StrayCloser, 1),
            _ => {
                let length = word_length(text).max(first.len_utf8());
                let symbol = SYMBOL_WORDS.iter().find(|(word, _)| *word == &text[..length]);
                (symbol.map_or(Kind::Word, |&(_, glyph)| Kind::Nag(glyph)), length)
            }
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.tokens_read += 1;
        if self.tokens_read.is_multiple_of(TOKENS_BETWEEN_CHECKS) && (self.should_stop)() {
            self.rest = "";
        }
        self.skip_space();
        let offset = self.text.len() - self.rest.len();
        let (kind, length) = self.scan_token(self.rest.chars().next()?);
        let token =
            Token { kind, text: self.advance(length), offset, line: self.line, breaks_before: self.breaks };
        self.line += count_lines(token.text);
        self.breaks = 0;
        Some(token)
    }
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the start of `text` that reads as `form` once typography is undone.
fn plain_prefix(text: &str, form: &str) -> Option<usize> {
    let mut chars = text.chars();
    let fits = form.chars().all(|wanted| chars.next().and_then(plain_char) == Some(wanted));
    fits.then(|| text.len() - chars.as_str().len())
}

fn result_length(text: &str, form: &str) -> Option<usize> {
    let spaced = || {
        let (white, black) = form.split_once('-')?;
        let left = plain_prefix(text, white)?;
        let dash = left + plain_prefix(&text[left..], " - ")?;
        Some(dash + plain_prefix(&text[dash..], black)?)
    };
    let length = plain_prefix(text, form).or_else(spaced)?;
    (form == "*" || !text[length..].starts_with(|c: char| c.is_ascii_alphanumeric())).then_some(length)
}

fn scan_number(text: &str) -> Option<(Kind<'_>, usize)> {
    let digits = digit_count(text);
    let (number, after) = text.split_at(digits);
    let dotted = after.starts_with(['.', '…']);
    // Without a dot, zeros are castling or a null move.
    (dotted || !number.starts_with('0')).then_some((Kind::Number(number.parse().ok()?), digits))
}

/// Whether a result stands at `index` with no space after the move before it, as in `Nxg51-0`.
fn result_follows_move(text: &str, index: usize) -> bool {
    const LONGEST_MOVE_BYTES: usize = 20;
    let (before, rest) = text.split_at(index);
    (2..=LONGEST_MOVE_BYTES).contains(&index)
        && rest.starts_with(['0', '1', '½'])
        && !before.ends_with(|c| ('a'..='h').contains(&c))
        && RESULTS.iter().any(|(form, _)| result_length(rest, form).is_some())
        && looks_like_move(before)
}

fn word_length(text: &str) -> usize {
    for (index, c) in text.char_indices() {
        if result_follows_move(text, index) {
            return index;
        }
        if c.is_ascii_alphanumeric() {
            continue;
        }
        let (before, rest) = text.split_at(index);
        let mut following = rest.chars().skip(1);
        let ends = match plain_char(c) {
            Some('(') if before.ends_with(['1', '8']) => {
                let promotes =
                    following.next().is_some_and(char::is_uppercase) && following.next() == Some(')');
                return index + if promotes { rest.find(')').map_or(0, |close| close + 1) } else { 0 };
            }
            Some('.') if before.ends_with('e') && rest.starts_with(".p") => {
                return index + if rest.starts_with(".p.") { 3 } else { 2 };
            }
            Some('=') => {
                !following.next().is_some_and(|next| next.is_alphabetic() || ('♔'..='♟').contains(&next))
            }
            Some('-') => index > 1 && matches!(following.next(), Some('+' | '/')),
            // A check mark belongs to the move, unless it starts an evaluation symbol.
            Some('+') => following.next().and_then(plain_char).is_some_and(|next| "-/=".contains(next)),
            Some('#') => false,
            Some(plain) => {
                plain.is_whitespace()
                    || plain.is_control()
                    || "(){}[];$*.,…<`".contains(plain)
                    || SYMBOLS.iter().any(|(form, _)| form.starts_with(plain))
            }
            None => c == '\u{feff}',
        };
        if ends {
            return index;
        }
    }
    text.len()
}
