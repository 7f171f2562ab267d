//! A rating from moves alone: how much likelier `human` finds them at one rating than at another.
//!
//! The belief about a rating is a normal distribution. Each move adds to its two natural parameters, by weights that
//! `kibitz train performance` fits, so the evidence of phases and of games is simply summed.

use std::{iter::Sum, ops::Add, sync::LazyLock};

use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Move, Position};
use utoipa::ToSchema;

use super::{Analyst, Phase};
use crate::{
    chess::{Game, pgn::Speed, rating::RatingScale},
    engines::{Prediction, human::Timing},
    nets::batcher::BatchError,
};

/// The ratings at which each move's probability is read.
const PROBES: [u16; 4] = [900, 1_400, 1_900, 2_400];
/// The model counts ratings in steps of `UNIT` from `CENTRE`, on Lichess's rapid scale.
pub const CENTRE: f64 = 1_600.0;
pub const UNIT: f64 = 400.0;
/// The first moves show what a player has learnt by heart, so they have weights of their own.
const MEMORISED_PLIES: usize = 10;
/// Those first moves, and then each phase.
pub const STAGES: usize = 4;
pub const FEATURES: usize = 9;
/// The first so many features say how much a move can tell, whichever was played.
pub const PRECISION_FEATURES: usize = 2;
/// Fewer real choices than this say too little to show.
const LEAST_MOVES: usize = 5;
/// What more games do not average out, in rating points as a standard deviation. In the training games, a rating means
/// about 110 points more or less from one pool of players to another. Another 80 are assumed for a player's style.
const BIAS_DEVIATION: f64 = 135.0;
const Z_95: f64 = 1.96;

/// For each stage, the sums of one side's moves' features.
pub type Features = [[f64; FEATURES]; STAGES];

/// Written by `kibitz train performance`.
#[derive(Serialize, Deserialize)]
pub struct Model {
    /// The belief before any move.
    pub prior: Evidence,
    pub shift_weights: Features,
    pub precision_weights: [[f64; PRECISION_FEATURES]; STAGES],
}

impl Model {
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/performance.json"))
                .expect("the built-in model is valid")
        });
        &MODEL
    }

    /// For each phase.
    pub fn weigh(&self, features: &Features) -> [Evidence; 3] {
        let stage = |index: usize| {
            let dot = |weights: &[f64]| weights.iter().zip(features[index]).map(|(a, b)| a * b).sum::<f64>();
            Evidence {
                shift: dot(&self.shift_weights[index]) as f32,
                precision: dot(&self.precision_weights[index]).max(0.0) as f32,
                moves: features[index][0] as usize,
            }
        };
        [stage(0) + stage(1), stage(2), stage(3)]
    }

    /// From the evidence of so many `games`. `None` if it holds too few moves.
    pub fn estimate(&self, evidence: Evidence, games: usize, scale: RatingScale) -> Option<RatingEstimate> {
        let Evidence { shift, precision, .. } = self.prior + evidence;
        let mean = CENTRE + UNIT * f64::from(shift / precision);
        // The fit on single games has one game's worth of that bias in it already.
        let bias = BIAS_DEVIATION * (1.0 - 1.0 / games.max(1) as f64).sqrt();
        let margin = Z_95 * (UNIT / f64::from(precision).sqrt()).hypot(bias);
        let estimate = RatingEstimate {
            rating: mean.round() as i64,
            interval: [mean - margin, mean + margin].map(|end| end.round() as i64),
            scale: RatingScale::LichessRapid,
        };
        (evidence.moves >= LEAST_MOVES).then(|| estimate.on_scale(scale))
    }
}

/// What some moves say about a rating. It is stored, so fields are only added, with defaults.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// The mean times the precision.
    pub shift: f32,
    /// One over the variance.
    pub precision: f32,
    pub moves: usize,
}

impl Add for Evidence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            shift: self.shift + other.shift,
            precision: self.precision + other.precision,
            moves: self.moves + other.moves,
        }
    }
}

