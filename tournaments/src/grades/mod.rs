//! From a tournament's results to grades, each with its reason, and to the files that gradebooks
//! take.
//!
//! ```text
//! the rule → the floor → a released grade is kept → the late penalty → the adjustment
//! ```

mod adjustments;
mod expected;
mod gradebook;
mod grader;
mod luck;
mod odds;
mod release;
mod scorecard;

use referee_text::escape::printable;
use referee_text::words::count;

pub use gradebook::{ListedStudent, Site, Worksheet, read_class_list};
pub use luck::{Luck, Remedy};
pub use odds::Odds;
pub use release::{Change, ChangeCause};

use crate::formats::round_points;
use crate::journal::Release;
use crate::schedule::Tournament;
use expected::ClassFit;
use grader::Grader;
use luck::Strengths;
use release::Released;

#[derive(Clone, Debug)]
pub struct Grades {
    pub full_marks: f64,
    /// Every engine but the baselines, in order of name.
    pub students: Vec<Grade>,
    /// Since the grades were released, if they have been.
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    strengths: Strengths,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    pub name: String,
    pub ids: Vec<String>,
    /// To a hundredth. None for an engine that is excused or has no result.
    pub points: Option<f64>,
    /// Fit to show to the student: it names no other student.
    pub explanation: String,
    /// By expected share: the 95% interval for what its results earn, before the floor.
    pub interval: Option<[f64; 2]>,
    /// The points before the late penalty and the adjustment.
    earned: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GradingError {
    #[error("every engine is a baseline, so there is nobody to grade")]
    NoStudents,
    #[error(
        "grading by share of points is refused, because the students did not all meet the same opponents: a weak \
         program among weak ones would outscore a strong one among strong ones; write `by = \"expected-share\"` or \
         `by = \"rank\"` under `[grading]`, and `referee run` the roster again, which replays nothing"
    )]
    UnlikeOpponents,
}

/// A file for a gradebook, and what to know before uploading it.
#[derive(Debug)]
pub struct Upload {
    pub text: String,
    pub warnings: Vec<String>,
}

impl Grades {
    /// An unfinished tournament is graded as it stands. No grade falls below what the same program
    /// had earned in `releases`.
    pub fn of(tournament: &Tournament, releases: &[Release]) -> Result<Grades, GradingError> {
        Grades::compute(tournament, releases, true)
    }

    /// From the results alone. `releases` only serve to say what has changed.
    pub fn afresh(tournament: &Tournament, releases: &[Release]) -> Result<Grades, GradingError> {
        Grades::compute(tournament, releases, false)
    }

    fn compute(
        tournament: &Tournament,
        releases: &[Release],
        keeps_released: bool,
    ) -> Result<Grades, GradingError> {
        let tournament = &*tournament.first_stages(tournament.roster.graded_stages());
        let roster = tournament.roster;
        if roster.engines.iter().all(|engine| engine.baseline) {
            return Err(GradingError::NoStudents);
        }
        let cards = scorecard::of_everyone(tournament);
        let fit = ClassFit::of(tournament, &cards);
        let grader = Grader::new(tournament, &cards, &fit)?;
        let released = Released::of(releases);

        let (mut students, mut changes) = (Vec::new(), Vec::new());
        for engine in roster.engines.iter().filter(|engine| !engine.baseline) {
            let mut grade = grader.grade(engine);
            let from_results = grade.earned;
            if keeps_released {
                released.keep(&mut grade, engine, roster.grading.points);
            }
            adjustments::apply(&mut grade, engine, &roster.grading);
            changes.extend(released.change(&grade, engine, from_results));
            students.push(grade);
        }
        changes.extend(release::removed(releases, roster));
        Ok(Grades {
            full_marks: roster.grading.points,
            students,
            changes,
            warnings: grader.warnings(),
            strengths: Strengths::measured(tournament, &fit, grader.by),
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

fn hundredths(points: f64) -> f64 {
    // Adding zero turns -0 into 0.
    round_points(points * 100.0).round() / 100.0 + 0.0
}

/// Rounded down, so that a share which misses a threshold never reads as if it had reached it.
fn percent(share: f64) -> String {
    format!("{}%", round_points(share * 1000.0).floor() / 10.0)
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
