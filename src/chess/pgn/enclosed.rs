//! Where a tag or a comment ends, which its own text can disguise.

use std::borrow::Cow;

use super::token::{Kind, RESULTS, Token, count_lines};
use crate::chess::notation::plain_char;

/// How far a comment that quotes a tag may go on to its own closing brace.
const QUOTING_COMMENT_BYTES: usize = 4_096;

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

pub fn scan_tag(text: &str) -> (Kind<'_>, usize) {
    let Some((name, rest)) = tag_start(text) else {
        let end = text.char_indices().skip(1).find(|(_, c)| "[]\r\n".contains(*c));
        return (Kind::BadTag, end.map_or(text.len(), |(index, c)| index + usize::from(c == ']')));
    };
    let single_quoted = text[..text.len() - rest.len()].ends_with('\'');
    // The value ends at a quote before a bracket, so bare quotes inside it stay text.
    let mut ending = None;
    let (mut escaped, mut scanned) = (false, rest.len());
    for (index, c) in rest.char_indices() {
        let may_have_ended = || ending.is_some() || rest[..index].trim_end_matches(' ').ends_with(']');
        if c == '\n' || c == '\r' || (c == '[' && may_have_ended() && tag_start(&rest[index..]).is_some()) {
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

/// The name and the value of a tag that lacks a quote or its last bracket, where its end is still clear.
pub fn mend_tag<'a>(token: &Token<'a>) -> Option<(&'a str, &'a str)> {
    let inner = token.text.strip_prefix('[').filter(|_| token.kind == Kind::BadTag)?.trim();
    let inner = inner.strip_suffix(']').or_else(|| inner.strip_suffix(is_quote))?;
    let (name, value) = inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    let value = value.trim_start_matches([':', '=']).trim().trim_matches(is_quote);
    (!name.is_empty()).then_some((name, value))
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
pub fn scan_comment(text: &str) -> (Kind<'_>, usize) {
    // Tags before this are quoted in the comment. Remembering it keeps a comment full of tags from taking long.
    let mut quoted_until = 0;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'}' if !is_escaped_brace(text, index) => return (Kind::Comment(&text[1..index]), index + 1),
            b'[' if index >= quoted_until && could_start_game(&text[..index], &text[index..]) => {
                let ahead = text[index..].bytes().take(QUOTING_COMMENT_BYTES);
                match ahead.enumerate().find(|(_, byte)| b"{}".contains(byte)) {
                    Some((distance, b'}')) => quoted_until = index + distance,
                    _ => return (Kind::UnclosedComment, index),
                }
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

/// Whether `rest` starts with a tag that follows a blank line or a result.
fn could_start_game(before: &str, rest: &str) -> bool {
    let content = before.trim_end_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    tag_start(rest).is_some()
        && (count_lines(&before[content.len()..]) >= 2
            || RESULTS.iter().any(|(form, _)| content.ends_with(form)))
}

/// How much of `text` belongs to a game that is too large to read: up to the next game's tags, or to a blank line
/// after a result. Looking for these is far quicker than cutting the text into tokens.
pub fn rest_of_game(text: &str) -> usize {
    let ends_game = |&index: &usize| match text.as_bytes()[index] {
        b'[' => could_start_game(&text[..index], &text[index..]),
        b'\n' | b'\r' => {
            ["\n\n", "\r\n\r\n", "\r\r"].iter().any(|blank| text[index..].starts_with(blank))
                && RESULTS.iter().any(|(form, _)| text[..index].ends_with(form))
        }
        _ => false,
    };
    (0..text.len()).find(ends_game).unwrap_or(text.len())
}
