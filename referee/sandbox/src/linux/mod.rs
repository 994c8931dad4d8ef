//! The restrictions of the full and no-namespaces tiers.

mod landlock;
mod namespaces;
mod root;
mod seccomp;

use std::io;
use std::path::Path;

use referee_protocols::Tier;
use rustix::process::{Gid, Resource, Signal, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

pub(super) use landlock::can_contain_signals;
pub(super) use namespaces::{in_namespaces, signal_namespace};
pub(super) use root::{PRIVATE_FOLDER, hand_over_private_folder, mount_private_folder};

use crate::message::SandboxConfig;
use crate::system::lower_limit;

/// The part of the restrictions that each program puts round itself, made ready once.
pub(super) struct Lockdown {
    files: ::landlock::RulesetCreated,
    pretences: seccompiler::BpfProgram,
    /// The kernel's own cap on processes, behind the watchdog's.
    process_cap: Option<u64>,
    /// Root's programs run as this user.
    user: Option<u32>,
}

/// Puts up the restrictions that the supervisor shares with its programs, and readies the rest.
pub(super) fn prepare_supervisor(config: &SandboxConfig) -> io::Result<Option<Lockdown>> {
    // Orphans come to the supervisor, so none can get away.
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    if config.tier == Tier::Off {
        return Ok(None);
    }
    // If the machine runs out of memory, it should end an engine before anything of the instructor's.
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
        landlock::ruleset(&config.view.allow_list(), &config.scratch)?
    } else {
        return Err(io::Error::other("this kernel has no Landlock"));
    };
    seccomp::forbid(has_namespaces)?;
    Ok(Some(Lockdown {
        files,
        pretences: seccomp::pretences(has_namespaces)?,
        process_cap: (has_namespaces && namespaces::count_processes_apart())
            .then_some(2 * u64::from(config.limits.processes) + 8),
        user: namespaces::stand_in_for_root().filter(|_| has_namespaces),
    }))
}

/// Runs in a program's process, between `fork` and `exec`.
pub(super) fn lock_down(lockdown: Option<&Lockdown>) -> io::Result<()> {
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
        // With `no_new_privs`, which seccomp has set, `exec` gives none of these back, even to root.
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
        seccompiler::apply_filter(&self.pretences).map_err(io::Error::other)
    }
}
