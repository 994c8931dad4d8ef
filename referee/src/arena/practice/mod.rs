//! Checking uploads and playing the ladder, in the background.
//!
//! ```text
//! Practice     the site's handle
//! service      the thread, which keeps a pool of workers for as long as there is work
//! scheduler    what a free core does next, and what is kept of it
//!   checks       the order of the uploads
//!   field        who plays, and from which build
//!   games        the ladder and its failures
//! task         a check or a game, on a worker's core
//! ```
//!
//! Nothing here writes to a results folder, so practice cannot reach a grade.

mod backoff;
mod checks;
mod contestant;
mod field;
mod games;
mod scheduler;
mod service;
mod task;

use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle, Thread};

use parking_lot::Mutex;
use referee_sandbox::machine;
pub(crate) use referee_tournaments::ladder::Rating;

use super::course::Course;
use super::store::{PlayerId, Store};
use super::student::{Upload, UploadId};
use crate::error::{CliError, Context};
use crate::runner::{Interrupts, Update, WorkerPool};
use contestant::Contestant;
use scheduler::Machine;
use service::Service;

pub(crate) struct Practice {
    service: Arc<Service>,
    thread: Thread,
    /// None once it has been stopped.
    handle: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Clone, Default)]
pub(crate) struct Status {
    /// Of every player that has played under the present game and limits.
    pub(crate) ratings: HashMap<PlayerId, Rating>,
    /// The best first: each student's entry, and the baselines. Until an entry has played, the
    /// student's last upload that has stands in for it.
    pub(crate) ranking: Vec<PlayerId>,
    pub(crate) checking: Vec<UploadId>,
    pub(crate) playing: usize,
    pub(crate) cores: usize,
    pub(crate) is_resting: bool,
    /// For staff alone: a line for each problem.
    pub(crate) trouble: Option<String>,
}

impl Practice {
    /// Returns once the ratings so far are known. It fails if engines cannot be confined.
    pub(crate) fn start(
        store: Arc<Store>,
        course: Arc<Course>,
        jobs: Option<usize>,
        interrupts: &Interrupts,
    ) -> Result<Practice, CliError> {
        let service = Arc::new(Service::new(store, course, jobs, interrupts));
        let (shared, (sender, started)) = (Arc::clone(&service), mpsc::channel());
        let handle = (thread::Builder::new().name("practice".to_owned()))
            .spawn(move || {
                // The workers and engines inherit this, so pages and a tournament's games come first.
                machine::lower_this_threads_priority();
                shared.run(sender);
            })
            .context("start the practice games")?;
        let has_panicked = |_| CliError::machine("the practice games could not be started");
        started.recv().map_err(has_panicked)??;
        Ok(Practice {
            service,
            thread: handle.thread().clone(),
            handle: Mutex::new(Some(handle)),
        })
    }

    /// The course's game must have been loaded.
    pub(crate) fn set_course(&self, course: Arc<Course>) {
        self.service.set_course(course);
        self.wake();
    }

    /// Says that this process has changed an upload or a choice in the store.
    pub(crate) fn wake(&self) {
        self.service.note_change();
        self.thread.unpark();
    }

    pub(crate) fn status(&self) -> Arc<Status> {
        self.service.status()
    }

    /// Drops the work in progress, unless the interrupts have asked that it may finish.
    pub(crate) fn stop(&self) {
        self.service.stop();
        self.wake();
        let _ = self.handle.lock().take().map(JoinHandle::join);
    }
}

/// Checks `uploads` without a running arena. Only for the holder of the store's lock.
pub(crate) fn check_now(
    store: &Store,
    course: &Course,
    uploads: &[Upload],
    jobs: Option<usize>,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    let Machine { confinement, jobs } = Machine::for_course(course, store, jobs)?;
    let contestant = |upload| Some((upload, Contestant::of_upload(upload, course, store)?));
    let contestants: Vec<(&Upload, Contestant)> = uploads.iter().filter_map(contestant).collect();
    let pool = WorkerPool::new(confinement, jobs.min(uploads.len()).max(1), interrupts);
    let checked = pool.work_through(
        &contestants,
        async |(_, contestant), sandboxes| Ok(task::check(contestant, course, sandboxes).await),
        |update| {
            match update {
                Update::Done((upload, _), Ok(assessment)) => {
                    store.finish_check(upload.id, course.check_conditions(), &assessment)?;
                }
                Update::Done((upload, _), Err(why)) => {
                    store.postpone_check(upload.id, &why.to_string())?;
                }
                Update::Retrying(..) | Update::Tick | Update::FreeCore => {}
            }
            Ok(())
        },
    );
    (contestants.iter()).for_each(|(_, contestant)| contestant.remove_build());
    checked
}
