//! Cuts PGN text into tokens. Every character ends up in one, or is white space.

use std::borrow::Cow;

use crate::chess::notation::plain_char;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'a> {
    Tag(&'a str, Cow<'a, str>),
    BadTag,
    Comment(&'a str),
    UnclosedComment,
    Open,
    Close,
    Nag(u8),
    Number(u32),
    Result(&'static str),
    Word,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub text: &'a str,
    pub line: usize,
    /// Line ends since the token before: 0 on the same line, 2 or more after a blank line.
    pub breaks_before: usize,
}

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
const RESULTS: [(&str, &str); 10] = [
    ("1-0", "1-0"),
    ("0-1", "0-1"),
    ("1/2-1/2", "1/2-1/2"),
    ("½-½", "1/2-1/2"),
    ("0.5-0.5", "1/2-1/2"),
    ("1:0", "1-0"),
    ("0:1", "0-1"),
    ("½:½", "1/2-1/2"),
    ("1/2", "1/2-1/2"),
    ("*", "*"),
];

pub struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    breaks: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self { rest: text, line: first_line, breaks: 1 }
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
            ')' => (Kind::Close, 1),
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
        self.skip_space();
        let (kind, length) = self.scan_token(self.rest.chars().next()?);
        let token = Token { kind, text: self.advance(length), line: self.line, breaks_before: self.breaks };
        self.line += count_lines(token.text);
        self.breaks = 0;
        Some(token)
    }
}

pub fn count_lines(text: &str) -> usize {
    let feeds = text.bytes().filter(|&byte| byte == b'\n').count();
    if feeds > 0 { feeds } else { text.bytes().filter(|&byte| byte == b'\r').count() }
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

fn word_length(text: &str) -> usize {
    for (index, c) in text.char_indices() {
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

fn is_quote(c: char) -> bool {
    plain_char(c) == Some('"')
}

/// The name of the tag that `text` starts, and what follows its opening quote.
fn tag_start(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?.trim_start_matches(' ');
    let (name, rest) =
        inner.split_at(inner.find(|c: char| !(c.is_alphanumeric() || "_-+#=:?.".contains(c)))?);
    let rest = rest.trim_start_matches([' ', '\t', '\u{a0}']);
    Some((name, rest.strip_prefix(|c| is_quote(c) || c == '\'')?)).filter(|_| !name.is_empty())
}

fn scan_tag(text: &str) -> (Kind<'_>, usize) {
    let Some((name, rest)) = tag_start(text) else {
        let end = text.char_indices().skip(1).find(|(_, c)| "[]\r\n".contains(*c));
        return (Kind::BadTag, end.map_or(text.len(), |(index, c)| index + usize::from(c == ']')));
    };
    let single_quoted = text[..text.len() - rest.len()].ends_with('\'');
    // The value ends at a quote before a bracket, so bare quotes inside it stay text.
    let mut ending = None;
    let (mut escaped, mut scanned) = (false, rest.len());
    for (index, c) in rest.char_indices() {
        if c == '\n' || c == '\r' || (c == '[' && ending.is_some() && tag_start(&rest[index..]).is_some()) {
            scanned = index;
            break;
        }
        if (is_quote(c) || (single_quoted && c == '\''))
            && let Some(after) = rest[index + c.len_utf8()..].trim_start_matches(' ').strip_prefix(']')
        {
            ending = Some((index, after));
            // An escaped quote ends the value only if nothing else does, as in a path that ends in a backslash.
            if !escaped {
                break;
            }
        }
        escaped = c == '\\' && !escaped;
    }
    match ending {
        Some((end, after)) => (Kind::Tag(name, unescape(&rest[..end])), text.len() - after.len()),
        None => (Kind::BadTag, text.len() - rest.len() + scanned),
    }
}

fn unescape(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return Cow::Borrowed(value);
    }
    let mut chars = value.chars().peekable();
    let mut plain = String::new();
    while let Some(c) = chars.next() {
        plain.push(if c == '\\' {
            chars.next_if(|&next| next == '\\' || next == '"').unwrap_or(c)
        } else {
            c
        });
    }
    Cow::Owned(plain)
}

/// A comment ends at its brace. One that runs into the next game's tags was never closed.
fn scan_comment(text: &str) -> (Kind<'_>, usize) {
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'}' if !is_escaped_brace(text, index) => return (Kind::Comment(&text[1..index]), index + 1),
            b'[' if starts_next_game(&text[..index], &text[index..]) => {
                return (Kind::UnclosedComment, index);
            }
            _ => {}
        }
    }
    (Kind::UnclosedComment, text.len())
}

/// Some programs write `\}` for a brace in a comment. It is one only if another brace closes the comment.
fn is_escaped_brace(text: &str, index: usize) -> bool {
    let backslashes = text[..index].bytes().rev().take_while(|&byte| byte == b'\\').count();
    backslashes % 2 == 1 && text[index + 1..].bytes().find(|byte| b"{}".contains(byte)) == Some(b'}')
}

fn starts_next_game(before: &str, rest: &str) -> bool {
    if tag_start(rest).is_none() {
        return false;
    }
    let content = before.trim_end_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let after_a_game =
        count_lines(&before[content.len()..]) >= 2 || RESULTS.iter().any(|(form, _)| content.ends_with(form));
    // A comment that quotes a tag goes on to its own closing brace.
    after_a_game && rest.bytes().take(4096).find(|byte| b"{}".contains(byte)) != Some(b'}')
}
