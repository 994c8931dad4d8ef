//! The web server of `referee serve` and `referee run --serve`.
//!
//! It reads the journal and the runners' files of games in progress, and never talks to a game.

mod cache;
mod connection_limit;
mod hosts;
mod routes;
mod viewers;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use referee_report::Report;
use referee_sandbox::machine;
use referee_tournaments::journal::{Follower, JournalError};
use referee_tournaments::roster::Roster;

use crate::error::{CliError, Context};
use cache::ReportCache;
pub(crate) use connection_limit::{ConnectionLimits, LimitedListener};
use hosts::Hosts;
use routes::Site;
use viewers::Viewers;

const DEFAULT_PORT: u16 = 8055;
/// The server may share its process with a run, whose games need the descriptors that idle viewers
/// would hold. A connection carries one request, so this is room for a large class.
const CONNECTIONS: ConnectionLimits = ConnectionLimits {
    at_once: 64,
    silence: Duration::from_secs(2),
    patience: Duration::from_secs(30),
    slowest_bytes_a_second: None,
    drains: false,
};

pub(crate) struct Options {
    pub(crate) port: Option<u16>,
    /// Under aliases.
    pub(crate) public: bool,
    pub(crate) listen: Option<IpAddr>,
    pub(crate) allow_host: Vec<String>,
}

pub(crate) struct Server {
    address: SocketAddr,
    viewers: Arc<Viewers>,
    thread: JoinHandle<io::Result<()>>,
}

/// Lets those who are watching see the final standings before the process ends.
pub(crate) struct BesideARun(Server);

/// Serves until the process ends. The folder may not exist yet.
pub(crate) fn start_beside_a_run(
    folder: &Path,
    roster: &Roster,
    options: &Options,
) -> Result<BesideARun, CliError> {
    if options.public {
        referee_report::check_aliases(roster)?;
    }
    let server = Server::start(folder, Follower::new(folder), options)?;
    tracing::info!(
        "Watch at {0}#live, or on a projector at {0}#projector",
        server.url()
    );
    Ok(BesideARun(server))
}

impl Server {
    /// Serves a folder that already holds a tournament.
    pub(crate) fn for_folder(folder: &Path, options: &Options) -> Result<Server, CliError> {
        let mut follower = Follower::new(folder);
        follower.catch_up()?;
        if !follower.history().has_roster() {
            return Err(JournalError::Empty(folder.to_owned()).into());
        }
        if options.public {
            // A key that cannot be read or written is reported now, and not to the first viewer.
            Report::with_aliases(follower.history(), folder)?;
        }
        Server::start(folder, follower, options)
    }

    /// Returns only if the server fails.
    pub(crate) fn wait(self) -> Result<(), CliError> {
        let stopped = self
            .thread
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the server failed")));
        stopped.context("go on serving")
    }

    fn start(folder: &Path, follower: Follower, options: &Options) -> Result<Server, CliError> {
        let listener = bind(options)?;
        let address = listener.local_addr().context("find the server's port")?;
        if !address.ip().is_loopback() && !options.public {
            tracing::warn!(
                "anyone who can reach this machine can read the names and logs; --public hides them"
            );
        }
        let viewers = Arc::<Viewers>::default();
        let cache = |follower, is_public| {
            ReportCache::open(folder, follower, is_public, Arc::clone(&viewers))
                .context("start the server")
        };
        let (with_names, with_aliases) = match options.public {
            true => (None, cache(follower, true)?),
            false => (
                Some(cache(follower, false)?),
                cache(Follower::new(folder), true)?,
            ),
        };
        let site = Site {
            with_names,
            with_aliases,
            viewers: Arc::clone(&viewers),
        };
        let routes = routes::routes(site, Hosts::new(address.ip(), &options.allow_host));
        let runtime = machine::async_runtime()?;
        let thread = in_the_background(move || {
            runtime.block_on(async {
                axum::serve(LimitedListener::new(listener, CONNECTIONS)?, routes).await
            })
        });
        Ok(Server {
            address,
            viewers,
            thread: thread.context("start the server")?,
        })
    }

    pub(crate) fn url(&self) -> String {
        url_of(self.address)
    }
}

impl BesideARun {
    /// Goes on serving after the run.
    pub(crate) fn serve_until(self, should_stop: impl Fn() -> bool) {
        tracing::info!(
            "Still serving at {}. Ctrl-C stops the server.",
            self.0.url()
        );
        while !should_stop() {
            thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for BesideARun {
    fn drop(&mut self) {
        self.0.viewers.close();
    }
}

fn bind(options: &Options) -> Result<TcpListener, CliError> {
    let ip = options.listen.unwrap_or(Ipv4Addr::LOCALHOST.into());
    let address = SocketAddr::new(ip, options.port.unwrap_or(DEFAULT_PORT));
    let bound = match TcpListener::bind(address) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && options.port.is_none() => {
            TcpListener::bind((ip, 0))
        }
        bound => bound,
    };
    bound.map_err(|error| cannot_listen(address, &error))
}

pub(crate) fn url_of(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("http://{}:{}/", machine::host_name(), address.port()),
        false => format!("http://{address}/"),
    }
}

pub(crate) fn cannot_listen(address: SocketAddr, error: &io::Error) -> CliError {
    match error.kind() {
        ErrorKind::AddrNotAvailable => CliError::input(format!(
            "{} is not an address of this machine; change --listen",
            address.ip()
        )),
        _ => CliError::machine(format!(
            "could not listen on {address}: {error}; choose another --port"
        )),
    }
}

/// Starts a thread that gives way to the engines.
fn in_the_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().spawn(|| {
        machine::lower_this_threads_priority();
        work()
    })
}
