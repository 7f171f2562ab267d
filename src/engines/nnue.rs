use std::sync::Arc;

use candle_core::Device;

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
    let quantised = Arc::new(Quantised::new(&Nnue::read(bytes, &Device::Cpu)?)?);
    let [batcher] = Batcher::start_on(NAME, runtime.max_batch, &runtime.device, |device| {
        // On a CPU the search's integers are many times faster than candle's floats.
        let on_gpu = (!device.is_cpu()).then(|| Nnue::read(bytes, device)).transpose()?;
        let quantised = quantised.clone();
        Ok::<_, Cause>(move |positions: &[_]| match &on_gpu {
            Some(net) => net.evaluate(positions),
            None => Ok(NnueEvaluator::new(quantised.clone()).evaluate_all(positions)),
        })
    })?;
    Ok(Parts {
        searcher: Some(Arc::new(move || NnueEvaluator::new(quantised.clone()))),
        evaluator: Some(batcher),
        ..Parts::default()
    })
}
