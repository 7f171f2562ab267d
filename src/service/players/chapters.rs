//! Reading the chapters of an uploaded repertoire.

use std::fmt::Write;

use shakmaty::Color;

use crate::{
    chess::{
        Side, Warning,
        import::{GameFile, Import},
        notation::MoveError,
        pgn::{Fault, PgnError, PgnGame},
    },
    coach::players::repertoire::RepertoireBuilder,
    service::{Code, Error, JobContext, Limits, Result, reviews::read_upload},
};

/// Of the warnings about the file's form.
const MAX_WARNINGS: usize = 200;

pub(super) struct Chapters {
    side: Side,
    pub builder: RepertoireBuilder,
    pub warnings: Vec<Warning>,
    /// Every chapter, also those that were skipped.
    pub pgn: String,
    has_other_side: bool,
}

/// A chapter of text often has an empty board or a diagram that is no legal position, or a pass to hang its words on.
fn is_only_text(error: &PgnError) -> bool {
    matches!(error.fault, Fault::Fen(_) | Fault::Variant | Fault::Move(MoveError::Null))
        && error.unread.as_ref().is_some_and(|chapter| !chapter.has_moves())
}

impl Chapters {
    /// A chapter whose moves cannot be read refuses the whole file, since half a repertoire would replace a whole one.
    pub fn read(files: &[GameFile], side: Side, limits: &Limits, context: &JobContext) -> Result<Self> {
        let builder = RepertoireBuilder::new(Color::from(side));
        let mut chapters =
            Self { side, builder, warnings: Vec::new(), pgn: String::new(), has_other_side: false };
        let import = Import { should_stop: &|| context.checkpoint().is_err(), ..Import::new(limits.pgn()) };
        read_upload(files, import, limits.max_games, |number, chapter| {
            match chapter {
                Ok(chapter) => chapters.add(number, chapter)?,
                Err(error) if is_only_text(&error) => {
                    _ = writeln!(
                        chapters.pgn,
                        "{}",
                        error.unread.unwrap_or_default().to_pgn("This chapter has no moves.")
                    );
                    chapters.skip_text(number);
                }
                Err(error) => return Err(error.into()),
            }
            let most = limits.max_repertoire_positions;
            if chapters.builder.positions() > most {
                let detail = format!(
                    "a repertoire may hold at most {most} positions, and game {number} goes past that"
                );
                return Err(Error::new(Code::LimitExceeded, detail));
            }
            Ok(())
        })?;
        match (chapters.builder.positions(), chapters.has_other_side) {
            (0, false) => Err(Error::new(Code::NoGame, "the repertoire holds no move")),
            (0, true) => Err(Error::new(
                Code::NoGame,
                format!(
                    "the repertoire holds no move for {side}, because the Orientation tag of every chapter names the other \
                    side; turn the chapters' boards, or remove the tags"
                ),
            )),
            _ => Ok(chapters),
        }
    }

    fn add(&mut self, number: usize, mut chapter: PgnGame) -> Result<()> {
        _ = writeln!(self.pgn, "{chapter}");
        // This one is about the upload, so it must outlive a chapter that is skipped.
        self.warnings.extend(chapter.warnings.extract_if(.., |warning| warning.code == "file_ignored"));
        if chapter.main_line.nodes.is_empty() {
            self.skip_text(number);
            return Ok(());
        }
        let other_side = (!self.side).as_ref().to_owned();
        if chapter.header().known("Orientation").is_some_and(|side| side.eq_ignore_ascii_case(&other_side)) {
            self.has_other_side = true;
            let detail = format!(
                "its Orientation is {other_side}, so it is left out of the repertoire for {}",
                self.side
            );
            self.warn(number, Warning::new("chapter_for_other_side", detail));
            return Ok(());
        }
        // A game can spare a side line, but here the side lines are the content.
        if let Some(cut) = chapter.warnings.iter().find(|warning| warning.code == "variation_cut") {
            let cause = cut.detail.rsplit_once("; ").map_or(cut.detail.as_str(), |(cause, _)| cause);
            let detail = format!("game {number} has a side line that cannot be read: {cause}");
            return Err(Error::new(Code::InvalidPgn, detail));
        }
        self.builder.add(number, &chapter);
        chapter.warnings.into_iter().for_each(|warning| self.warn(number, warning));
        Ok(())
    }

    fn skip_text(&mut self, number: usize) {
        self.warn(number, Warning::new("chapter_without_moves", "it has no moves, and was skipped"));
    }

    fn warn(&mut self, number: usize, warning: Warning) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self
                .warnings
                .push(Warning { detail: format!("game {number}: {}", warning.detail), ..warning }),
            MAX_WARNINGS => {
                let detail = format!("only the file's first {MAX_WARNINGS} warnings are listed");
                self.warnings.push(Warning::new("more_warnings", detail));
            }
            _ => {}
        }
    }
}
