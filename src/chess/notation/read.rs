//! One reader for SAN, long algebraic and UCI, as forgiving as it can be without guessing.

use std::borrow::Cow;

use shakmaty::{CastlingMode, CastlingSide, Chess, File, Move, Position, Rank, Role, Square};
use thiserror::Error;

use super::{Language, plain_char};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum MoveError {
    #[error("not a move in any known notation")]
    Unreadable,
    #[error("illegal move")]
    Illegal,
    #[error("ambiguous move: more than one piece fits")]
    Ambiguous,
    #[error("the promotion piece is missing")]
    PromotionMissing,
    #[error("a null move is not a legal move")]
    Null,
}

/// What a written move says, before it meets a position.
enum Written {
    Null,
    Castle(CastlingSide),
    Step(Step),
}

#[derive(Clone, Copy)]
struct Step {
    role: Option<Role>,
    from_file: Option<File>,
    from_rank: Option<Rank>,
    to_file: File,
    /// Missing in the short form of a pawn capture, such as `ed`.
    to_rank: Option<Rank>,
    promotion: Option<Role>,
}

/// Reads a move with English piece letters or figurines.
pub fn parse_move(position: &Chess, text: &str) -> Result<Move, MoveError> {
    parse_move_in(position, text, &Language::ENGLISH)
}

pub fn parse_move_in(position: &Chess, text: &str, language: &Language) -> Result<Move, MoveError> {
    let text = tidy(text);
    let find_text = |text: &str| find(position, read(text, language).ok_or(MoveError::Unreadable)?);
    let error = match find_text(&text) {
        Err(error @ (MoveError::Unreadable | MoveError::Illegal)) => error,
        found => return found,
    };
    // Case is only second-guessed when the move as written is none: bxc3 and Bxc3 can both be legal.
    let lower = text.to_ascii_lowercase();
    let mut capitalised = lower.clone();
    if let Some(first) = capitalised.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let is_pawn_push_or_uci =
        lower.as_bytes().get(1).is_some_and(u8::is_ascii_digit) && error == MoveError::Unreadable;
    let respelled = if is_pawn_push_or_uci && read(&lower, language).is_some() { lower } else { capitalised };
    if error == MoveError::Illegal && !could_be_bishop(position, &text) {
        return Err(error);
    }
    find_text(&respelled).map_err(|second| if second == MoveError::Unreadable { error } else { second })
}

/// Whether a leading `b` cannot be a pawn's file, because no pawn stands where it would capture from.
fn could_be_bishop(position: &Chess, text: &str) -> bool {
    let Some(Written::Step(step)) = read(text, &Language::ENGLISH) else { return false };
    let (Some(File::B), None, None, Some(rank)) = (step.from_file, step.from_rank, step.role, step.to_rank)
    else {
        return false;
    };
    let behind = rank.offset(position.turn().fold_wb(-1, 1)).map(|rank| Square::from_coords(File::B, rank));
    step.to_file.distance(File::B) != 1 || !behind.is_some_and(|from| position.our(Role::Pawn).contains(from))
}

/// Whether `text` has the shape of a move in some language.
pub fn looks_like_move(text: &str) -> bool {
    let text = tidy(text);
    let has_square = |written| !matches!(written, Written::Step(Step { to_rank: None, .. }) | Written::Null);
    let fits = |language| read(&text, language).is_some_and(has_square);
    fits(&Language::ENGLISH)
        || Language::OTHERS.iter().any(fits)
        || text.get(1..).is_some_and(|rest| {
            text.starts_with(['n', 'r', 'q', 'k']) && read(rest, &Language::ENGLISH).is_some_and(has_square)
        })
}

/// Drops typography and the marks that say nothing about which move it is.
fn tidy(text: &str) -> Cow<'_, str> {
    fn trim(text: &str) -> &str {
        const MARKS: [char; 5] = ['+', '#', '!', '?', ' '];
        let text = text.trim().trim_end_matches(MARKS);
        let stem = ["e.p.", "e.p", "ep"].into_iter().find_map(|suffix| text.strip_suffix(suffix));
        stem.unwrap_or(text).trim_end_matches(MARKS)
    }
    if text.is_ascii() {
        return Cow::Borrowed(trim(text));
    }
    Cow::Owned(trim(&text.chars().filter_map(plain_char).collect::<String>()).to_owned())
}

