use std::sync::Arc;

use super::model::{Ability, Cause, Entry, Parts, Runtime};
use crate::{
    eval::classic::{COUNT, Classic, NAME, Weights},
    nets::batcher::Batcher,
};

pub const ENTRY: Entry = Entry {
    name: NAME,
    description: "A weighted sum of named features under the same search: weaker, and open to inspection",
    abilities: &[Ability::Analyze, Ability::Evaluate, Ability::Features],
    file: "classic.json",
    built_in: include_bytes!("../../models/classic.json"),
    builds_on: &[],
    runs_on_candle: false,
    inspect: |bytes| Ok(Weights::read(bytes).map(|_| COUNT)?),
    load,
};

fn load(bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let classic = Classic::new(&Weights::read(bytes)?);
    let (searched, batched) = (classic.clone(), classic.clone());
    let score_all =
        move |positions: &[_]| Ok(positions.iter().map(|position| batched.score(position)).collect());
    Ok(Parts {
        searcher: Some(Arc::new(move || searched.clone())),
        evaluator: Some(Batcher::start(NAME, runtime.max_batch, score_all)),
        itemiser: Some(classic),
        ..Parts::default()
    })
}
