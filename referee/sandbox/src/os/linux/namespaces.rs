//! Moving a supervisor into user, pid, mount, network and IPC namespaces of its own.

use std::fs;
use std::io::{self, Read, Write};
use std::sync::OnceLock;

use rustix::process::{Pid, Signal, WaitOptions, getegid, geteuid, getpid, waitpid};

const NOBODY: u32 = 65534;

/// Runs `inside` as the first process of new namespaces, and waits for it. It is given its process
/// id out here.
pub(crate) fn in_namespaces(inside: impl FnOnce(i32)) -> io::Result<()> {
    let stand_in = user_for_root();
    let (mut go_ahead, mut starter) = io::pipe()?;
    let flags = libc::CLONE_NEWUSER
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::SIGCHLD;
    // SAFETY: with no stack given, `clone` acts as `fork` does, and the supervisor has one thread.
    let pid = unsafe {
        libc::syscall(
            libc::SYS_clone,
            flags as libc::c_ulong,
            0_usize,
            0_usize,
            0_usize,
            0_usize,
        )
    } as i32;
    if pid < 0 {
        return Err(io::Error::other(format!(
            "user namespaces are refused: {}",
            io::Error::last_os_error()
        )));
    }
    if pid == 0 {
        drop(starter);
        let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
        let mut outer_pid = [0; 4];
        if go_ahead.read_exact(&mut outer_pid).is_ok() {
            drop(go_ahead);
            inside(i32::from_ne_bytes(outer_pid));
        }
        std::process::exit(0);
    }
    let mapped =
        map_users(pid, stand_in.is_some()).and_then(|()| starter.write_all(&pid.to_ne_bytes()));
    drop(starter);
    rustix::io::retry_on_intr(|| waitpid(Pid::from_raw(pid), WaitOptions::empty()))?;
    mapped.map_err(|error| io::Error::other(format!("user namespaces may not map a user: {error}")))
}

/// An ordinary user maps only itself. Root maps everyone, to reach any user's files and to run
/// programs as nobody.
fn map_users(pid: i32, everyone: bool) -> io::Result<()> {
    if !everyone {
        fs::write(format!("/proc/{pid}/setgroups"), "deny")?;
    }
    for (map, own_id) in [
        ("uid_map", geteuid().as_raw()),
        ("gid_map", getegid().as_raw()),
    ] {
        let ranges = if everyone {
            id_ranges(map)
        } else {
            vec![(own_id, 1)]
        };
        let lines: String = ranges
            .iter()
            .map(|(first, count)| format!("{first} {first} {count}\n"))
            .collect();
        fs::write(format!("/proc/{pid}/{map}"), lines)?;
    }
    Ok(())
}

/// The first id and the length of each range of ids that exists for this process.
fn id_ranges(map: &str) -> Vec<(u32, u32)> {
    let range = |line: &str| {
        let mut numbers = line.split_whitespace().map(str::parse);
        Some((numbers.next()?.ok()?, numbers.nth(1)?.ok()?))
    };
    fs::read_to_string(format!("/proc/self/{map}"))
        .unwrap_or_default()
        .lines()
        .filter_map(range)
        .collect()
}

/// The user that root's programs run as, since no process limit binds root.
pub(super) fn user_for_root() -> Option<u32> {
    static USER: OnceLock<Option<u32>> = OnceLock::new();
    let nobody_exists = || {
        id_ranges("uid_map")
            .iter()
            .any(|&(first, count)| NOBODY.checked_sub(first).is_some_and(|place| place < count))
    };
    *USER.get_or_init(|| (geteuid().is_root() && nobody_exists()).then_some(NOBODY))
}

/// Before Linux 5.14, `RLIMIT_NPROC` counts the user's processes outside the namespace too.
pub(super) fn count_processes_apart() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .take(2)
        .filter_map(|number| number.parse().ok())
        .collect();
    version.as_slice() >= [5, 14].as_slice()
}

/// Signals every other process in this pid namespace, whatever group or session it is in.
pub(crate) fn signal_namespace(signal: Signal) {
    // Anywhere else, `kill(-1)` would reach everything that the instructor is running.
    assert!(
        getpid().is_init(),
        "only the first process of a namespace may signal all of it"
    );
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(-1, signal.as_raw()) };
}
