//! Which site a download is from, and whose each file is.

use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, fs};

use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_text::units::size;

use super::budget::Refusal;
use super::gradescope::{self, Submitter};
use super::item::{Content, Item, top_name};
use super::names::{self, SiteName};

const LARGEST_METADATA: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Canvas,
    Moodle,
    Gradescope,
}

/// A student or a team.
#[derive(Clone, Debug, Default)]
pub(super) struct Student {
    pub(super) name: String,
    pub(super) ids: Vec<String>,
    pub(super) late: bool,
    /// Something about who they are that the instructor should check.
    pub(super) doubt: Option<String>,
}

pub(super) fn site_of(items: &[Item]) -> Option<Site> {
    let tops: BTreeSet<&str> = items.iter().map(|item| top_name(&item.path)).collect();
    let half_are = |is_named: fn(&str) -> bool| {
        !tops.is_empty() && 2 * tops.iter().filter(|name| is_named(name)).count() >= tops.len()
    };
    if tops.iter().any(|name| names::moodle(name).is_some()) {
        Some(Site::Moodle)
    } else if tops.contains(gradescope::METADATA)
        && tops.iter().any(|name| names::is_gradescope(name))
    {
        Some(Site::Gradescope)
    } else {
        half_are(|name| !names::canvas_readings(name).is_empty()).then_some(Site::Canvas)
    }
}

/// Tells whose a file is.
pub(super) enum Owners<'a> {
    /// With the students whose ids some file's name leaves in no doubt.
    Canvas(BTreeSet<(&'a str, &'a str)>),
    Moodle,
    Gradescope(BTreeMap<String, Vec<Submitter>>),
    Plain,
}

impl<'a> Owners<'a> {
    pub(super) fn new(site: Option<Site>, items: &'a [Item]) -> Result<Owners<'a>, Refusal> {
        let certain = |item: &'a Item| match names::canvas_readings(top_name(&item.path)).as_slice()
        {
            [only] => Some((only.student, only.id)),
            _ => None,
        };
        Ok(match site {
            Some(Site::Canvas) => Owners::Canvas(items.iter().filter_map(certain).collect()),
            Some(Site::Moodle) => Owners::Moodle,
            Some(Site::Gradescope) => Owners::Gradescope(read_metadata(items)?),
            None => Owners::Plain,
        })
    }

    /// The student, and the file's path in their submission.
    pub(super) fn of(&self, path: &str) -> Option<(Student, String)> {
        let (top, below) = path.split_once('/').unwrap_or((path, ""));
        let from_site = |name: &SiteName| Student {
            name: name.student.to_owned(),
            ids: vec![name.id.to_owned()],
            late: name.late,
            doubt: None,
        };
        let loose_file = if below.is_empty() { top } else { "" };
        let (student, start) = match self {
            Owners::Canvas(certain) => {
                let (name, doubt) = likeliest(names::canvas_readings(top), certain)?;
                (
                    Student {
                        doubt,
                        ..from_site(&name)
                    },
                    name.file,
                )
            }
            Owners::Moodle => names::moodle(top).map(|name| (from_site(&name), name.file))?,
            Owners::Gradescope(teams) => (team(teams.get(top)?), loose_file),
            Owners::Plain => {
                let name = if below.is_empty() {
                    names::stem(top)
                } else {
                    top
                };
                (
                    Student {
                        name: name.to_owned(),
                        ..Student::default()
                    },
                    loose_file,
                )
            }
        };
        Some((
            student,
            [start, below].join("/").trim_matches('/').to_owned(),
        ))
    }
}

/// The reading that another file bears out, or else the first whose id is about as long as the others in the class.
fn likeliest<'a>(
    readings: Vec<SiteName<'a>>,
    certain: &BTreeSet<(&str, &str)>,
) -> Option<(SiteName<'a>, Option<String>)> {
    if let Some(sure) = readings
        .iter()
        .find(|reading| certain.contains(&(reading.student, reading.id)))
    {
        return Some((sure.clone(), None));
    }
    let shortest = certain.iter().map(|(_, id)| id.len()).min().unwrap_or(4);
    let best = readings
        .iter()
        .find(|reading| reading.id.len() + 1 >= shortest)
        .or(readings.first())?;
    let others: Vec<&str> = readings
        .iter()
        .filter(|&other| other != best)
        .map(|other| other.id)
        .collect();
    let doubt = format!(
        "the id was read as {}, but could be {}; check it in the roster",
        best.id,
        others.join(" or ")
    );
    Some((best.clone(), Some(doubt)))
}

fn read_metadata(items: &[Item]) -> Result<BTreeMap<String, Vec<Submitter>>, Refusal> {
    let unreadable = |why: &dyn fmt::Display| {
        Refusal::Unusable(format!(
            "has a {} that cannot be read ({why}); export it again",
            gradescope::METADATA
        ))
    };
    match items
        .iter()
        .find(|item| item.path == gradescope::METADATA)
        .map(|item| &item.content)
    {
        Some(Content::File(file)) if file.size <= LARGEST_METADATA => {
            let bytes = fs::read(&file.at).map_err(|error| unreadable(&error))?;
            gradescope::submitters(&decode(&bytes)).map_err(|error| unreadable(&error))
        }
        _ => Err(unreadable(&format!(
            "it must be a file of at most {}",
            size(LARGEST_METADATA)
        ))),
    }
}

fn team(submitters: &[Submitter]) -> Student {
    let id = |one: &Submitter| {
        [&one.sid, &one.email]
            .into_iter()
            .find(|id| !id.is_empty())
            .cloned()
    };
    let mut names: Vec<&str> = submitters.iter().map(|one| &*one.name).collect();
    let mut ids: Vec<String> = submitters
        .iter()
        .filter_map(id)
        .map(|id| printable(&id).chars().take(200).collect())
        .collect();
    names.sort_unstable();
    ids.sort_unstable();
    Student {
        name: names.join(" & "),
        ids,
        ..Student::default()
    }
}

impl Student {
    /// What stays the same from one download to the next.
    pub(super) fn key(&self) -> String {
        if self.ids.is_empty() {
            format!("name {}", self.name)
        } else {
            format!("id {}", self.ids.join(" "))
        }
    }

    pub(super) fn title(&self) -> String {
        if self.ids.is_empty() {
            self.name.clone()
        } else {
            format!("{} (id {})", self.name, self.ids.join(", "))
        }
    }

    /// A site's "Ada Lovelace" becomes `ada-lovelace`. A name that the instructor chose keeps its capitals.
    pub(super) fn engine_name(&self) -> String {
        let name = names::engine_name(&self.name);
        if self.ids.is_empty() || self.ids.contains(&self.name) {
            name
        } else {
            name.to_lowercase()
        }
    }
}
