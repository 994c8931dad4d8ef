//! Making a student's text safe to show.

use std::borrow::Cow;

use crate::decode::decode;

/// Spells out every character that could control a terminal, break a line or reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unsafe(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// Like [`printable`] for a whole log: its lines and tabs are kept.
pub fn printable_lines(bytes: &[u8]) -> String {
    let mut escaped = String::new();
    // Line by line, since a program and its runtime may print in different encodings.
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        escaped += &decode(line)
            .lines()
            .next()
            .unwrap_or_default()
            .split('\t')
            .map(printable)
            .collect::<Vec<_>>()
            .join("\t");
        escaped.push('\n');
    }
    escaped
}
