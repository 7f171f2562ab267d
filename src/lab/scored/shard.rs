//! The samples of a few thousand games, as two zstd files: one to train on and one to validate on.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::Sample;
use crate::lab::files;

const TRAINING: &str = "train";
const VALIDATION: &str = "valid";
const LEVEL: i32 = 1;
/// The longest header of a zstd frame.
const HEADER_BYTES: u64 = 18;

/// Shards sort by their file's name, which starts with their number, and so take each source in turn.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    name: String,
    folder: PathBuf,
    /// Those to train on.
    pub positions: usize,
}

impl Shard {
    /// The last shard of a source holds fewer games than the same one of a longer run, so the name tells both.
    pub fn name(number: usize, games: usize) -> String {
        format!("{number:06}-{games}")
    }

    /// `None` unless it has been written whole.
    pub fn open(folder: &Path, name: &str) -> Result<Option<Self>> {
        let mut shard = Self { name: name.to_owned(), folder: folder.to_owned(), positions: 0 };
        let path = shard.path(TRAINING);
        if !path.exists() {
            return Ok(None);
        }
        let mut header = Vec::new();
        File::open(&path)?.take(HEADER_BYTES).read_to_end(&mut header)?;
        let bytes = zstd::zstd_safe::get_frame_content_size(&header).ok().flatten();
        shard.positions = bytes.with_context(|| damaged(&path))? as usize / Sample::BYTES;
        Ok(Some(shard))
    }

    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut shards = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == TRAINING) {
                shards.extend(Self::open(folder, &files::stem(&path))?);
            }
        }
        Ok(shards)
    }

    pub fn write(folder: &Path, name: &str, training: &[Sample], validation: &[Sample]) -> Result<Self> {
        let shard = Self { name: name.to_owned(), folder: folder.to_owned(), positions: training.len() };
        let mut compressor = zstd::bulk::Compressor::new(LEVEL)?;
        compressor.include_checksum(true)?;
        // The training part comes last, since it is what marks the shard as whole.
        for (part, samples) in [(VALIDATION, validation), (TRAINING, training)] {
            let bytes: Vec<u8> = samples.iter().flat_map(|sample| sample.0).collect();
            files::write(&shard.path(part), compressor.compress(&bytes)?)?;
        }
        Ok(shard)
    }

    /// Its recipe and its name.
    pub fn identity(&self) -> String {
        format!("{}/{} ", files::stem(&self.folder), self.name)
    }

    pub fn training(&self) -> Result<Vec<Sample>> {
        self.read(TRAINING)
    }

    pub fn validation(&self) -> Result<Vec<Sample>> {
        self.read(VALIDATION)
    }

    fn read(&self, part: &str) -> Result<Vec<Sample>> {
        let path = self.path(part);
        let bytes = files::read(&path).with_context(|| damaged(&path))?;
        Ok(bytes.as_chunks().0.iter().copied().map(Sample).collect())
    }

    fn path(&self, part: &str) -> PathBuf {
        self.folder.join(&self.name).with_added_extension(part)
    }
}

fn damaged(path: &Path) -> String {
    format!("{} is damaged; delete it to have it made again", path.display())
}
