//! A piece that goes into the opponent's half of the board.

use shakmaty::{File, Position, Role};

use super::{
    contrast::{Contrast, Finding},
    shapes::{is_safe, rank_of, safe_moves},
};
use crate::coach::reason::facts::Claim;

pub fn detect(contrast: &Contrast) -> Vec<Finding> {
    Vec::from_iter(goes_forward(contrast))
}

fn goes_forward(contrast: &Contrast) -> Option<Finding> {
    let (before, m, after) = contrast.quiet_key_move().filter(|(_, m, _)| !contrast.comes_anyway(*m, 1))?;
    let [from, to] = [m.from()?, m.to()].map(|square| rank_of(square, contrast.winner));
    let gained = safe_moves(after.board(), m.to()) as i32 - safe_moves(before.board(), m.from()?) as i32;
    let claim = match (m.role(), to) {
        // A rook on the seventh is a concept of its own.
        (Role::Pawn | Role::King, _) | (Role::Rook, 6) => return None,
        (_, 5..) if from < 5 => Claim::Invades,
        (Role::Knight, 4) if from < 4 && !matches!(m.to().file(), File::A | File::H) => Claim::AdvancedKnight,
        _ => return None,
    };
    is_safe(after.board(), m.to())
        .then(|| Finding::new(claim).with_size(gained).with_actors([m.to()]).at(contrast.key + 1))
}
