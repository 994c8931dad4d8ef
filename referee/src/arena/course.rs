//! A roster as the arena uses it: with each of its students found in the store.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::{Timestamp, ZonedDateTime};
use referee_protocols::{SandboxMode, Tier};
use referee_sandbox::{Confinement, Findings};
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::roster::{
    Engine, Protocol, Recipe, Resolved, Settings, Source, WrittenRoster,
};

use super::store::{self, Store};
use super::student::{State, Student, StudentId, Upload, identify};
use crate::class::{self, read_roster};
use crate::error::{CliError, Context};
use crate::submission::Provided;

pub(crate) struct Course {
    /// The roster file.
    pub(crate) path: PathBuf,
    /// As it is written, with no upload in it.
    pub(crate) roster: WrittenRoster,
    /// Each student's place among the roster's engines.
    places: BTreeMap<StudentId, usize>,
    /// The hash of `[defaults]` and of the files that it provides, if the roster has that table.
    defaults: Option<Digest>,
}

impl Course {
    /// Gives each newcomer a link.
    pub(super) fn enrol(
        path: &Path,
        roster: WrittenRoster,
        store: &Store,
    ) -> Result<Course, CliError> {
        referee_report::check_aliases(&roster.clone().resolve(|_, _| Resolved::default()))?;
        let engines: Vec<&Engine> = roster.engines.iter().filter(|e| is_student(e)).collect();
        store.enrol(&engines)?;
        Ok(Course::new(path, roster, &store.students()?))
    }

    /// Changes nothing, so an engine that is not among the `known` is no student.
    pub(super) fn new(path: &Path, roster: WrittenRoster, known: &[Student]) -> Course {
        let (places, engines): (Vec<usize>, Vec<&Engine>) = (roster.engines.iter().enumerate())
            .filter(|(_, engine)| is_student(engine))
            .unzip();
        let found = identify(&engines, known).into_iter().zip(places);
        Course {
            path: path.to_owned(),
            places: found
                .filter_map(|(student, place)| Some((student?.id, place)))
                .collect(),
            defaults: digest_of_defaults(&roster.class.defaults.recipe),
            roster,
        }
    }

    pub(super) fn forget_students_with_paths(&mut self) {
        let engines = &self.roster.engines;
        self.places.retain(|_, &mut place| engines[place].missing);
    }

    /// None for a student who has left the roster.
    pub(crate) fn engine_of(&self, student: StudentId) -> Option<&Engine> {
        Some(&self.roster.engines[*self.places.get(&student)?])
    }

    pub(crate) fn students(&self) -> impl Iterator<Item = (StudentId, &Engine)> {
        (self.places.iter()).map(|(&student, &place)| (student, &self.roster.engines[place]))
    }

    /// Whether the roster itself names a program for the student.
    pub(crate) fn has_path(&self, student: StudentId) -> bool {
        self.engine_of(student)
            .is_some_and(|engine| !engine.missing && engine.source != Source::Nowhere)
    }

