//! Which of a submission's files make up the program, and in what order they load.
//!
//! Folders hold old versions and test drivers, and helpers that their author loaded by hand.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::outline::{Kind, Outline, has_earmuffs};

/// Words in the name of a file that is probably not the program.
const UNLIKELY_WORDS: [&str; 7] = ["old", "backup", "bak", "copy", "test", "tests", "draft"];

/// An entry, and the files that go with it. Each is known by its index.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) entry: usize,
    /// Files that nothing loads, but that seem to be needed, in the order to load them.
    pub(super) helpers: Vec<usize>,
    /// The entry, and all that it loads.
    pub(super) plain: BTreeSet<usize>,
    /// Those, the helpers, and all that they load.
    pub(super) with_helpers: BTreeSet<usize>,
}

/// A submission's files, each known by its index.
pub(super) struct Files<'a> {
    outlines: &'a [Outline],
    /// For each file, itself and all that it loads, at any remove.
    reach: Vec<BTreeSet<usize>>,
    /// For each name, the files that define it, the likeliest first.
    definers: BTreeMap<&'a (Kind, String), Vec<usize>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(outlines: &'a [Outline]) -> Files<'a> {
        let stems: Vec<String> = outlines.iter().map(|outline| stem(&outline.path)).collect();
        let loaded_by = |outline: &Outline| {
            let wanted: BTreeSet<String> = outline.loads.iter().map(|name| stem(name)).collect();
            (0..stems.len())
                .filter(|&file| wanted.contains(&stems[file]))
                .collect()
        };
        let loads: Vec<Vec<usize>> = outlines.iter().map(loaded_by).collect();

        let mut likeliest: Vec<usize> = (0..outlines.len()).collect();
        likeliest.sort_by_key(|&file| is_unlikely(&outlines[file].path));
        let mut definers = BTreeMap::<_, Vec<usize>>::new();
        for file in likeliest {
            outlines[file]
                .defined
                .iter()
                .for_each(|name| definers.entry(name).or_default().push(file));
        }
        Files {
            outlines,
            reach: (0..outlines.len())
                .map(|file| reach(&loads, file))
                .collect(),
            definers,
        }
    }

    /// The likeliest entry, and then another that brings in the same version of the program.
    ///
    /// The likeliest gives most of the `wanted` functions, above all the first, and needs least
    /// else.
    pub(super) fn entries(&self, wanted: &[String]) -> Vec<usize> {
        let merit = |&file: &usize| {
            let Outline { path, text, .. } = &self.outlines[file];
            let gives = |name: &&String| {
                self.reach[file]
                    .iter()
                    .any(|&i| self.outlines[i].defines_function(name))
            };
            let given = (
                wanted.iter().take(1).filter(gives).count(),
                wanted.iter().filter(gives).count(),
            );
            let is_plain = (!is_unlikely(path), self.stands_alone(file));
            (
                given,
                is_plain,
                Reverse((self.reach[file].len(), path.matches('/').count())),
                text.len(),
                Reverse(path),
            )
        };
        let Some(best) = (0..self.outlines.len()).max_by_key(merit) else {
            return Vec::new();
        };
        let versions = |file: usize| -> Vec<&usize> {
            let is_version = |&&file: &&usize| self.is_version(file, wanted);
            self.reach[file].iter().filter(is_version).collect()
        };
        let others = (0..self.outlines.len()).filter(|&file| {
            file != best && !versions(file).is_empty() && versions(file) == versions(best)
        });
        [best].into_iter().chain(others.max_by_key(merit)).collect()
    }

    /// A helper is a file that defines what the program uses or is `wanted` for, where nothing that
    /// it loads does. Another version of the program is never one.
    pub(super) fn layout(&self, entry: usize, wanted: &[String]) -> Layout {
        let (mut order, mut included) = (Vec::new(), self.reach[entry].clone());
        let mut unread: Vec<usize> = included.iter().copied().collect();
        let mut names: Vec<(Kind, String)> = wanted
            .iter()
            .map(|name| (Kind::Function, name.clone()))
            .collect();
        while let Some(reader) = unread.pop() {
            for name in std::mem::take(&mut names)
                .iter()
                .chain(&self.outlines[reader].used)
            {
                let definers = self.undefined_in(name, &included).unwrap_or_default();
                if let Some(&helper) = definers
                    .iter()
                    .find(|&&file| !self.is_version(file, wanted))
                {
                    order.push(helper);
                    unread.extend(
                        self.reach[helper]
                            .iter()
                            .filter(|&&file| included.insert(file)),
                    );
                }
            }
        }
        // What was needed last is needed by the rest, and a package must exist before its use.
        order.reverse();
        let makes_package = |file: usize| {
            self.outlines[file]
                .defined
                .iter()
                .any(|(kind, _)| *kind == Kind::Package)
        };
        order.sort_by_key(|&file| !makes_package(file));
        Layout {
            entry,
            helpers: order,
            plain: self.reach[entry].clone(),
            with_helpers: included,
        }
    }

    /// Whether a file defines the first of `wanted`.
    fn is_version(&self, file: usize, wanted: &[String]) -> bool {
        (wanted.first()).is_some_and(|name| self.outlines[file].defines_function(name))
    }

    /// Whether a file, with those that it loads, uses nothing from the rest. A variable such as
    /// `board` is more likely a local than the global of that name in a test.
    fn stands_alone(&self, file: usize) -> bool {
        (self.reach[file].iter())
            .flat_map(|&loaded| &self.outlines[loaded].used)
            .filter(|(kind, name)| *kind != Kind::Global || has_earmuffs(name))
            .all(|name| self.undefined_in(name, &self.reach[file]).is_none())
    }

    /// The files that define a name, if none of them is included.
    fn undefined_in(&self, name: &(Kind, String), included: &BTreeSet<usize>) -> Option<&[usize]> {
        let definers = self.definers.get(name)?;
        definers
            .iter()
            .all(|file| !included.contains(file))
            .then_some(definers)
    }
}

fn reach(loads: &[Vec<usize>], start: usize) -> BTreeSet<usize> {
    let (mut reached, mut unread) = (BTreeSet::from([start]), vec![start]);
    while let Some(file) = unread.pop() {
        unread.extend(loads[file].iter().filter(|&&loaded| reached.insert(loaded)));
    }
    reached
}

/// A file's name without its folder or type, in lower case. The host looks files up the same way.
fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.')
        .map_or(name, |(stem, _)| stem)
        .to_lowercase()
}

fn is_unlikely(path: &str) -> bool {
    path.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| UNLIKELY_WORDS.contains(&word))
}
