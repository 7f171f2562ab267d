//! A player's figures week by week, or month by month.

use std::collections::BTreeMap;

use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    figures::{Estimate, Figure, Metric, Tally, Topic},
    strength::StrengthTally,
};
use crate::{
    chess::rating::RatingScale,
    coach::performance::{Evidence, RatingEstimate},
};

/// Five years of weeks.
pub const MAX_BUCKETS: usize = 260;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bucket {
    /// From Monday.
    #[default]
    Week,
    Month,
}

impl Bucket {
    fn start(self, date: Date) -> Date {
        match self {
            Self::Week => date.saturating_sub(date.weekday().to_monday_zero_offset().days()),
            Self::Month => date.first_of_month(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct TopicEstimate {
    #[serde(flatten)]
    pub figure: Figure,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Serialize, ToSchema)]
pub struct TrendPoint {
    #[schema(format = Date)]
    pub start: String,
    pub games: usize,
    pub moves: usize,
    pub accuracy: f64,
    /// Of the accuracy: low and high, at 95%.
    #[schema(min_items = 2, max_items = 2)]
    pub interval: [f64; 2],
    /// Mistakes and blunders.
    pub errors_per_100_moves: f64,
    #[schema(min_items = 2, max_items = 2)]
    pub errors_interval: [f64; 2],
    /// From the moves of these games alone.
    #[schema(required)]
    pub strength: Option<RatingEstimate>,
    /// Accuracy and errors by phase, and errors by each theme and motif that came up.
    pub figures: Vec<TopicEstimate>,
}

pub struct Trend {
    bucket: Bucket,
    tallies: BTreeMap<Date, (Tally, StrengthTally)>,
    /// The oldest buckets were dropped.
    pub is_cut: bool,
}

impl Trend {
    pub fn new(bucket: Bucket) -> Self {
        Self { bucket, tallies: BTreeMap::new(), is_cut: false }
    }

    pub fn add(&mut self, date: Date, game: &Tally, evidence: Option<[Evidence; 3]>) {
        let (tally, strength) = self.tallies.entry(self.bucket.start(date)).or_default();
        tally.add(game);
        strength.add(evidence);
        if self.tallies.len() > MAX_BUCKETS {
            self.tallies.pop_first();
            self.is_cut = true;
        }
    }

    /// Oldest first. A bucket without games is left out.
    pub fn points(&self, scale: RatingScale) -> Vec<TrendPoint> {
        let point = |(start, (tally, strength)): (&Date, &(Tally, StrengthTally))| {
            let (accuracy, errors) = (tally.get(Figure::ACCURACY)?, tally.get(Figure::ERRORS)?);
            let (moves, accuracy, errors) =
                (errors.size as usize, Figure::ACCURACY.estimate(accuracy), Figure::ERRORS.estimate(errors));
            let parts = tally
                .figures()
                .filter(|(figure, _)| figure.topic != Topic::WHOLE && figure.metric != Metric::Cost);
            Some(TrendPoint {
                start: start.to_string(),
                games: tally.games(),
                moves,
                accuracy: accuracy.value,
                interval: accuracy.interval,
                errors_per_100_moves: errors.value,
                errors_interval: errors.interval,
                strength: strength.overall(scale),
                figures: parts
                    .map(|(figure, sums)| TopicEstimate { figure, estimate: figure.estimate(sums) })
                    .collect(),
            })
        };
        self.tallies.iter().filter_map(point).collect()
    }
}
