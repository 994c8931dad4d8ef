//! What a free core does next, and what is kept of it. A scheduler serves one game under one set of
//! limits.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use referee_protocols::Side;
use referee_sandbox::{Confinement, machine};
use referee_text::escape::printable;
use referee_tournaments::roster::Source;

use super::Status;
use super::backoff::Backoff;
use super::checks::Checks;
use super::field::Field;
use super::games::Games;
use super::task::{Failure, Outcome, Task, Work};
use crate::arena::course::Course;
use crate::arena::store::{self, Store};
use crate::arena::student::Upload;
use crate::error::CliError;
use crate::runner::{Interrupts, capacity};

/// The store is read this often even if nobody has written to it, since pauses end with time.
const REREAD: Duration = Duration::from_secs(10);
const STORE_RETRIES: Backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(10));
/// Staff are not told of a check that works at the second try.
const QUIET_FAILURES: u32 = 1;
const MAX_TROUBLES: usize = 10;

/// What this machine can give a course's games.
pub(super) struct Machine {
    pub(super) confinement: Confinement,
    pub(super) jobs: usize,
}

pub(super) struct Scheduler {
    store: Arc<Store>,
    course: Arc<Course>,
    pub(super) machine: Machine,
    checks: Checks,
    field: Field,
    games: Games,
    /// The oldest first.
    running: Vec<Arc<Task>>,
    /// Finished work that the store could not take. No more is started meanwhile.
    unsaved: VecDeque<(Arc<Task>, Outcome)>,
    store_retries: Backoff,
    store_fault: Option<String>,
    /// None if the store should be read at once.
    read_at: Option<Instant>,
    outside_version: i64,
    was_last_a_check: bool,
    is_closing: bool,
    /// Since the last [`Scheduler::take_status`].
    has_changed: bool,
}

impl Machine {
    pub(super) fn for_course(
        course: &Course,
        store: &Store,
        jobs: Option<usize>,
    ) -> Result<Machine, CliError> {
        let settings = &course.roster.class.settings;
        let jobs = jobs.unwrap_or_else(|| machine::default_jobs(&settings.limits));
        Ok(Machine {
            confinement: course.confinement(store)?,
            // What Java needs beyond this is tested for each upload that has any.
            jobs: capacity::jobs_under(settings, false, capacity::Work::Games, jobs)?,
        })
    }
}

impl Scheduler {
    pub(super) fn new(
        store: &Arc<Store>,
        course: Arc<Course>,
        jobs: Option<usize>,
    ) -> Result<Scheduler, CliError> {
        let mut scheduler = Scheduler {
            machine: Machine::for_course(&course, store, jobs)?,
            checks: Checks::default(),
            field: Field::new(store)?,
            games: Games::resume(store, course.practice_conditions())?,
            running: Vec::new(),
            unsaved: VecDeque::new(),
            store_retries: STORE_RETRIES,
            store_fault: None,
            read_at: None,
            outside_version: 0,
            was_last_a_check: false,
            is_closing: false,
            has_changed: true,
            store: Arc::clone(store),
            course,
        };
        scheduler.sync(Instant::now());
        Ok(scheduler)
    }

    /// A course that needs other games or other sandboxes closes this scheduler.
    pub(super) fn set_course(&mut self, course: &Arc<Course>) {
        if Arc::ptr_eq(course, &self.course) || self.is_closing {
            return;
        }
        if !has_same_conditions(course, &self.course) {
            self.close();
            return self.drop_running();
        }
        self.course = Arc::clone(course);
        self.checks.retry_now();
        self.games.retry_now();
        self.field.read_again();
        self.note_change();
    }

    pub(super) fn note_change(&mut self) {
        self.read_at = None;
    }

    /// Starts no more tasks.
    pub(super) fn close(&mut self) {
        self.is_closing = true;
    }

    pub(super) fn is_closing(&self) -> bool {
        self.is_closing
    }

    pub(super) fn drop_running(&self) {
        self.running.iter().for_each(|task| task.interrupts.stop());
    }

