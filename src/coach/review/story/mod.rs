//! One side's story of a game. It is told from the stored review, and says nothing that the review does not show.

mod errors;
mod lesson;
mod moments;

use fluent_bundle::FluentArgs;

use self::moments::standing;
use super::{
    comment::{better_move, praise},
    types::{ReviewedGame, ReviewedMove, Story, StoryPoint, StoryPointKind},
};
use crate::{
    chess::{Outcome, Side},
    coach::{
        Language, Phase,
        reason::{Flag, MaterialLoss, Reason, ReasonKind, SentenceStart, Theme},
        wording::STORY_TEXTS,
    },
};

/// The opening is judged at this ply at the latest, and only if it lasted for the least.
const LAST_OPENING_PLY: usize = 20;
const LEAST_OPENING_PLIES: usize = 8;
/// A reason with a longer line is told without it.
const MOST_QUOTED_PLIES: usize = 5;

pub fn tell(game: &ReviewedGame, side: Side, language: Language) -> Story {
    let turning_point = moments::turning_point(game);
    let plies =
        |errors: &[(StoryPointKind, &ReviewedMove)]| Vec::from_iter(errors.iter().map(|(_, m)| m.ply));
    let mut errors = Vec::from_iter(turning_point.map(|m| (StoryPointKind::TurningPoint, m)));
    let missed_chance = moments::missed_chance(game, side, &plies(&errors));
    errors.extend(missed_chance.map(|m| (StoryPointKind::MissedChance, m)));
    let swings = moments::swings(game, side, &plies(&errors));
    errors.extend(swings.into_iter().map(|m| (StoryPointKind::Swing, m)));
    let heaviest_loss = moments::heaviest_loss(game, &plies(&errors));
    errors.extend(heaviest_loss.map(|m| (StoryPointKind::Swing, m)));
    let teller = Teller { game, side, language, told: plies(&errors) };

    let mut points = Vec::from_iter(teller.opening(turning_point));
    points.extend(teller.lost_lead());
    points.extend(errors.into_iter().map(|(kind, m)| teller.error(kind, m)));
    points.extend(teller.slipped_away().filter(|_| turning_point.is_none()));
    points.extend(teller.best_move());
    points.extend(teller.ending());
    points.sort_by_key(|point| point.ply);
    points.extend(teller.takeaway(turning_point));
    Story { text: Vec::from_iter(points.iter().map(|point| point.text.as_str())).join(" "), points }
}

struct Teller<'a> {
    game: &'a ReviewedGame,
    side: Side,
    language: Language,
    /// The plies of the errors that have a point of their own.
    told: Vec<usize>,
}

impl<'a> Teller<'a> {
    fn say(&self, id: &str, arguments: &[(&str, &str)]) -> String {
        STORY_TEXTS.say(self.language, id, &FluentArgs::from_iter(arguments.iter().copied()))
    }

    /// How this player stood, as the end of a sentence.
    fn stood(&self, win_percent: f64) -> String {
        self.say("stood", &[("standing", standing(win_percent))])
    }

    fn name(&self, m: &ReviewedMove) -> String {
        self.language.san(&m.numbered())
    }

    fn own_moves(&self) -> impl Iterator<Item = &'a ReviewedMove> + use<'a> {
        let side = self.side;
        self.game.moves.iter().filter(move |m| m.side == side)
    }

    fn point(kind: StoryPointKind, m: &ReviewedMove, sentence: String, detail: Option<String>) -> StoryPoint {
        StoryPoint {
            kind,
            ply: m.ply,
            text: detail
                .into_iter()
                .filter(|detail| !detail.is_empty())
                .fold(sentence, |text, detail| format!("{text} {detail}")),
        }
    }

    fn opening(&self, turning_point: Option<&ReviewedMove>) -> Option<StoryPoint> {
        let moves =
            self.game.moves.first().filter(|first| first.move_number == 1).map(|_| &self.game.moves)?;
        let family = self.game.opening.as_ref().and_then(|opening| opening.name.split(':').next());
        let say = |id: &str, arguments: &[(&str, &str)]| match family {
            Some(name) => self.say(&format!("{id}-named"), &[arguments, &[("name", name)]].concat()),
            None => self.say(id, arguments),
        };
        if let Some(m) = turning_point.filter(|m| m.phase == Phase::Opening && m.ply <= LAST_OPENING_PLY) {
            return Some(Self::point(StoryPointKind::Opening, m, say("opening-turned", &[]), None));
        }
        // The score just after an error may last for one ply only.
        let is_settled =
            |m: &&ReviewedMove| m.phase == Phase::Opening && m.outcome.is_none() && !m.label.is_serious();
        let last =
            moves.iter().take(LAST_OPENING_PLY).rfind(is_settled).filter(|m| m.ply >= LEAST_OPENING_PLIES)?;
        let arguments = [
            ("number", &*last.move_number.to_string()),
            ("stood", &self.stood(last.win_percent_of(self.side))),
        ];
        Some(Self::point(StoryPointKind::Opening, last, say("opening", &arguments), None))
    }

