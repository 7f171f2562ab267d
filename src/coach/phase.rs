use serde::{Deserialize, Serialize};
use shakmaty::{Board, Chess, Color, Position};
use strum::AsRefStr;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    /// The phase of each position of a game, which never goes back to an earlier one.
    pub fn along(positions: &[Chess]) -> Vec<Self> {
        let reach = |reached: &mut Self, position: &Chess| {
            *reached = Self::of(position.board()).max(*reached);
            Some(*reached)
        };
        positions.iter().scan(Self::Opening, reach).collect()
    }

    /// What the board alone shows.
    pub fn of(board: &Board) -> Self {
        let pieces = (board.occupied() & !board.pawns() & !board.kings()).count();
        let has_left_home = |color: Color| (board.by_color(color) & color.backrank()).count() < 4;
        match pieces {
            ..=6 => Self::Endgame,
            7..=10 => Self::Middlegame,
            _ if Color::ALL.into_iter().any(has_left_home) => Self::Middlegame,
            _ => Self::Opening,
        }
    }
}

/// A figure for each phase; `null` where there was no move in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ByPhase<T> {
    #[schema(required)]
    pub opening: Option<T>,
    #[schema(required)]
    pub middlegame: Option<T>,
    #[schema(required)]
    pub endgame: Option<T>,
}

impl<T> ByPhase<T> {
    pub fn new_with(figure: impl Fn(Phase) -> Option<T>) -> Self {
        Self {
            opening: figure(Phase::Opening),
            middlegame: figure(Phase::Middlegame),
            endgame: figure(Phase::Endgame),
        }
    }

    pub fn get(&self, phase: Phase) -> Option<&T> {
        [&self.opening, &self.middlegame, &self.endgame][phase as usize].as_ref()
    }
}
