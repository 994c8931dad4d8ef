//! Making an engine ready: the search runs once, and what it chose is kept under a hash.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use fs_err as fs;
use referee_engines::builtin::Builtin;
use referee_engines::hosts::lisp::Lisp;
use referee_protocols::{AGENT_HOST, Grants, Quote, StartFailure};
use referee_sandbox::SandboxPool;
use referee_text::escape::printable;
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::{Engine, Settings, Source};
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::languages::roster_command;
use super::project::Project;
use super::runtimes::Runtimes;
use super::search::{Attempt, Search, Stop};
use super::trial::Stage;
use super::{Plan, missing};
use crate::driver::{Invocation, Prepared, Program};
use crate::error::RetryableError;
use crate::submission::{Store, Submission};

/// Beside a kept build's files.
const MANIFEST: &str = "program.json";
const FILES: &str = "files";

/// A kept build has a copy of its host, which must be this release's.
static HOSTS_DIGEST: LazyLock<String> = LazyLock::new(|| {
    let python = AGENT_HOST.map(|(_, text)| text.to_owned());
    Digest::of(python.into_iter().chain(Lisp::ALL.map(Lisp::host_source))).to_string()
});

pub(crate) struct Builder<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) grants: &'a Grants,
    pub(crate) runtimes: &'a Runtimes,
    pub(crate) submissions: Store,
    pub(crate) builds: Store,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    program: Program,
    /// The hash of the built files. None if the program runs from the submission as it is.
    files: Option<Digest>,
    /// If not, the next run searches again, since the machine may by then have what it lacked.
    is_final: bool,
}

/// What a search ends with.
struct Choice {
    program: Prepared,
    draft: Draft,
    is_final: bool,
    had_trial: bool,
}

impl Builder<'_> {
    /// Makes an engine ready from the copy of its submission that has been kept.
    pub(crate) async fn prepare(
        &self,
        engine: &Engine,
        sandboxes: &mut SandboxPool,
    ) -> Result<Prepared, RetryableError> {
        Ok(self.prepare_noting_trial(engine, sandboxes).await?.0)
    }

    /// Also says whether a trial was played for it just now.
    pub(super) async fn prepare_noting_trial(
        &self,
        engine: &Engine,
        sandboxes: &mut SandboxPool,
    ) -> Result<(Prepared, bool), RetryableError> {
        let no_files;
        let folder = match (&engine.source, engine.submission) {
            (Source::Builtin(name), _) if self.settings.rules.file().is_none() => {
                return Ok((Ok(builtin(name)?), false));
            }
            (Source::Builtin(_), _) => {
                no_files = self.builds.draft()?;
                no_files.path().to_owned()
            }
            (_, Some(digest)) => self.submissions.path_of(digest),
            (_, None) => {
                return Err(io::Error::other("an engine with no submission cannot play").into());
            }
        };
        let key = Digest::of([
            &engine.version().to_string(),
            &self.settings.digest().to_string(),
            &serde_json::to_string(self.grants).map_err(io::Error::from)?,
            env!("CARGO_PKG_VERSION"),
            &HOSTS_DIGEST,
        ]);
        let kept = self.builds.path_of(key);
        let (manifest, had_trial) = match intact_build(&kept) {
            Some(manifest) => (manifest, false),
            None => {
                let choice = self
                    .choose(engine, &folder, &kept.with_extension("log"), sandboxes)
                    .await?;
                match choice.program {
                    Ok(program) => (
                        self.keep(key, program, &choice.draft, choice.is_final)?,
                        choice.had_trial,
                    ),
                    failed => return Ok((failed, choice.had_trial)),
                }
            }
        };
        let files = if manifest.files.is_some() {
            kept.join(FILES)
        } else {
            folder
        };
        let program = Program {
            files_key: Some(format!("{key}-{}", manifest.files.unwrap_or(key))),
            avoids_overlay: Submission::in_folder(&files)?.is_small_with_folders(),
            files: Some(files),
            ..manifest.program
        };
        Ok((Ok(program), had_trial))
    }

    async fn choose(
        &self,
        engine: &Engine,
        folder: &Path,
        log: &Path,
        sandboxes: &mut SandboxPool,
    ) -> Result<Choice, RetryableError> {
        let files = Submission::in_folder(folder)?;
        let project = Project::new(
            &files,
            Draft::original(folder.to_owned()),
            self.runtimes,
            self.settings.limits,
        );
        let mut search = Search::new(self, &engine.recipe, sandboxes);
        let mut plan = Plan::default();
        match self.search(engine, &project, &mut plan, &mut search).await {
            Ok(()) | Err(Stop::Finished) => {}
            Err(Stop::Missing(missing)) => {
                let _ = search.fail(StartFailure::Unsupported(Quote::new(format!(
                    "it {missing}"
                ))));
            }
            Err(Stop::Error(error)) => return Err(error),
        }
        if search
            .attempts
            .iter()
            .any(|attempt| attempt.outcome.stage != Stage::Passed)
        {
            self.builds.create()?;
            fs::write(
                log,
                search
                    .attempts
                    .iter()
                    .map(describe_in_full)
                    .collect::<String>(),
            )?;
        }
        Ok(conclude(
            &search,
            &plan,
            &project,
            engine.recipe.command.is_some(),
        ))
    }

    /// Runs the roster's `build`, if any, and then tries the plan, which it leaves in `plan`.
    async fn search(
        &self,
        engine: &Engine,
        project: &Project<'_>,
        plan: &mut Plan,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        if let Source::Builtin(name) = &engine.source {
            let builtin: Builtin = name.parse().map_err(io::Error::other)?;
            *plan = Plan::of_builtin(builtin.in_full(&self.settings.rules).to_string());
            return plan.offer(project, search).await;
        }
        let Some(build) = engine
            .recipe
            .build
            .as_ref()
            .filter(|_| project.submission.refusal().is_none())
        else {
            *plan = Plan::of(&engine.recipe, project)?;
            return plan.offer(project, search).await;
        };
        let Some(draft) = roster_command::build(build, project, search).await? else {
            return Ok(());
        };
        let files = Submission::in_folder(draft.path())?;
        let built = Project::new(&files, draft, self.runtimes, self.settings.limits);
        *plan = Plan::of(&engine.recipe, &built)?;
        plan.offer(&built, search).await
    }

    fn keep(
        &self,
        key: Digest,
        program: Program,
        draft: &Draft,
        is_final: bool,
    ) -> io::Result<Manifest> {
        let folder = self.builds.draft()?;
        let mut manifest = Manifest {
            program,
            files: None,
            is_final,
        };
        if !draft.is_original() {
            manifest.files = Some(Submission::in_folder(draft.path())?.digest()?);
            fs::rename(draft.path(), folder.path().join(FILES))?;
        }
        fs::write(folder.path().join(MANIFEST), serde_json::to_vec(&manifest)?)?;
        self.builds.finish(folder, key)?;
        Ok(manifest)
    }
}