    pub(super) fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// New uploads come first. Other checks take turns with games.
    pub(super) fn start_task(&mut self, now: Instant) -> Option<Arc<Task>> {
        if self.is_closing || self.store_fault.is_some() || self.read_at.is_none() {
            return None;
        }
        let work = match self.checks.start_urgent(now) {
            Some(upload) => self.check(upload),
            None if self.was_last_a_check => self.game(now).or_else(|| self.other_check(now)),
            None => self.other_check(now).or_else(|| self.game(now)),
        }?;
        self.was_last_a_check = matches!(work, Work::Check(..));
        let task = Arc::new(Task {
            work,
            course: Arc::clone(&self.course),
            started: now,
            interrupts: Interrupts::default(),
        });
        self.running.push(Arc::clone(&task));
        self.has_changed = true;
        Some(task)
    }

    /// Drops games for uploads that have waited, those that have run least first. A dropped game
    /// has no result, and is played again.
    pub(super) fn make_way_for_checks(&self, now: Instant) {
        let free_cores = self.machine.jobs.saturating_sub(self.running.len());
        let wanted = self.checks.overdue(now).saturating_sub(free_cores);
        let games = (self.running.iter().rev()).filter(|task| matches!(task.work, Work::Play(..)));
        if !self.is_closing && self.store_fault.is_none() {
            games.take(wanted).for_each(|task| task.interrupts.stop());
        }
    }

    pub(super) fn finish_task(&mut self, task: Arc<Task>, outcome: Outcome, now: Instant) {
        self.running.retain(|other| !Arc::ptr_eq(other, &task));
        self.unsaved.push_back((task, outcome));
        self.has_changed = true;
        self.sync(now);
    }

    /// Writes what is finished to the store, and reads what is new there.
    pub(super) fn sync(&mut self, now: Instant) {
        if self.store_retries.is_waiting(now) && !self.is_closing {
            return;
        }
        let fault = self.save(now).and_then(|()| self.read(now)).err();
        match fault {
            Some(_) => self.store_retries.fail(now),
            None => self.store_retries.reset(),
        }
        let fault = fault.map(|error| format!("checks and practice games wait, because {error}"));
        self.has_changed |= fault != self.store_fault;
        self.store_fault = fault;
    }

    /// None if it is as it was.
    pub(super) fn take_status(&mut self) -> Option<Status> {
        if !std::mem::take(&mut self.has_changed) {
            return None;
        }
        let (mut checking, mut playing) = (Vec::new(), 0);
        for task in &self.running {
            match &task.work {
                Work::Check(upload, _) => checking.push(upload.id),
                Work::Play(..) => playing += 1,
            }
        }
        let ratings = self.games.ratings();
        Some(Status {
            ranking: self.field.ranking(&ratings),
            ratings,
            checking,
            playing,
            cores: self.machine.jobs,
            is_resting: false,
            trouble: self.trouble(),
        })
    }