fn read(text: &str, language: &Language) -> Option<Written> {
    if matches!(text, "--" | "---" | "----" | "Z0" | "0000" | "@@@@" | "null") {
        return Some(Written::Null);
    }
    if text.chars().all(|c| matches!(c, 'O' | 'o' | '0' | '-')) {
        return match text.chars().filter(|&c| c != '-').count() {
            2 => Some(Written::Castle(CastlingSide::KingSide)),
            3 => Some(Written::Castle(CastlingSide::QueenSide)),
            _ => None,
        };
    }
    let (role, rest) = language.split_role(text).map_or((None, text), |(role, rest)| (Some(role), rest));
    let (squares, promotion) = match rest.rfind(|c: char| c.is_ascii_digit()) {
        Some(last_digit) => rest.split_at(last_digit + 1),
        None => (rest, ""),
    };
    let promotion = match promotion.trim_matches(['=', '/', '(', ')', ':']) {
        "" => None,
        letter => match language.split_role(&letter.to_uppercase()) {
            Some((role, "")) => Some(role),
            // UCI promotions are English in any game.
            _ => Some(Role::from_char(letter.parse().ok().filter(char::is_ascii_lowercase)?)?),
        },
    };
    let mut marks = squares.chars().rev().filter(|c| !matches!(c, 'x' | 'X' | ':' | '-')).peekable();
    let to_rank = marks.next_if(char::is_ascii_digit).map_or(Some(None), |c| Rank::from_char(c).map(Some))?;
    let to_file = File::from_char(marks.next()?)?;
    let from_rank =
        marks.next_if(char::is_ascii_digit).map_or(Some(None), |c| Rank::from_char(c).map(Some))?;
    let from_file = marks.next().map_or(Some(None), |c| File::from_char(c).map(Some))?;
    let is_short_capture = role.is_none() && from_file.is_some_and(|from| from.distance(to_file) == 1);
    let complete = marks.next().is_none() && (to_rank.is_some() || is_short_capture);
    complete.then_some(Written::Step(Step { role, from_file, from_rank, to_file, to_rank, promotion }))
}

fn find(position: &Chess, written: Written) -> Result<Move, MoveError> {
    let step = match written {
        Written::Null => return Err(MoveError::Null),
        Written::Castle(side) => {
            return position.castling_moves(side).first().copied().ok_or(MoveError::Illegal);
        }
        Written::Step(step) => step,
    };
    let from = step.from_file.zip(step.from_rank).map(|(file, rank)| Square::from_coords(file, rank));
    let to = step.to_rank.map(|rank| Square::from_coords(step.to_file, rank));
    let role = step.role.or_else(|| position.board().role_at(from?)).unwrap_or(Role::Pawn);
    let mut candidates = to.map_or_else(|| position.legal_moves(), |to| position.san_candidates(role, to));
    // A pawn move that names no file stays on its own.
    let from_file = step.from_file.or((role == Role::Pawn).then_some(step.to_file));
    candidates.retain(|m| {
        m.role() == role
            && m.to().file() == step.to_file
            && m.from().is_some_and(|from| {
                from_file.is_none_or(|file| file == from.file())
                    && step.from_rank.is_none_or(|rank| rank == from.rank())
            })
    });
    if step.promotion.is_none() && candidates.iter().any(|m| m.is_promotion()) {
        return Err(MoveError::PromotionMissing);
    }
    candidates.retain(|m| m.promotion() == step.promotion);
    match (&candidates[..], from.zip(to)) {
        ([only], _) => Ok(*only),
        ([], Some((from, to))) if role == Role::King && step.promotion.is_none() => {
            find_castling(position, from, to)
        }
        ([], _) => Err(MoveError::Illegal),
        _ => Err(MoveError::Ambiguous),
    }
}

/// Castling written as the king's move, onto its rook or onto its destination.
fn find_castling(position: &Chess, from: Square, to: Square) -> Result<Move, MoveError> {
    let fits = |m: &Move| {
        let lands_on = m.to_uci(CastlingMode::Standard).to();
        m.is_castle()
            && m.from() == Some(from)
            && (m.to() == to || (lands_on == Some(to) && from.distance(to) > 1))
    };
    position.legal_moves().into_iter().find(fits).ok_or(MoveError::Illegal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{fen, notation::uci};

    #[test]
    fn spellings_of_one_move_agree() {
        let position = fen::position("r3k2r/1P6/8/3pP3/8/2n5/1P1B4/R3K1NR w KQkq d6 0 1");
        for (expected, spellings) in [
            ("g1f3", &["Nf3", "nf3", "NF3", "Ng1-f3", "g1f3", "G1F3", "♘f3", "♞\u{fe0e}f3!?"][..]),
            ("e5d6", &["exd6", "ed", "exd6e.p.", "e5:d6", "e5×d6"]),
            ("b7a8n", &["bxa8=N", "ba8N", "bxa8(N)", "b7a8n", "bxa8/♘"]),
            ("b2c3", &["bxc3"]),
            ("d2c3", &["Bxc3"]),
            ("d2g5", &["bg5"]),
        ] {
            for text in spellings {
                assert_eq!(
                    parse_move(&position, text).map(|m| uci(&position, m)).as_deref(),
                    Ok(expected),
                    "{text}"
                );
            }
        }
        assert_eq!(parse_move(&position, "b8"), Err(MoveError::PromotionMissing));
        assert_eq!(parse_move(&position, "d6"), Err(MoveError::Illegal));
        assert_eq!(parse_move(&position, "hello"), Err(MoveError::Unreadable));
    }

    #[test]
    fn castling_is_read_in_every_form() {
        let position = fen::position("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1");
        for text in ["O-O", "0-0", "o–o", "OO", "e1g1", "e1h1", "Ke1-g1"] {
            assert_eq!(
                parse_move(&position, text).map(|m| uci(&position, m)).as_deref(),
                Ok("e1g1"),
                "{text}"
            );
        }
    }
}
