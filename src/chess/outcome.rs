use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, Position};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    White,
    Black,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        Self::from_white(side == Side::White)
    }
}

impl std::ops::Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        (!Color::from(self)).into()
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::White { "White" } else { "Black" })
    }
}

/// An end of the game that needs no claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
}

impl Outcome {
    /// For the side to move, with checkmate as the nearest mate against it.
    pub fn final_score(self) -> Score {
        self.score().unwrap_or(Score::Mate(-1))
    }

    pub fn of(position: &Chess) -> Option<Self> {
        if position.legal_moves().is_empty() {
            Some(if position.is_check() { Self::Checkmate } else { Self::Stalemate })
        } else {
            position.is_insufficient_material().then_some(Self::InsufficientMaterial)
        }
    }

    /// A checkmated position has no score; the others are drawn.
    pub fn score(self) -> Option<Score> {
        (self != Self::Checkmate).then_some(Score::Cp(0))
    }
}

/// Whether the game is over, or could be ended by a claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Status {
    #[schema(required)]
    pub outcome: Option<Outcome>,
    /// Set after checkmate.
    #[schema(required)]
    pub winner: Option<Side>,
    /// Threefold repetition or fifty moves. Play and analysis go on.
    pub can_claim_draw: bool,
}
