//! The search without endgame tables, judged by them.

use std::{collections::BTreeSet, fs, path::PathBuf};

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shakmaty::{Board, CastlingMode, Chess, Color, Position, Role, Setup, Square};
use shakmaty_syzygy::{AmbiguousWdl, Tablebase};

use super::percent;
use crate::{
    chess::{Game, fen},
    engines::{DEFAULT_MODEL, ModelOptions, Registry},
    lab::files,
    search::{Limits, Memory, Task, Unmonitored},
};

/// From this score a position is called won.
const WON_CP: i32 = 200;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A folder of Syzygy tables
    tables: PathBuf,
    /// Random positions for each table
    #[arg(long, default_value_t = 100, value_parser = crate::positive)]
    count: usize,
    #[arg(long, default_value_t = 30_000)]
    nodes: u64,
    /// Plies already played without a capture or a pawn move
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..100))]
    clock: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    models: ModelOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let cannot_read = || format!("cannot read {}", options.tables.display());
    let mut tables = Tablebase::<Chess>::new();
    tables.add_directory(&options.tables).with_context(cannot_read)?;
    let paths = fs::read_dir(&options.tables)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let is_table = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "rtbw");
    let names: BTreeSet<_> = paths.iter().filter(is_table).map(|path| files::stem(path)).collect();
    let searcher = Registry::open(&options.models)?.searcher(DEFAULT_MODEL)?.1;
    let result = |position: &Chess| {
        anyhow::Ok(match tables.probe_wdl(position)? {
            // A result that depends on how the tables round a distance counts as decisive.
            AmbiguousWdl::Win | AmbiguousWdl::MaybeWin => 1,
            AmbiguousWdl::Loss | AmbiguousWdl::MaybeLoss => -1,
            _ => 0,
        })
    };

    let (mut rng, mut memory) = (ChaCha8Rng::seed_from_u64(options.seed), Memory::default());
    let (mut false_wins, mut missed_wins, mut spoiled) = (0, 0, 0);
    for name in &names {
        for position in std::iter::repeat_with(|| random_position(name, options.clock, &mut rng))
            .flatten()
            .take(options.count)
        {
            memory.reset(Memory::bytes_for(options.nodes));
            let game = Game::new(position.clone());
            let report =
                searcher.search(&Task::new(&game, Limits::nodes(options.nodes)), &mut memory, &Unmonitored);
            let (truth, cp) = (result(&position)?, report.best().score.capped_cp());
            let (called, kept) =
                ((cp / WON_CP).signum(), -result(game.after(report.best().moves[0]).position())?);
            false_wins += usize::from(called != 0 && called != truth);
            missed_wins += usize::from(called == 0 && truth != 0);
            spoiled += usize::from(kept != truth);
            if called != truth || kept != truth {
                eprintln!(
                    "{name} {}: result {truth}, score {cp}, result after our move {kept}",
                    fen::write(&position)
                );
            }
        }
    }
    let total = names.len() * options.count;
    let [false_wins, missed_wins, spoiled] =
        [false_wins, missed_wins, spoiled].map(|count| percent(count, total));
    println!(
        "{total} positions: {false_wins:.2}% wrongly called won, {missed_wins:.2}% won but not called so, {spoiled:.2}% spoiled by the move"
    );
    Ok(())
}

/// The pieces of a table such as `KRvKP` on random squares, if that is legal and leaves a move.
fn random_position(table: &str, halfmoves: u32, rng: &mut impl Rng) -> Option<Chess> {
    let mut board = Board::empty();
    for (letters, color) in table.split('v').zip([Color::White, Color::Black]) {
        for role in letters.chars().filter_map(Role::from_char) {
            let square = Some(Square::new(rng.random_range(0..64)))
                .filter(|&square| !board.occupied().contains(square))?;
            board.set_piece_at(square, role.of(color));
        }
    }
    let setup = Setup { board, turn: Color::from_white(rng.random()), halfmoves, ..Setup::empty() };
    setup.position::<Chess>(CastlingMode::Standard).ok().filter(|position| !position.legal_moves().is_empty())
}
