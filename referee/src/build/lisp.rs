//! Preparing a Lisp submission for the host: a trial load on each Lisp in turn, to find the first that can run it.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use referee_engines::hosts::lisp::{self, Hints, Lisp, Task, Trial, is_source};
use referee_protocols::{Quote, StartFailure};
use referee_sandbox::{ExitReason, SandboxPool};
use referee_tournaments::roster::{Engine, Recipe};

use super::Builder;
use super::job::Job;
use super::project::Project;
use super::runtimes::{Missing, Runtime, Runtimes};
use super::search::{Search, Stop};
use super::source::Language;
use super::trial::Outcome as TrialOutcome;
use crate::driver::{Dialect, Invocation, Prepared, Program};
use crate::error::RetryableError;
use crate::submission::{OUR_FOLDER, Submission, copy_folder};

/// Compiling gets this much CPU time beyond what loading does.
const COMPILE_TIME: Duration = Duration::from_secs(100);

pub(super) struct Plan {
    /// An error is the machine's, and is raised when the plan is carried out.
    program: Box<io::Result<lisp::Program>>,
    /// The installed Lisps that may run it, in order of preference. Never empty.
    lisps: Vec<(Lisp, Runtime)>,
    /// Those that would have been tried too.
    absent: Vec<Lisp>,
    /// The roster vouches for the routines, which a macro may define out of the scanner's sight.
    has_suffix: bool,
}

impl Plan {
    /// Nothing, if this is not a Lisp submission.
    pub(super) fn make(
        recipe: &Recipe,
        files: &Submission,
        runtimes: &Runtimes,
    ) -> Result<Option<Plan>, Missing> {
        let is_declared = recipe.lisp.is_some() || recipe.suffix.is_some();
        let has_lisp = match &recipe.entry {
            Some(entry) => is_declared || is_source(entry),
            None => files.files().any(is_source),
        };
        if !has_lisp {
            return Ok(None);
        }
        let hints = Hints {
            entry: recipe.entry.as_deref(),
            suffix: recipe.suffix.as_deref(),
        };
        let program = lisp::Program::gather(files.files().collect(), hints, |path, most| {
            files.read(path, most)
        });
        let is_unrelated =
            |program: &lisp::Program| program.obstacle().is_some() && program.dialogue().is_none();
        let has_other_program = || {
            files
                .files()
                .any(|path| Language::of(files, path).is_some())
        };
        if !is_declared
            && recipe.entry.is_none()
            && program.as_ref().is_ok_and(is_unrelated)
            && has_other_program()
        {
            return Ok(None);
        }

        let chosen = recipe
            .lisp
            .as_ref()
            .or(recipe.class_lisp.as_ref())
            .and_then(|name| Lisp::named(name));
        let wanted = chosen.map_or(Lisp::ALL.to_vec(), |lisp| vec![lisp]);
        let (mut lisps, mut absent) = (Vec::new(), Vec::new());
        for &lisp in &wanted {
            match runtimes.find(lisp.name()) {
                Ok(runtime) => lisps.push((lisp, runtime)),
                Err(_) => absent.push(lisp),
            }
        }
        if lisps.is_empty() {
            return Err(Missing {
                name: wanted[0].name().to_owned(),
            });
        }
        Ok(Some(Plan {
            program: Box::new(program),
            lisps,
            absent,
            has_suffix: recipe.suffix.is_some(),
        }))
    }

    pub(super) async fn offer(
        &self,
        project: &Project<'_>,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        let draft = search.copy(&project.root)?;
        match self
            .carry_out(draft.path(), search.builder, search.sandboxes)
            .await?
        {
            Ok(program) => search
                .record(&draft, program, TrialOutcome::passed())
                .map(drop),
            Err(failure) => search.fail(failure),
        }
    }

    /// Turns `draft`, a copy of the submission, into the folder that each game copies. `Program::files` is set for it.
    async fn carry_out(
        &self,
        draft: &Path,
        builder: &Builder<'_>,
        sandboxes: &mut SandboxPool,
    ) -> Result<Prepared, RetryableError> {
        let probe = LispProbe {
            plan: self,
            program: self.program()?,
            draft,
            builder,
        };
        match probe.program.obstacle().filter(|_| !self.has_suffix) {
            Some(obstacle) => Ok(Err(StartFailure::Load(Quote::new(obstacle)))),
            None => probe.fit(Task::Trial, Task::Play, sandboxes).await,
        }
    }

    fn program(&self) -> io::Result<&lisp::Program> {
        (*self.program)
            .as_ref()
            .map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }
}

