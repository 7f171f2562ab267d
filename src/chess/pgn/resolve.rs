//! Plays a game's tokens on a board.

use std::slice;

use shakmaty::{Chess, Position};

use super::{
    Fault, Limits, Location, Node, PgnError, PgnGame, Variation,
    lexer::{Kind, Token},
    split::RawGame,
};
use crate::chess::{
    Warning, excerpt, fen,
    notation::{Language, MoveError, parse_move_in, plain_char},
};

/// Tags that programs read, so their case is put right.
const KNOWN_TAGS: [&str; 13] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "FEN",
    "SetUp",
    "Variant",
    "WhiteElo",
    "BlackElo",
    "TimeControl",
];

pub fn resolve(raw: RawGame, limits: Limits, chess960: bool) -> Result<PgnGame, PgnError> {
    let mut game = PgnGame { warnings: raw.warnings, ..PgnGame::default() };
    let header_comments = read_tags(&raw.tags, &mut game)?;
    game.start = read_start(&raw.tags, &mut game, chess960)?;
    check_brackets(&raw.movetext, limits)?;

    let (main_line, warnings) = read_in_any_language(&raw.movetext, &game.start, limits)?;
    game.main_line = main_line;
    game.main_line.comments.splice(..0, header_comments);
    game.warnings.extend(warnings);
    settle_result(&raw.movetext, &mut game);
    Ok(game)
}

fn fault_at(fault: Fault, token: &Token, text: &str) -> PgnError {
    let at = Location { line: Some(token.line), token: Some(excerpt(text)), ..Location::default() };
    PgnError { fault, at: Box::new(at) }
}

/// Fills in the tags and returns the comments among them.
fn read_tags(tokens: &[Token], game: &mut PgnGame) -> Result<Vec<String>, PgnError> {
    let mut comments = Vec::new();
    for token in tokens {
        match &token.kind {
            Kind::Tag(name, value) => {
                let name =
                    KNOWN_TAGS.into_iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name);
                let value = value.replace(char::is_control, " ");
                if let Some(old) =
                    game.tags.insert(name.to_owned(), value.clone()).filter(|old| *old != value)
                {
                    let detail =
                        format!("the tag {} comes twice; \"{}\" was replaced", excerpt(name), excerpt(&old));
                    warn_once(&mut game.warnings, "tag_repeated", detail);
                }
            }
            Kind::Comment(text) => comments.push(tidy_comment(text)),
            _ => return Err(fault_at(Fault::Tag, token, token.text)),
        }
    }
    Ok(comments)
}

fn read_start(tokens: &[Token], game: &mut PgnGame, known_chess960: bool) -> Result<Chess, PgnError> {
    let refuse = |fault: Fault, name: &str, value: &str| {
        let is_tag =
            |token: &&Token| matches!(token.kind, Kind::Tag(found, _) if found.eq_ignore_ascii_case(name));
        tokens.iter().rfind(is_tag).map_or(fault.clone().into(), |token| fault_at(fault, token, value))
    };
    let variant = game.tag("Variant").unwrap_or_default();
    let spelling: String = variant.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let chess960 = match spelling.as_str() {
        "" | "standard" | "chess" | "normal" | "regular" | "classical" | "fromposition" | "oddschess" => {
            known_chess960.then_some(true)
        }
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc" | "dfrc"
        | "freestyle" => Some(true),
        _ => return Err(refuse(Fault::Variant, "Variant", variant)),
    };
    let initial = || fen::write(&Chess::new());
    let text = match (game.tag("FEN").filter(|text| !text.trim().is_empty()), chess960) {
        (Some(text), _) => text.to_owned(),
        (None, Some(true)) => initial(),
        (None, _) => return Ok(Chess::new()),
    };
    let parsed = fen::parse(&text, chess960).map_err(|error| refuse(Fault::Fen(error), "FEN", &text))?;
    game.warnings.extend(parsed.warnings);
    Ok(parsed.position)
}

