//! One program under a supervisor: launched, frozen and thawed, inspected, and ended with all its
//! children.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use referee_protocols::{Exit, Resource, Tier};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::TICK;
use super::folder::PrivateFolder;
use super::restrictions::Restrictions;
use super::watchdog::Watchdog;
use crate::message::Response;
use crate::os;
use crate::process_tree::ProcessTree;
use crate::system::{self, Reaped};
use crate::view::SYSTEM_PATH;

/// Errors from `exec` that the program's own file explains. Any other is the machine's.
const FILE_ERRORS: [i32; 8] = [
    libc::ENOENT,
    libc::EACCES,
    libc::ENOEXEC,
    libc::EISDIR,
    libc::ENOTDIR,
    libc::ELOOP,
    libc::E2BIG,
    libc::ENAMETOOLONG,
];

/// A running program, with all its children.
pub(super) struct Child {
    /// The first process, which also leads the process group.
    pid: Pid,
    tier: Tier,
    process_tree: ProcessTree,
    /// None with `sandbox = "off"`, and once a limit has been passed.
    watchdog: Option<Watchdog>,
    inspected: Instant,
    peak_memory: u64,
    /// Once no process is left, the group's id may be given to another process.
    is_gone: bool,
}

impl Child {
    /// The inner error is the program's fault, and the outer one the machine's.
    pub(super) fn launch(
        argv: &[String],
        env: &[(String, String)],
        streams: [OwnedFd; 3],
        restrictions: &Arc<Restrictions>,
        folder: &mut PrivateFolder,
    ) -> io::Result<Result<Child, String>> {
        let Some((file, arguments)) = argv.split_first() else {
            return Ok(Err("its command is empty".to_owned()));
        };
        let is_confined = restrictions.tier != Tier::Off;
        let mut command = Command::new(file);
        command
            .args(arguments)
            .process_group(0)
            .env("TMPDIR", folder.temporary());
        if is_confined {
            let largest_file = folder.hand_over(&streams)?;
            command
                .current_dir(folder.work())
                .env("PATH", SYSTEM_PATH)
                .env("HOME", folder.temporary())
                .env("LANG", "C.UTF-8");
            let restrictions = Arc::clone(restrictions);
            // A code that `exec` never gives, so that a failure of ours cannot pass for the
            // program's.
            let restrict = move || {
                restrictions
                    .close(largest_file)
                    .map_err(|_| io::Error::from_raw_os_error(libc::ECANCELED))
            };
            // SAFETY: the supervisor has one thread, so its child may do anything that it could.
            unsafe { command.pre_exec(restrict) };
        } else {
            // With no folder to enter, the library need not copy this process to start another.
            std::env::set_current_dir(folder.work())?;
        }
        let [input, output, errors] = streams;
        command
            .envs(env.iter().cloned())
            .stdin(input)
            .stdout(output)
            .stderr(errors);

        let process_tree = ProcessTree::under(std::process::id() as i32);
        match spawn_with_retries(&mut command) {
            Ok(pid) => Ok(Ok(Child {
                pid,
                tier: restrictions.tier,
                process_tree,
                watchdog: is_confined.then(|| Watchdog::new(restrictions.limits)),
                inspected: Instant::now(),
                peak_memory: 0,
                is_gone: false,
            })),
            Err(error) if is_runtime_out_of_reach(file, &error) => Err(io::Error::other(format!(
                "engines cannot run {file}: {error}; under root they run as nobody, so it must be open to all"
            ))),
            Err(error)
                if error
                    .raw_os_error()
                    .is_none_or(|code| FILE_ERRORS.contains(&code)) =>
            {
                Ok(Err(explain_launch(file, &error)))
            }
            Err(error) => Err(error),
        }
    }

    pub(super) fn time_to_next_inspection(&self) -> Option<Duration> {
        (self.watchdog.is_some() && !self.is_gone)
            .then(|| TICK.saturating_sub(self.inspected.elapsed()))
    }

    /// Reaps and inspects, as far as either is due, and says how it ended, if it has.
    pub(super) fn check(
        &mut self,
        has_lost_a_child: bool,
        folder: &mut PrivateFolder,
    ) -> Vec<Response> {
        let exit = if has_lost_a_child { self.reap() } else { None };
        if exit.is_some() {
            // It may have ended because a limit refused it something.
            folder.measure_next_time();
        }
        let is_due = exit.is_some() || self.time_to_next_inspection() == Some(Duration::ZERO);
        let excess = if is_due { self.inspect(folder) } else { None };
        let exit_reason = [excess.map(Response::OverLimit), exit.map(Response::Exited)];
        exit_reason.into_iter().flatten().collect()
    }

