//! `kibitz spsa`: tunes the search's numbers by simultaneous perturbation.
//!
//! Each step moves every number up or down at random, plays that engine against its opposite, and shifts all the
//! numbers a little towards the winner.

use std::{collections::BTreeMap, fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use shakmaty::Chess;

use super::{
    epd, files,
    matches::{self, MatchEngine, Pace},
    progress,
    uci_client::EngineSpec,
};
use crate::search::Tuning;

/// The exponents by which the perturbations and the steps shrink, as Spall recommends them.
const PERTURBATION_DECAY: f64 = 0.101;
const STEP_DECAY: f64 = 0.602;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The numbers to tune, as `kibitz uci --tunable` names them; all by default
    names: Vec<String>,
    /// An EPD or FEN file
    #[arg(long)]
    openings: PathBuf,
    /// Pairs of games
    #[arg(long, default_value_t = 10_000, value_parser = crate::positive)]
    pairs: usize,
    #[command(flatten)]
    pace: Pace,
    /// A number's last perturbation as a share of its default, and at least one unit. A short run needs a large one
    #[arg(long, default_value_t = 0.12, value_parser = share)]
    perturbation: f64,
    /// The last step for each game won by, as a share of the last perturbation
    #[arg(long, default_value_t = 0.003, value_parser = share)]
    rate: f64,
    /// Games at once
    #[arg(long, default_value_t = 1, value_parser = crate::positive)]
    concurrency: usize,
    /// Where the values are kept; a stopped run goes on from there
    #[arg(long, default_value = "lab-data/spsa.json")]
    state: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct State {
    /// Pairs that have been begun.
    pairs: usize,
    values: BTreeMap<String, f64>,
}

/// One step's perturbation of each number.
type Shifts = BTreeMap<String, f64>;

impl State {
    /// `sizes` are those of the last step.
    fn perturb(&self, sizes: &Shifts, total: usize, rng: &mut impl Rng) -> Shifts {
        let growth = (total as f64 / self.pairs as f64).powf(PERTURBATION_DECAY);
        let mut shift = |size: f64| size * growth * if rng.random() { 1.0 } else { -1.0 };
        sizes.iter().map(|(name, &size)| (name.clone(), shift(size))).collect()
    }

    /// `lead` is the games by which the engine with `shifts` added beat the one with them taken off.
    fn learn(&mut self, shifts: &Shifts, lead: f64, total: usize, rate: f64) {
        let (total, done) = (total as f64, self.pairs as f64);
        let step = rate * (1.1 * total / (0.1 * total + done)).powf(STEP_DECAY)
            / (total / done).powf(2.0 * PERTURBATION_DECAY);
        for (name, value) in &mut self.values {
            *value = (*value + step * lead * shifts[name]).max(0.0);
        }
    }

    fn options(&self, shifts: &Shifts, sign: f64) -> Vec<(String, String)> {
        let option = |(name, value): (&String, &f64)| {
            (name.clone(), (value + sign * shifts[name]).max(0.0).round().to_string())
        };
        self.values.iter().map(option).collect()
    }
}

fn last_shifts(defaults: &BTreeMap<String, f64>, share: f64) -> Shifts {
    defaults.iter().map(|(name, default)| (name.clone(), (default * share).max(1.0))).collect()
}

pub fn run(options: &Options) -> Result<()> {
    let defaults = defaults(&options.names)?;
    let mut state = State { pairs: 0, values: defaults.clone() };
    if options.state.exists() {
        let unusable = || format!("cannot resume from {}; delete it to start again", options.state.display());
        state = serde_json::from_slice(&fs::read(&options.state)?).with_context(unusable)?;
        ensure!(state.values.keys().eq(defaults.keys()), "{}: it tunes other numbers", unusable());
    }
    let openings: Vec<Chess> =
        epd::read(&options.openings)?.into_iter().map(|record| record.position).collect();
    let bar = progress::bar("pairs", Some(options.pairs as u64)).with_position(state.pairs as u64);
    let shared = Mutex::new(state);
    let sizes = last_shifts(&defaults, options.perturbation);
    let tunable: EngineSpec = "kibitz,arg=--tunable".parse().map_err(anyhow::Error::msg)?;
    let play = |engines: &mut [MatchEngine; 2]| loop {
        let mut state = shared.lock();
        if state.pairs >= options.pairs {
            return anyhow::Ok(());
        }
        state.pairs += 1;
        let mut rng = ChaCha8Rng::seed_from_u64(state.pairs as u64);
        let shifts = state.perturb(&sizes, options.pairs, &mut rng);
        engines[0].set_options(state.options(&shifts, 1.0))?;
        engines[1].set_options(state.options(&shifts, -1.0))?;
        drop(state);
        let opening = openings.choose(&mut rng).context("there are no openings")?;
        let lead = matches::lead_in_pair(engines, opening, &options.pace)?;
        let mut state = shared.lock();
        state.learn(&shifts, lead, options.pairs, options.rate);
        files::write(&options.state, serde_json::to_vec_pretty(&*state)?)?;
        bar.inc(1);
    };
    let tables = rayon::ThreadPoolBuilder::new().num_threads(options.concurrency).build()?;
    tables
        .broadcast(|_| play(&mut [&tunable; 2].map(MatchEngine::new)))
        .into_iter()
        .collect::<Result<()>>()?;
    bar.finish_and_clear();
    for (name, value) in &shared.lock().values {
        println!("{name} = {value:.0}, from {}", defaults[name]);
    }
    Ok(())
}

fn defaults(names: &[String]) -> Result<BTreeMap<String, f64>> {
    let mut tuning = Tuning::default();
    let mut all: BTreeMap<_, _> =
        tuning.entries().into_iter().map(|(name, value)| (name.to_owned(), f64::from(*value))).collect();
    for name in names {
        ensure!(
            all.contains_key(name),
            "the search has no number named {name}; `kibitz uci --tunable` lists them"
        );
    }
    all.retain(|name, _| names.is_empty() || names.contains(name));
    Ok(all)
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("expected a number above 0, and at most 1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_results_lead_each_number_to_its_best_value() {
        let named =
            |values: [f64; 2]| BTreeMap::from([("a".to_owned(), values[0]), ("b".to_owned(), values[1])]);
        let (defaults, best, total) = (named([100.0, 1_000.0]), named([130.0, 800.0]), 20_000);
        let (mut state, mut rng) =
            (State { pairs: 0, values: defaults.clone() }, ChaCha8Rng::seed_from_u64(1));
        while state.pairs < total {
            state.pairs += 1;
            let shifts = state.perturb(&last_shifts(&defaults, 0.12), total, &mut rng);
            let weakness = |sign: f64| -> f64 {
                best.iter()
                    .map(|(name, best)| ((state.values[name] + sign * shifts[name]) / best - 1.0).powi(2))
                    .sum()
            };
            let lead = if rng.random_bool((0.5 + weakness(-1.0) - weakness(1.0)).clamp(0.0, 1.0)) {
                1.0
            } else {
                -1.0
            };
            state.learn(&shifts, lead, total, 0.003);
        }
        assert!(
            best.iter().all(|(name, best)| (state.values[name] / best - 1.0).abs() < 0.05),
            "{:?}",
            state.values
        );
    }
}
