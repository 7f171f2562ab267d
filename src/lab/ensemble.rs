//! `kibitz train ensemble`: the blend of `mlp` and `classic` that errs least on validation games.

use std::{fs, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};

use super::{
    bench, files,
    labels::mean_error,
    scored::{self, VALIDATION_STRIDE},
    train::{Card, CommonOptions},
};
use crate::{
    engines::{Blend, ModelOptions, Registry},
    eval::classic,
    nets::scorer::MLP,
};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The PGN files that mlp learnt from; only the games that it held out are used. The two members are taken
    /// from the output folder where they are there
    #[arg(long, num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn train(options: &Options) -> Result<()> {
    let (common, started) = (&options.common, Instant::now());
    let labelled = scored::held_out(&options.games)?.collect::<Result<Vec<_>>>()?;
    let (positions, truths): (Vec<_>, Vec<i32>) = labelled.into_iter().flatten().unzip();
    ensure!(!truths.is_empty(), "the held-out games have no [%eval] comments");
    fs::create_dir_all(&common.out)?;
    let models = ModelOptions {
        device: common.device,
        models_dir: Some(common.out.clone()),
        ..ModelOptions::default()
    };
    let registry = Registry::open(&models)?;
    let scores = |name| anyhow::Ok(registry.evaluator(name)?.1.run_blocking(positions.clone())?);
    let (by_mlp, by_classic) = (scores(MLP.name)?, scores(classic::NAME)?);

    let error = |percent: u8| {
        let blend = Blend::new(f64::from(percent) / 100.0);
        mean_error(by_mlp.iter().zip(&by_classic).map(|(&mlp, &classic)| blend.mix(mlp, classic)), &truths)
    };
    let errors: Vec<f64> = (0..=100).map(error).collect();
    let best = (0..=100).min_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(100);
    files::write(
        &common.out.join(Blend::FILE),
        serde_json::to_string(&Blend::new(best as f64 / 100.0))? + "\n",
    )?;
    let card = Card {
        model: Blend::NAME,
        summary: format!(
            "{best}% of [`mlp`](mlp.md)'s score and {}% of [`classic`](classic.md)'s.",
            100 - best
        ),
        facts: vec![
            (
                "Data",
                format!(
                    "{} positions with `[%eval]` comments, from the one game in {VALIDATION_STRIDE} that `mlp` holds out",
                    truths.len()
                ),
            ),
            (
                "Validation",
                format!(
                    "Mean error in win percent: {:.2}; `mlp` alone {:.2}, `classic` alone {:.2}",
                    errors[best], errors[100], errors[0]
                ),
            ),
            ("Training", format!("{:.0} seconds", started.elapsed().as_secs_f64())),
        ],
        test: bench::static_error,
    };
    card.write("", common)
}
