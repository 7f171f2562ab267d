//! What each move of a game lost by one analysis, against the game's own `[%eval]` comments.

use std::{fmt, iter, path::PathBuf};

use anyhow::{Result, ensure};
use shakmaty::{ByColor, Chess, Color, Position};

use super::{files, percent};
use crate::{
    chess::{Game, Outcome, Score, pgn::PgnGame},
    coach::{
        arithmetic::{self, Judgment, START_SCORE},
        review::Ratings,
    },
};

#[derive(Debug, clap::Args)]
pub struct GameOptions {
    /// Lichess games with [%eval] comments, plain or zstd. Only those that are evaluated to their end count
    games: PathBuf,
    /// Pass over this many of them
    #[arg(long, default_value_t = 0)]
    skip: usize,
    #[arg(long, default_value_t = 100, value_parser = crate::positive)]
    count: usize,
}

pub struct EvaluatedGame {
    pub game: Game,
    pub ratings: Ratings,
    /// For the side to move: at the start, and after each move.
    pub scores: Vec<Score>,
}

impl GameOptions {
    pub fn read(&self) -> Result<Vec<EvaluatedGame>> {
        let evaluated =
            files::games(&self.games)?.filter_map(|pgn| pgn.map(|pgn| EvaluatedGame::of(&pgn)).transpose());
        let games = evaluated.skip(self.skip).take(self.count).collect::<Result<Vec<_>>>()?;
        ensure!(!games.is_empty(), "{} has too few games with [%eval] comments", self.games.display());
        Ok(games)
    }
}

impl EvaluatedGame {
    pub fn of(pgn: &PgnGame) -> Option<Self> {
        let game = pgn.to_game();
        if pgn.start != Chess::new() || game.moves().is_empty() {
            return None;
        }
        let positions = game.positions();
        let after_each = pgn.main_line.nodes.iter().zip(&positions[1..]).map(|(node, position)| {
            node.eval()
                .map(|score| score.for_side(position.turn()))
                .or_else(|| Outcome::of(position).map(Outcome::final_score))
        });
        let scores = iter::once(Some(START_SCORE)).chain(after_each).collect::<Option<_>>()?;
        let rating = |color: Color| u16::try_from(pgn.rating(color)?).ok();
        Some(Self { game, ratings: ByColor::new_with(rating), scores })
    }

    /// The game as it stood at the start, and after each move.
    pub fn stages(&self) -> Vec<Game> {
        let mut replay = Game::default();
        let after_each = self.game.moves().iter().map(|&m| {
            replay.play(m);
            replay.clone()
        });
        iter::once(Game::default()).chain(after_each).collect()
    }

    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.scores.windows(2).map(|pair| Verdict::new(pair[0], -pair[1], false))
    }
}

#[derive(Clone, Copy)]
pub struct Verdict {
    /// In points of win percent.
    pub loss: f64,
    /// Whether the move is a mistake or a blunder.
    pub is_serious: bool,
}

impl Verdict {
    /// Both scores are the mover's.
    pub fn new(before: Score, after: Score, is_engines_choice: bool) -> Self {
        let is_serious = !is_engines_choice && arithmetic::judge(before, after) >= Some(Judgment::Mistake);
        Self { loss: arithmetic::loss(before, after), is_serious }
    }
}

/// How far verdicts are from the true ones.
#[derive(Default)]
pub struct Agreement {
    moves: usize,
    distance: f64,
    called: usize,
    serious: usize,
    found: usize,
    /// Called serious, and in truth not even an inaccuracy.
    false_alarms: usize,
}

impl Agreement {
    pub fn add(&mut self, verdicts: impl IntoIterator<Item = Verdict>, game: &EvaluatedGame) {
        for (verdict, truth) in verdicts.into_iter().zip(game.verdicts()) {
            self.moves += 1;
            self.distance += (verdict.loss - truth.loss).abs();
            self.called += usize::from(verdict.is_serious);
            self.serious += usize::from(truth.is_serious);
            self.found += usize::from(verdict.is_serious && truth.is_serious);
            let is_harmless = !truth.is_serious && truth.loss < arithmetic::THRESHOLDS[0];
            self.false_alarms += usize::from(verdict.is_serious && is_harmless);
        }
    }

    /// The mean distance between the two losses of a move.
    pub fn error(&self) -> f64 {
        self.distance / self.moves.max(1) as f64
    }

    pub fn f1(&self) -> f64 {
        percent(2 * self.found, self.called + self.serious) / 100.0
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { moves, called, serious, false_alarms, .. } = *self;
        write!(
            f,
            "error {:.3} on {moves} moves; F1 {:.3} on {serious} mistakes and blunders; {:.1}% of the {called} called are harmless",
            self.error(),
            self.f1(),
            percent(false_alarms, called)
        )
    }
}
