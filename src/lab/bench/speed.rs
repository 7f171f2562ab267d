//! Raw speed: the search, and move generation.

use std::{
    path::PathBuf,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::{
    chess::{Game, fen},
    engines::{DEFAULT_MODEL, ModelOptions, Registry},
    lab::{epd, uci_client::EngineSpec},
    search::{Limits, Memory, Task, Unmonitored},
};

const DEPTH: u32 = 16;
const TABLE_BYTES: usize = 16 << 20;
/// Openings, middlegames and endgames in equal parts.
const POSITIONS: [&str; 12] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bqk2r/1pppbppp/p1n2n2/4p3/B3P3/5N2/PPPP1PPP/RNBQ1RK1 w kq - 4 6",
    "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6",
    "nrbqnkrb/pppppppp/8/8/8/8/PPPPPPPP/NRBQNKRB w GBgb - 0 1",
    "r1bq1rk1/ppp1n1bp/3p1np1/3Ppp2/2P1P3/2NN1P2/PP1BB1PP/R2Q1RK1 b - - 1 12",
    "2r2rk1/pp1qbppp/4pn2/3pN3/3P1B2/3Q3P/PP3PP1/2R2RK1 b - - 3 17",
    "2kr3r/ppq2pp1/2p1pn1p/7P/2PP4/5NP1/PP2QP2/1K1R3R b - - 0 20",
    "3r2k1/1b3pp1/p3p2p/1p2P3/1q3P2/1B2Q2P/PP4PK/2R5 w - - 2 29",
    "8/5pk1/6p1/8/3R4/6P1/r4PK1/8 w - - 0 41",
    "8/pp3kp1/2n1p2p/5p2/2P2P2/1PB1K1P1/P6P/8 w - - 0 33",
    "8/1p3pk1/p1p3p1/P1P1K2p/1P3P1P/6P1/8/8 w - - 0 44",
    "6k1/5p2/4q1p1/7p/P6P/1P1Q2P1/5PK1/8 b - - 0 47",
];

#[derive(Debug, Default, clap::Args)]
pub struct Options {
    /// 16 by default
    #[arg(long)]
    depth: Option<u32>,
    #[arg(long)]
    model: Option<String>,
    /// Also run this engine's own `bench` command, such as Stockfish's
    #[arg(long)]
    beside: Option<EngineSpec>,
    #[command(flatten)]
    models: ModelOptions,
}

/// The nodes of the fixed searches, which are the search's signature, and the time that they took.
fn count_nodes(options: &Options) -> Result<(u64, Duration)> {
    let searcher =
        Registry::open(&options.models)?.searcher(options.model.as_deref().unwrap_or(DEFAULT_MODEL))?.1;
    let (mut nodes, mut time, mut memory) = (0, Duration::ZERO, Memory::default());
    for text in POSITIONS {
        let game = Game::new(fen::parse(text, None)?.position);
        memory.reset(TABLE_BYTES);
        let (task, started) =
            (Task::new(&game, Limits::depth(options.depth.unwrap_or(DEPTH))), Instant::now());
        nodes += searcher.search(&task, &mut memory, &Unmonitored).nodes;
        time += started.elapsed();
    }
    Ok((nodes, time))
}

pub fn search(options: &Options) -> Result<()> {
    let (nodes, time) = count_nodes(options)?;
    let speed = nodes as f64 / time.as_secs_f64();
    println!("{nodes} nodes {speed:.0} nps");
    if let Some(peer) = &options.beside {
        let theirs = own_bench(peer)?;
        println!("{}: {theirs:.0} nps; ours is {:.2} times that", peer.name, speed / theirs);
    }
    Ok(())
}

fn own_bench(engine: &EngineSpec) -> Result<f64> {
    let output = Command::new(&engine.program).arg("bench").output();
    let output = output.with_context(|| format!("cannot run {}", engine.name))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let figure = text
        .lines()
        .find_map(|line| line.strip_prefix("Nodes/second")?.trim_matches([' ', ':']).parse().ok());
    figure.with_context(|| format!("{} printed no Nodes/second", engine.name))
}

#[derive(Debug, clap::Args)]
pub struct PerftOptions {
    /// An EPD file with counts as D1, D2 and so on
    file: PathBuf,
    #[arg(long, default_value_t = 3)]
    depth: u32,
}

pub fn perft(options: &PerftOptions) -> Result<()> {
    let mut checked = 0;
    for record in epd::read(&options.file)? {
        for depth in 1..=options.depth {
            let Some(expected) = record.operand(&format!("D{depth}")) else { continue };
            let counted = shakmaty::perft(&record.position, depth).to_string();
            ensure!(
                counted == expected,
                "{}: {counted} at depth {depth}, not {expected}",
                fen::write(&record.position)
            );
            checked += 1;
        }
    }
    ensure!(checked > 0, "{} holds no counts", options.file.display());
    println!("{checked} counts agree");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search;

    #[test]
    fn the_signature_is_that_of_this_version_of_the_search() {
        let counting = search::thread_builder().spawn(|| count_nodes(&Options::default()).unwrap().0);
        let signature = (search::VERSION, counting.unwrap().join().unwrap());
        assert_eq!(
            signature,
            (6, 6_884_340),
            "if the search changed, raise search::VERSION so that no cached answer is reused"
        );
    }
}
