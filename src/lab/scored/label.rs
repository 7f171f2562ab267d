//! Has an engine score the quiet positions that lie a move or two from given ones.

use std::time::Duration;

use anyhow::{Result, ensure};
use rand::{Rng, seq::IndexedRandom};
use shakmaty::{Chess, EnPassantMode, Move, Position, Setup};

use super::{DataOptions, questions::gains, recipe::EngineLabels, sample::Sample};
use crate::{
    chess::{Game, Score, exchange, notation},
    lab::{
        labels::median_ratio,
        uci_client::{EngineSpec, SearchInfo, UciEngine},
    },
};

const ENGINE_TIMEOUT: Duration = Duration::from_secs(60);
/// How often a move that gives material away is asked about, against one that does not.
const LOSING_MOVE_WEIGHT: f64 = 0.08;
/// An engine learns from each answer to correct its evaluation, and a list of mostly bad moves teaches it that the
/// side to move stands worse than it does. So it forgets often, and is only ever asked about White's moves: what it
/// learns then leaves alone most of the positions that get labels, which have Black to move.
const QUESTIONS_BEFORE_FORGETTING: usize = 1_000;

pub struct Labeller {
    engine: UciEngine,
    batch: usize,
    pub settings: EngineLabels,
}

impl Labeller {
    pub fn start(spec: &EngineSpec, options: &DataOptions, scale: f64) -> Result<Self> {
        let mut engine = UciEngine::start(spec)?;
        if options.label_lines > 1 {
            engine.set_option("MultiPV", &options.label_lines.to_string())?;
        }
        let settings = EngineLabels {
            engine: engine.identity.clone(),
            options: spec.options.clone(),
            depth: options.label_depth,
            lines: options.label_lines,
            share: options.label_share,
            bias: options.label_bias,
            scale,
        };
        Ok(Self { engine, batch: options.label_batch, settings })
    }

    /// Sets the scale to the median ratio of the given scores to the engine's, among clear but undecided positions.
    pub fn fit_scale(&mut self, positions: &[(Chess, i32)]) -> Result<()> {
        let limits = format!("depth {}", self.settings.depth);
        let score = |position: &Chess| {
            let reply = self.engine.go(&as_question(position), &limits, ENGINE_TIMEOUT)?;
            Ok(reply.lines.first().and_then(|line| self.unbiased(position, line)).map(Score::Cp))
        };
        let median = median_ratio(positions, usize::MAX, score)?.unwrap_or(1.0);
        ensure!(median > 0.0, "the engine's scores do not follow the [%eval] labels");
        self.settings.scale = (100.0 / median).round() / 100.0;
        Ok(())
    }

    /// Asks about a few random moves in each position. Naming the moves spares the engine a search of the others.
    pub fn label(&mut self, positions: &[Chess], rng: &mut impl Rng) -> Result<Vec<Sample>> {
        let mut samples = Vec::new();
        for positions in positions.chunks(QUESTIONS_BEFORE_FORGETTING) {
            self.engine.new_game()?;
            for batch in positions.chunks(self.batch) {
                self.ask(&batch.iter().map(as_question).collect::<Vec<_>>(), rng, &mut samples)?;
            }
        }
        Ok(samples)
    }

    fn ask(&mut self, games: &[Game], rng: &mut impl Rng, samples: &mut Vec<Sample>) -> Result<()> {
        let limits =
            games.iter().map(|game| self.limits(game.position(), rng)).collect::<Result<Vec<_>>>()?;
        let searches: Vec<_> = games.iter().zip(limits.iter().map(String::as_str)).collect();
        for (game, reply) in games.iter().zip(self.engine.go_all(&searches, ENGINE_TIMEOUT)?) {
            let eldest = samples.len();
            samples.extend(reply.lines.iter().filter_map(|line| self.leaf(game.position(), line)));
            samples.iter_mut().skip(eldest + 1).for_each(Sample::mark_as_sibling);
        }
        Ok(())
    }

    fn limits(&self, position: &Chess, rng: &mut impl Rng) -> Result<String> {
        let gain = gains(position);
        let weight = |&m: &Move| if gain(m) >= 0 { 1.0 } else { LOSING_MOVE_WEIGHT };
        let legal = position.legal_moves();
        let chosen = legal.choose_multiple_weighted(rng, self.settings.lines as usize, weight)?;
        let moves: Vec<_> = chosen.map(|&m| notation::uci(position, m)).collect();
        Ok(format!("depth {} searchmoves {}", self.settings.depth, moves.join(" ")))
    }

    /// The first quiet position along the line.
    fn leaf(&self, position: &Chess, line: &SearchInfo) -> Option<Sample> {
        let cp = f64::from(self.unbiased(position, line)?) * self.settings.scale;
        let mut leaf = position.clone();
        for (index, &m) in line.moves.iter().enumerate() {
            if index > 0 && !leaf.is_check() && exchange::immediate_gain(m) == 0 {
                break;
            }
            leaf.play_unchecked(m);
        }
        let is_flipped = leaf.turn() != position.turn();
        let sample = Sample::new(&leaf, if is_flipped { -cp } else { cp }.round() as i32);
        (!leaf.is_check() && !sample.has_winning_capture()).then_some(sample)
    }

    fn unbiased(&self, position: &Chess, line: &SearchInfo) -> Option<i32> {
        // An exact 0 is mostly a repetition or a stalemate, which the board does not show.
        let Score::Cp(cp @ (..=-1 | 1..)) = line.score else { return None };
        Some(cp + self.settings.bias * position.board().occupied().count() as i32 / 32)
    }
}

/// The position with White to move, and with no fifty-move count: engines fade their scores as that rises, and a
/// network cannot see it.
fn as_question(position: &Chess) -> Game {
    let mut fresh = Setup { halfmoves: 0, ..position.to_setup(EnPassantMode::Legal) };
    if fresh.turn.is_black() {
        fresh.mirror();
    }
    Game::new(fresh.position(position.castles().mode()).unwrap_or_else(|_| position.clone()))
}