impl Builder<'_> {
    /// Makes a Lisp submission ready, in the empty folder `draft`, to evaluate `call` or else start its own dialogue.
    /// Nothing, if it is not Lisp.
    pub(crate) async fn prepare_dialogue(
        &self,
        engine: &Engine,
        call: Option<&str>,
        draft: &Path,
        sandboxes: &mut SandboxPool,
    ) -> Result<Option<Prepared>, RetryableError> {
        let Some(digest) = engine.submission else {
            return Ok(None);
        };
        let files = Submission::in_folder(&self.submissions.path_of(digest))?;
        let plan = super::Plan::make(engine, &files, self.settings, self.runtimes)
            .map_err(io::Error::other)?;
        let Some(plan) = plan.lisp() else {
            return Ok(None);
        };
        let probe = LispProbe {
            plan,
            program: plan.program()?,
            draft,
            builder: self,
        };
        let form = call.map(str::to_owned).or_else(|| probe.program.dialogue());
        files.copy_to(draft)?;
        // It is loaded even with nothing to call, since a fault in a file may be what hides its `main-`.
        let task = Task::Demonstrate {
            form: form.as_deref().unwrap_or_default(),
            show_value: call.is_some(),
        };
        Ok(Some(
            probe
                .fit(Task::Load, task, sandboxes)
                .await?
                .and_then(|program| match form {
                    Some(_) => Ok(Program {
                        files: Some(draft.to_owned()),
                        ..program
                    }),
                    None => Err(StartFailure::Launch(Quote::new(
                        "it has no `main-` or `playKonane`, so give a form with --call",
                    ))),
                }),
        ))
    }
}

/// One program being fitted to a Lisp.
struct LispProbe<'a> {
    plan: &'a Plan,
    program: &'a lisp::Program,
    draft: &'a Path,
    builder: &'a Builder<'a>,
}

/// How a program fared on one Lisp.
struct Attempt<'a> {
    lisp: Lisp,
    runtime: &'a Runtime,
    outcome: Outcome,
}

enum Outcome {
    Told(Trial),
    /// It was still loading when its time ran out. Another Lisp would hardly do better.
    Slow,
    /// Words that follow "it".
    Ended(String),
}

impl Attempt<'_> {
    /// The lowest is chosen. Where the host named no fault of the program's, the games give the verdict.
    fn rank(&self) -> u8 {
        match self.outcome {
            Outcome::Told(Trial::Loaded { flaw: None, .. }) | Outcome::Slow => 0,
            Outcome::Told(Trial::Loaded { .. }) => 1,
            Outcome::Told(Trial::OutOfMemory) | Outcome::Ended(_) => 2,
            Outcome::Told(Trial::Failed(_)) => 3,
        }
    }

    fn complaint(&self) -> Option<String> {
        let lisp = self.lisp;
        match &self.outcome {
            Outcome::Told(Trial::Loaded { flaw, .. }) => {
                Some(format!("{lisp} cannot compile it: {}", flaw.as_ref()?))
            }
            Outcome::Told(Trial::Failed(why)) => Some(format!("{lisp} cannot load it: {why}")),
            Outcome::Told(Trial::OutOfMemory) => {
                Some(format!("{lisp} cannot load it: it ran out of memory"))
            }
            Outcome::Ended(how) => Some(format!("{lisp} cannot load it: it {how}")),
            Outcome::Slow => None,
        }
    }
}

