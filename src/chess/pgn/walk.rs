//! Plays a game's movetext on a board, in one language.

use std::slice;

use shakmaty::{Bitboard, Chess, Color, KnownOutcome, Position, Role, Square};

use super::{
    Fault, Limits, Node, PgnError, Variation,
    tidy::{tidy_comment, warn_of_stray, warn_once},
    token::{Kind, Token},
    write::advance,
};
use crate::chess::{
    Warning,
    notation::{Language, MoveError, parse_move_in},
};

/// Side lines whose slips get a warning each. The others are only counted.
const MAX_CUT_WARNINGS: usize = 10;
pub const NUMBER_MISMATCH: &str = "move_number_mismatch";

/// What a game's movetext is read against.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub start: &'a Chess,
    pub result: Option<KnownOutcome>,
    pub limits: Limits,
}

/// A game's movetext, as one language reads it.
pub struct Reading {
    /// What could not be played stays in it as a comment.
    pub main_line: Variation,
    pub warnings: Vec<Warning>,
    /// Side lines that end at a slip.
    pub cut_lines: usize,
    /// The bad move at which the main line ends.
    pub bad_move: Option<PgnError>,
}

/// Fails only at a limit, which no other language would change.
pub fn read(tokens: &[Token], setting: Setting, language: &Language) -> Result<Reading, PgnError> {
    let mut walk = Walk {
        tokens: tokens.iter(),
        language,
        setting,
        warnings: Vec::new(),
        cut_lines: 0,
        bad_move: None,
        side_plies: 0,
        numbering: None,
    };
    let main_line = walk.variation(setting.start.clone(), true)?;
    let Walk { mut warnings, cut_lines, bad_move, .. } = walk;
    if cut_lines > MAX_CUT_WARNINGS {
        let detail = format!("{} more side lines were cut short at a slip", cut_lines - MAX_CUT_WARNINGS);
        warnings.push(Warning::new("variation_cut", detail));
    }
    Ok(Reading { main_line, warnings, cut_lines, bad_move })
}

