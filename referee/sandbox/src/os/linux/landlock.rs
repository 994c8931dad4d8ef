//! Landlock: the only protection for files in the no-namespaces tier, and a second one in the full
//! tier.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};

use super::DEVICES;
use crate::LANDLOCK_VARIABLE;
use crate::view::View;

/// The newest version whose rights we have tried. An older kernel enforces what it knows.
const NEWEST_VERSION: i32 = 6;

/// Asking for an older version's rights alone gives what an older kernel would, so each can be
/// tested.
fn version() -> ABI {
    let asked = std::env::var(LANDLOCK_VARIABLE)
        .ok()
        .and_then(|number| number.parse().ok());
    ABI::from(asked.unwrap_or(NEWEST_VERSION).clamp(1, NEWEST_VERSION))
}

pub(super) fn ruleset(readable: &[PathBuf], writable: &Path) -> io::Result<RulesetCreated> {
    let version = version();
    let read = AccessFs::from_read(version);
    let build = || {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(version))?;
        if version >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(version))?;
        }
        // Runtimes read /proc/self. Landlock itself keeps other processes' memory, files and
        // environment closed.
        (ruleset
            .create()?
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules(["/proc"], read))?)
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(version)))?
        .add_rules(path_beneath_rules([writable], AccessFs::from_all(version)))
    };
    build().map_err(io::Error::other)
}

/// Whether this kernel has Landlock at all.
pub(super) fn is_present() -> bool {
    strictly()
        .handle_access(AccessFs::from_all(ABI::V1))
        .is_ok()
}

pub(crate) fn can_contain_signals() -> bool {
    version() >= ABI::V6 && strictly().scope(Scope::Signal).is_ok()
}

fn strictly() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// A view as a list of paths that are readable whole, for Landlock, which can only allow.
pub(super) fn allow_list(view: &View) -> Vec<PathBuf> {
    let mut allowed = Vec::new();
    let mut waiting = view.readable.clone();
    while let Some(path) = waiting.pop() {
        if view.hidden.contains(&path) || path.is_symlink() {
            continue;
        }
        if view.hidden.iter().any(|secret| secret.starts_with(&path)) {
            waiting.extend(
                std::fs::read_dir(&path)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.path()),
            );
        } else {
            allowed.push(path);
        }
    }
    allowed
}
