//! One side's story of a game. It is told from the stored review, and says nothing that the review does not show.

use fluent_bundle::FluentArgs;

use super::{
    comment::{STANDINGS, praise},
    diagnosis::Diagnosis,
    types::{Label, ReviewedGame, ReviewedMove, Story, StoryPoint, StoryPointKind},
};
use crate::{
    chess::{Outcome, Side},
    coach::{
        Language, Phase,
        reason::{Certainty, Motif, ReasonKind, SentenceStart, Theme},
        wording::STORY_TEXTS,
    },
};

/// The opening is judged at this ply at the latest, and only if it lasted for the least.
const LAST_OPENING_PLY: usize = 20;
const LEAST_OPENING_PLIES: usize = 8;
/// The win percent from which a side is clearly better. Its mirror is clearly worse.
const BETTER: f64 = STANDINGS[1].0;
const WORSE: f64 = 100.0 - BETTER;
/// A side with less has lost already, so its errors teach little.
const LOST: f64 = 100.0 - STANDINGS[0].0;
/// A best move is worth a word if peers find a good move less often than this.
const HARD_TO_FIND: f64 = 0.4;

pub fn tell(game: &ReviewedGame, side: Side, language: Language) -> Story {
    let teller = Teller { game, side, language };
    let turning_point = turning_point(game);
    let mut points: Vec<StoryPoint> = [
        teller.opening(turning_point),
        turning_point.map(|m| teller.turning_point(m)),
        teller.missed_chance(turning_point),
        teller.best_move(),
        teller.ending(),
    ]
    .into_iter()
    .flatten()
    .collect();
    points.sort_by_key(|point| (point.kind != StoryPointKind::Opening, point.ply));
    points.extend(teller.takeaway(turning_point, &points));
    Story { text: Vec::from_iter(points.iter().map(|point| point.text.as_str())).join(" "), points }
}

/// Such as `slightly-better` or `losing`, for the side that has this win percent.
fn standing(win_percent: f64) -> &'static str {
    let rank = STANDINGS.iter().position(|(least, _)| win_percent.max(100.0 - win_percent) >= *least);
    let names = if win_percent >= 50.0 {
        STANDINGS.map(|(_, name)| name)
    } else {
        ["losing", "worse", "slightly-worse"]
    };
    rank.map_or("level", |rank| names[rank])
}

