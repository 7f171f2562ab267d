//! How a set of shards was made. Each recipe has a folder of its own, so a changed setting never reuses old labels.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Serialize;

use super::shard::Shard;
use crate::{digest::fingerprint, lab::files};

/// Raise it with any change to the samples' bytes, or to which positions are labelled.
const VERSION: u32 = 4;
const MANIFEST: &str = "manifest.json";
/// With a file's length, this much of its start tells it from another. A monthly dump is too long to hash whole.
const FINGERPRINTED_BYTES: u64 = 1 << 20;

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Source {
    File { name: String, bytes: u64, start_fingerprint: String },
    SelfPlay,
    Endgames,
}

impl Source {
    pub fn file(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (bytes, mut start) = (file.metadata()?.len(), Vec::new());
        file.take(FINGERPRINTED_BYTES).read_to_end(&mut start)?;
        Ok(Self::File { name: files::stem(path), bytes, start_fingerprint: fingerprint(&start) })
    }

    fn name(&self) -> &str {
        match self {
            Self::File { name, .. } => name,
            Self::SelfPlay => "self-play",
            Self::Endgames => "endgames",
        }
    }
}

/// All that decides an engine's labels.
#[derive(Clone, Serialize)]
pub struct EngineLabels {
    pub engine: String,
    pub options: Vec<(String, String)>,
    pub depth: u32,
    pub lines: u32,
    pub share: f64,
    pub bias: i32,
    /// Puts the engine's centipawns on the scale of the `[%eval]` labels.
    pub scale: f64,
}

#[derive(Serialize)]
struct Manifest<'a> {
    version: u32,
    source: &'a Source,
    /// Without one, the labels are the games' `[%eval]` comments.
    labeller: Option<&'a EngineLabels>,
}

/// Makes the recipe's folder, with its manifest.
pub fn folder(parent: &Path, source: &Source, labeller: Option<&EngineLabels>) -> Result<PathBuf> {
    let manifest = serde_json::to_string_pretty(&Manifest { version: VERSION, source, labeller })?;
    let labels = if labeller.is_some() { "engine" } else { "evals" };
    let folder = parent.join(format!("{}-{labels}-{}", source.name(), fingerprint(manifest.as_bytes())));
    files::write(&folder.join(MANIFEST), manifest)?;
    Ok(folder)
}

/// The shards of every recipe of this version.
pub fn all_shards(parent: &Path) -> Result<Vec<Shard>> {
    let mut shards = Vec::new();
    for entry in fs::read_dir(parent).with_context(|| format!("cannot read {}", parent.display()))? {
        let folder = entry?.path();
        let Ok(manifest) = fs::read(folder.join(MANIFEST)) else { continue };
        if serde_json::from_slice::<serde_json::Value>(&manifest)?["version"] == VERSION {
            let found = Shard::all_in(&folder)?;
            let positions: usize = found.iter().map(|shard| shard.positions).sum();
            eprintln!("{}: {positions} positions", folder.display());
            shards.extend(found);
        }
    }
    Ok(shards)
}
