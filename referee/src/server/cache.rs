//! The thread that follows the results folder and writes what viewers ask for. While nobody asks, it does nothing.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use axum::body::Bytes;
use axum::http::StatusCode;
use parking_lot::Mutex;
use referee_report::Report;
use referee_tournaments::journal::{self, Follower, JournalError};
use tokio::sync::oneshot;

use super::in_the_background;
use crate::runner::live::{self, InPlay};

const LONGEST_QUEUE: usize = 256;
/// The report is made again no sooner than this, nor than ten times as long as it last took.
const SHORTEST_EDITION: Duration = Duration::from_millis(500);
/// All who ask within this time get the same boards.
const PULSE_LIFE: Duration = Duration::from_millis(100);
/// A live page asks more often than this.
const VIEWERS_PATIENCE: Duration = Duration::from_secs(3);
/// In bytes: far more than a runner's games in progress.
const LARGEST_LIVE_FILE: u64 = 64 << 20;

pub(super) enum Resource {
    Page,
    LiveState,
    Data(String),
}

struct Request {
    resource: Resource,
    reply: oneshot::Sender<Option<Bytes>>,
}

#[derive(Clone)]
pub(super) struct ReportCache {
    requests: SyncSender<Request>,
    last_asked: Arc<Mutex<Option<Instant>>>,
}

struct CacheThread {
    folder: PathBuf,
    is_public: bool,
    requests: Receiver<Request>,
    last_complaint: String,
}

/// The report as the journal stood at one moment.
struct Snapshot<'h> {
    report: Report<'h>,
    /// The journal's length, which grows with every change.
    revision: u64,
    good_until: Instant,
    page: Option<Bytes>,
    pulse: Option<(Instant, Bytes)>,
}

impl ReportCache {
    pub(super) fn open(
        folder: &Path,
        follower: Follower,
        is_public: bool,
    ) -> io::Result<ReportCache> {
        let (sender, requests) = mpsc::sync_channel(LONGEST_QUEUE);
        let editor = CacheThread {
            folder: folder.to_owned(),
            is_public,
            requests,
            last_complaint: String::new(),
        };
        in_the_background(move || editor.work(follower))?;
        Ok(ReportCache {
            requests: sender,
            last_asked: Arc::default(),
        })
    }

    pub(super) async fn ask(&self, resource: Resource) -> Result<Bytes, StatusCode> {
        if let Resource::LiveState = resource {
            *self.last_asked.lock() = Some(Instant::now());
        }
        let (reply, answer) = oneshot::channel();
        self.requests
            .try_send(Request { resource, reply })
            .map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
        answer
            .await
            .map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?
            .ok_or(StatusCode::NOT_FOUND)
    }

    /// If anyone is watching, waits long enough for their pages to catch up.
    pub(super) fn wait_for_viewers(&self) {
        let last_asked = *self.last_asked.lock();
        if last_asked.is_some_and(|asked| asked.elapsed() < VIEWERS_PATIENCE) {
            std::thread::sleep(VIEWERS_PATIENCE);
        }
    }
}

impl CacheThread {
    fn work(mut self, mut follower: Follower) -> Option<()> {
        let mut request = self.requests.recv().ok()?;
        loop {
            let revision = self.revision();
            match follower.catch_up() {
                Ok(_) | Err(JournalError::Missing(_) | JournalError::Nearby(..)) => {}
                Err(error) => self.complain(error.to_string()),
            }
            let started = Instant::now();
            let report = match self.is_public {
                true => Report::with_aliases(follower.history(), &self.folder),
                false => Ok(Report::with_names(follower.history(), &self.folder)),
            };
            let Ok(report) = report.map_err(|error| self.complain(error.to_string())) else {
                drop(request);
                request = self.requests.recv().ok()?;
                continue;
            };
            let good_until = Instant::now() + SHORTEST_EDITION.max(started.elapsed() * 10);
            let mut snapshot = Snapshot {
                report,
                revision,
                good_until,
                page: None,
                pulse: None,
            };
            loop {
                // A viewer that has gone needs no answer.
                let _ = request
                    .reply
                    .send(snapshot.write(&request.resource, &self.folder));
                request = self.requests.recv().ok()?;
                if Instant::now() >= snapshot.good_until && self.revision() != revision {
                    break;
                }
            }
        }
    }

    fn revision(&self) -> u64 {
        fs::metadata(self.folder.join(journal::FILE_NAME)).map_or(0, |journal| journal.len())
    }

    fn complain(&mut self, complaint: String) {
        if complaint != self.last_complaint {
            tracing::warn!("the live report is out of date: {complaint}");
            self.last_complaint = complaint;
        }
    }
}

impl Snapshot<'_> {
    fn write(&mut self, resource: &Resource, folder: &Path) -> Option<Bytes> {
        match resource {
            Resource::Data(name) => self.report.live_data(name).map(Bytes::from),
            Resource::Page => Some(
                self.page
                    .get_or_insert_with(|| self.report.live_page(self.revision).into())
                    .clone(),
            ),
            Resource::LiveState => {
                self.pulse.take_if(|(made, _)| made.elapsed() > PULSE_LIFE);
                let (_, pulse) = self.pulse.get_or_insert_with(|| {
                    let games = in_play(folder);
                    let games = games
                        .iter()
                        .map(|game| (&game.fixture, game.exchanges.as_slice()));
                    (
                        Instant::now(),
                        self.report.live_state(self.revision, games).into(),
                    )
                });
                Some(pulse.clone())
            }
        }
    }
}

/// The games of every runner that is still alive.
fn in_play(results: &Path) -> Vec<InPlay> {
    let games_in = |path: PathBuf| -> Option<Vec<InPlay>> {
        let facts = fs::metadata(&path).ok().filter(|facts| facts.is_file())?;
        let age = SystemTime::now()
            .duration_since(facts.modified().ok()?)
            .unwrap_or_default();
        let is_current = age < live::HEARTBEAT * 5 && path.extension()? == "json";
        let file = File::open(&path).ok().filter(|_| is_current)?;
        serde_json::from_reader(BufReader::new(file.take(LARGEST_LIVE_FILE))).ok()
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
