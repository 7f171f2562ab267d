//! How fast a model's answers come through its batcher.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use shakmaty::{Chess, Position};

use crate::{
    chess::{Game, random},
    engines::{DEFAULT_MODEL, ModelOptions, Registry},
    nets::{
        deepchess::{Bits, Subject},
        human,
    },
};

const LARGEST: usize = 1_024;
const SIZES: [usize; 6] = [1, 4, 16, 64, 256, LARGEST];
const TIME_FOR_EACH_SIZE: Duration = Duration::from_millis(500);
/// How far a device may be from the CPU, for a score in centipawns and for a probability.
const SCORE_TOLERANCE: f32 = 2.0;
const PROBABILITY_TOLERANCE: f32 = 0.002;

#[derive(Debug, clap::Args)]
pub struct Options {
    #[arg(long, default_value = DEFAULT_MODEL)]
    model: String,
    #[command(flatten)]
    models: ModelOptions,
}

/// One answer for each position: to its first move, or against its neighbour, where that is what the model does.
fn ask(registry: &Registry, model: &str, positions: &[Chess]) -> Result<Vec<f32>> {
    if model == human::NAME {
        // A batch is one position at many ratings, as a request gives it.
        let predictor = registry.predictor()?.1;
        let ratings: Vec<u16> = human::RATINGS.cycle().take(positions.len()).collect();
        let predictions = predictor.predict_all_blocking(&Game::new(positions[0].clone()), &ratings)?;
        return Ok(predictions.iter().map(|moves| moves[0].1).collect());
    }
    if let Ok((_, comparer)) = registry.comparer(model) {
        let neighbours = positions.iter().zip(positions.iter().cycle().skip(1));
        let pairs = neighbours
            .map(|(first, second)| [first, second].map(|position| Subject::new(Bits::of(position))));
        return Ok(comparer.run_blocking(pairs.collect())?);
    }
    if let Ok((_, ranker)) = registry.ranker(model) {
        return Ok(ranker.run_blocking(
            positions.iter().map(|position| (position.clone(), position.legal_moves()[0])).collect(),
        )?);
    }
    Ok(registry
        .evaluator(model)?
        .1
        .run_blocking(positions.to_vec())?
        .into_iter()
        .map(|cp| cp as f32)
        .collect())
}

pub fn run(options: &Options) -> Result<()> {
    let (model, registry) =
        (&options.model, Registry::open(&ModelOptions { max_batch: LARGEST, ..options.models.clone() })?);
    let on_cpu = Registry::open(&ModelOptions {
        models_dir: options.models.models_dir.clone(),
        ..ModelOptions::default()
    })?;
    let positions = random::positions(1, 2 * LARGEST).into_iter().filter(|position| !position.is_game_over());
    let positions: Vec<Chess> = positions.take(LARGEST).collect();
    let answers = ask(&registry, model, &positions)?.into_iter().zip(ask(&on_cpu, model, &positions)?);
    let gap = answers.map(|(ours, cpus)| (ours - cpus).abs()).max_by(f32::total_cmp).unwrap_or(0.0);
    let device = registry.models().find(|known| known.name == model).map_or("", |known| known.device);
    println!("{model} on {device}; the largest difference from the CPU is {gap}");
    let tolerance = if registry.evaluator(model).is_ok() { SCORE_TOLERANCE } else { PROBABILITY_TOLERANCE };
    ensure!(gap <= tolerance, "{model} differs from the CPU by more than {tolerance}");
    for size in SIZES {
        let (started, mut done) = (Instant::now(), 0);
        for batch in positions.chunks(size).cycle().take_while(|_| started.elapsed() < TIME_FOR_EACH_SIZE) {
            done += ask(&registry, model, batch)?.len();
        }
        println!("batch {size:4}: {:.0} a second", done as f64 / started.elapsed().as_secs_f64());
    }
    Ok(())
}
