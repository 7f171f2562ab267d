//! The small surface that other Rust programs may rely on.

use std::sync::Arc;

use crate::{
    archive::Unpacker,
    chess::{Game, Score, fen, import::Import, notation, pgn},
    engines::{ModelOptions, Registry, Searcher},
    eval::batched::BatchedEvaluator,
    search::{self, Limits, Memory, Task, Unmonitored},
};

/// Why an input was refused, in words for its author.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn refusal(cause: impl ToString) -> Error {
    Error(cause.to_string())
}

/// Reads a FEN as people paste it, and writes it in its standard form.
///
/// ```
/// assert_eq!(kibitz::clean_fen("4k3/8/8/8/8/8/8/R3K3_w_KQ_-")?, "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1");
/// # Ok::<(), kibitz::Error>(())
/// ```
pub fn clean_fen(text: &str) -> Result<String, Error> {
    Ok(fen::write(&fen::parse(text, None).map_err(refusal)?.position))
}

/// Reads a PGN file in any common encoding and notation, or the JSON that chess.com or Lichess exports, and writes
/// each game as PGN in export format. It may be a zip, gzip, zstd or bzip2 archive that unpacks to 1 GiB at most.
pub fn clean_pgn(bytes: &[u8]) -> Vec<Result<String, Error>> {
    let import = Import::new(pgn::Limits::default());
    match Unpacker::local().unpack_one(bytes) {
        Ok(files) => (files.iter().flat_map(|file| import.games_in(file)))
            .map(|game| Ok(game.map_err(refusal)?.to_string()))
            .collect(),
        Err(error) => vec![Err(refusal(error))],
    }
}

/// The best line that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestLine {
    /// From White's side; `None` where the model gives none.
    pub score: Option<Score>,
    /// In UCI notation.
    pub moves: Vec<String>,
    pub depth: u32,
}

/// A built-in model under the search. Threads may share one.
#[derive(Clone)]
pub struct Engine {
    searcher: Arc<dyn Searcher>,
}

impl Engine {
    /// The model as the service runs it.
    pub fn new(model: &str) -> Result<Self, Error> {
        Ok(Self { searcher: registry()?.searcher(model).map_err(refusal)?.1 })
    }

    /// The model on candle: each node's children go to its batcher together, where concurrent searches' join them.
    pub fn batched(model: &str) -> Result<Self, Error> {
        let batcher = registry()?.evaluator(model).map_err(refusal)?.1;
        Ok(Self { searcher: Arc::new(move || BatchedEvaluator::new(batcher.clone())) })
    }

    /// Searches `nodes` nodes, with the same answer every time. `None` if the game is over.
    ///
    /// ```
    /// let line = kibitz::Engine::new("nnue")?.search("6k1/5ppp/8/8/8/8/8/R3K3 w - -", 1_000)?.unwrap();
    /// assert_eq!((line.moves[0].as_str(), line.score), ("a1a8", Some(kibitz::Score::Mate(1))));
    /// # Ok::<(), kibitz::Error>(())
    /// ```
    pub fn search(&self, fen: &str, nodes: u64) -> Result<Option<BestLine>, Error> {
        let game = Game::new(fen::parse(fen, None).map_err(refusal)?.position);
        if game.status().outcome.is_some() {
            return Ok(None);
        }
        let (task, position) = (Task::new(&game, Limits::nodes(nodes)), game.position());
        let work =
            || self.searcher.search(&task, &mut Memory::with_bytes(Memory::bytes_for(nodes)), &Unmonitored);
        let report = std::thread::scope(|scope| {
            search::thread_builder()
                .spawn_scoped(scope, work)
                .map_err(refusal)?
                .join()
                .map_err(|_| refusal("the search failed"))
        })?;
        let moves = report.best().moves.iter().map(|&m| notation::uci(position, m)).collect();
        Ok(Some(BestLine {
            score: report
                .best()
                .known_score()
                .map(|score| score.for_side(shakmaty::Position::turn(position))),
            moves,
            depth: report.depth,
        }))
    }
}

fn registry() -> Result<Registry, Error> {
    Registry::open(&ModelOptions { device: Default::default(), ..ModelOptions::default() }).map_err(refusal)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concurrent_batched_searches_find_what_the_fast_search_finds() {
        let (fast, batched) = (Engine::new("nnue").unwrap(), Engine::batched("nnue").unwrap());
        std::thread::scope(|scope| {
            for (fen, best) in [
                ("4r1k1/4qppp/8/8/8/8/2Q2PPP/3R2K1 b - - 0 1", "e7e1"),
                ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 1", "d5c7"),
                ("1Q6/8/6k1/8/2K5/8/8/1q6 b - - 0 1", "b1b8"),
            ] {
                for engine in [&fast, &batched] {
                    scope.spawn(move || {
                        assert_eq!(engine.search(fen, 3_000).unwrap().unwrap().moves[0], best)
                    });
                }
            }
        });
        assert_eq!(batched.search("7k/5Q2/6K1/8/8/8/8/8 b - -", 10).unwrap(), None);
        assert!(Engine::batched("human").is_err());
    }
}
