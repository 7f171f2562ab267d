//! Reads files of any size, a few hundred games at a time.

use std::{
    io::{self, Read},
    vec,
};

use super::{Limits, PgnError, PgnGame, Reader, decode, token};

const CHUNK_BYTES: u64 = 1 << 18;

pub struct Stream<R> {
    source: R,
    unread: Vec<u8>,
    ready: vec::IntoIter<Result<PgnGame, PgnError>>,
    line: usize,
    games_read: usize,
    at_end: bool,
}

impl<R: Read> Stream<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            unread: Vec::new(),
            ready: vec::IntoIter::default(),
            line: 1,
            games_read: 0,
            at_end: false,
        }
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let searched = self.unread.len();
        self.at_end = self.source.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.unread)? == 0;
        let cut = if self.at_end { Some(self.unread.len()) } else { last_game_start(&self.unread, searched) };
        let Some(cut) = cut else { return Ok(()) };
        let text = decode(&self.unread[..cut]);
        let games: Vec<_> = Reader::resume(&text, Limits::WIDEST, self.line, self.games_read).collect();
        self.line += token::count_lines(&text);
        self.games_read += games.len();
        self.ready = games.into_iter();
        self.unread.drain(..cut);
        Ok(())
    }
}

/// The last tag, from `from` on, that starts a line after a result. UTF-16 has none, and is read whole.
fn last_game_start(bytes: &[u8], from: usize) -> Option<usize> {
    (from.max(1)..bytes.len().saturating_sub(1)).rev().find(|&index| {
        bytes[index] == b'['
            && bytes[index + 1].is_ascii_uppercase()
            && matches!(bytes[index - 1], b'\n' | b'\r')
            && [&b"1-0"[..], b"0-1", b"1/2", b"*"]
                .iter()
                .any(|result| bytes[..index].trim_ascii_end().ends_with(result))
    })
}

impl<R: Read> Iterator for Stream<R> {
    type Item = io::Result<Result<PgnGame, PgnError>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(game) = self.ready.next() {
                return Some(Ok(game));
            }
            if self.at_end {
                return None;
            }
            if let Err(error) = self.read_chunk() {
                self.at_end = true;
                return Some(Err(error));
            }
        }
    }
}
