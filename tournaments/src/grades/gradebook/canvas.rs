//! Canvas's gradebook: its export, and the least that its import takes.

use std::collections::HashMap;

use super::layout::{Assignment, Layout, PersonColumns, Wanted, columns, is_digits, number};
use super::two_grades_for;
use crate::grades::{Grade, Grades, Upload, listed};
use crate::spreadsheet::{self, Sheet, guard};

/// Canvas drops a column whose title holds one of these, and says nothing.
const TOTALS: [&str; 8] = [
    "Final Score",
    "Final Points",
    "Final Grade",
    "Current Score",
    "Current Points",
    "Current Grade",
    "Override Score",
    "Override Grade",
];
const HEADER: [&str; 3] = ["Student", "ID", "Section"];
const POINTS_POSSIBLE: &str = "Points Possible";
const NAMES: [&str; 3] = ["Student", "FirstName", "LastName"];
const IDS: [&str; 4] = ["ID", "SIS User ID", "SIS Login ID", "Integration ID"];

pub(super) fn recognises(header: &[String]) -> bool {
    !columns(header, &NAMES).is_empty() && columns(header, &HEADER[1..]).len() == 2
}

/// Whether Canvas has the student as excused, or as not given the assignment.
pub(super) fn is_exempt(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("EX") || cell == "N/A"
}

pub(super) fn layout(sheet: &Sheet, wanted: Wanted) -> Result<Layout, String> {
    let header = &sheet.header;
    let who = PersonColumns {
        names: columns(header, &NAMES),
        ids: columns(header, &IDS),
        groups: Vec::new(),
    };
    let maxima = sheet
        .rows
        .iter()
        .find(|row| who.read(row).name == POINTS_POSSIBLE);
    let others = columns(header, &["Section", "Root Account"]);
    let about_student = [&who.names[..], &who.ids, &others].concat();
    let is_grades = |&at: &usize| {
        let title = header[at].trim();
        let is_about_student = about_student.contains(&at);
        !title.is_empty() && !is_about_student && !TOTALS.iter().any(|total| title.contains(total))
    };
    let mut found: Vec<usize> = (0..header.len()).filter(is_grades).collect();
    // An assignment's title ends in its id, and a column of notes has none.
    if wanted.title.is_none() && found.iter().any(|&at| without_id(&header[at]).is_some()) {
        found.retain(|&at| without_id(&header[at]).is_some());
    }
    let assignment = |at: usize| {
        let is_word = |cell: &str| cell.contains(char::is_alphabetic) && !is_exempt(cell);
        let mut students = sheet
            .rows
            .iter()
            .filter(|row| !row.cell(who.ids[0]).is_empty());
        Assignment {
            column: at,
            name: without_id(&header[at])
                .unwrap_or(header[at].trim())
                .to_owned(),
            maximum: maxima.and_then(|row| number(row.cell(at))),
            uses_scale: students.any(|row| is_word(row.cell(at))),
        }
    };
    let assignments: Vec<Assignment> = found.into_iter().map(assignment).collect();
    Ok(who.layout(sheet, wanted.choose(sheet, &assignments)?))
}

/// `Project 3` from `Project 3 (1234)`.
fn without_id(title: &str) -> Option<&str> {
    let (name, id) = title.trim().strip_suffix(')')?.rsplit_once(" (")?;
    is_digits(id).then_some(name.trim())
}

impl Grades {
    /// `column` is the assignment's name. A student with no grade gets no row, since a blank erases
    /// a grade.
    pub fn to_canvas(&self, column: &str) -> Result<Upload, String> {
        let total = TOTALS.into_iter().find(|&total| column.contains(total));
        if let Some(taken) = total.or(HEADER.into_iter().find(|&title| title == column)) {
            return Err(format!(
                "Canvas ignores a column with `{taken}` for its title; choose another with --column"
            ));
        }
        let graded: Vec<(&str, &Grade)> = self
            .members()
            .filter(|(_, grade)| grade.points.is_some())
            .collect();
        let mut holders = HashMap::new();
        for &(id, grade) in graded.iter().filter(|(id, _)| !id.is_empty()) {
            if let Some(other) = holders
                .insert(id, grade)
                .filter(|other| other.name != grade.name)
            {
                return Err(two_grades_for(id, other, grade));
            }
        }
        let [student, id, section] = HEADER;
        let top = [
            [student, id, section, &guard(column)],
            [POINTS_POSSIBLE, "", "", &self.full_marks.to_string()],
        ]
        .map(|row| row.map(str::to_owned));
        let rows = graded.iter().map(|(id, grade)| {
            [
                guard(&grade.name).into(),
                guard(id).into(),
                String::new(),
                grade.cell(),
            ]
        });

        let unknown = graded.iter().filter(|(id, _)| !is_digits(id));
        let warning = listed("row", unknown.map(|(_, grade)| &*grade.name)).map(|rows| {
            format!("there is no Canvas id in {rows}; match them by hand, or give Canvas's export with --worksheet")
        });
        Ok(Upload {
            text: spreadsheet::write(top.into_iter().chain(rows), b','),
            warnings: warning.into_iter().collect(),
        })
    }
}
