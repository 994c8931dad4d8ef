//! What the site makes of the roster, and noticing that it has changed.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use referee_report::arena::Frame;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::roster::Settings;
use walkdir::WalkDir;

use super::downloads::Downloads;
use crate::analysis::Analyser;
use crate::arena::course::Course;
use crate::arena::student::StudentId;
use crate::arena::wording;
use crate::error::CliError;

/// Of the staff's files, which are looked at several times a second.
const MAX_FILES_WATCHED: usize = 1000;

pub(super) struct LoadedRoster {
    pub(super) course: Arc<Course>,
    pub(super) frame: Frame,
    pub(super) downloads: Downloads,
    /// Of practice games, as are `conditions`.
    pub(super) settings: Settings,
    pub(super) conditions: Digest,
    pub(super) analyser: Arc<Analyser>,
    /// Uploads that are refused count too, since unpacking them is work.
    pub(super) upload_rate: DefaultKeyedRateLimiter<StudentId>,
    /// The deadline's, or else the machine's.
    pub(super) zone: TimeZone,
}

/// The roster, and the staff's files that it names.
pub(super) struct Watch {
    roster: PathBuf,
    others: Vec<PathBuf>,
    /// Of the roster, and of the others.
    stamps: (Vec<Stamp>, Vec<Stamp>),
}

/// A file's number and size, and when it last changed.
type Stamp = (u64, u64, i64, i64);

impl LoadedRoster {
    pub(super) fn new(course: Course) -> Result<LoadedRoster, CliError> {
        let (class, arena) = (&course.roster.class, &course.roster.arena);
        let settings = course.practice_settings();
        let per_hour = arena
            .uploads_per_hour
            .try_into()
            .unwrap_or(std::num::NonZeroU32::MIN);
        Ok(LoadedRoster {
            frame: Frame::new(&course.roster.name, &class.settings, arena.clocks),
            downloads: Downloads::new(class)?,
            analyser: Arc::new(Analyser::new(&settings, class.sandbox, &class.grants)?),
            conditions: course.practice_conditions(),
            upload_rate: RateLimiter::keyed(Quota::per_hour(per_hour)),
            zone: (arena.deadline.as_ref())
                .map_or_else(TimeZone::system, |deadline| deadline.time_zone().clone()),
            settings,
            course: Arc::new(course),
        })
    }

    pub(super) fn time(&self, at: Timestamp) -> String {
        wording::time(at, &self.zone)
    }

    /// The class's.
    pub(super) fn deadline(&self) -> Option<String> {
        let deadline = self.course.roster.arena.deadline.as_ref()?;
        Some(self.time(deadline.timestamp()))
    }
}

impl Watch {
    /// It must be made before the roster is read, or a change in between would be missed.
    pub(super) fn new(roster: &Path) -> Watch {
        Watch {
            roster: roster.to_owned(),
            others: Vec::new(),
            stamps: (stamps(&[roster.to_owned()]), Vec::new()),
        }
    }

    pub(super) fn follow(&mut self, course: &Course) {
        let class = &course.roster.class;
        let rules = &class.settings.rules;
        let game = (rules.path().zip(rules.file())).map(|(entry, file)| {
            let names = file.files.keys();
            names.map(move |name| files::folder_of(entry).join(name))
        });
        let others: Vec<PathBuf> = (game.into_iter().flatten())
            .chain(class.defaults.recipe.provide.clone())
            .collect();
        if others != self.others {
            (self.stamps.1, self.others) = (stamps(&others), others);
        }
    }

    /// Since this was last asked.
    pub(super) fn has_changed(&mut self) -> bool {
        let now = (
            stamps(std::slice::from_ref(&self.roster)),
            stamps(&self.others),
        );
        std::mem::replace(&mut self.stamps, now) != self.stamps
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let entries = (paths.iter()).flat_map(|path| WalkDir::new(path).sort_by_file_name());
    let found =
        (entries.flatten().take(MAX_FILES_WATCHED)).flat_map(|entry| entry.path().metadata());
    (found.map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))).collect()
}
