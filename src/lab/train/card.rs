//! What is written beside a model's weights.

use std::{env, fmt::Write};

use anyhow::Result;

use super::{CommonOptions, Record};
use crate::{
    lab::{files, plot},
    nets::weights,
};

pub struct Card {
    pub model: &'static str,
    pub summary: String,
    /// The model's own rows of the table.
    pub facts: Vec<(&'static str, String)>,
}

impl Card {
    /// Writes the weights, the card and the plot of the losses.
    pub fn publish(self, weights: &[u8], record: &Record, options: &CommonOptions) -> Result<()> {
        let Self { model, summary, mut facts } = self;
        let seen = record.measurements.last().map_or(0, |last| last.examples);
        facts.extend([
            ("Parameters", weights::inspect(weights, model)?.to_string()),
            ("Fingerprint", format!("`{}`", weights::fingerprint(weights))),
            (
                "Training",
                format!(
                    "{seen} examples in {:.1} minutes, {:.0} a second",
                    record.seconds / 60.0,
                    seen as f64 / record.seconds
                ),
            ),
        ]);
        facts.extend(options.credit.clone().map(|credit| ("Credit", credit)));
        let mut card = format!("# {model}\n\n{summary}\n\n| | |\n|---|---|\n");
        for (name, value) in facts {
            writeln!(card, "| {name} | {value} |")?;
        }
        writeln!(
            card,
            "\n```sh\n{}\n```\n\n![Training and validation loss]({model}-loss.svg)",
            command_line()
        )?;

        let series = |name, loss: fn(&super::Measurement) -> f64| plot::Series {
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
        files::write(&options.out.join(format!("{model}.safetensors")), weights)?;
        files::write(
            &options.out.join(format!("{model}-loss.svg")),
            plot::chart(&format!("{model}: loss"), "millions of examples", &losses),
        )?;
        println!("{card}");
        files::write(&options.out.join(format!("{model}.md")), card)
    }
}

/// The command that this process was started with.
pub fn command_line() -> String {
    let quoted = |word: String| if word.contains(' ') { format!(" \"{word}\"") } else { format!(" {word}") };
    std::iter::once("kibitz".to_owned()).chain(env::args().skip(1).map(quoted)).collect()
}
