//! A roster together with its files: everything that is checked before the first game, and then
//! made ready to play.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use referee_engines::builtin::Builtin;
use referee_sandbox::Confinement;
use referee_text::escape::printable;
use referee_tournaments::files;
use referee_tournaments::roster::{self, Engine, Format, Resolved, Roster, Source, WrittenRoster};

use crate::build::runtimes::Runtimes;
use crate::build::{Builder, Plan, Programs};
use crate::error::{CliError, Context};
use crate::game_file;
use crate::submission::{Provided, Store, Submission};

const MAX_REPLACED_SHOWN: usize = 5;

pub(crate) struct Class {
    pub(crate) roster: Roster,
    /// Where the roster's paths start from.
    pub(crate) folder: PathBuf,
    /// By the engine's name.
    submissions: BTreeMap<String, Submission>,
    /// The files of each engine that the staff's replace, other than mere copies of those.
    replaced: BTreeMap<String, Vec<PathBuf>>,
    /// What no engine may see.
    pub(crate) secrets: Vec<PathBuf>,
    runtimes: Runtimes,
}

impl Class {
    /// Reads the submissions of a roster that came from the file at `path`, and changes nothing.
    /// `results` is left out of any that holds it.
    pub(crate) fn beside(
        mut roster: WrittenRoster,
        path: &Path,
        results: &Path,
    ) -> Result<Class, CliError> {
        load_game_beside(&mut roster, path, results)?;
        Class::with_loaded_game(roster, path, results)
    }

    /// The same, after [`load_game_beside`].
    pub(crate) fn with_loaded_game(
        roster: WrittenRoster,
        path: &Path,
        results: &Path,
    ) -> Result<Class, CliError> {
        let folder = files::folder_of(path);
        let mut class = Class::gather(roster, folder, ours_beside(path, results))?;
        class.secrets.push(folder.to_owned());
        Ok(class)
    }

    /// Reads the submissions of a roster that was made from the command line.
    pub(crate) fn in_current_folder(
        mut roster: WrittenRoster,
        results: &Path,
    ) -> Result<Class, CliError> {
        let (folder, left_out) = (Path::new("."), vec![real_path(results)]);
        load_game(&mut roster, folder, &left_out)?;
        Class::gather(roster, folder, left_out)
    }

    /// Reads the submissions of a roster whose paths start from `folder`, and finds the runtimes
    /// that they need.
    fn gather(
        roster: WrittenRoster,
        folder: &Path,
        left_out: Vec<PathBuf>,
    ) -> Result<Class, CliError> {
        let mut secrets = left_out.clone();
        let (mut submissions, runtimes, mut problems) =
            (BTreeMap::new(), Runtimes::default(), Vec::new());
        let (provided, mut replaced) = (read_provided(&roster, &left_out)?, BTreeMap::new());
        let roster = roster.resolve(|engine, settings| {
            if engine.manual || !engine.plays() {
                return Resolved::default();
            }
            if let Source::Builtin(name) = &engine.source {
                let revision = name.parse().ok().and_then(Builtin::revision);
                return Resolved {
                    revision,
                    ..Resolved::default()
                };
            }
            let staff = (engine.recipe.provide.as_ref()).and_then(|path| provided.get(path));
            let read =
                Submission::named_by(&engine.source, folder, &left_out).and_then(|mut files| {
                    let lost = staff.map(|staff| staff.make_room_in(&mut files));
                    replaced.insert(engine.name.clone(), lost.unwrap_or_default());
                    let fingerprint = files.fingerprint();
                    staff.inspect(|staff| staff.add_to(&mut files));
                    Ok((files.digest()?, fingerprint, files))
                });
            let (digest, fingerprint, files) = match read {
                Ok(read) => read,
                Err(error) => {
                    problems.push(format!(
                        "{}'s submission cannot be used: {error}",
                        engine.name
                    ));
                    return Resolved::default();
                }
            };
            let plan = Plan::make(engine, &files, settings, &runtimes)
                .inspect_err(|missing| problems.push(format!("{} {missing}", engine.name)));
            if let Source::Path(path) = &engine.source {
                secrets.push(folder.join(path));
            }
            submissions.insert(engine.name.clone(), files);
            Resolved {
                submission: Some(digest),
                provided: staff.map(|staff| staff.digest),
                fingerprint,
                takes_openings: plan.as_ref().is_ok_and(Plan::takes_openings),
                is_lisp: plan.is_ok_and(|plan| plan.is_lisp()),
                revision: None,
            }
        });
        if !problems.is_empty() {
            let lines: Vec<_> = problems.iter().map(|problem| printable(problem)).collect();
            return Err(CliError::Input(lines.join("\nerror: ")));
        }
        Ok(Class {
            roster,
            folder: folder.to_owned(),
            submissions,
            replaced,
            secrets,
            runtimes,
        })
    }

    /// A class whose submissions are kept in the results folder already.
    pub(crate) fn from_results(roster: Roster) -> Class {
        Class {
            roster,
            folder: PathBuf::new(),
            submissions: BTreeMap::new(),
            replaced: BTreeMap::new(),
            secrets: Vec::new(),
            runtimes: Runtimes::default(),
        }
    }

    pub(crate) fn require_a_student(&self) -> Result<(), CliError> {
        if self.roster.is_everyone_missing() {
            return Err(CliError::input(
                "there is nothing to play yet, because every student is `missing`; \
                 let them hand in through `referee arena`, or `referee import` their submissions",
            ));
        }
        Ok(())
    }

