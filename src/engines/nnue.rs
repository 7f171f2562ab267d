use std::sync::Arc;

use super::model::{Ability, Cause, Entry, Parts, Runtime};
use crate::{
    eval::nnue::{NnueEvaluator, Quantised},
    nets::{
        batcher::Batcher,
        nnue::{NAME, Nnue},
        weights,
    },
};

pub const ENTRY: Entry = Entry {
    name: NAME,
    description: "The strongest model and the default: a sparse network under an alpha-beta search",
    abilities: &[Ability::Analyze, Ability::Evaluate],
    file: "nnue.safetensors",
    built_in: include_bytes!("../../models/nnue.safetensors"),
    builds_on: &[],
    runs_on_candle: true,
    inspect: |bytes| Ok(weights::inspect(bytes, NAME)?),
    load,
};

fn load(bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let net = Nnue::read(bytes, &runtime.device)?;
    let quantised = Arc::new(Quantised::new(&net)?);
    Ok(Parts {
        searcher: Some(Arc::new(move || NnueEvaluator::new(quantised.clone()))),
        evaluator: Some(Batcher::start(NAME, runtime.max_batch, move |positions| net.evaluate(positions))),
        ..Parts::default()
    })
}
