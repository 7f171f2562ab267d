//! FEN as people paste it: repaired where the meaning is sure, refused where it is not.

use std::{borrow::Cow, num::NonZeroU32};

use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, Color, EnPassantMode, File, Piece, PositionError,
    PositionErrorKinds, Rank, Role, Setup, Square, fen::Fen,
};
use thiserror::Error;

use super::{Side, Warning, excerpt, notation::plain_char};

/// Far past any game, and small enough that counting on from it cannot overflow.
const MAX_COUNTER: u32 = 100_000;
/// Room for nearly every FEN.
const USUAL_BYTES: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum FenError {
    #[error("the FEN is empty")]
    Empty,
    #[error("the FEN has {0} ranks instead of 8")]
    RankCount(usize),
    #[error("rank {rank} has {squares} squares instead of 8")]
    RankLength { rank: char, squares: usize },
    #[error("unexpected character {0:?} in the piece placement")]
    Character(char),
    #[error("the FEN has a piece pocket or a check counter: variants other than Chess960 are not supported")]
    Variant,
    #[error("the side to move is missing: add w or b after the piece placement")]
    MissingSide,
    #[error("the side to move must be w or b, got {0}")]
    Side(String),
    #[error("the castling rights must be -, letters from KQkq or the rooks' files, got {0}")]
    Castling(String),
    #[error("the en passant field must be - or a square, got {0}")]
    EnPassant(String),
    #[error("a move counter must be a whole number from 0 to {MAX_COUNTER}, got {0}")]
    Counter(String),
    #[error("a second position follows the first: send one FEN at a time")]
    Several,
    #[error("{0} has no king")]
    NoKing(Side),
    #[error("{0} has more than one king")]
    ManyKings(Side),
    #[error("there is a pawn on the first or last rank ({0})")]
    PawnOnBackRank(Square),
    #[error("the side not to move ({0}) is in check")]
    OppositeCheck(Side),
    #[error("{0} has more than 8 pawns")]
    ManyPawns(Side),
    #[error("{0} has more than 16 pieces")]
    ManyPieces(Side),
    #[error("no legal move could have given this check: too many pieces attack the king")]
    ImpossibleCheck,
}

#[derive(Clone, Debug)]
pub struct ParsedFen {
    pub position: Chess,
    pub warnings: Vec<Warning>,
}

/// Six fields, X-FEN castling, and an en passant square only where the capture is legal.
pub fn write(position: &Chess) -> String {
    let mut text = String::with_capacity(USUAL_BYTES);
    Fen::from_position(position, EnPassantMode::Legal).append_to_string(&mut text);
    text
}

/// Reads a FEN or an EPD record. With `chess960` unset, the castling rights decide.
pub fn parse(input: &str, chess960: Option<bool>) -> Result<ParsedFen, FenError> {
    let text = unwrap(input);
    let mut fields = text.split_whitespace().peekable();
    let board = parse_board(fields.next().ok_or(FenError::Empty)?)?;
    let turn = match fields.next().ok_or(FenError::MissingSide)? {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        other => return Err(FenError::Side(excerpt(other))),
    };
    check_material(&board)?;

    let mut warnings = Vec::new();
    let is_number = |field: &&str| field.starts_with(|c: char| c.is_ascii_digit());
    let castling = fields.next_if(|field| !is_number(field));
    let en_passant = fields.next_if(|field| !is_number(field));
    if en_passant.is_none() {
        let missing =
            if castling.is_none() { "castling and en passant fields are" } else { "en passant field is" };
        warnings.push(Warning::new("fen_fields_missing", format!("the {missing} missing and taken as -")));
    }
    let (castling_rights, mode) = parse_castling(&board, castling.unwrap_or("-"), chess960, &mut warnings)?;
    let ep_square = match en_passant.unwrap_or("-").trim_end_matches(';') {
        "-" => None,
        square => {
            Some(square.to_ascii_lowercase().parse().map_err(|_| FenError::EnPassant(excerpt(square)))?)
        }
    };
    let (halfmoves, fullmoves) = parse_counters(&fields.collect::<Vec<_>>(), &mut warnings)?;
    let setup = Setup { board, turn, castling_rights, ep_square, halfmoves, fullmoves, ..Setup::empty() };
    Ok(ParsedFen { position: validate(setup, mode, &mut warnings)?, warnings })
}

/// Reads only the pieces, which need not make a legal position.
pub fn parse_placement(input: &str) -> Result<Board, FenError> {
    parse_board(unwrap(input).split_whitespace().next().ok_or(FenError::Empty)?)
}

