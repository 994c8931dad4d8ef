//! The referee's handle on a supervisor and its program.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use referee_protocols::{Exit, Limits, Resource, Tier};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

use crate::channel::Channel;
use crate::message::{Request, Response, SandboxConfig};
use crate::view::View;
use crate::{Confinement, LANDLOCK_VARIABLE, ProcessTree, os, supervisor};

/// A supervisor answers in microseconds. One that takes this long is lost.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_IDLE_SANDBOXES: usize = 6;

/// One thread's sandboxes. They inherit that thread's core.
pub struct SandboxPool {
    confinement: Confinement,
    idle: Vec<Sandbox>,
}

/// What tells one sandbox from another.
#[derive(Clone, PartialEq, Eq)]
struct Needs {
    readable: Vec<PathBuf>,
    limits: Limits,
}

impl SandboxPool {
    pub fn new(confinement: Confinement) -> SandboxPool {
        SandboxPool {
            confinement,
            idle: Vec::new(),
        }
    }

    pub fn tier(&self) -> Tier {
        self.confinement.tier
    }

    /// An empty sandbox whose program may read `readable`, beside the system's files and the
    /// roster's grants.
    pub async fn take(&mut self, readable: &[PathBuf], limits: Limits) -> io::Result<Sandbox> {
        let needs = Needs {
            readable: readable.to_vec(),
            limits,
        };
        let Some(index) = self.idle.iter().position(|sandbox| sandbox.needs == needs) else {
            return Sandbox::build(&self.confinement, needs).await;
        };
        let mut sandbox = self.idle.remove(index);
        sandbox
            .await_response(|response| matches!(response, Response::Wiped).then_some(()))
            .await?;
        (sandbox.exit_reason, sandbox.is_frozen) = (None, false);
        Ok(sandbox)
    }

    /// For when a readable file has been replaced, since a sandbox still shows the old one.
    pub fn drop_idle(&mut self) {
        self.idle.clear();
    }

    /// Keeps a stopped sandbox for another program. Its supervisor wipes it meanwhile.
    pub fn put_back(&mut self, sandbox: Sandbox) {
        if sandbox.request(&Request::Wipe).is_ok() {
            self.idle.push(sandbox);
        }
        if self.idle.len() > MAX_IDLE_SANDBOXES {
            self.idle.remove(0);
        }
    }
}

/// A program to start in a sandbox's folder.
pub struct Launch {
    /// The first word is a path: absolute, or relative to the folder.
    pub argv: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Standard input, output and error.
    pub streams: [OwnedFd; 3],
}

/// How a sandbox's program has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExitReason {
    Unlaunchable(String),
    Exited(Exit),
    OverLimit(Resource),
}

/// Dropping a sandbox ends every process in it and removes its files.
pub struct Sandbox {
    channel: AsyncFd<Channel>,
    supervisor: Child,
    tier: Tier,
    needs: Needs,
    granted_env: Vec<(String, String)>,
    folder: PathBuf,
    process_tree: ProcessTree,
    exit_reason: Option<ExitReason>,
    is_frozen: bool,
    /// Requests to freeze that are not answered yet.
    freezing: u32,
    _scratch: TempDir,
}

impl Sandbox {
    async fn build(confinement: &Confinement, needs: Needs) -> io::Result<Sandbox> {
        let Confinement {
            tier,
            grants,
            secrets,
        } = confinement;
        let scratch = tempfile::Builder::new().prefix("referee-").tempdir()?;
        let (ours, theirs) = UnixStream::pair()?;
        // SAFETY: a channel owns its socket, and keeps that one open until it is dropped.
        let channel =
            unsafe { AsyncFd::register_with_interest(Channel::new(ours), Interest::READABLE) }?;
        let mut command = Command::new(os::own_executable()?);
        command
            .arg0("referee")
            .arg(supervisor::WORD)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if *tier != Tier::Off {
            command.env_clear();
            command.envs(std::env::var_os(LANDLOCK_VARIABLE).map(|abi| (LANDLOCK_VARIABLE, abi)));
        }
        let supervisor = command.spawn()?;
        drop(command);

        let view = View::new(needs.readable.iter().chain(&grants.paths).cloned(), secrets);
        let config = SandboxConfig {
            tier: *tier,
            view,
            limits: needs.limits,
            scratch: scratch.path().canonicalize()?,
        };
        let mut sandbox = Sandbox {
            channel,
            process_tree: ProcessTree::under(supervisor.id() as i32),
            supervisor,
            tier: *tier,
            needs,
            granted_env: grants.env.clone().into_iter().collect(),
            folder: PathBuf::new(),
            exit_reason: None,
            is_frozen: false,
            freezing: 0,
            _scratch: scratch,
        };
        sandbox.request(&Request::Build(config))?;
        let ready = |response| match response {
            Response::Ready { pid, folder } => Some((ProcessTree::under(pid), folder)),
            _ => None,
        };
        (sandbox.process_tree, sandbox.folder) = sandbox.await_response(ready).await?;
        Ok(sandbox)
    }

