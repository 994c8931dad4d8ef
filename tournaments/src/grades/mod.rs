//! From a tournament's results to grades, each with its reason, and to the files that gradebooks take.

mod gradebook;
mod grader;
mod moodle;
mod scorecard;

use referee_text::escape::printable;
use referee_text::words::count;

use crate::roster::Engine;
use crate::schedule::Tournament;
use crate::standings::Standings;
use grader::Grader;

#[derive(Clone, Debug, PartialEq)]
pub struct Grades {
    pub full_marks: f64,
    /// Every engine but the baselines, in order of name.
    pub students: Vec<Grade>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    pub name: String,
    pub ids: Vec<String>,
    /// To a hundredth. None for an engine that is excused or has no result.
    pub points: Option<f64>,
    /// Fit to show to the student: it names no other student.
    pub explanation: String,
}

/// A file for a gradebook, and what to know before uploading it.
#[derive(Debug)]
pub struct Upload {
    pub text: String,
    pub warnings: Vec<String>,
}

impl Grades {
    /// An unfinished tournament is graded as it stands.
    pub fn of(tournament: &Tournament) -> Result<Grades, String> {
        let roster = tournament.roster;
        let students: Vec<&Engine> = roster
            .engines
            .iter()
            .filter(|engine| !engine.baseline)
            .collect();
        if students.is_empty() {
            return Err("every engine is a baseline, so there is nobody to grade".to_owned());
        }
        let grader = Grader::new(tournament, &Standings::of(tournament))?;
        Ok(Grades {
            full_marks: roster.grading.points,
            students: students
                .into_iter()
                .map(|engine| grader.grade(engine))
                .collect(),
            warnings: grader.warnings(),
        })
    }
}

impl Grade {
    /// Empty for no grade.
    pub fn cell(&self) -> String {
        self.points
            .map(|points| points.to_string())
            .unwrap_or_default()
    }
}

/// "3 engines (ada, bob, cy)", for a warning.
fn listed<'a>(noun: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let names: Vec<&str> = names.into_iter().collect();
    (!names.is_empty()).then(|| {
        format!(
            "{} ({})",
            count(names.len(), noun),
            printable(&names.join(", "))
        )
    })
}
