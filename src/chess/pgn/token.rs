//! The tokens of PGN text.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'a> {
    Tag(&'a str, Cow<'a, str>),
    BadTag,
    Comment(&'a str),
    UnclosedComment,
    Open,
    Close,
    /// A `}` or a `]` with nothing to close.
    StrayCloser,
    Nag(u8),
    Number(u32),
    Result(&'static str),
    Word,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub text: &'a str,
    /// In bytes, from the start of the text.
    pub offset: usize,
    pub line: usize,
    /// Line ends since the token before: 0 on the same line, 2 or more after a blank line.
    pub breaks_before: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

pub const RESULTS: [(&str, &str); 11] = [
    ("1-0", "1-0"),
    ("0-1", "0-1"),
    ("1/2-1/2", "1/2-1/2"),
    ("½-½", "1/2-1/2"),
    ("0.5-0.5", "1/2-1/2"),
    ("1:0", "1-0"),
    ("0:1", "0-1"),
    ("½:½", "1/2-1/2"),
    ("1/2", "1/2-1/2"),
    ("½", "1/2-1/2"),
    ("*", "*"),
];

pub fn count_lines(text: &str) -> usize {
    let feeds = text.bytes().filter(|&byte| byte == b'\n').count();
    if feeds > 0 { feeds } else { text.bytes().filter(|&byte| byte == b'\r').count() }
}
