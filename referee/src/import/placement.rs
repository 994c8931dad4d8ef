//! Deciding what becomes of each student in a download, given what the class's folder holds.

use std::collections::HashSet;
use std::iter;
use std::path::Path;

use referee_text::escape::printable;
use referee_tournaments::roster::ListedEngine;

use super::class_folder::{ClassFolder, SUBMISSIONS};
use super::ledger::Imported;
use super::student::{Student, safe_name};
use super::unpack::StudentFiles;
use crate::error::CliError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Added,
    /// The roster has the student as `missing`.
    NoLongerMissing,
    Unchanged,
    /// An earlier release imported the same files under other names.
    ImportedDifferently,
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

impl Status {
    /// Whether the download's files are written to the student's folder.
    pub(super) fn is_written(self) -> bool {
        use Status::{Added, NoLongerMissing, Replaced, Restored};
        matches!(self, Added | NoLongerMissing | Replaced | Restored)
    }
}

/// A student with a program.
pub(super) struct Placement {
    pub(super) student: Student,
    pub(super) files: StudentFiles,
    pub(super) status: Status,
    /// The engine's name in the roster.
    pub(super) name: String,
    /// Under `submissions/`.
    pub(super) folder: String,
    /// The roster's entry, if it had one before this import.
    pub(super) listed: Option<ListedEngine>,
}

/// A student with no program.
pub(super) struct Missing {
    pub(super) student: Student,
    /// What they did hand in.
    pub(super) why: String,
    pub(super) status: MissingStatus,
}

#[derive(PartialEq, Eq)]
pub(super) enum MissingStatus {
    /// Under this name.
    Added(String),
    AlreadyMissing,
    /// The roster has a program of theirs, or has excused them.
    Listed,
    NotInRoster,
}

