//! Makes a game of its tokens: the tags, the start position, the language of the moves and the result.

use shakmaty::Chess;

use super::{
    Fault, OnError, PgnError, PgnGame, Reader, Tags, UnreadGame,
    enclosed::mend_tag,
    header::standard_result,
    split::RawGame,
    tidy::{tidy_comment, warn_of_stray, warn_once},
    token::{Kind, Token},
    walk::{self, Reading, Setting},
};
use crate::chess::{Warning, excerpt, fen, notation::Language};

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

/// A game that is refused comes with its own tags and text.
pub fn resolve(mut raw: RawGame, reader: &Reader) -> Result<PgnGame, PgnError> {
    let mut game = PgnGame { warnings: std::mem::take(&mut raw.warnings), ..PgnGame::default() };
    match fill(&mut game, &raw, reader) {
        Ok(()) => Ok(game),
        Err(error) => {
            let unread = UnreadGame::new(game.tags, reader.text, &raw.movetext, &error.fault);
            Err(PgnError { unread: Some(Box::new(unread)), ..error })
        }
    }
}

fn fill(game: &mut PgnGame, raw: &RawGame, reader: &Reader) -> Result<(), PgnError> {
    let header_comments = read_tags(&raw.tags, game);
    add_missing_tags(game, &reader.default_tags);
    raw.excess.clone().map_or(Ok(()), Err)?;
    let header_comments = header_comments?;
    settle_result(&raw.movetext, game);
    game.start = read_start(&raw.tags, game, reader.chess960)?;
    let unopened = check_brackets(&raw.movetext, reader.limits.variation_depth)?;

    let setting = Setting { start: &game.start, result: game.header().result(), limits: reader.limits };
    let reading = read_in_any_language(&raw.movetext, setting, reader)?;
    // A `)` too many is harmless, unless a side line that lost its `(` has run into the main line.
    let is_misnumbered = reading.warnings.iter().any(|warning| warning.code == walk::NUMBER_MISMATCH);
    if let Some(error) = unopened.filter(|_| is_misnumbered || reading.bad_move.is_some()) {
        return Err(error);
    }
    game.main_line = reading.main_line;
    game.main_line.comments.splice(..0, header_comments);
    game.warnings.extend(reading.warnings);
    game.repair_time_control();
    if let Some(error) = reading.bad_move {
        if reader.on_error == OnError::Refuse || game.main_line.nodes.is_empty() {
            return Err(error);
        }
        game.warnings.push(Warning::new("game_truncated", format!("{error}; the game was read up to there")));
    }
    Ok(())
}

/// Fills in the tags and returns the comments among them.
fn read_tags(tokens: &[Token], game: &mut PgnGame) -> Result<Vec<String>, PgnError> {
    let mut comments = Ok(Vec::new());
    for token in tokens {
        match (&token.kind, mend_tag(token)) {
            (Kind::Tag(name, value), _) => set_tag(game, name, value),
            (Kind::Comment(text), _) => {
                comments.iter_mut().for_each(|comments| comments.push(tidy_comment(text)))
            }
            (Kind::StrayCloser, _) => warn_of_stray(&mut game.warnings, token),
            (_, Some((name, value))) => {
                set_tag(game, name, value);
                let detail = format!(
                    "the tag {} at line {} lacks a quote or a bracket, and was read as \"{}\"",
                    excerpt(name),
                    token.line,
                    excerpt(value)
                );
                warn_once(&mut game.warnings, "tag_repaired", detail);
            }
            _ => comments = comments.and(Err(PgnError::at_token(Fault::Tag, token, token.text))),
        }
    }
    comments
}

fn set_tag(game: &mut PgnGame, name: &str, value: &str) {
    let name = KNOWN_TAGS.into_iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name);
    let value = value.replace(char::is_control, " ");
    if let Some(old) = game.tags.insert(name.to_owned(), value.clone()).filter(|old| *old != value) {
        let detail = format!("the tag {} comes twice; \"{}\" was replaced", excerpt(name), excerpt(&old));
        warn_once(&mut game.warnings, "tag_repeated", detail);
    }
}

