//! Which submissions are the same but for comments, blanks and the Lisp suffix.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Engine, Roster};
use crate::digest::Digest;

/// Equal for two submissions that are the same but for comments, blanks and the Lisp suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub digest: Digest,
    pub is_starter_kit: bool,
}

/// Engines' names, in order.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Copies<'a> {
    /// Two or more in each. Starter kits are in none.
    pub same: Vec<Vec<&'a str>>,
    pub starter_kits: Vec<&'a str>,
}

impl<'a> Copies<'a> {
    pub const SAME: &'static str = "The same but for comments, blanks and the Lisp suffix";
    pub const STARTER_KIT: &'static str = "An untouched starter kit";

    pub fn among(engines: impl IntoIterator<Item = (&'a str, Fingerprint)>) -> Copies<'a> {
        let mut by_digest = BTreeMap::<Digest, Vec<&str>>::new();
        let mut starter_kits = Vec::new();
        for (name, fingerprint) in engines.into_iter().collect::<BTreeMap<_, _>>() {
            match fingerprint.is_starter_kit {
                true => starter_kits.push(name),
                false => by_digest.entry(fingerprint.digest).or_default().push(name),
            }
        }
        let mut same: Vec<_> = by_digest
            .into_values()
            .filter(|names| names.len() > 1)
            .collect();
        same.sort_unstable();
        Copies { same, starter_kits }
    }

    /// They state the fact and no cause: partners, or a handout's example, give copies too.
    pub fn sentences(&self) -> Vec<String> {
        let same = self.same.iter().map(|names| (Copies::SAME, names));
        let kits =
            (!self.starter_kits.is_empty()).then_some((Copies::STARTER_KIT, &self.starter_kits));
        same.chain(kits)
            .map(|(fact, names)| format!("{fact}: {}.", names.join(", ")))
            .collect()
    }
}

impl Roster {
    /// What the staff's own engines are is left out, unless a student's is the same.
    pub fn copies(&self) -> Copies<'_> {
        let engines = self.engines.iter();
        let mut copies =
            Copies::among(engines.filter_map(|engine| Some((&*engine.name, engine.fingerprint?))));
        let is_student = |name: &&str| self.engine(name).is_some_and(|engine| !engine.baseline);
        copies.same.retain(|names| names.iter().any(is_student));
        copies.starter_kits.retain(is_student);
        copies
    }
}

impl Engine {
    /// Like [`program`](Engine::program), but the same for copies too.
    pub fn program_up_to_copying(&self) -> Option<Digest> {
        let mut engine = self.clone();
        if let Some(fingerprint) = self.fingerprint {
            let with_staff_files =
                |staff| Digest::of([fingerprint.digest, staff].map(String::from));
            engine.submission = Some(self.provided.map_or(fingerprint.digest, with_staff_files));
            engine.recipe.suffix = None;
        }
        engine.program()
    }
}

/// Keeps only the fingerprints that say something, so that most journals hold none.
pub(super) fn drop_unique_fingerprints(engines: &mut [Engine]) {
    let all: Vec<Fingerprint> = engines
        .iter()
        .filter_map(|engine| engine.fingerprint)
        .collect();
    for engine in engines {
        engine.fingerprint.take_if(|own| {
            !own.is_starter_kit && all.iter().filter(|&other| other == own).count() < 2
        });
    }
}
