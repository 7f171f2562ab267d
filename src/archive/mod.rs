//! Files of games as they are downloaded: plain, zipped, or compressed with gzip, zstd or bzip2.
//!
//! A format is known by a file's first bytes, whatever its name. Unpacked bytes are counted as they come, so a
//! small archive cannot take more memory than a plain file may.

mod entries;
#[cfg(test)]
mod tests;

use std::{
    fmt::Display,
    io::{self, BufRead, Cursor, Read},
};

use entries::Entry;
use thiserror::Error;
use zip::ZipArchive;

use crate::chess::{
    import::{GameFile, Import},
    pgn::{self, Limits, ShouldStop},
};

const FORMATS: &str = "only zip, gzip, zstd and bzip2 are read";
const CHUNK_BYTES: u64 = 64 << 10;
/// Enough for a zip of zips of compressed files.
const MAX_DEPTH: usize = 3;
const MIN_ENTRY_LIMIT: usize = 1_000;
const MAX_NAME_CHARS: usize = 200;

#[derive(Debug, PartialEq, Error)]
pub enum UnpackError {
    #[error("once unpacked, the input is larger than the limit of {0} bytes")]
    TooLarge(usize),
    #[error("an upload may hold at most {0} files")]
    TooManyFiles(usize),
    #[error("{} cannot be unpacked: {cause}", file.as_deref().unwrap_or("the archive"))]
    Unreadable { file: Option<String>, cause: String },
    #[error(
        "the file is neither text nor a zip, gzip, zstd or bzip2 archive; export the games as PGN, in UTF-8"
    )]
    NotText,
    #[error("too many large requests are in progress; try again shortly")]
    NoMemory,
    #[error("the unpacking was stopped")]
    Stopped,
}

type Result<T> = std::result::Result<T, UnpackError>;

fn unreadable(file: Option<&str>, cause: impl Display) -> UnpackError {
    UnpackError::Unreadable { file: file.map(str::to_owned), cause: cause.to_string() }
}