/// The way that passed, or else the one that got furthest, whose games then give the verdict.
fn conclude(search: &Search, plan: &Plan, project: &Project, has_command: bool) -> Choice {
    let failed = |failure| Choice {
        program: Err(failure),
        draft: Draft::default(),
        is_final: false,
        had_trial: !search.skips_trial,
    };
    let Some(best) = search.best() else {
        return failed(StartFailure::Launch(Quote::new(
            "none of its files is a main program",
        )));
    };
    let stage = best.outcome.stage;
    let lack = missing::behind(best, &search.attempts, project, has_command);
    let mut program = match (&best.program, &lack) {
        (_, Some(lack)) if stage < Stage::Loading => {
            return failed(StartFailure::Unsupported(Quote::new(lack)));
        }
        (Err(failure), _) => return failed(failure.clone()),
        (Ok(program), _) => program.clone(),
    };

    let passed_over = search
        .attempts
        .iter()
        .find(|attempt| attempt.outcome.stage != Stage::DidNothing);
    let passed_over = passed_over.filter(|attempt| attempt.entry != best.entry);
    let other_lack =
        passed_over.and_then(|attempt| missing::behind(attempt, &search.attempts, project, true));
    let is_final = stage >= Stage::Loading && lack.is_none() && other_lack.is_none();
    let warnings = [
        lack.map(|lack| format!("will fail on this machine: {lack}")),
        passed_over.map(|attempt| {
            let why = other_lack.map_or(attempt.outcome.why.clone(), |lack| {
                format!("cannot run on this machine: {lack}")
            });
            let first = match attempt.entry.as_str() {
                "" => "the first choice".to_owned(),
                entry => format!("`{entry}`"),
            };
            let chosen = match best.entry.as_str() {
                "" => program.description.clone(),
                entry => format!("run from `{entry}`"),
            };
            format!("is {chosen} (set `entry` to overrule), because {first} {why}")
        }),
        plan.ambiguity(&best.entry)
            .filter(|_| stage == Stage::Passed),
    ];
    program.warnings.extend(warnings.into_iter().flatten());
    program
        .warnings
        .extend(project.submission.links_that_leave().take(3).map(|link| {
            format!(
                "has a link, {}, that leads out of its submission; put the file there instead",
                link.display()
            )
        }));
    Choice {
        program: Ok(program),
        draft: best.draft.clone(),
        is_final,
        had_trial: !search.skips_trial,
    }
}

fn describe_in_full(attempt: &Attempt) -> String {
    let how = attempt.program.as_ref().map_or(String::new(), |program| {
        format!(" was {}, and", program.description)
    });
    let end = if attempt.outcome.stage == Stage::Passed {
        "passed its trial"
    } else {
        &attempt.outcome.why
    };
    let log = attempt
        .outcome
        .log
        .lines()
        .map(|line| format!("    {}\n", printable(line)));
    format!(
        "{}.\n{}\n",
        printable(&format!("It{how} {end}")),
        log.collect::<String>()
    )
}

/// The built-in engines are this executable again.
fn builtin(name: &str) -> io::Result<Program> {
    let referee = std::env::current_exe()?;
    let invocation = Invocation::new(referee.display().to_string()).with(["engine", name]);
    Ok(Program {
        invocation: Invocation {
            readable: vec![referee],
            ..invocation
        },
        ..Program::default()
    })
}

/// A kept build, unless a power cut has torn it or its runtime has moved. Either would cost the
/// student games.
fn intact_build(kept: &Path) -> Option<Manifest> {
    let manifest: Manifest = serde_json::from_slice(&fs::read(kept.join(MANIFEST)).ok()?).ok()?;
    let digest = || Submission::in_folder(&kept.join(FILES)).ok()?.digest().ok();
    let Invocation { argv, readable, .. } = &manifest.program.invocation;
    let named = argv.iter().map(Path::new).filter(|word| word.is_absolute());
    let has_runtimes = named
        .chain(readable.iter().map(|path| &**path))
        .all(Path::exists);
    (manifest.is_final && has_runtimes && (manifest.files.is_none() || manifest.files == digest()))
        .then_some(manifest)
}
