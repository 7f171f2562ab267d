//! A history folded, oldest game first, into all that a player's report says.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    change::Change,
    figures::{Tally, Topic},
    habits::{ClockReport, Diagnoses, EndingFinding, Habits, Repeat},
    peer_table::PeerTable,
    peers::{Cohort, Cohorts, Peers},
    priorities::{Priority, StrongPoint, Weaknesses, strengths},
    strength::{Strength, StrengthTally},
    trend::{Bucket, MAX_BUCKETS, Trend, TrendPoint},
};
use crate::{
    chess::{Warning, pgn::Speed, rating::RatingScale},
    coach::{
        Language,
        performance::Evidence,
        report::{ExampleAt, ExamplePosition, Findings, GameFacts, PlayerReport},
    },
};

/// What is stored of a game for reports. Fields are only added, with defaults.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayedGame {
    /// The player's, on Lichess's rapid scale.
    pub rating: Option<i64>,
    pub speed: Option<Speed>,
    /// `None` if the player made no move, or the game has not been reviewed.
    pub facts: Option<GameFacts>,
    /// The review's effort for a position, and what the moves say of the player's rating. Older reviews have neither.
    pub nodes: Option<u64>,
    pub evidence: Option<[Evidence; 3]>,
}

/// What was set, tried and solved. The filters on games do not apply to it.
#[derive(Clone, Default, Serialize, ToSchema)]
pub struct Homework {
    /// The exercises that the player has, and those of them that a coach assigned.
    pub set: i64,
    pub assigned: i64,
    pub due: i64,
    /// Exercises with at least one attempt, and with at least one success.
    pub tried: i64,
    pub solved: i64,
    pub attempts: i64,
    #[schema(required, format = DateTime)]
    pub last_attempt_at: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ProgressReport {
    /// A few sentences for the coach.
    pub summary: String,
    /// Up to three. Weaknesses beyond noise come first, and then what there is most to gain from.
    pub priorities: Vec<Priority>,
    pub strengths: Vec<StrongPoint>,
    /// A rating from the moves alone; `null` without enough of them.
    #[schema(required)]
    pub strength: Option<Strength>,
    #[serde(flatten)]
    pub report: PlayerReport,
    /// Up to ten, the commonest first.
    pub repeats: Vec<Repeat>,
    pub diagnoses: Diagnoses,
    /// `null` where no game has clocks.
    #[schema(required)]
    pub clock: Option<ClockReport>,
    /// The most played first.
    pub endgames: Vec<EndingFinding>,
    pub homework: Homework,
    /// Oldest first. A bucket without games is left out.
    pub trend: Vec<TrendPoint>,
    pub change: Change,
    /// `null` without games or a rating.
    #[schema(required)]
    pub peers: Option<Peers>,
    pub warnings: Vec<Warning>,
    /// For the summary.
    #[serde(skip)]
    pub(super) commonest_causes: Vec<(Topic, usize)>,
}

impl ProgressReport {
    pub fn with_homework(self, homework: Homework) -> Self {
        Self { homework, ..self }
    }

    pub fn examples_mut(&mut self) -> impl Iterator<Item = &mut ExamplePosition> {
        let findings = (self.priorities.iter_mut().map(|priority| &mut priority.errors))
            .chain(self.clock.iter_mut().flat_map(ClockReport::findings_mut))
            .chain(self.endgames.iter_mut().map(|ending| &mut ending.games));
        (self.report.examples_mut().chain(findings.flat_map(|finding| &mut finding.examples)))
            .chain(self.repeats.iter_mut().map(|repeat| &mut repeat.example))
    }
}

#[derive(Default)]
pub struct ProgressBuilder {
    findings: Findings,
    weaknesses: Weaknesses,
    habits: Habits,
    cohorts: Cohorts,
    strength: StrengthTally,
    trend: Option<Trend>,
    undated: Tally,
    earlier: Tally,
    later: Tally,
    left_for_earlier: usize,
    older_reviews: usize,
    correspondence_games: usize,
}

impl ProgressBuilder {
    /// `dated_games` are to come, which sets where the later half starts. Without a `bucket` there is no trend.
    pub fn new(bucket: Option<Bucket>, dated_games: usize) -> Self {
        Self { trend: bucket.map(Trend::new), left_for_earlier: dated_games / 2, ..Self::default() }
    }

