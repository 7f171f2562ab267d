//! A report in a few sentences. Only what is beyond noise is called a weakness; the rest is given as counts.

use super::{figures::Topic, peers::Standing, report::ProgressReport};
use crate::coach::{
    Language,
    review::Diagnosis,
    wording::player_texts::{number, say, say_count},
};

/// An opening's results are mentioned from so many games, if they are this far below the player's own score.
const OPENING_GAMES: usize = 10;
const OPENING_SHORTFALL: f64 = 0.1;
/// Errors by the clock are mentioned from so many.
const CLOCK_ERRORS: usize = 3;

impl ProgressReport {
    /// Writes the summary, once the examples and the homework are in place.
    pub fn summarise(&mut self, language: Language) {
        self.repeats.iter_mut().for_each(|repeat| repeat.complete());
        let sentences = [
            Some(self.overview(language)),
            self.change.significant.then(|| self.change.text.clone()),
            self.weaknesses(language),
            // Errors by the clock are counted below, which would read as a contradiction.
            self.strengths
                .iter()
                .find(|it| !it.figure.topic.diagnosis.is_some_and(Diagnosis::needs_clocks))
                .map(|strength| say(language, "summary-strong-point", &[("text", &strength.text)])),
            // After the peers, so that their rating is not taken for this one.
            self.strength.as_ref().map(|strength| {
                // Tens are as exact as an estimate from moves can be.
                let [low, high] = strength.overall.interval;
                let [rating, low, high] =
                    [strength.overall.rating, low, high].map(|rating| ((rating + 5) / 10 * 10).to_string());
                say(language, "summary-strength", &[("rating", &rating), ("low", &low), ("high", &high)])
            }),
            self.causes(language),
            self.repeat(language),
            self.worst_opening(language),
        ];
        let sentences = sentences
            .into_iter()
            .chain(self.clock_sentences(language))
            .chain([self.homework_sentence(language)]);
        self.summary = Vec::from_iter(sentences.flatten()).join(" ");
    }

    fn overview(&self, language: Language) -> String {
        let Some(overall) = &self.report.overall else { return say(language, "summary-no-games", &[]) };
        let results = self.report.results;
        let [wins, draws, losses] =
            [results.wins, results.draws, results.losses].map(|count| count.to_string());
        let arguments = [
            ("wins", &*wins),
            ("draws", &draws),
            ("losses", &losses),
            ("accuracy", &number(overall.accuracy, language)),
        ];
        say_count(language, "summary-games", self.report.games, &arguments)
    }

    fn weaknesses(&self, language: Language) -> Option<String> {
        let figures = &self.peers.as_ref()?.figures;
        let worse = self.priorities.iter().filter(|priority| priority.standing == Some(Standing::Worse));
        let names = Vec::from_iter(worse.map(|priority| priority.name.as_str()));
        let is_behind =
            figures.iter().any(|it| it.figure.topic == Topic::WHOLE && it.standing == Standing::Worse);
        Some(match (names.is_empty(), is_behind) {
            (false, _) => say(language, "summary-weaknesses", &[("topics", &names.join("; "))]),
            (true, true) => say(language, "summary-behind", &[]),
            (true, false) => say(language, "summary-nothing", &[]),
        })
    }

    fn causes(&self, language: Language) -> Option<String> {
        let causes = Vec::from_iter(
            self.commonest_causes.iter().map(|(topic, count)| format!("{} ({count})", topic.name(language))),
        );
        (!causes.is_empty()).then(|| say(language, "summary-causes", &[("topics", &causes.join("; "))]))
    }

    fn repeat(&self, language: Language) -> Option<String> {
        let repeat = self.repeats.first()?;
        let fields = Vec::from_iter(repeat.fen.split(' '));
        let played = format!(
            "{}{} {}",
            fields.get(5)?,
            if fields[1] == "w" { "." } else { "..." },
            language.san(&repeat.played.san)
        );
        Some(say_count(
            language,
            "summary-repeat",
            self.repeats.len(),
            &[("move", &played), ("games", &repeat.count.to_string())],
        ))
    }

    fn worst_opening(&self, language: Language) -> Option<String> {
        let shortfall = |score: f64| self.report.results.score() - score;
        let played = self
            .report
            .openings
            .iter()
            .filter(|it| it.results.games() >= OPENING_GAMES && it.results.losses > it.results.wins);
        let poor = played.filter(|it| shortfall(it.results.score()) >= OPENING_SHORTFALL);
        let worst = poor.max_by_key(|it| it.results.losses - it.results.wins)?;
        let [wins, draws, losses] =
            [worst.results.wins, worst.results.draws, worst.results.losses].map(|count| count.to_string());
        let arguments = [
            ("name", &*worst.name),
            ("side", worst.side.as_ref()),
            ("wins", &wins),
            ("draws", &draws),
            ("losses", &losses),
        ];
        Some(say(language, "summary-opening", &arguments))
    }

    fn clock_sentences(&self, language: Language) -> Vec<Option<String>> {
        let Some(clock) = &self.clock else { return Vec::new() };
        let counts = [
            ("summary-rushed", clock.rushed_errors.count, CLOCK_ERRORS),
            (
                "summary-time-trouble",
                clock.time_trouble_errors.count,
                CLOCK_ERRORS.max(clock.rushed_errors.count),
            ),
            ("summary-flagged", clock.thrown_away_on_time.count, 1),
        ];
        counts.map(|(id, count, least)| (count >= least).then(|| say_count(language, id, count, &[]))).into()
    }

    fn homework_sentence(&self, language: Language) -> Option<String> {
        let [set, tried, solved] =
            [self.homework.set, self.homework.tried, self.homework.solved].map(|count| count.to_string());
        (self.homework.tried > 0).then(|| {
            say(language, "summary-homework", &[("set", &set), ("tried", &tried), ("solved", &solved)])
        })
    }
}
