use candle_core::Device;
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
    parts(design.name, runtime, |device| {
        let net = Scorer::read(design, bytes, device)?;
        Ok(move |positions: &[Chess]| net.evaluate(positions))
    })
}

/// `load` puts the network on a device, and gives a function to centipawns for the side to move.
pub(super) fn parts<F: Fn(&[Chess]) -> candle_core::Result<Vec<i32>> + Send + Sync + 'static>(
    name: &'static str,
    runtime: &Runtime,
    load: impl Fn(&Device) -> Result<F, Cause>,
) -> Result<Parts, Cause> {
    let [for_requests, for_searches] = Batcher::start_on(name, runtime.max_batch, &runtime.device, load)?;
    let searcher = slow_searcher(move |task, memory, monitor| {
        search::run(task, || BatchedEvaluator::new(for_searches.clone()), memory, monitor)
    });
    Ok(Parts { searcher, evaluator: Some(for_requests), ..Parts::default() })
}
