//! The referee's handle on a supervisor and the program in its care.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use referee_protocols::{Exit, Resource};
use referee_tournaments::record::Tier;
use referee_tournaments::roster::Limits;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

use super::channel::Channel;
use super::message::{Blueprint, Notice, Order};
use super::view::View;
use super::{Confinement, Family, supervisor, system};

/// A supervisor answers in microseconds. One that takes this long is lost.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_IDLE_CELLS: usize = 6;

/// One thread's cells. They inherit that thread's core.
pub(crate) struct Cells {
    confinement: Confinement,
    idle: Vec<Cell>,
}

/// What tells one cell from another.
#[derive(Clone, PartialEq, Eq)]
struct Needs {
    readable: Vec<PathBuf>,
    limits: Limits,
}

impl Cells {
    pub(crate) fn new(confinement: Confinement) -> Cells {
        Cells { confinement, idle: Vec::new() }
    }

    pub(crate) fn tier(&self) -> Tier {
        self.confinement.tier
    }

    /// An empty cell whose program may read `readable`, beside the system's files and the roster's grants.
    pub(crate) async fn take(&mut self, readable: &[PathBuf], limits: Limits) -> io::Result<Cell> {
        let needs = Needs { readable: readable.to_vec(), limits };
        let Some(index) = self.idle.iter().position(|cell| cell.needs == needs) else {
            return Cell::build(&self.confinement, needs).await;
        };
        let mut cell = self.idle.remove(index);
        cell.await_notice(|notice| matches!(notice, Notice::Wiped).then_some(())).await?;
        cell.news = None;
        Ok(cell)
    }

    /// Keeps a stopped cell for another program. Its supervisor wipes it meanwhile.
    pub(crate) fn put_back(&mut self, cell: Cell) {
        if cell.order(&Order::Wipe).is_ok() {
            self.idle.push(cell);
        }
        if self.idle.len() > MOST_IDLE_CELLS {
            self.idle.remove(0);
        }
    }
}

/// A program to start in a cell's folder.
pub(crate) struct Launch {
    /// The first word is a path: absolute, or relative to the folder.
    pub(crate) argv: Vec<String>,
    pub(crate) env: Vec<(String, String)>,
    /// Standard input, output and error.
    pub(crate) streams: [OwnedFd; 3],
}

/// How a cell's program has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum News {
    Unlaunchable(String),
    Exited(Exit),
    OverLimit(Resource),
}

/// Dropping a cell ends every process in it and removes its files.
pub(crate) struct Cell {
    channel: AsyncFd<Channel>,
    supervisor: Child,
    tier: Tier,
    needs: Needs,
    granted_env: Vec<(String, String)>,
    folder: PathBuf,
    family: Family,
    news: Option<News>,
    _scratch: TempDir,
}

impl Cell {
    async fn build(confinement: &Confinement, needs: Needs) -> io::Result<Cell> {
        let Confinement { tier, grants, secrets } = confinement;
        let scratch = tempfile::Builder::new().prefix("referee-").tempdir()?;
        let (ours, theirs) = UnixStream::pair()?;
        // SAFETY: a channel owns its socket, and keeps that one open until it is dropped.
        let channel = unsafe { AsyncFd::register_with_interest(Channel::new(ours), Interest::READABLE) }?;
        let mut command = Command::new(system::own_executable()?);
        command
            .arg0("referee")
            .arg(supervisor::WORD)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if *tier != Tier::Off {
            command.env_clear();
        }
        let supervisor = command.spawn()?;
        drop(command);

        let view = View::new(needs.readable.iter().chain(&grants.paths).cloned(), secrets);
        let blueprint = Blueprint { tier: *tier, view, limits: needs.limits, scratch: scratch.path().canonicalize()? };
        let mut cell = Cell {
            channel,
            family: Family::under(supervisor.id() as i32),
            supervisor,
            tier: *tier,
            needs,
            granted_env: grants.env.clone().into_iter().collect(),
            folder: PathBuf::new(),
            news: None,
            _scratch: scratch,
        };
        cell.order(&Order::Build(blueprint))?;
        let ready = |notice| match notice {
            Notice::Ready { pid, folder } => Some((Family::under(pid), folder)),
            _ => None,
        };
        (cell.family, cell.folder) = cell.await_notice(ready).await?;
        Ok(cell)
    }

