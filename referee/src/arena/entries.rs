//! Putting the students' entries into a roster, for `run` and `check`.

use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use jiff::Timestamp;
use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::roster::{Engine, WrittenRoster, shell_word};

use super::course::{self, Course};
use super::store::{Note, Store};
use super::student::{Choice, State, Student, Upload};
use super::{practice, wording};
use crate::class::Class;
use crate::error::CliError;
use crate::runner::Interrupts;

const POLL: Duration = Duration::from_millis(200);

/// The class of the roster at `path`, with each student's entry for their program. With no arena
/// beside the roster, this is [`Class::beside`].
pub(crate) fn class(roster: WrittenRoster, path: &Path, results: &Path) -> Result<Class, CliError> {
    let Some(store) = Store::find_beside(path)? else {
        return Class::beside(roster, path, results);
    };
    let students = store.students()?;
    let course = course_of(roster, path, &store, &students)?;
    let entries: Vec<(&Student, &Upload)> = (students.iter())
        .filter(|student| is_entered(&course, student))
        .filter_map(|student| Some((student, course.entry(student)?)))
        .collect();
    describe(&course, &students, &entries);

    let mut roster = course.roster.clone();
    let entered = entries
        .iter()
        .filter_map(|(_, upload)| course.with_upload(upload));
    for engine in entered {
        let listed = roster
            .engines
            .iter_mut()
            .find(|listed| listed.name == engine.name);
        *listed.expect("a student's engine is in the roster") = engine;
    }
    let mut class = Class::beside(roster, path, results)?;
    class.secrets.push(store.folder().to_owned());
    Ok(class)
}

/// Whether an upload that is still arriving, or waits for its check, may change an entry.
pub(crate) fn is_unsettled(path: &Path) -> Result<bool, CliError> {
    let Some(store) = Store::find_beside(path)? else {
        return Ok(false);
    };
    let mut uploads = store
        .students()?
        .into_iter()
        .flat_map(|student| student.uploads);
    Ok(!store.drafts().is_empty() || uploads.any(|upload| upload.state == State::Waiting))
}

/// Returns once each upload that had begun has arrived, and has been checked if that matters. If no
/// arena is running, the checks are made here.
pub(crate) fn settle(
    path: &Path,
    jobs: Option<usize>,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    let Some(store) = Store::find_beside(path)? else {
        return Ok(());
    };
    let drafts = store.drafts();
    let is_arriving = || {
        Ok::<_, CliError>(drafts.iter().any(|draft| draft.exists()) && store.try_lock()?.is_none())
    };
    if is_arriving()? {
        tracing::info!("Waiting for {} to arrive.", count(drafts.len(), "upload"));
    }
    while is_arriving()? {
        interrupts.check()?;
        sleep(POLL);
    }

    let students = store.students()?;
    let course = course_of(course::read_with_game(path)?, path, &store, &students)?;
    // Later uploads are not waited for, or a busy class would keep `run` from starting.
    let uploads = students.iter().flat_map(|student| &student.uploads);
    let last = uploads.map(|upload| upload.id).max();
    let pending = || {
        let mut uploads = undecided(&course, &store.students()?);
        uploads.retain(|upload| Some(upload.id) <= last);
        Ok::<_, CliError>(uploads)
    };
    let mut waiting = pending()?;
    if !waiting.is_empty() {
        tracing::info!("{} must be checked first.", count(waiting.len(), "upload"));
    }
    while !waiting.is_empty() {
        let lock = store.try_lock()?;
        match lock {
            Some(_) => practice::check_now(&store, &course, &waiting, jobs, interrupts)?,
            None => sleep(POLL),
        }
        interrupts.check()?;
        waiting = pending()?;
        let is_stuck = lock.is_some() || waiting.iter().all(|upload| upload.trouble.is_some());
        if is_stuck && !waiting.is_empty() {
            return Err(unchecked(&course, &waiting));
        }
    }
    Ok(())
}

/// Another roster in the folder may be another assignment's, so it takes uploads only for those of
/// its engines that have no program.
fn course_of(
    roster: WrittenRoster,
    path: &Path,
    store: &Store,
    students: &[Student],
) -> Result<Course, CliError> {
    let mut course = Course::new(path, roster, students);
    if other_roster(path, store)?.is_some() {
        course.forget_students_with_paths();
    }
    Ok(course)
}