    /// What the move changed, and why.
    fn error(&self, kind: StoryPointKind, m: &ReviewedMove) -> StoryPoint {
        let is_own = m.side == self.side;
        let [before, after] =
            <[f64; 2]>::from(m.chances()).map(|own| self.stood(if is_own { own } else { 100.0 - own }));
        let id = match (kind, is_own) {
            (_, true) if before == after => "further-error-own",
            (_, false) if before == after => "further-error-opponent",
            (StoryPointKind::MissedChance, _) => "missed-chance",
            (StoryPointKind::Swing, true) => "swing-own",
            (StoryPointKind::Swing, false) => "swing-opponent",
            (_, true) => "turning-point-own",
            (_, false) => "turning-point-opponent",
        };
        let sentence = self.say(id, &[("move", &self.name(m)), ("before", &before), ("after", &after)]);
        Self::point(kind, m, sentence, Some(self.explain(m)))
    }

    /// Why the move was bad, what came of it, and for the player's own errors, the better move.
    fn explain(&self, m: &ReviewedMove) -> String {
        let (reason, language) = (errors::reason(self.game, m), self.language);
        let is_short = |it: &&Reason| it.theme == Theme::Mate || it.line.san.len() <= MOST_QUOTED_PLIES;
        let in_full = reason.as_ref().filter(is_short);
        // What the move missed does not say what it lost.
        let needs_sequel = in_full.is_none_or(|it| {
            it.theme != Theme::Mate && (it.kind == ReasonKind::Missed || !it.names_a_gain())
        });
        let loss = errors::material_lost(self.game, m)
            .filter(|loss| needs_sequel && (loss.pawns > 1 || reason.is_none()));
        let lost = loss.and_then(|loss| self.material_lost(m, &loss));
        let why = match (&reason, in_full) {
            (_, Some(reason)) => Some(reason.clone().worded(language).text),
            (Some(reason), None) => reason.brief(language).or_else(|| Some(reason.text.clone())),
            (None, _) => self.best_reply(m).filter(|_| lost.is_none()),
        };
        let needs_better = m.side == self.side && !reason.as_ref().is_some_and(Reason::names_the_better_move);
        let better = needs_better.then(|| better_move(&errors::with_sure_reasons(m), language)).flatten();
        let unpunished = reason.filter(|it| it.kind == ReasonKind::Allowed).and_then(|_| self.unpunished(m));
        Vec::from_iter([why, lost, better, unpunished].into_iter().flatten()).join(" ")
    }

