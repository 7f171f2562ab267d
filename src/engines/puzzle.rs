use super::{
    human::rank,
    model::{Ability, Cause, Entry, Parts, Runtime, slow_searcher},
};
use crate::{
    nets::{
        batcher::Batcher,
        puzzle::{self, Family, PuzzleNet},
        weights,
    },
    search,
};

pub const CNN_ENTRY: Entry = Entry {
    name: Family::Convolutional.name(),
    description: "Spots the one good move, as learnt from puzzles. It gives a score only for a mate or a draw",
    abilities: &[Ability::Analyze, Ability::RankMoves],
    file: "puzzle-cnn.safetensors",
    built_in: include_bytes!("../../models/puzzle-cnn.safetensors"),
    builds_on: &[],
    runs_on_candle: true,
    inspect: |bytes| Ok(weights::inspect(bytes, Family::Convolutional.name())?),
    load: |bytes, runtime| load(Family::Convolutional, bytes, runtime),
};

pub const MLP_ENTRY: Entry = Entry {
    name: Family::Flat.name(),
    description: "The baseline for puzzle-cnn: the same planes, without convolutions",
    file: "puzzle-mlp.safetensors",
    built_in: include_bytes!("../../models/puzzle-mlp.safetensors"),
    inspect: |bytes| Ok(weights::inspect(bytes, Family::Flat.name())?),
    load: |bytes, runtime| load(Family::Flat, bytes, runtime),
    ..CNN_ENTRY
};

fn load(family: Family, bytes: &[u8], runtime: &Runtime) -> Result<Parts, Cause> {
    let [for_requests, for_searches] =
        Batcher::start_on(family.name(), runtime.max_batch, &runtime.device, |device| {
            let net = PuzzleNet::read(family, bytes, device)?;
            Ok::<_, Cause>(move |candidates: &[_]| net.probabilities(candidates))
        })?;
    let searcher = slow_searcher(move |task, memory, monitor| {
        let (moves, candidates) = puzzle::candidates(task.game.position());
        let preferred: Vec<_> =
            rank(&moves, for_searches.run_for_search(candidates)).into_iter().map(|(m, _)| m).collect();
        search::search_by_preference(task, &preferred, memory, monitor)
    });
    Ok(Parts { searcher, ranker: Some(for_requests), ..Parts::default() })
}
