//! The limits on time and resources, and the confinement that enforces them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The time limits, in whole milliseconds as the engines are told them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clocks {
    pub move_ms: u32,
    pub average_ms: u32,
    pub startup_ms: u32,
}

impl Clocks {
    /// The longest that the referee waits for `loss` or `forfeit` once the result is settled.
    const LAST_WORD: Duration = Duration::from_secs(2);

    pub fn move_limit(&self) -> Duration {
        Duration::from_millis(self.move_ms.into())
    }

    pub fn average_limit(&self) -> Duration {
        Duration::from_millis(self.average_ms.into())
    }

    pub fn startup_limit(&self) -> Duration {
        Duration::from_millis(self.startup_ms.into())
    }

    pub fn last_word_limit(&self) -> Duration {
        self.move_limit().min(Self::LAST_WORD)
    }
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks {
            move_ms: 30_000,
            average_ms: 20_000,
            startup_ms: 30_000,
        }
    }
}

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
