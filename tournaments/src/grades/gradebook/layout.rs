//! What each site's module finds in its file: the students, and the column for the grades.

use std::fmt;

use referee_text::escape::printable;
use referee_text::words::{one_of, same_words};

use crate::spreadsheet::{Sheet, SheetRow};

const MAX_TITLES_SHOWN: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

pub(super) struct Layout {
    /// One for each row of the sheet. None for a row that is not a student's.
    pub(super) people: Vec<Option<Person>>,
    pub(super) assignment: Assignment,
    /// The column for explanations.
    pub(super) feedback: Option<usize>,
    /// Moodle's title for the groups is there, so this is a team assignment.
    pub(super) has_teams: bool,
}

pub(super) struct Person {
    /// Empty if the file has no names.
    pub(super) name: String,
    /// From each column that may hold ids, with the site's own first.
    pub(super) ids: Vec<String>,
    /// From each column that may hold groups.
    pub(super) groups: Vec<String>,
}

/// A column of grades.
#[derive(Clone)]
pub(super) struct Assignment {
    pub(super) column: usize,
    /// Its title, without what the site adds.
    pub(super) name: String,
    pub(super) maximum: Option<f64>,
    /// It takes letters, words or percentages, and not points.
    pub(super) uses_scale: bool,
}

/// Which column the instructor means.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    /// From `--column`.
    pub(super) title: Option<&'a str>,
    pub(super) roster_name: &'a str,
}

/// The columns that say who a row's student is.
pub(super) struct PersonColumns {
    pub(super) names: Vec<usize>,
    pub(super) ids: Vec<usize>,
    pub(super) groups: Vec<usize>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl PersonColumns {
    pub(super) fn read(&self, row: &SheetRow) -> Person {
        let cells = |columns: &[usize]| -> Vec<String> {
            columns.iter().map(|&at| row.cell(at).to_owned()).collect()
        };
        Person {
            name: cells(&self.names).join(" ").trim().to_owned(),
            ids: cells(&self.ids),
            groups: cells(&self.groups),
        }
    }

    /// A row with no id is not a student's.
    pub(super) fn layout(&self, sheet: &Sheet, assignment: Assignment) -> Layout {
        let has_id = |person: &Person| person.ids.iter().any(|id| !id.is_empty());
        Layout {
            people: sheet
                .rows
                .iter()
                .map(|row| Some(self.read(row)).filter(has_id))
                .collect(),
            assignment,
            feedback: None,
            has_teams: false,
        }
    }
}

impl Wanted<'_> {
    /// With no `--column`, the only assignment, or else the one that has the roster's name.
    pub(super) fn choose(
        self,
        sheet: &Sheet,
        assignments: &[Assignment],
    ) -> Result<Assignment, String> {
        let title = |assignment: &Assignment| sheet.header[assignment.column].trim();
        let wanted = self.title.unwrap_or(self.roster_name);
        let those = |is_meant: &dyn Fn(&Assignment) -> bool| -> Vec<&Assignment> {
            assignments
                .iter()
                .filter(|assignment| is_meant(assignment))
                .collect()
        };
        let choices = [
            those(&|_| self.title.is_none() && assignments.len() == 1),
            those(&|assignment| title(assignment) == wanted),
            those(&|assignment| assignment.name == wanted),
            those(&|assignment| same_words(&assignment.name, wanted)),
        ];
        match choices.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
            Some([only]) => Ok((*only).clone()),
            Some(several) => Err(ask_for_column(several.iter().map(|assignment| title(assignment)))),
            None if assignments.is_empty() => {
                Err("it has no column for an assignment's grades; make the assignment, and download the file again".to_owned())
            }
            None => Err(ask_for_column(assignments.iter().map(|assignment| &*assignment.name))),
        }
    }
}

pub(super) fn ask_for_column<'a>(titles: impl Iterator<Item = &'a str>) -> String {
    let titles = one_of(titles.take(MAX_TITLES_SHOWN).map(printable));
    format!("its column for grades was not found; name it with --column, as one of {titles}")
}

pub(super) fn column(header: &[String], title: &str) -> Option<usize> {
    header.iter().position(|other| same_words(other, title))
}

/// Those of the titles that are there, in the order given.
pub(super) fn columns(header: &[String], titles: &[&str]) -> Vec<usize> {
    titles
        .iter()
        .filter_map(|title| column(header, title))
        .collect()
}

/// With a decimal point or a decimal comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    let number: f64 = cell.trim().replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
