//! A text file that a person saved, such as a roster or a spreadsheet's CSV.

use referee_text::decode::{UTF_8, UTF_16BE, UTF_16LE, decode_with_encoding};

/// Why a file's text cannot be trusted.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SavedTextError {
    #[error("it is not text, or is UTF-16 with no byte order mark; save it as UTF-8")]
    NotText,
    #[error(
        "line {0} has a character that is not in UTF-8, as other lines are; \
         open the file as UTF-8, and type that character again"
    )]
    MixedEncodings(usize),
}

/// The text with every line ended by LF. It is refused if a line that `matters` would be misread.
pub(crate) fn read(bytes: &[u8], matters: fn(&str) -> bool) -> Result<String, SavedTextError> {
    let (text, encoding) = decode_with_encoding(bytes);
    // DOS programs end a file with Ctrl-Z.
    let text = text
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if text.chars().take(2).any(|character| character == '\0') {
        return Err(SavedTextError::NotText);
    }
    if encoding == UTF_16LE || encoding == UTF_16BE || str::from_utf8(bytes).is_ok() {
        return Ok(text);
    }
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let (in_utf8, others): (Vec<_>, Vec<_>) = (1..)
        .zip(bytes.split(|&byte| byte == line_end))
        .filter(|(_, line)| !line.is_ascii())
        .partition(|(_, line)| str::from_utf8(line).is_ok());
    let first_that_matters = |lines: &[(usize, &[u8])]| {
        let found = lines
            .iter()
            .find(|(_, line)| matters(&UTF_8.decode(line).0));
        found.map(|&(number, _)| number)
    };
    let stray = if encoding == UTF_8 {
        first_that_matters(&others)
    } else if !encoding.is_single_byte() && in_utf8.len() < others.len() {
        // A short line of Chinese, Japanese or Korean can be valid UTF-8 by chance.
        None
    } else {
        first_that_matters(&in_utf8).and(others.first().map(|&(number, _)| number))
    };
    stray.map_or(Ok(text), |line| Err(SavedTextError::MixedEncodings(line)))
}
