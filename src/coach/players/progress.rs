//! A history folded, oldest game first, into all that a player's report says.

use std::collections::VecDeque;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    change::Change,
    figures::Tally,
    peers::{PeerTable, Peers},
    priorities::{Priority, Weaknesses},
    trend::{Bucket, MAX_BUCKETS, Trend, TrendPoint},
};
use crate::{
    chess::{Warning, pgn::Speed},
    coach::{
        Language,
        report::{ExampleAt, ExamplePosition, Findings, GameFacts, PlayerReport},
    },
};

/// A player without a rating of their own has the mean of so many of their latest games'.
const RATED_GAMES: usize = 20;

/// What is stored of a game for reports. Fields are only added, with defaults.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayedGame {
    /// The player's, on Lichess's rapid scale.
    pub rating: Option<i64>,
    pub speed: Option<Speed>,
    /// `None` if the player made no move.
    pub facts: Option<GameFacts>,
}

#[derive(Serialize, ToSchema)]
pub struct ProgressReport {
    #[serde(flatten)]
    pub report: PlayerReport,
    /// Oldest first. A bucket without games is left out.
    pub trend: Vec<TrendPoint>,
    pub change: Change,
    /// `null` without games or a rating.
    #[schema(required)]
    pub peers: Option<Peers>,
    /// Up to three, the costliest against the peers first.
    pub priorities: Vec<Priority>,
    pub warnings: Vec<Warning>,
}

impl ProgressReport {
    pub fn examples_mut(&mut self) -> impl Iterator<Item = &mut ExamplePosition> {
        let of_priorities = self.priorities.iter_mut().flat_map(|priority| &mut priority.errors.examples);
        self.report.examples_mut().chain(of_priorities)
    }
}

pub struct ProgressBuilder {
    findings: Findings,
    weaknesses: Weaknesses,
    trend: Trend,
    undated: Tally,
    earlier: Tally,
    later: Tally,
    left_for_earlier: usize,
    ratings: VecDeque<i64>,
    fast_games: usize,
}

impl ProgressBuilder {
    /// `dated_games` are to come, which sets where the later half starts.
    pub fn new(bucket: Bucket, dated_games: usize) -> Self {
        Self {
            findings: Findings::default(),
            weaknesses: Weaknesses::default(),
            trend: Trend::new(bucket),
            undated: Tally::default(),
            earlier: Tally::default(),
            later: Tally::default(),
            left_for_earlier: dated_games / 2,
            ratings: VecDeque::new(),
            fast_games: 0,
        }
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
        date.into_iter().for_each(|date| self.trend.add(date, &tally));
        self.findings.add(facts, example_at);
        self.weaknesses.add(facts, example_at);
        self.fast_games += usize::from(matches!(game.speed, Some(Speed::Bullet | Speed::Blitz)));
        self.ratings.extend(game.rating);
        if self.ratings.len() > RATED_GAMES {
            self.ratings.pop_front();
        }
    }

    /// `rating` is on Lichess's rapid scale.
    pub fn finish(self, rating: Option<i64>, language: Language) -> ProgressReport {
        let (table, mut all) = (PeerTable::built_in(), self.undated.clone());
        all.add(&self.earlier);
        all.add(&self.later);
        let of_games = self.ratings.iter().sum::<i64>().checked_div(self.ratings.len() as i64);
        let rating = rating.or(of_games).filter(|_| all.games() > 0);

        let mut warnings = Vec::new();
        let mut warn = |code, detail: String| warnings.push(Warning::new(code, detail));
        if let count @ 1.. = self.undated.games() {
            warn(
                "undated_games",
                format!("games without a date are left out of the trend and the change: {count}"),
            );
        }
        if self.trend.is_cut {
            warn("trend_cut", format!("the trend holds the latest {MAX_BUCKETS} buckets only"));
        }
        match rating {
            None if all.games() > 0 => warn(
                "no_rating",
                "there are no peers, as neither the player nor their games have a rating".into(),
            ),
            Some(rating) if table.clamp(rating) != rating => {
                warn(
                    "rating_clamped",
                    format!("the nearest peers to the rating {rating} are rated {}", table.clamp(rating)),
                );
            }
            _ => {}
        }
        if rating.is_some() && self.fast_games > 0 {
            let count = self.fast_games;
            warn(
                "faster_than_peers",
                format!("the peers played rapid, and {count} of these games are blitz or bullet"),
            );
        }
        ProgressReport {
            report: self.findings.finish(),
            trend: self.trend.points(),
            change: Change::between(&self.earlier, &self.later, language),
            peers: rating.map(|rating| table.beside(&all, rating)),
            priorities: self.weaknesses.priorities(&all, table, rating, language),
            warnings,
        }
    }
}
