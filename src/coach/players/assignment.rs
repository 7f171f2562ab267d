//! An exercise that a coach sets, with their own solution or with the engine's.

use shakmaty::{Chess, Move, Position};

use super::{
    exercise::{Exercise, ExerciseKind, Goal},
    searched_move::{self, SearchedMove},
    setting::{play_out, rate},
};
use crate::{
    chess::{Game, Line, MoveText, Score, Warning, position_after},
    coach::{
        Analyst,
        arithmetic::{self, Judgment},
        reason,
    },
    nets::batcher::BatchError,
    search::RankedLine,
};

/// The engine's solution is set as a mate up to so many moves.
const LONGEST_MATE: i32 = 3;

/// `solution` is legal, and starts and ends with the solver's move, or is empty. `nodes` is the analyst's budget.
pub fn assign(
    position: &Chess,
    solution: &[Move],
    nodes: u64,
    analyst: &mut Analyst,
) -> Result<(Exercise, Option<Warning>), BatchError> {
    let game = Game::new(position.clone());
    let best = analyst.best(&game, 1.0);
    let (exercise, solution, warning) = if let Some(&first) = solution.first() {
        let searched = SearchedMove::new(&game, first, best, 1.0, analyst);
        (coachs(&searched, solution, analyst), solution.to_vec(), doubt(&searched))
    } else {
        let (exercise, solution) = engines(&game, best, analyst);
        (Exercise { nodes, ..exercise }, solution, None)
    };
    let rating = rate(&game, &solution, analyst.predictor)?;
    let theme = exercise.idea.as_ref().map(|idea| idea.theme);
    let motifs = exercise.idea.as_ref().map_or(Vec::new(), |idea| idea.motifs.clone());
    Ok((Exercise { rating, theme, motifs, ..exercise }, warning))
}

fn engines(game: &Game, best: RankedLine, analyst: &mut Analyst) -> (Exercise, Vec<Move>) {
    let goal = match best.score {
        Score::Mate(moves @ 1..=LONGEST_MATE) => Goal::MateIn(moves),
        _ => Goal::Sound,
    };
    let idea = searched_move::idea(game, &best, analyst);
    let is_tactic = goal != Goal::Sound || reason::settled_gain(game.position(), &best.moves) > 0;
    let (turns, solution) = play_out(game, best, goal, is_tactic, analyst);
    (Exercise { idea, ..Exercise::new(game.position(), ExerciseKind::Assigned, goal, turns) }, solution)
}

fn coachs(first: &SearchedMove, solution: &[Move], analyst: &mut Analyst) -> Exercise {
    let start = first.game.position();
    let turn = |ply: usize| Line::new(&position_after(start, &solution[..ply]), &solution[ply..], None);
    let turns: Vec<Line> = (0..solution.len()).step_by(2).map(turn).collect();
    let goal = if position_after(start, solution).is_checkmate() {
        Goal::MateIn(turns.len() as i32)
    } else {
        Goal::Sound
    };
    let idea = (first.loss() < arithmetic::THRESHOLDS[0])
        .then(|| searched_move::idea(first.game, &first.line(), analyst))
        .flatten();
    Exercise { idea, ..Exercise::new(start, ExerciseKind::Assigned, goal, turns) }
}

/// The coach's word stands, but they should know if the engine disagrees.
fn doubt(first: &SearchedMove) -> Option<Warning> {
    let [played, best] =
        [first.played, first.best.moves[0]].map(|m| MoveText::new(first.game.position(), m).san);
    let detail =
        format!("the solution's {played} is a mistake, and {best} is better; it was set all the same");
    let (best, own) = (first.best.score, first.score());
    // Far ahead, a missed mate is judged only an inaccuracy, but a solver who finds the mate would be puzzled.
    let misses_mate = matches!((best, own), (Score::Mate(1..=LONGEST_MATE), Score::Cp(_)));
    (misses_mate || arithmetic::judge(best, own) >= Some(Judgment::Mistake))
        .then(|| Warning::new("solution_is_mistake", detail))
}
