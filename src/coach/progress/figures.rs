//! The figures that progress is told in, and their sums over games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::statistics::Sums;
use crate::coach::{
    Language, Phase,
    reason::{Motif, Theme},
    report::{FaultFacts, GameFacts},
    review::Diagnosis,
    round_to,
    wording::player_texts,
};

/// Points of win percent that an error usually costs. It sets the least uncertainty of a sum of costs.
pub const USUAL_COST: f64 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// The mean over games.
    Accuracy,
    /// Mistakes and blunders in 100 moves.
    Errors,
    /// Points of win percent that they gave away in 100 moves.
    Cost,
}

/// A part of a player's play: one of the fields, or with none of them the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Topic {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub motif: Option<Motif>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub theme: Option<Theme>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub phase: Option<Phase>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub diagnosis: Option<Diagnosis>,
}

impl Topic {
    pub const WHOLE: Self = Self { motif: None, theme: None, phase: None, diagnosis: None };

    pub fn of_phase(phase: Phase) -> Self {
        Self { phase: Some(phase), ..Self::WHOLE }
    }

    pub fn of_diagnosis(diagnosis: Diagnosis) -> Self {
        Self { diagnosis: Some(diagnosis), ..Self::WHOLE }
    }

    /// A theme, a motif or a slip. Its rate is over all moves, where a phase's is over its own, and that of a diagnosis by
    /// the clock is over the games that have clocks.
    pub fn is_cause(self) -> bool {
        self.theme.is_some() || self.motif.is_some() || self.diagnosis == Some(Diagnosis::Slip)
    }

    /// Every topic that an error counts under.
    pub fn all_of(error: &FaultFacts) -> impl Iterator<Item = Self> {
        let themes = error.cause.iter().map(|cause| Self { theme: Some(cause.theme), ..Self::WHOLE });
        let motifs = error.cause.iter().flat_map(|cause| &cause.motifs);
        let motifs = motifs.map(|&motif| Self { motif: Some(motif), ..Self::WHOLE });
        // What is common or too hard at a rating says nothing about this player.
        let diagnoses = error
            .diagnosis
            .iter()
            .filter(|&&diagnosis| diagnosis == Diagnosis::Slip || diagnosis.needs_clocks());
        [Self::WHOLE, Self::of_phase(error.phase)]
            .into_iter()
            .chain(themes)
            .chain(motifs)
            .chain(diagnoses.copied().map(Self::of_diagnosis))
    }

    /// The name and the value of the field that is set, as in JSON and in the filters on exercises.
    pub fn field(&self) -> Option<(&'static str, &str)> {
        let fields = [
            ("motif", self.motif.as_ref().map(Motif::as_ref)),
            ("theme", self.theme.as_ref().map(Theme::as_ref)),
            ("phase", self.phase.as_ref().map(Phase::as_ref)),
            ("diagnosis", self.diagnosis.as_ref().map(Diagnosis::as_ref)),
        ];
        fields.into_iter().find_map(|(name, value)| Some((name, value?)))
    }

    pub fn name(self, language: Language) -> String {
        let key = match self.field() {
            // The phase has the same name.
            Some(("theme", "endgame")) => "endgame_technique",
            field => field.map_or("whole", |(_, value)| value),
        };
        player_texts::say(language, "topic", &[("name", key)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[schema(as = ProgressFigure)]
pub struct Figure {
    pub metric: Metric,
    #[serde(flatten)]
    pub topic: Topic,
}

impl Figure {
    pub const ACCURACY: Self = Self::new(Metric::Accuracy, Topic::WHOLE);
    pub const ERRORS: Self = Self::new(Metric::Errors, Topic::WHOLE);

    pub const fn new(metric: Metric, topic: Topic) -> Self {
        Self { metric, topic }
    }

    /// From a ratio of sums to the unit that is shown.
    pub fn scale(self) -> f64 {
        if self.metric == Metric::Accuracy { 1.0 } else { 100.0 }
    }

    pub fn round(self, value: f64) -> f64 {
        round_to(value, if self.metric == Metric::Errors { 2 } else { 1 })
    }

    /// Whether a rise by `difference` is good news.
    pub fn is_better_by(self, difference: f64) -> bool {
        (difference > 0.0) == (self.metric == Metric::Accuracy)
    }

    pub fn estimate(self, sums: Sums) -> Estimate {
        let interval = match self.metric {
            Metric::Accuracy => sums.accuracy_interval(),
            // A move holds one error at most.
            Metric::Errors => sums.rate_interval(1.0).map(|rate| rate.min(1.0)),
            Metric::Cost => sums.rate_interval(USUAL_COST),
        };
        let shown = |ratio: f64| self.round(self.scale() * ratio);
        Estimate { value: shown(sums.ratio()), interval: interval.map(shown) }
    }
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Estimate {
    pub value: f64,
    /// Low and high, at 95%.
    #[schema(min_items = 2, max_items = 2)]
    pub interval: [f64; 2],
}

/// Every figure of some games.
#[derive(Clone, Debug, Default)]
pub struct Tally(BTreeMap<Figure, Sums>);

impl Tally {
    pub fn of_game(game: &GameFacts) -> Self {
        let phases = Phase::ALL
            .into_iter()
            .filter_map(|phase| Some((Topic::of_phase(phase), *game.phases.get(phase)?)));
        let mut tally = BTreeMap::new();
        // For each topic: errors, their cost, and the moves that they are out of.
        let mut counts = BTreeMap::new();
        for (topic, play) in phases.chain([(Topic::WHOLE, game.overall)]) {
            tally.insert(Figure::new(Metric::Accuracy, topic), Sums::of_game(play.accuracy, 1.0));
            counts.insert(topic, (0.0, 0.0, play.moves));
        }
        for diagnosis in
            [Diagnosis::Rushed, Diagnosis::TimeTrouble].into_iter().filter(|_| game.clock.is_some())
        {
            counts.insert(Topic::of_diagnosis(diagnosis), (0.0, 0.0, game.overall.moves));
        }
        for error in game.errors() {
            for topic in Topic::all_of(error) {
                let (errors, cost, _) = counts.entry(topic).or_insert((0.0, 0.0, game.overall.moves));
                *errors += 1.0;
                *cost += error.at.cost.max(0.0);
            }
        }
        for (topic, (errors, cost, moves)) in counts {
            tally.insert(Figure::new(Metric::Errors, topic), Sums::of_game(errors, moves as f64));
            tally.insert(Figure::new(Metric::Cost, topic), Sums::of_game(cost, moves as f64));
        }
        Self(tally)
    }

    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|(&figure, &sums)| *self.0.entry(figure).or_default() += sums);
    }

    pub fn games(&self) -> usize {
        self.get(Figure::ACCURACY).map_or(0, |sums| sums.games as usize)
    }

    /// `None` where no move counts for the figure. A cause that never came up has a rate of 0.
    pub fn get(&self, figure: Figure) -> Option<Sums> {
        let own = self.0.get(&figure).copied();
        if figure.topic.is_cause() {
            Some(own.unwrap_or_default().among(self.get(Figure::ERRORS)?))
        } else {
            own
        }
    }

    /// Those that came up: by metric, and then the whole, phases, themes and motifs.
    pub fn figures(&self) -> impl Iterator<Item = (Figure, Sums)> {
        self.0.keys().filter_map(|&figure| Some((figure, self.get(figure)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_has_no_more_errors_than_moves() {
        assert_eq!(Figure::ERRORS.estimate(Sums::of_game(2.0, 4.0)).interval[1], 100.0);
    }
}
