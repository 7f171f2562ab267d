//! Another engine's word on positions, kept on disk.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use shakmaty::{Move, Position};

use crate::{
    chess::{Game, Outcome, Score, exchange, fen, notation},
    digest::fingerprint,
    lab::{
        files,
        uci_client::{EngineSpec, UciEngine},
    },
};

const ENGINE_TIMEOUT: Duration = Duration::from_secs(600);
/// For each move while a claim of material is played out.
const PLAYING_NODES: u64 = 40_000;
/// The defender leaves a line for a move that is better by more than this.
const BETTER_CP: i32 = 50;
const PLIES_PAST_THE_LINE: usize = 8;

pub struct Opinion {
    /// For the side to move, on Lichess's scale.
    pub score: Score,
    /// `None` when the game is over.
    pub best: Option<Move>,
}

pub struct Referee {
    engine: UciEngine,
    scale: f64,
    folder: PathBuf,
}

impl Referee {
    pub fn start(spec: &EngineSpec, scale: f64, cache: &Path) -> Result<Self> {
        let folder = cache.join(format!("referee-{}", fingerprint(spec.name.as_bytes())));
        Ok(Self { engine: UciEngine::start(spec)?, scale, folder })
    }

    /// The game's past is left out, and the engine starts afresh, so that an answer depends on the position alone.
    pub fn think(&mut self, game: &Game, nodes: u64) -> Result<Opinion> {
        let position = game.position();
        if let Some(outcome) = Outcome::of(position) {
            return Ok(Opinion { score: outcome.score().unwrap_or(Score::Mate(-1)), best: None });
        }
        let path = self.folder.join(format!("{nodes}-{}.json", fingerprint(fen::write(position).as_bytes())));
        let (score, best): (Score, String) = files::cached(&path, || {
            self.engine.new_game()?;
            let reply =
                self.engine.go(&Game::new(position.clone()), &format!("nodes {nodes}"), ENGINE_TIMEOUT)?;
            Ok((
                reply.lines.first().context("the referee gave no score")?.score,
                notation::uci(position, reply.best),
            ))
        })?;
        let score =
            if let Score::Cp(cp) = score { Score::Cp((f64::from(cp) * self.scale) as i32) } else { score };
        Ok(Opinion { score, best: Some(notation::parse_move(position, &best)?) })
    }

    /// The most pawns that the side to move is up at a quiet move of the defender, after `line` against the best defence.
    /// A mate counts as more than any material.
    pub fn material_held(&mut self, start: &Game, line: &[Move]) -> Result<i32> {
        let winner = start.position().turn();
        let lead = |game: &Game| exchange::balance(game.position().board(), winner);
        let (mut game, mut is_on_line, mut most) = (start.clone(), true, None);
        for ply in 0..line.len() + PLIES_PAST_THE_LINE {
            let is_defending = game.position().turn() != winner;
            let planned = line.get(ply).copied().filter(|_| is_on_line);
            let next = match planned {
                Some(m) if !is_defending || self.is_good_enough(&game, m)? => Some(m),
                _ => self.think(&game, PLAYING_NODES)?.best,
            };
            let Some(next) = next else {
                let is_mated = is_defending && game.position().is_checkmate();
                return Ok(if is_mated { i32::MAX } else { most.unwrap_or(lead(&game) - lead(start)) / 100 });
            };
            is_on_line = planned == Some(next);
            if is_defending && ply >= line.len() && exchange::immediate_gain(next) == 0 {
                most = most.max(Some(lead(&game) - lead(start)));
            }
            game.play(next);
        }
        Ok(most.unwrap_or(lead(&game) - lead(start)) / 100)
    }

    fn is_good_enough(&mut self, game: &Game, m: Move) -> Result<bool> {
        let best = self.think(game, PLAYING_NODES)?;
        if best.best == Some(m) {
            return Ok(true);
        }
        let cost = best.score.capped_cp() + self.think(&game.after(m), PLAYING_NODES)?.score.capped_cp();
        Ok(f64::from(cost) <= f64::from(BETTER_CP) * self.scale)
    }
}
