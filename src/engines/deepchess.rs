use super::model::{Ability, Cause, Entry, Parts, Runtime, slow_searcher};
use crate::{
    nets::{
        batcher::Batcher,
        deepchess::{DeepChess, NAME},
        weights,
    },
    search,
};

pub const ENTRY: Entry = Entry {
    name: NAME,
    description: "Compares two positions, as learnt from masters' results. It gives a score only for a mate or a draw",
    abilities: &[Ability::Analyze, Ability::Compare],
    file: "deepchess.safetensors",
    built_in: include_bytes!("../../models/deepchess.safetensors"),
    builds_on: &[],
    runs_on_candle: true,
    inspect: |bytes| Ok(weights::inspect(bytes, NAME)?),
    load,
};

fn load(bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let [for_requests, for_searches] =
        Batcher::start_on(NAME, runtime.max_batch, &runtime.device, |device| {
            let net = DeepChess::read(bytes, device)?;
            Ok::<_, Cause>(move |pairs: &[_]| net.compare(pairs))
        })?;
    let searcher = slow_searcher(move |task, memory, monitor| {
        search::search_by_comparing(
            task,
            &|pair| for_searches.run_for_search(vec![pair])[0] > 0.5,
            memory,
            monitor,
        )
    });
    Ok(Parts { searcher, comparer: Some(for_requests), ..Parts::default() })
}
