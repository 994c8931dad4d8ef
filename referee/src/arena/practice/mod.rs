//! The thread that checks uploads.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use referee_tournaments::roster::WrittenRoster;

use super::course::Course;
use super::store::{PlayerId, Store};
use super::student::{Upload, UploadId};
use crate::check;
use crate::class::Class;
use crate::error::{CliError, Context};
use crate::runner::{Interrupts, results_folder};

pub(crate) struct Practice {
    course: Arc<Mutex<Arc<Course>>>,
    status: Arc<Status>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub(crate) struct Status {
    pub(crate) ratings: HashMap<PlayerId, Rating>,
    /// The best first: each student's entry, and the baselines.
    pub(crate) ranking: Vec<PlayerId>,
    pub(crate) checking: Vec<UploadId>,
    pub(crate) playing: usize,
    pub(crate) cores: usize,
    pub(crate) is_resting: bool,
    /// For staff.
    pub(crate) trouble: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Rating {
    pub(crate) elo: f64,
    /// Half of the 95% interval.
    pub(crate) margin: f64,
    pub(crate) games: u32,
    pub(crate) is_settled: bool,
}

impl Practice {
    pub(crate) fn start(
        store: Arc<Store>,
        course: Arc<Course>,
        jobs: Option<usize>,
        interrupts: &Interrupts,
    ) -> Result<Practice, CliError> {
        let course = Arc::new(Mutex::new(course));
        let (shared, interrupts) = (Arc::clone(&course), interrupts.clone());
        let thread = thread::Builder::new().spawn(move || {
            while !interrupts.is_winding_down() {
                let course = Arc::clone(&shared.lock());
                let uploads = course.to_check(&store.students().unwrap_or_default());
                if let Err(error) = check_now(&store, &course, &uploads, jobs, &interrupts) {
                    tracing::warn!("{error}");
                }
                thread::park_timeout(Duration::from_secs(2));
            }
        });
        Ok(Practice {
            course,
            status: Arc::default(),
            thread: thread.context("start the checks")?,
        })
    }

    pub(crate) fn set_course(&self, course: Arc<Course>) {
        *self.course.lock() = course;
        self.wake();
    }

    pub(crate) fn wake(&self) {
        self.thread.thread().unpark();
    }

    pub(crate) fn status(&self) -> Arc<Status> {
        Arc::clone(&self.status)
    }

    pub(crate) fn stop(self) {
        self.wake();
        let _ = self.thread.join();
    }
}

/// For the holder of the store's lock.
pub(crate) fn check_now(
    store: &Store,
    course: &Course,
    uploads: &[Upload],
    jobs: Option<usize>,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    let options = check::Options {
        jobs: jobs.unwrap_or(1),
        seed: 0,
        budget: course.roster.arena.check_time,
        budget_start: None,
        is_whole_class: true,
    };
    for upload in uploads {
        let scratch = results_folder::temporary()?;
        let roster = WrittenRoster {
            engines: course.with_upload(upload).into_iter().collect(),
            ..course.roster.clone()
        };
        let assessed = Class::beside(roster, &course.path, scratch.path()).and_then(|class| {
            let engines: Vec<_> = class.roster.engines.iter().collect();
            check::assess(&class, &engines, scratch.path(), &options, interrupts)
        });
        interrupts.check()?;
        match assessed {
            Ok(assessments) => assessments.iter().try_for_each(|assessment| {
                store.finish_check(upload.id, course.check_conditions(), assessment)
            })?,
            Err(error) => store.postpone_check(upload.id, &error.to_string())?,
        }
    }
    Ok(())
}
