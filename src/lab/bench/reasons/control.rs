//! A positional detector that fires on sound moves as often as on bad ones explains nothing.

use anyhow::Result;

use super::{percent, position};
use crate::{
    chess::{Game, Line, notation},
    coach::{
        Analyst, Budget,
        reason::{
            Concept, Fault,
            positional::{self, DETECTORS},
        },
        review::{Label, ReviewedGame, ReviewedMove},
    },
    lab::desk::Desk,
    search::RankedLine,
};

/// In a game that is more one-sided than this, bad moves go unfaulted, so they are no control.
const UNDECIDED: std::ops::RangeInclusive<f64> = 15.0..=85.0;

/// How often each detector fires, with no test of the score's loss, on faulted moves and on sound ones
/// that were not the engine's choice.
pub fn print(games: &[&ReviewedGame], desk: &Desk, budget: Budget) -> Result<()> {
    let found_on = |is_wanted: fn(Label) -> bool| {
        let of_games = desk.analyse(games, budget, |game, analyst| {
            (game.moves.windows(2))
                .filter(|pair| is_wanted(pair[0].label) && UNDECIDED.contains(&pair[0].chances().0))
                .map(|pair| concepts(&pair[0], &pair[1].best, analyst))
                .collect::<Result<Vec<_>>>()
        })?;
        anyhow::Ok(of_games.concat())
    };
    let (faulted, sound) = (found_on(Label::is_fault)?, found_on(|label| label == Label::Good)?);
    println!("Control, on {} faulted and {} sound moves:", faulted.len(), sound.len());
    for (concept, ..) in DETECTORS {
        let [on_faults, on_sound] = [&faulted, &sound]
            .map(|moves| percent(moves.iter().filter(|found| found.contains(&concept)).count(), moves.len()));
        println!(
            "  {:14} {on_faults:4.1}% against {on_sound:4.1}%: {:.1} times",
            format!("{concept:?}"),
            on_faults / on_sound
        );
    }
    Ok(())
}

fn concepts(m: &ReviewedMove, reply: &Line, analyst: &mut Analyst) -> Result<Vec<Concept>> {
    let game = Game::new(position(&m.fen_before)?);
    let played = notation::parse_move(game.position(), &m.uci)?;
    let unscored = |line: &Line, start: &Game| RankedLine {
        score: crate::Score::Cp(0),
        is_scored: false,
        moves: line.moves(start.position()),
    };
    let (best, reply) = (unscored(&m.best, &game), unscored(reply, &game.after(played)));
    let found = positional::candidates(Fault { game: &game, played, best: &best, reply: &reply }, analyst);
    Ok(found.into_iter().filter_map(|candidate| candidate.reason.concept).collect())
}
