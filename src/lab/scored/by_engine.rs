//! Has an engine score the quiet positions that lie a move or two from given ones.

use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use shakmaty::{Chess, EnPassantMode, Position, Setup};

use super::{
    DataOptions, Labeller,
    questions::random_moves,
    recipe::EngineLabels,
    sample::{Sample, has_winning_capture},
};
use crate::{
    chess::{Game, Score, exchange, notation},
    lab::{
        labels::median_ratio,
        uci_client::{EngineSpec, SearchInfo, UciEngine},
    },
};

const ENGINE_TIMEOUT: Duration = Duration::from_secs(60);
/// An engine learns from each answer to correct its evaluation, and a list of mostly bad moves teaches it that the
/// side to move stands worse than it does. So it forgets often, and is only ever asked about White's moves: what it
/// learns then leaves alone most of the positions that get labels, which have Black to move.
const QUESTIONS_BEFORE_FORGETTING: usize = 1_000;

/// Keeps an engine for each thread that labels.
pub struct EngineLabeller {
    spec: EngineSpec,
    batch: usize,
    settings: EngineLabels,
    idle: Mutex<Vec<UciEngine>>,
}

impl Labeller for EngineLabeller {
    fn settings(&self) -> &EngineLabels {
        &self.settings
    }

    fn label(&self, positions: &[Chess], rng: &mut ChaCha8Rng) -> Result<Vec<Sample>> {
        let idle = self.idle.lock().pop();
        let mut engine = idle.map_or_else(|| start(&self.spec, self.settings.lines), Ok)?;
        let mut samples = Vec::new();
        for positions in positions.chunks(QUESTIONS_BEFORE_FORGETTING) {
            engine.new_game()?;
            for batch in positions.chunks(self.batch) {
                self.ask(&mut engine, &batch.iter().map(as_question).collect::<Vec<_>>(), rng, &mut samples)?;
            }
        }
        self.idle.lock().push(engine);
        Ok(samples)
    }
}

impl EngineLabeller {
    /// Its scale is the median ratio of the scores in `evaluated` to its own.
    pub fn start(spec: &EngineSpec, options: &DataOptions, evaluated: &[(Chess, i32)]) -> Result<Self> {
        let mut engine = start(spec, options.label_lines)?;
        let settings = EngineLabels {
            options: spec.options.clone(),
            depth: options.label_depth,
            bias: options.label_bias,
            ..EngineLabels::new(engine.identity.clone(), options)
        };
        let mut labeller =
            Self { spec: spec.clone(), batch: options.label_batch, settings, idle: Mutex::default() };
        let limits = format!("depth {}", options.label_depth);
        let median = median_ratio(evaluated, usize::MAX, |position| {
            let reply = engine.go(&as_question(position), &limits, ENGINE_TIMEOUT)?;
            Ok(reply.lines.first().and_then(|line| labeller.unbiased(position, line)).map(Score::Cp))
        })?;
        labeller.settings.fit_scale(median)?;
        labeller.idle.get_mut().push(engine);
        Ok(labeller)
    }

    /// Asks about a few random moves in each position. Naming the moves spares the engine a search of the others.
    fn ask(
        &self,
        engine: &mut UciEngine,
        games: &[Game],
        rng: &mut impl Rng,
        samples: &mut Vec<Sample>,
    ) -> Result<()> {
        let limits =
            games.iter().map(|game| self.limits(game.position(), rng)).collect::<Result<Vec<_>>>()?;
        let searches: Vec<_> = games.iter().zip(limits.iter().map(String::as_str)).collect();
        for (game, reply) in games.iter().zip(engine.go_all(&searches, ENGINE_TIMEOUT)?) {
            let eldest = samples.len();
            samples.extend(reply.lines.iter().filter_map(|line| self.leaf(game.position(), line)));
            samples.iter_mut().skip(eldest + 1).for_each(Sample::mark_as_sibling);
        }
        Ok(())
    }

    fn limits(&self, position: &Chess, rng: &mut impl Rng) -> Result<String> {
        let chosen = random_moves(position, self.settings.lines, rng)?;
        let moves: Vec<_> = chosen.into_iter().map(|m| notation::uci(position, m)).collect();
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
        (!leaf.is_check() && !has_winning_capture(&sample.board())).then_some(sample)
    }

    fn unbiased(&self, position: &Chess, line: &SearchInfo) -> Option<i32> {
        // An exact 0 is mostly a repetition or a stalemate, which the board does not show.
        let Score::Cp(cp @ (..=-1 | 1..)) = line.score else { return None };
        Some(cp + self.settings.bias * position.board().occupied().count() as i32 / 32)
    }
}

fn start(spec: &EngineSpec, lines: u32) -> Result<UciEngine> {
    let mut engine = UciEngine::start(spec)?;
    if lines > 1 {
        engine.set_option("MultiPV", &lines.to_string())?;
    }
    Ok(engine)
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