    fn trouble(&self) -> Option<String> {
        let unchecked = self.checks.uploads().filter_map(|upload| {
            let (engine, why) = (
                self.course.engine_of(upload.student)?,
                upload.trouble.as_ref()?,
            );
            Some(format!(
                "{}'s upload {} could not be checked: {why}",
                engine.name, upload.number
            ))
        });
        let lines = (self.store_fault.iter())
            .chain(self.games.troubles())
            .chain(self.field.troubles());
        let lines: Vec<String> = (lines.cloned().chain(unchecked).take(MAX_TROUBLES))
            .map(|line| printable(&line.replace('\n', " ")).into_owned())
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn other_check(&mut self, now: Instant) -> Option<Work> {
        let upload = self.checks.start_any(now)?;
        self.check(upload)
    }

    fn check(&mut self, upload: Upload) -> Option<Work> {
        let contestant = self
            .field
            .contestant_for(&upload, &self.course, &self.store)?;
        Some(Work::Check(upload, contestant))
    }

    fn game(&mut self, now: Instant) -> Option<Work> {
        let pairing = self.games.start(now)?;
        let contestants = pairing.players.map(|player| self.field.contestant(player));
        Some(Work::Play(pairing, contestants))
    }

    fn save(&mut self, now: Instant) -> store::Result<()> {
        while let Some((task, outcome)) = self.unsaved.pop_front() {
            if let Err(error) = self.keep(&task, &outcome, now) {
                self.unsaved.push_front((task, outcome));
                return Err(error);
            }
        }
        if self.games.has_unsaved_ratings() {
            self.games.save_ratings(&self.store)?;
            self.has_changed = true;
        }
        Ok(())
    }

    /// After an error, this can be called again with the same outcome.
    fn keep(&mut self, task: &Task, outcome: &Outcome, now: Instant) -> store::Result<()> {
        match (&task.work, outcome) {
            (Work::Check(upload, _), Outcome::Checked(assessment)) => {
                (self.store).finish_check(upload.id, task.course.check_conditions(), assessment)?;
                self.checks.finish(upload, now - task.started, now);
            }
            (Work::Check(upload, _), Outcome::Failed(failure)) => {
                if self.checks.postpone(upload, now) > QUIET_FAILURES {
                    self.store.postpone_check(upload.id, failure.why())?;
                }
            }
            (Work::Check(upload, _), _) => self.checks.cancel(upload),
            (Work::Play(pairing, _), Outcome::Played(played, seconds)) => {
                self.games.finish(pairing, played, *seconds, &self.store)?;
                (Side::BOTH.into_iter())
                    .for_each(|side| self.field.note_game(pairing.players[side]));
                return Ok(());
            }
            (Work::Play(pairing, _), Outcome::Failed(Failure::Program(side, why))) => {
                self.games.cancel(pairing);
                self.field.suspend(pairing.players[*side], why, now);
            }
            (Work::Play(pairing, _), Outcome::Failed(Failure::GameFile(why))) => {
                self.games.blame_game_file(pairing, why, now);
            }
            (Work::Play(pairing, contestants), Outcome::Failed(Failure::Machine(why))) => {
                self.games.blame_machine(pairing, why, now);
                (Side::BOTH.into_iter()).for_each(|side| self.field.distrust(&contestants[side]));
            }
            (Work::Play(pairing, _), _) => self.games.cancel(pairing),
        }
        self.note_change();
        Ok(())
    }

    fn read(&mut self, now: Instant) -> store::Result<()> {
        let outside_version = self.store.outside_version()?;
        let is_fresh = self.read_at.is_some_and(|at| now < at + REREAD);
        if self.is_closing || is_fresh && outside_version == self.outside_version {
            return Ok(());
        }
        let (course, store) = (&*self.course, &*self.store);
        let students = store.students()?;
        self.checks.set_queue(course.to_check(&students), now);
        let unchecked = self.checks.uploads().map(|upload| upload.id).collect();
        self.field
            .update(course, store, &students, &unchecked, now)?;
        self.games.set_field(self.field.playing(now));
        let in_use = self.running.iter().flat_map(|task| task.work.contestants());
        self.field.remove_other_builds(in_use, store);
        (self.read_at, self.outside_version, self.has_changed) = (Some(now), outside_version, true);
        Ok(())
    }
}

/// The roster's own programs count, since sandboxes must hide their paths.
fn has_same_conditions(one: &Course, other: &Course) -> bool {
    fn paths(course: &Course) -> impl Iterator<Item = &Source> {
        let sources = course.roster.engines.iter().map(|engine| &engine.source);
        sources.filter(|source| matches!(source, Source::Path(_)))
    }
    let (class, other_class) = (&one.roster.class, &other.roster.class);
    one.check_conditions() == other.check_conditions()
        && one.practice_conditions() == other.practice_conditions()
        && (class.sandbox, &class.grants) == (other_class.sandbox, &other_class.grants)
        && paths(one).eq(paths(other))
}
