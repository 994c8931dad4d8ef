//! Deciding what becomes of each submission, given what the class's folder already holds.

use std::collections::HashSet;
use std::iter;
use std::path::Path;

use referee_text::escape::printable;
use referee_tournaments::roster::ListedEngine;

use super::class_folder::{ClassFolder, SUBMISSIONS};
use super::hand_in::HandIn;
use super::item::fault_of;
use super::names::engine_name;
use super::owners::Student;
use crate::error::CliError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Added,
    Unchanged,
    /// It differs from the one imported before, which stays.
    Changed,
    Replaced,
    /// The roster has the student, but their folder was gone.
    Restored,
    /// The instructor took the student out of the roster.
    Withdrawn,
    /// The roster has the student, with a program from somewhere else or with none.
    Elsewhere,
}

impl Fate {
    /// Whether the download's version is the one that stands afterwards.
    pub(super) fn is_taken(self) -> bool {
        matches!(
            self,
            Fate::Added | Fate::Unchanged | Fate::Replaced | Fate::Restored
        )
    }
}

pub(super) struct Placement {
    pub(super) student: Student,
    pub(super) submission: HandIn,
    pub(super) fate: Fate,
    /// The engine's name in the roster.
    pub(super) name: String,
    /// Under `submissions/`.
    pub(super) folder: String,
}

/// `replace` names the changed submissions to take. If it is there and empty, all are taken.
pub(super) fn decide(
    class: &ClassFolder,
    handed_in: Vec<(Student, HandIn)>,
    replace: Option<&[String]>,
) -> Result<Vec<Placement>, CliError> {
    let listed = class
        .engines
        .iter()
        .flat_map(|engine| [Some(&*engine.name), folder_of(engine)])
        .flatten();
    let mut taken: HashSet<String> = listed.map(str::to_lowercase).collect();
    let mut placements = Vec::new();
    for (student, submission) in handed_in {
        let name = student.engine_name();
        let mut placement = Placement {
            student,
            submission,
            fate: Fate::Added,
            folder: name.clone(),
            name,
        };
        placement.recognise(class, &mut taken);
        placements.push(placement);
    }
    placements.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some(names) = replace {
        choose_replacements(&mut placements, names)?;
    }
    Ok(placements)
}

fn choose_replacements(placements: &mut [Placement], names: &[String]) -> Result<(), CliError> {
    if let Some(unknown) = names
        .iter()
        .find(|&name| placements.iter().all(|placement| placement.name != *name))
    {
        return Err(CliError::Input(format!(
            "nothing was imported: the download has no program for an engine called `{}`; \
             leave out --replace to see whose have changed",
            printable(unknown)
        )));
    }
    for placement in placements {
        if placement.fate == Fate::Changed && (names.is_empty() || names.contains(&placement.name))
        {
            placement.fate = Fate::Replaced;
        }
    }
    Ok(())
}

impl Placement {
    fn recognise(&mut self, class: &ClassFolder, taken: &mut HashSet<String>) {
        let earlier = class.ledger.students.get(&self.student.key());
        let earlier = earlier
            .filter(|earlier| fault_of(&earlier.folder).is_none() && !earlier.folder.contains('/'));
        let in_folder = |folder: &str| {
            class
                .engines
                .iter()
                .find(|engine| folder_of(engine) == Some(folder))
        };
        let engine = earlier
            .and_then(|earlier| in_folder(&earlier.folder))
            .or_else(|| self.listed_as(class));
        match (engine, earlier) {
            (Some(engine), _) => {
                self.name = engine.name.clone();
                let Some(folder) = folder_of(engine) else {
                    return self.fate = Fate::Elsewhere;
                };
                self.folder = folder.to_owned();
                let is_as_before =
                    earlier.is_some_and(|earlier| earlier.digest == self.submission.digest);
                self.fate = match class.submission(folder).exists() {
                    false => Fate::Restored,
                    true if is_as_before || self.is_in(class, folder) => Fate::Unchanged,
                    true => Fate::Changed,
                };
            }
            (None, Some(earlier)) if class.submission(&earlier.folder).exists() => {
                (self.fate, self.name) = (Fate::Withdrawn, earlier.folder.clone());
            }
            (None, _) => {
                self.name = self.free_name(class, taken);
                self.folder = self.name.clone();
                taken.insert(self.name.to_lowercase());
            }
        }
    }

    /// The engine with one of the student's ids; or where there are no ids to go by, the one with their name.
    fn listed_as<'a>(&self, class: &'a ClassFolder) -> Option<&'a ListedEngine> {
        let ids = &self.student.ids;
        let is_another_s = |folder: &str| {
            class
                .ledger
                .students
                .iter()
                .any(|(key, other)| other.folder == folder && *key != self.student.key())
        };
        let by_name = |engine: &&ListedEngine| {
            (ids.is_empty() || engine.ids.is_empty())
                && engine.name.to_lowercase() == self.name.to_lowercase()
                && !folder_of(engine).is_some_and(is_another_s)
        };
        let by_id = class
            .engines
            .iter()
            .find(|engine| engine.ids.iter().any(|id| ids.contains(id)));
        by_id.or_else(|| class.engines.iter().find(by_name))
    }

    /// A folder that holds just these files is free too: an import that was cut short left it.
    fn free_name(&self, class: &ClassFolder, taken: &HashSet<String>) -> String {
        let endings = self
            .student
            .ids
            .first()
            .map(|id| engine_name(id))
            .into_iter();
        let endings = endings.chain((2..).map(|number: u32| number.to_string()));
        let mut names = iter::once(self.name.clone())
            .chain(endings.map(|ending| format!("{}-{ending}", self.name)));
        let is_vacant = |name: &str| {
            class.submission(name).symlink_metadata().is_err() || self.is_in(class, name)
        };
        names
            .find(|name| !taken.contains(&name.to_lowercase()) && is_vacant(name))
            .unwrap_or_default()
    }

    fn is_in(&self, class: &ClassFolder, folder: &str) -> bool {
        HandIn::digest_of(&class.submission(folder)) == Some(self.submission.digest)
    }
}

/// The folder under `submissions/` that an engine's path names or leads into.
fn folder_of(engine: &ListedEngine) -> Option<&str> {
    let inside: &Path = engine.path.as_deref()?.strip_prefix(SUBMISSIONS).ok()?;
    inside
        .iter()
        .next()?
        .to_str()
        .filter(|&folder| folder != "..")
}