impl Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// A rating that was estimated from moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RatingEstimate {
    pub rating: i64,
    /// Low and high, at 95%.
    #[schema(min_items = 2, max_items = 2)]
    pub interval: [i64; 2],
    pub scale: RatingScale,
}

impl RatingEstimate {
    /// For an estimate on Lichess's rapid scale. No scale goes below 100.
    fn on_scale(self, scale: RatingScale) -> Self {
        let scale = if scale == RatingScale::Auto { RatingScale::LichessRapid } else { scale };
        let convert = |rating| scale.of_lichess_rapid(rating).max(100);
        Self { rating: convert(self.rating), interval: self.interval.map(convert), scale }
    }
}

/// Reads only the moves and the speed of the game, and never its ratings.
pub fn features(
    game: &Game,
    speed: Option<Speed>,
    analyst: &mut Analyst,
) -> Result<ByColor<Features>, BatchError> {
    let predictor = analyst.predictor.timed(Timing { speed, clock_ms: None });
    let (mut replay, mut sums) = (Game::new(game.start().clone()), ByColor::<Features>::default());
    for (ply, (&played, phase)) in game.moves().iter().zip(Phase::along(&game.positions())).enumerate() {
        analyst.checkpoint();
        if replay.position().legal_moves().len() > 1 && !analyst.is_degraded() {
            let stage = if ply < MEMORISED_PLIES && phase == Phase::Opening { 0 } else { 1 + phase as usize };
            let of_move = move_features(played, &predictor.predict_all_blocking(&replay, &PROBES)?);
            sums[replay.position().turn()][stage]
                .iter_mut()
                .zip(of_move)
                .for_each(|(sum, value)| *sum += value);
        }
        replay.play(played);
    }
    Ok(sums)
}

/// `predictions` has one for each of [`PROBES`].
fn move_features(played: Move, predictions: &[Prediction]) -> [f64; FEATURES] {
    let chance = |probe: usize, m: Move| {
        let found = predictions[probe].iter().find(|(other, _)| *other == m);
        // The floor keeps one slip of the mouse from outweighing a game.
        found.map_or(0.0, |&(_, probability)| f64::from(probability)) + 0.0005
    };
    let likely = || predictions[2].iter().take(10).map(|&(m, _)| m);
    let log_ratio = |m: Move| (chance(3, m) / chance(0, m)).ln();
    let step = |probe: usize| (chance(probe + 1, played) / chance(probe, played)).ln();
    [
        1.0,
        // How differently weak and strong players choose here.
        likely().map(|m| (chance(3, m) - chance(0, m)) * log_ratio(m)).sum::<f64>().sqrt(),
        step(0),
        step(1),
        step(2),
        log_ratio(played).tanh(),
        chance(2, played).ln(),
        likely().map(|m| chance(2, m) * chance(2, m).ln()).sum(),
        likely().map(|m| chance(2, m) * log_ratio(m)).sum(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_games_narrow_the_interval_but_never_to_nothing() {
        let game = Evidence { shift: 2.0, precision: 2.0, moves: 30 };
        let estimate = |games: usize| {
            let all = std::iter::repeat_n(game, games).sum();
            Model::built_in().estimate(all, games, RatingScale::LichessRapid).unwrap()
        };
        let [one, ten, many] =
            [1, 10, 10_000].map(|games| estimate(games).interval).map(|[low, high]| high - low);
        assert!(one > ten && ten > many && many > 300, "{one} {ten} {many}");
        assert_eq!(estimate(10_000).rating, 2_000);
    }

    #[test]
    fn an_estimate_follows_the_scale_and_needs_a_few_moves() {
        let (model, evidence) = (Model::built_in(), Evidence { shift: 1.0, precision: 2.0, moves: 30 });
        let [rapid, fide] =
            [RatingScale::Auto, RatingScale::Fide].map(|scale| model.estimate(evidence, 1, scale).unwrap());
        assert_eq!(rapid.scale, RatingScale::LichessRapid);
        assert!((RatingScale::Fide.to_lichess_rapid(fide.rating) - rapid.rating).abs() <= 1);
        assert_eq!(model.estimate(Evidence { moves: 2, ..evidence }, 1, RatingScale::Auto), None);
    }
}
