//! The files that training and benchmarks read and write.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result};

use crate::chess::pgn::{PgnGame, Stream};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// Lichess's dumps come from a parallel compressor, which starts with a skippable frame.
const ZSTD_SKIPPABLE_TAIL: [u8; 3] = [0x2a, 0x4d, 0x18];

/// Opens a file that is plain or compressed with zstd, whatever its name.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut file = BufReader::new(File::open(path).with_context(cannot_read)?);
    let head = file.fill_buf().with_context(cannot_read)?;
    if head.starts_with(&ZSTD_MAGIC) || head.get(1..4) == Some(&ZSTD_SKIPPABLE_TAIL) {
        Ok(Box::new(zstd::Decoder::with_buffer(file)?))
    } else {
        Ok(Box::new(file))
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// Streams a PGN file. A game that cannot be read is logged and passed over.
pub fn games(path: &Path) -> Result<impl Iterator<Item = Result<PgnGame>> + Send + use<>> {
    let name = path.display().to_string();
    Ok(Stream::new(open(path)?).filter_map(move |item| match item {
        Ok(game) => game.inspect_err(|error| tracing::warn!("{name}: skipped {error}")).ok().map(Ok),
        Err(error) => Some(Err(error).with_context(|| format!("cannot read {name}"))),
    }))
}

/// Writes a file whole or not at all, so that an interrupted job can resume from what it finds.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let partial = path.with_added_extension("partial");
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&partial, bytes))
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A file's name without its folder and extensions.
pub fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}
