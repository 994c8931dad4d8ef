//! From a submission to a [`Program`].
//!
//! A [`Plan`] reads the files and finds the runtimes, which is quick and changes nothing, so that a missing runtime stops
//! a run before its first game. The [`Builder`] then carries it out, confined, and keeps what was built.

mod builder;
mod entry;
mod languages;
mod lisp;
mod programs;
pub(crate) mod runtimes;
mod steps;

use referee_protocols::StartFailure;
use referee_text::words::one_of;
use referee_tournaments::roster::{Engine, Protocol, Recipe, Settings, Source};

pub(crate) use builder::Builder;
pub(crate) use programs::Programs;

use crate::driver::{Dialect, Invocation, Program};
use crate::submission::Submission;
use entry::SourceFile;
use languages::{Planner, unlaunchable};
use runtimes::{Missing, Runtimes};

/// Past this many, a submission's other source files are not looked into.
const MAX_SOURCES: usize = 300;

pub(crate) struct Plan {
    method: Method,
    dialect: Dialect,
    /// Each follows the engine's name.
    warnings: Vec<String>,
}

enum Method {
    Steps(Steps),
    /// The roster's `build` is run, and the program is then looked for among the files.
    BuildFirst(Steps),
    Lisp(lisp::Plan),
    Broken(StartFailure),
}

#[derive(Clone, Debug, Default)]
struct Steps {
    /// A script whose lines end in CRLF, which a shell would take for part of each command.
    needs_unix_lines: Option<String>,
    build: Option<Invocation>,
    run: Invocation,
}

impl Steps {
    fn run(run: Invocation) -> Steps {
        Steps {
            run,
            ..Steps::default()
        }
    }

    fn built(build: Invocation, run: Invocation) -> Steps {
        Steps {
            build: Some(build),
            ..Steps::run(run)
        }
    }
}

impl Plan {
    pub(crate) fn make(
        engine: &Engine,
        files: &Submission,
        settings: &Settings,
        runtimes: &Runtimes,
    ) -> Result<Plan, Missing> {
        Plan::make_at_stage(engine, files, settings, runtimes, false)
    }

    /// Whether the Lisp host will run it.
    pub(crate) fn is_lisp(&self) -> bool {
        matches!(self.method, Method::Lisp(_))
    }

    fn program(&self, run: &Invocation) -> Program {
        Program {
            invocation: run.clone(),
            dialect: self.dialect,
            warnings: self.warnings.clone(),
            ..Program::default()
        }
    }

    fn make_at_stage(
        engine: &Engine,
        files: &Submission,
        settings: &Settings,
        runtimes: &Runtimes,
        is_built: bool,
    ) -> Result<Plan, Missing> {
        let recipe = &engine.recipe;
        let dialect = if recipe.protocol == Protocol::Gomocup {
            Dialect::Gomocup
        } else {
            Dialect::Lines
        };
        let leaving = files.links_that_leave().take(3);
        let mut warnings: Vec<String> = leaving
            .map(|link| {
                format!(
                    "has a link, {}, that leads out of its submission; put the file there instead",
                    link.display()
                )
            })
            .collect();
        let sources: Vec<SourceFile> = by_depth(files)
            .filter_map(|path| SourceFile::read(files, path))
            .take(MAX_SOURCES)
            .collect();
        let planner = Planner {
            submission: files,
            sources: &sources,
            runtimes,
            limits: &settings.limits,
        };

        let method = match (&engine.source, &recipe.build, &recipe.command) {
            (Source::Builtin(name), ..) => Method::Steps(Steps::run(builtin(name)?)),
            (_, Some(build), command) if !is_built => {
                // Its runtime must be there too, although it is not needed yet.
                command
                    .as_ref()
                    .map(|command| planner.for_command(command, true))
                    .transpose()?;
                match planner.for_command(build, false)? {
                    Method::Steps(steps) => Method::BuildFirst(steps),
                    broken => broken,
                }
            }
            (_, _, Some(command)) => planner.for_command(command, is_built)?,
            (_, _, None) => match lisp::Plan::make(recipe, files, runtimes)? {
                Some(plan) => Method::Lisp(plan),
                None => by_entry(&planner, recipe, is_built, &mut warnings)?,
            },
        };
        Ok(Plan {
            method,
            dialect,
            warnings,
        })
    }
}

/// The built-in engines are this executable again.
fn builtin(name: &str) -> Result<Invocation, Missing> {
    let referee = std::env::current_exe().map_err(|_| Missing {
        name: "referee".to_owned(),
    })?;
    let invocation = Invocation::new(referee.display().to_string()).with(["engine", name]);
    Ok(Invocation {
        readable: vec![referee],
        ..invocation
    })
}

/// The files nearest the top first, so that a library's thousands of files cannot crowd them out.
fn by_depth(files: &Submission) -> impl Iterator<Item = &std::path::Path> {
    let mut paths: Vec<_> = files.files().collect();
    paths.sort_by_key(|path| path.components().count());
    paths.into_iter()
}

fn by_entry(
    planner: &Planner<'_>,
    recipe: &Recipe,
    is_built: bool,
    warnings: &mut Vec<String>,
) -> Result<Method, Missing> {
    const KINDS: &str = "an executable, a script with a #! line, or Lisp, Python, Java, JavaScript, C, C++ or Rust source";
    let only_file = || {
        planner
            .submission
            .files()
            .next()
            .filter(|_| planner.submission.files().count() == 1)
    };
    if let Some(entry) = recipe.entry.as_deref().or_else(only_file) {
        return match SourceFile::read(planner.submission, entry) {
            Some(main) => planner.for_file(&main),
            None => Ok(unlaunchable(format!("{} is not {KINDS}", entry.display()))),
        };
    }
    let Some((main, equals)) = entry::choose(planner.sources, is_built) else {
        return Ok(unlaunchable(format!(
            "none of its files is a main program, which must be {KINDS}"
        )));
    };
    if !equals.is_empty() {
        warnings.push(format!(
            "is run from `{}`; set `entry` if {} is its main file",
            main.path,
            one_of(equals.iter().take(5))
        ));
    }
    planner.for_file(main)
}
