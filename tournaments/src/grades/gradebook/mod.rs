//! Grades as files: plain CSV, a new Canvas file, or a course site's own file filled in.

mod blackboard;
mod brightspace;
mod canvas;
mod class_list;
mod layout;
mod matching;
mod moodle;
mod names;
mod worksheet;

use referee_text::escape::printable;

use super::{Grade, Grades};
use crate::spreadsheet::{self, guard};

pub use class_list::{ListedStudent, read_class_list};
pub use layout::Site;
pub use worksheet::Worksheet;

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

    /// Each student's id with their grade. An engine with no id gets an empty one.
    fn members(&self) -> impl Iterator<Item = (&str, &Grade)> {
        self.students.iter().flat_map(|grade| {
            let ids = grade.ids.iter().map(String::as_str);
            ids.chain(grade.ids.is_empty().then_some(""))
                .map(move |id| (id, grade))
        })
    }
}

/// A gradebook has one cell for each student.
fn two_grades_for(id: &str, one: &Grade, other: &Grade) -> String {
    let cause = format!("{} and {} both have the id {id}", one.name, other.name);
    let cause = printable(&cause);
    format!("{cause}; take it from one in the roster, and `referee run` that again")
}