/// Undoes what URLs, word processors and PGN tags do to a FEN.
fn unwrap(input: &str) -> Cow<'_, str> {
    // Most come from a program, a thousand at a time, and need no copy.
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b' ' | b'-');
    if input.bytes().all(is_plain) && input.bytes().find(|byte| !byte.is_ascii_alphanumeric()) == Some(b'/') {
        return input.into();
    }
    let unescaped = input.replace("%20", " ").replace("%2F", "/").replace("%2f", "/");
    let mut text: String = unescaped.chars().filter_map(plain_char).collect();
    if !text.trim().contains(char::is_whitespace) {
        text = text.replace('+', " ");
    }
    let mut text = text.trim();
    for prefix in ["[fen", "position fen", "fen:", "fen "] {
        if text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)) {
            text = text[prefix.len()..].trim_end_matches(']').trim();
        }
    }
    text.trim_matches(['"', '\'', '`']).replace('_', " ").into()
}

fn parse_board(placement: &str) -> Result<Board, FenError> {
    if placement.bytes().any(|byte| matches!(byte, b'[' | b'~')) {
        return Err(FenError::Variant);
    }
    let rows = placement.trim_end_matches('/');
    let count = 1 + rows.bytes().filter(|&byte| byte == b'/').count();
    if count != 8 {
        return Err(FenError::RankCount(count));
    }
    let mut board = Board::empty();
    for (row, rank) in rows.split('/').zip(Rank::ALL.into_iter().rev()) {
        let mut squares = 0;
        for c in row.chars() {
            if let Some(empty) = c.to_digit(10).filter(|&digit| digit > 0) {
                squares += empty as usize;
                continue;
            }
            let piece = Piece::from_char(c).ok_or(FenError::Character(c))?;
            if let Some(&file) = File::ALL.get(squares) {
                board.set_piece_at(Square::from_coords(file, rank), piece);
            }
            squares += 1;
        }
        if squares != 8 {
            return Err(FenError::RankLength { rank: rank.char(), squares });
        }
    }
    Ok(board)
}

fn check_material(board: &Board) -> Result<(), FenError> {
    for color in [Color::White, Color::Black] {
        match board.by_piece(color.king()).count() {
            0 => return Err(FenError::NoKing(color.into())),
            1 => {}
            _ => return Err(FenError::ManyKings(color.into())),
        }
        if board.by_piece(color.pawn()).count() > 8 {
            return Err(FenError::ManyPawns(color.into()));
        }
        if board.by_color(color).count() > 16 {
            return Err(FenError::ManyPieces(color.into()));
        }
    }
    (board.pawns() & Bitboard::BACKRANKS)
        .first()
        .map_or(Ok(()), |square| Err(FenError::PawnOnBackRank(square)))
}

