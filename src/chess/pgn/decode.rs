//! From bytes in an unknown encoding to text.

use std::borrow::Cow;

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_8};

/// The detector is slow, and learns nothing from plain ASCII, so it sees only this much of the other lines.
const SAMPLE_BYTES: usize = 100_000;

/// Reads a whole file in one encoding: the one that its byte-order mark names, or UTF-8, or the likeliest code page.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => guess_code_page(bytes),
    };
    encoding.decode_with_bom_removal(bytes).0
}

fn guess_code_page(bytes: &[u8]) -> &'static Encoding {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
    let sample: Vec<u8> =
        lines.filter(|line| !line.is_ascii()).flatten().copied().take(SAMPLE_BYTES).collect();
    let mut detector = EncodingDetector::new();
    detector.feed(&sample, sample.len() < SAMPLE_BYTES);
    detector.guess(None, false)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::decode;

    #[test]
    fn names_keep_their_letters_in_each_code_page() {
        for (encoding, white, black) in [
            (WINDOWS_1252, "Hübner, Robert", "Müller, Jörg"),
            (WINDOWS_1252, "Núñez, José", "Peña, María"),
            (WINDOWS_1252, "Sørensen, Bjørn", "Hansen, Kåre"),
            (WINDOWS_1250, "Dvořák, Jiří", "Šťastný, Tomáš"),
            (WINDOWS_1250, "Wojtaszek, Radosław", "Soćko, Bartłomiej"),
            (WINDOWS_1251, "Таль, Михаил", "Ботвинник, Михаил"),
        ] {
            let text = format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 e5 *\n");
            assert_eq!(decode(&encoding.encode(&text).0), text);
        }
    }

    #[test]
    fn a_byte_order_mark_decides() {
        assert_eq!(decode(b"\xfe\xff\x00e\x004"), "e4");
        assert_eq!(decode(b"\xef\xbb\xbf\xc3\xa9 \xff"), "é \u{fffd}");
    }
}