    /// The upload that `run` plays, if it plays one.
    pub(crate) fn entry<'a>(&self, student: &'a Student) -> Option<&'a Upload> {
        self.engine_of(student.id)?;
        student.entry(self.has_path(student.id))
    }

    pub(crate) fn alias<'a>(&'a self, student: &'a Student) -> &'a str {
        let written = self
            .engine_of(student.id)
            .and_then(|engine| engine.alias.as_ref());
        written.unwrap_or(&student.alias)
    }

    /// The student's engine with this upload for its program, by a path from the roster's folder.
    pub(crate) fn with_upload(&self, upload: &Upload) -> Option<Engine> {
        let mut engine = self.engine_of(upload.student)?.clone();
        let (own, usual) = (&engine.recipe, &self.roster.class.defaults.recipe);
        // Its keys were written for other files, unless they are for a `provide` of its own.
        let has_own_adapter = own.provide.is_some() && own.provide != usual.provide;
        if engine.source != Source::Nowhere && !has_own_adapter {
            let is_named = usual.protocol != Protocol::Lines || usual.provide.is_some();
            engine.recipe = Recipe {
                lisp: own.lisp.clone(),
                protocol: if is_named {
                    usual.protocol
                } else {
                    own.protocol
                },
                ..usual.clone()
            };
        }
        Some(Engine {
            source: Source::Path(Store::relative_upload_folder(upload.id)),
            missing: false,
            excused: false,
            ..engine
        })
    }

    /// An extension that the class's deadline has since passed takes nothing away.
    pub(super) fn deadline(&self, student: StudentId) -> Option<&ZonedDateTime> {
        let arena = &self.roster.arena;
        let own = arena.deadline_of(&self.engine_of(student)?.name);
        own.max(arena.deadline.as_ref())
    }

    pub(super) fn is_open(&self, student: StudentId, at: Timestamp) -> bool {
        self.deadline(student)
            .is_none_or(|deadline| at <= deadline.timestamp())
    }

    pub(crate) fn practice_settings(&self) -> Settings {
        Settings {
            clocks: self.roster.arena.clocks,
            ..self.roster.class.settings.clone()
        }
    }

    /// Checks decide the entry, so they are made under the tournament's own clocks.
    pub(crate) fn check_conditions(&self) -> Digest {
        self.conditions(&self.roster.class.settings)
    }

    pub(crate) fn practice_conditions(&self) -> Digest {
        self.conditions(&self.practice_settings())
    }

    /// The hash of all in the roster that decides how every upload plays.
    fn conditions(&self, settings: &Settings) -> Digest {
        let lisp = self.roster.class.lisp.clone();
        let defaults = self.defaults.map(String::from);
        Digest::of(
            [settings.digest().to_string()]
                .into_iter()
                .chain(lisp)
                .chain(defaults),
        )
    }

    /// What to check, in order. Each student's newest upload comes before anyone's older ones.
    ///
    /// After a change of game or limits, the uploads that decide an entry are checked again. That
    /// stops at the student's deadline, since they could no longer act on the result.
    pub(crate) fn to_check(&self, students: &[Student]) -> Vec<Upload> {
        let (conditions, now) = (self.check_conditions(), Timestamp::now());
        let enrolled = || {
            students
                .iter()
                .filter(|student| self.places.contains_key(&student.id))
        };
        let mut waiting: Vec<(usize, &Upload)> = enrolled()
            .flat_map(|student| {
                let uploads = student.kept();
                uploads
                    .filter(|upload| upload.state == State::Waiting)
                    .enumerate()
            })
            .collect();
        waiting.sort_by_key(|(newer, upload)| (*newer, upload.id));
        let outdated = enrolled()
            .filter(|student| self.is_open(student.id, now))
            .filter_map(|student| student.outdated(conditions));
        let waiting = waiting.into_iter().map(|(_, upload)| upload);
        waiting.chain(outdated).cloned().collect()
    }

    /// A confinement that keeps engines from the store, or else an error.
    pub(crate) fn confinement(&self, store: &Store) -> Result<Confinement, CliError> {
        let class = &self.roster.class;
        if class.sandbox == SandboxMode::Off {
            return Err(CliError::input(
                "the arena runs whatever students send, so it must confine it; \
                 remove `sandbox = \"off\"` from the roster",
            ));
        }
        let folder = store
            .folder()
            .canonicalize()
            .context("find the arena's folder")?;
        let mut granted = class.grants.paths.iter();
        if let Some(path) = granted.find(|path| {
            path.canonicalize()
                .is_ok_and(|real| real.starts_with(&folder))
        }) {
            return Err(CliError::Input(format!(
                "`[grant]` would let engines read {}, which is the arena's; remove that path",
                path.display()
            )));
        }
        let class_folder = files::folder_of(&self.path);
        let listed = self
            .roster
            .engines
            .iter()
            .filter_map(|engine| match &engine.source {
                Source::Path(path) => Some(class_folder.join(path)),
                _ => None,
            });
        let ours = [
            folder,
            self.path.clone(),
            class_folder.to_owned(),
            class_folder.join("results"),
        ];
        let secrets: Vec<PathBuf> = listed.chain(ours).collect();
        let confinement = Confinement::choose(class.sandbox, &class.grants, &secrets)?;
        if confinement.tier < Tier::NoNamespaces {
            return Err(CliError::Machine(format!(
                "the arena runs whatever students send, so it must confine it, and {}",
                Findings::gather(class.sandbox)?.explain()
            )));
        }
        Ok(confinement)
    }
}

/// The roster with its game loaded, as checks and practice games need it.
pub(super) fn read_with_game(path: &Path) -> Result<WrittenRoster, CliError> {
    let mut roster = read_roster(path)?;
    class::load_game_beside(&mut roster, path, &path.with_file_name(store::FOLDER))?;
    Ok(roster)
}

/// Files that cannot be read count as none here, and are reported by each check.
fn digest_of_defaults(recipe: &Recipe) -> Option<Digest> {
    let staff = (recipe.provide.as_ref()).and_then(|path| Provided::read(path, &[]).ok());
    let empty_submission = Engine {
        recipe: recipe.clone(),
        submission: staff.map(|staff| staff.digest),
        ..Engine::default()
    };
    (*recipe != Recipe::default()).then(|| empty_submission.version())
}

fn is_student(engine: &Engine) -> bool {
    !engine.baseline && !engine.manual && !matches!(engine.source, Source::Builtin(_))
}
