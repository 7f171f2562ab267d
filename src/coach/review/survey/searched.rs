//! A searched position, and the move between two of them.

use shakmaty::{Chess, Move, Position};

use crate::{
    chess::{Game, Outcome, Score},
    coach::{
        Analyst,
        arithmetic::{self, Judgment, START_SCORE},
        preferring_a_queen,
        reason::Fault,
    },
    search::RankedLine,
};

/// A search's score wavers from depth to depth, so it is averaged with those of the last few.
const AVERAGED_DEPTHS: usize = 3;
/// A score that is further than this from the last has been refuted, and does not count.
const REFUTED_CP: i32 = 300;

/// A position with what the engine thinks of it. The line is empty where the game is over.
pub struct Searched {
    pub game: Game,
    pub line: RankedLine,
    /// The largest share that it was searched with.
    pub(super) effort: f64,
    /// The points of win percent over which the score moved in the last depths.
    pub(super) volatility: f64,
}

impl Searched {
    /// With a line that another search has found.
    pub fn known(game: Game, line: RankedLine) -> Self {
        Self { game, line, effort: 0.0, volatility: 0.0 }
    }

    pub(super) fn new(game: Game, share: f64, analyst: &mut Analyst) -> Self {
        if let Some(outcome) = Outcome::of(game.position()) {
            return Self::known(game, game_over(outcome.final_score()));
        }
        let is_forced = game.position().legal_moves().len() == 1;
        let (line, by_depth) = analyst.best_by_depth(&game, if is_forced { share / 2.0 } else { share });
        let line = preferring_a_queen(&game, line, analyst);
        let recent =
            |depths: usize| by_depth.iter().rev().take(depths).chain([&line.score]).map(|it| it.capped_cp());
        let chances = |cp: Option<i32>| Score::Cp(cp.unwrap_or(0)).win_percent();
        let volatility =
            chances(recent(AVERAGED_DEPTHS + 1).max()) - chances(recent(AVERAGED_DEPTHS + 1).min());
        let alike = Vec::from_iter(
            recent(AVERAGED_DEPTHS).filter(|cp| (cp - line.score.capped_cp()).abs() < REFUTED_CP),
        );
        let mut searched = Self { game, line, effort: share, volatility };
        if searched.is_start() {
            searched.line.score = START_SCORE;
        } else if !searched.is_exact() {
            searched.line.score = Score::Cp(alike.iter().sum::<i32>() / alike.len() as i32);
        }
        searched
    }

    /// The score on arriving here. A draw that can be claimed is one, whatever the players then did.
    pub fn arrival_score(&self) -> Score {
        if self.game.status().can_claim_draw { Score::Cp(0) } else { self.line.score }
    }

    pub(super) fn is_start(&self) -> bool {
        self.game.moves().is_empty() && *self.game.position() == Chess::new()
    }

    /// Whether the score is a result or a convention, which no other search's opinion should be blended into.
    pub(super) fn is_exact(&self) -> bool {
        self.is_start() || !(1..Score::MAX_CP).contains(&self.arrival_score().capped_cp().abs())
    }
}

fn game_over(score: Score) -> RankedLine {
    RankedLine { is_scored: true, score, moves: Vec::new() }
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

    /// The points of win percent that the mover's score fell by; below 0 where it rose.
    pub(super) fn fall(&self) -> f64 {
        let (before, after) = self.scores();
        arithmetic::fall(before, after)
    }

    /// The part of the fall that cannot be so. No move beats the best one, and the best one loses nothing.
    pub(super) fn contradiction(&self) -> f64 {
        if self.is_engines_choice() { self.fall() } else { self.fall().min(0.0) }
    }
}
