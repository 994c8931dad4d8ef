//! What the scanner hands to the host: one property list, and a clean copy of each source.

use std::collections::{BTreeMap, BTreeSet};

use super::command::{FOLDER, Lisp, string};
use super::loading::Loading;
use super::outline::{Definition, Kind, Outline, has_earmuffs};

/// With any of these, a program can give a new definition to a name that no `defun` repeats.
const REBINDING_OPERATORS: [&str; 6] = [
    "symbol-function",
    "fdefinition",
    "fmakunbound",
    "trace",
    "eval",
    "compile",
];

impl Loading<'_> {
    /// The files to write into a copy of the submission so that `lisp` can run it, each a relative
    /// path and its text. They replace any source that is not plain UTF-8 with LF line ends.
    pub fn host_files(&self, lisp: Lisp) -> Vec<(String, String)> {
        let cleaned = (self.program.outlines.iter())
            .filter(|outline| outline.was_cleaned)
            .map(|outline| (outline.path.clone(), outline.text.clone()));
        (lisp.host_files().into_iter())
            .chain([(format!("{FOLDER}/plan.lisp"), self.plan())])
            .chain(cleaned)
            .collect()
    }

    fn plan(&self) -> String {
        let is_function =
            |each: &&Definition| matches!(each.kind, Kind::Function | Kind::Generated);
        let is_global = |each: &&Definition| each.kind == Kind::Global;
        let names = |definitions: &mut dyn Iterator<Item = &Definition>| {
            strings(definitions.map(|each| each.name.as_str()))
        };
        // A `load` of a computed name may bring in the helpers, so they count for names and places.
        let all = &self.layout.with_helpers;
        let unloaded = all - self.files();
        // The host takes the first of a name, and the last to be defined is the one that runs.
        let places = (self.definitions(all).rev().filter(is_function))
            .map(|each| list([string(&each.name), string(&each.place.to_string())]));
        let unloaded_globals = self.definitions(&unloaded).filter(is_global);
        let properties = [
            ("suffix", string(self.program.suffix().unwrap_or_default())),
            ("order", list(self.order().into_iter().map(string))),
            ("tolerant", boolean(self.remedies().tolerant)),
            (
                "loaded",
                strings(self.outlines(self.files()).map(|each| each.path.as_str())),
            ),
            ("places", list(places)),
            (
                "functions",
                names(&mut self.definitions(self.files()).filter(is_function)),
            ),
            (
                "globals",
                names(&mut self.definitions(self.files()).filter(is_global)),
            ),
            (
                "macros",
                strings(
                    self.outlines(all)
                        .flat_map(|each| &each.macros)
                        .map(String::as_str),
                ),
            ),
            (
                "specials",
                strings(
                    self.outlines(all)
                        .flat_map(|each| &each.specials)
                        .map(String::as_str),
                ),
            ),
            ("rebound", strings(self.rebound_functions())),
            (
                "helper-functions",
                names(&mut self.definitions(&unloaded).filter(is_function)),
            ),
            (
                "helper-globals",
                names(&mut unloaded_globals.filter(|each| has_earmuffs(&each.name))),
            ),
            ("sources", list(self.program.outlines.iter().map(source))),
        ];
        list(properties.map(|(key, value)| format!(":{key} {value}\n")))
    }

    /// The functions whose callers must look them up at each call, since they may be replaced.
    fn rebound_functions(&self) -> impl Iterator<Item = &str> {
        let files = &self.layout.with_helpers;
        let rebinds = self.outlines(files).any(|outline| {
            (REBINDING_OPERATORS.iter())
                .any(|&name| outline.used.contains(&(Kind::Function, name.to_owned())))
        });
        let mut counts = BTreeMap::<&str, usize>::new();
        for function in self
            .definitions(files)
            .filter(|each| each.kind == Kind::Function)
        {
            *counts.entry(&function.name).or_default() += 1;
        }
        (counts.into_iter())
            .filter(move |&(_, count)| rebinds || count > 1)
            .map(|(name, _)| name)
    }

    fn outlines(&self, files: &BTreeSet<usize>) -> impl DoubleEndedIterator<Item = &Outline> {
        files.iter().map(|&file| &self.program.outlines[file])
    }

    fn definitions(&self, files: &BTreeSet<usize>) -> impl DoubleEndedIterator<Item = &Definition> {
        self.outlines(files)
            .flat_map(|outline| &outline.definitions)
    }
}

fn source(outline: &Outline) -> String {
    let or_nil = |text: Option<&str>| text.map_or(boolean(false), string);
    // Each Lisp takes some other characters for wildcards, or cannot pass them to the system.
    let is_portable = |c: char| c.is_ascii_alphanumeric() || "/.-_ ".contains(c);
    let has_portable_name = outline.path.chars().all(is_portable);
    format!(
        "\n(:path {} :unclosed {} :forms {} :strays {} :text {})",
        string(&outline.path),
        or_nil(outline.unclosed().as_deref()),
        list(
            outline
                .forms
                .iter()
                .map(|(offset, line)| format!("({offset} {line})"))
        ),
        list(outline.strays.iter().map(|(offset, _)| offset.to_string())),
        or_nil((!has_portable_name).then_some(&outline.text)),
    )
}

fn boolean(value: bool) -> String {
    if value { "t" } else { "nil" }.to_owned()
}

/// Each once.
fn strings<'a>(items: impl Iterator<Item = &'a str>) -> String {
    list(items.collect::<BTreeSet<_>>().into_iter().map(string))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("({})", items.into_iter().collect::<Vec<_>>().join(" "))
}