    fn whose(&self, m: &ReviewedMove) -> &'static str {
        if m.side == self.side { "own" } else { "opponent" }
    }

    fn best_reply(&self, m: &ReviewedMove) -> Option<String> {
        Some(self.say("best-reply", &[("move", &self.language.san(m.refutation.as_ref()?.san.first()?))]))
    }

    fn material_lost(&self, m: &ReviewedMove, loss: &MaterialLoss) -> Option<String> {
        // What the error itself took is part of the count, so it is quoted too.
        let start = m.ply - usize::from(m.san.contains('x'));
        let (first, others) = self.game.moves[start..m.ply + loss.plies].split_first()?;
        let moves =
            self.language.san(&others.iter().fold(first.numbered(), |moves, m| format!("{moves} {}", m.san)));
        Some(self.say(
            "material-lost",
            &[("who", self.whose(m)), ("moves", &moves), ("lost", &loss.in_words(self.language))],
        ))
    }

    fn unpunished(&self, m: &ReviewedMove) -> Option<String> {
        let reply = errors::next(self.game, m).filter(|reply| !self.told.contains(&reply.ply))?;
        (errors::went_unpunished(self.game, m) || reply.flags.contains(&Flag::MissedMate))
            .then(|| self.say("unpunished", &[("who", self.whose(m)), ("move", &self.name(reply))]))
    }

    fn lost_lead(&self) -> Option<StoryPoint> {
        let (first, last) = moments::lost_lead(self.game)?;
        let arguments = [
            ("first", &*first.move_number.to_string()),
            ("last", &last.move_number.to_string()),
            ("stood", &self.stood(last.win_percent_of(self.side))),
        ];
        Some(Self::point(StoryPointKind::Swing, last, self.say("lost-lead", &arguments), None))
    }

    fn slipped_away(&self) -> Option<StoryPoint> {
        let m = moments::slipped_away(self.game)?;
        let arguments =
            [("number", &*m.move_number.to_string()), ("stood", &self.stood(m.win_percent_of(self.side)))];
        Some(Self::point(
            StoryPointKind::TurningPoint,
            m,
            self.say("turning-point-gradual", &arguments),
            None,
        ))
    }

    fn best_move(&self) -> Option<StoryPoint> {
        let m = moments::best_move(self.game, self.side)?;
        let error = errors::previous(self.game, m).filter(|error| self.told.contains(&error.ply));
        let is_explained = error.and_then(|error| errors::reason(self.game, error)).is_some_and(|reason| {
            reason.kind == ReasonKind::Allowed && reason.line.uci.first() == Some(&m.uci)
        });
        let idea = moments::proved_idea(m);
        let detail =
            praise(&ReviewedMove { idea: idea.cloned(), ..m.clone() }, SentenceStart::Own, self.language)
                .or_else(|| idea?.summary(SentenceStart::Own, self.language))
                .filter(|_| !is_explained);
        let id = match detail {
            // The detail names the move.
            Some(_) => "best-move-at",
            None if is_explained => "best-move-reply",
            None => "best-move",
        };
        let sentence = self.say(id, &[("move", &self.name(m)), ("number", &m.move_number.to_string())]);
        Some(Self::point(StoryPointKind::BestMove, m, sentence, detail))
    }

    fn ending(&self) -> Option<StoryPoint> {
        let last = self.game.moves.last()?;
        let result = match self.game.winner() {
            Some(Some(winner)) if winner == self.side => "won",
            Some(Some(_)) => "lost",
            Some(None) => "drawn",
            None => "open",
        };
        // How the player stood is worth saying only if the result does not show it.
        let is_expected = matches!(
            (result, standing(last.win_percent_of(self.side))),
            ("won", "winning") | ("lost", "losing")
        );
        let id = match (last.outcome, self.game.flagged_side()) {
            (Some(Outcome::Checkmate), _) if last.side == self.side => "ending-mated",
            (Some(Outcome::Checkmate), _) => "ending-was-mated",
            (Some(Outcome::Stalemate), _) => "ending-stalemate",
            (Some(_), _) => "ending-no-material",
            (None, Some(_)) => "ending-time",
            (None, None) if is_expected => "ending-expected",
            (None, None) => "ending",
        };
        let arguments = [
            ("result", result),
            ("move", &self.name(last)),
            ("stood", &self.stood(last.win_percent_of(self.side))),
        ];
        Some(Self::point(StoryPointKind::Ending, last, self.say(id, &arguments), None))
    }

    /// One thing to do differently.
    fn takeaway(&self, turning_point: Option<&ReviewedMove>) -> Option<StoryPoint> {
        let last = self.game.moves.last()?;
        let advice = |topic: &str| self.say("advice", &[("name", topic)]);
        let point = |m: &ReviewedMove, text| Some(Self::point(StoryPointKind::Takeaway, m, text, None));
        if let Some(topic) = lesson::of_the_result(self.game, self.side) {
            return point(last, self.say("takeaway", &[("advice", &advice(topic))]));
        }
        let decisive = turning_point.map(|m| m.ply);
        let is_clean =
            self.own_moves().count() >= LEAST_OPENING_PLIES && moments::is_clean(self.game, self.side);
        let own = moments::most_instructive(self.game, self.side, decisive, &self.told);
        if own.is_none() && is_clean {
            return point(self.own_moves().last()?, self.say("takeaway-clean", &[]));
        }
        // A player with nothing to mend can still learn from what beat the opponent.
        let m = own.or(turning_point.filter(|m| m.side != self.side))?;
        let topic = if own.is_some() {
            lesson::of_an_error(self.game, m)
        } else {
            lesson::of_an_opponents_error(self.game, m)
        };
        let mut text = topic.as_deref().map(advice).or_else(|| own.map(|_| self.say("replay", &[])))?;
        if !self.told.contains(&m.ply) {
            text = format!("{} {text}", self.explain(m));
        }
        let id = if own.is_some() { "takeaway-move" } else { "takeaway-opponent" };
        point(m, self.say(id, &[("move", &self.name(m)), ("advice", &text)]))
    }
}
