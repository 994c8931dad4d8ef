//! A Lisp submission, as far as it can be known without running it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use referee_text::escape::printable;

use super::load_order::{Files, Layout};
use super::outline::{Definition, Kind, Outline};
use super::sources::{Sources, files_in};

/// What the five required routines' names start with, the two that a game needs first.
const ROUTINES: [&str; 5] = ["move-", "init-", "main-", "rules-", "display-board-"];
/// The one function that the Konane assignment asks for. It has no suffix.
const PLAY_KONANE: &str = "playkonane";
/// Stands for a suffix that is not known.
const ANY_SUFFIX: &str = "xyzzz";

/// What a roster says of a program. The rest is found from its files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints<'a> {
    pub entry: Option<&'a Path>,
    pub suffix: Option<&'a str>,
}

impl<'a> Hints<'a> {
    fn entry_path(self) -> Option<&'a Path> {
        self.entry
            .map(|entry| entry.strip_prefix(".").unwrap_or(entry))
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub(super) outlines: Vec<Outline>,
    /// The likeliest first. It is empty only if there are no files.
    pub(super) layouts: Vec<Layout>,
    suffix: Option<String>,
    left_out: Option<String>,
}

impl Program {
    /// Scans a source file, or a folder of them.
    pub fn read(submission: &Path, hints: Hints<'_>) -> io::Result<Program> {
        let (folder, paths) = match submission.parent().zip(submission.file_name()) {
            Some((folder, name)) if !submission.is_dir() => (folder, vec![name.into()]),
            _ => (submission, files_in(submission)?),
        };
        let read = |path: &Path, limit: u64| {
            let mut bytes = Vec::new();
            File::open(folder.join(path))?
                .take(limit)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
        };
        Program::gather(paths.iter().map(PathBuf::as_path).collect(), hints, read)
    }

    /// Scans the sources among a submission's `paths`. `read` gives up to so many bytes of one.
    pub fn gather(
        paths: Vec<&Path>,
        hints: Hints<'_>,
        read: impl Fn(&Path, u64) -> io::Result<Vec<u8>>,
    ) -> io::Result<Program> {
        let Sources { files, left_out } = Sources::gather(paths, hints.entry_path(), read)?;
        let outlines = files
            .iter()
            .map(|(path, bytes)| Outline::new(path, bytes))
            .collect();
        Ok(Program {
            left_out,
            ..Program::from_outlines(outlines, hints)
        })
    }

    /// Scans files that are in memory, each a path and its bytes.
    pub fn scan(files: &[(&str, &[u8])], hints: Hints<'_>) -> Program {
        Program::from_outlines(
            files
                .iter()
                .map(|(path, bytes)| Outline::new(path, bytes))
                .collect(),
            hints,
        )
    }

    fn from_outlines(outlines: Vec<Outline>, hints: Hints<'_>) -> Program {
        let is_named = |outline: &Outline| hints.entry_path() == Some(Path::new(&outline.path));
        let named_entry = outlines.iter().position(is_named);
        let suffix = (hints
            .suffix
            .map(|suffix| suffix.trim_start_matches('-').to_lowercase()))
        .or_else(|| find_suffix(std::slice::from_ref(&outlines[named_entry?])))
        .or_else(|| find_suffix(&outlines));
        let wanted = suffix
            .as_deref()
            .map_or(vec![PLAY_KONANE.to_owned()], |suffix| {
                routines(suffix).collect()
            });
        let files = Files::new(&outlines);
        let entries = named_entry.map_or_else(|| files.entries(&wanted), |entry| vec![entry]);
        let layouts = entries
            .iter()
            .map(|&entry| files.layout(entry, &wanted))
            .collect();
        Program {
            outlines,
            layouts,
            suffix,
            left_out: None,
        }
    }

    /// The `xyzzz` of its routines, in lower case.
    pub fn suffix(&self) -> Option<&str> {
        self.suffix.as_deref()
    }

    /// The names of those of the five required routines that it does not define.
    pub fn missing_routines(&self) -> Vec<String> {
        routines(self.suffix().unwrap_or(ANY_SUFFIX))
            .filter(|name| !self.defines(name))
            .collect()
    }

    /// Its functions and globals that could clash with a classmate's, were both loaded into one
    /// Lisp.
    pub fn names_without_suffix(&self) -> Vec<&Definition> {
        let Some(suffix) = self.suffix() else {
            return Vec::new();
        };
        let mut seen = BTreeSet::new();
        (self.definitions())
            .filter(|definition| matches!(definition.kind, Kind::Function | Kind::Global))
            .filter(|definition| {
                !has_suffix(&definition.name, suffix) && definition.name != PLAY_KONANE
            })
            .filter(|definition| seen.insert((definition.kind, &definition.name)))
            .collect()
    }

    /// Whether it has `playKonane` for a person to play against, but nothing to ask for one move.
    pub fn has_only_play_konane(&self) -> bool {
        self.defines(PLAY_KONANE) && !self.has_pair()
    }

