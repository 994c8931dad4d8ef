//! What is put round each program between `fork` and `exec`.

use std::io;

use referee_tournaments::record::Tier;
use referee_tournaments::roster::Limits;
use rustix::process::Resource;

#[cfg(target_os = "linux")]
use crate::confine::linux;
use crate::confine::message::Blueprint;
use crate::confine::system::lower_limit;

pub(super) struct Walls {
    pub(super) tier: Tier,
    pub(super) limits: Limits,
    #[cfg(target_os = "linux")]
    lockdown: Option<linux::Lockdown>,
}

impl Walls {
    pub(super) fn build(blueprint: &Blueprint) -> io::Result<Walls> {
        if !cfg!(target_os = "linux") && blueprint.tier > Tier::Basic {
            return Err(io::Error::other("it needs Linux"));
        }
        Ok(Walls {
            tier: blueprint.tier,
            limits: blueprint.limits,
            #[cfg(target_os = "linux")]
            lockdown: linux::prepare_supervisor(blueprint)?,
        })
    }

    pub(super) fn close(&self, largest_file: u64) -> io::Result<()> {
        lower_limit(Resource::Core, 0)?;
        lower_limit(Resource::Fsize, largest_file)?;
        #[cfg(target_os = "linux")]
        linux::lock_down(self.lockdown.as_ref())?;
        Ok(())
    }
}
