//! Landlock: the only wall round the files in the no-namespaces tier, and a second one in the full tier.

use std::io;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};

use crate::view::DEVICES;

/// The newest version whose rights we have tried. An older kernel enforces what it knows.
const VERSION: ABI = ABI::V6;

pub(super) fn ruleset(readable: &[PathBuf], writable: &Path) -> io::Result<RulesetCreated> {
    let read = AccessFs::from_read(VERSION);
    let build = || {
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(VERSION))?
            .scope(Scope::from_all(VERSION))?;
        // Runtimes read /proc/self. Landlock itself keeps other processes' memory, files and environment closed.
        (ruleset
            .create()?
            .add_rules(path_beneath_rules(readable, read))?
            .add_rules(path_beneath_rules(["/proc"], read))?)
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(VERSION)))?
        .add_rules(path_beneath_rules([writable], AccessFs::from_all(VERSION)))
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
    strictly().scope(Scope::Signal).is_ok()
}

fn strictly() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}
