//! Trying each way to load a program on each Lisp, until one passes, and making that one ready.

use std::io;
use std::path::Path;
use std::time::Duration;

use referee_engines::hosts::lisp::{COMPILED_FOLDER, Probe, Task};
use referee_protocols::{Limits, Quote, StartFailure};
use referee_sandbox::{ExitReason, SandboxPool};

use super::Plan;
use super::attempt::{Attempt, Progress, Way, best};
use crate::build::Builder;
use crate::build::draft::Draft;
use crate::build::job::Job;
use crate::build::trial::{self, Length, Outcome, Stage};
use crate::driver::{Dialect, Invocation, Program};
use crate::error::RetryableError;
use crate::submission::Submission;

/// Compiling gets this much CPU time beyond what loading does.
pub(super) const COMPILE_TIME: Duration = Duration::from_secs(100);
/// `gcc` may need more than the program is allowed.
pub(super) const COMPILE_LIMITS: Limits = Limits {
    memory: 2 << 30,
    processes: 256,
    disk: 256 << 20,
};

pub(super) struct Chooser<'a> {
    pub(super) plan: &'a Plan,
    pub(super) builder: &'a Builder<'a>,
    pub(super) sandboxes: &'a mut SandboxPool,
    /// The submission's files.
    pub(super) root: &'a Draft,
    /// What the program is wanted for. Only for [`Task::Play`] does it play a trial.
    pub(super) task: Task<'a>,
}

pub(super) struct Choice {
    pub(super) program: Program,
    pub(super) draft: Draft,
    pub(super) outcome: Outcome,
}

impl<'a> Chooser<'a> {
    /// A faster Lisp with remedies comes before a slower one without.
    pub(super) async fn choose(&mut self) -> Result<Result<Choice, StartFailure>, RetryableError> {
        let loadings = self.plan.program()?.loadings();
        let ways = self.plan.lisps.iter().flat_map(|(lisp, runtime)| {
            loadings.iter().map(move |&loading| Way {
                lisp: *lisp,
                runtime,
                loading,
            })
        });
        let mut attempts: Vec<Attempt<'_>> = Vec::new();
        for way in ways {
            if attempts.iter().any(|earlier| earlier.rules_out(&way)) {
                continue;
            }
            let result = self.attempt(way).await?;
            let attempt = Attempt { way, result };
            if !attempts
                .iter()
                .any(|earlier| attempt.stopped_short_of(earlier))
            {
                attempts.push(attempt);
            }
        }
        let Some(index) = best(&attempts, |_| true) else {
            return Ok(Err(StartFailure::Load(Quote::new(
                "it has no Lisp file that can be read",
            ))));
        };
        let chosen = attempts.remove(index);
        let warnings = chosen.warnings(&attempts);
        self.make_ready(chosen, warnings).await
    }

    async fn attempt(&mut self, way: Way<'_>) -> Result<Progress, RetryableError> {
        let probe = if self.is_for_play() {
            Task::Probe
        } else {
            Task::Load
        };
        let (mut result, _) = self.run(way, probe).await?;
        if let Progress::Loaded { trial, .. } = &mut result {
            *trial = self.trial(way, &self.draft(way)?).await?;
        }
        Ok(result)
    }

    /// Where the host named no fault of the program's, its games give the verdict.
    async fn make_ready(
        &mut self,
        Attempt { way, result }: Attempt<'_>,
        mut warnings: Vec<String>,
    ) -> Result<Result<Choice, StartFailure>, RetryableError> {
        let mut draft = self.draft(way)?;
        let outcome = match result {
            Progress::Failed { why, .. } => return Ok(Err(self.load_failure(way, &why))),
            Progress::Ended(how) => Outcome::new(Stage::NotStarted, how),
            Progress::Slow { .. } => Outcome::new(Stage::Loading, "was still loading"),
            Progress::Loaded { trial, .. } if !way.lisp.compiles_ahead() => trial,
            Progress::Loaded { trial, .. } => match self.compile(way, &trial).await? {
                Ok((compiled, outcome)) => {
                    draft = compiled;
                    outcome
                }
                Err(_) if !way.lisp.needs_compiling() => trial,
                Err(why) => {
                    warnings.push(format!(
                        "runs many times slower than it could, because {why}"
                    ));
                    trial
                }
            },
        };
        let doubtful_files = self.plan.program()?.warnings().into_iter();
        warnings.extend(doubtful_files.map(|warning| format!("has a doubtful file: {warning}")));
        let lisp = way.lisp;
        let version = way.runtime.version();
        let program = Program {
            description: way.loading.describe(lisp),
            runtime: Some(version.map_or(lisp.to_string(), |number| format!("{lisp} {number}"))),
            warnings,
            ..self.program(way)
        };
        Ok(Ok(Choice {
            program,
            draft,
            outcome,
        }))
    }

