use std::{cell::Cell, io::Write};

use niffler::{Format, Level};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::*;

const GAME: &[u8] = b"[White \"Ann\"]\n\n1. e4 e5 *\n";

fn compressed(format: Format, bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    niffler::get_writer(Box::new(&mut packed), format, Level::One).unwrap().write_all(bytes).unwrap();
    packed
}

fn zipped(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    zipped(CompressionMethod::Deflated, files)
}

/// The same bytes in every format. The compressed ones are in two parts, as parallel compressors write them.
fn every_format(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let in_parts = |format| [compressed(format, first), compressed(format, second)].concat();
    let parallel_zstd = [&b"\x50\x2a\x4d\x18\x04\0\0\0size"[..], &in_parts(Format::Zstd)].concat();
    let methods = [CompressionMethod::Deflated, CompressionMethod::Bzip2, CompressionMethod::Zstd];
    let zips = methods.map(|method| zipped(method, &[("a.pgn", bytes)]));
    [Format::Gzip, Format::Bzip, Format::Zstd]
        .map(in_parts)
        .into_iter()
        .chain([parallel_zstd])
        .chain(zips)
        .collect()
}

/// Each file's name, and whether its text was kept.
fn listing(files: Result<Vec<GameFile>>) -> Vec<(String, bool)> {
    files.unwrap().into_iter().map(|file| (file.name.unwrap(), !file.text.is_empty())).collect()
}

#[test]
fn every_format_gives_the_whole_text() {
    for packed in every_format(GAME) {
        let files = Unpacker::new(GAME.len(), 1).unpack_one(packed).unwrap();
        assert_eq!(files.iter().map(|file| file.text.as_bytes()).collect::<Vec<_>>(), [GAME]);
    }
    for plain in ["", "e4", "BZ Liga\n\n1. e4"] {
        assert_eq!(Unpacker::local().unpack_one(plain).unwrap()[0].text, plain);
    }
}

#[test]
fn an_archive_that_is_cut_off_is_refused_and_never_read_in_part() {
    for packed in every_format(&GAME.repeat(100)) {
        let error = Unpacker::local().unpack_one(&packed[..packed.len() - 6]).unwrap_err();
        assert!(error.to_string().starts_with("the archive cannot be unpacked: "), "{error}");
    }
}

#[test]
fn unpacking_ends_at_the_limit_at_the_quota_and_when_told_to() {
    const LIMIT: usize = 200_000;
    for packed in every_format(&vec![b' '; 10 * LIMIT]) {
        let most_reserved = Cell::new(0);
        let unpacker = Unpacker::new(LIMIT, 1).with_quota(|bytes| most_reserved.replace(bytes) <= bytes);
        assert_eq!(unpacker.unpack_one(&packed), Err(UnpackError::TooLarge(LIMIT)));
        assert!((LIMIT - CHUNK_BYTES as usize..=LIMIT).contains(&most_reserved.get()));

        let unpacker = Unpacker::local().with_quota(|bytes| bytes < LIMIT);
        assert_eq!(unpacker.unpack_one(&packed), Err(UnpackError::NoMemory));
        assert_eq!(Unpacker::local().paced(&|| true).unpack_one(&packed), Err(UnpackError::Stopped));
    }
}

#[test]
fn the_limits_hold_for_all_files_together() {
    let files = || vec![("a".to_owned(), GAME.to_vec()), ("b".to_owned(), zip(&[("c", GAME), ("d", GAME)]))];
    let bytes = 3 * GAME.len();
    assert_eq!(listing(Unpacker::new(bytes, 3).unpack(files())).len(), 3);
    assert_eq!(Unpacker::new(bytes - 1, 3).unpack(files()), Err(UnpackError::TooLarge(bytes - 1)));
    assert_eq!(Unpacker::new(bytes, 2).unpack(files()), Err(UnpackError::TooManyFiles(2)));
}

#[test]
fn a_zip_gives_its_games_names_its_other_files_and_drops_its_metadata() {
    let archive = zip(&[
        ("club/", b""),
        ("club/ROUND1.PGN", GAME),
        ("club/._ROUND1.PGN", b"\0\x05\x16\x07"),
        ("__MACOSX/club/x.pgn", b"\0\x05\x16\x07"),
        ("club/.DS_Store", b"\0\0\0\x01Bud1"),
        ("club\\Thumbs.db", b"\xd0\xcf"),
        ("./games.txt", b"Our games\n\n[White \"Ann\"] 1. e5 *"),
        ("moves 2025.03.08", b"1. d4 d5"),
        ("README.txt", b"Most of these games began 1. e4 e5"),
        ("LICENSE", b"[see \"the site\" for more]"),
        ("manifest.json", br#"{"version": 1}"#),
        ("march.json", br#"{"games": [{"pgn": "1. e4"}]}"#),
        ("notes.docx", &zip(&[("a.pgn", GAME)])),
        ("week.zip", &zip(&[("a.pgn.gz", &compressed(Format::Gzip, GAME))])),
    ]);
    let expected = [
        ("club/ROUND1.PGN", true),
        ("./games.txt", true),
        ("moves 2025.03.08", true),
        ("README.txt", false),
        ("LICENSE", false),
        ("manifest.json", false),
        ("march.json", true),
        ("notes.docx", false),
        ("week.zip/a.pgn.gz", true),
    ];
    assert_eq!(
        listing(Unpacker::local().unpack_one(archive)),
        expected.map(|(name, kept)| (name.into(), kept))
    );
}

#[test]
fn what_cannot_be_read_says_why() {
    let refusal = |bytes: &[u8]| Unpacker::local().unpack_one(bytes).unwrap_err().to_string();
    let nested = (0..=MAX_DEPTH).fold(GAME.to_vec(), |inner, _| zip(&[("a.zip", &inner)]));
    assert!(refusal(&nested).contains("nested deeper than the limit of 3"));
    assert!(refusal(b"\xfd7zXZ\0\0\x04").contains("only zip, gzip, zstd and bzip2"));
    assert!(refusal(b"7z\xbc\xaf\x27\x1c\0\x04").contains("neither text nor"));

    let stored = zipped(CompressionMethod::Stored, &[("a.pgn", GAME)]);
    let position = |part: &[u8]| stored.windows(part.len()).position(|window| window == part).unwrap();
    let changed = |at: usize, byte: u8| [&stored[..at], &[byte], &stored[at + 1..]].concat();
    let (flags, packed_size) = (position(b"PK\x01\x02") + 8, position(b"PK\x01\x02") + 21);
    assert!(refusal(&changed(position(b"e4"), b'd')).starts_with("a.pgn cannot be unpacked: "));
    assert_eq!(refusal(&changed(flags, 1)), "a.pgn cannot be unpacked: it needs a password");
    assert_eq!(refusal(&changed(packed_size, 1)), "the archive cannot be unpacked: its files overlap");
}

#[test]
fn a_name_is_one_short_line() {
    let name = format!("{}\n/a.pgn", "é".repeat(500));
    let (shown, _) = listing(Unpacker::local().unpack_one(zip(&[(&name, GAME)]))).remove(0);
    assert!(
        shown.starts_with("…é") && shown.ends_with("é /a.pgn") && shown.chars().count() == 201,
        "{shown}"
    );
}
