//! `referee serve`, and the server of `referee run --serve`.
//!
//! It reads the journal and the runners' files of games in progress, and never talks to a game.

mod door;
mod hosts;
mod newsroom;
mod routes;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use referee_tournaments::journal::{Follower, JournalError};
use referee_tournaments::report::Report;

use crate::failure::{CommandResult, Doing, Failure};
use crate::{console, machine};
use door::Door;
use hosts::Hosts;
use newsroom::Newsroom;

const DEFAULT_PORT: u16 = 8055;

/// Show the report live, with the games in play and a view for a projector
///
/// It follows a `referee run` on the same folder, or shows a finished tournament. Viewers can change nothing. Ctrl-C
/// stops it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee serve results/roster\n  referee serve results/roster --public --listen 0.0.0.0",
    mut_args(|arg| arg.requires(clap::builder::Resettable::Reset))
)]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    server: Options,
}

// The server's flags, which `run` takes too. There they need `--serve`; `Args` lifts that.
#[derive(clap::Args)]
pub(super) struct Options {
    /// The port to serve on; 0 takes any free one [default: 8055, or a free one if that is taken]
    #[arg(long, value_name = "N", requires = "serve")]
    port: Option<u16>,
    /// Serve under aliases, with no names, ids or logs
    #[arg(long, requires = "serve")]
    public: bool,
    /// The address to serve on; 0.0.0.0 lets other machines watch [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", requires = "serve")]
    listen: Option<IpAddr>,
    /// Another name by which viewers may ask for this machine
    #[arg(long, value_name = "NAME", requires = "serve")]
    allow_host: Vec<String>,
}

pub(super) struct Server {
    address: SocketAddr,
    newsroom: Newsroom,
    thread: JoinHandle<io::Result<()>>,
}

/// Lets those who are watching see the final standings before the process ends.
pub(super) struct BesideARun(Server);

pub(super) fn run(args: Args) -> CommandResult {
    let mut follower = Follower::new(&args.folder);
    follower.catch_up()?;
    if !follower.history().has_roster() {
        return Err(JournalError::Empty(args.folder).into());
    }
    if args.server.public {
        // A key that cannot be read or written is told now, and not to the first viewer.
        Report::with_aliases(follower.history(), &args.folder)?;
    }
    let server = Server::start(&args.folder, follower, &args.server)?;
    console::print(format_args!("{}\n", server.url()))?;
    tracing::info!("The view for a projector is {}#projector. Ctrl-C stops the server.", server.url());
    let stopped = server.thread.join().unwrap_or_else(|_| Err(io::Error::other("the server failed")));
    stopped.doing("go on serving").map(|()| std::process::ExitCode::SUCCESS)
}

/// Serves until the process ends. The folder may not exist yet.
pub(super) fn start_beside_a_run(folder: &Path, options: &Options) -> Result<BesideARun, Failure> {
    let server = Server::start(folder, Follower::new(folder), options)?;
    tracing::info!("Watch at {0}#live, or on a projector at {0}#projector", server.url());
    Ok(BesideARun(server))
}

impl Server {
    fn start(folder: &Path, follower: Follower, options: &Options) -> Result<Server, Failure> {
        let listener = bind(options)?;
        let address = listener.local_addr().doing("find the server's port")?;
        if !address.ip().is_loopback() && !options.public {
            tracing::warn!("anyone who can reach this machine can read the names and logs; --public hides them");
        }
        let newsroom = Newsroom::open(folder, follower, options.public).doing("start the server")?;
        let routes = routes::routes(newsroom.clone(), Hosts::new(address.ip(), &options.allow_host));
        let runtime = machine::async_runtime()?;
        let thread =
            in_the_background(move || runtime.block_on(async { axum::serve(Door::new(listener)?, routes).await }));
        Ok(Server { address, newsroom, thread: thread.doing("start the server")? })
    }

    fn url(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://{}:{}/", machine::host_name(), self.address.port()),
            false => format!("http://{}/", self.address),
        }
    }
}

impl Drop for BesideARun {
    fn drop(&mut self) {
        self.0.newsroom.wait_for_viewers();
    }
}

fn bind(options: &Options) -> Result<TcpListener, Failure> {
    let ip = options.listen.unwrap_or(Ipv4Addr::LOCALHOST.into());
    let address = SocketAddr::new(ip, options.port.unwrap_or(DEFAULT_PORT));
    let bound = match TcpListener::bind(address) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && options.port.is_none() => TcpListener::bind((ip, 0)),
        bound => bound,
    };
    bound.map_err(|error| match error.kind() {
        ErrorKind::AddrNotAvailable => {
            Failure::input(format!("{ip} is not an address of this machine; change --listen"))
        }
        _ => Failure::machine(format!("could not listen on {address}: {error}; choose another --port")),
    })
}

/// Starts a thread that gives way to the engines.
fn in_the_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().spawn(|| {
        // Elsewhere this would slow the whole process, and not just this thread.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
        work()
    })
}
