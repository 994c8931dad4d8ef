//! The supervisor: a single-threaded process that serves the referee's requests until their socket
//! closes.

mod child;
mod copies;
mod files;
mod folder;
mod restrictions;
mod watchdog;

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use referee_protocols::Tier;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1};

use crate::channel::Channel;
use crate::message::{Request, Response, SandboxConfig};
use crate::{os, system};
use child::Child;
use folder::PrivateFolder;
use restrictions::Restrictions;

/// The argument that makes this executable a supervisor. It is no command for users.
pub const WORD: &str = "--supervise";

/// How often a program's limits are checked.
const TICK: Duration = Duration::from_millis(20);

pub fn main() -> ExitCode {
    system::close_inherited_descriptors();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else {
        return ExitCode::FAILURE;
    };
    let mut channel = Channel::new(socket.into());
    match serve(&mut channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.send(&Response::Broken(error.to_string()), &[]);
            ExitCode::FAILURE
        }
    }
}

fn serve(channel: &mut Channel) -> io::Result<()> {
    // A session of its own keeps the terminal's signals away from engines, and the terminal out of
    // their reach.
    rustix::process::setsid()?;
    // The referee decides what a signal means. This process must outlast it to clean up.
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let config = loop {
        if let Some(Request::Build(config)) = channel.take()? {
            break config;
        }
        wait_for([channel.as_fd()], None)?;
        channel.fill()?;
    };
    let served = build_and_run(channel, &config);
    files::remove(&config.scratch);
    served
}

fn build_and_run(channel: &mut Channel, config: &SandboxConfig) -> io::Result<()> {
    if config.tier == Tier::Full {
        return os::in_namespaces(|outer_pid| {
            let outcome =
                Supervisor::build(config, outer_pid).and_then(|supervisor| supervisor.run(channel));
            if let Err(error) = outcome {
                let _ = channel.send(&Response::Broken(error.to_string()), &[]);
            }
        });
    }
    std::fs::create_dir(config.private_folder())?;
    Supervisor::build(config, std::process::id() as i32)?.run(channel)
}

struct Supervisor {
    /// This process's id as the referee sees it.
    outer_pid: i32,
    restrictions: Arc<Restrictions>,
    folder: PrivateFolder,
    /// Readable when a child has ended.
    child_signals: UnixStream,
    program: Option<Child>,
}

impl Supervisor {
    fn build(config: &SandboxConfig, outer_pid: i32) -> io::Result<Supervisor> {
        let (child_signals, ringer) = UnixStream::pair()?;
        child_signals.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, ringer)?;
        system::ignore_stopping_children();
        let restrictions = Arc::new(Restrictions::build(config)?);
        let folder = PrivateFolder::create(config)?;
        Ok(Supervisor {
            outer_pid,
            restrictions,
            folder,
            child_signals,
            program: None,
        })
    }

    fn run(mut self, channel: &mut Channel) -> io::Result<()> {
        channel.send(
            &Response::Ready {
                pid: self.outer_pid,
                folder: (self.folder).seen_from_outside(&self.folder.work(), self.outer_pid),
            },
            &[],
        )?;
        loop {
            let timeout = self
                .program
                .as_ref()
                .and_then(Child::time_to_next_inspection);
            let [has_requests, has_lost_a_child] =
                wait_for([channel.as_fd(), self.child_signals.as_fd()], timeout)?;
            if has_lost_a_child {
                let _ = (&self.child_signals).read(&mut [0; 256]);
            }
            if let Some(program) = &mut self.program {
                program
                    .check(has_lost_a_child, &mut self.folder)
                    .iter()
                    .try_for_each(|response| channel.send(response, &[]))?;
            }
            if has_requests {
                channel.fill()?;
            }
            while let Some(request) = channel.take()? {
                self.handle(request, channel)?;
            }
        }
    }

    fn handle(&mut self, request: Request, channel: &mut Channel) -> io::Result<()> {
        let answer = match (request, &mut self.program) {
            (Request::Restore(key), None) => match self.folder.restore(key)? {
                Some(path) => {
                    Response::NotKept(self.folder.seen_from_outside(&path, self.outer_pid))
                }
                None => Response::Restored,
            },
            (Request::Keep, None) => self.folder.keep().map(|()| Response::Restored)?,
            (Request::Launch { argv, env }, None) => {
                let streams = channel.take_streams()?;
                match Child::launch(&argv, &env, streams, &self.restrictions, &mut self.folder)? {
                    Ok(program) => {
                        self.program = Some(program);
                        return Ok(());
                    }
                    Err(why) => Response::Unlaunchable(why),
                }
            }
            (Request::Freeze, Some(program)) => {
                let excess = program.freeze(&mut self.folder);
                excess.map_or(Ok(()), |resource| {
                    channel.send(&Response::OverLimit(resource), &[])
                })?;
                Response::Frozen
            }
            (Request::Freeze, None) => Response::Frozen,
            (Request::Thaw, program) => {
                program.iter_mut().for_each(Child::thaw);
                return Ok(());
            }
            (Request::Stop, program) => Response::Stopped {
                peak_memory: program.take().map_or(0, |mut program| program.end()),
            },
            (Request::Wipe, None) => self.folder.wipe().map(|()| Response::Wiped)?,
            (request, _) => {
                return Err(io::Error::other(format!(
                    "the request {request:?} came out of turn"
                )));
            }
        };
        channel.send(&answer, &[])
    }
}

/// Waits until one of the descriptors is readable or the time is up, and says which are.
fn wait_for<const N: usize>(
    descriptors: [std::os::fd::BorrowedFd<'_>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut polled =
        descriptors.map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    rustix::io::retry_on_intr(|| poll(&mut polled, timeout.as_ref()))?;
    Ok(polled.map(|descriptor| !descriptor.revents().is_empty()))
}
