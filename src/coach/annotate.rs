//! Writes a review into the student's own PGN, keeping everything that was theirs.

use shakmaty::{Chess, Move};

use super::{
    Language,
    earlier_review::without_earlier_review,
    pgn_marks::{CREDIT, CREDIT_TAGS, PRAISE, VERDICTS, best_command, say},
    review::{Label, ReviewedGame, ReviewedMove},
};
use crate::chess::pgn::{Node, PgnGame, Variation, advance};

const LINE_PLIES: usize = 8;
/// Glyphs from `!` to `?!`, of which a move has one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;
pub fn annotate_in(pgn: PgnGame, review: &ReviewedGame, language: Language) -> PgnGame {
    let mut pgn = without_earlier_review(pgn);
    if let Some(opening) = &review.opening {
        pgn.tags.entry("ECO".to_owned()).or_insert_with(|| opening.eco.clone());
        pgn.tags.entry("Opening".to_owned()).or_insert_with(|| opening.name.clone());
    }
    if let Some(tag) =
        CREDIT_TAGS.into_iter().find(|tag| pgn.tag(tag).is_none_or(|name| name.starts_with(CREDIT)))
    {
        pgn.tags.insert(tag.to_owned(), format!("{CREDIT} {}", review.engine.version));
    }
    annotate_line(&mut pgn.main_line, &review.moves, pgn.start.clone(), language);
    pgn
}

fn annotate_line(line: &mut Variation, moves: &[ReviewedMove], mut position: Chess, language: Language) {
    for (node, reviewed) in line.nodes.iter_mut().zip(moves) {
        let reviewable = node
            .variations
            .iter_mut()
            .filter(|own| own.nodes.first().is_some_and(|first| first.played.is_some()));
        for (own, moves) in reviewable.zip(&reviewed.variations) {
            annotate_line(own, moves, position.clone(), language);
        }
        annotate_move(node, reviewed, &position, language);
        position = advance(position, node.played);
    }
}

fn annotate_move(node: &mut Node, reviewed: &ReviewedMove, position: &Chess, language: Language) {
    let verdict = match reviewed.label {
        Label::Inaccuracy => Some(VERDICTS[0]),
        Label::Mistake => Some(VERDICTS[1]),
        Label::Blunder => Some(VERDICTS[2]),
        _ => (!reviewed.flags.is_empty()).then_some(VERDICTS[3]),
    };
    let glyph = match reviewed.label {
        Label::Brilliant => Some(3),
        Label::Great => Some(1),
        _ => verdict.and_then(|(_, glyph)| glyph),
    };
    if !node.nags.iter().any(|nag| MOVE_GLYPHS.contains(nag)) {
        node.nags.splice(..0, glyph);
    }
    // Programs read one [%eval] a move, so the upload's own stays as plain text.
    for comment in &mut node.comments {
        *comment = comment.replace("[%eval", "[earlier eval");
    }
    node.comments.splice(..0, reviewed.score.map(|score| format!("[%eval {score}]")));
    let better = reviewed.best.moves(position);
    let best = if verdict.is_some() { better.first().copied() } else { node.played };
    let Some((comment, best)) = reviewed.comment_in(language).zip(best) else { return };
    let word = say(verdict.map_or(PRAISE, |(id, _)| id), language);
    node.comments.push(format!("{word} {comment} {}", best_command(position, best)));
    if verdict.is_none() {
        return;
    }
    let better = Variation::from_moves(better.into_iter().take(LINE_PLIES));
    if !node
        .variations
        .iter()
        .any(|own| own.nodes.iter().map(|node| node.played).eq(better.nodes.iter().map(|node| node.played)))
    {
        node.variations.push(better);
    }
    node.variations.extend(refutation(node.played, reviewed, position, language));
}

/// The move again with its punishment, so that it stands beside the verdict however the game went on.
fn refutation(
    played: Option<Move>,
    reviewed: &ReviewedMove,
    position: &Chess,
    language: Language,
) -> Option<Variation> {
    let replies = reviewed.refutation.as_ref()?.moves(&advance(position.clone(), played));
    let line = Variation::from_moves(played.into_iter().chain(replies).take(LINE_PLIES));
    (line.nodes.len() > 1).then(|| Variation { comments: vec![say("refutation", language)], ..line })
}
