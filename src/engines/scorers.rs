use shakmaty::Chess;

use super::model::{Ability, Cause, Entry, Parts, Runtime, slow_searcher};
use crate::{
    eval::batched::BatchedEvaluator,
    nets::{
        batcher::Batcher,
        scorer::{CNN, Design, MLP, Scorer},
        weights,
    },
    search,
};

pub const MLP_ENTRY: Entry = Entry {
    name: MLP.name,
    description: "A wide dense network, evaluated in batches under the same search",
    abilities: &[Ability::Analyze, Ability::Evaluate],
    file: "mlp.safetensors",
    built_in: include_bytes!("../../models/mlp.safetensors"),
    builds_on: &[],
    runs_on_candle: true,
    inspect: |bytes| Ok(weights::inspect(bytes, MLP.name)?),
    load: |bytes, runtime| load(&MLP, bytes, runtime),
};

pub const CNN_ENTRY: Entry = Entry {
    name: CNN.name,
    description: "A small convolutional network with counted features, evaluated in batches under the same search",
    file: "cnn.safetensors",
    built_in: include_bytes!("../../models/cnn.safetensors"),
    inspect: |bytes| Ok(weights::inspect(bytes, CNN.name)?),
    load: |bytes, runtime| load(&CNN, bytes, runtime),
    ..MLP_ENTRY
};

fn load(design: &'static Design, bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let net = Scorer::read(design, bytes, &runtime.device)?;
    Ok(parts(design.name, runtime, move |positions| net.evaluate(positions)))
}

/// `evaluate` gives centipawns for the side to move.
pub(super) fn parts(
    name: &'static str,
    runtime: &Runtime,
    evaluate: impl Fn(&[Chess]) -> candle_core::Result<Vec<i32>> + Send + Sync + 'static,
) -> Parts {
    let [for_requests, for_searches] = Batcher::start_two(name, runtime.max_batch, evaluate);
    let searcher = slow_searcher(move |task, memory, monitor| {
        search::run(task, || BatchedEvaluator::new(for_searches.clone()), memory, monitor)
    });
    Parts { searcher, evaluator: Some(for_requests), ..Parts::default() }
}
