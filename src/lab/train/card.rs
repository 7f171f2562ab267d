//! What is written beside a model's weights.

use std::{env, fmt::Write};

use anyhow::Result;
use candle_core::Tensor;

use super::{CommonOptions, Measurement, Record};
use crate::{
    digest::fingerprint,
    lab::{bench::Source, files, plot},
    nets::weights::{self, Weights},
};

pub struct Card {
    pub model: &'static str,
    pub summary: String,
    /// The model's own rows of the table.
    pub facts: Vec<(&'static str, String)>,
    /// Measures the named model.
    pub test: fn(&Source, &str) -> Result<String>,
}

impl Card {
    /// Writes the weights, the card and the plot of the losses.
    pub fn publish(mut self, weights: &[u8], record: &Record, options: &CommonOptions) -> Result<()> {
        let model = self.model;
        let seen = record.measurements.last().map_or(0, |last| last.examples);
        let (minutes, speed) = (record.seconds / 60.0, seen as f64 / record.seconds);
        self.facts.extend([
            ("Parameters", weights::inspect(weights, model)?.to_string()),
            ("Fingerprint", format!("`{}`", fingerprint(weights))),
            ("Training", format!("{seen} examples in {minutes:.1} minutes, {speed:.0} a second")),
        ]);
        let series = |name, loss: fn(&Measurement) -> f64| plot::Series {
            name,
            points: record
                .measurements
                .iter()
                .map(|point| (point.examples as f64 / 1e6, loss(point)))
                .collect(),
        };
        let losses = [
            series("training", |point| point.training_loss),
            series("validation", |point| point.validation_loss),
        ];
        let (plot, chart) = (
            format!("{model}-loss.svg"),
            plot::chart(&format!("{model}: loss"), "millions of examples", &losses),
        );
        files::write(&options.out.join(format!("{model}.safetensors")), weights)?;
        files::write(&options.out.join(&plot), chart)?;
        self.write(&format!("\n![Training and validation loss]({plot})\n"), options)
    }

    /// Tests the model that is now in the output folder, and writes the card.
    pub fn write(self, footer: &str, options: &CommonOptions) -> Result<()> {
        let Self { model, summary, mut facts, test } = self;
        if let Some(file) = &options.test {
            facts.push(("Test", test(&Source::new(file, &options.out), model)?));
        }
        facts.extend(options.credit.clone().map(|credit| ("Credit", credit)));
        let mut card = format!("# {model}\n\n{summary}\n\n| | |\n|---|---|\n");
        for (name, value) in facts {
            writeln!(card, "| {name} | {value} |")?;
        }
        write!(card, "\n```sh\n{}\n```\n{footer}", command_line())?;
        println!("{card}");
        files::write(&options.out.join(format!("{model}.md")), card)
    }
}

/// Rounds each large matrix to about a sixteenth of its typical weight, which halves the packaged file.
pub fn compressible(weights: &Weights) -> Result<Weights> {
    const LARGE: usize = 50_000;
    let round = |(name, tensor): (&String, &Tensor)| {
        let typical = f64::from(tensor.sqr()?.mean_all()?.to_scalar::<f32>()?).sqrt();
        let step = (typical.max(1e-4) / 16.0).log2().round().exp2();
        let rounded = ((tensor / step)?.round()? * step)?;
        Ok((name.clone(), if tensor.elem_count() < LARGE { tensor.clone() } else { rounded }))
    };
    Ok(Weights(weights.0.iter().map(round).collect::<Result<_>>()?))
}

/// The command that this process was started with.
pub fn command_line() -> String {
    let quoted = |word: String| if word.contains(' ') { format!(" \"{word}\"") } else { format!(" {word}") };
    std::iter::once("kibitz".to_owned()).chain(env::args().skip(1).map(quoted)).collect()
}