    /// The program's working folder, as the referee reaches it. What a program leaves there is not to be trusted.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn family(&mut self) -> &mut Family {
        &mut self.family
    }

    pub(crate) fn launch(&mut self, launch: Launch) -> io::Result<()> {
        let env = self.granted_env.iter().cloned().chain(launch.env).collect();
        self.family.start_afresh();
        self.channel
            .get_ref()
            .send(&Order::Launch { argv: launch.argv, env }, &launch.streams.each_ref().map(AsFd::as_fd))
    }

    /// Stops the program and its children where they are, and checks their limits.
    /// Gives an upper bound on the processes and threads that it has started since it was thawed.
    pub(crate) async fn freeze(&mut self) -> io::Result<u32> {
        if self.tier == Tier::Off {
            return Ok(0);
        }
        self.order(&Order::Freeze)?;
        self.await_notice(|notice| if let Notice::Frozen { births } = notice { Some(births) } else { None }).await
    }

    pub(crate) fn thaw(&mut self) -> io::Result<()> {
        if self.tier == Tier::Off { Ok(()) } else { self.order(&Order::Thaw) }
    }

    /// Ends and reaps every process, and gives the most resident memory that they held.
    pub(crate) async fn stop(&mut self) -> io::Result<u64> {
        self.order(&Order::Stop)?;
        self.await_notice(|notice| if let Notice::Stopped { peak_memory } = notice { Some(peak_memory) } else { None })
            .await
    }

    /// How the program ended, if that is known yet.
    pub(crate) fn news(&self) -> Option<&News> {
        self.news.as_ref()
    }

    /// Waits for the program to end. Safe to cancel.
    pub(crate) async fn ended(&mut self) -> io::Result<News> {
        loop {
            if let Some(news) = &self.news {
                return Ok(news.clone());
            }
            self.next_notice().await?;
        }
    }

    fn order(&self, order: &Order) -> io::Result<()> {
        self.channel.get_ref().send(order, &[]).map_err(lost_supervisor)
    }

    async fn await_notice<T>(&mut self, wanted: impl Fn(Notice) -> Option<T>) -> io::Result<T> {
        let wait = async {
            loop {
                if let Some(found) = self.next_notice().await?.and_then(&wanted) {
                    return Ok(found);
                }
            }
        };
        tokio::time::timeout(PATIENCE, wait).await.map_err(|timeout| lost_supervisor(timeout.into()))?
    }

    /// Reads one notice, and keeps it if it is news. The first news stands: a program over a limit is then killed.
    async fn next_notice(&mut self) -> io::Result<Option<Notice>> {
        let notice = loop {
            if let Some(notice) = self.channel.get_mut().take()? {
                break notice;
            }
            let mut ready = self.channel.readable_mut().await?;
            if ready.get_inner_mut().fill().map_err(lost_supervisor)? {
                ready.clear_ready();
            }
        };
        let news = match notice {
            Notice::Broken(why) => return Err(io::Error::other(why)),
            Notice::Unlaunchable(why) => News::Unlaunchable(why),
            Notice::Exited(exit) => News::Exited(exit),
            Notice::OverLimit(resource) => News::OverLimit(resource),
            answer => return Ok(Some(answer)),
        };
        self.news.get_or_insert(news);
        Ok(None)
    }
}

fn lost_supervisor(error: io::Error) -> io::Error {
    io::Error::other(format!("the process that watches over an engine has stopped answering ({error})"))
}

impl Drop for Cell {
    fn drop(&mut self) {
        self.channel.get_ref().hang_up();
        // In the tiers that let an engine signal, it may have stopped its supervisor.
        let _ = kill_process(Pid::from_child(&self.supervisor), Signal::CONT);
        let _ = self.supervisor.wait();
    }
}
