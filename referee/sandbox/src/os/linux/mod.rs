//! Linux: namespaces, Landlock and seccomp for the two upper tiers, and what `/proc` knows.

mod facts;
mod landlock;
mod namespaces;
mod overlay;
mod root;
mod scheduling;
mod seccomp;

use std::io;
use std::path::{Path, PathBuf};

use referee_protocols::Tier;
use rustix::process::{Gid, Resource, Signal, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

pub(crate) use facts::{available_memory, cpu_name, oom_kills, threads_of_this_user};
pub(crate) use landlock::can_contain_signals;
pub(crate) use namespaces::{in_namespaces, signal_namespace};
pub(crate) use overlay::PrivateMounts;
pub(crate) use root::PRIVATE_FOLDER;
pub(crate) use scheduling::{allowed_cores, claim_core, cpu_clock, current_core, pin_to_cores};
pub use scheduling::{core_idle_time, lower_this_threads_priority};

use crate::message::SandboxConfig;
use crate::system::lower_limit;

/// Orphans come to the supervisor, so it can end them.
pub(crate) const ADOPTS_ORPHANS: bool = true;
const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];
/// The bytes in one unit of `ru_maxrss`.
pub(crate) const MAX_RSS_UNIT: u64 = 1024;

/// A path that starts this very program, even if its file has been replaced since.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A tmpfs does not note a write through a memory map in the file's times.
pub(crate) fn notes_every_write(folder: &Path) -> bool {
    #[allow(
        clippy::unnecessary_cast,
        reason = "the type differs between C libraries"
    )]
    rustix::fs::statfs(folder).is_ok_and(|system| system.f_type as i64 != libc::TMPFS_MAGIC as i64)
}

/// The part of the restrictions that each program applies to itself, prepared once.
pub(crate) struct Lockdown {
    files: ::landlock::RulesetCreated,
    no_ops: seccompiler::BpfProgram,
    /// The kernel's own cap on processes, behind the watchdog's.
    process_cap: Option<u64>,
    /// Root's programs run as this user.
    user: Option<u32>,
}

/// Applies the restrictions that the supervisor shares with its programs, and prepares the rest.
pub(crate) fn prepare_supervisor(config: &SandboxConfig) -> io::Result<Option<Lockdown>> {
    // Orphans come to the supervisor, so none can get away.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    if config.tier == Tier::Off {
        return Ok(None);
    }
    // If the machine runs out of memory, it should end an engine before anything of the
    // instructor's.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let has_namespaces = match config.tier {
        Tier::Full => true,
        Tier::NoNamespaces => false,
        Tier::Basic | Tier::Off => return Ok(None),
    };
    let files = if has_namespaces {
        root::enter(&config.scratch, &config.view)?;
        landlock::ruleset(&["/".into()], Path::new(root::WRITABLE_AREA))?
    } else if landlock::is_present() {
        landlock::ruleset(
            &landlock::allow_list(&config.view),
            &config.private_folder(),
        )?
    } else {
        return Err(io::Error::other("this kernel has no Landlock"));
    };
    seccomp::forbid(has_namespaces)?;
    Ok(Some(Lockdown {
        files,
        no_ops: seccomp::no_ops(has_namespaces)?,
        process_cap: (has_namespaces && namespaces::count_processes_apart())
            .then_some(2 * u64::from(config.limits.processes) + 8),
        user: namespaces::user_for_root().filter(|_| has_namespaces),
    }))
}

/// Runs in a program's process, between `fork` and `exec`.
pub(crate) fn lock_down(lockdown: Option<&Lockdown>) -> io::Result<()> {
    if let Some(lockdown) = lockdown {
        lockdown.apply()?;
    }
    // Last, since a change of user clears it.
    Ok(rustix::process::set_parent_process_death_signal(Some(
        Signal::KILL,
    ))?)
}

impl Lockdown {
    fn apply(&self) -> io::Result<()> {
        if let Some(user) = self.user {
            thread::set_thread_groups(&[])?;
            thread::set_thread_gid(Gid::from_raw(user))?;
            thread::set_thread_uid(Uid::from_raw(user))?;
        }
        // With `no_new_privs`, which seccomp has set, `exec` gives none of these back, even to
        // root.
        let none = CapabilitySet::empty();
        thread::set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
        self.process_cap
            .map_or(Ok(()), |cap| lower_limit(Resource::Nproc, cap))?;
        self.files
            .try_clone()?
            .restrict_self()
            .map_err(io::Error::other)?;
        seccompiler::apply_filter(&self.no_ops).map_err(io::Error::other)
    }
}