/// The name of the roster that the store serves, if that is another file than `path`.
pub(super) fn other_roster(path: &Path, store: &Store) -> Result<Option<String>, CliError> {
    let is_other = |name: &String| {
        let served = path.with_file_name(name).canonicalize();
        served.is_ok_and(|served| path.canonicalize().is_ok_and(|given| given != served))
    };
    Ok(store.note(Note::Roster)?.filter(is_other))
}

fn is_entered(course: &Course, student: &Student) -> bool {
    course
        .engine_of(student.id)
        .is_some_and(|engine| !engine.excused)
}

fn undecided(course: &Course, students: &[Student]) -> Vec<Upload> {
    let entered = students
        .iter()
        .filter(|student| is_entered(course, student));
    let uploads = entered.flat_map(|student| student.undecided(course.has_path(student.id)));
    uploads.cloned().collect()
}

fn unchecked(course: &Course, uploads: &[Upload]) -> CliError {
    let line = |upload: &Upload| {
        let Engine { name, .. } = course.engine_of(upload.student)?;
        let why = upload.trouble.as_deref().unwrap_or("its check did not end");
        let line = format!(
            "{name}'s upload {} could not be checked: {why}",
            upload.number
        );
        Some(printable(&line).into_owned())
    };
    let lines: Vec<String> = uploads.iter().filter_map(line).collect();
    CliError::Machine(lines.join("\nerror: ")).and(&format!(
        "Nothing was played, as that may be the entry. Fix the cause, or name the upload to play: \
         `referee arena {} --choose NAME NUMBER`.",
        shell_word(&course.path)
    ))
}

/// Tells staff of each entry that is not simply the last upload that passed.
fn describe(course: &Course, students: &[Student], entries: &[(&Student, &Upload)]) {
    let warn = |fits: &dyn Fn(&Student) -> bool, sentence: &str| {
        let fitting = students
            .iter()
            .filter(|student| student.kept().next().is_some() && fits(student));
        let names: Vec<&str> = fitting
            .map(|student| {
                course
                    .engine_of(student.id)
                    .map_or(&*student.name, |engine| &engine.name)
            })
            .collect();
        if !names.is_empty() {
            tracing::warn!(
                "{}",
                printable(&sentence.replacen("{}", &names.join(", "), 1))
            );
        }
    };
    let entry = |student: &Student| {
        course
            .entry(student)
            .filter(|_| is_entered(course, student))
            .map(|upload| upload.state)
    };
    let is_unchosen = |student: &Student| student.choice == Choice::LastPassed;
    let command = format!("referee arena {}", shell_word(&course.path));
    if !entries.is_empty() {
        tracing::info!(
            "The arena has an entry for {}.",
            count(entries.len(), "student")
        );
    }
    warn(
        &|student| {
            course.engine_of(student.id).is_none()
                && !course
                    .roster
                    .engines
                    .iter()
                    .any(|engine| engine.name == student.name)
        },
        &format!(
            "the uploads of {{}} are not played, since the roster no longer has them; after a change of name, run `{command} --rename OLD NEW`"
        ),
    );
    warn(
        &|student| {
            course
                .engine_of(student.id)
                .is_some_and(|engine| engine.excused)
        },
        "the uploads of {} are not played, since the roster says `excused`",
    );
    warn(
        &|student| entry(student) == Some(State::Failed),
        "the entry of {} fails its check, and is played as it is",
    );
    warn(
        &|student| entry(student).is_some() && course.has_path(student.id) && is_unchosen(student),
        &format!(
            "for {{}} an upload is played, and not the roster's `path`; `{command} --choose NAME path` changes that"
        ),
    );
    warn(
        &|student| is_entered(course, student) && entry(student).is_none() && is_unchosen(student),
        "for {} the roster's `path` is played, since no upload has passed its check",
    );
    warn(
        &|student| {
            is_entered(course, student)
                && student
                    .undecided(course.has_path(student.id))
                    .next()
                    .is_some()
        },
        "an upload of {} waits for its check, and may become the entry",
    );
    let deadlines = course
        .students()
        .filter_map(|(student, _)| course.deadline(student));
    if let Some(last) = deadlines
        .max()
        .filter(|last| last.timestamp() > Timestamp::now())
    {
        tracing::warn!(
            "the arena takes uploads until {}; run this again then, to play those that came since",
            wording::time(last.timestamp(), last.time_zone())
        );
    }
}
