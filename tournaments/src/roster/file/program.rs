//! Where an engine's files are, and how to run them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::fields::{Field, Table};
use super::{FindBuiltin, defaults, paths};
use crate::roster::{Recipe, Source};

/// The keys that mean nothing for a built-in engine.
const PROGRAM_KEYS: [&str; 8] = [
    "path", "command", "entry", "build", "lisp", "suffix", "protocol", "provide",
];

/// The files of an engine that `is_run` must be there. Those of a manual, excused or missing one
/// need not be.
pub(super) fn read(
    table: &Table,
    usual: &Recipe,
    find_builtin: FindBuiltin,
    is_run: bool,
) -> (Source, Recipe) {
    if let Some(builtin) = table.get("builtin") {
        for field in PROGRAM_KEYS.into_iter().filter_map(|key| table.get(key)) {
            field.reject(format!(
                "a built-in engine takes no `{}`; remove that, or remove `builtin`",
                field.key()
            ));
        }
        let name = builtin.parse(|name| find_builtin(&name.to_lowercase()));
        return (
            name.map(Source::Builtin).unwrap_or_default(),
            Recipe::default(),
        );
    }
    let mut recipe = Recipe {
        lisp: table.choice("lisp"),
        suffix: table.get("suffix").and_then(Field::label),
        ..recipe(table, usual, is_run)
    };
    let source = match (
        table.get("path"),
        table.get("command").filter(|command| !command.is_false()),
    ) {
        (Some(path), _) => submission(path, is_run),
        (None, Some(_)) if is_run => Some(named_files(table, &mut recipe)),
        (None, None) if is_run => {
            table.lacks("this engine has no program; add a `path`, a `command` or a `builtin`");
            None
        }
        (None, _) => None,
    };
    if let Some((field, source)) = table.get("entry").zip(source.as_ref()).filter(|_| is_run) {
        field.check(check_entry(field.roster_folder(), source, &recipe));
    }
    (source.unwrap_or_default(), recipe)
}

/// The keys that an engine shares with `[defaults]`. Each that is left out is as in `usual`.
pub(super) fn recipe(table: &Table, usual: &Recipe, has_files: bool) -> Recipe {
    let mut usual = usual.clone();
    // The class's `command` would leave an engine's own `entry` with no effect.
    usual
        .command
        .take_if(|_| table.get("entry").is_some_and(|entry| !entry.is_nothing()));
    Recipe {
        provide: match table.get("provide") {
            Some(field) if field.is_nothing() => None,
            Some(field) => defaults::provided(field, has_files),
            None => usual.provide,
        },
        command: own_or(usual.command, table.get("command"), words),
        build: own_or(usual.build, table.get("build"), words),
        entry: own_or(usual.entry, table.get("entry"), |entry| {
            entry.parse(entry_file)
        }),
        protocol: table.choice("protocol").unwrap_or(usual.protocol),
        ..Recipe::default()
    }
}

fn own_or<'a, T>(
    usual: Option<T>,
    own: Option<Field<'a>>,
    read: impl FnOnce(Field<'a>) -> Option<T>,
) -> Option<T> {
    match own {
        Some(field) if field.is_false() || (usual.is_some() && field.is_nothing()) => None,
        Some(field) => read(field),
        None => usual,
    }
}

fn words(field: Field) -> Option<Vec<String>> {
    let key = field.key();
    let words: Vec<String> = match field.is_list() {
        true => field
            .items()
            .into_iter()
            .map(Field::verbatim)
            .collect::<Option<_>>()?,
        false => field.parse(|text| {
            shlex::split(text).ok_or(format!("a quote in `{key}` is never closed; close it"))
        })?,
    };
    let operator = words
        .iter()
        .find(|word| ["&&", "||", "|", "<", ">", "2>&1"].contains(&word.as_str()));
    let is_stray = |c: char| c.is_control() && !matches!(c, '\n' | '\t' | '\r' | '\x1b');
    field.check(match (words.first(), operator.filter(|_| !field.is_list())) {
        (program, _) if program.is_none_or(String::is_empty) => Err(format!("`{key}` names no program; add one")),
        (_, Some(operator)) => {
            Err(format!("no shell is run, so `{operator}` would do nothing; write `{key} = [\"sh\", \"-c\", \"…\"]`"))
        }
        _ if words.iter().any(|word| word.contains(is_stray)) => {
            Err(format!("a backslash in `{key}` made a control character; write `/` between folders"))
        }
        _ => Ok(words),
    })
}