pub(super) struct Placer<'a> {
    class: &'a ClassFolder,
    /// In lower case, as are `folders`.
    names: HashSet<String>,
    folders: HashSet<String>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(class: &'a ClassFolder) -> Placer<'a> {
        let engines = || class.engines.iter();
        Placer {
            class,
            names: engines().map(|engine| engine.name.to_lowercase()).collect(),
            folders: engines()
                .filter_map(folder_of)
                .map(str::to_lowercase)
                .collect(),
        }
    }

    /// `replace` names the changed submissions to take. If it is there and empty, all are taken.
    pub(super) fn place_programs(
        &mut self,
        programs: Vec<(Student, StudentFiles)>,
        replace: Option<&[String]>,
    ) -> Result<Vec<Placement>, CliError> {
        let keys: HashSet<String> = programs.iter().map(|(student, _)| student.key()).collect();
        let mut placements = Vec::new();
        for (student, files) in programs {
            let earlier = self.class.ledger.students.get(&student.key());
            let earlier = earlier.or_else(|| self.under_another_name(&student, &files, &keys));
            placements.push(self.place(student, files, earlier));
        }
        placements.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(names) = replace {
            choose_replacements(&mut placements, names)?;
        }
        Ok(placements)
    }

    /// Those who are new are entered only if `may_add`.
    pub(super) fn place_missing(
        &mut self,
        student: Student,
        why: String,
        may_add: bool,
    ) -> Missing {
        let ledger = &self.class.ledger;
        let earlier = ledger.students.get(&student.key());
        let was_removed = earlier.is_some() || ledger.missing.contains(&student.key());
        let status = match self.listed_as(&student, earlier) {
            Some(engine) if engine.missing_line.is_some() => MissingStatus::AlreadyMissing,
            Some(_) => MissingStatus::Listed,
            None if was_removed || !may_add => MissingStatus::NotInRoster,
            None => MissingStatus::Added(self.take_name(&student, None)),
        };
        Missing {
            student,
            why,
            status,
        }
    }

    fn place(
        &mut self,
        student: Student,
        files: StudentFiles,
        earlier: Option<&Imported>,
    ) -> Placement {
        let listed = self.listed_as(&student, earlier);
        let (status, folder) = match (listed, earlier) {
            (Some(engine), _) => self.place_listed(engine, &files, earlier),
            (None, Some(earlier)) if self.class.submission(&earlier.folder).exists() => {
                (Status::Withdrawn, earlier.folder.clone())
            }
            (None, _) => (Status::Added, self.take_name(&student, Some(&files))),
        };
        let name = listed.map_or(&folder, |engine| &engine.name).clone();
        Placement {
            student,
            files,
            status,
            name,
            folder,
            listed: listed.cloned(),
        }
    }

    fn place_listed(
        &mut self,
        engine: &ListedEngine,
        files: &StudentFiles,
        earlier: Option<&Imported>,
    ) -> (Status, String) {
        let is_missing = engine.missing_line.is_some();
        let Some(folder) = folder_of(engine) else {
            if !is_missing || engine.path.is_some() {
                return (Status::Elsewhere, String::new());
            }
            let is_free = |name: &String| self.is_free_folder(name, Some(files));
            let folder = numbered(safe_name(&engine.name), None)
                .find(is_free)
                .unwrap_or_default();
            self.folders.insert(folder.to_lowercase());
            return (Status::NoLongerMissing, folder);
        };
        let status = match self.class.submission(folder).exists() {
            false if is_missing => Status::NoLongerMissing,
            false => Status::Restored,
            true if earlier.is_some_and(|earlier| earlier.digest == files.digest()) => {
                Status::Unchanged
            }
            true => match self.class.files_in(folder) {
                Some(there) if there.digest() == files.digest() => Status::Unchanged,
                Some(there)
                    if earlier.is_some_and(Imported::is_old) && there.has_contents_of(files) =>
                {
                    Status::ImportedDifferently
                }
                _ => Status::Changed,
            },
        };
        (status, folder.to_owned())
    }

    /// The engine in the folder that the student had; or with one of their ids; or else with their
    /// name.
    fn listed_as(&self, student: &Student, earlier: Option<&Imported>) -> Option<&'a ListedEngine> {
        let ClassFolder {
            engines, ledger, ..
        } = self.class;
        let (key, name) = (student.key(), student.engine_name().to_lowercase());
        let is_another_s = |folder: &str| {
            ledger
                .students
                .iter()
                .any(|(other, imported)| imported.folder == folder && *other != key)
        };
        let by_folder = |engine: &&ListedEngine| {
            earlier.is_some_and(|earlier| folder_of(engine) == Some(&earlier.folder))
        };
        let by_id = |engine: &&ListedEngine| engine.ids.iter().any(|id| student.ids.contains(id));
        // The instructor may have replaced a missing student's id with the gradebook's.
        let has_other_id = |engine: &ListedEngine| {
            let is_same = engine.missing_line.is_some() && ledger.missing.contains(&key);
            !student.ids.is_empty() && !engine.ids.is_empty() && !is_same
        };
        let by_name = |engine: &&ListedEngine| {
            !has_other_id(engine)
                && engine.name.to_lowercase() == name
                && !folder_of(engine).is_some_and(is_another_s)
        };
        let engines = || engines.iter();
        engines()
            .find(by_folder)
            .or_else(|| engines().find(by_id))
            .or_else(|| engines().find(by_name))
    }

    /// An earlier release read every legacy name in a zip as code page 437.
    fn under_another_name(
        &self,
        student: &Student,
        files: &StudentFiles,
        keys: &HashSet<String>,
    ) -> Option<&'a Imported> {
        if !student.ids.is_empty() || student.name.is_ascii() {
            return None;
        }
        let has_same_files = |imported: &&Imported| {
            let there = || self.class.files_in(&imported.folder);
            imported.digest == files.digest()
                || there().is_some_and(|there| there.has_contents_of(files))
        };
        let unclaimed = (self.class.ledger.students.iter())
            .filter(|&(key, imported)| imported.is_old() && !key.is_ascii() && !keys.contains(key));
        unclaimed.map(|(_, imported)| imported).find(has_same_files)
    }

    /// A name that is free both for an engine and for its folder.
    fn take_name(&mut self, student: &Student, files: Option<&StudentFiles>) -> String {
        let is_free = |name: &String| {
            !self.names.contains(&name.to_lowercase()) && self.is_free_folder(name, files)
        };
        let id = student.ids.first().map(|id| safe_name(id));
        let name = numbered(student.engine_name(), id)
            .find(is_free)
            .unwrap_or_default();
        self.names.insert(name.to_lowercase());
        self.folders.insert(name.to_lowercase());
        name
    }

    /// A folder that holds just these files is free too: an interrupted import left it.
    fn is_free_folder(&self, name: &str, files: Option<&StudentFiles>) -> bool {
        let holds = |files: &StudentFiles| {
            self.class
                .files_in(name)
                .is_some_and(|there| there.digest() == files.digest())
        };
        !self.folders.contains(&name.to_lowercase())
            && (self.class.submission(name).symlink_metadata().is_err() || files.is_none_or(holds))
    }
}

/// `ada`, `ada-<id>`, `ada-2`, `ada-3` and so on.
fn numbered(name: String, id: Option<String>) -> impl Iterator<Item = String> {
    let endings = id
        .into_iter()
        .chain((2..).map(|number: u32| number.to_string()));
    iter::once(name.clone()).chain(endings.map(move |ending| format!("{name}-{ending}")))
}

fn choose_replacements(placements: &mut [Placement], names: &[String]) -> Result<(), CliError> {
    let is_unknown = |name: &&String| placements.iter().all(|placement| placement.name != **name);
    if let Some(unknown) = names.iter().find(is_unknown) {
        return Err(CliError::Input(format!(
            "nothing was imported: the download has no program for an engine called `{}`; \
             leave out --replace to see whose have changed",
            printable(unknown)
        )));
    }
    for placement in placements {
        let is_named = names.contains(&placement.name);
        let is_taken = match placement.status {
            Status::Changed => is_named || names.is_empty(),
            Status::ImportedDifferently => is_named,
            _ => false,
        };
        if is_taken {
            placement.status = Status::Replaced;
        }
    }
    Ok(())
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
