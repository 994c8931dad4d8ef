//! Running untrusted programs without root.
//!
//! Every program runs in a [`Sandbox`]: a private folder, and a supervisor process that starts the
//! program, freezes it, watches its limits and ends all that it leaves behind. The supervisor is
//! this executable again. It ends everything when its socket to the referee closes, so nothing
//! survives even `kill -9`. A sandbox holds one program at a time, and is wiped and used again,
//! which saves building the restrictions for each game.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.
#![allow(unsafe_code)]

mod channel;
pub mod machine;
mod message;
mod os;
mod process_tree;
mod sandbox;
mod self_test;
pub mod supervisor;
pub mod system;
mod view;

use std::path::PathBuf;

use referee_protocols::{Grants, SandboxMode, Tier};

pub use crate::process_tree::{ProcessTree, Snapshot, ThreadState, ThreadTimes};
pub use crate::sandbox::{ExitReason, Launch, Sandbox, SandboxPool};
pub use self_test::Findings;
pub use view::{SYSTEM_PATH, is_system_path};

/// Names the newest Landlock version to use, so that an older kernel's can be tested on a new one.
const LANDLOCK_VARIABLE: &str = "REFEREE_LANDLOCK_ABI";

/// How this run confines its programs.
#[derive(Clone, Debug)]
pub struct Confinement {
    pub tier: Tier,
    grants: Grants,
    /// Kept from engines even where they lie inside something that engines may read.
    secrets: Vec<PathBuf>,
}

impl Confinement {
    /// Finds the best tier that passes the self-test, and says once what it cannot give.
    pub fn choose(
        sandbox: SandboxMode,
        grants: &Grants,
        secrets: &[PathBuf],
    ) -> Result<Confinement, SetupError> {
        let findings = Findings::gather(sandbox)?;
        if sandbox == SandboxMode::Full && findings.tier < Tier::Full {
            return Err(SetupError::Unsuitable(format!(
                "the roster asks for sandbox = \"full\", but {} Or set sandbox = \"auto\" to run with less.",
                findings.explain()
            )));
        }
        if sandbox == SandboxMode::Auto && findings.tier < Tier::Full {
            static WARNING: std::sync::Once = std::sync::Once::new();
            WARNING.call_once(|| tracing::warn!("{}", findings.explain()));
        }
        let ours = [std::env::home_dir(), std::env::current_exe().ok()];
        let secrets = secrets.iter().cloned().chain(ours.into_iter().flatten());
        let secrets = secrets
            .filter_map(|path| std::path::absolute(path).ok())
            .collect();
        Ok(Confinement {
            tier: findings.tier,
            grants: grants.clone(),
            secrets,
        })
    }
}

/// Why programs cannot be run on this machine.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// The message names what the machine lacks, and how to get it.
    #[error("{0}")]
    Unsuitable(String),
    #[error("could not {action}: {source}")]
    Io {
        action: String,
        source: std::io::Error,
    },
}

impl SetupError {
    fn during(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> SetupError {
        move |source| SetupError::Io {
            action: action.into(),
            source,
        }
    }
}