pub fn is_zip(head: &[u8]) -> bool {
    // The second is an archive with no files.
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// Lichess's dumps come from a parallel zstd compressor. They start with a skippable frame, which niffler does not know.
fn is_parallel_zstd(head: &[u8]) -> bool {
    matches!(head, [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

/// Undoes gzip, zstd or bzip2 as the stream is read, for files of any size. Other bytes pass as they are.
pub fn decompressing(mut source: impl BufRead + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    Ok(match source.fill_buf()? {
        head if is_parallel_zstd(head) => Box::new(zstd::Decoder::with_buffer(source)?),
        head if is_compressed(head) => {
            niffler::send::get_reader(Box::new(source)).map_err(|_| io::Error::other(FORMATS))?.0
        }
        _ => Box::new(source),
    })
}

/// Reads the files of one upload, and counts all their bytes against one limit.
pub struct Unpacker<'a> {
    max_bytes: usize,
    max_files: usize,
    /// Asked before the unpacked bytes grow to so many.
    reserve: Box<dyn FnMut(usize) -> bool + 'a>,
    should_stop: ShouldStop<'a>,
    bytes: usize,
    files: Vec<GameFile>,
}

impl<'a> Unpacker<'a> {
    pub fn new(max_bytes: usize, max_files: usize) -> Self {
        let reserve = Box::new(|_| true);
        Self { max_bytes, max_files, reserve, should_stop: &|| false, bytes: 0, files: Vec::new() }
    }

    /// For a user's own files, on their own machine. The limit keeps a month of Lichess from filling its memory.
    pub fn local() -> Self {
        Self::new(1 << 30, usize::MAX)
    }

    pub fn with_quota(self, reserve: impl FnMut(usize) -> bool + 'a) -> Self {
        Self { reserve: Box::new(reserve), ..self }
    }

    pub fn paced(self, should_stop: ShouldStop<'a>) -> Self {
        Self { should_stop, ..self }
    }

    /// The texts in some named files. A file that is alone needs no name in messages, so it loses it.
    pub fn unpack(mut self, files: Vec<(String, impl AsRef<[u8]>)>) -> Result<Vec<GameFile>> {
        let are_several = files.len() > 1;
        for (name, bytes) in files {
            self.count(if is_packed(bytes.as_ref()) { 0 } else { bytes.as_ref().len() })?;
            self.add(are_several.then(|| printable(&name)), bytes.as_ref(), Entry::Games, 0)?;
        }
        Ok(self.files)
    }

    /// The texts in one file.
    pub fn unpack_one(self, bytes: impl AsRef<[u8]>) -> Result<Vec<GameFile>> {
        self.unpack(vec![(String::new(), bytes)])
    }

    /// Undoes gzip, zstd or bzip2. Other bytes come back as they are.
    pub fn decompress(mut self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.decompressed(None, &bytes)?.unwrap_or(bytes))
    }

    fn decompressed(&mut self, name: Option<&str>, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
        if !is_compressed(bytes) {
            return Ok(None);
        }
        let source = io::BufReader::new(Paced { source: bytes, should_stop: self.should_stop });
        let reader: Box<dyn Read> = if is_parallel_zstd(bytes) {
            Box::new(zstd::Decoder::with_buffer(source).map_err(|error| unreadable(name, error))?)
        } else {
            niffler::get_reader(Box::new(source)).map_err(|_| unreadable(name, FORMATS))?.0
        };
        self.read(name, reader).map(Some)
    }

    /// `depth` is the number of archives around the file, whose bytes have been counted.
    fn add(&mut self, name: Option<String>, bytes: &[u8], entry: Entry, depth: usize) -> Result<()> {
        if depth == MAX_DEPTH && is_packed(bytes) {
            let cause = format!("archives are nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(unreadable(name.as_deref(), cause));
        }
        if is_zip(bytes) {
            return self.add_zip(name.as_deref(), bytes, depth + 1);
        }
        if let Some(inner) = self.decompressed(name.as_deref(), bytes)? {
            return self.add(name, &inner, entry, depth + 1);
        }
        let text = pgn::decode(bytes);
        let import = Import { should_stop: self.should_stop, ..Import::new(Limits::default()) };
        let is_in_doubt = entry != Entry::Games || text.contains('\0');
        match (is_in_doubt && !import.is_file_of_games(&text), name) {
            (true, None) => Err(UnpackError::NotText),
            (true, name) => self.push(GameFile { name, text: String::new() }),
            (false, name) => self.push(GameFile { name, text: text.into_owned() }),
        }
    }

    fn add_zip(&mut self, archive_name: Option<&str>, bytes: &[u8], depth: usize) -> Result<()> {
        let damaged = |error| unreadable(archive_name, error);
        let source = Paced { source: Cursor::new(bytes), should_stop: self.should_stop };
        // Opening it loads the whole directory, in which folders and hidden files take memory too.
        let entries = bytes.windows(4).filter(|start| start == b"PK\x01\x02").count();
        if entries > self.max_files.saturating_mul(4).max(MIN_ENTRY_LIMIT) {
            return Err(UnpackError::TooManyFiles(self.max_files));
        }
        let mut archive = ZipArchive::new(source).map_err(damaged)?;
        if archive.has_duplicate_names() {
            return Err(unreadable(archive_name, "several of its files have the same name"));
        }
        let mut packed_bytes = 0_u64;
        for index in 0..archive.len() {
            let listing = archive.by_index_data(index).map_err(damaged)?;
            let path = listing.name().map_err(damaged)?.replace('\\', "/");
            let entry = Entry::at(&path);
            let name = printable(&archive_name.map_or(path.clone(), |archive| format!("{archive}/{path}")));
            // Entries that share their bytes would make the work grow faster than the archive.
            packed_bytes = packed_bytes.saturating_add(listing.compressed_size());
            if packed_bytes > bytes.len() as u64 {
                return Err(unreadable(archive_name, "its files overlap"));
            }
            match entry {
                Entry::Metadata => {}
                _ if listing.is_symlink() => self.push(GameFile { name: Some(name), text: String::new() })?,
                Entry::Other => self.push(GameFile { name: Some(name), text: String::new() })?,
                _ if listing.encrypted() => return Err(unreadable(Some(&name), "it needs a password")),
                _ => {
                    let file = archive.by_index(index).map_err(|error| unreadable(Some(&name), error))?;
                    let content = self.read(Some(&name), file)?;
                    self.add(Some(name), &content, entry, depth)?;
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, name: Option<&str>, mut reader: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            let read = reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes);
            self.count(*read.as_ref().unwrap_or(&0))?;
            if read.map_err(|error| unreadable(name, error))? == 0 {
                return Ok(bytes);
            }
        }
    }

    fn count(&mut self, more: usize) -> Result<()> {
        self.bytes += more;
        if (self.should_stop)() {
            Err(UnpackError::Stopped)
        } else if self.bytes > self.max_bytes {
            Err(UnpackError::TooLarge(self.max_bytes))
        } else if !(self.reserve)(self.bytes) {
            Err(UnpackError::NoMemory)
        } else {
            Ok(())
        }
    }

    fn push(&mut self, file: GameFile) -> Result<()> {
        if self.files.len() == self.max_files {
            return Err(UnpackError::TooManyFiles(self.max_files));
        }
        self.files.push(file);
        Ok(())
    }
}

fn is_compressed(bytes: &[u8]) -> bool {
    match niffler::sniff(Box::new(bytes)).map(|(_, format)| format) {
        // niffler goes by two letters, with which a title can start too.
        Ok(niffler::Format::Bzip) => bytes.starts_with(b"BZh"),
        Ok(niffler::Format::No) | Err(_) => is_parallel_zstd(bytes),
        Ok(_) => true,
    }
}

pub fn is_packed(bytes: &[u8]) -> bool {
    is_zip(bytes) || is_compressed(bytes)
}

/// A name that is fit for a message. Of a long path, the end says most.
fn printable(name: &str) -> String {
    let start = name.char_indices().rev().nth(MAX_NAME_CHARS - 1).map_or(0, |(index, _)| index);
    format!("{}{}", if start > 0 { "…" } else { "" }, name[start..].replace(char::is_control, " "))
}

/// Asks whether to stop before each read, since a decoder can consume much input and give no output.
struct Paced<'a, R> {
    source: R,
    should_stop: ShouldStop<'a>,
}

impl<R: Read> Read for Paced<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.should_stop)() {
            Err(io::Error::other(UnpackError::Stopped))
        } else {
            self.source.read(buffer)
        }
    }
}

impl<R: io::Seek> io::Seek for Paced<'_, R> {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.source.seek(position)
    }
}