impl LispProbe<'_> {
    /// Chooses a Lisp by `trial`, and makes the draft ready for `task` on it.
    async fn fit(
        &self,
        trial: Task<'_>,
        task: Task<'_>,
        sandboxes: &mut SandboxPool,
    ) -> Result<Prepared, RetryableError> {
        let mut attempts: Vec<Attempt<'_>> = Vec::new();
        for (lisp, runtime) in &self.plan.lisps {
            if attempts.last().is_none_or(|last| last.rank() > 0) {
                let (outcome, _) = self.run(*lisp, runtime, trial, sandboxes).await?;
                attempts.push(Attempt {
                    lisp: *lisp,
                    runtime,
                    outcome,
                });
            }
        }
        let chosen = attempts.iter().min_by_key(|attempt| attempt.rank());
        let Some(chosen) =
            chosen.filter(|chosen| !matches!(chosen.outcome, Outcome::Told(Trial::Failed(_))))
        else {
            return Ok(Err(StartFailure::Load(self.explain_failure(&attempts))));
        };

        let Attempt { lisp, runtime, .. } = *chosen;
        let mut warnings = self.warnings(chosen, &attempts);
        self.add_host(lisp, self.draft)?;
        if matches!(chosen.outcome, Outcome::Told(Trial::Loaded { .. })) {
            warnings.extend(self.compile(lisp, runtime, sandboxes).await?);
        }
        Ok(Ok(Program {
            files: None,
            invocation: self.invocation(lisp, runtime, task),
            dialect: Dialect::Hosted,
            description: format!("loaded on {lisp}"),
            runtime: Some(
                runtime
                    .version()
                    .map_or(lisp.to_string(), |version| format!("{lisp} {version}")),
            ),
            warnings,
        }))
    }

    fn warnings(&self, chosen: &Attempt<'_>, attempts: &[Attempt<'_>]) -> Vec<String> {
        let passed_over = attempts
            .iter()
            .take_while(|attempt| attempt.lisp != chosen.lisp);
        let reasons: Vec<String> = passed_over
            .filter_map(Attempt::complaint)
            .map(|why| why.trim_end_matches('.').to_owned())
            .collect();
        let mut warnings = Vec::new();
        if !reasons.is_empty() {
            warnings.push(format!(
                "falls back to {} because {}",
                chosen.lisp,
                reasons.join("; and ")
            ));
        }
        if let Outcome::Told(Trial::Loaded { note, flaw }) = &chosen.outcome {
            warnings.extend(
                flaw.iter()
                    .map(|flaw| format!("will fail if it reaches faulty code {flaw}")),
            );
            warnings.extend(
                note.iter()
                    .map(|note| format!("may not be set up in full: {note}")),
            );
        }
        warnings.extend(
            self.program
                .warnings()
                .iter()
                .map(|warning| format!("has a doubtful file: {warning}")),
        );
        warnings
    }

    /// Quotes the Lisp that got furthest, since the others may only have met its author's dialect.
    fn explain_failure(&self, attempts: &[Attempt<'_>]) -> Quote {
        let failures = attempts
            .iter()
            .filter_map(|attempt| match &attempt.outcome {
                Outcome::Told(Trial::Failed(why)) => Some((attempt.lisp, why.to_string())),
                _ => None,
            });
        let Some((lisp, why)) = failures
            .rev()
            .max_by_key(|(_, why)| line_of(why).unwrap_or(usize::MAX))
        else {
            return Quote::new("no Lisp was tried");
        };
        let absent: Vec<String> = self
            .plan
            .absent
            .iter()
            .map(|lisp| format!("; {lisp} is not installed"))
            .collect();
        Quote::new(format!(
            "{} (on {lisp}{})",
            why.trim_end_matches('.'),
            absent.concat()
        ))
    }

    /// Keeps machine code in the draft, where the Lisp needs that. Gives a warning if there is none to keep.
    async fn compile(
        &self,
        lisp: Lisp,
        runtime: &Runtime,
        sandboxes: &mut SandboxPool,
    ) -> Result<Option<String>, RetryableError> {
        let Some(path) = lisp.compiled_path() else {
            return Ok(None);
        };
        let (outcome, left) = self.run(lisp, runtime, Task::Compile, sandboxes).await?;
        let compiled = Submission::in_folder(left.path())?
            .read(Path::new(&path), self.builder.settings.limits.disk);
        if let (Outcome::Told(Trial::Loaded { .. }), Ok(compiled)) = (outcome, compiled) {
            fs::write(self.draft.join(path), compiled)?;
            return Ok(None);
        }
        Ok(Some(format!(
            "runs many times slower than it could, because {lisp} could not compile it through `gcc`"
        )))
    }

    /// Runs a task on a copy of the draft, so that no file which the program writes now is there in its games.
    async fn run(
        &self,
        lisp: Lisp,
        runtime: &Runtime,
        task: Task<'_>,
        sandboxes: &mut SandboxPool,
    ) -> Result<(Outcome, tempfile::TempDir), RetryableError> {
        let settings = self.builder.settings;
        let copy = self.builder.builds.draft()?;
        copy_folder(self.draft, copy.path())?;
        self.add_host(lisp, copy.path())?;

        let invocation = self
            .invocation(lisp, runtime, task)
            .with_engine_env(settings, 0);
        let extra_time = if matches!(task, Task::Compile) {
            COMPILE_TIME
        } else {
            Duration::ZERO
        };
        let cpu_time = Duration::from_millis(settings.clocks.startup_ms.into()) + extra_time;
        let job = Job {
            invocation: &invocation,
            limits: settings.limits,
            cpu_time,
        };
        let report = job.run(copy.path(), sandboxes).await?;

        let outcome = match (Trial::parse(&report.output), report.end) {
            (Some(trial), _) => Outcome::Told(trial),
            (None, None) => Outcome::Slow,
            (None, Some(ExitReason::Exited(exit))) => Outcome::Ended(exit.to_string()),
            (None, Some(ExitReason::OverLimit(resource))) => Outcome::Ended(resource.to_string()),
            (None, Some(ExitReason::Unlaunchable(why))) => {
                Outcome::Ended(format!("could not be started: {why}"))
            }
        };
        Ok((outcome, copy))
    }

    fn add_host(&self, lisp: Lisp, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder.join(OUR_FOLDER))?;
        self.program
            .host_files(lisp)
            .iter()
            .try_for_each(|(path, text)| fs::write(folder.join(path), text))
    }

    fn invocation(&self, lisp: Lisp, runtime: &Runtime, task: Task<'_>) -> Invocation {
        let limits = &self.builder.settings.limits;
        let argv = lisp.command(&runtime.path.display().to_string(), task, limits.memory);
        Invocation {
            argv,
            ..runtime.invocation(limits)
        }
    }
}

/// The line in a sentence that starts with `FILE:LINE: `.
fn line_of(sentence: &str) -> Option<usize> {
    sentence
        .split_once(": ")?
        .0
        .rsplit_once(':')?
        .1
        .parse()
        .ok()
}