fn add_missing_tags(game: &mut PgnGame, defaults: &Tags) {
    for (name, value) in defaults {
        if game.header().known(name).is_none() {
            game.tags.insert(name.clone(), value.replace(char::is_control, " "));
        }
    }
}

fn read_start(tokens: &[Token], game: &mut PgnGame, known_chess960: bool) -> Result<Chess, PgnError> {
    let refuse = |fault: Fault, name: &str, value: &str| {
        let is_tag =
            |token: &&Token| matches!(token.kind, Kind::Tag(found, _) if found.eq_ignore_ascii_case(name));
        tokens
            .iter()
            .rfind(is_tag)
            .map_or(fault.clone().into(), |token| PgnError::at_token(fault, token, value))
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

/// An unclosed bracket makes later moves look illegal, so it is reported first. Returns the first `)` too many.
fn check_brackets(tokens: &[Token], variation_depth: usize) -> Result<Option<PgnError>, PgnError> {
    let deepest = variation_depth.min(super::Limits::DEEPEST);
    let fault = |fault, token: &Token| PgnError::at_token(fault, token, token.text);
    let (mut open, mut unopened) = (Vec::new(), None);
    for token in tokens {
        match token.kind {
            Kind::UnclosedComment => return Err(fault(Fault::UnclosedComment, token)),
            Kind::Open if open.len() == deepest => return Err(fault(Fault::TooDeep(deepest), token)),
            Kind::Open => open.push(token),
            Kind::Close if open.pop().is_none() => unopened = unopened.or(Some(token)),
            _ => {}
        }
    }
    match open.last() {
        Some(token) => Err(fault(Fault::UnclosedVariation, token)),
        None => Ok(unopened.map(|token| fault(Fault::UnopenedVariation, token))),
    }
}

/// English if it fits; otherwise the language that reads the most, if that gives one game.
fn read_in_any_language(tokens: &[Token], setting: Setting, reader: &Reader) -> Result<Reading, PgnError> {
    let merit = |reading: &Reading| {
        (reading.bad_move.is_none(), reading.main_line.nodes.len(), std::cmp::Reverse(reading.cut_lines))
    };
    let english = walk::read(tokens, setting, &Language::ENGLISH)?;
    // Another language must be shown by a letter that English lacks, or one slip could pass as Portuguese.
    let is_foreign = |token: &Token| {
        token.kind == Kind::Word
            && token.text.starts_with(|c: char| c.is_uppercase() && !"KQRBNO".contains(c))
    };
    if (english.bad_move.is_none() && english.cut_lines == 0) || !tokens.iter().any(is_foreign) {
        return Ok(english);
    }
    let first_slip = english.bad_move.as_ref().map(|error| error.at.clone()).unwrap_or_default();
    let (mut best, mut language, mut rival) = (english, None, None);
    for other in Language::OTHERS.iter().take_while(|_| !(reader.should_stop)()) {
        let reading = walk::read(tokens, setting, other)?;
        if merit(&reading) > merit(&best) {
            (best, language, rival) = (reading, Some(other.name), None);
        } else if merit(&reading) == merit(&best) && !reading.main_line.has_moves_of(&best.main_line) {
            rival = rival.or(Some(other.name));
        }
    }
    if let Some((first, second)) = language.zip(rival).filter(|_| best.bad_move.is_none()) {
        return Err(PgnError { at: first_slip, ..Fault::AmbiguousLanguage(first, second).into() });
    }
    let translated =
        |name| Warning::new("piece_letters_translated", format!("the piece letters were read as {name}"));
    best.warnings.extend(language.map(translated));
    Ok(best)
}

/// Gives the `Result` tag its standard spelling, and takes it from the moves where it says nothing.
fn settle_result(tokens: &[Token], game: &mut PgnGame) {
    if let Some(tag) = game.tags.get_mut("Result")
        && let Some(standard) = standard_result(tag)
    {
        *tag = standard.to_owned();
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
