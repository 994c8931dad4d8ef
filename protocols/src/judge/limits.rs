//! The limits on resources, and the confinement that enforces them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What one engine may use at a time, its children included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// Resident bytes.
    pub memory: u64,
    /// Processes and threads.
    pub processes: u32,
    /// Bytes of files, beyond the submission itself.
    pub disk: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            memory: 1 << 30,
            processes: 128,
            disk: 256 << 20,
        }
    }
}

/// `[grant]`: what every engine gets beyond the usual.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grants {
    /// Absolute paths, to read only.
    pub paths: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
}

/// The roster's `sandbox` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    #[default]
    Auto,
    Full,
    Off,
}

/// How well engines are contained, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    Off,
    Basic,
    NoNamespaces,
    Full,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Tier::Off => "off",
            Tier::Basic => "basic",
            Tier::NoNamespaces => "no-namespaces",
            Tier::Full => "full",
        }
    }
}
