//! Takes an earlier Kibitz review out of a game, so that a new one does not double it.

use shakmaty::Chess;

use super::{CREDIT, CREDIT_TAGS, VERDICTS, say, was_best};
use crate::{
    chess::pgn::{Node, PgnGame, Variation, advance},
    coach::Language,
};

/// The game without the scores, verdicts and lines that Kibitz wrote, in any language. What people added stays.
pub fn without_earlier_review(mut pgn: PgnGame) -> PgnGame {
    if CREDIT_TAGS.into_iter().filter_map(|tag| pgn.tag(tag)).any(|name| name.starts_with(CREDIT)) {
        clean_line(&mut pgn.main_line, pgn.start.clone());
    }
    pgn
}

fn clean_line(line: &mut Variation, mut position: Chess) {
    for node in &mut line.nodes {
        let is_only_a_score = |comment: &String| {
            comment
                .trim()
                .strip_prefix("[%eval")
                .is_some_and(|rest| rest.find(']') == Some(rest.len().saturating_sub(1)))
        };
        if node.comments.first().is_some_and(is_only_a_score) {
            node.comments.remove(0);
        }
        node.variations.retain(|own| !is_refutation(own));
        remove_verdict(node, &position);
        node.variations.iter_mut().for_each(|own| clean_line(own, position.clone()));
        position = advance(position, node.played);
    }
}

/// Whether nobody has written in the line's moves.
fn is_bare(line: &Variation) -> bool {
    line.nodes
        .iter()
        .all(|node| node.comments.is_empty() && node.nags.is_empty() && node.variations.is_empty())
}

fn is_refutation(line: &Variation) -> bool {
    let is_heading = |comment: &str| {
        Language::ALL.into_iter().any(|language| say("refutation", language) == one_line(comment))
    };
    matches!(&line.comments[..], [comment] if is_heading(comment)) && is_bare(line)
}

/// A PGN writer wraps comments.
fn one_line(comment: &str) -> String {
    comment.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A verdict runs from its word to the sentence that names the first move of the better line.
fn remove_verdict(node: &mut Node, position: &Chess) -> Option<()> {
    let (line, comment, rest, glyph) = (0..node.variations.len()).rev().find_map(|line| {
        let best = node.variations[line].nodes.first()?.played?;
        node.comments.iter().enumerate().rev().find_map(|(comment, text)| {
            let text = one_line(text);
            Language::ALL.into_iter().find_map(|language| {
                let (before, after) = text.rsplit_once(&was_best(position, best, language))?;
                let starts = VERDICTS
                    .into_iter()
                    .filter_map(|(id, glyph)| Some((before.find(&say(id, language))?, glyph)));
                let (start, glyph) = starts.min()?;
                Some((line, comment, one_line(&format!("{} {after}", &before[..start])), glyph))
            })
        })
    })?;
    node.comments.splice(comment..=comment, (!rest.is_empty()).then_some(rest));
    node.nags.retain(|&nag| Some(nag) != glyph);
    if is_bare(&node.variations[line]) && node.variations[line].comments.is_empty() {
        node.variations.remove(line);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::pgn::{Limits, read_one};

    fn cleaned(annotator: &str, movetext: &str) -> Variation {
        without_earlier_review(
            read_one(&format!("[Annotator \"{annotator}\"]\n\n{movetext}"), Limits::default(), false)
                .unwrap(),
        )
        .main_line
    }

    #[test]
    fn only_what_kibitz_wrote_is_taken_out() {
        let reviewed = "1. f3 $4 {[%eval -1.00]} {Mine.} {Grober Fehler. f3 ist\nschlecht. Am besten war Sf3. Ach!} \
            (1. d4 {Solid.}) (1. Nf3 d5) ({Widerlegung:} 1. f3 e5) e5 *";
        assert_eq!(
            cleaned("Kibitz 0.1.0", reviewed),
            cleaned("Me", "1. f3 {Mine.} {Ach!} (1. d4 {Solid.}) e5 *")
        );
        assert_eq!(cleaned("Me", reviewed).nodes[0].variations.len(), 3);
    }
}
