//! Rated games, kept as moves. A position's features are worked out each time it is drawn.

use std::path::PathBuf;

use anyhow::Result;
use shakmaty::{ByColor, Chess, Move, Position};

use crate::{
    chess::{pgn::PgnGame, position_after},
    lab::{files, progress},
    nets::human::{Pace, RATINGS, Situation},
};

/// Over-the-board ratings are about this much lower than the same people's on Lichess.
const OVER_THE_BOARD_OFFSET: i64 = 150;
/// Moves made with less time than this are reflexes.
const MIN_CLOCK_MS: u64 = 20_000;

pub struct RatedGame {
    pub moves: Vec<Move>,
    pub ratings: ByColor<u16>,
    pub pace: Pace,
}

/// The position before one move of one game.
#[derive(Clone, Copy)]
pub struct Example {
    pub game: u32,
    pub ply: u16,
}

impl Example {
    pub fn indices(self) -> (usize, usize) {
        (self.game as usize, self.ply.into())
    }
}

#[derive(Default)]
pub struct Library {
    pub games: Vec<RatedGame>,
}

impl Library {
    /// Adds the rated standard games of `paths`, up to `most` examples, and returns those.
    pub fn read(&mut self, paths: &[PathBuf], most: usize) -> Result<Vec<Example>> {
        let mut examples = Vec::new();
        let bar = progress::bar("reading games", None);
        for path in paths {
            for pgn in files::games(path)? {
                if examples.len() >= most {
                    break;
                }
                let pgn = pgn?;
                let Some(rated) = rate(&pgn) else { continue };
                let game = self.games.len() as u32;
                let considered = |&(_, node): &(u16, &crate::chess::pgn::Node)| {
                    node.clock_ms().is_none_or(|ms| ms >= MIN_CLOCK_MS)
                };
                examples.extend(
                    (0..u16::MAX)
                        .zip(&pgn.main_line.nodes)
                        .filter(considered)
                        .map(|(ply, _)| Example { game, ply }),
                );
                self.games.push(rated);
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        Ok(examples)
    }
}

impl RatedGame {
    pub fn position_before(&self, ply: usize) -> Chess {
        position_after(&Chess::new(), &self.moves[..ply])
    }

    pub fn situation<'a>(&self, position: &'a Chess, recent: &'a [Move]) -> Situation<'a> {
        Situation { position, recent, rating: self.ratings[position.turn()], pace: self.pace }
    }
}

pub fn rate(pgn: &PgnGame) -> Option<RatedGame> {
    let is_online = pgn.tag("Site").is_some_and(|site| site.contains("lichess"));
    let pace =
        match pgn.time_control().map(|(base, increment)| base.saturating_add(increment.saturating_mul(40))) {
            Some(..180) => Pace::Bullet,
            Some(180..480) => Pace::Blitz,
            Some(480..1_500) => Pace::Rapid,
            _ if is_online => Pace::Classical,
            _ => Pace::OverTheBoard,
        };
    let offset = if pace == Pace::OverTheBoard { OVER_THE_BOARD_OFFSET } else { 0 };
    let rating = |color| {
        Some(
            pgn.rating(color)?
                .saturating_add(offset)
                .clamp((*RATINGS.start()).into(), (*RATINGS.end()).into()) as u16,
        )
    };
    let ratings = ByColor { white: rating(shakmaty::Color::White)?, black: rating(shakmaty::Color::Black)? };
    (pgn.start == Chess::new()).then(|| RatedGame { moves: pgn.moves().collect(), ratings, pace })
}
