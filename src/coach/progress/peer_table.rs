//! How players of each rating play, at each speed and as a review of each effort sees it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::figures::{Figure, Metric};
use crate::chess::pgn::Speed;

/// The speeds that have a factor. The table's own values are for rapid games.
pub const OTHER_SPEEDS: [Speed; 3] = [Speed::Bullet, Speed::Blitz, Speed::Classical];

/// Written by `kibitz train peers`.
#[derive(Default, Serialize, Deserialize)]
pub struct PeerTable {
    /// Rising, on Lichess's rapid scale. Each row has an entry for each.
    pub ratings: Vec<i64>,
    /// For each rating: the games with Lichess's evaluations that give the level of accuracy and errors.
    pub games: Vec<usize>,
    /// The games that Kibitz reviewed, to bring that level to its own and share it among causes.
    pub reviewed_games: usize,
    /// The nodes of those reviews, rising. The table's own values are for the last.
    pub efforts: Vec<u64>,
    pub rows: Vec<PeerRow>,
}

#[derive(Serialize, Deserialize)]
pub struct PeerRow {
    #[serde(flatten)]
    pub figure: Figure,
    /// For each rating. An accuracy is given by what it lacks of 100.
    pub levels: Vec<Measured>,
    /// For each of [`OTHER_SPEEDS`], and for each effort.
    pub speed_factors: [Measured; 3],
    pub effort_factors: Vec<Measured>,
    /// How much single games scatter: the variance of an accuracy, or that of a sum over its mean.
    pub dispersion: f64,
}

/// A value, and its standard error as a share of it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Measured(pub f64, pub f64);

impl Measured {
    pub const ONE: Self = Self(1.0, 0.0);

    pub fn times(self, other: Self) -> Self {
        Self(self.0 * other.0, self.1.hypot(other.1))
    }
}

/// How one game was played and reviewed.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub rating: i64,
    pub speed: Speed,
    pub nodes: u64,
}

/// Accuracy is scaled by what it lacks of 100, like the figures that count errors. This is its own inverse.
pub fn shortfall(figure: Figure, value: f64) -> f64 {
    if figure.metric == Metric::Accuracy { 100.0 - value } else { value }
}

/// Joins the values at rising `places` by straight lines, and stays level beyond them.
fn interpolate(places: impl Iterator<Item = f64>, values: &[Measured], at: f64) -> Measured {
    let mut below = None;
    for (place, &above) in places.zip(values) {
        if place >= at {
            return below.map_or(above, |(from, Measured(value, error)): (f64, Measured)| {
                let share = (at - from) / (place - from);
                Measured(value + share * (above.0 - value), error + share * (above.1 - error))
            });
        }
        below = Some((place, above));
    }
    below.map_or(Measured::ONE, |(_, last)| last)
}

impl PeerTable {
    pub fn built_in() -> &'static Self {
        static TABLE: LazyLock<PeerTable> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../models/peers.json"))
                .expect("the built-in table is valid")
        });
        &TABLE
    }

    /// The nearest rating that the table covers.
    pub fn clamp(&self, rating: i64) -> i64 {
        rating.clamp(self.ratings[0], self.ratings[self.ratings.len() - 1])
    }

    /// The peers' level of a row's figure.
    pub fn at(&self, row: &PeerRow, Conditions { rating, speed, nodes }: Conditions) -> Measured {
        let level = interpolate(self.ratings.iter().map(|&rating| rating as f64), &row.levels, rating as f64);
        let speed = OTHER_SPEEDS
            .iter()
            .position(|&other| other == speed)
            .map_or(Measured::ONE, |index| row.speed_factors[index]);
        let efforts = self.efforts.iter().map(|&nodes| (nodes as f64).ln());
        level.times(speed).times(interpolate(efforts, &row.effort_factors, (nodes as f64).ln()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stronger_and_slower_peers_are_more_accurate_and_err_less() {
        let table = PeerTable::built_in();
        for figure in [Figure::ACCURACY, Figure::ERRORS] {
            let row = table.rows.iter().find(|row| row.figure == figure).unwrap();
            let at = |rating, speed| table.at(row, Conditions { rating, speed, nodes: 60_000 }).0;
            assert!(
                [0, 1_250, 1_750, 4_000].map(|rating| at(rating, Speed::Rapid)).is_sorted_by(|a, b| a > b)
            );
            assert!(at(1_800, Speed::Bullet) > at(1_800, Speed::Rapid));
        }
    }
}
