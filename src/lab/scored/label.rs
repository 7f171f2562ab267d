//! Turns games into scored, quiet positions.

use std::time::Duration;

use anyhow::{Result, ensure};
use rand::{Rng, seq::IndexedRandom};
use shakmaty::{Chess, EnPassantMode, Position, Setup};

use super::sample::Sample;
use crate::{
    chess::{Game, Outcome, Score, exchange, pgn::PgnGame, random},
    lab::{
        labels::{FIRST_PLY, median_ratio},
        uci_client::{EngineSpec, Reply, UciEngine},
    },
};

/// The share of a game's positions that are first spoiled by random moves, as a search spoils them.
const SPOILED_SHARE: f64 = 0.25;
const MAX_SELF_PLAY_PLIES: usize = 220;
const ENGINE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Labeller {
    engine: UciEngine,
    limits: String,
    /// Puts the engine's centipawns on the scale of the `[%eval]` labels.
    pub scale: f64,
}

impl Labeller {
    pub fn start(spec: &EngineSpec, depth: u32, lines: u32) -> Result<Self> {
        let mut engine = UciEngine::start(spec)?;
        if lines > 1 {
            engine.set_option("MultiPV", &lines.to_string())?;
        }
        Ok(Self { engine, limits: format!("depth {depth}"), scale: 1.0 })
    }

    /// The median ratio of the given scores to the engine's, among clear but undecided positions.
    pub fn fit_scale(&mut self, positions: &[(Chess, i32)]) -> Result<f64> {
        let score = |position: &Chess| Ok(self.ask(position)?.lines.first().map(|line| line.score));
        let median = median_ratio(positions, usize::MAX, score)?.unwrap_or(1.0);
        ensure!(median > 0.0, "the engine's scores do not follow the [%eval] labels");
        Ok(1.0 / median)
    }

    /// Labels `share` of the game's positions, drawn at random.
    pub fn label_game(
        &mut self,
        game: &PgnGame,
        share: f64,
        rng: &mut impl Rng,
        samples: &mut Vec<Sample>,
    ) -> Result<()> {
        let mut position = game.start.clone();
        for (ply, m) in game.moves().enumerate() {
            position.play_unchecked(m);
            if !rng.random_bool(share.clamp(0.0, 1.0)) {
                continue;
            }
            let mut asked = position.clone();
            if rng.random_bool(SPOILED_SHARE) {
                play_random_moves(&mut asked, rng.random_range(1..=4), rng);
            } else if ply < FIRST_PLY {
                continue;
            }
            self.label(&asked, samples)?;
        }
        Ok(())
    }

    /// The engine plays itself from a Chess960 start after random moves, and now and then slips.
    pub fn self_play(&mut self, rng: &mut impl Rng, samples: &mut Vec<Sample>) -> Result<()> {
        let mut position = random::chess960_start(rng);
        play_random_moves(&mut position, rng.random_range(2..=8), rng);
        for _ in 0..MAX_SELF_PLAY_PLIES {
            let Some(reply) = self.label(&position, samples)?.filter(|_| position.halfmoves() < 20) else {
                break;
            };
            let other =
                reply.lines.choose(rng).and_then(|line| line.moves.first()).filter(|_| rng.random_bool(0.1));
            position.play_unchecked(*other.unwrap_or(&reply.best));
        }
        Ok(())
    }

    /// Each of the engine's lines labels the first quiet position along it, so one search yields several.
    fn label(&mut self, position: &Chess, samples: &mut Vec<Sample>) -> Result<Option<Reply>> {
        if Outcome::of(position).is_some() {
            return Ok(None);
        }
        let reply = self.ask(position)?;
        for line in &reply.lines {
            // An exact 0 is mostly a repetition or a stalemate, which the board does not show.
            let Score::Cp(cp @ (..=-1 | 1..)) = line.score else { continue };
            let mut leaf = position.clone();
            for (index, &m) in line.moves.iter().enumerate() {
                if index > 0 && !leaf.is_check() && exchange::immediate_gain(m) == 0 {
                    break;
                }
                leaf.play_unchecked(m);
            }
            if !leaf.is_check() {
                let cp = if leaf.turn() == position.turn() { cp } else { -cp };
                samples.push(Sample::new(&leaf, (f64::from(cp) * self.scale).round() as i32));
            }
        }
        Ok(Some(reply))
    }

    fn ask(&mut self, position: &Chess) -> Result<Reply> {
        // Engines fade their scores as the fifty-move count rises, and the network cannot see that count.
        let fresh = Setup { halfmoves: 0, ..position.to_setup(EnPassantMode::Legal) };
        let fresh = fresh.position(position.castles().mode()).unwrap_or_else(|_| position.clone());
        Ok(self.engine.go(&Game::new(fresh), &self.limits, ENGINE_TIMEOUT)?)
    }
}

fn play_random_moves(position: &mut Chess, count: usize, rng: &mut impl Rng) {
    for _ in 0..count {
        if let Some(&m) = position.legal_moves().choose(rng) {
            position.play_unchecked(m);
        }
    }
}
