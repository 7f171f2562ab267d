//! `kibitz train reasons`: fits the model that ranks reasons to the grades of labelled faults.

mod boosting;
mod labels;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use boosting::Example;
use labels::{Grade, LabelledFault, Proposal};

use super::{files, parallel_coach::ParallelCoach};
use crate::{
    coach::{
        Budget,
        reason::{Model, feature_names, logistic},
        round_to,
    },
    engines::ModelOptions,
    service::reviews::DEFAULT_NODES,
};

const FOLDS: usize = 5;
/// Candidates without a grade are left out of the fit and of its figures, so most must have one.
const LEAST_GRADED: f64 = 0.95;
/// The threshold is the lowest at which this share of the first reasons that are shown make the point.
const WANTED_PRECISION: f64 = 0.88;
/// Points of win percent that make a move a mistake. The threshold is set on these, as the published figures are.
const SERIOUS_LOSS: f32 = 10.0;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// The labelled faults
    #[arg(long, default_value = "labels/reasons.jsonl")]
    labels: PathBuf,
    /// Keep each fault's candidates in this file, for readers to grade. If it exists, it is read and nothing is searched
    #[arg(long)]
    candidates: Option<PathBuf>,
    /// Where the model goes
    #[arg(long, default_value = "models")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelOptions,
}

/// A fault's candidates, each with its grade if a reader has given one.
struct Graded<'a> {
    fault: &'a LabelledFault,
    proposals: &'a [Proposal],
}

impl Graded<'_> {
    fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        self.proposals.iter().filter_map(|it| Some(Example { row: &it.row, grade: self.fault.grade(it)? }))
    }
}

pub fn train(options: &Options) -> Result<()> {
    let faults = labels::read(&options.labels)?;
    let search = || {
        ParallelCoach::open(&options.models)?.analyse(
            &faults,
            Budget::nodes(DEFAULT_NODES),
            LabelledFault::proposals,
        )
    };
    let proposals = options.candidates.as_ref().map_or_else(search, |path| files::cached(path, search))?;
    ensure!(proposals.len() == faults.len(), "the candidates are those of other labels; delete their file");
    let all: Vec<Graded> =
        faults.iter().zip(&proposals).map(|(fault, proposals)| Graded { fault, proposals }).collect();
    let (graded, proposed) =
        (all.iter().flat_map(Graded::examples).count(), proposals.iter().flatten().count());
    println!("{} faults; {graded} of their {proposed} candidates have a grade", all.len());
    ensure!(graded > 0, "there is nothing to fit");
    if (graded as f64) < LEAST_GRADED * proposed as f64 {
        eprintln!(
            "warning: have the rest graded, or false sentences will be told more often than is printed here"
        );
    }

    let mut firsts = held_out_firsts(&all);
    let offset = calibration(&firsts);
    firsts.iter_mut().for_each(|(confidence, _)| *confidence = shifted(*confidence, offset));
    let threshold = threshold(&firsts);
    report(&firsts, threshold);
    let mut model =
        Model { threshold, ..boosting::fit(&Vec::from_iter(all.iter().flat_map(Graded::examples))) };
    model.log_odds.values_mut().for_each(|log_odds| *log_odds = round_to(*log_odds + offset, 3));
    files::write(&options.out.join("reasons.json"), serde_json::to_string(&model)? + "\n")
}

/// Each serious fault's most confident candidate, by a model that saw nothing of its game. The most confident are first.
fn held_out_firsts(all: &[Graded]) -> Vec<(f64, Grade)> {
    let loss = feature_names().iter().position(|name| name == "loss").expect("the loss is a feature");
    let of_fold = |fold: usize| {
        let (held_out, others): (Vec<&Graded>, Vec<&Graded>) =
            all.iter().partition(|graded| graded.fault.game % FOLDS == fold);
        let model = boosting::fit(&Vec::from_iter(others.into_iter().flat_map(Graded::examples)));
        let first = |graded: &Graded| {
            graded
                .examples()
                .filter(|it| it.row.values[loss] >= SERIOUS_LOSS)
                .map(|it| (model.confidence(it.row), it.grade))
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        held_out.into_iter().filter_map(first).collect::<Vec<_>>()
    };
    let mut firsts: Vec<_> = (0..FOLDS).flat_map(of_fold).collect();
    firsts.sort_by(|a, b| b.0.total_cmp(&a.0));
    firsts
}

fn shifted(confidence: f64, offset: f64) -> f64 {
    logistic((confidence / (1.0 - confidence)).ln() + offset)
}

/// The weight on false sentences lowers every confidence. This shift of the log odds makes their mean true again.
fn calibration(firsts: &[(f64, Grade)]) -> f64 {
    let hits = firsts.iter().filter(|(_, grade)| grade.makes_the_point()).count() as f64;
    let error = |offset: f64| (firsts.iter().map(|&(it, _)| shifted(it, offset)).sum::<f64>() - hits).abs();
    (-100..=100)
        .map(|step| f64::from(step) / 50.0)
        .min_by(|&a, &b| error(a).total_cmp(&error(b)))
        .unwrap_or(0.0)
}

fn share(firsts: &[(f64, Grade)], is_counted: fn(Grade) -> bool) -> f64 {
    firsts.iter().filter(|(_, grade)| is_counted(*grade)).count() as f64 / firsts.len().max(1) as f64
}

fn shown(firsts: &[(f64, Grade)], threshold: f64) -> &[(f64, Grade)] {
    &firsts[..firsts.partition_point(|(confidence, _)| *confidence >= threshold)]
}

fn threshold(firsts: &[(f64, Grade)]) -> f64 {
    // A sentence that is more likely beside the point than on it is never worth saying.
    let mut thresholds = (50..100).map(|percent| f64::from(percent) / 100.0);
    thresholds.find(|&it| share(shown(firsts, it), Grade::makes_the_point) >= WANTED_PRECISION).unwrap_or(1.0)
}

fn report(firsts: &[(f64, Grade)], threshold: f64) {
    let said = shown(firsts, threshold);
    let precision = 100.0 * share(said, Grade::makes_the_point);
    println!(
        "Held out by game, at the threshold {threshold}: {} of {} serious faults get a reason",
        said.len(),
        firsts.len()
    );
    println!(
        "  {precision:.1}% of those make the point, or {:.1}% of all",
        precision * said.len() as f64 / firsts.len() as f64
    );
    println!("  {:.1}% are false or misleading", 100.0 * share(said, |grade| grade == Grade::False));
    for fifth in firsts.chunks(firsts.len().div_ceil(5).max(1)) {
        let stated = fifth.iter().map(|(confidence, _)| confidence).sum::<f64>() / fifth.len() as f64;
        println!("  Stated {stated:.2}, graded {:.2}", share(fifth, Grade::makes_the_point));
    }
}
