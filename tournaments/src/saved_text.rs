//! Text files as editors and spreadsheets really save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252. Every line then ends in LF.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = encoding_of(bytes).decode_with_bom_removal(bytes);
    // DOS programs end a file with Ctrl-Z.
    text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n")
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
