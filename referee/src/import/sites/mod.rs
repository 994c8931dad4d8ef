//! Which site a download is from, and whose each file or folder at its top is.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;
mod plain;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use super::student::Student;
use super::unpack::{Item, UnpackError, top_name};

pub(super) use canvas::restore_names as restore_canvas_names;
pub(super) use plain::unknown_site_warning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// No site: a file, an archive or a folder for each student.
    Plain,
    /// No download: a list of students who have yet to hand in.
    ClassList,
}

/// The names at the top of a download.
type TopNames<'a> = BTreeSet<&'a str>;

/// By the name at the top of the download. A name that is absent belongs to nobody.
pub(super) type Owners<'a> = BTreeMap<&'a str, Owner>;

pub(super) struct Owner {
    pub(super) student: Student,
    pub(super) role: Role,
    pub(super) attempt: AttemptTime,
}

pub(super) enum Role {
    /// It only holds the student's files.
    Folder,
    /// A file or a folder, with the student's own name for it.
    Named(String),
    /// The site's record of an attempt.
    Receipt,
}

/// The default is for a site that gives only the latest attempt.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AttemptTime {
    /// The year, the month and so on. Empty if `written` could not be read.
    pub(super) numbers: Vec<u32>,
    pub(super) written: String,
}

impl Site {
    /// Canvas comes last, since other sites' names with numbers in them can pass for its own.
    pub(super) fn of(items: &[Item]) -> Site {
        let names = top_names(items);
        if moodle::recognises(&names) {
            Site::Moodle
        } else if gradescope::recognises(&names) {
            Site::Gradescope
        } else if brightspace::recognises(&names) {
            Site::Brightspace
        } else if blackboard::recognises(&names) {
            Site::Blackboard
        } else if canvas::recognises(&names) {
            Site::Canvas
        } else {
            Site::Plain
        }
    }

    pub(super) fn owners(self, items: &[Item]) -> Result<Owners<'_>, UnpackError> {
        let names = top_names(items);
        Ok(match self {
            Site::Canvas => canvas::owners(&names),
            Site::Moodle => moodle::owners(&names),
            Site::Blackboard => blackboard::owners(&names, items),
            Site::Brightspace => brightspace::owners(&names),
            Site::Gradescope => gradescope::owners(items)?,
            Site::Plain | Site::ClassList => plain::owners(items),
        })
    }

    /// Whether the site put this file in the download for its own purposes.
    pub(super) fn is_own_file(self, path: &str) -> bool {
        match self {
            Site::Gradescope => path == gradescope::METADATA,
            Site::Brightspace => path == brightspace::INDEX,
            _ => false,
        }
    }

    /// Whether its gradebook can know a student or a team only by name.
    pub(super) fn needs_full_names(self) -> bool {
        matches!(self, Site::Moodle | Site::Brightspace | Site::ClassList)
    }
}

impl Owner {
    /// `file` is empty for a folder that only holds the student's files.
    fn new(student: Student, file: &str) -> Owner {
        let role = if file.is_empty() {
            Role::Folder
        } else {
            Role::Named(file.to_owned())
        };
        Owner {
            student,
            role,
            attempt: AttemptTime::default(),
        }
    }
}

fn top_names(items: &[Item]) -> TopNames<'_> {
    items.iter().map(|item| top_name(&item.path)).collect()
}

fn at_least_half(names: &TopNames, holds: impl Fn(&str) -> bool) -> bool {
    !names.is_empty() && 2 * names.iter().filter(|name| holds(name)).count() >= names.len()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
