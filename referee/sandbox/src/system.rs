//! Small, safe wrappers for system calls.

use std::io;
use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use referee_protocols::Exit;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::os;

/// A time that `/proc` gives in clock ticks.
pub fn ticks(count: u64) -> Duration {
    Duration::from_micros(count * 1_000_000 / rustix::param::clock_ticks_per_second())
}

/// Lowers one of this process's limits for good.
pub(super) fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = Some(
        getrlimit(resource)
            .maximum
            .map_or(limit, |most| most.min(limit)),
    );
    Ok(setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}

pub(super) enum Reaped {
    Child {
        pid: i32,
        exit: Exit,
        peak_memory: u64,
    },
    NoneHasEnded,
    NoChildren,
}

/// Collects one ended child, without waiting.
pub(super) fn reap() -> Reaped {
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: `wait4` writes only to these two, and a zeroed `rusage` is a valid one.
    let (pid, usage) = unsafe {
        (
            libc::wait4(-1, &mut status, libc::WNOHANG, usage.as_mut_ptr()),
            usage.assume_init(),
        )
    };
    let status = ExitStatus::from_raw(status);
    match pid {
        0 => Reaped::NoneHasEnded,
        ..0 => Reaped::NoChildren,
        pid => Reaped::Child {
            pid,
            exit: status
                .signal()
                .map_or(Exit::Code(status.code().unwrap_or(0)), Exit::Signal),
            peak_memory: usage.ru_maxrss as u64 * os::MAX_RSS_UNIT,
        },
    }
}

fn signal_action(signal: i32) -> libc::sigaction {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, `sigaction` only fills in the old one, and a zeroed one is valid.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init()
    }
}

/// Whether this process was started with a signal ignored, as `nohup` does.
pub fn is_ignored(signal: i32) -> bool {
    signal_action(signal).sa_sigaction == libc::SIG_IGN
}

/// Spares this process a `SIGCHLD` for each freeze and thaw.
pub(super) fn ignore_stopping_children() {
    let mut action = signal_action(libc::SIGCHLD);
    action.sa_flags |= libc::SA_NOCLDSTOP;
    // SAFETY: this is the action that is installed already, with one more flag.
    unsafe { libc::sigaction(libc::SIGCHLD, &action, std::ptr::null_mut()) };
}

/// Closes what the instructor's shell left open, so that no engine inherits it. Call it before
/// opening anything.
pub(super) fn close_inherited_descriptors() {
    let open: Vec<i32> = super::process_tree::numbered_entries("/dev/fd")
        .filter(|&descriptor| descriptor > 2)
        .collect();
    for descriptor in open {
        // SAFETY: nothing in this process owns a descriptor above 2 yet.
        unsafe { libc::close(descriptor) };
    }
}
