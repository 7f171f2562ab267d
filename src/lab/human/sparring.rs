//! `kibitz train sparring`: how sharply to draw from `human`, so as to err as much as people do.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{
    coach::{round_to, sparring::Sharpness},
    lab::{
        bench::sparring::{Band, LossComparison},
        files,
    },
};

/// The exponents that are tried. The fit lies between two of them.
const EXPONENTS: [f64; 5] = [0.7, 0.9, 1.1, 1.4, 2.0];

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    trial: LossComparison,
    /// Where the table goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
}

/// The exponent at which the loss and the blunders are, on average, the players' own.
fn matching_exponent(band: &Band) -> f64 {
    let excess = |index: usize| band.ratios(index).iter().sum::<f64>() / 2.0 - 1.0;
    match (0..EXPONENTS.len()).find(|&index| excess(index) <= 0.0) {
        None => EXPONENTS[EXPONENTS.len() - 1],
        Some(0) => EXPONENTS[0],
        Some(above) => {
            let share = excess(above - 1) / (excess(above - 1) - excess(above));
            EXPONENTS[above - 1] + share * (EXPONENTS[above] - EXPONENTS[above - 1])
        }
    }
}

pub fn train(options: &Options) -> Result<()> {
    let bands = options.trial.run(&EXPONENTS.map(|exponent| Sharpness { knots: vec![(0, exponent)] }))?;
    ensure!(!bands.is_empty(), "the file has no rated rapid game");
    for band in &bands {
        let ratios =
            (0..EXPONENTS.len()).map(|index| format!("{}: {:.2?}", EXPONENTS[index], band.ratios(index)));
        println!("Rated {}, {} moves: {}", band.mean_rating, band.moves, Vec::from_iter(ratios).join(", "));
    }
    let knots = bands.iter().map(|band| (band.mean_rating, round_to(matching_exponent(band), 2))).collect();
    files::write(&options.out.join("sparring.json"), serde_json::to_string(&Sharpness { knots })? + "\n")
}