/// The error that settled the game: the last one that gave away a playable position for good, or in a draw, the win.
fn turning_point(game: &ReviewedGame) -> Option<&ReviewedMove> {
    let last = game.moves.last()?;
    let loser = [Side::White, Side::Black].into_iter().find(|&side| last.win_percent_of(side) <= WORSE);
    let mut errors = game.moves.iter().enumerate().filter(|(_, m)| m.label.is_serious());
    let found = match (loser, game.winner()) {
        // The clock or an agreement decided it, and no move did.
        (Some(loser), Some(winner)) if winner != Some(!loser) => None,
        (Some(loser), _) => {
            let recovers =
                |index: usize| game.moves[index..].iter().any(|later| later.win_percent_of(loser) > 45.0);
            errors.find(|&(index, m)| {
                m.side == loser && m.chances().0 > LOST && m.chances().1 <= WORSE && !recovers(index)
            })
        }
        (None, Some(None)) => {
            errors.rfind(|(_, m)| m.chances().0 >= STANDINGS[0].0 && m.chances().1 < BETTER)
        }
        (None, _) => None,
    };
    found.map(|(_, m)| m).filter(|m| standing(m.chances().0) != standing(m.chances().1))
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
            text: detail.into_iter().fold(sentence, |text, detail| format!("{text} {detail}")),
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

    fn turning_point(&self, m: &ReviewedMove) -> StoryPoint {
        let is_own = m.side == self.side;
        let [before, after] =
            <[f64; 2]>::from(m.chances()).map(|own| self.stood(if is_own { own } else { 100.0 - own }));
        let id = if is_own { "turning-point-own" } else { "turning-point-opponent" };
        let sentence = self.say(id, &[("move", &self.name(m)), ("before", &before), ("after", &after)]);
        Self::point(
            StoryPointKind::TurningPoint,
            m,
            sentence,
            m.reason.as_ref().map(|reason| reason.text.clone()),
        )
    }

    /// The costliest error that let an advantage go, where there was something to find.
    fn missed_chance(&self, turning_point: Option<&ReviewedMove>) -> Option<StoryPoint> {
        let missed = |m: &'a ReviewedMove| m.reasons.iter().find(|reason| reason.kind == ReasonKind::Missed);
        let follows_error = |m: &ReviewedMove| m.ply > 1 && self.game.moves[m.ply - 2].label.is_serious();
        let is_chance = |m: &&'a ReviewedMove| {
            let (before, after) = m.chances();
            m.label.is_serious()
                && before >= BETTER
                && standing(before) != standing(after)
                && (missed(m).is_some() || follows_error(m))
        };
        let chances =
            self.own_moves().filter(is_chance).filter(|m| turning_point.is_none_or(|told| told.ply != m.ply));
        let m = chances.max_by(|a, b| a.cost().total_cmp(&b.cost()))?;
        let best = self.language.san(m.best.san.first()?);
        let arguments = [("move", &*self.name(m)), ("best", &best), ("standing", standing(m.chances().0))];
        let detail = missed(m).filter(|reason| reason.line.uci.first() == m.best.uci.first());
        Some(Self::point(
            StoryPointKind::MissedChance,
            m,
            self.say("missed-chance", &arguments),
            detail.map(|reason| reason.text.clone()),
        ))
    }

    fn best_move(&self) -> Option<StoryPoint> {
        let proved_idea = |m: &'a ReviewedMove| {
            m.idea
                .as_ref()
                .filter(|idea| idea.certainty == Certainty::Proved && m.best.san.first() == Some(&m.san))
        };
        let merit = |m: &'a ReviewedMove| {
            let found_by = m.human.as_ref().map_or(1.0, |human| human.good_move_probability);
            let is_tactic = proved_idea(m).is_some_and(|idea| {
                idea.motifs.iter().any(|&motif| !matches!(motif, Motif::HangingPiece | Motif::Mate))
            });
            let rank = match m.label {
                Label::Brilliant => 3.0,
                Label::Great => 2.0,
                Label::Best
                    if m.chances().1 > WORSE
                        && (is_tactic || found_by < HARD_TO_FIND && proved_idea(m).is_some()) =>
                {
                    1.0
                }
                _ => return None,
            };
            Some((rank - found_by.min(0.99), m))
        };
        // A move that ends the game is told as its ending.
        let (_, m) = self
            .own_moves()
            .filter(|m| m.outcome.is_none())
            .filter_map(merit)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let detail = praise(m, SentenceStart::Own, self.language)
            .or_else(|| proved_idea(m)?.summary(SentenceStart::Own, self.language));
        // The detail names the move.
        let id = if detail.is_some() { "best-move-at" } else { "best-move" };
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

    /// One thing to do differently, from the error that mattered most and was within the player's reach.
    fn takeaway(&self, turning_point: Option<&ReviewedMove>, told: &[StoryPoint]) -> Option<StoryPoint> {
        let last = self.game.moves.last()?;
        let advise = |m: &ReviewedMove, id: &str, topic: &str| {
            let mut advice = self.say("advice", &[("name", topic)]);
            let is_told = told.iter().any(|point| {
                point.ply == m.ply
                    && matches!(point.kind, StoryPointKind::TurningPoint | StoryPointKind::MissedChance)
            });
            if let Some(reason) = m.reason.as_ref().filter(|_| id == "takeaway-move" && !is_told) {
                advice = format!("{} {advice}", reason.text);
            }
            Some(Self::point(
                StoryPointKind::Takeaway,
                m,
                self.say(id, &[("move", &self.name(m)), ("advice", &advice)]),
                None,
            ))
        };
        if self.game.flagged_side() == Some(self.side) && last.win_percent_of(self.side) >= 45.0 {
            return advise(last, "takeaway", Diagnosis::TimeTrouble.as_ref());
        }
        let worth = |m: &ReviewedMove| {
            let is_decisive = turning_point.is_some_and(|told| told.ply == m.ply);
            let doubts = [m.diagnosis.contains(&Diagnosis::AboveLevel), m.weakness().is_none(), !is_decisive];
            m.cost() * 0.5_f64.powi(doubts.into_iter().filter(|&doubt| doubt).count() as i32)
        };
        let Some(m) =
            self.own_moves().filter(|m| m.label.is_serious()).max_by(|a, b| worth(a).total_cmp(&worth(b)))
        else {
            let m = self.own_moves().last().filter(|_| self.own_moves().count() >= LEAST_OPENING_PLIES)?;
            return Some(Self::point(StoryPointKind::Takeaway, m, self.say("takeaway-clean", &[]), None));
        };
        match lesson(m) {
            Some(topic) => advise(m, "takeaway-move", topic),
            None => {
                let arguments = [("move", &*self.name(m)), ("best", &self.language.san(m.best.san.first()?))];
                Some(Self::point(StoryPointKind::Takeaway, m, self.say("takeaway-compare", &arguments), None))
            }
        }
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
    let reason = m.weakness().filter(|reason| matches!(reason.theme, Theme::Material | Theme::Mate))?;
    let motif = reason.motifs.iter().find(|&&motif| motif == Motif::IgnoredThreat).or(reason.motifs.first());
    Some(match (reason.kind, reason.theme, motif) {
        (ReasonKind::Missed, ..) => "missed",
        (_, _, Some(motif)) if *motif != Motif::Mate => motif.as_ref(),
        (_, Theme::Mate, _) => "mate",
        _ => "material",
    })
}