fn parse_castling(
    board: &Board,
    field: &str,
    chess960: Option<bool>,
    warnings: &mut Vec<Warning>,
) -> Result<(Bitboard, CastlingMode), FenError> {
    let letters: Vec<char> = field.chars().filter(|&c| c != '-').collect();
    if letters.len() > 4 || !letters.iter().all(|c| matches!(c.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h')) {
        return Err(FenError::Castling(excerpt(field)));
    }
    let rook = |letter, mode| castling_rook(board, letter, mode);
    let needs_960 = |&letter: &char| {
        rook(letter, CastlingMode::Chess960).is_some() && rook(letter, CastlingMode::Standard).is_none()
    };
    // A plain KQkq that fits only Chess960 is usually stale, unless the pieces stand as at a Chess960 start.
    let signals_960 = |letter: &char| !"KQkq".contains(*letter) || is_shuffled_start(board);
    let inferred = letters.iter().any(|letter| needs_960(letter) && signals_960(letter));
    let mode = CastlingMode::from_chess960(chess960.unwrap_or(inferred));

    let stale: String = letters.iter().filter(|&&letter| rook(letter, mode).is_none()).collect();
    if !stale.is_empty() {
        let hint = if stale.chars().any(|c| needs_960(&c)) { " (for Chess960, set chess960)" } else { "" };
        let detail =
            format!("castling rights {stale} were dropped: the king or the rook is not at home{hint}");
        warnings.push(Warning::new("castling_rights_dropped", detail));
    }
    Ok((letters.iter().filter_map(|&letter| rook(letter, mode)).collect(), mode))
}

fn castling_rook(board: &Board, letter: char, mode: CastlingMode) -> Option<Square> {
    let color = Color::from_white(letter.is_ascii_uppercase());
    let home = Bitboard::from_rank(color.backrank());
    let king = (board.by_piece(color.king()) & home & !Bitboard::CORNERS).first()?;
    let rooks = board.by_piece(color.rook()) & home;
    let rook = match letter.to_ascii_lowercase() {
        'k' => rooks.last().filter(|&rook| rook > king),
        'q' => rooks.first().filter(|&rook| rook < king),
        file => (rooks & Bitboard::from_file(File::from_char(file)?)).first(),
    }?;
    (mode.is_chess960() || (king.file() == File::E && Bitboard::CORNERS.contains(rook))).then_some(rook)
}

/// Whether both back ranks are full and mirror each other.
fn is_shuffled_start(board: &Board) -> bool {
    File::ALL.into_iter().all(|file| {
        let white = board.piece_at(Square::from_coords(file, Rank::First));
        let black = board.piece_at(Square::from_coords(file, Rank::Eighth));
        Role::ALL
            .into_iter()
            .any(|role| white == Some(role.of(Color::White)) && black == Some(role.of(Color::Black)))
    })
}

fn parse_counters(fields: &[&str], warnings: &mut Vec<Warning>) -> Result<(u32, NonZeroU32), FenError> {
    let check_counter =
        |field: &&str| field.contains('+') && field.chars().all(|c| c == '+' || c.is_ascii_digit());
    if fields.iter().take(3).any(check_counter) {
        return Err(FenError::Variant);
    }
    if fields.iter().any(|field| field.matches('/').count() == 7) {
        return Err(FenError::Several);
    }
    let is_epd = |rest: &[&str]| {
        rest.first().is_some_and(|first| {
            first.starts_with(';') || (first.starts_with(char::is_alphabetic) && rest.len() > 1)
        })
    };
    let operand = |name: &str| fields.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
    let (halfmoves, fullmoves) =
        if is_epd(fields) && !fields.get(1).is_some_and(|f| fields.len() == 2 && f.parse::<u32>().is_ok()) {
            (operand("hmvc"), operand("fmvn"))
        } else {
            if fields.len() > 2 && !fields.iter().any(|field| field.contains(';')) {
                let detail = format!("text after the FEN was ignored: {}", excerpt(&fields[2..].join(" ")));
                warnings.push(Warning::new("text_ignored", detail));
            }
            (fields.first().copied(), fields.get(1).copied())
        };
    let counter = |field: Option<&str>, default: u32| match field {
        None | Some("-") => Ok(default),
        Some(text) => (text.trim_end_matches([';', '.', ',']).parse().ok())
            .filter(|&count| count <= MAX_COUNTER)
            .ok_or_else(|| FenError::Counter(excerpt(text))),
    };
    let fullmoves = NonZeroU32::new(counter(fullmoves, 1)?).unwrap_or_else(|| {
        warnings.push(Warning::new("move_number_repaired", "move number 0 was taken as 1"));
        NonZeroU32::MIN
    });
    Ok((counter(halfmoves, 0)?, fullmoves))
}

fn validate(mut setup: Setup, mode: CastlingMode, warnings: &mut Vec<Warning>) -> Result<Chess, FenError> {
    // Coaches set up boards with more knights or queens than promotions could give, and they are playable.
    let built = setup.clone().position::<Chess>(mode).or_else(PositionError::ignore_too_much_material);
    let error = match built {
        Ok(position) => return Ok(position),
        Err(error) => error,
    };
    if error.kinds().contains(PositionErrorKinds::OPPOSITE_CHECK) {
        return Err(FenError::OppositeCheck((!setup.turn).into()));
    }
    if error.kinds().contains(PositionErrorKinds::INVALID_CASTLING_RIGHTS) {
        return Err(FenError::Castling("two rooks on one side of the king".to_owned()));
    }
    let square = setup.ep_square.take().ok_or(FenError::ImpossibleCheck)?;
    let detail = format!("the en passant square {square} was dropped: no pawn can just have passed it");
    warnings.push(Warning::new("en_passant_dropped", detail));
    validate(setup, mode, warnings)
}

/// A position that a test knows to be valid.
#[cfg(test)]
pub fn position(fen: &str) -> Chess {
    parse(fen, None).unwrap_or_else(|error| panic!("{fen}: {error}")).position
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

    #[test]
    fn wrappings_come_off() {
        for wrapped in [
            format!("\u{feff}“{START}”\r\n"),
            format!("FEN: {START}"),
            format!("position fen {START}"),
            START.replace(' ', "%20"),
            START.replace(' ', "+"),
            format!("[FEN “{}”]", START.replace(' ', "_")),
        ] {
            assert_eq!(write(&position(&wrapped)), START, "{wrapped}");
        }
    }

    #[test]
    fn epd_counters_are_read() {
        assert_eq!(
            write(&position("4k3/8/8/8/8/8/8/R3K3 w - - hmvc 7; fmvn 40;")),
            "4k3/8/8/8/8/8/8/R3K3 w - - 7 40"
        );
    }

    #[test]
    fn faults_are_named() {
        let refusal = |fen: &str| parse(fen, None).unwrap_err();
        assert_eq!(refusal(&format!("{START}\n{START}")), FenError::Several);
        assert_eq!(refusal(&format!("{START} +0+0")), FenError::Variant);
        assert_eq!(refusal(&START.replace("0 1", "-3 1")), FenError::Counter("-3".into()));
        assert_eq!(refusal(&START.replace("0 1", "x 1")), FenError::Counter("x".into()));
        assert_eq!(refusal(&START.replace("KQkq", "KQxq")), FenError::Castling("KQxq".into()));
    }
}
