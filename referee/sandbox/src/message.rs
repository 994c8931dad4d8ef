//! What the referee and a supervisor say to each other.

use std::path::PathBuf;

use referee_protocols::{Exit, Limits, Resource, Tier};
use serde::{Deserialize, Serialize};

use crate::view::View;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    /// The first request. Answered by `Ready`.
    Build(SandboxConfig),
    /// Asks for the kept copy of the files with this key. Answered by `Restored` or `NotKept`.
    Restore(String),
    /// Follows `NotKept`, once the files have been copied. Answered by `Restored`.
    Keep,
    /// Comes with the program's three standard streams. Answered only if it fails.
    Launch {
        argv: Vec<String>,
        env: Vec<(String, String)>,
    },
    /// Answered by `Frozen`.
    Freeze,
    Thaw,
    /// Ends every process and leaves the files. Answered by `Stopped`.
    Stop,
    /// Empties the private folder. Answered by `Wiped`.
    Wipe,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SandboxConfig {
    pub(super) tier: Tier,
    pub(super) view: View,
    pub(super) limits: Limits,
    /// An empty folder, which the supervisor removes when it ends.
    pub(super) scratch: PathBuf,
}

impl SandboxConfig {
    /// In the tiers that have no tmpfs for it.
    pub(super) fn private_folder(&self) -> PathBuf {
        self.scratch.join("private")
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Response {
    /// The process that every program descends from, and the way to the program's folder, as the
    /// referee sees them.
    Ready {
        pid: i32,
        folder: PathBuf,
    },
    /// The program's folder holds its files.
    Restored,
    /// The folder to copy them to, as the referee sees it.
    NotKept(PathBuf),
    Frozen,
    Stopped {
        peak_memory: u64,
    },
    Wiped,
    /// The program's file is at fault.
    Unlaunchable(String),
    Exited(Exit),
    /// It has been ended for this.
    OverLimit(Resource),
    /// The machine is at fault, and the supervisor has given up.
    Broken(String),
}
