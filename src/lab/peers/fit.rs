//! One row of the table of peers.

use std::collections::BTreeMap;

use super::evaluated::EvaluatedSide;
use crate::{
    chess::pgn::Speed,
    coach::{
        progress::{
            figures::{Figure, Metric, Tally, Topic, USUAL_COST},
            peer_table::{Conditions, Measured, OTHER_SPEEDS, PeerRow, PeerTable, shortfall},
            statistics::Sums,
        },
        round_to,
    },
};

/// A rating takes its shares of causes from this part of the reviewed players, the nearest to it.
const NEIGHBOURS: f64 = 0.6;
/// Before a factor is measured, it is taken to be 1 within this share. That keeps a rare cause's factors tame.
const PRIOR_ERROR: f64 = 0.25;

pub struct ReviewedSide {
    pub lichess: EvaluatedSide,
    /// At each effort, rising.
    pub ours: Vec<Tally>,
}

impl ReviewedSide {
    pub fn best(&self) -> &Tally {
        &self.ours[self.ours.len() - 1]
    }
}

#[derive(Default)]
pub struct Data {
    /// By Lichess's evaluations, for each speed and rating.
    pub bands: BTreeMap<(Speed, i64), Tally>,
    pub reviewed: Vec<ReviewedSide>,
}

/// What the figure counts in these games: errors, points, or the accuracy that is lacking.
fn amount(figure: Figure, tally: &Tally) -> Option<f64> {
    tally.get(figure).map(|sums| shortfall(figure, sums.ratio()) * sums.size)
}

/// The sum of the first of each pair over the sum of the second. Its error is at least that of so few events.
fn ratio(figure: Figure, pairs: impl Iterator<Item = (f64, f64)>, are_independent: bool) -> Option<Measured> {
    let sums: Sums = pairs.map(|(above, below)| Sums::of_game(above, below)).sum();
    let events = sums.amount / if figure.metric == Metric::Cost { USUAL_COST } else { 1.0 };
    let least = if are_independent { 1.0 / events.sqrt() } else { 1.0 / events };
    (sums.amount > 0.0 && sums.size > 0.0)
        .then(|| Measured(sums.ratio(), (sums.standard_error() / sums.ratio()).max(least)))
}

/// Moves a factor towards 1 by how unsure it is.
fn shrunk(factor: Option<Measured>) -> Measured {
    let Measured(value, error) = factor.unwrap_or(Measured(1.0, f64::INFINITY));
    let trust = 1.0 / (1.0 + (error / PRIOR_ERROR).powi(2));
    Measured(value.powf(trust), PRIOR_ERROR * (1.0 - trust).sqrt())
}

impl Data {
    /// Kibitz's amounts over Lichess's, in the same games.
    fn calibration(&self, figure: Figure) -> Measured {
        let pairs = self
            .reviewed
            .iter()
            .filter_map(|side| amount(figure, side.best()).zip(amount(figure, &side.lichess.tally)));
        shrunk(ratio(figure, pairs, false))
    }

    /// The level in rapid games.
    fn level(&self, figure: Figure, rating: i64) -> Option<Measured> {
        let whole = Figure::new(figure.metric, Topic::WHOLE);
        if figure.topic.is_cause() {
            let mut nearest =
                Vec::from_iter(self.reviewed.iter().filter(|side| side.lichess.speed == Speed::Rapid));
            nearest.sort_by_key(|side| side.lichess.rating.abs_diff(rating));
            nearest.truncate((NEIGHBOURS * nearest.len() as f64).ceil() as usize);
            let pairs =
                nearest.iter().filter_map(|side| amount(figure, side.best()).zip(amount(whole, side.best())));
            return Some(self.level(whole, rating)?.times(ratio(figure, pairs, true)?));
        }
        if figure.topic.diagnosis.is_some() {
            // Few games have clocks, so all ratings share one part of their errors.
            return Some(self.level(whole, rating)?.times(self.clock_share(figure, Speed::Rapid)?));
        }
        let sums = self.bands.get(&(Speed::Rapid, rating))?.get(figure)?;
        let lichess = shortfall(figure, sums.ratio());
        Some(
            Measured(figure.scale() * lichess, sums.standard_error() / lichess)
                .times(self.calibration(figure)),
        )
        .filter(|level| level.1.is_finite())
    }

