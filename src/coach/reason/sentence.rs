//! Plain English from checked facts.

use shakmaty::{ByRole, Role, Square};

use super::{
    LONGEST_TACTIC,
    motifs::{Motif, Sighting},
    tactic::Tactic,
};
use crate::chess::{Side, notation, role_name};

/// What the line does, to follow its first move: ", forking the king and the rook on a1 and winning a rook".
pub fn consequence(tactic: &Tactic, sightings: &[Sighting]) -> String {
    if tactic.mates() {
        let kind = if sightings.iter().any(|found| found.motif == Motif::BackRankMate) {
            "a back-rank mate"
        } else {
            "mate"
        };
        return match tactic.moves.len().div_ceil(2) {
            1 if kind == "mate" => ", checkmate".to_owned(),
            1 => format!(", {kind}"),
            moves => format!(", forcing {kind} in {moves}"),
        };
    }
    let (first, material) = (tactic.moves[0], material(&tactic.won));
    let Some(found) = sightings.iter().min_by_key(|found| found.at) else {
        let takes_back = tactic.previous.is_some_and(|last| last.is_capture() && last.to() == first.to());
        return match tactic.moves.len() {
            1 if takes_back
                && first.capture().is_some_and(|role| tactic.won[role] == 1)
                && tactic.won.iter().all(|&count| count >= 0) =>
            {
                format!(", taking back on {}", first.to())
            }
            1 => format!(", winning {material}"),
            plies if plies > LONGEST_TACTIC => {
                format!(
                    ", after which {} wins {material} within {} moves",
                    Side::from(tactic.winner),
                    plies.div_ceil(2)
                )
            }
            _ => format!(", winning {material} after {}", continuation(tactic, tactic.moves.len())),
        };
    };
    let is_whole_story = found.motif == Motif::HangingPiece
        && tactic.moves.len() == 1
        && tactic.won.iter().all(|&count| count >= 0);
    let profit = if is_whole_story || found.motif == Motif::Promotion {
        String::new()
    } else {
        format!(", and {} wins {material}", Side::from(tactic.winner))
    };
    match found.at {
        0 => format!(", {}{profit}", action(tactic, found)),
        at if at >= LONGEST_TACTIC => {
            format!(", after which {} promotes a pawn within {} moves", Side::from(tactic.winner), at / 2 + 1)
        }
        at => format!(" and then {}, {}{profit}", continuation(tactic, at + 1), action(tactic, found)),
    }
}

/// The moves after the first, up to `end`.
fn continuation(tactic: &Tactic, end: usize) -> String {
    let san = |index: usize| notation::san(&tactic.positions[index], tactic.moves[index]);
    (1..end).map(san).collect::<Vec<_>>().join(" ")
}

fn action(tactic: &Tactic, found: &Sighting) -> String {
    let name = |&(role, square): &(Role, Square)| {
        if role == Role::King {
            "the king".to_owned()
        } else {
            format!("the {} on {square}", role_name(role))
        }
    };
    let targets: Vec<String> = found.targets.iter().map(name).collect();
    match (found.motif, targets.as_slice()) {
        (Motif::HangingPiece, [target]) => format!("taking {}", target.replacen("the", "the undefended", 1)),
        (Motif::Fork, _) => format!("forking {}", list(&targets)),
        (Motif::Skewer, [front, behind]) => format!("skewering {front} and {behind}"),
        (Motif::Pin | Motif::RelativePin, [shield, behind]) if tactic.moves[found.at].to() == found.actor => {
            format!("pinning {shield} to {behind}")
        }
        (Motif::Pin | Motif::RelativePin, [shield, behind]) => {
            format!("using the pin of {shield} to {behind}")
        }
        (Motif::DiscoveredAttack, _) if found.targets.iter().any(|(role, _)| *role == Role::King) => {
            "with a discovered check".to_owned()
        }
        (Motif::DiscoveredAttack, [target]) => format!("uncovering an attack on {target}"),
        (Motif::TrappedPiece, [target]) => format!("trapping {target}"),
        _ => "promoting the pawn".to_owned(),
    }
}

fn list(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// A net gain: "a knight", "the exchange", "the queen for a rook and a pawn".
fn material(won: &ByRole<i32>) -> String {
    let mut won = *won;
    // A bishop for a knight is a plain trade.
    if won.bishop * won.knight < 0 {
        let traded = won.bishop.abs().min(won.knight.abs()) * won.bishop.signum();
        (won.bishop, won.knight) = (won.bishop - traded, won.knight + traded);
    }
    if let (0, 1, -1, pawns @ -1..=2) = (won.queen, won.rook, won.bishop + won.knight, won.pawn) {
        return format!(
            "the exchange{}",
            [" for a pawn", "", " and a pawn", " and two pawns"][(pawns + 1) as usize]
        );
    }
    let pieces = |sign: i32| {
        let phrase = |role: Role| match won[role] * sign {
            ..=0 => None,
            1 => Some(format!("a {}", role_name(role))),
            count => Some(format!(
                "{} {}s",
                ["two", "three", "four", "several"][(count as usize - 2).min(3)],
                role_name(role)
            )),
        };
        list(&Role::ALL.into_iter().rev().filter_map(phrase).collect::<Vec<_>>())
    };
    match pieces(-1) {
        given if given.is_empty() => pieces(1),
        given => format!("{} for {given}", pieces(1)),
    }
}
