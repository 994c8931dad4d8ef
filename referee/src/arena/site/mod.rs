//! The web site.
//!
//! ```text
//! routes         what each address answers, and to whom
//! upload         receiving one
//! student_page   and `status.json`
//! staff_page
//! ranking        the ladder, under aliases
//! games          a student's list, replays and habits
//! analyst        the thread that analyses the games that students look at
//! roster         what follows from the roster, which is read again when it changes
//! ```

mod analyst;
mod downloads;
mod games;
mod ranking;
mod refusal;
mod roster;
mod routes;
mod staff_page;
mod student_page;
mod upload;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use referee_sandbox::machine;
use referee_tournaments::roster::shell_word;

use super::admin::{self, DEFAULT_PORT};
use super::course;
use super::practice::Practice;
use super::store::{Note, Store};
use crate::error::{CliError, Context};
use crate::runner::Interrupts;
use crate::server::{self, ConnectionLimits, LimitedListener};
use analyst::Analyst;
use ranking::RankingCache;
use roster::{LoadedRoster, Watch};
use upload::Reception;

/// Pages are made on these, and none waits for the disk.
const PAGE_THREADS: usize = 4;
/// How soon a change to the roster, or a request to stop, is noticed.
const POLL: Duration = Duration::from_millis(200);
/// For uploads that are being written when the arena is stopped.
const TIME_TO_FINISH: Duration = Duration::from_secs(10);
const CONNECTIONS: ConnectionLimits = ConnectionLimits {
    at_once: 1000,
    silence: Duration::from_secs(10),
    patience: Duration::from_secs(60),
    slowest_bytes_a_second: Some(4000),
    drains: true,
};

pub(crate) struct Options {
    pub(crate) listen: Option<IpAddr>,
    pub(crate) port: Option<u16>,
    pub(crate) jobs: Option<usize>,
}

struct Site {
    store: Arc<Store>,
    practice: Practice,
    roster: Mutex<Arc<LoadedRoster>>,
    /// Why the roster on disk is not that one.
    roster_problem: Mutex<Option<String>>,
    ranking: RankingCache,
    reception: Reception,
    analyst: Analyst,
}

/// Serves until it is interrupted.
pub(crate) fn serve(
    path: &Path,
    options: &Options,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    machine::raise_soft_limits()?;
    let mut watch = Watch::new(path);
    let (store, course) = admin::open(path, course::read_with_game(path)?)?;
    course.confinement(&store)?;
    let lock = store.try_lock()?.ok_or_else(|| {
        CliError::Input(format!(
            "another referee is serving {} or checking its uploads; stop that one first",
            store.folder().display()
        ))
    })?;
    store.sweep(&lock)?;
    let ip = options.listen.unwrap_or(Ipv4Addr::LOCALHOST.into());
    let wanted = SocketAddr::new(ip, options.port.unwrap_or(DEFAULT_PORT));
    let listener = std::net::TcpListener::bind(wanted);
    let listener = listener.map_err(|error| server::cannot_listen(wanted, &error))?;
    let address = listener.local_addr().context("find the arena's port")?;
    store.set_note(Note::Address, &server::url_of(address))?;

    let (store, roster) = (Arc::new(store), Arc::new(LoadedRoster::new(course)?));
    watch.follow(&roster.course);
    let course = Arc::clone(&roster.course);
    let site = Arc::new(Site {
        practice: Practice::start(Arc::clone(&store), course, options.jobs, interrupts)?,
        analyst: Analyst::start(Arc::clone(&store))?,
        roster: Mutex::new(roster),
        roster_problem: Mutex::default(),
        ranking: RankingCache::default(),
        reception: Reception::default(),
        store,
    });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(PAGE_THREADS)
        .enable_all()
        .build()
        .context("start the arena")?;
    let listener = runtime.block_on(async { LimitedListener::new(listener, CONNECTIONS) });
    let server = axum::serve(listener.context("start the arena")?, routes::routes(&site));
    runtime.spawn(server.into_future());
    announce(address, path);

    while !interrupts.is_winding_down() {
        std::thread::sleep(POLL);
        if watch.has_changed() {
            site.reload(path);
            watch.follow(&site.roster().course);
        }
    }
    runtime.shutdown_timeout(TIME_TO_FINISH);
    site.practice.stop();
    Ok(())
}

impl Site {
    fn roster(&self) -> Arc<LoadedRoster> {
        Arc::clone(&self.roster.lock())
    }

    /// A roster that cannot be used leaves the last one in force.
    fn reload(&self, path: &Path) {
        let load = || {
            let course = course::Course::enrol(path, course::read_with_game(path)?, &self.store)?;
            course.confinement(&self.store)?;
            LoadedRoster::new(course)
        };
        match load() {
            Ok(roster) => {
                self.practice.set_course(Arc::clone(&roster.course));
                *self.roster.lock() = Arc::new(roster);
                *self.roster_problem.lock() = None;
                tracing::info!("The roster has changed, and is in force.");
            }
            Err(error) => {
                tracing::warn!(
                    "the arena goes on with the roster as it was, because of this:\n{error}"
                );
                *self.roster_problem.lock() = Some(error.to_string());
            }
        }
    }
}

/// No link is printed, since this may go to a log.
fn announce(address: SocketAddr, path: &Path) {
    tracing::info!(
        "The arena is at {}. Ctrl-C stops it.",
        server::url_of(address)
    );
    tracing::info!(
        "`referee arena {}` with --links or --staff-link prints the secret links.",
        shell_word(path)
    );
    if !address.ip().is_loopback() {
        tracing::warn!(
            "links and uploads cross the network unencrypted; the manual's page on the arena says how to put TLS before it"
        );
    }
}
