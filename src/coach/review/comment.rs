//! The paragraph that a coach would write on a move. It is made from the stored review, in any language.

use std::ops::Range;

use fluent_bundle::FluentArgs;

use super::types::{LOST, Label, ReviewedMove};
use crate::{
    chess::{Line, Score},
    coach::{
        Language,
        reason::{Certainty, Reason, ReasonKind, SentenceStart},
        wording::TEXTS,
    },
};

/// A good move is praised if players of that rating play any good one less often than this.
pub(super) const RARELY_FOUND: f64 = 0.25;
/// The win percents from which a side is slightly better, clearly better, and winning.
pub(super) const STANDINGS: [(f64, &str); 3] =
    [(80.0, "winning"), (64.0, "better"), (55.0, "slightly-better")];
/// Outside these win percents a move can drop a piece and still count as good, so only the engine's is recommended.
const UNDECIDED: Range<f64> = LOST..100.0 - LOST;

/// What is known of a bad move.
pub struct BadMove<'a> {
    /// In SAN.
    pub played: &'a str,
    pub reasons: &'a [Reason],
    pub refutation: Option<&'a Line>,
}

impl BadMove<'_> {
    /// The first reason. Without one, only what is sure: the reply, and who then stands better.
    pub fn what_went_wrong(&self, language: Language) -> Option<String> {
        let reason = self.reasons.first().map(|reason| reason.clone().worded(language).text);
        reason.or_else(|| self.outlook(language))
    }

    fn outlook(&self, language: Language) -> Option<String> {
        self.say_outlook("both", language)
    }

    /// The same as the outlook, after a sentence that has named the move.
    pub(super) fn best_reply(&self, language: Language) -> Option<String> {
        self.say_outlook("reply", language)
    }

    fn say_outlook(&self, start: &str, language: Language) -> Option<String> {
        let refutation = self.refutation?;
        let whites = refutation.score.map(Score::win_percent)?;
        let standing = STANDINGS.into_iter().find(|(least, _)| whites.max(100.0 - whites) >= *least);
        let side = FluentArgs::from_iter([("side", if whites >= 50.0 { "white" } else { "black" })]);
        let mut args = FluentArgs::from_iter([
            ("start", start.to_owned()),
            ("played", language.san(self.played)),
            ("reply", language.san(refutation.san.first()?)),
            ("standing", standing.map_or("level", |(_, name)| name).to_owned()),
        ]);
        TEXTS
            .forms(language, "side", &side)
            .into_iter()
            .for_each(|(form, text)| args.set(format!("leader-{form}"), text));
        Some(TEXTS.say(language, "outlook", &args))
    }
}

impl ReviewedMove {
    /// `None` for a move that needs no word.
    pub fn comment_in(&self, language: Language) -> Option<String> {
        let is_criticised = self.label.is_fault() || !self.reasons.is_empty();
        if is_criticised {
            Some(criticism(self, language))
        } else {
            praise(self, SentenceStart::Found, language)
        }
    }
}

fn criticism(m: &ReviewedMove, language: Language) -> String {
    let bad = BadMove { played: &m.san, reasons: &m.reasons, refutation: m.refutation.as_ref() };
    let was_missed = m.reasons.first().is_some_and(|first| first.kind == ReasonKind::Missed);
    let names_the_better_move = m.reasons.first().is_some_and(Reason::names_the_better_move);
    // A missed move is the better move, so what remains to be said is what the played one leads to.
    let second = match m.reasons.iter().find(|reason| reason.kind == ReasonKind::Allowed) {
        Some(allowed) if was_missed => allowed.summary(SentenceStart::Allowed, language),
        None if was_missed => bad.outlook(language),
        _ if names_the_better_move => None,
        _ => better_move(m, language),
    };
    [bad.what_went_wrong(language), second].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// With its purpose, where that is proved or was ranked as a reason. Else it is the one that this player might find.
pub(super) fn better_move(m: &ReviewedMove, language: Language) -> Option<String> {
    let missed = m.reasons.iter().find(|reason| reason.kind == ReasonKind::Missed);
    // What the best move wins is no news beside a capture, which may win the same.
    let idea = m.idea.as_ref().filter(|idea| idea.certainty == Certainty::Proved && !m.san.contains('x'));
    let purpose = missed.or(idea);
    let natural = m.human.as_ref().and_then(|human| human.natural_move.as_ref()).map(|natural| &natural.san);
    let natural = natural.filter(|_| UNDECIDED.contains(&m.chances().0));
    let plain = || {
        let better = natural.or(m.best.san.first()).filter(|&better| *better != m.san)?;
        Some(TEXTS.say(language, "was_better", &FluentArgs::from_iter([("move", language.san(better))])))
    };
    purpose.and_then(|purpose| purpose.summary(SentenceStart::Better, language)).or_else(plain)
}

pub(super) fn praise(m: &ReviewedMove, start: SentenceStart, language: Language) -> Option<String> {
    let is_rare = m.human.as_ref().is_some_and(|human| human.good_move_probability < RARELY_FOUND);
    let own_chances = m.chances().1;
    let why = match m.label {
        Label::Best | Label::Great | Label::Brilliant if is_rare && own_chances >= 25.0 => "rarely_found",
        Label::Great => "only_move",
        Label::Brilliant => "sound_sacrifice",
        _ => return None,
    };
    let is_this_move = m.best.san.first() == Some(&m.san);
    let idea = m.idea.as_ref().filter(|_| is_this_move).and_then(|idea| idea.summary(start, language));
    // That few find a move says nothing by itself.
    let what = idea.or_else(|| (m.label != Label::Best).then(String::new))?;
    let why = TEXTS.say(language, why, &FluentArgs::from_iter([("move", language.san(&m.san))]));
    Some(format!("{what} {why}").trim_start().to_owned())
}
