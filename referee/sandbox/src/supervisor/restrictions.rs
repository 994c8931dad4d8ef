//! The restrictions applied to each program between `fork` and `exec`.

use std::io;

use referee_protocols::{Limits, Tier};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::message::SandboxConfig;
use crate::os;
use crate::system::lower_limit;

pub(super) struct Restrictions {
    pub(super) tier: Tier,
    pub(super) limits: Limits,
    lockdown: Option<os::Lockdown>,
}

impl Restrictions {
    pub(super) fn build(config: &SandboxConfig) -> io::Result<Restrictions> {
        allow_stack(config.limits.memory)?;
        Ok(Restrictions {
            tier: config.tier,
            limits: config.limits,
            lockdown: os::prepare_supervisor(config)?,
        })
    }

    pub(super) fn close(&self, largest_file: u64) -> io::Result<()> {
        lower_limit(Resource::Core, 0)?;
        lower_limit(Resource::Fsize, largest_file)?;
        os::lock_down(self.lockdown.as_ref())?;
        Ok(())
    }
}

/// Lets the stack of each program that inherits this process's limits use all its memory.
/// With no limit at all, glibc would give each thread only 2 MiB.
fn allow_stack(memory: u64) -> io::Result<()> {
    let maximum = getrlimit(Resource::Stack).maximum;
    // Each thread reserves a stack of this size, which counts towards these two limits.
    let shares = [Resource::As, Resource::Data]
        .map(|resource| getrlimit(resource).current.map(|bytes| bytes / 128));
    let current = shares
        .into_iter()
        .chain([maximum, Some(memory)])
        .flatten()
        .min();
    Ok(setrlimit(Resource::Stack, Rlimit { current, maximum })?)
}
