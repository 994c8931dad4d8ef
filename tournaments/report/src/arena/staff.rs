//! The staff's page.

use askama::Template;
use referee_text::escape::printable;
use referee_text::units::size;
use referee_text::words::count;

use super::{CheckStep, Frame, Rating, SCRIPT, STYLES};

#[derive(Template)]
#[template(path = "arena/staff.html", whitespace = "minimize")]
pub struct StaffPage<'a> {
    pub frame: &'a Frame,
    pub deadline: Option<String>,
    /// Why the roster that is on disk is not the one in use.
    pub roster_problem: Option<String>,
    pub problems: Vec<String>,
    pub students: Vec<StaffRow<'a>>,
    /// The next first.
    pub queue: Vec<Queued<'a>>,
    pub machine: Machine,
}

pub struct StaffRow<'a> {
    /// Their page is `students/ID/`.
    pub id: i64,
    pub name: &'a str,
    pub full_name: Option<&'a str>,
    pub alias: &'a str,
    /// Such as `excused` or `link revoked`.
    pub tags: Vec<String>,
    /// They have neither an upload nor a program in the roster, and are not excused.
    pub is_missing: bool,
    pub uploads: usize,
    /// In seconds since 1970, and in words.
    pub last_upload: Option<(i64, String)>,
    /// "upload 3".
    pub entry: Option<String>,
    /// Where the entry's files are, from the roster's folder.
    pub folder: Option<String>,
    pub rank: Option<u32>,
    pub rating: Option<Rating>,
    /// Of the last upload that was checked.
    pub failure: Option<Failure>,
}

pub struct Failure {
    pub upload: u32,
    /// The first that it failed.
    pub step: CheckStep,
    /// The entry is an earlier upload, which passed.
    pub has_fallback: bool,
}

pub struct Queued<'a> {
    pub name: &'a str,
    pub upload: u32,
    pub time: String,
    pub is_being_checked: bool,
    /// Why the machine could not check it.
    pub trouble: Option<String>,
}

pub struct Machine {
    /// How many cores the arena may use.
    pub cores: usize,
    pub playing: usize,
    pub is_resting: bool,
    /// The average over a minute.
    pub load: Option<f64>,
    /// In bytes, as are the rest.
    pub free_memory: Option<u64>,
    pub free_disk: Option<u64>,
    pub uploads_on_disk: u64,
}

impl StaffPage<'_> {
    fn missing(&self) -> Vec<&StaffRow<'_>> {
        self.students.iter().filter(|row| row.is_missing).collect()
    }

    /// Those with nothing to fall back on come first.
    fn failing(&self) -> Vec<(&StaffRow<'_>, &Failure)> {
        let mut failing: Vec<_> = (self.students.iter())
            .filter_map(|row| Some((row, row.failure.as_ref()?)))
            .collect();
        failing.sort_by_key(|(_, failure)| failure.has_fallback);
        failing
    }

    fn entries(&self) -> usize {
        let rows = self.students.iter();
        rows.filter(|row| row.entry.is_some()).count()
    }
}
