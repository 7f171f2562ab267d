//! The advice that a story ends with, by its name in the catalogues.

use super::{
    super::{
        diagnosis::Diagnosis,
        types::{ReviewedGame, ReviewedMove},
    },
    errors::{material_lost, reason},
    moments::{BETTER, RECOVERED},
};
use crate::{
    chess::Side,
    coach::reason::{Concept, Motif, Reason, ReasonKind, Theme},
};

/// The advice for a loss of material that has no named motif.
const ANY_TACTIC: &str = "material";

/// For a player whose result was worse than their last position.
pub fn of_the_result(game: &ReviewedGame, side: Side) -> Option<&'static str> {
    let last = game.moves.last().filter(|last| last.outcome.is_none())?;
    match game.flagged_side() {
        Some(flagged) => {
            (flagged == side && last.win_percent_of(side) >= RECOVERED).then_some("time_trouble")
        }
        None => (game.winner()? != Some(side) && last.win_percent_of(side) >= BETTER).then_some("play_on"),
    }
}

/// Only where the cause of the error is sure.
pub fn of_an_error(game: &ReviewedGame, m: &ReviewedMove) -> Option<String> {
    // Time would have helped only if the player could have found better.
    let clock = m.diagnosis.iter().find(|it| it.needs_clocks() && m.diagnosis.contains(&Diagnosis::Slip));
    clock.map(|it| it.as_ref().to_owned()).or_else(|| on_the_board(game, m))
}

/// How the opponent used the clock, or that they just lost material, teaches this player nothing.
pub fn of_an_opponents_error(game: &ReviewedGame, m: &ReviewedMove) -> Option<String> {
    on_the_board(game, m).filter(|topic| topic != ANY_TACTIC)
}

fn on_the_board(game: &ReviewedGame, m: &ReviewedMove) -> Option<String> {
    let reason = reason(game, m);
    let is_pawn_ending = !m.fen_before.split(' ').next()?.contains(['N', 'B', 'R', 'Q', 'n', 'b', 'r', 'q']);
    reason
        .as_ref()
        .and_then(of_a_tactic)
        .or(is_pawn_ending.then_some("pawn_ending"))
        .or_else(|| material_lost(game, m).map(|_| ANY_TACTIC))
        .or_else(|| of_a_positional_error(reason.as_ref()?))
        .map(str::to_owned)
}

fn of_a_tactic(reason: &Reason) -> Option<&str> {
    let motif = reason.motifs.iter().find(|&&motif| motif == Motif::IgnoredThreat).or(reason.motifs.first());
    Some(match (reason.kind, reason.theme, motif) {
        (_, Theme::Draw, _) => "draw",
        (_, theme, _) if !matches!(theme, Theme::Material | Theme::Mate) => return None,
        _ if reason.concept == Some(Concept::Defence) => Motif::IgnoredThreat.as_ref(),
        (ReasonKind::Missed, ..) => "missed",
        // A fork or a pin on the way to a mate is not its lesson.
        (_, Theme::Mate, Some(motif @ (Motif::IgnoredThreat | Motif::BackRankMate))) => motif.as_ref(),
        (_, Theme::Mate, _) => "mate",
        (_, _, Some(motif)) if *motif != Motif::Mate => motif.as_ref(),
        _ if reason.line.san.first().is_some_and(|first| !first.contains(['x', '+'])) => "quiet_move",
        _ => ANY_TACTIC,
    })
}

/// The other themes hold errors of too many kinds for one piece of advice to fit a single move.
fn of_a_positional_error(reason: &Reason) -> Option<&str> {
    let fits = matches!(reason.theme, Theme::Trade | Theme::Activity | Theme::Development);
    (fits && reason.kind == ReasonKind::Allowed).then_some(reason.theme.as_ref())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_motif_on_the_way_to_a_mate_is_not_its_lesson() {
        for (theme, motif, lesson) in [
            ("material", "fork", "fork"),
            ("mate", "fork", "mate"),
            ("mate", "back_rank_mate", "back_rank_mate"),
        ] {
            let line = json!({"uci": [], "san": [], "score": null});
            let reason = json!({
                "kind": "allowed", "theme": theme, "motifs": [motif], "squares": [], "line": line, "material": 0, "text": ""
            });
            assert_eq!(of_a_tactic(&serde_json::from_value(reason).unwrap()), Some(lesson));
        }
    }
}