    /// The call that starts its own dialogue with a person, if it has one.
    pub fn dialogue(&self) -> Option<String> {
        let main = self
            .suffix()
            .map(|suffix| format!("main-{suffix}"))
            .filter(|name| self.defines(name));
        // The bars keep the name whole, whatever is in it.
        let call = main.map(|name| format!("(|{}|)", name.to_uppercase()));
        call.or_else(|| {
            self.defines(PLAY_KONANE)
                .then(|| "(playKonane 8 4 0)".to_owned())
        })
    }

    /// Why no Lisp could play it, with the fix.
    pub fn obstacle(&self) -> Option<String> {
        if self.has_pair() {
            return None;
        }
        let suffix = printable(self.suffix().unwrap_or(ANY_SUFFIX));
        let init = format!("`(init-{suffix})` to set up a game");
        let ask = format!("`(move-{suffix} move)` to take the opponent's move and return its own");
        let cause = self
            .files()
            .find_map(Outline::unclosed)
            .or(self.left_out.clone());
        Some(cause.unwrap_or_else(|| match self.missing_routines().as_slice() {
            _ if self.has_only_play_konane() => format!("it has only `playKonane`, so add {init} and {ask}"),
            [first, second, ..] if first.starts_with("move-") && second.starts_with("init-") => {
                format!("it defines no pair of `init-` and `move-` functions with one suffix, so add {init} and {ask}")
            }
            [first, ..] if first.starts_with("move-") => format!("it needs {ask}"),
            _ => format!("it needs {init}"),
        }))
    }

    /// What was guessed or ignored, for the instructor to know.
    pub fn warnings(&self) -> Vec<String> {
        let strays = self
            .files()
            .filter_map(|outline| Some(outline.place(outline.strays.first()?.1)));
        let strays = strays.map(|place| format!("{place}: a `)` that closes nothing was ignored"));
        self.other_version()
            .into_iter()
            .chain(strays)
            .chain(self.left_out.clone())
            .collect()
    }

    fn other_version(&self) -> Option<String> {
        let name = format!("move-{}", self.suffix()?);
        let layout = self.layouts.first()?;
        let is_other = |file: &usize| {
            !layout.with_helpers.contains(file) && self.outlines[*file].defines_function(&name)
        };
        let other = &self.outlines[(0..self.outlines.len()).find(is_other)?].path;
        let entry = &self.outlines[layout.entry].path;
        let warning = format!(
            "{other} defines `{name}` too, but {entry} plays; the roster's `entry` chooses the file"
        );
        Some(printable(&warning).into_owned())
    }

    fn has_pair(&self) -> bool {
        self.suffix()
            .is_some_and(|suffix| routines(suffix).take(2).all(|name| self.defines(&name)))
    }

    fn defines(&self, function: &str) -> bool {
        self.files()
            .any(|outline| outline.defines_function(function))
    }

    fn files(&self) -> impl Iterator<Item = &Outline> {
        self.layouts
            .iter()
            .take(1)
            .flat_map(|layout| &layout.with_helpers)
            .map(|&file| &self.outlines[file])
    }

    fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.files().flat_map(|outline| &outline.definitions)
    }
}

fn routines(suffix: &str) -> impl Iterator<Item = String> {
    ROUTINES.iter().map(move |start| format!("{start}{suffix}"))
}

/// Whether a name ends in the suffix, stars and other marks apart: `*board-ada*`, `*board*-ada`,
/// `full-ada-p`.
fn has_suffix(name: &str, suffix: &str) -> bool {
    let bare = name.trim_end_matches(['*', '+', '?', '!']);
    [name, bare, bare.trim_end_matches("-p")]
        .iter()
        .any(|name| name.ends_with(suffix))
}

/// Helpers such as `init-board-ada` and `move-board-ada` make pairs too, so the suffix with most
/// routines is taken, and then the one that most names end in.
fn find_suffix(outlines: &[Outline]) -> Option<String> {
    let definitions = outlines.iter().flat_map(|outline| &outline.definitions);
    let functions: BTreeSet<&str> = definitions
        .filter(|d| d.kind == Kind::Function)
        .map(|d| d.name.as_str())
        .collect();
    let mut endings: Vec<&str> = functions
        .iter()
        .filter_map(|name| Some(name.rsplit_once('-')?.1))
        .collect();
    endings.sort_unstable();
    let merit = |suffix: &&str| {
        let has: Vec<bool> = routines(suffix)
            .map(|name| functions.contains(name.as_str()))
            .collect();
        let suffixed = endings.partition_point(|end| end <= suffix)
            - endings.partition_point(|end| end < suffix);
        (
            has[0] && has[1],
            has.iter().filter(|&&has| has).count(),
            suffixed,
            Reverse(suffix.len()),
        )
    };
    let suffixes = functions
        .iter()
        .flat_map(|name| ROUTINES.iter().filter_map(|start| name.strip_prefix(start)));
    let best = suffixes
        .filter(|suffix| !suffix.is_empty())
        .max_by_key(merit)?;
    // A lone `init-board` or `move-piece` among other functions is a helper, and tells nothing.
    let (_, routines, suffixed, _) = merit(&best);
    (routines > 1 || 2 * suffixed > functions.len()).then(|| best.to_owned())
}
