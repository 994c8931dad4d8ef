//! A file, an archive or a folder for each student, named by the instructor.

use super::{Owner, Owners, Student, at_least_half, is_number, top_names};
use crate::import::unpack::{Item, stem, top_name};

/// Words that course sites put in names.
const SITE_WORDS: [&str; 4] = ["attempt", "submission", "submitted", "upload"];

pub(super) fn owners(items: &[Item]) -> Owners<'_> {
    let owner = |top: &str, is_file: bool| {
        let (name, file) = if is_file { (stem(top), top) } else { (top, "") };
        Owner::new(
            Student {
                is_named_by_hand: true,
                ..Student::new(name, None)
            },
            file,
        )
    };
    let tops = items
        .iter()
        .map(|item| (top_name(&item.path), item.folder().is_empty()));
    tops.map(|(top, is_file)| (top, owner(top, is_file)))
        .collect()
}

/// A site that is not known may give a student several files or attempts, each of which becomes an
/// engine.
pub(crate) fn unknown_site_warning(items: &[Item]) -> Option<String> {
    let names = top_names(items);
    let signs: Vec<&str> = names
        .iter()
        .copied()
        .filter(|name| looks_generated(name))
        .collect();
    let example = signs
        .first()
        .filter(|_| signs.len() > 2 || at_least_half(&names, looks_generated))?;
    Some(format!(
        "names such as `{example}` seem to come from a course site that is not known; \
         each file or folder was taken for one student, with no id, so check the roster, \
         or put each student's latest files in a folder of their own and import that"
    ))
}

/// `ada_1024.py` and `team-3` could be anyone's names. `ada_1024_main.py` and `Ada (al42)` are a
/// site's.
fn looks_generated(name: &str) -> bool {
    let name = stem(name).to_lowercase();
    let fields: Vec<&str> = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|field| !field.is_empty())
        .collect();
    let has_long_number = fields
        .iter()
        .any(|field| field.matches(|c: char| c.is_ascii_digit()).count() >= 4);
    let in_brackets = name
        .strip_suffix(')')
        .and_then(|name| name.rsplit_once('('));
    let is_copy_number = |text: &str| is_number(text) && text.len() <= 2;
    (has_long_number && fields.len() >= 3)
        || in_brackets.is_some_and(|(_, inside)| !is_copy_number(inside))
        || (fields.len() >= 2 && SITE_WORDS.iter().any(|word| name.contains(word)))
        || name.contains(" - ")
        || name.contains('@')
}