fn entry_file(typed: &str) -> Result<PathBuf, String> {
    paths::within(&paths::normalize(typed)).ok_or_else(|| {
        "`entry` must be inside the submission; give its path from the folder in `path`".to_owned()
    })
}

fn submission(field: Field, is_run: bool) -> Option<Source> {
    let path = paths::normalize(&field.text()?);
    let found = paths::must_exist(field.roster_folder(), &path).map(|()| Source::Path(path));
    if is_run {
        field.check(found)
    } else {
        found.ok()
    }
}

fn check_entry(folder: &Path, source: &Source, recipe: &Recipe) -> Result<(), String> {
    // A build may make the entry file.
    let Some(entry) = recipe.entry.as_ref().filter(|_| recipe.build.is_none()) else {
        return Ok(());
    };
    let is_provided = |staff: &PathBuf| staff.ends_with(entry) || staff.join(entry).exists();
    match source {
        _ if recipe.provide.as_ref().is_some_and(is_provided) => Ok(()),
        Source::Path(path) if folder.join(path).is_dir() => {
            paths::must_exist(&folder.join(path), entry)
        }
        Source::Path(path) if path.ends_with(entry) => Ok(()),
        _ => Err(
            "`entry` picks a file from a folder; make `path` name that folder, or remove `entry`"
                .to_owned(),
        ),
    }
}

/// With no `path`, the submission is whatever the words of `command` and `build` name under the
/// roster's folder.
fn named_files(table: &Table, recipe: &mut Recipe) -> Source {
    let is_built = recipe.build.is_some();
    let mut files = BTreeSet::new();
    for (key, words) in [
        ("command", &mut recipe.command),
        ("build", &mut recipe.build),
    ] {
        let Some((field, words)) = table.get(key).zip(words.as_mut()) else {
            continue;
        };
        let folder = field.roster_folder();
        for (index, word) in words.iter_mut().enumerate() {
            make_relative(word, folder, index == 0);
            let must_exist = index == 0 && word.contains('/') && !(is_built && key == "command");
            files.extend(field.check(named_file(word, folder, must_exist)).flatten());
        }
    }
    let is_covered = |file: &PathBuf| {
        files
            .iter()
            .any(|other| other != file && file.starts_with(other))
    };
    Source::Named(
        files
            .iter()
            .filter(|file| !is_covered(file))
            .cloned()
            .collect(),
    )
}

/// An engine runs in a copy of its files, where the original's absolute path would lead nowhere.
fn make_relative(word: &mut String, folder: &Path, is_program: bool) {
    if !word.starts_with('/') && !word.starts_with("~/") {
        return;
    }
    let path = paths::normalize(word);
    let folders = [Some(folder.to_owned()), folder.canonicalize().ok()];
    match folders
        .iter()
        .flatten()
        .find_map(|folder| paths::within(path.strip_prefix(folder).ok()?))
    {
        Some(inside) if is_program => *word = format!("./{}", inside.display()),
        Some(inside) => *word = inside.display().to_string(),
        None if word.starts_with('~') => *word = path.display().to_string(),
        None => {}
    }
}

fn named_file(word: &str, folder: &Path, must_exist: bool) -> Result<Option<PathBuf>, String> {
    let path = Path::new(word);
    let inside = paths::within(path);
    if inside.is_none() && path.is_relative() {
        return Err(format!(
            "`{word}` is outside the roster's folder; name its file or folder in `path`, and start `command` from there"
        ));
    }
    if must_exist {
        paths::must_exist(folder, path)?;
    }
    Ok(inside.filter(|inside| !word.is_empty() && folder.join(inside).exists()))
}
