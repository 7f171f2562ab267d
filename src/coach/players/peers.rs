//! A player's figures beside those of players of the same rating.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::{
    figures::{Estimate, Figure, Metric, Tally},
    statistics::Z_95,
};

/// Written by `kibitz train peers`.
#[derive(Default, Serialize, Deserialize)]
pub struct PeerTable {
    /// Rising, on Lichess's rapid scale. Each row has an entry for each.
    pub ratings: Vec<i64>,
    /// For each rating: the games with Lichess's evaluations that give the level of accuracy and errors.
    pub games: Vec<usize>,
    /// The games that Kibitz reviewed, at so many nodes, to bring that level to its own and share it among causes.
    pub reviewed_games: usize,
    pub nodes: u64,
    pub rows: Vec<PeerRow>,
}

#[derive(Serialize, Deserialize)]
pub struct PeerRow {
    #[serde(flatten)]
    pub figure: Figure,
    pub values: Vec<f64>,
    pub standard_errors: Vec<f64>,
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

    /// The peers' value and its standard error, interpolated between the table's ratings.
    pub fn at(&self, figure: Figure, rating: i64) -> Option<(f64, f64)> {
        let (row, rating) = (self.rows.iter().find(|row| row.figure == figure)?, self.clamp(rating));
        let above = self.ratings.partition_point(|&listed| listed < rating);
        let below = above.saturating_sub(1);
        let share =
            (rating - self.ratings[below]) as f64 / (self.ratings[above] - self.ratings[below]).max(1) as f64;
        let between = |values: &[f64]| values[below] + share * (values[above] - values[below]);
        Some((between(&row.values), between(&row.standard_errors)))
    }

    pub fn compare(&self, figure: Figure, player: &Tally, rating: i64) -> Option<PeerFigure> {
        let ((value, standard_error), own) = (self.at(figure, rating)?, figure.estimate(player.get(figure)?));
        let difference = own.value - value;
        // The player's interval is lopsided for rare errors, so the side that faces the peers is what counts.
        let own_margin =
            if difference > 0.0 { own.value - own.interval[0] } else { own.interval[1] - own.value };
        let margin = own_margin.hypot(Z_95 * standard_error);
        let standing = match (difference.abs() > margin, figure.is_better_by(difference)) {
            (false, _) => Standing::Similar,
            (true, true) => Standing::Better,
            (true, false) => Standing::Worse,
        };
        let interval = [-Z_95, Z_95].map(|z| figure.round((value + z * standard_error).max(0.0)));
        Some(PeerFigure {
            figure,
            player: own,
            peers: Estimate { value: figure.round(value), interval },
            standing,
        })
    }

    pub fn beside(&self, player: &Tally, rating: i64) -> Peers {
        let figures = self.rows.iter().map(|row| row.figure).filter(|figure| figure.metric != Metric::Cost);
        let nearest = self.ratings.iter().zip(&self.games).min_by_key(|&(listed, _)| listed.abs_diff(rating));
        Peers {
            rating: self.clamp(rating),
            games: nearest.map_or(0, |(_, &games)| games),
            reviewed_games: self.reviewed_games,
            figures: figures.filter_map(|figure| self.compare(figure, player, rating)).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    Better,
    /// The difference is within the noise of the player's games and the table's.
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

/// The player beside Lichess players of their rating, in rapid games.
#[derive(Serialize, ToSchema)]
pub struct Peers {
    /// On Lichess's rapid scale.
    pub rating: i64,
    /// Games near that rating behind the peers' accuracy and errors.
    pub games: usize,
    /// Games of all ratings behind the peers' themes and motifs.
    pub reviewed_games: usize,
    pub figures: Vec<PeerFigure>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stronger_peers_are_more_accurate_and_err_less() {
        let table = PeerTable::built_in();
        let values = |figure| [0, 1_250, 1_750, 4_000].map(|rating| table.at(figure, rating).unwrap().0);
        assert!(values(Figure::ACCURACY).is_sorted_by(|a, b| a < b));
        assert!(values(Figure::ERRORS).is_sorted_by(|a, b| a > b));
    }
}
