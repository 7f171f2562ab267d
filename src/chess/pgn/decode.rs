//! From bytes in an unknown encoding to text.

use std::borrow::Cow;

use chardetng::EncodingDetector;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1252};

/// Reads UTF-8, UTF-16 with or without its mark, or a legacy code page.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(encoding) = utf16_kind(bytes) {
        return encoding.decode_with_bom_removal(bytes).0;
    }
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    // Collections are joined from files in different encodings, so each line is judged alone.
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r');
    let legacy = guess_code_page(lines().filter(|line| str::from_utf8(line).is_err()));
    let decode_line = |line| {
        str::from_utf8(line).map_or_else(|_| legacy.decode_without_bom_handling(line).0, Cow::Borrowed)
    };
    Cow::Owned(lines().map(decode_line).collect())
}

fn utf16_kind(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(400)];
    let mostly_zero =
        |offset| head.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() * 4 > head.len();
    match head {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly_zero(1) => Some(UTF_16LE),
        _ if mostly_zero(0) => Some(UTF_16BE),
        _ => None,
    }
}

/// PGN's own encoding is Latin-1, and a detector errs on a few names, so another code page needs evidence.
fn guess_code_page<'a>(lines: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    const SAMPLE_BYTES: usize = 100_000;
    let sample: Vec<u8> = lines.flatten().copied().take(SAMPLE_BYTES).collect();
    let mut detector = EncodingDetector::new();
    detector.feed(&sample, true);
    let guess = detector.guess(None, false);
    let other_script = sample.windows(4).any(|run| run.iter().all(|&byte| byte >= 0xa1));
    // Letters in Central Europe; signs or nothing in the West.
    let central =
        sample.iter().any(|byte| [0x8d, 0x8f, 0x9d, 0x9f, 0xa3, 0xb3, 0xb9, 0xbe, 0xf8, 0xec].contains(byte));
    if other_script || (central && guess == WINDOWS_1250) { guess } else { WINDOWS_1252 }
}
