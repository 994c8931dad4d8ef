//! English for messages: plurals, lists and capitals.

use std::collections::BTreeMap;
use std::fmt::Display;

/// Whether two names differ only in letter case, spaces, hyphens and underscores.
pub fn same_words(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars()
            .filter(|&c| !c.is_whitespace() && c != '-' && c != '_')
            .flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// "`a`, `b` or `c`".
pub fn one_of(choices: impl IntoIterator<Item = impl Display>) -> String {
    let mut choices: Vec<String> = choices
        .into_iter()
        .map(|choice| format!("`{choice}`"))
        .collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() {
        last
    } else {
        format!("{} or {last}", choices.join(", "))
    }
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
    counts
        .iter()
        .map(|(kind, number)| format!("{number} {kind}"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
