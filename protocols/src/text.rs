//! Small helpers for the sentences that people read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Something that an engine or its compiler said, cut to one short line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Quote(String);

impl Quote {
    const LONGEST: usize = 400;

    pub fn new(text: impl AsRef<[u8]>) -> Quote {
        let text = decode(text.as_ref());
        let one_line = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
        let mut characters = one_line.skip(1);
        let mut quote: String = characters.by_ref().take(Self::LONGEST).collect();
        if characters.next().is_some() {
            quote.push('…');
        }
        Quote(quote)
    }

    /// Stands in for a quote that could give its author away.
    pub(crate) fn withheld() -> Quote {
        Quote("…".to_owned())
    }
}

impl Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}

/// Reads UTF-8, and any other byte as Latin-1, so that nothing is lost.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte)))).collect()
}

/// Spells out every character that could steer a terminal, break a line or reorder text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unruly = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unruly) {
        return Cow::Borrowed(text);
    }
    let mut tame = String::new();
    for character in text.chars() {
        if is_unruly(character) {
            tame.extend(character.escape_default());
        } else {
            tame.push(character);
        }
    }
    Cow::Owned(tame)
}

/// Like [`printable`] for a whole log: its lines and tabs are kept.
pub fn printable_lines(bytes: &[u8]) -> String {
    let mut tame = String::new();
    for line in decode(bytes).lines() {
        tame += &line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        tame.push('\n');
    }
    tame
}

/// Whether two names differ only in letter case, spaces, hyphens and underscores.
pub fn same_words(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|&c| !c.is_whitespace() && c != '-' && c != '_').flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// "`a`, `b` or `c`".
pub fn one_of(choices: impl IntoIterator<Item = impl Display>) -> String {
    let mut choices: Vec<String> = choices.into_iter().map(|choice| format!("`{choice}`")).collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}

/// "1 game", "2 games".
pub fn count(number: impl Display, noun: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// "3 crash, 1 move-time".
pub fn counts(counts: &BTreeMap<&str, u32>) -> String {
    counts.iter().map(|(kind, number)| format!("{number} {kind}")).collect::<Vec<_>>().join(", ")
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "0.25 ms", "500 ms", "20.004 s": exact to the microsecond below a second, and the millisecond above.
pub fn exact_time(time: Duration) -> String {
    match time.as_micros() {
        micros @ ..1_000_000 => format!("{} ms", micros as f64 / 1e3),
        // Rounded up, so that a time over a limit never reads as equal to it.
        micros => format!("{} s", micros.div_ceil(1000) as f64 / 1e3),
    }
}

/// "40 s", "12 min", "3 h 20 min", "1259 h (52 days)": as closely as a plan needs it.
pub fn rough_time(time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil();
    let minutes = (seconds / 60.0).round() as u64;
    match minutes {
        0..2 => format!("{seconds} s"),
        2..120 => format!("{minutes} min"),
        120..2880 => format!("{} h {} min", minutes / 60, minutes % 60),
        _ => format!("{} h ({:.0} days)", (seconds / 3600.0).round(), seconds / 86_400.0),
    }
}

/// "512 KiB", "1.5 GiB".
pub fn size(bytes: u64) -> String {
    let units = [("GiB", 30), ("MiB", 20), ("KiB", 10)];
    match units.into_iter().find(|&(_, shift)| bytes >> shift > 0) {
        Some((unit, shift)) => format!("{} {unit}", (bytes as f64 / (1u64 << shift) as f64 * 10.0).round() / 10.0),
        None => count(bytes, "byte"),
    }
}
