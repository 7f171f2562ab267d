//! A player's rating from the moves of many games.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    chess::rating::RatingScale,
    coach::{
        ByPhase,
        performance::{Evidence, Model, RatingEstimate},
    },
};

#[derive(Serialize, ToSchema)]
pub struct Strength {
    #[serde(flatten)]
    pub overall: RatingEstimate,
    /// The games that it rests on.
    pub games: usize,
    /// From the moves of each phase alone.
    pub phases: ByPhase<RatingEstimate>,
}

/// The evidence of some games, by phase.
#[derive(Clone, Copy, Default)]
pub struct StrengthTally {
    games: usize,
    phases: [Evidence; 3],
}

impl StrengthTally {
    /// A game that was reviewed before moves were rated has no evidence.
    pub fn add(&mut self, game: Option<[Evidence; 3]>) {
        if let Some(game) = game {
            self.games += 1;
            self.phases = std::array::from_fn(|phase| self.phases[phase] + game[phase]);
        }
    }

    pub fn overall(&self, scale: RatingScale) -> Option<RatingEstimate> {
        Model::built_in().estimate(self.phases.into_iter().sum(), self.games, scale)
    }

    pub fn strength(&self, scale: RatingScale) -> Option<Strength> {
        let phases = ByPhase::new_with(|phase| {
            Model::built_in().estimate(self.phases[phase as usize], self.games, scale)
        });
        Some(Strength { overall: self.overall(scale)?, games: self.games, phases })
    }
}
