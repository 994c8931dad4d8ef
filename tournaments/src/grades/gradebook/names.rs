//! Comparing the names and ids of a download with those of a gradebook, which writes them
//! differently.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::layout::is_digits;

/// What a file's name cannot hold, or what Moodle takes out of it.
const NOT_IN_FILE_NAMES: [char; 12] =
    ['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/', '*', '?'];

/// A name's words, in no order, and with no capitals or accents.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Words(BTreeSet<String>);

impl Words {
    pub(super) fn of(name: &str) -> Words {
        let plain = name
            .nfd()
            .filter(|&c| !is_combining_mark(c) && !matches!(c, '\'' | '’'));
        let plain = plain.collect::<String>().to_lowercase();
        let words = plain
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        Words(words.map(str::to_owned).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one is the other, or the other with more words.
    pub(super) fn agree(&self, other: &Words) -> bool {
        !self.is_empty()
            && !other.is_empty()
            && (self.0.is_subset(&other.0) || other.0.is_subset(&self.0))
    }

    /// Whether a word of `other` is in this name, which may be run together, as `lovelaceada` is.
    pub(super) fn resemble(&self, other: &Words) -> bool {
        let mut words = other.0.iter().filter(|word| word.len() > 1);
        words.any(|word| self.0.iter().any(|own| own.contains(word)))
    }
}

/// Brightspace puts `#` before an id, and a spreadsheet drops a number's first zeros.
pub(super) fn id_key(id: &str) -> String {
    let id = id.trim().trim_start_matches('#');
    let number = id.strip_suffix(".0").unwrap_or(id);
    match is_digits(number) {
        true => format!("{:0>1}", number.trim_start_matches('0')),
        false => id.to_lowercase(),
    }
}

/// A group's name as a download writes it. Moodle may have escaped it for HTML first.
pub(super) fn group_key(name: &str) -> String {
    let entities = [
        "&amp;", "&lt;", "&gt;", "&quot;", "amp;", "lt;", "gt;", "quot;",
    ];
    let name = entities
        .iter()
        .fold(name.nfc().collect::<String>(), |name, entity| {
            name.replace(entity, "")
        });
    let name = name.replace(NOT_IN_FILE_NAMES, "").replace('_', " ");
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What is left of a group's name in an engine's name.
pub(super) fn loose_group_key(name: &str) -> String {
    let name = group_key(name)
        .to_lowercase()
        .replace("amp-", "")
        .replace("amp ", "");
    name.replace(|c: char| !c.is_alphanumeric(), "")
}
