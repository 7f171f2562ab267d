//! Takes an earlier Kibitz review out of a game, so that a new one does not double it.

use fluent_bundle::FluentArgs;
use shakmaty::{Chess, Move};

use super::pgn_marks::{CREDIT, CREDIT_TAGS, PRAISE, VERDICTS, best_command, say};
use crate::{
    chess::{
        notation,
        pgn::{Node, PgnGame, Variation, advance},
    },
    coach::{Language, wording::TEXTS},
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

/// How a comment ends in the files that earlier releases wrote.
fn was_best(position: &Chess, best: Move, language: Language) -> String {
    let san = language.san(&notation::san(position, best));
    TEXTS.say(language, "was_best", &FluentArgs::from_iter([("move", san)]))
}

/// What is left of `text` without our comment that names `best`, and that comment's glyph.
fn without_verdict(text: &str, position: &Chess, best: Move) -> Option<(String, Option<u8>)> {
    let text = one_line(text);
    Language::ALL.into_iter().find_map(|language| {
        let ends = [best_command(position, best), was_best(position, best, language)];
        let (before, after) = ends.iter().find_map(|end| text.rsplit_once(end))?;
        let words = VERDICTS.into_iter().chain([(PRAISE, None)]);
        let (start, glyph) =
            words.filter_map(|(id, glyph)| Some((before.find(&say(id, language))?, glyph))).min()?;
        Some((one_line(&format!("{} {after}", &before[..start])), glyph))
    })
}

/// Our comment runs from its first word to the name of the best move, which starts a side line or is the move itself.
fn remove_verdict(node: &mut Node, position: &Chess) -> Option<()> {
    let lines = node.variations.iter().enumerate().rev();
    let bests = lines.map(|(index, line)| (Some(index), line.nodes.first().and_then(|first| first.played)));
    let (line, comment, (rest, glyph)) = bests.chain([(None, node.played)]).find_map(|(line, best)| {
        let mut comments = node.comments.iter().enumerate().rev();
        comments.find_map(|(comment, text)| Some((line, comment, without_verdict(text, position, best?)?)))
    })?;
    node.comments.splice(comment..=comment, (!rest.is_empty()).then_some(rest));
    node.nags.retain(|&nag| Some(nag) != glyph);
    let line =
        line.filter(|&line| is_bare(&node.variations[line]) && node.variations[line].comments.is_empty())?;
    node.variations.remove(line);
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
        let praised = "1. f3 {Mistake. Better was e4. [%best\ne2e4]} (1. e4) e5 {Yes. Good move. It is rare. [%best e7e5] Oh!} *";
        assert_eq!(cleaned("Kibitz 0.1.0", praised), cleaned("Me", "1. f3 e5 {Yes. Oh!} *"));
        assert_eq!(cleaned("Me", reviewed).nodes[0].variations.len(), 3);
    }
}