    fn load_failure(&self, way: Way<'_>, why: &Quote) -> StartFailure {
        let absent = self
            .plan
            .absent
            .iter()
            .map(|lisp| format!("; {lisp} is not installed"));
        StartFailure::Load(Quote::new(format!(
            "{} (on {}{})",
            why.to_string().trim_end_matches('.'),
            way.lisp,
            absent.collect::<String>()
        )))
    }

    /// A draft with machine code and its trial, or why there is none that does as well as `before`.
    async fn compile(
        &mut self,
        way: Way<'_>,
        before: &Outcome,
    ) -> Result<Result<(Draft, Outcome), String>, RetryableError> {
        let (Progress::Loaded { .. }, left) = self.run(way, Task::Compile).await? else {
            return Ok(Err(format!(
                "{} could not compile it through `gcc`",
                way.lisp
            )));
        };
        let (left, draft) = (Submission::built_in(left.path())?, self.draft(way)?);
        for path in left
            .files()
            .filter(|path| path.starts_with(Path::new(COMPILED_FOLDER)))
        {
            draft.write(path, left.read(path, COMPILE_LIMITS.disk)?)?;
        }
        let outcome = self.trial(way, &draft).await?;
        Ok(if outcome.stage < before.stage {
            Err(format!(
                "as machine code it {}",
                outcome.why.trim_end_matches('.')
            ))
        } else {
            Ok((draft, outcome))
        })
    }

    /// A whole game, as far as the trial's time goes, since a dialect's faults often come late.
    async fn trial(&mut self, way: Way<'_>, draft: &Draft) -> Result<Outcome, RetryableError> {
        if !self.is_for_play() {
            return Ok(Outcome::passed());
        }
        let settings = self.builder.settings;
        let program = Program {
            files: Some(draft.path().to_owned()),
            ..self.program(way)
        };
        let length = Length {
            moves: u32::MAX,
            startup_ms: settings.clocks.startup_ms,
        };
        trial::play(&program, settings, length, self.sandboxes).await
    }

    /// Runs a task in a draft of its own, so that no file which it writes is there in the games.
    async fn run(
        &mut self,
        way: Way<'_>,
        task: Task<'_>,
    ) -> Result<(Progress, Draft), RetryableError> {
        let settings = self.builder.settings;
        let invocation = self.invocation(way, task).with_engine_env(settings, 0);
        let mut job = Job {
            invocation: &invocation,
            limits: settings.limits,
            cpu_time: Duration::from_millis(settings.clocks.startup_ms.into()),
        };
        if let Task::Compile = task {
            let memory = settings.limits.memory.max(COMPILE_LIMITS.memory);
            job.limits = Limits {
                memory,
                ..COMPILE_LIMITS
            };
            job.cpu_time += COMPILE_TIME;
        }
        let draft = self.draft(way)?;
        let report = job.run(draft.path(), self.sandboxes).await?;
        let end = report.end.map(|end| match end {
            ExitReason::Exited(exit) => exit.to_string(),
            ExitReason::OverLimit(resource) => resource.to_string(),
            ExitReason::Unlaunchable(why) => format!("could not be started: {why}"),
        });
        Ok((Progress::of_probe(Probe::parse(&report.output), end), draft))
    }

    fn draft(&self, way: Way<'_>) -> io::Result<Draft> {
        let draft = self.root.copy(&self.builder.builds)?;
        for (path, text) in way.loading.host_files(way.lisp) {
            draft.write(path, text)?;
        }
        Ok(draft)
    }

    fn program(&self, way: Way<'_>) -> Program {
        Program {
            invocation: self.invocation(way, self.task),
            dialect: Dialect::Hosted,
            ..Program::default()
        }
    }

    fn invocation(&self, way: Way<'_>, task: Task<'_>) -> Invocation {
        let limits = &self.builder.settings.limits;
        let executable = way.runtime.path.display().to_string();
        Invocation {
            argv: way
                .loading
                .command(way.lisp, &executable, task, limits.memory),
            ..way.runtime.invocation(limits)
        }
    }

    fn is_for_play(&self) -> bool {
        matches!(self.task, Task::Play)
    }
}
