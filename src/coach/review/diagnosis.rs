//! Why this player erred: what their peers would have done, and what the clock shows.

use serde::{Deserialize, Serialize};
use strum::AsRefStr;
use utoipa::ToSchema;

use super::clock::MoveTime;

/// The shares of peers who find a good move, above which a fault is a slip and below which it is above the level.
const MOST_FIND: f64 = 0.6;
pub const FEW_FIND: f64 = 0.1;
/// The share of peers who play the same move, from which a fault is common.
const MANY_PLAY: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, AsRefStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Diagnosis {
    /// Most players of this rating find a good move.
    Slip,
    /// Many players of this rating play this move too.
    Common,
    /// Few players of this rating find a good move.
    AboveLevel,
    /// It was played within seconds, with plenty of time left.
    Rushed,
    /// Less than a tenth of the starting time was left.
    TimeTrouble,
}

impl Diagnosis {
    /// From the chances that a peer plays the same move, and any good one.
    pub fn by_peers(played: f64, good: f64) -> impl Iterator<Item = Self> {
        let signs = [
            (good >= MOST_FIND, Self::Slip),
            (played >= MANY_PLAY, Self::Common),
            (good < FEW_FIND, Self::AboveLevel),
        ];
        signs.into_iter().filter_map(|(holds, diagnosis)| holds.then_some(diagnosis))
    }

    pub fn by_clock(time: MoveTime) -> Option<Self> {
        if time.is_in_time_trouble() {
            Some(Self::TimeTrouble)
        } else {
            time.is_rushed().then_some(Self::Rushed)
        }
    }

    pub fn needs_clocks(self) -> bool {
        matches!(self, Self::Rushed | Self::TimeTrouble)
    }
}
