//! One side's story of a game. It is told from the stored review, and says nothing that the review does not show.

mod moments;

use fluent_bundle::FluentArgs;

use self::moments::standing;
use super::{
    comment::praise,
    diagnosis::Diagnosis,
    types::{ReviewedGame, ReviewedMove, Story, StoryPoint, StoryPointKind},
};
use crate::{
    chess::{Outcome, Side},
    coach::{
        Language, Phase,
        reason::{Concept, Motif, ReasonKind, SentenceStart, Theme},
        wording::STORY_TEXTS,
    },
};

/// The opening is judged at this ply at the latest, and only if it lasted for the least.
const LAST_OPENING_PLY: usize = 20;
const LEAST_OPENING_PLIES: usize = 8;

pub fn tell(game: &ReviewedGame, side: Side, language: Language) -> Story {
    let teller = Teller { game, side, language };
    let turning_point = moments::turning_point(game);
    let plies = |points: &[StoryPoint]| Vec::from_iter(points.iter().map(|point| point.ply));

    let mut errors = Vec::from_iter(turning_point.map(|m| teller.error(StoryPointKind::TurningPoint, m)));
    let missed_chance = moments::missed_chance(game, side, &plies(&errors));
    errors.extend(missed_chance.map(|m| teller.error(StoryPointKind::MissedChance, m)));
    let swings = moments::swings(game, side, &plies(&errors));
    errors.extend(swings.into_iter().map(|m| teller.error(StoryPointKind::Swing, m)));
    let told = plies(&errors);

    let mut points = Vec::from_iter(teller.opening(turning_point));
    points.extend(errors);
    points.extend(teller.slipped_away().filter(|_| turning_point.is_none()));
    points.extend(teller.best_move(&told));
    points.extend(teller.ending());
    points.sort_by_key(|point| point.ply);
    points.extend(teller.takeaway(turning_point, &told));
    Story { text: Vec::from_iter(points.iter().map(|point| point.text.as_str())).join(" "), points }
}

struct Teller<'a> {
    game: &'a ReviewedGame,
    side: Side,
    language: Language,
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

    /// What the move changed, and why. The player's own errors also get the better move.
    fn error(&self, kind: StoryPointKind, m: &ReviewedMove) -> StoryPoint {
        let is_own = m.side == self.side;
        let [before, after] =
            <[f64; 2]>::from(m.chances()).map(|own| self.stood(if is_own { own } else { 100.0 - own }));
        let id = match (kind, is_own) {
            (StoryPointKind::MissedChance, _) => "missed-chance",
            (StoryPointKind::Swing, true) => "swing-own",
            (StoryPointKind::Swing, false) => "swing-opponent",
            (_, true) => "turning-point-own",
            (_, false) => "turning-point-opponent",
        };
        let sentence = self.say(id, &[("move", &self.name(m)), ("before", &before), ("after", &after)]);
        let sure = moments::with_sure_reasons(m);
        let why = if is_own { sure.comment_in(self.language) } else { sure.reason.map(|reason| reason.text) };
        Self::point(kind, m, sentence, why)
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

    /// `told` has the plies of the errors that the story explains.
    fn best_move(&self, told: &[usize]) -> Option<StoryPoint> {
        let m = moments::best_move(self.game, self.side)?;
        let error = self.game.moves.iter().find(|error| error.ply + 1 == m.ply && told.contains(&error.ply));
        let is_explained =
            error.and_then(|error| moments::with_sure_reasons(error).reason).is_some_and(|reason| {
                reason.kind == ReasonKind::Allowed && reason.line.uci.first() == Some(&m.uci)
            });
        let detail = praise(m, SentenceStart::Own, self.language)
            .or_else(|| moments::proved_idea(m)?.summary(SentenceStart::Own, self.language))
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
    fn takeaway(&self, turning_point: Option<&ReviewedMove>, told: &[usize]) -> Option<StoryPoint> {
        let last = self.game.moves.last()?;
        let advice = |topic: &str| self.say("advice", &[("name", topic)]);
        let point = |m: &ReviewedMove, text| Some(Self::point(StoryPointKind::Takeaway, m, text, None));
        if self.game.flagged_side() == Some(self.side) && last.win_percent_of(self.side) >= moments::RECOVERED
        {
            return point(
                last,
                self.say("takeaway", &[("advice", &advice(Diagnosis::TimeTrouble.as_ref()))]),
            );
        }
        let Some(m) = moments::most_instructive(self.game, self.side, turning_point.map(|m| m.ply), told)
        else {
            let is_earned =
                self.own_moves().count() >= LEAST_OPENING_PLIES && moments::is_clean(self.game, self.side);
            return point(self.own_moves().last().filter(|_| is_earned)?, self.say("takeaway-clean", &[]));
        };
        let m = &moments::with_sure_reasons(m);
        let mut text = lesson(m).map_or_else(|| self.say("replay", &[]), advice);
        if let Some(comment) = m.comment_in(self.language).filter(|_| !told.contains(&m.ply)) {
            text = format!("{comment} {text}");
        }
        point(m, self.say("takeaway-move", &[("move", &self.name(m)), ("advice", &text)]))
    }
}

/// The name of the advice that fits an error, where its cause is sure.
fn lesson(m: &ReviewedMove) -> Option<&str> {
    let has = |diagnosis| m.diagnosis.contains(&diagnosis);
    // Time would have helped only if the player could have found better.
    if let Some(clock) = m.diagnosis.iter().find(|diagnosis| diagnosis.needs_clocks() && has(Diagnosis::Slip))
    {
        return Some(clock.as_ref());
    }
    let Some(reason) =
        m.weakness().filter(|it| matches!(it.theme, Theme::Material | Theme::Mate | Theme::Draw))
    else {
        let board = m.fen_before.split(' ').next()?;
        return (!board.contains(['N', 'B', 'R', 'Q', 'n', 'b', 'r', 'q'])).then_some("pawn_ending");
    };
    let motif = reason.motifs.iter().find(|&&motif| motif == Motif::IgnoredThreat).or(reason.motifs.first());
    Some(match (reason.kind, reason.theme, motif) {
        (_, Theme::Draw, _) => "draw",
        _ if reason.concept == Some(Concept::Defence) => Motif::IgnoredThreat.as_ref(),
        (ReasonKind::Missed, ..) => "missed",
        (_, _, Some(motif)) if *motif != Motif::Mate => motif.as_ref(),
        (_, Theme::Mate, _) => "mate",
        _ => "material",
    })
}
