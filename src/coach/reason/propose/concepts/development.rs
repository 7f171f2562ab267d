//! Knights and bishops that are still at home in the opening.

use shakmaty::{Move, Position};

use super::{
    contrast::{Contrast, Finding, all},
    shapes::undeveloped,
};
use crate::coach::{Phase, reason::facts::Claim};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    let is_opening = Phase::of(contrast.before().board()) == Phase::Opening;
    all([develops(contrast).filter(|_| is_opening)])
}

fn develops(contrast: &Contrast) -> Option<Finding> {
    let home = undeveloped(contrast.before().board(), contrast.winner);
    let (_, m, _) =
        contrast.chosen_move(|m: Move| m.is_castle() || m.from().is_some_and(|from| home.contains(from)))?;
    contrast
        .quiet_key_move()
        .map(|_| Finding::new(Claim::Develops).with_size(home.count()).with_actors([m.to()]).at(1))
}