    pub fn add(&mut self, date: Option<Date>, game: &PlayedGame, example_at: ExampleAt) {
        let period = match (date, self.left_for_earlier) {
            (None, _) => &mut self.undated,
            (Some(_), 0) => &mut self.later,
            (Some(_), _) => {
                self.left_for_earlier -= 1;
                &mut self.earlier
            }
        };
        let Some(facts) = &game.facts else { return };
        let tally = Tally::of_game(facts);
        period.add(&tally);
        if let Some((trend, date)) = self.trend.as_mut().zip(date) {
            trend.add(date, &tally, game.evidence);
        }
        self.findings.add(facts, example_at);
        self.weaknesses.add(facts, example_at);
        self.habits.add(facts, example_at);
        self.strength.add(game.evidence);
        self.older_reviews += usize::from(game.nodes.is_none());
        match game.speed.unwrap_or(Speed::Rapid) {
            Speed::Correspondence => self.correspondence_games += 1,
            speed => self.cohorts.add(Cohort { rating: game.rating, speed, nodes: game.nodes }, &tally),
        }
    }

    /// `rating` is the profile's, on Lichess's rapid scale, and `scale` is the one for `strength`. The report has no
    /// summary yet, and no homework.
    pub fn finish(mut self, rating: Option<i64>, scale: RatingScale, language: Language) -> ProgressReport {
        let (table, mut all) = (PeerTable::built_in(), self.undated.clone());
        all.add(&self.earlier);
        all.add(&self.later);
        let comparisons = self.cohorts.compare(table, rating);
        let rating = rating.or(self.cohorts.mean_rating()).filter(|_| !comparisons.is_empty());
        let warnings = self.warnings(table, rating, all.games());
        ProgressReport {
            summary: String::new(),
            commonest_causes: self.weaknesses.commonest(),
            priorities: self.weaknesses.priorities(&all, &comparisons, language),
            strengths: strengths(&comparisons, language),
            strength: self.strength.strength(scale),
            report: self.findings.finish(),
            repeats: self.habits.take_repeats(),
            endgames: self.habits.take_endings(),
            diagnoses: self.habits.diagnoses,
            clock: self.habits.clock,
            homework: Homework::default(),
            trend: self.trend.map_or(Vec::new(), |trend| trend.points(scale)),
            change: Change::between(&self.earlier, &self.later, language),
            peers: rating.map(|rating| Peers::new(table, rating, &comparisons)),
            warnings,
        }
    }

    fn warnings(&self, table: &PeerTable, rating: Option<i64>, games: usize) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let mut warn = |code, detail: String| warnings.push(Warning::new(code, detail));
        if let count @ 1.. = self.undated.games() {
            warn(
                "undated_games",
                format!("games without a date are left out of the trend and the change: {count}"),
            );
        }
        if self.trend.as_ref().is_some_and(|trend| trend.is_cut) {
            warn("trend_cut", format!("the trend holds the latest {MAX_BUCKETS} buckets only"));
        }
        match rating {
            None if games > self.correspondence_games => {
                warn(
                    "no_rating",
                    "there are no peers, as neither the player nor their games have a rating".into(),
                );
            }
            Some(rating) if table.clamp(rating) != rating => {
                warn(
                    "rating_clamped",
                    format!("the nearest peers to the rating {rating} are rated {}", table.clamp(rating)),
                );
            }
            _ => {}
        }
        if let count @ 1.. = self.correspondence_games {
            warn(
                "correspondence_games",
                format!("correspondence games have no peers, and are not compared: {count}"),
            );
        }
        if let count @ 1.. = self.older_reviews {
            let detail = "games with an older review are left out of the strength, and their causes are not compared with peers', until they are refreshed";
            warn("older_reviews", format!("{detail}: {count}"));
        }
        warnings
    }
}
