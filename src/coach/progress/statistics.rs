//! Intervals, and a test of change.
//!
//! The game is the unit throughout: errors come in bursts, so the moves of one game are not independent.

use std::{iter::Sum, ops::AddAssign};

/// Standard errors on each side of a 95% interval.
pub const Z_95: f64 = 1.96;
/// How far one game's accuracy typically is from a player's mean, and how many games that belief counts for.
/// It gives a week of one or two games an interval, and is soon outweighed.
const USUAL_SPREAD: f64 = 12.0;
const USUAL_SPREAD_GAMES: f64 = 4.0;

/// Enough about games that each had `amount` in `size` (three errors in forty moves) to estimate the ratio.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    pub games: f64,
    pub amount: f64,
    pub size: f64,
    amount_squared: f64,
    size_squared: f64,
    product: f64,
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.amount += other.amount;
        self.size += other.size;
        self.amount_squared += other.amount_squared;
        self.size_squared += other.size_squared;
        self.product += other.product;
    }
}

impl Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(games: I) -> Self {
        let mut all = Self::default();
        games.for_each(|game| all += game);
        all
    }
}

impl Sums {
    pub fn of_game(amount: f64, size: f64) -> Self {
        Self {
            games: 1.0,
            amount,
            size,
            amount_squared: amount * amount,
            size_squared: size * size,
            product: amount * size,
        }
    }

    /// These amounts over all the games of `whole`, in the rest of which the amount was 0.
    pub fn among(self, whole: Self) -> Self {
        Self { games: whole.games, size: whole.size, size_squared: whole.size_squared, ..self }
    }

    pub fn ratio(self) -> f64 {
        self.amount / self.size
    }

    /// The sum of squares of what each game had beyond its share at the common ratio.
    fn scatter(self) -> f64 {
        let ratio = self.ratio();
        (self.amount_squared - 2.0 * ratio * self.product + ratio * ratio * self.size_squared).max(0.0)
    }

    pub fn standard_error(self) -> f64 {
        (self.scatter() * self.games / (self.games - 1.0).max(1.0)).sqrt() / self.size
    }

    /// Student's interval, for a mean accuracy.
    pub fn accuracy_interval(self) -> [f64; 2] {
        let freedom = self.games - 1.0 + USUAL_SPREAD_GAMES;
        let variance = (self.scatter() + USUAL_SPREAD_GAMES * USUAL_SPREAD.powi(2)) / freedom;
        let margin = student_quantile(freedom) * (variance / self.games).sqrt();
        [(self.ratio() - margin).max(0.0), (self.ratio() + margin).min(100.0)]
    }

    /// For a rate of events that each add about `unit`: Poisson's score interval, widened where games scatter more
    /// than that (quasi-Poisson). It has a width even where nothing happened.
    pub fn rate_interval(self, unit: f64) -> [f64; 2] {
        let variance = (self.standard_error() * self.size).powi(2);
        let dispersion = if self.amount > 0.0 { (variance / self.amount).max(unit) } else { unit };
        let events = self.amount / dispersion;
        let (middle, margin) = (events + Z_95.powi(2) / 2.0, Z_95 * (events + Z_95.powi(2) / 4.0).sqrt());
        [middle - margin, middle + margin].map(|events| events.max(0.0) * dispersion / self.size)
    }
}

/// The 97.5th percentile of Student's t, by the Cornish-Fisher expansion. Within 2% from four degrees of freedom.
fn student_quantile(freedom: f64) -> f64 {
    Z_95 + 2.372 / freedom + 2.823 / freedom.powi(2)
}

/// The chance of a difference this large, either way, if the games had been dealt into the two groups at random.
/// This is the normal approximation to a permutation test.
pub fn chance_of_difference(earlier: Sums, later: Sums) -> f64 {
    let all: Sums = [earlier, later].into_iter().sum();
    let variance = all.scatter() * earlier.games * later.games / (all.games * (all.games - 1.0));
    // Identical games leave only rounding errors to compare.
    if variance.is_nan() || variance < 1e-6 {
        return 1.0;
    }
    two_tails((later.amount - all.ratio() * later.size).abs() / variance.sqrt())
}

/// The chance that a standard normal variable is further than `z` from 0 (Abramowitz and Stegun, 26.2.17).
fn two_tails(z: f64) -> f64 {
    let t = 1.0 / (1.0 + 0.231_641_9 * z);
    let series = [1.330_274_429, -1.821_255_978, 1.781_477_937, -0.356_563_782, 0.319_381_530]
        .into_iter()
        .fold(0.0, |sum, coefficient| (sum + coefficient) * t);
    (2.0 * series * (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt()).min(1.0)
}

/// How many standard deviations a count lies above what a Poisson distribution expects, by the likelihood ratio. Half
/// an event is given to the expectation, which keeps small counts from looking surer than they are.
pub fn poisson_z(observed: f64, expected: f64) -> f64 {
    let observed = observed + (expected - observed).clamp(-0.5, 0.5);
    let deviance = 2.0 * (observed * (observed / expected).ln() - (observed - expected));
    deviance.max(0.0).sqrt().copysign(observed - expected)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn sum(games: impl IntoIterator<Item = (f64, f64)>) -> Sums {
        games.into_iter().map(|(amount, size)| Sums::of_game(amount, size)).sum()
    }

    #[test]
    fn the_distributions_match_their_tables() {
        for (z, chance) in [(0.0, 1.0), (1.96, 0.05), (3.2905, 0.001)] {
            assert!((two_tails(z) / chance - 1.0).abs() < 0.001, "{z}");
        }
        for (freedom, quantile) in [(4.0, 2.776), (10.0, 2.228), (100.0, 1.984)] {
            assert!((student_quantile(freedom) / quantile - 1.0).abs() < 0.02, "{freedom}");
        }
    }

    #[test]
    fn an_interval_of_bursty_errors_covers_the_true_rate() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut covers = || {
            // Half of the games have no error, and the others one in five moves.
            let games = sum((0..40).map(|_| {
                let (moves, rate) = (random.random_range(15..60), if random.random() { 0.2 } else { 0.0 });
                ((0..moves).filter(|_| random.random_bool(rate)).count() as f64, f64::from(moves))
            }));
            let [low, high] = games.rate_interval(1.0);
            (low..high).contains(&0.1)
        };
        let covered = (0..1_000).filter(|_| covers()).count();
        assert!((920..=980).contains(&covered), "{covered}");
    }

    #[test]
    fn one_game_and_no_errors_still_have_intervals() {
        let [low, high] = sum([(70.0, 1.0)]).accuracy_interval();
        assert!(low < 50.0 && high > 90.0);
        let [low, high] = sum([(0.0, 40.0), (0.0, 60.0)]).rate_interval(1.0);
        assert!(low < 1e-9 && (0.03..0.04).contains(&high));
    }

    #[test]
    fn identical_games_show_no_difference() {
        let half = sum([(83.3, 1.0); 50]);
        assert_eq!(chance_of_difference(half, half), 1.0);
        assert!(chance_of_difference(half, sum([(60.0, 1.0); 50])) < 1e-6);
    }
}
