//! From the TOML that a person typed to a checked [`WrittenRoster`].
//!
//! Reading never stops at a mistake: it notes the mistake, goes on with a default, and lists them
//! all at the end.

mod arena;
mod backslashes;
mod defaults;
mod engines;
mod errors;
mod fields;
mod grading;
mod keys;
mod paths;
mod program;
mod schema;
mod settings;
mod stages;
mod syntax;
mod template;
mod units;

use std::io;
use std::path::Path;

use referee_text::units::size;

pub use engines::ListedEngine;
pub use errors::RosterErrors;
pub use paths::shell_word;
pub use schema::schema;
pub(crate) use template::{suggested_keys, variety_key};
pub use template::{suggested_stage, template};
pub use units::{parse_duration, parse_increment};

use super::{ClassSettings, Roster, WrittenRoster};
use crate::{files, saved_text};
use fields::{Reading, Table};

pub const MAX_ENGINES: usize = 1000;
const MAX_FILE_SIZE: u64 = 2 << 20;

/// Gives a built-in engine's canonical name, or says why there is no such engine.
pub type FindBuiltin<'a> = &'a dyn Fn(&str) -> Result<String, String>;

pub fn load(path: &Path, builtin: FindBuiltin) -> Result<WrittenRoster, RosterErrors> {
    read(path, |top| {
        let class = settings::class(top, settings::MissingGrant::IsAnError);
        let (engines, extensions) = engines::read(top, &class, builtin);
        let arena = arena::read(top, &engines, extensions, class.settings.clocks, builtin);
        let name = top
            .get("name")
            .and_then(|name| name.label())
            .unwrap_or_else(|| default_name(path));
        WrittenRoster {
            name,
            seed: top
                .get("seed")
                .and_then(|seed| seed.integer())
                .unwrap_or_default(),
            class,
            scoring: grading::scoring(&top.table("scoring", keys::SCORING)),
            grading: grading::read(&top.table("grading", keys::GRADING), &engines),
            slurm: settings::slurm(&top.table("slurm", keys::SLURM)),
            arena,
            stages: stages::read(top, &engines),
            engines,
        }
    })
}

/// Reads a roster on a machine that may have none of its files: it needs no engines, and drops
/// grants that aren't there.
pub fn load_class_settings(path: &Path) -> Result<ClassSettings, RosterErrors> {
    read(path, |top| {
        settings::class(top, settings::MissingGrant::IsDropped)
    })
}

/// Reads a roster that is still being put together: it may have too few engines, and their files
/// may be missing.
pub fn load_draft(path: &Path) -> Result<(ClassSettings, Vec<ListedEngine>), RosterErrors> {
    read(path, |top| {
        let class = settings::class(top, settings::MissingGrant::IsDropped);
        let engines = engines::list(top, &class);
        (class, engines)
    })
}

/// Refuses a name that is one of the `earlier` roster's in another encoding, which would lose its
/// results.
pub fn check_names(path: &Path, earlier: &Roster) -> Result<(), RosterErrors> {
    read(path, |top| engines::reject_misread_names(top, earlier))
}

fn read<T>(path: &Path, resolve: impl FnOnce(&Table) -> T) -> Result<T, RosterErrors> {
    let typed = read_text(path)?;
    let text = backslashes::to_slashes(&typed);
    let document =
        syntax::parse(&text).map_err(|problems| RosterErrors::new(path, &typed, problems))?;
    let reading = Reading::new(&text, paths::absolute_folder_of(path));
    let resolved = resolve(&Table::top(&reading, &document));
    match reading.into_problems() {
        problems if problems.is_empty() => Ok(resolved),
        problems => Err(RosterErrors::new(path, &typed, problems)),
    }
}

fn read_text(path: &Path) -> Result<String, RosterErrors> {
    let refuse = |why: &str| RosterErrors::unreadable(path, why);
    let bytes =
        files::read_at_most(path, MAX_FILE_SIZE + 1).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                refuse("there is no such file; `referee init DIR` writes a roster to start from")
            }
            io::ErrorKind::IsADirectory => {
                refuse("it is a folder; name the roster file, such as roster.toml, in it")
            }
            _ => refuse(&error.to_string()),
        })?;
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(refuse(
            "it is a zip or an office document, not plain text; `referee import` unpacks a download",
        ));
    }
    if bytes.starts_with(br"{\rtf") {
        return Err(refuse("it was saved as rich text; save it as plain text"));
    }
    if bytes.len() as u64 > MAX_FILE_SIZE {
        return Err(refuse(&format!(
            "it is larger than {}, the limit for a roster",
            size(MAX_FILE_SIZE)
        )));
    }
    let is_setting = |line: &str| !line.trim_start().starts_with('#');
    saved_text::read(&bytes, is_setting).map_err(|error| refuse(&error.to_string()))
}

fn default_name(path: &Path) -> String {
    let stem = path.file_stem().filter(|&stem| stem != "roster");
    stem.map_or("Tournament".into(), |stem| {
        stem.to_string_lossy().into_owned()
    })
}
