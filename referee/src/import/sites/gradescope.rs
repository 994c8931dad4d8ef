//! Gradescope: folders named `submission_<id>`, and a file that says who handed in each.

use std::collections::BTreeMap;
use std::fmt::Display;

use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_text::units::size;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::ScanError;

use super::{Owner, Owners, Student, TopNames, is_number};
use crate::import::unpack::{Item, UnpackError, stem, top_name};

pub(super) const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA_BYTES: u64 = 64 << 20;
/// Gradescope writes YAML 1.1, in which these end a line. The parser reads 1.2, in which they
/// don't.
const OLD_LINE_ENDS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// By folder.
type Teams = BTreeMap<String, Vec<Submitter>>;

#[derive(Default)]
struct Submitter {
    name: String,
    sid: String,
    email: String,
}

pub(super) fn recognises(names: &TopNames) -> bool {
    let is_submission = |name: &&str| {
        name.strip_prefix("submission_")
            .is_some_and(|rest| is_number(stem(rest)))
    };
    names.contains(METADATA) && names.iter().any(is_submission)
}

pub(super) fn owners(items: &[Item]) -> Result<Owners<'_>, UnpackError> {
    let teams = read_metadata(items)?;
    let owners = items.iter().filter_map(|item| {
        let top = top_name(&item.path);
        let file = if item.folder().is_empty() { top } else { "" };
        Some((top, Owner::new(team(teams.get(top)?), file)))
    });
    Ok(owners.collect())
}

fn read_metadata(items: &[Item]) -> Result<Teams, UnpackError> {
    let unreadable = |why: &dyn Display| {
        UnpackError::Unusable(format!(
            "has a {METADATA} that cannot be read ({why}); export it again"
        ))
    };
    let file = items
        .iter()
        .find(|item| item.path == METADATA)
        .and_then(Item::file);
    let Some(file) = file.filter(|file| file.size <= MAX_METADATA_BYTES) else {
        let limit = size(MAX_METADATA_BYTES);
        return Err(unreadable(&format!("it must be a file of at most {limit}")));
    };
    let bytes = file
        .read(MAX_METADATA_BYTES)
        .map_err(|error| unreadable(&error))?;
    let yaml = decode(&bytes);
    let teams = submitters(&yaml.replace(OLD_LINE_ENDS, "\n")).or_else(|_| submitters(&yaml));
    teams.map_err(|error| unreadable(&error))
}

fn team(submitters: &[Submitter]) -> Student {
    let id = |one: &Submitter| {
        let id = [&one.sid, &one.email]
            .into_iter()
            .find(|id| !id.is_empty())?;
        Some(printable(id).chars().take(200).collect())
    };
    let mut names: Vec<&str> = submitters.iter().map(|one| &*one.name).collect();
    let mut ids: Vec<String> = submitters.iter().filter_map(id).collect();
    names.sort_unstable();
    ids.sort_unstable();
    Student {
        ids,
        ..Student::new(&names.join(" & "), None)
    }
}

enum Open {
    List,
    /// With the key whose value is being read, if one is.
    Map(Option<String>),
}

/// Reads events rather than a tree: the file holds every attempt's test output, and a tree would
/// expand aliases.
fn submitters(yaml: &str) -> Result<Teams, ScanError> {
    let mut found = Teams::new();
    let mut open = Vec::new();
    let mut parser = Parser::new_from_str(yaml);
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(found),
            Event::SequenceStart(..) => open.push(Open::List),
            Event::MappingStart(..) => {
                if let Some((folder, [])) = among_submitters(&open) {
                    found
                        .entry(folder.to_owned())
                        .or_default()
                        .push(Submitter::default());
                }
                open.push(Open::Map(None));
            }
            Event::Scalar(text, ..) if matches!(open.last(), Some(Open::Map(None))) => {
                open.pop();
                open.push(Open::Map(Some(text.trim_start_matches(':').to_owned())));
            }
            Event::Scalar(text, ..) => {
                if let Some((folder, [Open::Map(Some(key))])) = among_submitters(&open)
                    && let Some(submitter) = found.get_mut(folder).and_then(|team| team.last_mut())
                {
                    submitter.set(key, text.trim());
                }
                end_value(&mut open);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                open.pop();
                end_value(&mut open);
            }
            Event::Alias(_) => end_value(&mut open),
            _ => {}
        }
    }
}

/// Inside a folder's list of submitters: that folder, and what is open within the list.
fn among_submitters(open: &[Open]) -> Option<(&str, &[Open])> {
    match open {
        [
            Open::Map(Some(folder)),
            Open::Map(Some(key)),
            Open::List,
            within @ ..,
        ] if key == "submitters" => Some((folder, within)),
        _ => None,
    }
}

fn end_value(open: &mut [Open]) {
    if let Some(Open::Map(key)) = open.last_mut() {
        *key = None;
    }
}

impl Submitter {
    fn set(&mut self, key: &str, value: &str) {
        match (key, value) {
            (_, "~" | "null") => {}
            ("name", _) => self.name = value.to_owned(),
            ("sid", _) => self.sid = value.to_owned(),
            ("email", _) => self.email = value.to_owned(),
            _ => {}
        }
    }
}