struct Walk<'a> {
    tokens: slice::Iter<'a, Token<'a>>,
    language: &'a Language,
    setting: Setting<'a>,
    warnings: Vec<Warning>,
    cut_lines: usize,
    bad_move: Option<PgnError>,
    side_plies: usize,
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
                Kind::Close if !is_main => break,
                Kind::Close | Kind::StrayCloser => warn_of_stray(&mut self.warnings, token),
                Kind::Open => self.side_line(token, &before, &mut line)?,
                Kind::Comment(text) => {
                    if text.contains('{') && token.text.starts_with('{') {
                        let detail = format!(
                            "the comment at line {} holds a {{; any moves before it were read as text",
                            token.line
                        );
                        warn_once(&mut self.warnings, "brace_in_comment", detail);
                    }
                    line.add_comment(tidy_comment(text));
                }
                Kind::Nag(0) | Kind::Result(_) => {}
                Kind::Nag(glyph) => {
                    line.nodes.last_mut().map_or(&mut early_nags, |node| &mut node.nags).push(glyph)
                }
                Kind::Number(number) if is_main => self.check_number(number, &position, token),
                Kind::Number(_) => {}
                _ => {
                    self.side_plies += usize::from(!is_main);
                    let Limits { plies, side_plies, .. } = self.setting.limits;
                    if line.nodes.len() >= plies {
                        return Err(move_fault(Fault::TooLong(plies), token, &position));
                    } else if self.side_plies > side_plies {
                        return Err(move_fault(Fault::TooManySidePlies(side_plies), token, &position));
                    }
                    let played = match parse_move_in(&position, token.text, self.language) {
                        Ok(m) => Some(m),
                        Err(MoveError::Null) if !is_main && !position.is_check() => None,
                        Err(error) => {
                            let error = move_fault(Fault::Move(error), token, &position);
                            line.add_comment(self.end_at_slip(token, error, &position, is_main));
                            break;
                        }
                    };
                    line.nodes.push(Node {
                        played,
                        nags: std::mem::take(&mut early_nags),
                        ..Node::default()
                    });
                    before = position.clone();
                    position = advance(position, played);
                }
            }
        }
        line.nodes.shrink_to_fit();
        Ok(line)
    }

    fn side_line(&mut self, open: &Token, before: &Chess, line: &mut Variation) -> Result<(), PgnError> {
        let Some(node) = line.nodes.last_mut() else {
            self.warn_of_cut(&PgnError::at_token(Fault::VariationWithoutMove, open, "("));
            line.add_comment(self.rest_as_text("", false));
            return Ok(());
        };
        let side_line = self.variation(before.clone(), false)?;
        if side_line.nodes.is_empty() {
            node.comments.extend(side_line.comments);
        } else {
            node.variations.push(side_line);
        }
        Ok(())
    }

    /// Reports a move that cannot be played, and returns the rest of its line as text.
    fn end_at_slip(&mut self, slip: &Token, error: PgnError, position: &Chess, is_main: bool) -> String {
        if !is_main {
            self.warn_of_cut(&error);
        } else if self.signals_result(slip, position) {
            let detail = format!(
                "{} at line {} is no move: an electronic board records the kings that are set in the centre to show the result",
                slip.text, slip.line
            );
            self.warnings.push(Warning::new("board_signal_ignored", detail));
        } else {
            self.bad_move = Some(error);
        }
        self.rest_as_text(slip.text, is_main)
    }

    fn warn_of_cut(&mut self, error: &PgnError) {
        self.cut_lines += 1;
        if self.cut_lines <= MAX_CUT_WARNINGS {
            let detail = format!("{error}; the rest of that side line was kept as a comment");
            self.warnings.push(Warning::new("variation_cut", detail));
        }
    }

    /// Whether the game ends with one or two kings put in the centre: on light squares if White won, on dark if Black did.
    fn signals_result(&self, first: &Token, position: &Chess) -> bool {
        let Some(result) = self.setting.result.or(position.outcome().known()) else { return false };
        let is_signal = |token: &Token| {
            let Some((Role::King, rest)) = self.language.split_role(token.text) else { return false };
            let square = rest.trim_matches(['x', '+', '#']).parse::<Square>();
            square.is_ok_and(|square| {
                Bitboard::CENTER.contains(square)
                    && result.winner().is_none_or(|winner| winner == Color::from_white(square.is_light()))
            })
        };
        let mut later = self.tokens.clone().filter(|token| token.kind == Kind::Word);
        is_signal(first) && later.next().is_none_or(is_signal) && later.next().is_none()
    }

    /// Takes the tokens up to the end of the line.
    fn rest_as_text(&mut self, first: &str, is_main: bool) -> String {
        let (mut text, mut depth) = (first.to_owned(), 0_usize);
        for token in self.tokens.by_ref() {
            match token.kind {
                Kind::Close if depth == 0 && !is_main => break,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Open => depth += 1,
                _ => {}
            }
            match token.kind {
                // A command there would be taken for the last good move's own.
                Kind::Comment(comment) => text.extend([" (", &comment.replace("[%", "["), ")"]),
                Kind::Number(_) => text.extend([" ", token.text, "."]),
                Kind::Result(_) => {}
                _ => text.extend([" ", token.text]),
            }
        }
        tidy_comment(&text)
    }

    /// A jump in the numbering often means that a pair of moves is missing.
    fn check_number(&mut self, written: u32, position: &Chess, token: &Token) {
        let gap = i64::from(written) - i64::from(position.fullmoves().get());
        let expected_gap = *self.numbering.get_or_insert(gap);
        if gap != expected_gap {
            let expected = i64::from(position.fullmoves().get()) + expected_gap;
            let detail = format!("line {} has move number {written} where {expected} was due", token.line);
            warn_once(&mut self.warnings, NUMBER_MISMATCH, detail);
        }
    }
}

fn move_fault(fault: Fault, token: &Token, position: &Chess) -> PgnError {
    let mut error = PgnError::at_token(fault, token, token.text);
    error.at.move_number = Some(position.fullmoves().get());
    error.at.side = Some(position.turn().into());
    error
}
