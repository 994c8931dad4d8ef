//! Any other Unix: only the basic tier, with no pinning and no facts about the machine.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixDatagram;
use std::path::{Path, PathBuf};
use std::time::Duration;

use referee_protocols::Tier;
use rustix::process::Signal;

use crate::message::SandboxConfig;

pub(crate) const ADOPTS_ORPHANS: bool = false;
pub(crate) const MAX_RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
pub(crate) const PRIVATE_FOLDER: &str = "";

pub(crate) enum Lockdown {}

fn needs_linux<T>() -> io::Result<T> {
    Err(io::Error::other("it needs Linux"))
}

pub(crate) fn prepare_supervisor(config: &SandboxConfig) -> io::Result<Option<Lockdown>> {
    if config.tier > Tier::Basic {
        needs_linux()
    } else {
        Ok(None)
    }
}

pub(crate) fn lock_down(_: Option<&Lockdown>) -> io::Result<()> {
    Ok(())
}

pub(crate) fn in_namespaces(_: impl FnOnce(i32)) -> io::Result<()> {
    needs_linux()
}

pub(crate) fn signal_namespace(_: Signal) {}

pub(crate) enum PrivateMounts {}

impl PrivateMounts {
    pub(crate) fn create() -> io::Result<PrivateMounts> {
        needs_linux()
    }

    pub(crate) fn folder_for_copies(&mut self) -> Option<PathBuf> {
        match *self {}
    }

    pub(crate) fn wipe(&mut self) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn start_copy(&self, _: &Path) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn finish_copy(&self, _: &Path) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn overlay(&mut self, _: &Path) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn hand_over(&self, _: u64, _: u64, _: &[OwnedFd]) -> io::Result<()> {
        match *self {}
    }
}

pub(crate) fn notes_every_write(_: &Path) -> bool {
    false
}

pub(crate) fn can_contain_signals() -> bool {
    false
}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(crate) fn allowed_cores() -> Option<Vec<usize>> {
    None
}

pub(crate) fn current_core() -> Option<usize> {
    None
}

pub(crate) fn claim_core(_: usize) -> io::Result<UnixDatagram> {
    needs_linux()
}

pub(crate) fn pin_to_cores(_: &[usize]) -> io::Result<()> {
    Ok(())
}

pub(crate) fn cpu_clock(_: i32) -> Option<Duration> {
    None
}

/// Does nothing, since the whole process would be slowed.
pub fn lower_this_threads_priority() {}

pub(crate) fn cpu_name() -> Option<String> {
    None
}

pub(crate) fn available_memory() -> Option<u64> {
    None
}

pub fn core_idle_time() -> Option<Duration> {
    None
}

pub(crate) fn oom_kills() -> Option<i64> {
    None
}

pub(crate) fn threads_of_this_user() -> u64 {
    0
}
