//! Searches every position of a game, spending most where a verdict hangs in the balance.

use shakmaty::{Chess, Move, Position};

use crate::{
    chess::{Game, Outcome, Score},
    coach::{
        Analyst,
        arithmetic::{self, Judgment, START_SCORE, THRESHOLDS},
        reason::Fault,
    },
    search::RankedLine,
};

/// Shares of a position's budget.
const FIRST_LOOK: f64 = 0.5;
const SECOND_LOOK: f64 = 1.3;
/// One move in this many may get a second look.
const SECOND_LOOK_STRIDE: usize = 10;
/// A loss within this many points of a threshold could fall on either side of it.
const NEAR: f64 = 4.0;

/// A position with what the engine thinks of it. The line is empty where the game is over.
pub struct Stop {
    pub game: Game,
    pub line: RankedLine,
}

/// One move between its two positions.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub before: &'a Stop,
    pub after: &'a Stop,
}

impl Step<'_> {
    pub fn position(&self) -> &Chess {
        self.before.game.position()
    }

    pub fn played(&self) -> Move {
        self.after.game.moves()[self.before.game.moves().len()]
    }

    pub fn is_engines_choice(&self) -> bool {
        self.before.line.moves.first() == Some(&self.played())
    }

    /// The mover's score before and after.
    pub fn scores(&self) -> (Score, Score) {
        (self.before.line.score, -self.after.line.score)
    }

    pub fn judgment(&self) -> Option<Judgment> {
        let (before, after) = self.scores();
        arithmetic::judge(before, after).filter(|_| !self.is_engines_choice())
    }

    pub fn as_fault(&self) -> Fault<'_> {
        Fault {
            game: &self.before.game,
            played: self.played(),
            best: &self.before.line,
            reply: &self.after.line,
        }
    }

    /// How far the loss is from changing the verdict. The line between mistake and blunder matters most.
    fn distance_to_threshold(&self) -> f64 {
        let (before, after) = self.scores();
        let loss = arithmetic::loss(before, after);
        let distances = THRESHOLDS
            .into_iter()
            .zip([2.0, 1.5, 0.7])
            .map(|(threshold, weight)| weight * (loss - threshold).abs());
        if self.is_engines_choice() { f64::MAX } else { distances.fold(f64::MAX, f64::min) }
    }
}

/// The positions from `first_ply` to the end. `on_progress` hears how many have had their first look.
pub fn survey(
    game: &Game,
    first_ply: usize,
    analyst: &mut Analyst,
    mut on_progress: impl FnMut(usize),
) -> Vec<Stop> {
    let mut replay = Game::new(game.start().clone());
    let mut games = Vec::new();
    for (ply, &m) in game.moves().iter().enumerate() {
        games.extend((ply >= first_ply).then(|| replay.clone()));
        replay.play(m);
    }
    // A single move has no others to save the budget for.
    let share = if games.len() == 1 { 1.0 } else { FIRST_LOOK };
    let mut stops = vec![Stop { line: look(&replay, true, share, analyst), game: replay }];
    // Backwards, so that the hash table already knows where the game went.
    for game in games.into_iter().rev() {
        stops.push(Stop { line: look(&game, false, share, analyst), game });
        on_progress(stops.len() - 1);
    }
    stops.reverse();

    let distance = |ply: usize| Step { before: &stops[ply - 1], after: &stops[ply] }.distance_to_threshold();
    let mut close: Vec<usize> = (1..stops.len()).filter(|&ply| distance(ply) < NEAR).collect();
    close.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    close.truncate(stops.len().div_ceil(SECOND_LOOK_STRIDE));
    let last = stops.len() - 1;
    for (index, stop) in stops.iter_mut().enumerate().rev() {
        if close.contains(&index) || close.contains(&(index + 1)) {
            stop.line = look(&stop.game, index == last, SECOND_LOOK, analyst);
        }
    }
    stops
}

fn look(game: &Game, is_last: bool, share: f64, analyst: &mut Analyst) -> RankedLine {
    let (status, position) = (game.status(), game.position());
    let over = |score| RankedLine { is_scored: true, score, moves: Vec::new() };
    match status.outcome {
        Some(Outcome::Checkmate) => over(Score::Mate(-1)),
        _ if is_last && (status.outcome.is_some() || status.can_claim_draw) => over(Score::Cp(0)),
        _ if game.moves().is_empty() && *position == Chess::new() => {
            RankedLine { score: START_SCORE, ..analyst.best(game, share) }
        }
        _ => analyst.best(game, if position.legal_moves().len() == 1 { share / 2.0 } else { share }),
    }
}
