//! Gradescope's `submission_metadata.yml`: who handed in each folder.

use std::collections::BTreeMap;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::ScanError;

pub(super) const METADATA: &str = "submission_metadata.yml";

#[derive(Default)]
pub(super) struct Submitter {
    pub(super) name: String,
    pub(super) sid: String,
    pub(super) email: String,
}

enum Open {
    List,
    /// With the key whose value is being read, if one is.
    Map(Option<String>),
}

/// Reads events rather than a tree: the file holds every attempt's test output, and a tree would expand aliases.
pub(super) fn submitters(yaml: &str) -> Result<BTreeMap<String, Vec<Submitter>>, ScanError> {
    let mut found = BTreeMap::<String, Vec<Submitter>>::new();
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