    /// Gives any limit that was passed.
    pub(super) fn freeze(&mut self, folder: &mut PrivateFolder) -> Option<Resource> {
        self.signal_all(Signal::STOP);
        let excess = self.inspect(folder);
        self.watchdog
            .iter_mut()
            .for_each(|watchdog| watchdog.set_frozen(true));
        excess
    }

    pub(super) fn thaw(&mut self) {
        self.watchdog
            .iter_mut()
            .for_each(|watchdog| watchdog.set_frozen(false));
        self.signal_all(Signal::CONT);
    }

    /// Ends and reaps every process, and gives the peak memory.
    pub(super) fn end(&mut self) -> u64 {
        let mut pause = Duration::from_micros(50);
        self.reap();
        while !self.is_gone {
            self.process_tree.recount();
            self.signal_all(Signal::KILL);
            std::thread::sleep(pause);
            pause = (pause * 2).min(TICK);
            self.reap();
        }
        self.peak_memory
    }

    fn inspect(&mut self, folder: &mut PrivateFolder) -> Option<Resource> {
        let inspection = self
            .watchdog
            .as_mut()?
            .inspect(self.process_tree.members(), folder);
        self.inspected = Instant::now();
        self.peak_memory = self.peak_memory.max(inspection.memory);
        if inspection.excess.is_some() {
            self.watchdog = None;
            self.signal_all(Signal::KILL);
        } else if inspection.has_woken {
            self.signal_all(Signal::STOP);
        }
        inspection.excess
    }

    /// Reaps ended processes, and gives the first process's exit if it is among them.
    fn reap(&mut self) -> Option<Exit> {
        let mut main_exit = None;
        loop {
            match system::reap() {
                Reaped::Child {
                    pid,
                    exit,
                    peak_memory,
                } => {
                    self.peak_memory = self.peak_memory.max(peak_memory);
                    if pid == self.pid.as_raw_pid() {
                        main_exit = Some(exit);
                    }
                }
                Reaped::NoneHasEnded => return main_exit,
                Reaped::NoChildren => break,
            }
        }
        // Only Linux hands orphans to the supervisor. Elsewhere they may live on in the group.
        if !os::ADOPTS_ORPHANS {
            self.signal_all(Signal::KILL);
        }
        self.is_gone = true;
        main_exit
    }

    fn signal_all(&mut self, signal: Signal) {
        if self.is_gone {
            return;
        }
        if self.tier == Tier::Full {
            return os::signal_namespace(signal);
        }
        let _ = kill_process_group(self.pid, signal);
        // Seccomp keeps everyone in the group. Without it, some may have left.
        if self.tier <= Tier::Basic {
            for pid in self
                .process_tree
                .members()
                .iter()
                .filter_map(|member| Pid::from_raw(member.pid))
            {
                let _ = kill_process(pid, signal);
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

/// A fresh copy is "busy" for a moment if the referee forked while it was writing it.
fn spawn_with_retries(command: &mut Command) -> io::Result<Pid> {
    let started = Instant::now();
    loop {
        match command.spawn() {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && started.elapsed() < Duration::from_secs(2) =>
            {
                std::thread::sleep(Duration::from_millis(1));
            }
            spawned => return spawned.map(|child| Pid::from_child(&child)),
        }
    }
}

/// An absolute path is one of the instructor's programs, so no student may lose by it.
fn is_runtime_out_of_reach(file: &str, error: &io::Error) -> bool {
    file.starts_with('/')
        && (error.kind() == io::ErrorKind::PermissionDenied || !Path::new(file).exists())
}

fn explain_launch(file: &str, error: &io::Error) -> String {
    match error.raw_os_error() {
        Some(libc::ENOENT) => {
            format!(
                "{file} was not found, or needs an interpreter or loader that this machine lacks"
            )
        }
        Some(libc::ENOEXEC) => {
            format!(
                "{file} is not a program for this machine; a script needs a first line such as #!/bin/sh"
            )
        }
        _ => format!("{file}: {error}"),
    }
}
