//! The ways to load a program: as a plain `load` of its entry would, and then with remedies.

use std::collections::BTreeSet;
use std::path::Path;

use referee_text::escape::printable;

use super::command::Lisp;
use super::load_order::Layout;
use super::program::Program;

/// One way to load a program, on any Lisp.
#[derive(Clone, Copy, Debug)]
pub struct Loading<'a> {
    pub(super) program: &'a Program,
    pub(super) layout: &'a Layout,
    remedies: Remedies,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Remedies {
    /// Loads first the files that nothing loads, but that seem to define what the program uses.
    pub helpers: bool,
    /// Lets it define standard names, gives it `*args*`, and stops a form at its first read.
    pub tolerant: bool,
    /// Starts in the submission's folder rather than the entry's.
    pub from_top: bool,
}

impl Program {
    /// The ways to try, the plain one first. A remedy that would change nothing is left out.
    pub fn loadings(&self) -> Vec<Loading<'_>> {
        let mut loadings = Vec::new();
        for layout in &self.layouts {
            let is_nested = self.outlines[layout.entry].path.contains('/');
            let ways = [
                (false, false, false),
                (true, false, false),
                (false, true, false),
                (true, true, false),
            ];
            let has_helpers = !layout.helpers.is_empty();
            let ways = (ways.into_iter())
                .filter(|&(helpers, ..)| has_helpers || !helpers)
                .chain(is_nested.then_some((has_helpers, true, true)));
            loadings.extend(ways.map(|(helpers, tolerant, from_top)| Loading {
                program: self,
                layout,
                remedies: Remedies {
                    helpers,
                    tolerant,
                    from_top,
                },
            }));
        }
        loadings
    }
}

impl<'a> Loading<'a> {
    pub fn remedies(&self) -> Remedies {
        self.remedies
    }

    /// The files that the host loads, the entry last. They may load others.
    pub fn order(&self) -> Vec<&'a str> {
        let helpers = self.layout.helpers.iter().filter(|_| self.remedies.helpers);
        (helpers.chain([&self.layout.entry]))
            .map(|&file| self.program.outlines[file].path.as_str())
            .collect()
    }

    /// Words that follow "it was".
    pub fn describe(&self, lisp: Lisp) -> String {
        let mut order = self.order();
        let entry = order.pop().unwrap_or_default();
        let mut text = format!("loaded from {entry} on {lisp}");
        if !order.is_empty() {
            text += &format!(", after {}", order.join(", "));
        }
        if self.remedies.tolerant {
            text += ", in tolerant mode";
        }
        if self.remedies.from_top {
            text += ", in the submission's top folder";
        }
        printable(&text).into_owned()
    }

    /// The files that are loaded, by the host or by each other.
    pub(super) fn files(&self) -> &'a BTreeSet<usize> {
        if self.remedies.helpers {
            &self.layout.with_helpers
        } else {
            &self.layout.plain
        }
    }

    /// Where the Lisp starts, from the submission's folder.
    pub(super) fn folder(&self) -> &'a Path {
        let entry = Path::new(&self.program.outlines[self.layout.entry].path);
        (entry.parent())
            .filter(|_| !self.remedies.from_top)
            .unwrap_or(Path::new(""))
    }
}
