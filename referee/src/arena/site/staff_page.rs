//! The staff's page.

use std::collections::HashMap;

use referee_report::arena::{Failure, Machine, Queued, StaffPage, StaffRow};
use referee_sandbox::machine;

use super::Site;
use super::ranking::Ranking;
use super::refusal::Result;
use super::roster::LoadedRoster;
use crate::arena::practice::Status;
use crate::arena::store::Store;
use crate::arena::student::{State, Student, Upload};
use crate::arena::wording;

impl Site {
    pub(super) fn staff_page(&self) -> Result<String> {
        let (roster, students) = (self.roster(), self.store.students()?);
        let ranking = self.ranking(&roster)?;
        let (course, status) = (&roster.course, &ranking.status);
        let rows = (students.iter()).map(|student| self.staff_row(student, &roster, &ranking));
        let mut rows: Vec<StaffRow> = rows.filter_map(Result::transpose).collect::<Result<_>>()?;
        rows.sort_by_key(|row| row.name.to_lowercase());
        let names: HashMap<_, _> =
            (course.students().map(|(id, engine)| (id, &*engine.name))).collect();
        let queued = |upload: Upload| Queued {
            name: names[&upload.student],
            upload: upload.number,
            time: wording::short_time(upload.received_at, &roster.zone),
            is_being_checked: status.checking.contains(&upload.id),
            trouble: upload.trouble,
        };
        let problems = status.trouble.iter().flat_map(|trouble| trouble.lines());
        let page = StaffPage {
            frame: &roster.frame,
            deadline: roster.deadline(),
            roster_problem: self.roster_problem.lock().clone(),
            problems: problems.map(referee_text::words::capitalised).collect(),
            students: rows,
            queue: course.to_check(&students).into_iter().map(queued).collect(),
            machine: self.machine(status, &students),
        };
        Ok(page.to_string())
    }

    /// None for a student who has left the roster.
    fn staff_row<'a>(
        &self,
        student: &'a Student,
        roster: &'a LoadedRoster,
        ranking: &Ranking,
    ) -> Result<Option<StaffRow<'a>>> {
        let course = &roster.course;
        let Some(engine) = course.engine_of(student.id) else {
            return Ok(None);
        };
        let (entry, has_path) = (course.entry(student), course.has_path(student.id));
        let extension = (course.roster.arena.extensions.get(&engine.name)).map(|until| {
            format!(
                "until {}",
                wording::short_time(until.timestamp(), &roster.zone)
            )
        });
        let tags = [
            engine.excused.then(|| "excused".to_owned()),
            student.token.is_none().then(|| "link revoked".to_owned()),
            extension,
        ];
        let (rank, rating) = ranking.place(student.id);
        let last_upload = student.uploads.last().map(|upload| upload.received_at);
        Ok(Some(StaffRow {
            id: student.id.0,
            name: &engine.name,
            full_name: engine.full_name.as_deref(),
            alias: course.alias(student),
            tags: tags.into_iter().flatten().collect(),
            is_missing: student.uploads.is_empty() && !has_path && !engine.excused,
            uploads: student.uploads.len(),
            last_upload: last_upload
                .map(|at| (at.as_second(), wording::short_time(at, &roster.zone))),
            entry: (entry.map(|upload| format!("upload {}", upload.number)))
                .or(has_path.then(|| "the roster's".to_owned())),
            folder: entry.map(|upload| {
                Store::relative_upload_folder(upload.id)
                    .display()
                    .to_string()
            }),
            rank,
            rating,
            failure: self.failure(student, entry)?,
        }))
    }

    fn failure(&self, student: &Student, entry: Option<&Upload>) -> Result<Option<Failure>> {
        let checked = student
            .uploads
            .iter()
            .rfind(|upload| upload.state != State::Waiting);
        let Some(failed) = checked.filter(|upload| upload.state == State::Failed) else {
            return Ok(None);
        };
        let details = self.store.upload_details([failed.id])?.into_values().next();
        let step = details.and_then(|details| details.report?.first_failure().cloned());
        Ok(step.map(|step| Failure {
            upload: failed.number,
            step,
            has_fallback: entry.is_some_and(|entry| entry.state == State::Passed),
        }))
    }

    fn machine(&self, status: &Status, students: &[Student]) -> Machine {
        let load = std::fs::read_to_string("/proc/loadavg").ok();
        let disk = rustix::fs::statvfs(self.store.folder()).ok();
        Machine {
            cores: status.cores,
            playing: status.playing,
            is_resting: status.is_resting,
            load: load.and_then(|line| line.split(' ').next()?.parse().ok()),
            free_memory: machine::available_memory(),
            free_disk: disk.map(|disk| disk.f_bavail * disk.f_frsize),
            uploads_on_disk: students
                .iter()
                .flat_map(Student::kept)
                .map(|upload| upload.bytes)
                .sum(),
        }
    }
}
