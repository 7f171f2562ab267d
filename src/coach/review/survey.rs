//! Searches every position of a game, spending most where a verdict is in doubt.

use shakmaty::{Chess, Move, Position};

use crate::{
    chess::{Game, Outcome, Score},
    coach::{
        Analyst,
        arithmetic::{self, Judgment, START_SCORE, THRESHOLDS},
        best_line,
        reason::Fault,
    },
    search::RankedLine,
};

/// Shares of a position's budget: for every position, for those round a fault, and where a label could tip.
const FIRST_LOOK: f64 = 0.3;
const CONFIRMING: f64 = 0.9;
const DECIDING: f64 = 2.0;

/// A loss of this many points could become a fault at a closer look.
const SUSPECT: f64 = 3.5;
/// A loss within this many points of a threshold could fall on either side of it.
const NEAR: f64 = 4.0;

/// A position with what the engine thinks of it. The line is empty where the game is over.
pub struct Searched {
    pub game: Game,
    pub line: RankedLine,
    /// The largest share that it was searched with.
    effort: f64,
}

impl Searched {
    /// With a line that another search has found.
    pub fn known(game: Game, line: RankedLine) -> Self {
        Self { game, line, effort: 0.0 }
    }

    /// The score on arriving here. A draw that can be claimed is one, whatever the players then did.
    pub fn arrival_score(&self) -> Score {
        if self.game.status().can_claim_draw { Score::Cp(0) } else { self.line.score }
    }
}

/// One move between its two positions.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub before: &'a Searched,
    pub after: &'a Searched,
}

pub fn steps(positions: &[Searched]) -> impl Iterator<Item = Step<'_>> {
    positions.windows(2).map(|pair| Step { before: &pair[0], after: &pair[1] })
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
        (self.before.line.score, -self.after.arrival_score())
    }

    pub fn judgment(&self) -> Option<Judgment> {
        let (before, after) = self.scores();
        arithmetic::judge(before, after).filter(|_| !self.is_engines_choice())
    }

    /// The opponent's line, which is empty if the opponent can claim a draw.
    pub fn reply(&self) -> RankedLine {
        if self.after.game.status().can_claim_draw {
            game_over(Score::Cp(0))
        } else {
            self.after.line.clone()
        }
    }

    pub fn as_fault<'a>(&'a self, reply: &'a RankedLine) -> Fault<'a> {
        Fault { game: &self.before.game, played: self.played(), best: &self.before.line, reply }
    }

    fn loss(&self) -> f64 {
        let (before, after) = self.scores();
        arithmetic::loss(before, after)
    }

    /// Also true of the engine's own choice when its score falls: one of the two searches is then wrong.
    fn is_suspect(&self) -> bool {
        self.loss() >= SUSPECT || self.judgment().is_some()
    }

    /// How far the loss is from changing the verdict. The lines that make a mistake and a blunder matter most.
    fn distance_to_threshold(&self) -> f64 {
        let distances = THRESHOLDS
            .into_iter()
            .zip([3.0, 0.8, 0.7])
            .map(|(threshold, weight)| weight * (self.loss() - threshold).abs());
        if self.is_engines_choice() { f64::MAX } else { distances.fold(f64::MAX, f64::min) }
    }
}

/// The positions from `first_ply` to the end. `on_progress` hears how many have had their first look.
pub fn survey(
    game: &Game,
    first_ply: usize,
    analyst: &mut Analyst,
    mut on_progress: impl FnMut(usize),
) -> Vec<Searched> {
    let mut replay = Game::new(game.start().clone());
    let mut games = Vec::new();
    for (ply, &m) in game.moves().iter().enumerate() {
        games.extend((ply >= first_ply).then(|| replay.clone()));
        replay.play(m);
    }
    // A single move has no others to save the budget for.
    let share = if games.len() == 1 { CONFIRMING } else { FIRST_LOOK };
    let mut positions = vec![look(replay, share, analyst)];
    // Backwards, so that the hash table already knows where the game went.
    for game in games.into_iter().rev() {
        positions.push(look(game, share, analyst));
        on_progress(positions.len() - 1);
    }
    positions.reverse();

    confirm_suspects(&mut positions, analyst);
    let mut close: Vec<(usize, f64)> = steps(&positions)
        .map(|step| step.distance_to_threshold())
        .enumerate()
        .filter(|&(_, distance)| distance < NEAR)
        .collect();
    close.sort_by(|a, b| a.1.total_cmp(&b.1));
    // A fifth of what is left stays for the neighbours that these searches put in doubt.
    close.truncate((0.8 * analyst.left() / (2.0 * DECIDING)) as usize);
    let close: Vec<usize> = close.into_iter().map(|(index, _)| index).collect();
    look_again(&mut positions, &close, DECIDING, analyst);
    confirm_suspects(&mut positions, analyst);
    back_up(&mut positions);
    positions
}

/// Searches both sides of every move that may be a fault. A new score can cast doubt on the next move too.
fn confirm_suspects(positions: &mut [Searched], analyst: &mut Analyst) {
    for _ in 0..2 {
        let is_open =
            |step: &Step| step.is_suspect() && step.before.effort.min(step.after.effort) < CONFIRMING;
        let suspects: Vec<usize> =
            steps(positions).enumerate().filter(|(_, step)| is_open(step)).map(|(index, _)| index).collect();
        let affordable = analyst.left() / (2 * suspects.len() + 1) as f64;
        look_again(positions, &suspects, CONFIRMING.min(affordable), analyst);
    }
}

/// Searches the positions round the moves with these indices, unless they have had as much.
fn look_again(positions: &mut [Searched], moves: &[usize], share: f64, analyst: &mut Analyst) {
    for (index, position) in positions.iter_mut().enumerate().rev() {
        let is_wanted =
            moves.contains(&index) || index.checked_sub(1).is_some_and(|before| moves.contains(&before));
        if is_wanted && position.effort < share {
            *position = look(position.game.clone(), share, analyst);
        }
    }
}

/// Where the engine's own choice still seems to lose, the later search saw further, and its line replaces the first.
fn back_up(positions: &mut [Searched]) {
    for index in (1..positions.len()).rev() {
        let step = Step { before: &positions[index - 1], after: &positions[index] };
        if step.is_engines_choice() && step.is_suspect() {
            let score = match step.scores().1 {
                Score::Mate(moves @ 1..) => Score::Mate(moves + 1),
                score => score,
            };
            let moves = [&[step.played()], &step.reply().moves[..]].concat();
            positions[index - 1].line = RankedLine { score, is_scored: true, moves };
        }
    }
}

fn game_over(score: Score) -> RankedLine {
    RankedLine { is_scored: true, score, moves: Vec::new() }
}

fn look(game: Game, share: f64, analyst: &mut Analyst) -> Searched {
    let position = game.position();
    let line = match Outcome::of(position) {
        Some(Outcome::Checkmate) => game_over(Score::Mate(-1)),
        Some(Outcome::Stalemate) => game_over(Score::Cp(0)),
        _ if game.moves().is_empty() && *position == Chess::new() => {
            RankedLine { score: START_SCORE, ..analyst.best(&game, share) }
        }
        _ => best_line(&game, if position.legal_moves().len() == 1 { share / 2.0 } else { share }, analyst),
    };
    Searched { game, line, effort: share }
}
