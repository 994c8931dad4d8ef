//! What staff do from the command line, whether or not the arena is running.

use std::path::Path;

use referee_text::escape::printable;
use referee_tournaments::roster::WrittenRoster;
use referee_tournaments::spreadsheet;

use super::course::Course;
use super::entries;
use super::store::{Note, Store};
use super::student::{Choice, State, Student};
use crate::class::read_roster;
use crate::error::CliError;

pub(super) const DEFAULT_PORT: u16 = 8056;

pub(crate) struct Admin {
    store: Store,
    course: Course,
    /// The site's, with a `/` at its end.
    url: String,
}

/// The store for the roster at `path`, with a link for each of its students.
pub(super) fn open(path: &Path, roster: WrittenRoster) -> Result<(Store, Course), CliError> {
    let store = Store::create_beside(path)?;
    if let Some(other) = entries::other_roster(path, &store)? {
        return Err(CliError::Input(format!(
            "{} is the arena of {}, and a folder has only one; name that roster, or give this one a folder of its own",
            store.folder().display(),
            printable(&other)
        )));
    }
    store.set_note(
        Note::Roster,
        &path.file_name().unwrap_or_default().to_string_lossy(),
    )?;
    let course = Course::enrol(path, roster, &store)?;
    Ok((store, course))
}

impl Admin {
    /// Links start with the roster's `url`, or else with `port` on this machine, or else with the
    /// address that the arena last had.
    pub(crate) fn open(path: &Path, port: Option<u16>) -> Result<Admin, CliError> {
        let (store, course) = open(path, read_roster(path)?)?;
        let local = |port: u16| format!("http://127.0.0.1:{port}/");
        let url = (course.roster.arena.url.clone())
            .or(port.filter(|&port| port != 0).map(local))
            .or(store.note(Note::Address)?)
            .unwrap_or(local(DEFAULT_PORT));
        Ok(Admin { store, course, url })
    }

    /// A CSV. A revoked link is an empty cell.
    pub(crate) fn links(&self) -> Result<String, CliError> {
        let students = self.store.students()?;
        let row = |student: &Student| {
            let engine = self.course.engine_of(student.id)?;
            let link = student.token.as_deref().map(|token| self.link(token));
            let cells = [
                engine.name.clone(),
                engine.ids.join(" "),
                link.unwrap_or_default(),
            ];
            Some(cells.map(|cell| spreadsheet::guard(&cell).into_owned()))
        };
        let header = ["name", "id", "link"].map(str::to_owned);
        let rows = [header].into_iter().chain(students.iter().filter_map(row));
        Ok(spreadsheet::write(rows, b','))
    }

    pub(crate) fn staff_link(&self) -> Result<String, CliError> {
        let token = self.store.note(Note::StaffToken)?.unwrap_or_default();
        Ok(format!("{}staff/{token}/", self.url))
    }

    pub(crate) fn reissue_staff_link(&self) -> Result<String, CliError> {
        self.store.reissue_staff_token()?;
        self.staff_link()
    }

    pub(crate) fn revoke(&self, name: &str) -> Result<(), CliError> {
        Ok(self.store.revoke(self.student(name)?.id)?)
    }

    /// Gives the new link.
    pub(crate) fn reissue(&self, name: &str) -> Result<String, CliError> {
        Ok(self.link(&self.store.reissue(self.student(name)?.id)?))
    }

    /// Unlike a student, staff may do this after the deadline.
    pub(crate) fn choose(&self, name: &str, choice: Choice) -> Result<(), CliError> {
        let student = self.student(name)?;
        if choice == Choice::RosterPath && !self.course.has_path(student.id) {
            return Err(refusal(format!(
                "the roster names no program for {name}; give them a `path`, and remove `missing`"
            )));
        }
        if self.store.choose(student.id, choice)? {
            return Ok(());
        }
        let kept: Vec<String> = student
            .kept()
            .map(|upload| upload.number.to_string())
            .collect();
        Err(refusal(match kept.is_empty() {
            true => format!("{name} has no uploads"),
            false => format!("{name} has no such upload, only {}", kept.join(", ")),
        }))
    }

    /// Gives the number of uploads that will be checked again.
    pub(crate) fn recheck(&self, name: &str) -> Result<usize, CliError> {
        recheck(&self.store, &self.student(name)?)
    }

    /// For a student whose name changed in the roster, with no `id` to know them by.
    pub(crate) fn rename(&self, old: &str, new: &str) -> Result<(), CliError> {
        let (students, now) = (self.store.students()?, self.student(new)?);
        let has_left = |student: &&Student| self.course.engine_of(student.id).is_none();
        let before = students
            .iter()
            .filter(has_left)
            .rfind(|student| student.name == old);
        let before = before.ok_or_else(|| {
            refusal(format!(
                "nobody called `{old}` has left the roster; change the name there first"
            ))
        })?;
        if !now.uploads.is_empty() {
            return Err(refusal(format!(
                "{new} has uploads already, which would be set aside; ask them to hand in again instead"
            )));
        }
        Ok(self.store.exchange_names(before, &now)?)
    }

    fn link(&self, token: &str) -> String {
        format!("{}s/{token}/", self.url)
    }

    /// By name in any letter case, or else by gradebook id.
    fn student(&self, name: &str) -> Result<Student, CliError> {
        let enrolled = || self.course.students();
        let found = (enrolled()
            .find(|(_, engine)| engine.name.to_lowercase() == name.to_lowercase()))
        .or_else(|| enrolled().find(|(_, engine)| engine.ids.iter().any(|id| id == name)));
        let mut students = self.store.students()?.into_iter();
        let student = found.and_then(|(id, _)| students.find(|student| student.id == id));
        student.ok_or_else(|| {
            refusal(format!(
                "no student of the roster has the name or id `{name}`; --links lists them"
            ))
        })
    }
}

/// Has the uploads that failed since the student's last pass checked again, and counts them.
pub(super) fn recheck(store: &Store, student: &Student) -> Result<usize, CliError> {
    let since_last_pass = student
        .kept()
        .take_while(|upload| upload.state != State::Passed);
    let failed = since_last_pass.filter(|upload| upload.state == State::Failed);
    let failed: Vec<_> = failed.map(|upload| upload.id).collect();
    store.check_again(&failed)?;
    Ok(failed.len())
}

fn refusal(message: String) -> CliError {
    CliError::input(printable(&message))
}