/// An unclosed bracket makes later moves look illegal, so it is reported first.
fn check_brackets(tokens: &[Token], limits: Limits) -> Result<(), PgnError> {
    let deepest = limits.variation_depth.min(Limits::DEEPEST);
    let mut open = Vec::new();
    for token in tokens {
        match token.kind {
            Kind::UnclosedComment => return Err(fault_at(Fault::UnclosedComment, token, token.text)),
            Kind::Open if open.len() == deepest => return Err(fault_at(Fault::TooDeep(deepest), token, "(")),
            Kind::Open => open.push(token),
            Kind::Close => _ = open.pop().ok_or_else(|| fault_at(Fault::UnopenedVariation, token, ")"))?,
            _ => {}
        }
    }
    open.last().map_or(Ok(()), |token| Err(fault_at(Fault::UnclosedVariation, token, "(")))
}

/// English if it fits; otherwise the one reading that makes the whole game legal.
fn read_in_any_language(
    tokens: &[Token],
    start: &Chess,
    limits: Limits,
) -> Result<(Variation, Vec<Warning>), PgnError> {
    let attempt = |language| {
        let mut walk =
            Walk { tokens: tokens.iter(), language, limits, warnings: Vec::new(), numbering: None };
        let line = walk.variation(start.clone(), true);
        line.map(|line| (line, walk.warnings)).map_err(|error| (error, walk.tokens.len()))
    };
    let (mut error, mut tokens_left) = match attempt(&Language::ENGLISH) {
        Ok(read) => return Ok(read),
        Err((error, _)) if !matches!(error.fault, Fault::Move(_)) => return Err(error),
        Err(failure) => failure,
    };
    // Another language must be shown by a letter that English lacks, or one slip could pass as Portuguese.
    let is_foreign = |token: &Token| {
        token.kind == Kind::Word
            && token.text.starts_with(|c: char| c.is_uppercase() && !"KQRBNO".contains(c))
    };
    let mut found: Option<(&Language, Variation, Vec<Warning>)> = None;
    for language in Language::OTHERS.iter().filter(|_| tokens.iter().any(is_foreign)) {
        match (attempt(language), &found) {
            (Ok((line, warnings)), None) => found = Some((language, line, warnings)),
            (Ok((line, _)), Some((first, first_line, _))) if line != *first_line => {
                return Err(PgnError {
                    fault: Fault::AmbiguousLanguage(first.name, language.name),
                    at: error.at,
                });
            }
            (Err((further, left)), _) if left < tokens_left => (error, tokens_left) = (further, left),
            _ => {}
        }
    }
    let (language, line, mut warnings) = found.ok_or(error)?;
    warnings.push(Warning::new(
        "piece_letters_translated",
        format!("the piece letters were read as {}", language.name),
    ));
    Ok((line, warnings))
}

struct Walk<'a> {
    tokens: slice::Iter<'a, Token<'a>>,
    language: &'a Language,
    limits: Limits,
    warnings: Vec<Warning>,
    /// How far the written move numbers are from the position's.
    numbering: Option<i64>,
}

