//! From results to Elo.

use std::{fmt, str::FromStr};

use super::Pairing;

/// Standard deviations in a 95% interval.
const Z: f64 = 1.96;

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(1e-3, 1.0 - 1e-3);
    400.0 * (score / (1.0 - score)).log10()
}

/// Results counted by pair of games, since the two games of one opening are not independent.
#[derive(Clone, Copy, Default)]
pub struct Pairs {
    by_half_points: [u32; 5],
    /// Losses, draws and wins.
    games: [u32; 3],
}

impl Pairs {
    pub fn add(&mut self, half_points: [usize; 2]) {
        self.by_half_points[half_points[0] + half_points[1]] += 1;
        half_points.into_iter().for_each(|result| self.games[result] += 1);
    }

    pub fn games(&self) -> f64 {
        self.games.iter().sum::<u32>().into()
    }

    fn mean_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        let sum: f64 = (0_u32..)
            .zip(self.by_half_points)
            .map(|(points, count)| term(f64::from(points) / 4.0) * f64::from(count))
            .sum();
        sum / (self.games() / 2.0).max(1.0)
    }

    pub fn score(&self) -> f64 {
        self.mean_of(|score| score)
    }

    fn variance_of_score(&self) -> f64 {
        let mean = self.score();
        self.mean_of(|score| (score - mean).powi(2)) / (self.games() / 2.0).max(1.0)
    }

    /// The estimate and the two ends of its 95% interval.
    pub fn elo(&self) -> [f64; 3] {
        [0.0, -Z, Z].map(|deviations| elo(self.score() + deviations * self.variance_of_score().sqrt()))
    }
}

impl fmt::Display for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([losses, draws, wins], [elo, low, high]) = (self.games, self.elo());
        write!(
            f,
            "+{wins} ={draws} -{losses}, {:.1}%, Elo {elo:+.0} ({low:+.0} to {high:+.0})",
            100.0 * self.score()
        )
    }
}

/// A sequential test between two Elo differences.
#[derive(Clone, Copy, Debug)]
pub struct Sprt(f64, f64);

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bounds =
            text.split_once(',').and_then(|(low, high)| Some(Self(low.parse().ok()?, high.parse().ok()?)));
        bounds.filter(|test| test.0 < test.1).ok_or("expected two rising numbers, such as 0,10")
    }
}

impl Sprt {
    /// The normal approximation is not trusted on fewer games.
    const MIN_GAMES: f64 = 40.0;

    pub fn verdict(self, pairs: &Pairs) -> Option<String> {
        let (null, alternative) = (expected_score(self.0), expected_score(self.1));
        let ratio = (alternative - null) * (2.0 * pairs.score() - null - alternative)
            / (2.0 * pairs.variance_of_score().max(1e-9));
        let accepted = if ratio > 0.0 { self.1 } else { self.0 };
        (pairs.games() >= Self::MIN_GAMES && ratio.abs() >= (0.95_f64 / 0.05).ln())
            .then(|| format!("SPRT accepts {accepted:+} Elo (log-likelihood ratio {ratio:.2})"))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    /// Relative to the field's mean.
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

/// The ratings that best explain a round robin. Each engine also gets one draw with the mean, to keep them finite.
pub fn fit(engines: usize, encounters: &[Pairing]) -> Vec<Rating> {
    let per_logit = 400.0 / 10_f64.ln();
    let mut ratings = vec![Rating { elo: 0.0, margin: 0.0 }; engines];
    for engine in (0..engines).cycle().take(500 * engines) {
        let results =
            encounters.iter().filter_map(|Pairing { engines: [first, second], pairs }| match engine {
                _ if engine == *first => Some((ratings[*second].elo, pairs.games(), pairs.score())),
                _ if engine == *second => Some((ratings[*first].elo, pairs.games(), 1.0 - pairs.score())),
                _ => None,
            });
        let (mut surplus, mut information) = (0.0, 0.0);
        for (opponent, games, score) in results.chain([(0.0, 1.0, 0.5)]) {
            let expected = expected_score(ratings[engine].elo - opponent);
            surplus += games * (score - expected);
            information += games * expected * (1.0 - expected);
        }
        let step = (per_logit * surplus / information).clamp(-100.0, 100.0);
        ratings[engine] =
            Rating { elo: ratings[engine].elo + step, margin: Z * per_logit / information.sqrt() };
    }
    let mean = ratings.iter().map(|rating| rating.elo).sum::<f64>() / engines as f64;
    ratings.into_iter().map(|rating| Rating { elo: rating.elo - mean, ..rating }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repeated(results: &[[usize; 2]], times: usize) -> Pairs {
        let mut pairs = Pairs::default();
        results.repeat(times).into_iter().for_each(|pair| pairs.add(pair));
        pairs
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        let pairs = repeated(&[[2, 2], [2, 0]], 50);
        assert_eq!(pairs.to_string(), "+150 =0 -50, 75.0%, Elo +191 (+148 to +240)");
        let ratings = fit(2, &[Pairing { engines: [0, 1], pairs }]);
        assert!((ratings[0].elo - ratings[1].elo - 191.0).abs() < 2.0);
    }

    #[test]
    fn sprt_decides_only_on_evidence() {
        let test = Sprt(0.0, 10.0);
        assert!(test.verdict(&repeated(&[[2, 2], [2, 0]], 50)).unwrap().contains("+10"));
        assert!(test.verdict(&repeated(&[[0, 0], [2, 0]], 50)).unwrap().contains("+0"));
        assert_eq!(test.verdict(&repeated(&[[2, 2], [0, 0]], 50)), None);
    }
}