    pub(crate) fn submission(&self, name: &str) -> Option<&Submission> {
        self.submissions.get(name)
    }

    pub(crate) fn warn_of_replaced_files(&self) {
        for name in self.replaced.keys() {
            if let Some(words) = self.replaced_files(name) {
                tracing::warn!("{} {words}", printable(name));
            }
        }
    }

    /// Says which of an engine's files will not be used, in words that follow its name.
    pub(crate) fn replaced_files(&self, name: &str) -> Option<String> {
        let paths = self.replaced.get(name).filter(|paths| !paths.is_empty())?;
        let mut shown: Vec<String> = (paths.iter().take(MAX_REPLACED_SHOWN))
            .map(|path| format!("`{}`", printable(&path.to_string_lossy())))
            .collect();
        if paths.len() > shown.len() {
            shown.push(format!("and {} more", paths.len() - shown.len()));
        }
        Some(format!(
            "has its own {}, in place of which the staff's is used",
            shown.join(", ")
        ))
    }

    pub(crate) fn confinement(&self, results: &Path) -> Result<Confinement, CliError> {
        let secrets = [&self.secrets[..], &[results.to_owned()]].concat();
        Ok(Confinement::choose(
            self.roster.sandbox,
            &self.roster.grants,
            &secrets,
        )?)
    }

    /// Copies each submission, and any game file, into the results folder, so that nothing that happens to the original
    /// can touch a game.
    pub(crate) fn keep_submissions(&self, results: &Path) -> Result<(), CliError> {
        game_file::keep(&self.roster.settings.rules, results)?;
        let store = Store::submissions(results);
        for engine in &self.roster.engines {
            if let Some((files, digest)) = self.submission(&engine.name).zip(engine.submission) {
                store.keep(files, digest).context(format_args!(
                    "keep a copy of {}'s submission",
                    printable(&engine.name)
                ))?;
            }
        }
        Ok(())
    }

    /// The programs of these engines, to be built from the submissions kept in `results`.
    pub(crate) fn programs<'a>(
        &'a self,
        engines: impl IntoIterator<Item = &'a Engine>,
        results: &Path,
    ) -> Result<Programs<'a>, CliError> {
        let results = std::path::absolute(results).context("find the results folder")?;
        let (submissions, builds) = (Store::submissions(&results), Store::builds(&results));
        let builder = Builder {
            settings: &self.roster.settings,
            grants: &self.roster.grants,
            runtimes: &self.runtimes,
            submissions,
            builds,
        };
        Ok(Programs::new(builder, engines))
    }
}

/// Reads and tries the game of the roster at `path`, if it is a file.
pub(crate) fn load_game_beside(
    roster: &mut WrittenRoster,
    path: &Path,
    results: &Path,
) -> Result<(), CliError> {
    load_game(roster, files::folder_of(path), &ours_beside(path, results))
}

/// What is part of no submission and of no game.
fn ours_beside(roster: &Path, results: &Path) -> Vec<PathBuf> {
    [roster, results, &roster.with_file_name("results")]
        .map(real_path)
        .to_vec()
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.to_owned())
}

fn load_game(
    roster: &mut WrittenRoster,
    folder: &Path,
    left_out: &[PathBuf],
) -> Result<(), CliError> {
    let submissions = roster
        .engines
        .iter()
        .filter_map(|engine| match &engine.source {
            Source::Path(path) => Some(folder.join(path)),
            _ => None,
        });
    // An engine that is tried from the game's own folder is no secret from the game.
    let game = roster
        .class
        .settings
        .rules
        .path()
        .and_then(|path| path.canonicalize().ok());
    let holds_game = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|path| game.as_ref().is_some_and(|game| game.starts_with(path)))
    };
    let private: Vec<PathBuf> = submissions
        .filter(|path| !holds_game(path))
        .chain(left_out.iter().cloned())
        .collect();
    let needs_openings = roster
        .stages
        .iter()
        .any(|stage| stage.openings || matches!(stage.format, Format::Knockout { .. }));
    let rules = &roster.class.settings.rules;
    if !rules.has_symmetries() && roster.stages.iter().any(|stage| stage.symmetries) {
        tracing::warn!(
            "{} has no symmetries that the referee knows, so they change nothing; openings can vary its games",
            rules.game_name()
        );
    }
    game_file::load(&mut roster.class, &private, needs_openings)
}

/// Each `provide` that an engine needs, by its path.
fn read_provided(
    roster: &WrittenRoster,
    left_out: &[PathBuf],
) -> Result<BTreeMap<PathBuf, Provided>, CliError> {
    let engines = (roster.engines.iter()).filter(|engine| engine.plays() && !engine.manual);
    let paths: BTreeSet<&PathBuf> = engines
        .filter_map(|engine| engine.recipe.provide.as_ref())
        .collect();
    (paths.into_iter())
        .map(|path| Ok((path.clone(), Provided::read(path, left_out)?)))
        .collect()
}

pub(crate) fn read_roster(path: &Path) -> Result<WrittenRoster, CliError> {
    roster::load(path, &find_builtin).map_err(CliError::input)
}

fn find_builtin(name: &str) -> Result<String, String> {
    name.parse::<Builtin>()
        .map(|builtin| builtin.to_string())
        .map_err(|error| error.to_string())
}
