//! What a story can say of one error: its sure reasons, and what it led to in the game.

use shakmaty::Position;

use super::super::types::{ReviewedGame, ReviewedMove};
use crate::{
    chess::{fen, notation},
    coach::reason::{Certainty, MaterialLoss, Reason, ReasonKind, Theme},
};

/// A story quotes only reasons with this confidence, since it gives its few moves so much weight.
const SURE: f64 = 0.8;
/// Enough of the game to see whether lost material comes back.
const SEQUEL_PLIES: usize = 14;

/// Below the confidence, those about what a move allowed in material are still mostly right. The others are not.
fn is_sure(reason: &Reason) -> bool {
    let is_forced =
        reason.certainty == Certainty::Proved && matches!(reason.theme, Theme::Mate | Theme::Draw);
    let allows_material = reason.kind == ReasonKind::Allowed && reason.theme == Theme::Material;
    is_forced || reason.is_confident(if allows_material { 0.0 } else { SURE })
}

/// The error's first sure reason, or else what the best reply is proved to do.
pub fn reason(game: &ReviewedGame, m: &ReviewedMove) -> Option<Reason> {
    m.reasons.iter().find(|reason| is_sure(reason)).cloned().or_else(|| {
        // An idea's gain leaves out what the error itself took.
        let idea = next(game, m)?.idea.as_ref().filter(|_| !m.san.contains('x'))?;
        (idea.certainty == Certainty::Proved).then(|| idea.clone().allowed_by(&m.san))
    })
}

/// The move with only the reasons that a story may quote.
pub fn with_sure_reasons(m: &ReviewedMove) -> ReviewedMove {
    ReviewedMove { reasons: Vec::from_iter(m.reasons.iter().filter(|it| is_sure(it)).cloned()), ..m.clone() }
}

pub fn previous<'a>(game: &'a ReviewedGame, m: &ReviewedMove) -> Option<&'a ReviewedMove> {
    game.moves.get(m.ply.checked_sub(2)?)
}

pub fn next<'a>(game: &'a ReviewedGame, m: &ReviewedMove) -> Option<&'a ReviewedMove> {
    game.moves.get(m.ply)
}

/// Whether the reply gave most of an error's cost back.
pub fn went_unpunished(game: &ReviewedGame, m: &ReviewedMove) -> bool {
    m.label.is_serious() && next(game, m).is_some_and(|reply| reply.cost() >= m.cost() / 2.0)
}

/// The material that the next moves cost the player, unless they hold further errors.
pub fn material_lost(game: &ReviewedGame, m: &ReviewedMove) -> Option<MaterialLoss> {
    let before = fen::parse(&m.fen_before, Some(game.chess960)).ok()?.position;
    let (sequel, mut position) = (&game.moves[m.ply - 1..], before.clone());
    let play = |m: &ReviewedMove| {
        notation::parse_move(&position, &m.uci).ok().inspect(|&m| position.play_unchecked(m))
    };
    let moves = Vec::from_iter(sequel.iter().take(SEQUEL_PLIES).map_while(play));
    let is_sound = |later: &ReviewedMove| {
        later.flags.is_empty()
            && !if later.side == m.side { later.label.is_fault() } else { later.label.is_serious() }
    };
    MaterialLoss::along(&before, &moves).filter(|loss| sequel[1..=loss.plies].iter().all(is_sound))
}
