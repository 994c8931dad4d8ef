//! Running strangers' programs without root.
//!
//! Every program runs in a [`Cell`]: a private folder, and a supervisor process that starts the program, freezes it,
//! watches its limits and ends all that it leaves behind. The supervisor is this executable again. It ends everything
//! when its socket to the referee closes, so nothing survives even `kill -9`. A cell holds one program at a time, and
//! is wiped and used again, which saves building the walls for each game.

#![allow(unsafe_code)]

mod cell;
mod channel;
mod family;
#[cfg(target_os = "linux")]
mod linux;
mod message;
mod self_test;
pub(crate) mod supervisor;
pub(crate) mod system;
mod view;

use std::path::PathBuf;

use referee_tournaments::record::Tier;
use referee_tournaments::roster::{Grants, Sandbox};

pub(crate) use cell::{Cell, Cells, Launch, News};
pub(crate) use family::{Family, ThreadTimes};
pub(crate) use self_test::Findings;
pub(crate) use view::{SYSTEM_PATH, is_system_path};

use crate::failure::Failure;

/// How this run confines its programs.
#[derive(Clone, Debug)]
pub(crate) struct Confinement {
    pub(crate) tier: Tier,
    grants: Grants,
    /// Kept from engines even where they lie inside something that engines may read.
    secrets: Vec<PathBuf>,
}

impl Confinement {
    /// Finds the best tier that passes the self-test, and says once what it cannot give.
    pub(crate) fn choose(sandbox: Sandbox, grants: &Grants, secrets: &[PathBuf]) -> Result<Confinement, Failure> {
        let findings = Findings::gather(sandbox)?;
        if sandbox == Sandbox::Full && findings.tier < Tier::Full {
            return Err(Failure::Machine(format!(
                "the roster asks for sandbox = \"full\", but {} Or set sandbox = \"auto\" to run with less.",
                findings.explain()
            )));
        }
        if sandbox == Sandbox::Auto && findings.tier < Tier::Full {
            tracing::warn!("{}", findings.explain());
        }
        let ours = [std::env::home_dir(), std::env::current_exe().ok()];
        let secrets = secrets.iter().cloned().chain(ours.into_iter().flatten());
        let secrets = secrets.filter_map(|path| std::path::absolute(path).ok()).collect();
        Ok(Confinement { tier: findings.tier, grants: grants.clone(), secrets })
    }
}
