//! Windows paths. To TOML, `"submissions\tom"` holds a tab, so they are corrected before it sees
//! them.

use referee_text::words::same_words;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// Turns the backslashes of paths into slashes. Every value keeps its place, so errors still point
/// at it.
pub(super) fn to_slashes(text: &str) -> String {
    let mut corrected = text.to_owned();
    let (mut word, mut key) = ("", "");
    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        let raw = &text[span.clone()];
        let key_is = |names: &[&str]| names.iter().any(|name| same_words(name, key));
        match token.kind() {
            TokenKind::Atom => word = raw,
            TokenKind::Equals => key = word,
            TokenKind::BasicString | TokenKind::LiteralString => {
                word = raw.trim_matches(['"', '\'']);
                let slashed = match raw.contains('\\') {
                    true if key_is(&["path", "paths", "entry", "provide"]) => in_path(raw),
                    true if key_is(&["command", "build"]) => in_command(raw),
                    _ => continue,
                };
                corrected.replace_range(
                    span,
                    &(slashed.clone() + &" ".repeat(raw.len() - slashed.len())),
                );
            }
            _ => {}
        }
    }
    corrected
}

/// Every backslash separates folders, but for the escapes that a program would write: `\u00e9`, and
/// `\"` inside.
fn in_path(quoted: &str) -> String {
    let is_escape = |after: &str| {
        let is_code = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_unicode = after.starts_with('u') && after.get(1..5).is_some_and(is_code)
            || after.starts_with("U000") && after.get(1..9).is_some_and(is_code);
        is_unicode
            || after
                .strip_prefix('"')
                .is_some_and(|rest| rest.contains('"'))
    };
    let mut corrected = String::new();
    let mut rest = quoted;
    while let Some((before, after)) = rest.split_once('\\') {
        let (mark, after) = match after.strip_prefix('\\') {
            Some(after_pair) => ("/", after_pair),
            None if quoted.starts_with('"') && is_escape(after) => ("\\", after),
            None => ("/", after),
        };
        corrected.extend([before, mark]);
        rest = after;
    }
    corrected + rest
}

/// A command may hold a script with backslashes of its own, so only words that are plainly paths
/// change.
fn in_command(quoted: &str) -> String {
    let ends_word = |c: char| c.is_whitespace() || c == '"' || c == '\'';
    let hint = |piece: &str| match is_windows_path(piece.trim_end_matches(ends_word)) {
        true => in_path(&format!("\"{piece}"))[1..].to_owned(),
        false => piece.to_owned(),
    };
    quoted.split_inclusive(ends_word).map(hint).collect()
}

/// `.\bot` and `src\main.py` are; `one\ntwo` and `main\.py` are not.
fn is_windows_path(word: &str) -> bool {
    let Some((_, file)) = word.rsplit_once('\\') else {
        return false;
    };
    let has_extension = file
        .rsplit_once('.')
        .is_some_and(|(stem, extension)| !stem.is_empty() && !extension.is_empty());
    let is_plain = word
        .chars()
        .all(|c| c.is_alphanumeric() || r"\/._-".contains(c));
    is_plain
        && !file.is_empty()
        && (has_extension || word.starts_with(r".\") || word.starts_with(r"..\"))
}
