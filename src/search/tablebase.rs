//! Syzygy endgame tables, at the root and in the search.

use std::{
    collections::BTreeSet,
    env, fs, io,
    path::{Path, PathBuf},
};

use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{Tablebase, Wdl};

use super::{Past, node::Node, value::TABLE_WIN, worker::Worker};
use crate::{digest::fingerprint, eval::Evaluator};

/// While a win has this many plies in hand before the fifty-move draw, the search may choose freely among wins.
const COMFORTABLE_PLIES: i32 = 40;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// Names the set of files, for cache keys.
    pub fingerprint: String,
}

/// What the tables say of one root move.
#[derive(Clone, Copy)]
pub(super) struct RootVerdict {
    /// Higher is better.
    pub class: i32,
    pub score: i32,
}

fn split_folders(list: &Path) -> Vec<PathBuf> {
    // A folder's own name may hold a separator.
    if list.is_dir() {
        return vec![list.to_owned()];
    }
    let list = list.to_string_lossy();
    list.split(',')
        .map(str::trim)
        .flat_map(env::split_paths)
        .filter(|folder| !folder.as_os_str().is_empty())
        .collect()
}

/// Each ending has a file of results and a file of distances.
fn missing_halves(names: &BTreeSet<String>) -> Vec<String> {
    let other_half = |name: &String| match name.rsplit_once('.')? {
        (ending, "rtbw") => Some(format!("{ending}.rtbz")),
        (ending, "rtbz") => Some(format!("{ending}.rtbw")),
        _ => None,
    };
    names.iter().filter_map(other_half).filter(|other| !names.contains(other)).collect()
}

impl Tablebases {
    /// `list` is one folder, or several that are separated by commas or as in `PATH`.
    pub fn open(list: &Path) -> io::Result<Self> {
        let (mut tables, mut names) = (Tablebase::new(), BTreeSet::new());
        let folders = split_folders(list);
        if folders.is_empty() {
            return Err(io::Error::other("it names no folder"));
        }
        for folder in &folders {
            let mut add = || {
                if tables.add_directory(folder)? == 0 {
                    return Err(io::Error::other("it holds no .rtbw or .rtbz files"));
                }
                for entry in fs::read_dir(folder)? {
                    names.insert(entry?.file_name().to_string_lossy().into_owned());
                }
                Ok(())
            };
            add().map_err(|error| match folders.len() {
                1 => error,
                _ => io::Error::new(error.kind(), format!("{}: {error}", folder.display())),
            })?;
        }
        names.retain(|name| name.contains(".rtb"));
        if let missing @ [first, ..] = &missing_halves(&names)[..] {
            tracing::warn!(
                "the Syzygy folders lack {} of their files, such as {first}: an ending is played from its tables only with both \
                 its .rtbw and its .rtbz file",
                missing.len()
            );
        }
        Ok(Self { tables, fingerprint: fingerprint(Vec::from_iter(names).join("/").as_bytes()) })
    }

    pub(super) fn covers(&self, position: &Chess) -> bool {
        position.board().occupied().count() <= self.tables.max_pieces() && position.castles().is_empty()
    }

    /// A verdict on each move, unless a table is missing.
    pub(super) fn judge(&self, position: &Chess, moves: &[Move], past: &Past) -> Option<Vec<RootVerdict>> {
        if !self.covers(position) {
            return None;
        }
        let root = Node::root(position, past.clock);
        moves.iter().map(|&m| self.judge_move(&root.after(m), past)).collect()
    }

    fn judge_move(&self, after: &Node, past: &Past) -> Option<RootVerdict> {
        if after.chess.is_checkmate() {
            return Some(RootVerdict { class: 1_000, score: TABLE_WIN });
        }
        // Plies to the next capture or pawn move, positive if the mover wins.
        let distance = -self.tables.probe_dtz(&after.chess).ok()?.ignore_rounding().0;
        let spare = 100 - after.clock as i32 - distance.abs();
        if distance == 0 || spare < 0 || past.repeated.contains(&after.hash) {
            return Some(RootVerdict { class: 0, score: 0 });
        }
        let progress = if after.clock == 0 { 0 } else { distance.abs() };
        let class = match distance {
            ..0 => progress - 1_000,
            _ if past.repeated.is_empty() && (after.clock == 0 || spare >= COMFORTABLE_PLIES) => 1_000,
            _ => 900 - progress,
        };
        Some(RootVerdict { class, score: distance.signum() * (TABLE_WIN - 1) })
    }
}

impl<E: Evaluator> Worker<'_, E> {
    /// The tables' result just after a capture or a pawn move, where it ends the search of this node.
    #[inline]
    pub fn probe_tablebases(&mut self, node: &Node, ply: usize, alpha: i32, beta: i32) -> Option<i32> {
        let applies = self.probes_tablebases && node.clock == 0;
        let tables = self.shared.task.tablebases.filter(|tables| applies && tables.covers(&node.chess))?;
        let result = tables.tables.probe_wdl_after_zeroing(&node.chess).ok()?;
        self.used_tablebases = true;
        let win = TABLE_WIN - ply as i32;
        match result {
            // Once the window asks for a mate, only a search can answer.
            Wdl::Win => Some(win).filter(|_| alpha < TABLE_WIN),
            Wdl::Loss => Some(-win).filter(|_| beta > -TABLE_WIN && !node.chess.is_checkmate()),
            _ => Some(0),
        }
    }
}
