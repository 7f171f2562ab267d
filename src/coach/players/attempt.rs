//! Judging a solver's move. One that is not the known answer is searched, since most positions have several.

use shakmaty::{Move, Position};

use super::{
    exercise::{Exercise, Goal, SolverTurn},
    searched_move::{self, SearchedMove},
};
use crate::{
    chess::{Line, MoveText, Score, notation},
    coach::wording::player_texts,
    coach::{Analyst, Language, arithmetic, reason::Reason, review::BadMove},
    search::RankedLine,
};

/// A right move loses fewer points of win percent than this. It lies between the best move and a mistake, so that
/// a stronger engine's second thoughts seldom make a fool of the verdict either way.
const TOLERATED_LOSS: f64 = 6.0;
/// Between these losses the verdict is in doubt. The searches that look again have a larger share.
pub(super) const CLEARLY_RIGHT: f64 = 2.0;
const CLEARLY_WRONG: f64 = 13.0;
const DOUBT_SHARE: f64 = 4.0;
/// A move that the last search puts within so many centipawns of the best is never wrong.
const HALF_A_PAWN: i32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// The stored answer.
    Known,
    /// Another move that does as well.
    AsGood,
    /// It loses more than may be tolerated, but less than a mistake does.
    Inferior,
    Fault,
    /// No mistake, but not what was asked for.
    BesideTheGoal,
}

pub struct AttemptVerdict {
    pub ruling: Ruling,
    /// The idea of a right move, or what is wrong with another.
    pub reason: Option<Reason>,
    pub refutation: Option<Line>,
    /// From the exercise's start.
    pub solution: Vec<MoveText>,
}

impl AttemptVerdict {
    pub fn is_right(&self) -> bool {
        matches!(self.ruling, Ruling::Known | Ruling::AsGood)
    }

    /// What is wrong with the move, whose SAN is `played`.
    pub fn comment(&self, played: &str, language: Language) -> Option<String> {
        let bad = BadMove { played, reasons: self.reason.as_slice(), refutation: self.refutation.as_ref() };
        bad.what_went_wrong(language).filter(|_| !self.is_right())
    }

    /// The verdict on a move that ends the attempt, in words.
    pub fn text(&self, goal: Goal, language: Language) -> String {
        let id = match (self.ruling, goal) {
            (Ruling::Known, _) => "attempt-solved",
            (Ruling::AsGood, _) => "attempt-as-good",
            (Ruling::Inferior, _) => "attempt-inferior",
            (Ruling::Fault, _) => "attempt-fault",
            (Ruling::BesideTheGoal, Goal::MateIn(_)) => "attempt-no-mate",
            (Ruling::BesideTheGoal, Goal::Recall) => "attempt-not-repertoire",
            (Ruling::BesideTheGoal, _) => "attempt-no-material",
        };
        player_texts::say(language, id, &[])
    }
}

/// The judgment of a move that needs no search.
pub fn look_up(exercise: &Exercise, turn: &SolverTurn, played: Move) -> Option<AttemptVerdict> {
    let right = |solution| AttemptVerdict {
        ruling: Ruling::Known,
        reason: exercise.idea.clone(),
        refutation: None,
        solution,
    };
    let uci = notation::uci(turn.game.position(), played);
    match exercise.answers.iter().find(|answer| answer.uci == uci) {
        Some(answer) => Some(right(vec![answer.clone()])),
        None => (turn.line.first() == Some(&played)).then(|| right(exercise.solution())),
    }
}

/// `nodes` is the analyst's budget.
pub fn search(
    exercise: &Exercise,
    turn: &SolverTurn,
    played: Move,
    nodes: u64,
    analyst: &mut Analyst,
) -> AttemptVerdict {
    let (game, solver) = (&turn.game, turn.game.position().turn());
    let is_deep_enough = turn.index == 0 && exercise.nodes >= nodes;
    let best = match exercise.turns[turn.index].score {
        Some(score) if is_deep_enough => {
            RankedLine { is_scored: true, score: score.for_side(solver), moves: turn.line.clone() }
        }
        _ => analyst.best(game, 1.0),
    };
    let (searched, loss) = settle(SearchedMove::new(game, played, best, 1.0, analyst), analyst);
    let meets_goal = match exercise.goal {
        Goal::Sound | Goal::Win(_) => true,
        Goal::Material => searched.wins_material(),
        Goal::MateIn(moves) => {
            matches!(searched.score(), Score::Mate(own @ 1..) if own + turn.index as i32 <= moves)
        }
        Goal::Recall => false,
    };
    let (refutation, solution) = (None, exercise.solution());
    let is_near = matches!((searched.best.score, searched.score()), (Score::Cp(best), Score::Cp(own)) if best - own <= HALF_A_PAWN);
    if loss >= TOLERATED_LOSS && !is_near {
        return AttemptVerdict {
            ruling: if loss.min(searched.loss()) < arithmetic::THRESHOLDS[1] {
                Ruling::Inferior
            } else {
                Ruling::Fault
            },
            reason: searched.reason(analyst),
            refutation: searched.refutation(),
            solution,
        };
    }
    if !meets_goal {
        let reason = (exercise.goal != Goal::Recall).then(|| searched.reason(analyst)).flatten();
        return AttemptVerdict { ruling: Ruling::BesideTheGoal, reason, refutation, solution };
    }
    // The solver's own way ends the exercise, for the stored replies no longer fit it.
    let line = searched.line();
    let plies = if matches!(exercise.goal, Goal::MateIn(_)) { line.moves.len() } else { 1 };
    let solution = MoveText::along(game.start(), game.moves().iter().chain(&line.moves[..plies]).copied());
    AttemptVerdict {
        ruling: Ruling::AsGood,
        reason: searched_move::idea(game, &line, analyst),
        refutation,
        solution,
    }
}

/// The search that decides, and the move's loss. One search errs by several points, so no move is called right on one
/// alone. A close call gets the mean of the first reading and two deeper ones, which count double: against the best
/// line, and against the position after its first move.
fn settle<'a>(first: SearchedMove<'a>, analyst: &mut Analyst) -> (SearchedMove<'a>, f64) {
    let (game, played, first_loss) = (first.game, first.played, first.loss());
    if first_loss >= CLEARLY_WRONG || matches!(first.score(), Score::Mate(1..)) {
        return (first, first_loss);
    }
    let second = SearchedMove::new(game, played, first.best, DOUBT_SHARE, analyst);
    if first_loss.max(second.loss()) < CLEARLY_RIGHT {
        return (second, first_loss);
    }
    let best = analyst.best(game, DOUBT_SHARE);
    if best.moves[0] == played {
        return (SearchedMove::new(game, played, best, DOUBT_SHARE, analyst), first_loss / 5.0);
    }
    let deeper = SearchedMove { best, ..second };
    let readings = [deeper.loss(), deeper.loss() - deeper.score_drop_after_best(DOUBT_SHARE, analyst)];
    (deeper, (first_loss + 2.0 * readings.iter().sum::<f64>()) / 5.0)
}
