//! The files that training and benchmarks read and write.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Cursor, Read},
    path::Path,
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    archive::{self, Unpacker},
    chess::pgn::{PgnGame, Stream},
};

/// Opens a file that is plain or compressed, whatever its name. A zip's files of games are read into memory and joined.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    let open = || -> Result<Box<dyn Read + Send>> {
        let mut file = BufReader::new(File::open(path)?);
        if !archive::is_zip(file.fill_buf()?) {
            return Ok(archive::decompressing(file)?);
        }
        let files = Unpacker::local().unpack_one(fs::read(path)?)?;
        Ok(Box::new(Cursor::new(files.into_iter().map(|file| file.text + "\n\n").collect::<String>())))
    };
    open().with_context(|| format!("cannot read {}", path.display()))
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

/// What an earlier run wrote to `path`, or else what `work` gives, written there.
pub fn cached<T: Serialize + DeserializeOwned>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    if path.exists() {
        return Ok(serde_json::from_slice(&fs::read(path)?)?);
    }
    let value = work()?;
    write(path, serde_json::to_vec(&value)?)?;
    Ok(value)
}

/// A file's name without its folder and extensions.
pub fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into_owned()
}
