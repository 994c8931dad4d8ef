//! The thread that follows the results folder and writes what viewers ask for. While nobody asks,
//! it does nothing.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use axum::body::Bytes;
use axum::http::StatusCode;
use referee_report::{LiveRevision, Report};
use referee_tournaments::analysis;
use referee_tournaments::journal::{self, Follower, JournalError};
use tokio::sync::oneshot;

use super::in_the_background;
use super::viewers::Viewers;
use crate::runner::live::{self, InPlay};

const MAX_QUEUE: usize = 256;
/// The report is made again no sooner than this, nor than ten times as long as it last took.
const MIN_SNAPSHOT_AGE: Duration = Duration::from_millis(500);
/// All who ask within this time get the same boards.
const MAX_LIVE_STATE_AGE: Duration = Duration::from_millis(100);
/// In bytes: far more than a runner's games in progress.
const MAX_LIVE_FILE_BYTES: u64 = 64 << 20;

pub(super) enum Resource {
    Page,
    LiveState,
    Data(String),
    AllData,
}

struct Request {
    resource: Resource,
    reply: oneshot::Sender<Option<Bytes>>,
}

#[derive(Clone)]
pub(super) struct ReportCache {
    requests: SyncSender<Request>,
}

struct CacheThread {
    folder: PathBuf,
    is_public: bool,
    requests: Receiver<Request>,
    viewers: Arc<Viewers>,
    last_warning: String,
}

/// All that a report is made from. While it stays the same, so does the report.
#[derive(PartialEq)]
struct Inputs {
    /// The length of each file, and when it was last changed.
    files: Vec<Option<(u64, SystemTime)>>,
    is_closing: bool,
}

/// The report as the journal stood at one moment.
struct Snapshot<'h> {
    report: Report<'h>,
    revision: LiveRevision,
    good_until: Instant,
    page: Option<Bytes>,
    all_data: Option<Bytes>,
    live_state: Option<(Instant, Bytes)>,
}

impl ReportCache {
    pub(super) fn open(
        folder: &Path,
        follower: Follower,
        is_public: bool,
        viewers: Arc<Viewers>,
    ) -> io::Result<ReportCache> {
        let (sender, requests) = mpsc::sync_channel(MAX_QUEUE);
        let thread = CacheThread {
            folder: folder.to_owned(),
            is_public,
            requests,
            viewers,
            last_warning: String::new(),
        };
        in_the_background(move || thread.work(follower))?;
        Ok(ReportCache { requests: sender })
    }

    pub(super) async fn ask(&self, resource: Resource) -> Result<Bytes, StatusCode> {
        let (reply, answer) = oneshot::channel();
        self.requests
            .try_send(Request { resource, reply })
            .map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
        answer
            .await
            .map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?
            .ok_or(StatusCode::NOT_FOUND)
    }
}

impl CacheThread {
    fn work(mut self, mut follower: Follower) -> Option<()> {
        let mut request = self.requests.recv().ok()?;
        loop {
            let inputs = self.inputs();
            match follower.catch_up() {
                Ok(_) | Err(JournalError::Missing(_) | JournalError::Nearby(..)) => {}
                Err(error) => self.warn(&error.to_string()),
            }
            let started = Instant::now();
            let report = match self.is_public {
                true => Report::with_aliases(follower.history(), &self.folder),
                false => Ok(Report::with_names(follower.history(), &self.folder)),
            };
            let Ok(report) = report.map_err(|error| self.warn(&error.to_string())) else {
                drop(request);
                request = self.requests.recv().ok()?;
                continue;
            };
            if let Some(warning) = report.alias_warning() {
                self.warn(warning);
            }
            let good_until = Instant::now() + MIN_SNAPSHOT_AGE.max(started.elapsed() * 10);
            let mut snapshot = Snapshot {
                report,
                revision: revision(inputs.is_closing),
                good_until,
                page: None,
                all_data: None,
                live_state: None,
            };
            loop {
                // A viewer that has gone needs no answer.
                let _ = request
                    .reply
                    .send(snapshot.write(&request.resource, &self.folder));
                request = self.requests.recv().ok()?;
                let is_due = Instant::now() >= snapshot.good_until || self.viewers.is_closing();
                if is_due && self.inputs() != inputs {
                    break;
                }
            }
        }
    }

    fn inputs(&self) -> Inputs {
        // Read first: by the time that it is set, the journal is whole.
        let is_closing = self.viewers.is_closing();
        let aliases = self
            .is_public
            .then(|| referee_report::alias_sources(&self.folder));
        let paths = [journal::FILE_NAME, analysis::FILE_NAME]
            .map(|name| self.folder.join(name))
            .into_iter()
            .chain(aliases.into_iter().flatten());
        let stamp = |path: PathBuf| {
            let metadata = fs::metadata(path).ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        };
        Inputs {
            files: paths.map(stamp).collect(),
            is_closing,
        }
    }

    fn warn(&mut self, warning: &str) {
        if warning != self.last_warning {
            tracing::warn!("the live report is out of date: {warning}");
            warning.clone_into(&mut self.last_warning);
        }
    }
}

/// Numbered by the time, so that a page also sees a change when another server takes over the
/// address.
fn revision(is_last: bool) -> LiveRevision {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    LiveRevision {
        number: now.as_micros() as u64,
        is_last,
    }
}

impl Snapshot<'_> {
    fn write(&mut self, resource: &Resource, folder: &Path) -> Option<Bytes> {
        match resource {
            Resource::Data(name) => self.report.live_data(name).map(Bytes::from),
            Resource::AllData => Some(
                self.all_data
                    .get_or_insert_with(|| self.report.all_live_data().into())
                    .clone(),
            ),
            Resource::Page => Some(
                self.page
                    .get_or_insert_with(|| self.report.live_page(self.revision).into())
                    .clone(),
            ),
            Resource::LiveState => {
                self.live_state
                    .take_if(|(made, _)| made.elapsed() > MAX_LIVE_STATE_AGE);
                let (_, state) = self.live_state.get_or_insert_with(|| {
                    let games = in_play(folder);
                    let games = games
                        .iter()
                        .map(|game| (&game.fixture, game.exchanges.as_slice()));
                    (
                        Instant::now(),
                        self.report.live_state(self.revision.number, games).into(),
                    )
                });
                Some(state.clone())
            }
        }
    }
}

/// The games of every runner that is still alive.
fn in_play(results: &Path) -> Vec<InPlay> {
    let games_in = |path: PathBuf| -> Option<Vec<InPlay>> {
        let is_current = live::is_current(&path);
        let file = File::open(&path).ok().filter(|_| is_current)?;
        serde_json::from_reader(BufReader::new(file.take(MAX_LIVE_FILE_BYTES))).ok()
    };
    let files = fs::read_dir(results.join(live::FOLDER))
        .into_iter()
        .flatten()
        .flatten();
    files
        .filter_map(|file| games_in(file.path()))
        .flatten()
        .collect()
}
