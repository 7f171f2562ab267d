//! A capture that leaves its side ahead for now, though the lines may not keep the gain.

use shakmaty::Position;

use super::contrast::{Contrast, Finding, all};
use crate::{
    chess::exchange,
    coach::reason::{facts::Claim, settled::PAWN},
};

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    all([contrast.forcing_indices().find_map(|index| takes(contrast, index))])
}

fn takes(contrast: &Contrast, index: usize) -> Option<Finding> {
    let (before, m, _) = contrast.step(index).filter(|(_, m, _)| m.is_capture() && !m.is_en_passant())?;
    let on_the_square = exchange::gain(before.board(), contrast.winner, m);
    let just_lost = contrast.shown.gain_at(index, contrast.winner);
    let ends_a_trade = index > contrast.key
        && contrast.step(index - 1).is_some_and(|(_, last, _)| last.is_capture() && last.to() == m.to());
    let (won, kept) = (
        on_the_square + just_lost,
        contrast.shown.gain_at(contrast.shown.first_quiet_ply(), contrast.winner),
    );
    // A piece that is paid for on another square has only been traded.
    let is_traded = won >= 2 * PAWN && 3 * kept < won;
    let found =
        Finding::new(Claim::Capture).with_size(won / PAWN).with_actors([m.to()]).with_targets([m.to()]);
    (on_the_square > 0 && won > 0 && !ends_a_trade && !is_traded && (index == contrast.key || kept > 0))
        .then(|| found.at(index + 1).targets_at(index))
}
