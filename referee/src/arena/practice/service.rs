//! The practice thread. It has a pool of workers only while there is work, so an arena at rest holds
//! no core and no sandbox.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Status;
use super::backoff::Backoff;
use super::scheduler::Scheduler;
use super::task::Task;
use crate::arena::course::Course;
use crate::arena::store::Store;
use crate::error::CliError;
use crate::runner::{Interrupts, Update, WorkerPool};

/// How soon a resting arena notices what another process has written.
const POLL: Duration = Duration::from_millis(500);
const RESTARTS: Backoff = Backoff::new(Duration::from_secs(2), Duration::from_secs(60));

/// What the thread shares with the site.
pub(super) struct Service {
    store: Arc<Store>,
    jobs: Option<usize>,
    interrupts: Interrupts,
    course: Mutex<Arc<Course>>,
    has_store_changed: AtomicBool,
    status: Mutex<Arc<Status>>,
}

impl Service {
    pub(super) fn new(
        store: Arc<Store>,
        course: Arc<Course>,
        jobs: Option<usize>,
        interrupts: &Interrupts,
    ) -> Service {
        Service {
            store,
            jobs,
            interrupts: interrupts.clone(),
            course: Mutex::new(course),
            has_store_changed: AtomicBool::new(false),
            status: Mutex::default(),
        }
    }

    pub(super) fn set_course(&self, course: Arc<Course>) {
        *self.course.lock() = course;
    }

    pub(super) fn note_change(&self) {
        self.has_store_changed.store(true, Ordering::Release);
    }

    pub(super) fn status(&self) -> Arc<Status> {
        Arc::clone(&self.status.lock())
    }

    pub(super) fn stop(&self) {
        if !self.interrupts.is_winding_down() {
            self.interrupts.stop();
        }
    }

    /// Only a failure to start ends it early. After that, students must be able to hand in whatever
    /// happens here, so it tells staff and starts again.
    pub(super) fn run(&self, started: Sender<Result<(), CliError>>) {
        let mut first = match self.scheduler(self.course()) {
            Ok(scheduler) => Some(scheduler),
            Err(error) => return drop(started.send(Err(error))),
        };
        let _ = started.send(Ok(()));
        let mut restarts = RESTARTS;
        while !self.interrupts.is_winding_down() {
            let course = self.course();
            let serve = || match first.take() {
                Some(scheduler) => self.serve(scheduler),
                None => self.serve(self.scheduler(Arc::clone(&course))?),
            };
            let served = catch_unwind(AssertUnwindSafe(serve))
                .unwrap_or_else(|_| Err(CliError::machine("the referee has a bug; see its log")));
            match served {
                Ok(()) => restarts.reset(),
                Err(error) => {
                    restarts.fail(Instant::now());
                    self.wait_after(&error, &course, restarts);
                }
            }
        }
    }

    fn course(&self) -> Arc<Course> {
        Arc::clone(&self.course.lock())
    }

    fn scheduler(&self, course: Arc<Course>) -> Result<Scheduler, CliError> {
        let mut scheduler = Scheduler::new(&self.store, course, self.jobs)?;
        self.publish(scheduler.take_status(), false);
        Ok(scheduler)
    }

    /// Until the scheduler closes.
    fn serve(&self, mut scheduler: Scheduler) -> Result<(), CliError> {
        loop {
            self.update(&mut scheduler);
            if scheduler.is_closing() {
                return Ok(());
            }
            let task = scheduler.start_task(Instant::now());
            self.publish(scheduler.take_status(), task.is_none());
            match task {
                Some(task) => self.work(&mut scheduler, task)?,
                None => thread::park_timeout(POLL),
            }
        }
    }

    /// Does `first`, and all that follows until the cores are idle.
    fn work(&self, scheduler: &mut Scheduler, first: Arc<Task>) -> Result<(), CliError> {
        let machine = &scheduler.machine;
        // A pool that fails stops its interrupts, and that must not stop the site.
        let own = Interrupts::default();
        let pool = WorkerPool::new(machine.confinement.clone(), machine.jobs, &own);
        let (scheduler, first) = (Mutex::new(scheduler), Mutex::new(Some(first)));
        // Once one worker has left, all must, or the rest would go on short of cores.
        let has_ended = AtomicBool::new(false);
        let next = || {
            let mut scheduler = scheduler.lock();
            if has_ended.load(Ordering::Relaxed) {
                return Poll::Ready(None);
            }
            let task = (first.lock().take()).or_else(|| scheduler.start_task(Instant::now()));
            has_ended.store(scheduler.is_idle(), Ordering::Relaxed);
            match task {
                None if !scheduler.is_idle() => Poll::Pending,
                task => Poll::Ready(task),
            }
        };
        pool.serve(
            next,
            async |task, sandboxes| task.run(&self.interrupts, sandboxes).await,
            |update| {
                let mut scheduler = scheduler.lock();
                match update {
                    Update::Done(task, outcome) => {
                        scheduler.finish_task(task, outcome, Instant::now())
                    }
                    Update::Retrying(..) | Update::FreeCore => {}
                    Update::Tick => {
                        self.update(&mut scheduler);
                        scheduler.make_way_for_checks(Instant::now());
                        self.publish(scheduler.take_status(), false);
                    }
                }
            },
        )
    }

    /// Passes on what has happened outside.
    fn update(&self, scheduler: &mut Scheduler) {
        if self.interrupts.is_winding_down() {
            scheduler.close();
        }
        scheduler.set_course(&self.course());
        if self.has_store_changed.swap(false, Ordering::Acquire) {
            scheduler.note_change();
        }
        scheduler.sync(Instant::now());
    }

    /// Each new trouble goes to the log too.
    fn publish(&self, changed: Option<Status>, is_resting: bool) {
        let old = self.status();
        let new = match changed {
            Some(status) => status,
            None if old.is_resting != is_resting => Status::clone(&old),
            None => return,
        };
        let known = old.trouble.as_deref().unwrap_or_default();
        for line in new.trouble.iter().flat_map(|trouble| trouble.lines()) {
            if !known.lines().any(|known| known == line) {
                tracing::warn!("{line}");
            }
        }
        *self.status.lock() = Arc::new(Status { is_resting, ..new });
    }

    /// Until the pause is over or the roster changes. Each upload is marked, so that `run` does not
    /// wait for its check.
    fn wait_after(&self, error: &CliError, course: &Arc<Course>, pause: Backoff) {
        let status = Status {
            checking: Vec::new(),
            playing: 0,
            trouble: Some(format!("checks and practice games have stopped: {error}")),
            ..Status::clone(&self.status())
        };
        self.publish(Some(status), true);
        let students = self.store.students().unwrap_or_default();
        for upload in course.to_check(&students) {
            let _ = self.store.postpone_check(upload.id, &error.to_string());
        }
        while pause.is_waiting(Instant::now())
            && Arc::ptr_eq(course, &self.course())
            && !self.interrupts.is_winding_down()
        {
            thread::park_timeout(POLL);
        }
    }
}