impl Walk<'_> {
    fn variation(&mut self, mut position: Chess, is_main: bool) -> Result<Variation, PgnError> {
        let mut line = Variation::default();
        let mut before = position.clone();
        let mut early_nags = Vec::new();
        while let Some(token) = self.tokens.next() {
            match token.kind {
                Kind::Close => break,
                Kind::Open => {
                    let Some(node) = line.nodes.last_mut() else {
                        return Err(fault_at(Fault::VariationWithoutMove, token, "("));
                    };
                    let side_line = self.variation(before.clone(), false)?;
                    if side_line.nodes.is_empty() {
                        node.comments.extend(side_line.comments);
                    } else {
                        node.variations.push(side_line);
                    }
                }
                Kind::Comment(text) => {
                    if text.contains('{') && token.text.starts_with('{') {
                        let detail = format!(
                            "the comment at line {} holds a {{; any moves before it were read as text",
                            token.line
                        );
                        warn_once(&mut self.warnings, "brace_in_comment", detail);
                    }
                    let comments =
                        line.nodes.last_mut().map_or(&mut line.comments, |node| &mut node.comments);
                    comments.extend(Some(tidy_comment(text)).filter(|comment| !comment.is_empty()));
                }
                Kind::Nag(0) | Kind::Result(_) => {}
                Kind::Nag(glyph) => {
                    line.nodes.last_mut().map_or(&mut early_nags, |node| &mut node.nags).push(glyph)
                }
                Kind::Number(number) if is_main => self.check_number(number, &position, token),
                Kind::Number(_) => {}
                Kind::Word => {
                    before = position.clone();
                    let too_long = line.nodes.len() >= self.limits.plies;
                    let played = match parse_move_in(&position, token.text, self.language) {
                        _ if too_long => Err(Fault::TooLong(self.limits.plies)),
                        Ok(m) => Ok(Some(m)),
                        Err(MoveError::Null) if !is_main && !position.is_check() => Ok(None),
                        Err(error) => Err(Fault::Move(error)),
                    };
                    let played = played.map_err(|fault| move_fault(fault, token, &position))?;
                    line.nodes.push(Node {
                        played,
                        nags: std::mem::take(&mut early_nags),
                        ..Node::default()
                    });
                    position = super::write::advance(position, played);
                }
                _ => return Err(move_fault(Fault::Move(MoveError::Unreadable), token, &position)),
            }
        }
        Ok(line)
    }

    /// A jump in the numbering often means that a pair of moves is missing.
    fn check_number(&mut self, written: u32, position: &Chess, token: &Token) {
        let gap = i64::from(written) - i64::from(position.fullmoves().get());
        let expected_gap = *self.numbering.get_or_insert(gap);
        if gap != expected_gap {
            let expected = i64::from(position.fullmoves().get()) + expected_gap;
            let detail = format!("line {} has move number {written} where {expected} was due", token.line);
            warn_once(&mut self.warnings, "move_number_mismatch", detail);
        }
    }
}

fn move_fault(fault: Fault, token: &Token, position: &Chess) -> PgnError {
    let mut error = fault_at(fault, token, token.text);
    error.at.move_number = Some(position.fullmoves().get());
    error.at.side = Some(position.turn().into());
    error
}

fn warn_once(warnings: &mut Vec<Warning>, code: &str, detail: String) {
    if !warnings.iter().any(|warning| warning.code == code) {
        warnings.push(Warning::new(code, detail));
    }
}

fn tidy_comment(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Gives the `Result` tag its standard spelling, and takes it from the moves where it says nothing.
fn settle_result(tokens: &[Token], game: &mut PgnGame) {
    if let Some(tag) = game.tags.get_mut("Result") {
        let plain: String = tag.chars().filter_map(plain_char).filter(|&c| c != ' ').collect();
        let plain = plain.replace('½', "1/2").replace(':', "-");
        if matches!(plain.as_str(), "1-0" | "0-1" | "1/2-1/2") {
            *tag = plain;
        }
    }
    let last = tokens.iter().rfind(|token| !matches!(token.kind, Kind::Comment(_)));
    let Some(&Kind::Result(written @ ("1-0" | "0-1" | "1/2-1/2"))) = last.map(|token| &token.kind) else {
        return;
    };
    match game.tag("Result") {
        None | Some("*" | "?" | "") => _ = game.tags.insert("Result".to_owned(), written.to_owned()),
        Some(tag) if tag != written => {
            let detail = format!(
                "the Result tag says {} and the moves end in {written}; the tag was kept",
                excerpt(tag)
            );
            game.warnings.push(Warning::new("result_mismatch", detail));
        }
        Some(_) => {}
    }
}