    /// The program's working folder, as the referee reaches it. What a program leaves there is not
    /// to be trusted.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Gives the program its files, before anything else is put in the sandbox. `copy` is called
    /// only if this sandbox has no untouched copy under `key`, which must change when they do.
    pub async fn fill(
        &mut self,
        key: String,
        copy: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        self.request(&Request::Restore(key))?;
        let missing = |response| match response {
            Response::Restored => Some(None),
            Response::NotKept(folder) => Some(Some(folder)),
            _ => None,
        };
        if let Some(folder) = self.await_response(missing).await? {
            copy(&folder)?;
            self.request(&Request::Keep)?;
            self.await_response(missing).await?;
        }
        Ok(())
    }

    /// Whether [`fill`](Sandbox::fill) may show the kept copy through an overlay.
    pub fn may_use_overlay(&self) -> bool {
        self.tier == Tier::Full
    }

    pub fn process_tree(&mut self) -> &mut ProcessTree {
        &mut self.process_tree
    }

    pub fn launch(&mut self, launch: Launch) -> io::Result<()> {
        // A runtime that has been removed meanwhile must not look like the program's fault.
        if let Some(gone) = self.needs.readable.iter().find(|path| !path.exists()) {
            let message = format!("{} is no longer there", gone.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        let env = self.granted_env.iter().cloned().chain(launch.env).collect();
        self.process_tree.start_afresh();
        self.channel.get_ref().send(
            &Request::Launch {
                argv: launch.argv,
                env,
            },
            &launch.streams.each_ref().map(AsFd::as_fd),
        )
    }

    /// Stops the program and its children where they are, and checks their limits.
    pub async fn freeze(&mut self) -> io::Result<()> {
        self.start_freezing()?;
        while self.freezing > 0 {
            self.await_response(|response| matches!(response, Response::Frozen).then_some(()))
                .await?;
        }
        Ok(())
    }

    /// The same, without waiting until it is done.
    pub fn start_freezing(&mut self) -> io::Result<()> {
        if self.is_running() {
            self.request(&Request::Freeze)?;
            (self.is_frozen, self.freezing) = (true, self.freezing + 1);
        }
        Ok(())
    }

    /// Whether the supervisor must thaw the program before it can run.
    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    /// Whether freezing would stop anything.
    pub fn is_running(&self) -> bool {
        self.tier != Tier::Off && !self.is_frozen
    }

    pub fn thaw(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_frozen) {
            self.request(&Request::Thaw)?;
        }
        Ok(())
    }

    /// Ends and reaps every process, and gives the most resident memory that they held.
    pub async fn stop(&mut self) -> io::Result<u64> {
        self.request(&Request::Stop)?;
        self.await_response(|response| {
            if let Response::Stopped { peak_memory } = response {
                Some(peak_memory)
            } else {
                None
            }
        })
        .await
    }

    /// How the program ended, if that is known yet.
    pub fn exit_reason(&self) -> Option<&ExitReason> {
        self.exit_reason.as_ref()
    }

    /// Waits for the program to end. Safe to cancel.
    pub async fn ended(&mut self) -> io::Result<ExitReason> {
        loop {
            if let Some(exit_reason) = &self.exit_reason {
                return Ok(exit_reason.clone());
            }
            self.next_response().await?;
        }
    }

    fn request(&self, request: &Request) -> io::Result<()> {
        self.channel
            .get_ref()
            .send(request, &[])
            .map_err(lost_supervisor)
    }

    async fn await_response<T>(&mut self, wanted: impl Fn(Response) -> Option<T>) -> io::Result<T> {
        let wait = async {
            loop {
                if let Some(found) = self.next_response().await?.and_then(&wanted) {
                    return Ok(found);
                }
            }
        };
        tokio::time::timeout(RESPONSE_TIMEOUT, wait)
            .await
            .map_err(|timeout| lost_supervisor(timeout.into()))?
    }

    /// Reads one response, and keeps it if it says how the program ended. The first reason stands:
    /// a program over a limit is then killed.
    async fn next_response(&mut self) -> io::Result<Option<Response>> {
        let response = loop {
            if let Some(response) = self.channel.get_mut().take()? {
                break response;
            }
            let mut ready = self.channel.readable_mut().await?;
            if ready.get_inner_mut().fill().map_err(lost_supervisor)? {
                ready.clear_ready();
            }
        };
        let exit_reason = match response {
            Response::Broken(why) => return Err(io::Error::other(why)),
            Response::Frozen => {
                self.freezing = self.freezing.saturating_sub(1);
                return Ok(Some(Response::Frozen));
            }
            Response::Unlaunchable(why) => ExitReason::Unlaunchable(why),
            Response::Exited(exit) => ExitReason::Exited(exit),
            Response::OverLimit(resource) => ExitReason::OverLimit(resource),
            answer => return Ok(Some(answer)),
        };
        self.exit_reason.get_or_insert(exit_reason);
        Ok(None)
    }
}

fn lost_supervisor(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "the process that watches over an engine has stopped answering ({error})"
    ))
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.channel.get_ref().hang_up();
        // In the tiers that let an engine signal, it may have stopped its supervisor.
        let _ = kill_process(Pid::from_child(&self.supervisor), Signal::CONT);
        let _ = self.supervisor.wait();
    }
}
