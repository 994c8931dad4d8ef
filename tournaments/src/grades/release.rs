//! Grades that have been handed out: recording them, keeping them from falling, and what has
//! changed since.

use std::collections::BTreeMap;
use std::fmt;

use referee_text::escape::printable;

use super::{Grade, Grades, hundredths};
use crate::journal::{Release, ReleasedGrade};
use crate::roster::{Engine, Roster};

/// Each student's grade in the last release that had one for them.
pub(super) struct Released<'a>(BTreeMap<&'a str, (&'a Release, &'a ReleasedGrade)>);

/// How a grade differs from the one that was released.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub name: String,
    pub released: Option<f64>,
    pub now: Option<f64>,
    pub cause: ChangeCause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeCause {
    /// The released grade stands, though the results now earn only this.
    Kept(f64),
    Entered,
    Removed,
    Resubmitted,
    /// The results, or the rules of grading.
    Results,
    /// `late`, `late_penalty` or `adjust`.
    Adjusted,
}

impl<'a> Released<'a> {
    pub(super) fn of(releases: &'a [Release]) -> Released<'a> {
        let grades = releases.iter().flat_map(|release| {
            (release.grades.iter()).map(move |grade| (&*grade.name, (release, grade)))
        });
        Released(grades.collect())
    }

    /// What was released for the program that this engine still has, out of today's full marks.
    fn earned(&self, engine: &Engine, full_marks: f64) -> Option<f64> {
        let (release, grade) = self.0.get(&*engine.name)?;
        let earned = match release.full_marks == full_marks {
            true => grade.earned,
            false => hundredths(grade.earned / release.full_marks * full_marks),
        };
        (engine.plays() && grade.program == engine.program()).then_some(earned.min(full_marks))
    }

    /// Raises a grade to what the same program had earned when it was released.
    pub(super) fn keep(&self, grade: &mut Grade, engine: &Engine, full_marks: f64) {
        let released = self.earned(engine, full_marks);
        if let Some(kept) = released.filter(|&released| Some(released) > grade.earned) {
            grade.explanation +=
                &format!(" It keeps the {kept} that it had earned when the grades were released.");
            (grade.earned, grade.points) = (Some(kept), Some(kept));
        }
    }

    /// `from_results` is what the results earn today, before a released grade is kept.
    pub(super) fn change(
        &self,
        grade: &Grade,
        engine: &Engine,
        from_results: Option<f64>,
    ) -> Option<Change> {
        let before = self.0.get(&*engine.name).map(|&(_, grade)| grade);
        let released = before.map(|before| before.points);
        let cause = match before {
            _ if self.0.is_empty() => return None,
            None => grade.points.map(|_| ChangeCause::Entered)?,
            Some(_) if grade.points.is_none() => ChangeCause::Removed,
            Some(before) if before.program != engine.program() => ChangeCause::Resubmitted,
            Some(_) if released == grade.points => {
                ChangeCause::Kept(from_results.filter(|&now| Some(now) < grade.earned)?)
            }
            Some(before) if grade.earned == Some(before.earned) => ChangeCause::Adjusted,
            Some(_) => ChangeCause::Results,
        };
        Some(Change {
            name: grade.name.clone(),
            released,
            now: grade.points,
            cause,
        })
    }
}

/// The students of the last release who have left the roster, or become baselines.
pub(super) fn removed(releases: &[Release], roster: &Roster) -> Vec<Change> {
    let grades = releases
        .last()
        .into_iter()
        .flat_map(|release| &release.grades);
    let gone = grades.filter(|grade| {
        roster
            .engine(&grade.name)
            .is_none_or(|engine| engine.baseline)
    });
    gone.map(|grade| Change {
        name: grade.name.clone(),
        released: Some(grade.points),
        now: None,
        cause: ChangeCause::Removed,
    })
    .collect()
}

impl Grades {
    /// The journal's record of handing these grades out. `now` is in seconds since 1970.
    pub fn release(&self, roster: &Roster, now: u64) -> Release {
        let grades = self.students.iter().filter_map(|grade| {
            Some(ReleasedGrade {
                name: grade.name.clone(),
                program: roster.engine(&grade.name)?.program(),
                earned: grade.earned?,
                points: grade.points?,
                explanation: grade.explanation.clone(),
            })
        });
        Release {
            released_at: now,
            full_marks: self.full_marks,
            grades: grades.collect(),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [released, now] = [self.released, self.now]
            .map(|points| points.map_or("no grade".to_owned(), |points| points.to_string()));
        let name = printable(&self.name);
        let why = match self.cause {
            ChangeCause::Kept(earned) => {
                return write!(
                    f,
                    "{name}: stays at {now}, though its results now earn {earned}"
                );
            }
            ChangeCause::Entered => "it is new",
            ChangeCause::Removed => "it is no longer graded",
            ChangeCause::Resubmitted => "its program has changed",
            ChangeCause::Results => "the results or `[grading]` have changed",
            ChangeCause::Adjusted => "its late penalty or `adjust` has changed",
        };
        write!(f, "{name}: from {released} to {now}, as {why}")
    }
}
