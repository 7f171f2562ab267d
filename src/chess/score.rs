use std::{fmt, ops::Neg};

use serde::{Deserialize, Serialize};
use shakmaty::Color;
use utoipa::ToSchema;

/// The slope of Lichess's curve from centipawns to win percent.
pub const WIN_SLOPE: f64 = 0.003_682_08;

/// An evaluation. In responses it is always from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Score {
    /// Hundredths of a pawn.
    Cp(i32),
    /// Moves until mate, negative when Black mates.
    Mate(i32),
}

/// The chance of winning, 0 to 100, at an advantage of `cp`.
pub fn win_percent(cp: f64) -> f64 {
    100.0 / (1.0 + (-WIN_SLOPE * cp).exp())
}

impl Score {
    /// Turns White's score into `color`'s, or `color`'s into White's.
    pub(crate) fn for_side(self, color: Color) -> Self {
        color.fold_wb(self, -self)
    }

    /// From here on, every verdict counts a position as won.
    pub(crate) const MAX_CP: i32 = 1_000;

    /// Centipawns held within [`Self::MAX_CP`], which is also what a mate counts as.
    pub(crate) fn capped_cp(self) -> i32 {
        match self {
            Self::Cp(cp) => cp.clamp(-Self::MAX_CP, Self::MAX_CP),
            Self::Mate(moves) => Self::MAX_CP * moves.signum(),
        }
    }

    /// The centipawns that give this chance of winning.
    pub(crate) fn from_win_percent(percent: f64) -> Self {
        Self::Cp(((percent / (100.0 - percent)).ln() / WIN_SLOPE).round() as i32)
    }

    pub(crate) fn win_percent(self) -> f64 {
        match self {
            Self::Cp(cp) => win_percent(cp.into()),
            Self::Mate(moves) if moves > 0 => 100.0,
            Self::Mate(_) => 0.0,
        }
    }

    /// The win percent as responses show it.
    pub(crate) fn rounded_win_percent(self) -> f64 {
        (self.win_percent() * 10.0).round() / 10.0
    }

    /// Reads the argument of a PGN `[%eval]` command, such as `0.31`, `#-2` or `0.31,18`.
    pub(crate) fn from_pgn(text: &str) -> Option<Self> {
        let text = text.split(',').next()?.trim();
        match text.strip_prefix('#') {
            Some(moves) => moves.parse().ok().map(Self::Mate),
            None => text
                .parse::<f64>()
                .ok()
                .filter(|p| p.is_finite())
                .map(|p| Self::Cp((p * 100.0).round() as i32)),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Cp(cp) => Self::Cp(cp.saturating_neg()),
            Self::Mate(moves) => Self::Mate(moves.saturating_neg()),
        }
    }
}

/// As in `[%eval]`: pawns, or `#` and the moves until mate.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Cp(cp) => format!("{:.2}", f64::from(cp) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}