    /// The part of all errors that a diagnosis by the clock has, in the games of a speed that have clocks.
    fn clock_share(&self, figure: Figure, speed: Speed) -> Option<Measured> {
        let whole = Figure::new(figure.metric, Topic::WHOLE);
        let bands = self.bands.iter().filter(|((other, _), _)| *other == speed).map(|(_, tally)| tally);
        let pairs = bands.filter_map(|tally| tally.get(figure).zip(tally.get(whole)));
        Some(
            ratio(figure, pairs.map(|(own, whole)| (own.amount, whole.ratio() * own.size)), true)?
                .times(self.calibration(figure)),
        )
    }

    /// How the figure differs at a speed from what `row` says of rapid games at the same ratings.
    fn speed_factor(&self, row: &PeerRow, speed: Speed, table: &PeerTable) -> Measured {
        let figure = row.figure;
        let expected = |rating, size: f64| {
            table.at(row, Conditions { rating, speed: Speed::Rapid, nodes: u64::MAX }).0 / figure.scale()
                * size
        };
        if !figure.topic.is_cause() && figure.topic.diagnosis.is_none() {
            let bands = self.bands.iter().filter(|((other, _), _)| *other == speed);
            let pairs = bands.filter_map(|(&(_, rating), tally)| {
                Some((amount(figure, tally)?, expected(rating, tally.get(figure)?.size)))
            });
            return shrunk(ratio(figure, pairs, true).map(|factor| factor.times(self.calibration(figure))));
        }
        let of_whole = self
            .rapid_row(Figure::new(figure.metric, Topic::WHOLE), table)
            .map_or(Measured::ONE, |whole| self.speed_factor(&whole, speed, table));
        if !figure.topic.is_cause() {
            let shares = self.clock_share(figure, speed).zip(self.clock_share(figure, Speed::Rapid));
            return of_whole
                .times(shares.map_or(shrunk(None), |(own, rapid)| Measured(own.0 / rapid.0, own.1)));
        }
        let sides = self.reviewed.iter().filter(|side| side.lichess.speed == speed);
        let pairs = sides.filter_map(|side| {
            Some((
                amount(figure, side.best())?,
                of_whole.0 * expected(side.lichess.rating, side.best().get(figure)?.size),
            ))
        });
        of_whole.times(shrunk(ratio(figure, pairs, true)))
    }

    /// With no factors yet.
    fn rapid_row(&self, figure: Figure, table: &PeerTable) -> Option<PeerRow> {
        let levels = table.ratings.iter().map(|&rating| self.level(figure, rating)).collect::<Option<_>>()?;
        Some(PeerRow {
            figure,
            levels,
            speed_factors: [Measured::ONE; 3],
            effort_factors: Vec::new(),
            dispersion: 1.0,
        })
    }

    /// How far the reviewed games scatter round what `row` expects of each.
    fn dispersion(&self, row: &PeerRow, table: &PeerTable) -> f64 {
        let figure = row.figure;
        let residual = |side: &ReviewedSide| {
            let conditions =
                Conditions { rating: side.lichess.rating, speed: side.lichess.speed, nodes: u64::MAX };
            let expected = table.at(row, conditions).0 / figure.scale() * side.best().get(figure)?.size;
            Some((
                (amount(figure, side.best())? - expected).powi(2),
                if figure.metric == Metric::Accuracy { 1.0 } else { expected },
            ))
        };
        let (squares, weight) = self
            .reviewed
            .iter()
            .filter_map(residual)
            .fold((0.0, 0.0), |sum, (square, weight)| (sum.0 + square, sum.1 + weight));
        (squares / weight).max(1.0)
    }

    /// `None` for a figure that is too rare to have a level at every rating. `table` needs only its ratings and efforts.
    pub fn row(&self, figure: Figure, table: &PeerTable) -> Option<PeerRow> {
        let mut row = self.rapid_row(figure, table)?;
        row.speed_factors = OTHER_SPEEDS.map(|speed| self.speed_factor(&row, speed, table));
        let effort_factor = |effort: usize| {
            let pairs = self
                .reviewed
                .iter()
                .filter_map(|side| amount(figure, &side.ours[effort]).zip(amount(figure, side.best())));
            shrunk(ratio(figure, pairs, false))
        };
        row.effort_factors = (0..table.efforts.len() - 1).map(effort_factor).chain([Measured::ONE]).collect();
        row.dispersion = round_to(self.dispersion(&row, table), 2);
        let all = row.levels.iter_mut().chain(&mut row.speed_factors).chain(&mut row.effort_factors);
        all.for_each(|measured| *measured = Measured(round_to(measured.0, 4), round_to(measured.1, 3)));
        Some(row)
    }
}
