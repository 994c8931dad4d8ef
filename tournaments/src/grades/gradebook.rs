//! Grades as plain CSV and as a Canvas gradebook file.

use std::collections::HashMap;

use referee_text::escape::printable;

use super::{Grade, Grades, Upload, listed};
use crate::spreadsheet::{self, guard};

/// Canvas drops a column whose title holds one of these, and says nothing.
const CANVAS_TOTALS: [&str; 8] = [
    "Final Score",
    "Final Points",
    "Final Grade",
    "Current Score",
    "Current Points",
    "Current Grade",
    "Override Score",
    "Override Grade",
];
const CANVAS_HEADER: [&str; 3] = ["Student", "ID", "Section"];

impl Grades {
    /// A row for each member of a team. `column` is the title of the grades.
    pub fn to_csv(&self, column: &str) -> String {
        let header = ["name", "id", &guard(column), "out_of", "explanation"].map(str::to_owned);
        let row = |(id, grade): (&str, &Grade)| {
            let [name, id, explanation] =
                [&grade.name, id, &grade.explanation].map(|text| guard(text).into_owned());
            [
                name,
                id,
                grade.cell(),
                self.full_marks.to_string(),
                explanation,
            ]
        };
        spreadsheet::write([header].into_iter().chain(self.members().map(row)), b',')
    }

    /// `column` is the assignment's name.
    pub fn to_canvas(&self, column: &str) -> Result<Upload, String> {
        check_canvas_column(column)?;
        let by_id = self.by_id()?;
        let [student, id, section] = CANVAS_HEADER;
        let full_marks = self.full_marks.to_string();
        let top = [
            [student, id, section, &guard(column)],
            ["Points Possible", "", "", &full_marks],
        ]
        .map(|row| row.map(str::to_owned));
        let members = self
            .members()
            .filter(|(id, grade)| by_id.get(id).is_none_or(|owner| owner.name == grade.name));
        let rows = members.map(|(id, grade)| {
            [
                guard(&grade.name).into(),
                guard(id).into(),
                String::new(),
                grade.cell(),
            ]
        });

        let is_unknown = |&(id, _): &(&str, &Grade)| id.parse::<u64>().is_err();
        let unknown = listed(
            "row",
            self.members()
                .filter(is_unknown)
                .map(|(_, grade)| &*grade.name),
        );
        let warning = |rows: String| {
            format!(
                "there is no Canvas id in {rows}; match them by hand, or set `id` in the roster"
            )
        };
        Ok(Upload {
            text: spreadsheet::write(top.into_iter().chain(rows), b','),
            warnings: unknown.map(warning).into_iter().collect(),
        })
    }

    /// Each student's id with their grade. An engine with no id gets an empty one.
    pub(super) fn members(&self) -> impl Iterator<Item = (&str, &Grade)> {
        self.students.iter().flat_map(|grade| {
            grade
                .ids
                .iter()
                .map(String::as_str)
                .chain(grade.ids.is_empty().then_some(""))
                .map(move |id| (id, grade))
        })
    }

    /// A gradebook has one place for each student, so two grades for one id are refused.
    pub(super) fn by_id(&self) -> Result<HashMap<&str, &Grade>, String> {
        let mut by_id: HashMap<&str, &Grade> = HashMap::new();
        for (id, grade) in self.members().filter(|(id, _)| !id.is_empty()) {
            let holder = by_id.entry(id).or_insert(grade);
            if holder.points.is_none() {
                *holder = grade;
            } else if grade.points.is_some() && holder.name != grade.name {
                let cause = format!("{} and {} both have the id {id}", holder.name, grade.name);
                return Err(format!(
                    "{}; take it from one in the roster, and `referee run` that again",
                    printable(&cause)
                ));
            }
        }
        Ok(by_id)
    }
}

fn check_canvas_column(column: &str) -> Result<(), String> {
    let total = CANVAS_TOTALS
        .into_iter()
        .find(|&total| column.contains(total));
    match total.or(CANVAS_HEADER.into_iter().find(|&title| title == column)) {
        Some(taken) => Err(format!(
            "Canvas ignores a column with `{taken}` for its title; choose another with --column"
        )),
        None => Ok(()),
    }
}
