//! A player's figures beside what their peers would have had in the same games.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::AsRefStr;
use utoipa::ToSchema;

use super::{
    figures::{Estimate, Figure, Metric, Tally, Topic, USUAL_COST},
    peer_table::{Conditions, Measured, PeerRow, PeerTable, shortfall},
    statistics::{Sums, Z_95, poisson_z},
};
use crate::chess::pgn::Speed;

/// The standard deviations from which a difference is more than noise. About forty figures are looked at, so these
/// keep the chance that an average player is told of any weakness near 5% (Bonferroni's correction).
const Z_WHOLE: f64 = 2.6;
const Z_PART: f64 = 3.1;
/// The peers' rate counts for as much as so many of the player's own errors, when the two are blended.
const PRIOR_ERRORS: f64 = 6.0;
/// Games are grouped by ratings in steps of this size.
const RATING_STEP: i64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    Better,
    /// The difference may be noise, given how many figures were looked at.
    Similar,
    Worse,
}

#[derive(Serialize, ToSchema)]
pub struct PeerFigure {
    #[serde(flatten)]
    pub figure: Figure,
    pub player: Estimate,
    pub peers: Estimate,
    pub standing: Standing,
}

/// The player beside Lichess players of their rating, at the same speeds and reviewed with the same effort.
#[derive(Serialize, ToSchema)]
pub struct Peers {
    /// On Lichess's rapid scale. Without a rating in the profile, each game has its own, and this is their mean.
    pub rating: i64,
    /// Games near that rating behind the peers' accuracy and errors.
    pub games: usize,
    /// Games of all ratings behind the peers' themes and motifs.
    pub reviewed_games: usize,
    pub figures: Vec<PeerFigure>,
}

/// What games must share to have the same peers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cohort {
    pub rating: Option<i64>,
    pub speed: Speed,
    /// `None` for a review whose reasons an older engine found, which the peers' do not compare with.
    pub nodes: Option<u64>,
}

/// A player's games, added up by cohort.
#[derive(Default)]
pub struct Cohorts(BTreeMap<Cohort, Tally>);

/// One figure of the player's, and what peers would have had in the same moves.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub figure: Figure,
    pub own: Sums,
    /// As a ratio of sums, like `own`'s. An accuracy is given by what it lacks of 100.
    peers: Measured,
    dispersion: f64,
}

impl Cohorts {
    pub fn add(&mut self, cohort: Cohort, game: &Tally) {
        let rating = cohort
            .rating
            .map(|rating| rating.clamp(0, 4_000) + RATING_STEP / 2)
            .map(|rating| rating - rating % RATING_STEP);
        self.0.entry(Cohort { rating, ..cohort }).or_default().add(game);
    }

    /// Over the games that have one.
    pub fn mean_rating(&self) -> Option<i64> {
        let rated = self.0.iter().filter_map(|(cohort, tally)| Some((cohort.rating?, tally.games() as i64)));
        let (sum, games) =
            rated.fold((0, 0), |(sum, all), (rating, games)| (sum + rating * games, all + games));
        sum.checked_div(games)
    }

    /// `rating` replaces the games' own. Without it, a game that has none gets the mean of the others.
    pub fn compare(&self, table: &PeerTable, rating: Option<i64>) -> BTreeMap<Figure, Comparison> {
        let mean_rating = self.mean_rating();
        let compare = |row: &PeerRow| {
            let (figure, mut own, mut expected, mut error) = (row.figure, Sums::default(), 0.0, 0.0);
            for (cohort, tally) in
                self.0.iter().filter(|(cohort, _)| cohort.nodes.is_some() || !figure.topic.is_cause())
            {
                let Some(sums) = tally.get(figure) else { continue };
                let (rating, nodes) =
                    (rating.or(cohort.rating).or(mean_rating)?, cohort.nodes.unwrap_or(u64::MAX));
                let Measured(level, share) = table.at(row, Conditions { rating, speed: cohort.speed, nodes });
                own += sums;
                expected += level / figure.scale() * sums.size;
                error += share * level / figure.scale() * sums.size;
            }
            let peers = Measured(expected / own.size, error / expected);
            (expected > 0.0)
                .then_some((figure, Comparison { figure, own, peers, dispersion: row.dispersion }))
        };
        table.rows.iter().filter_map(compare).collect()
    }
}

impl Comparison {
    /// What peers would have had in all these games together.
    pub fn expected(self) -> f64 {
        self.peers.0 * self.own.size
    }

    /// In the unit that is shown.
    pub fn peers_value(self) -> f64 {
        shortfall(self.figure, self.figure.scale() * self.peers.0)
    }

    /// How many standard deviations worse than peers the player is.
    pub fn z(self) -> f64 {
        let (expected, error) = (self.expected(), self.peers.1);
        if self.figure.metric == Metric::Accuracy {
            let excess = shortfall(self.figure, self.own.ratio()) * self.own.size - expected;
            return excess / (self.own.games * self.dispersion).sqrt().hypot(expected * error);
        }
        poisson_z(self.own.amount, expected) / (self.dispersion + expected * error * error).sqrt()
    }

    pub fn standing(self) -> Standing {
        let limit = if self.figure.topic == Topic::WHOLE { Z_WHOLE } else { Z_PART };
        match self.z() {
            z if z >= limit => Standing::Worse,
            z if z <= -limit => Standing::Better,
            _ => Standing::Similar,
        }
    }

    /// The part of the difference from peers that noise does not explain (the James-Stein estimator).
    pub fn sure_share(self) -> f64 {
        (1.0 - self.z().powi(-2)).max(0.0)
    }

    /// For a cost: the player's own, moved towards the peers' by how few errors it rests on.
    pub fn shrunk_value(self) -> f64 {
        let errors = self.expected() / self.dispersion.max(USUAL_COST);
        let trust = errors / (errors + PRIOR_ERRORS);
        self.figure.scale() * (trust * self.own.ratio() + (1.0 - trust) * self.peers.0)
    }

    pub fn shown(self) -> PeerFigure {
        let (figure, value) = (self.figure, self.peers_value());
        let margin = Z_95 * figure.scale() * self.peers.0 * self.peers.1;
        let interval = [value - margin, value + margin].map(|end| figure.round(end.max(0.0)));
        PeerFigure {
            figure,
            player: figure.estimate(self.own),
            peers: Estimate { value: figure.round(value), interval },
            standing: self.standing(),
        }
    }
}

impl Peers {
    pub fn new(table: &PeerTable, rating: i64, comparisons: &BTreeMap<Figure, Comparison>) -> Self {
        let nearest =
            table.ratings.iter().zip(&table.games).min_by_key(|&(listed, _)| listed.abs_diff(rating));
        let shown = comparisons.values().filter(|comparison| comparison.figure.metric != Metric::Cost);
        Self {
            rating: table.clamp(rating),
            games: nearest.map_or(0, |(_, &games)| games),
            reviewed_games: table.reviewed_games,
            figures: shown.map(|comparison| comparison.shown()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_from_peers_counts_only_beyond_its_noise() {
        let share = |amount| {
            let mut own = Sums::default();
            (own.amount, own.size) = (amount, 1_000.0);
            let figure = Figure::new(Metric::Errors, Topic::WHOLE);
            Comparison { figure, own, peers: Measured(0.1, 0.0), dispersion: 1.0 }.sure_share()
        };
        assert_eq!([95.0, 100.0, 108.0].map(share), [0.0; 3]);
        assert!(share(115.0) < 0.6 && share(150.0) > 0.9);
    }
}
