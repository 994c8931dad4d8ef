//! The supervisor: a single-threaded process that obeys the referee's orders until their socket closes.

mod folder;
mod inmate;
mod walls;
mod watchdog;

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use referee_protocols::Resource;
use referee_tournaments::record::Tier;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1};

use super::channel::Channel;
use super::message::{Blueprint, Notice, Order};
use super::system;
use folder::PrivateFolder;
use inmate::Inmate;
use walls::Walls;

/// The argument that makes this executable a supervisor. It is no command for users.
pub(crate) const WORD: &str = "--supervise";

/// How often a program's limits are checked.
const TICK: Duration = Duration::from_millis(20);

pub(crate) fn main() -> ExitCode {
    system::close_inherited_descriptors();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else { return ExitCode::FAILURE };
    let mut channel = Channel::new(socket.into());
    match serve(&mut channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.send(&Notice::Broken(error.to_string()), &[]);
            ExitCode::FAILURE
        }
    }
}

fn serve(channel: &mut Channel) -> io::Result<()> {
    // A session of its own keeps the terminal's signals away from engines, and the terminal out of their reach.
    rustix::process::setsid()?;
    // The referee decides what a signal means. This process must outlast it to clean up.
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    let blueprint = loop {
        if let Some(Order::Build(blueprint)) = channel.take()? {
            break blueprint;
        }
        wait_for([channel.as_fd()], None)?;
        channel.fill()?;
    };
    let served = build_and_obey(channel, &blueprint);
    folder::remove(&blueprint.scratch);
    served
}

fn build_and_obey(channel: &mut Channel, blueprint: &Blueprint) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if blueprint.tier == Tier::Full {
        return super::linux::in_namespaces(|outer_pid| {
            let outcome = Supervisor::build(blueprint, outer_pid).and_then(|supervisor| supervisor.obey(channel));
            if let Err(error) = outcome {
                let _ = channel.send(&Notice::Broken(error.to_string()), &[]);
            }
        });
    }
    Supervisor::build(blueprint, std::process::id() as i32)?.obey(channel)
}

struct Supervisor {
    /// This process's id as the referee sees it.
    outer_pid: i32,
    walls: Arc<Walls>,
    folder: PrivateFolder,
    /// Readable when a child has ended.
    child_signals: UnixStream,
    program: Option<Inmate>,
}

impl Supervisor {
    fn build(blueprint: &Blueprint, outer_pid: i32) -> io::Result<Supervisor> {
        let (child_signals, ringer) = UnixStream::pair()?;
        child_signals.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, ringer)?;
        system::ignore_stopping_children();
        let walls = Arc::new(Walls::build(blueprint)?);
        let folder = PrivateFolder::create(blueprint)?;
        Ok(Supervisor { outer_pid, walls, folder, child_signals, program: None })
    }

    fn obey(mut self, channel: &mut Channel) -> io::Result<()> {
        channel
            .send(&Notice::Ready { pid: self.outer_pid, folder: self.folder.seen_from_outside(self.outer_pid) }, &[])?;
        loop {
            let timeout = self.program.as_ref().and_then(Inmate::time_to_next_inspection);
            let [has_orders, has_lost_a_child] = wait_for([channel.as_fd(), self.child_signals.as_fd()], timeout)?;
            if has_lost_a_child {
                let _ = (&self.child_signals).read(&mut [0; 256]);
            }
            if let Some(program) = &mut self.program {
                program
                    .attend(has_lost_a_child, &mut self.folder)
                    .iter()
                    .try_for_each(|notice| channel.send(notice, &[]))?;
            }
            if has_orders {
                channel.fill()?;
            }
            while let Some(order) = channel.take()? {
                self.carry_out(order, channel)?;
            }
        }
    }

    fn carry_out(&mut self, order: Order, channel: &mut Channel) -> io::Result<()> {
        let answer = match (order, &mut self.program) {
            (Order::Launch { argv, env }, None) => {
                let streams = channel.take_streams()?;
                match Inmate::launch(&argv, &env, streams, &self.walls, &mut self.folder)? {
                    Ok(program) => {
                        self.program = Some(program);
                        return Ok(());
                    }
                    Err(why) => Notice::Unlaunchable(why),
                }
            }
            (Order::Freeze, Some(program)) => {
                let (births, excess): (u32, Option<Resource>) = program.freeze(&mut self.folder);
                excess.map_or(Ok(()), |resource| channel.send(&Notice::OverLimit(resource), &[]))?;
                Notice::Frozen { births }
            }
            (Order::Freeze, None) => Notice::Frozen { births: 0 },
            (Order::Thaw, program) => {
                program.iter_mut().for_each(Inmate::thaw);
                return Ok(());
            }
            (Order::Stop, program) => {
                Notice::Stopped { peak_memory: program.take().map_or(0, |mut program| program.end()) }
            }
            (Order::Wipe, None) => self.folder.wipe().map(|()| Notice::Wiped)?,
            (order, _) => return Err(io::Error::other(format!("the order {order:?} came out of turn"))),
        };
        channel.send(&answer, &[])
    }
}

/// Waits until one of the descriptors is readable or the time is up, and says which are.
fn wait_for<const N: usize>(
    descriptors: [std::os::fd::BorrowedFd<'_>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut polled = descriptors.map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    rustix::io::retry_on_intr(|| poll(&mut polled, timeout.as_ref()))?;
    Ok(polled.map(|descriptor| !descriptor.revents().is_empty()))
}
