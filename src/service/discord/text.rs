//! Messages that are safe to send: short enough, and mentioning nobody.

use shakmaty::{CastlingMode, Chess, Color, Move, Position, uci::UciMove};
use twilight_model::{
    channel::message::{AllowedMentions, MessageFlags},
    http::interaction::InteractionResponseData,
};

use crate::{chess::diagram::Diagram, service::Error};

pub type Message = InteractionResponseData;

/// Discord's limit. It is counted here in UTF-16 units, which is the strictest reading.
const MAX_LENGTH: usize = 2_000;

/// Names in it are shown but not notified. What is too long is cut at the end of a line, if it has one.
pub fn message(content: &str) -> Message {
    let mut length = 0;
    let is_too_far = |&(_, c): &(usize, char)| {
        length += c.len_utf16();
        length >= MAX_LENGTH
    };
    let content = content.char_indices().find(is_too_far).map_or(content.to_owned(), |(end, _)| {
        format!("{}…", &content[..content[..end].rfind('\n').map_or(end, |newline| newline + 1)])
    });
    Message {
        content: Some(content),
        allowed_mentions: Some(AllowedMentions::default()),
        ..Message::default()
    }
}

/// For the eyes of the user who asked, alone.
pub fn private(message: Message) -> Message {
    Message { flags: Some(MessageFlags::EPHEMERAL), ..message }
}

pub fn apology(error: &Error) -> Message {
    message(&format!("Sorry: {}.", plain(&error.detail)))
}

/// Text that may be a user's, written so that Discord reads no markup, mention or link in it.
pub fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' | '*' | '_' | '~' | '`' | '|' | '<' | '>' | '[' | ']' | '#' => escaped.extend(['\\', c]),
            // A zero-width space, since a backslash does not disarm these.
            '@' => escaped.push_str("@\u{200b}"),
            _ => escaped.push(if c.is_control() { ' ' } else { c }),
        }
    }
    escaped.replace("://", ":\u{200b}//")
}

pub fn emoji_board(position: &Chess, bottom: Color, last_move: Option<Move>) -> String {
    let last_move = last_move.and_then(|played| match played.to_uci(CastlingMode::Standard) {
        UciMove::Normal { from, to, .. } => Some((from, to)),
        _ => None,
    });
    Diagram { board: position.board().clone(), bottom, last_move, arrows: Vec::new() }.emoji()
}

/// Such as `12... Nf6 13. e5`.
pub fn numbered(start: &Chess, sans: &[String]) -> String {
    let first_ply = 2 * start.fullmoves().get() as usize + usize::from(start.turn().is_black());
    let word = |(ply, san): (usize, &String)| match (ply % 2, ply == first_ply) {
        (0, _) => format!("{}. {san}", ply / 2),
        (_, true) => format!("{}... {san}", ply / 2),
        _ => san.clone(),
    };
    (first_ply..).zip(sans).map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut_to_discords_limit() {
        let content = |text: &str| message(text).content.unwrap();
        assert_eq!(content("short"), "short");
        assert_eq!(content(&"🟫".repeat(1_500)), "🟫".repeat(999) + "…");
        assert_eq!(content(&"a line\n".repeat(400)), "a line\n".repeat(285) + "…");
    }
}
