//! One side of a game as Lichess's own evaluations tell it: accuracy, errors and the clock, but no causes.

use shakmaty::{ByColor, Color, Position};

use crate::{
    chess::pgn::{PgnGame, Speed},
    coach::{
        ByPhase, Phase,
        arithmetic::{self, MoveFigures},
        progress::figures::Tally,
        report::{ClockUse, FaultFacts, GameFacts, Moment, Play},
        review::{Diagnosis, clock},
    },
    lab::verdicts::EvaluatedGame,
};

pub struct EvaluatedSide {
    /// On Lichess's rapid scale.
    pub rating: i64,
    pub speed: Speed,
    pub tally: Tally,
}

/// White and Black, of a rated game of a known speed that is evaluated to its end.
pub fn sides(pgn: &PgnGame) -> Option<[EvaluatedSide; 2]> {
    let (header, evaluated) = (pgn.header(), EvaluatedGame::of(pgn)?);
    let speed = header.speed().filter(|&speed| speed != Speed::Correspondence)?;
    let positions = evaluated.game.positions();
    let whites = Vec::from_iter(
        evaluated.scores.iter().zip(&positions).map(|(score, position)| score.for_side(position.turn())),
    );
    let figures = arithmetic::move_figures(&whites, Color::White, positions.last()?.is_checkmate());
    let (phases, verdicts) = (Phase::along(&positions), Vec::from_iter(evaluated.verdicts()));
    let readings = positions
        .iter()
        .zip(pgn.clocks_ms())
        .map(|(position, clock)| (position.turn(), position.fullmoves().get(), clock));
    let times = clock::move_times(header, pgn.starting_times_ms(), &Vec::from_iter(readings));
    let side = |color: Color| {
        let own = || (usize::from(color.is_black())..figures.len()).step_by(2);
        let play = |only: Option<Phase>| {
            let moves: Vec<MoveFigures> = own()
                .filter(|&index| only.is_none_or(|only| only == phases[index]))
                .map(|index| figures[index])
                .collect();
            Some(Play { moves: moves.len(), accuracy: arithmetic::accuracy(&moves)? })
        };
        let error = |index: usize| FaultFacts {
            at: Moment { ply: index + 1, cost: verdicts[index].loss },
            phase: phases[index],
            is_error: true,
            cause: None,
            diagnosis: Vec::from_iter(times[index].and_then(Diagnosis::by_clock)),
            repeat_key: None,
        };
        let facts = GameFacts {
            side: color.into(),
            result: None,
            overall: play(None)?,
            phases: ByPhase::new_with(|phase| play(Some(phase))),
            faults: own().filter(|&index| verdicts[index].is_serious).map(error).collect(),
            opening: None,
            winning: None,
            lost: None,
            clock: own().any(|index| times[index].is_some()).then(ClockUse::default),
            flagged: None,
            ending: None,
        };
        Some(EvaluatedSide {
            rating: header.rating(color, header.rating_scale())?.lichess_rapid,
            speed,
            tally: Tally::of_game(&facts),
        })
    };
    let ByColor { white, black } = ByColor::new_with(side);
    Some([white?, black?])
}
