//! Writes a review into the student's own PGN, keeping everything that was there.

use shakmaty::{Chess, Position};

use super::review::{Label, ReviewedGame, ReviewedMove};
use crate::chess::{
    Line,
    pgn::{Node, PgnGame, Variation},
};

const LINE_PLIES: usize = 8;
/// Glyphs from `!` to `?!`, of which a move has one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

pub fn without_earlier_review(pgn: PgnGame) -> PgnGame {
    pgn
}

pub fn annotate_in(pgn: PgnGame, review: &ReviewedGame, _language: super::Language) -> PgnGame {
    annotate(pgn, review)
}

pub fn annotate(mut pgn: PgnGame, review: &ReviewedGame) -> PgnGame {
    let mut tag = |name: &str, value: String| _ = pgn.tags.entry(name.to_owned()).or_insert(value);
    if let Some(opening) = &review.opening {
        tag("ECO", opening.eco.clone());
        tag("Opening", opening.name.clone());
    }
    tag("Annotator", format!("Kibitz {}", review.engine.version));
    let mut position = pgn.start.clone();
    for (node, reviewed) in pgn.main_line.nodes.iter_mut().zip(&review.moves) {
        annotate_move(node, reviewed, &position);
        node.played.into_iter().for_each(|m| position.play_unchecked(m));
    }
    pgn
}

fn annotate_move(node: &mut Node, reviewed: &ReviewedMove, position: &Chess) {
    let (glyph, verdict) = match reviewed.label {
        Label::Brilliant => (3, None),
        Label::Great => (1, None),
        Label::Inaccuracy => (6, Some("Inaccuracy")),
        Label::Mistake => (2, Some("Mistake")),
        Label::Blunder => (4, Some("Blunder")),
        _ => (0, None),
    };
    if glyph != 0 && !node.nags.iter().any(|nag| MOVE_GLYPHS.contains(nag)) {
        node.nags.insert(0, glyph);
    }
    // Programs read one [%eval] a move, so an earlier one stays as plain text.
    for comment in &mut node.comments {
        *comment = comment.replace("[%eval", "[earlier eval");
    }
    node.comments.splice(..0, reviewed.score.map(|score| format!("[%eval {score}]")));
    let Some((verdict, best)) = verdict.zip(reviewed.best.san.first()) else { return };
    let reason = reviewed.reason.as_ref().map_or(String::new(), |reason| format!(" {}", reason.text));
    node.comments.push(format!("{verdict}.{reason} {best} was best."));
    let better = better_line(&reviewed.best, position);
    if !node
        .variations
        .iter()
        .any(|own| own.nodes.iter().map(|node| node.played).eq(better.nodes.iter().map(|node| node.played)))
    {
        node.variations.push(better);
    }
}

fn better_line(line: &Line, position: &Chess) -> Variation {
    Variation::from_moves(line.moves(position).into_iter().take(LINE_PLIES))
}
