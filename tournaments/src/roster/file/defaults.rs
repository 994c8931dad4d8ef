//! `[defaults]`, and the staff's files that `provide` names.

use std::path::{Path, PathBuf};

use referee_protocols::Rules;

use super::fields::{Field, Table};
use super::{keys, paths, program};
use crate::roster::{Defaults, Recipe};

/// `has_files` is false on a machine that may hold nothing but the roster.
pub(super) fn read(top: &Table, rules: &Rules, has_files: bool) -> Defaults {
    let table = top.table("defaults", keys::DEFAULTS);
    let recipe = program::recipe(&table, &Recipe::default(), has_files);
    if let Some(protocol) = table.get("protocol") {
        protocol.check(recipe.protocol.check_game(rules));
    }
    Defaults {
        recipe,
        openings: table.is_on("openings"),
    }
}

/// The absolute path of the staff's file or folder.
pub(super) fn provided(field: Field, must_exist: bool) -> Option<PathBuf> {
    let (folder, path) = (field.roster_folder(), paths::normalize(&field.text()?));
    if must_exist {
        field.check(paths::must_exist(folder, &path))?;
    }
    let path: PathBuf = folder.join(path).components().collect();
    field.check(match holds(&path, folder) {
        true => Err(
            "`provide` would give every engine the roster and all that is beside it; \
             put the staff's files in a folder of their own",
        ),
        false => Ok(path),
    })
}

/// Refuses a student's `path` among the files that the whole class gets.
pub(super) fn keep_private(engine: &Table, defaults: &Defaults) {
    let Some((field, provided)) = engine.get("path").zip(defaults.recipe.provide.as_ref()) else {
        return;
    };
    let is_shared = |path: String| {
        holds(
            provided,
            &field.roster_folder().join(paths::normalize(&path)),
        )
    };
    if field.verbatim().is_some_and(is_shared) && !engine.is_on("baseline") {
        field.reject(
            "this is among the files that `provide` gives to every engine; \
             move it out of them, or add `baseline = true` if it is the staff's",
        );
    }
}

fn holds(outer: &Path, inner: &Path) -> bool {
    matches!(
        (outer.canonicalize(), inner.canonicalize()),
        (Ok(outer), Ok(inner)) if inner.starts_with(&outer)
    )
}
