//! `[[engine]]`: who each engine is. How it runs is in `program`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use jiff::ZonedDateTime;
use referee_text::decode::differ_only_in_decoding;

use super::fields::{Field, Table};
use super::{
    ClassSettings, FindBuiltin, MAX_ENGINES, arena, defaults, grading, keys, paths, program,
};
use crate::roster::{Defaults, Engine, Protocol, Roster, Source};

/// An engine as the roster lists it, unchecked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedEngine {
    pub name: String,
    pub path: Option<PathBuf>,
    pub ids: Vec<String>,
    pub excused: bool,
    pub alias: Option<String>,
    /// Where it says `missing = true`, if it does.
    pub missing_line: Option<usize>,
    pub path_line: Option<usize>,
    pub has_late_key: bool,
}

pub(super) fn list(top: &Table, class: &ClassSettings) -> Vec<ListedEngine> {
    let listed = |table: &Table| ListedEngine {
        name: table.get("name").and_then(Field::label).unwrap_or_default(),
        path: table
            .get("path")
            .and_then(Field::text)
            .map(|path| paths::normalize(&path)),
        ids: ids(table),
        excused: table.is_on("excused"),
        alias: table.get("alias").and_then(Field::label),
        path_line: table.get("path").map(Field::line),
        has_late_key: table.get("late").is_some(),
        missing_line: table
            .get("missing")
            .filter(|_| table.is_on("missing"))
            .map(Field::line),
    };
    top.tables("engine", keys::ENGINE)
        .iter()
        .inspect(|table| defaults::keep_private(table, &class.defaults))
        .map(listed)
        .collect()
}

/// The engines, and their own deadlines by name.
pub(super) fn read(
    top: &Table,
    class: &ClassSettings,
    builtin: FindBuiltin,
) -> (Vec<Engine>, BTreeMap<String, ZonedDateTime>) {
    let tables = top.tables("engine", keys::ENGINE);
    if let Some(extra) = tables.get(MAX_ENGINES) {
        extra.reject(format!(
            "a roster may have at most {MAX_ENGINES} engines, and this has {}",
            tables.len()
        ));
        return Default::default();
    }
    if tables.len() < 2 {
        top.lacks(
            "a tournament needs two engines or more; add an `[[engine]]` with a `name` and a `path` or `builtin`",
        );
    }
    let engines: Vec<Engine> = (tables.iter())
        .map(|table| engine(table, &class.defaults, builtin))
        .collect();
    for (engine, table) in engines.iter().zip(&tables) {
        defaults::keep_private(table, &class.defaults);
        if let Some(protocol) = table.get("protocol") {
            protocol.check(engine.recipe.protocol.check_game(&class.settings.rules));
        }
    }
    reject_repeats(
        &tables,
        "name",
        engines.iter().map(|engine| Some(&*engine.name)),
    );
    reject_repeats(
        &tables,
        "alias",
        engines.iter().map(|engine| engine.alias.as_deref()),
    );
    let deadlines = (engines.iter().zip(&tables))
        .filter_map(|(engine, table)| Some((engine.name.clone(), arena::deadline(table)?)))
        .collect();
    (engines, deadlines)
}

fn engine(table: &Table, defaults: &Defaults, builtin: FindBuiltin) -> Engine {
    let label = |key: &str| table.get(key)?.label();
    if table.get("name").is_none() {
        table.lacks("this engine has no name; add a line such as `name = \"ada\"`");
    }
    let (manual, excused) = (table.is_on("manual"), table.is_on("excused"));
    let missing = table.is_on("missing");
    // A missing student may yet upload a program. A manual engine's is never run.
    let takes_defaults = !manual && (missing || table.get("path").is_some());
    let none = Defaults::default();
    let defaults = if takes_defaults { defaults } else { &none };
    let is_run = !manual && !excused && !missing;
    let (source, recipe) = program::read(table, &defaults.recipe, builtin, is_run);
    let openings = table.get("openings").and_then(Field::switch);
    let needs_no_code = matches!(source, Source::Builtin(_)) || recipe.protocol == Protocol::Json;
    Engine {
        name: label("name").unwrap_or_default(),
        openings: openings.unwrap_or(defaults.openings || needs_no_code),
        source,
        recipe,
        submission: None,
        provided: None,
        fingerprint: None,
        revision: None,
        baseline: table.is_on("baseline"),
        manual,
        excused,
        missing,
        group: label("group"),
        ids: ids(table),
        full_name: label("full_name"),
        alias: label("alias"),
        late: table.is_on("late"),
        adjust: grading::adjustment(table),
    }
}

pub(super) fn reject_misread_names(top: &Table, earlier: &Roster) {
    let tables = top.tables("engine", keys::ENGINE);
    let fields = tables.iter().filter_map(|table| table.get("name"));
    let names: Vec<(Field, String)> = fields
        .filter_map(|field| Some((field, field.label()?)))
        .collect();
    let gone: Vec<&str> = (earlier.engines.iter())
        .filter(|engine| engine.plays() && names.iter().all(|(_, name)| *name != engine.name))
        .map(|engine| &*engine.name)
        .collect();
    for (field, name) in names
        .iter()
        .filter(|(_, name)| earlier.engine(name).is_none())
    {
        if let Some(old) = gone.iter().find(|old| differ_only_in_decoding(old, name)) {
            field.reject(format!(
                "`{name}` is `{old}` in another encoding, and the results are under `{old}`; \
                 to keep them, write that name and save the roster as UTF-8; \
                 to play every game again, add `--out NEW-FOLDER`"
            ));
        }
    }
}

fn ids(table: &Table) -> Vec<String> {
    table
        .get("id")
        .into_iter()
        .flat_map(Field::items)
        .filter_map(Field::label)
        .collect()
}

/// Letter case does not tell two names apart: people would mix them up, and so would a spreadsheet.
fn reject_repeats<'a>(tables: &[Table], key: &str, values: impl Iterator<Item = Option<&'a str>>) {
    let mut first_uses: HashMap<String, Field> = HashMap::new();
    for (table, value) in tables.iter().zip(values) {
        let Some((field, value)) = table.get(key).zip(value.filter(|value| !value.is_empty()))
        else {
            continue;
        };
        if let Some(first) = first_uses.get(&value.to_lowercase()) {
            let line = first.line();
            field.reject(format!(
                "the {key} `{value}` is used twice, first on line {line}; give each engine its own"
            ));
        } else {
            first_uses.insert(value.to_lowercase(), field);
        }
    }
}
