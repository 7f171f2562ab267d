//! Rating scales, and what a rating on one is worth on Lichess's rapid scale, which the models know.

use std::str::FromStr;

use serde::{Deserialize, Serialize, de::IntoDeserializer};
use shakmaty::Color;
use utoipa::ToSchema;

/// Lichess rapid ratings at which each scale's value is given.
const KNOTS: [i64; 9] = [1200, 1400, 1600, 1800, 2000, 2200, 2400, 2600, 2800];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RatingScale {
    /// For a game's tags, by its `Site` and `TimeControl`; otherwise `lichess_rapid`.
    Auto,
    #[default]
    LichessRapid,
    LichessBlitz,
    LichessBullet,
    LichessClassical,
    ChesscomRapid,
    ChesscomBlitz,
    ChesscomBullet,
    Fide,
    Uscf,
}

impl RatingScale {
    /// The scale's value at each of [`KNOTS`]: a least-squares fit of joined straight lines to the figures of the
    /// ChessGoals rating survey of July 2025, rounded to 5. The survey itself is good to about 100 points.
    fn values_at_knots(self) -> [i64; 9] {
        match self {
            Self::Auto | Self::LichessRapid => KNOTS,
            Self::LichessBlitz => [1020, 1200, 1405, 1595, 1870, 2120, 2395, 2645, 2930],
            Self::LichessBullet => [965, 1115, 1270, 1535, 1870, 2205, 2510, 2795, 3220],
            Self::LichessClassical => [1395, 1545, 1705, 1830, 1965, 2100, 2340, 2505, 2670],
            Self::ChesscomRapid => [730, 1035, 1210, 1455, 1760, 2060, 2250, 2435, 2690],
            Self::ChesscomBlitz => [490, 795, 980, 1250, 1625, 2025, 2440, 2720, 3110],
            Self::ChesscomBullet => [435, 715, 905, 1160, 1535, 1960, 2405, 2695, 3095],
            Self::Fide => [1115, 1275, 1430, 1590, 1745, 1930, 2240, 2425, 2655],
            Self::Uscf => [705, 930, 1145, 1405, 1700, 1965, 2235, 2430, 2775],
        }
    }

    /// Beyond the first and the last knot, a point counts as a point.
    pub fn to_lichess_rapid(self, rating: i64) -> i64 {
        let values = self.values_at_knots();
        let within = rating.clamp(values[0], values[KNOTS.len() - 1]);
        let above = values.partition_point(|&value| value < within).max(1);
        let (rise, run) = (KNOTS[above] - KNOTS[above - 1], values[above] - values[above - 1]);
        let converted = KNOTS[above - 1] + ((within - values[above - 1]) * rise + run / 2) / run;
        rating.saturating_add(converted - within)
    }

    /// The inverse of [`Self::to_lichess_rapid`].
    pub fn of_lichess_rapid(self, rating: i64) -> i64 {
        let (values, within) = (self.values_at_knots(), rating.clamp(KNOTS[0], KNOTS[KNOTS.len() - 1]));
        let above = KNOTS.partition_point(|&knot| knot < within).max(1);
        let (rise, run) = (values[above] - values[above - 1], KNOTS[above] - KNOTS[above - 1]);
        values[above - 1] + ((within - KNOTS[above - 1]) * rise + run / 2) / run + (rating - within)
    }
}

impl FromStr for RatingScale {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// A rating as it was given, and as it was understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Rating {
    pub given: i64,
    /// Never `auto`.
    pub scale: RatingScale,
    pub lichess_rapid: i64,
}

impl Rating {
    pub fn new(given: i64, scale: RatingScale) -> Self {
        let scale = if scale == RatingScale::Auto { RatingScale::LichessRapid } else { scale };
        Self { given, scale, lichess_rapid: scale.to_lichess_rapid(given) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct GameRatings {
    #[schema(required)]
    pub white: Option<Rating>,
    #[schema(required)]
    pub black: Option<Rating>,
}

impl GameRatings {
    pub fn get(&self, color: Color) -> Option<Rating> {
        color.fold_wb(self.white, self.black)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_never_converts_to_a_lower_one() {
        for name in ["lichess_classical", "chesscom_bullet", "fide", "uscf"] {
            let scale: RatingScale = name.parse().unwrap();
            let ratings = [i64::MIN].into_iter().chain(0..3_500).chain([i64::MAX]);
            assert!(ratings.map(|rating| scale.to_lichess_rapid(rating)).is_sorted());
        }
        assert!((0..3_500).all(|rating| RatingScale::LichessRapid.to_lichess_rapid(rating) == rating));
        assert!("elo".parse::<RatingScale>().unwrap_err().to_string().contains("chesscom_rapid"));
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn the_fit_is_within_35_points_of_the_survey() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/rating-scales.csv");
        let survey = std::fs::read_to_string(path).unwrap();
        let rows: Vec<Vec<&str>> = survey.lines().map(|line| line.split(',').collect()).collect();
        for row in &rows[1..] {
            for (name, cell) in rows[0].iter().zip(row).filter(|(_, cell)| !cell.is_empty()) {
                let converted = name.parse::<RatingScale>().unwrap().to_lichess_rapid(cell.parse().unwrap());
                assert!(converted.abs_diff(row[0].parse().unwrap()) <= 35, "{name} {cell}: {converted}");
            }
        }
    }
}
