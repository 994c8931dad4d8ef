//! Trying the ways to build and start one submission, until one passes its trial.
//!
//! A language is straight-line code that calls [`Search::build`] and [`Search::offer`] with `?`.
//! The search ends that code early, through [`Stop`], once it has its answer.

use std::io;
use std::time::Duration;

use referee_protocols::{Fault, Limits, Quote, StartFailure};
use referee_sandbox::{ExitReason, SandboxPool};
use referee_text::decode::decode;
use referee_text::units::exact_time;
use referee_tournaments::roster::{Protocol, Recipe};

use super::Builder;
use super::command::Command;
use super::draft::{Draft, Edit};
use super::job::{Job, JobReport, first_error};
use super::runtimes::Missing;
use super::trial::{self, Length, Outcome, Stage};
use crate::driver::{Dialect, Invocation, Program};
use crate::error::RetryableError;

/// For one build command. Once the builds have used twice this together, no more are begun.
const BUILD_TIME: Duration = Duration::from_secs(100);
/// Compilers need more than engines do.
const BUILD_LIMITS: Limits = Limits {
    memory: 2 << 30,
    processes: 256,
    disk: 256 << 20,
};
const TRIAL_MOVES: u32 = 3;
/// A program that is still loading after this gets its whole start-up time only if it has a rival.
const SHORT_STARTUP_MS: u32 = 3000;
const MAX_FULL_STARTUPS: u32 = 3;
const MAX_ATTEMPTS: usize = 48;

/// Why a language's code does not go on.
pub(super) enum Stop {
    /// A way has passed, or no more may be tried.
    Finished,
    /// The search goes on with the next candidate.
    Missing(Missing),
    Error(RetryableError),
}

impl From<Missing> for Stop {
    fn from(missing: Missing) -> Stop {
        Stop::Missing(missing)
    }
}

impl From<RetryableError> for Stop {
    fn from(error: RetryableError) -> Stop {
        Stop::Error(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Error(error.into())
    }
}

pub(super) struct Search<'a> {
    pub(super) builder: &'a Builder<'a>,
    pub(super) sandboxes: &'a mut SandboxPool,
    /// The main file that the next attempts are ways of running.
    pub(super) entry: String,
    /// The roster names the main file, so no other may be tried.
    pub(super) has_entry: bool,
    /// Set where there is nothing to choose between, and nothing that the machine could lack.
    pub(super) skips_trial: bool,
    pub(super) attempts: Vec<Attempt>,
    /// The index of the attempt that got furthest.
    best: usize,
    pub(super) dialect: Dialect,
    /// What the program may speak instead, where the roster need not say.
    pub(super) other_dialect: Option<Dialect>,
    build_time: Duration,
    /// The last attempt was still loading when its short start-up time ended.
    is_undecided: bool,
    full_startups: u32,
}

/// One way that was tried.
pub(super) struct Attempt {
    pub(super) entry: String,
    pub(super) outcome: Outcome,
    pub(super) program: Result<Program, StartFailure>,
    /// The program's files. Only the best attempt and the last keep them.
    pub(super) draft: Draft,
}

/// What a build command left.
pub(super) struct Built {
    pub(super) draft: Draft,
    pub(super) has_succeeded: bool,
    pub(super) output: String,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        builder: &'a Builder<'a>,
        recipe: &Recipe,
        sandboxes: &'a mut SandboxPool,
    ) -> Search<'a> {
        Search {
            builder,
            sandboxes,
            entry: String::new(),
            has_entry: recipe.entry.is_some(),
            skips_trial: false,
            attempts: Vec::new(),
            best: 0,
            dialect: match recipe.protocol {
                Protocol::Lines => Dialect::Lines,
                Protocol::Gomocup => Dialect::Gomocup,
                Protocol::Json => Dialect::Json,
            },
            other_dialect: None,
            build_time: Duration::ZERO,
            is_undecided: false,
            full_startups: 0,
        }
    }

    /// The attempt that got furthest.
    pub(super) fn best(&self) -> Option<&Attempt> {
        self.attempts.get(self.best)
    }

    /// A copy that may be written to.
    pub(super) fn copy(&self, draft: &Draft) -> io::Result<Draft> {
        draft.copy(&self.builder.builds)
    }

    /// A copy with these edits, or the same draft if there are none.
    pub(super) fn edited(&self, draft: &Draft, edits: &[Edit]) -> io::Result<Draft> {
        if edits.is_empty() {
            return Ok(draft.clone());
        }
        let copy = self.copy(draft)?;
        edits.iter().try_for_each(|edit| copy.apply(edit))?;
        Ok(copy)
    }

    /// Runs a build command on a copy of the draft. A failure counts as an attempt.
    pub(super) async fn build(&mut self, draft: &Draft, command: &Command) -> Result<Built, Stop> {
        self.decide_last_attempt().await?;
        if self.build_time >= 2 * BUILD_TIME {
            return Err(Stop::Finished);
        }
        let (mut draft, report) = self.run_on_copy(draft, command).await?;
        draft.builds.push(command.quoted());

        let (has_succeeded, output) = (report.has_succeeded(), decode(&report.output).into_owned());
        if !has_succeeded {
            let why = match report.end {
                None => format!("did not end within {}", exact_time(BUILD_TIME)),
                Some(ExitReason::OverLimit(resource)) => resource.to_string(),
                Some(ExitReason::Unlaunchable(why)) => format!("failed: {why}"),
                Some(ExitReason::Exited(exit)) => {
                    first_error(&output).map_or(exit.to_string(), |error| format!("said: {error}"))
                }
            };
            let failure = StartFailure::Build(Quote::new(format!("{} {why}", command.quoted())));
            self.fail_with_log(failure, output.clone())?;
        }
        Ok(Built {
            draft,
            has_succeeded,
            output,
        })
    }

    /// For a step that the program can do without.
    pub(super) async fn build_if_possible(
        &mut self,
        draft: &Draft,
        command: &Command,
    ) -> Result<Option<Draft>, Stop> {
        let (draft, report) = self.run_on_copy(draft, command).await?;
        Ok(report.has_succeeded().then_some(draft))
    }

    async fn run_on_copy(
        &mut self,
        draft: &Draft,
        command: &Command,
    ) -> Result<(Draft, JobReport), Stop> {
        let (from, draft) = (draft.path(), draft.successor(&self.builder.builds)?);
        let invocation = self.with_granted_env(command.invocation.clone());
        let job = Job {
            invocation: &invocation,
            limits: BUILD_LIMITS,
            cpu_time: BUILD_TIME,
        };
        let report = job.run_into(from, draft.path(), self.sandboxes).await?;
        self.build_time += report.time;
        Ok((draft, report))
    }

    /// Gives a trial to a command that speaks the engine's protocol itself.
    pub(super) async fn start(
        &mut self,
        draft: &Draft,
        command: Command,
    ) -> Result<&Outcome, Stop> {
        let description = match draft.builds.as_slice() {
            [] => format!("run as {}", command.quoted()),
            builds => format!(
                "built with {} and run as {}",
                builds.join(", "),
                command.quoted()
            ),
        };
        let program = self.program(command, self.dialect, description);
        let outcome = self.offer(draft, program.clone()).await?;
        let never_replied = outcome.stage == Stage::Failed { moves: 0 } && outcome.fault.is_some();
        if let Some(dialect) = self.other_dialect.filter(|_| never_replied) {
            let program = Program {
                dialect,
                ..program.clone()
            };
            let outcome = self
                .trial(draft, &program, self.builder.settings.clocks.startup_ms)
                .await?;
            // A program that hangs is still thinking in any dialect.
            if outcome.stage > (Stage::Failed { moves: 0 }) && outcome.thinking_after != Some(0) {
                self.record(draft, program, outcome)?;
            }
        }
        // Engines written on Unix often know neither Gomocup's CRLF nor its `INFO`.
        for (sends_info, words) in [
            (true, "LF line ends"),
            (false, "LF line ends and no `INFO`"),
        ] {
            if self.dialect == Dialect::Gomocup {
                let program = Program {
                    dialect: Dialect::UnixGomocup { sends_info },
                    description: format!("{}, with {words}", program.description),
                    ..program.clone()
                };
                self.offer(draft, program).await?;
            }
        }
        self.last_outcome()
    }

    pub(super) fn program(
        &self,
        command: Command,
        dialect: Dialect,
        description: String,
    ) -> Program {
        Program {
            invocation: self.with_granted_env(command.invocation),
            dialect,
            description,
            ..Program::default()
        }
    }

    fn last_outcome(&self) -> Result<&Outcome, Stop> {
        self.attempts
            .last()
            .map(|attempt| &attempt.outcome)
            .ok_or(Stop::Finished)
    }

    /// Gives a program its trial. It returns only if the program failed.
    pub(super) async fn offer(
        &mut self,
        draft: &Draft,
        program: Program,
    ) -> Result<&Outcome, Stop> {
        self.decide_last_attempt().await?;
        let full_startup_ms = self.builder.settings.clocks.startup_ms;
        let outcome = match self.skips_trial {
            true => Outcome::passed(),
            false => {
                self.trial(draft, &program, full_startup_ms.min(SHORT_STARTUP_MS))
                    .await?
            }
        };
        self.is_undecided = outcome.stage == Stage::Loading && full_startup_ms > SHORT_STARTUP_MS;
        self.record(draft, program, outcome)
    }

    /// Takes a program whose trial has been played. It returns only if the program failed.
    pub(super) fn record(
        &mut self,
        draft: &Draft,
        program: Program,
        outcome: Outcome,
    ) -> Result<&Outcome, Stop> {
        self.add(Attempt {
            entry: self.entry.clone(),
            outcome,
            program: Ok(program),
            draft: draft.clone(),
        })
    }

    /// Takes a way that cannot be started at all.
    pub(super) fn fail(&mut self, failure: StartFailure) -> Result<(), Stop> {
        self.fail_with_log(failure, String::new())
    }

    /// `why` follows "could not be started:".
    pub(super) fn fail_to_launch(&mut self, why: impl AsRef<str>) -> Result<(), Stop> {
        self.fail(StartFailure::Launch(Quote::new(why.as_ref())))
    }

    /// A search path or options that we set must add to those that the roster grants, not replace
    /// them.
    fn with_granted_env(&self, mut invocation: Invocation) -> Invocation {
        for (name, value) in &mut invocation.env {
            match self.builder.grants.env.get(name) {
                Some(granted) if name.ends_with("PATH") => *value = format!("{value}:{granted}"),
                Some(granted) if name.ends_with("OPTIONS") => *value = format!("{value} {granted}"),
                _ => {}
            }
        }
        invocation
    }

    fn fail_with_log(&mut self, failure: StartFailure, log: String) -> Result<(), Stop> {
        let fault = Fault::never_started(failure.clone());
        let mut outcome = Outcome {
            log,
            ..Outcome::of_fault(fault, 0, &self.builder.settings.clocks)
        };
        if let StartFailure::Launch(_) | StartFailure::Unsupported(_) = failure {
            // Nothing of the student's has run.
            outcome.stage = Stage::NotBuilt;
        }
        let attempt = Attempt {
            entry: self.entry.clone(),
            outcome,
            program: Err(failure),
            draft: Draft::default(),
        };
        self.add(attempt).map(drop)
    }

    fn add(&mut self, attempt: Attempt) -> Result<&Outcome, Stop> {
        if self.best().is_none_or(|best| attempt.is_further_than(best)) {
            self.best = self.attempts.len();
        }
        for (index, earlier) in self.attempts.iter_mut().enumerate() {
            if index != self.best && earlier.outcome.stage != Stage::Loading {
                earlier.draft = Draft::default();
            }
        }
        let is_finished =
            attempt.outcome.stage == Stage::Passed || self.attempts.len() >= MAX_ATTEMPTS;
        self.attempts.push(attempt);
        if is_finished {
            return Err(Stop::Finished);
        }
        self.last_outcome()
    }

    /// Before a rival is tried, a program that was still loading gets all the time that a game
    /// gives it.
    async fn decide_last_attempt(&mut self) -> Result<(), Stop> {
        if !std::mem::take(&mut self.is_undecided) || self.full_startups >= MAX_FULL_STARTUPS {
            return Ok(());
        }
        self.full_startups += 1;
        let loading = self
            .attempts
            .iter()
            .rfind(|attempt| attempt.outcome.stage == Stage::Loading);
        let Some(Attempt {
            entry,
            program: Ok(program),
            draft,
            ..
        }) = loading
        else {
            return Ok(());
        };
        let (entry, program, draft) = (entry.clone(), program.clone(), draft.clone());
        let outcome = self
            .trial(&draft, &program, self.builder.settings.clocks.startup_ms)
            .await?;
        self.add(Attempt {
            entry,
            outcome,
            program: Ok(program),
            draft,
        })
        .map(drop)
    }

    async fn trial(
        &mut self,
        draft: &Draft,
        program: &Program,
        startup_ms: u32,
    ) -> Result<Outcome, RetryableError> {
        let program = Program {
            files: Some(draft.path().to_owned()),
            ..program.clone()
        };
        let length = Length {
            moves: TRIAL_MOVES,
            startup_ms,
        };
        trial::play(&program, self.builder.settings, length, self.sandboxes).await
    }
}

impl Attempt {
    /// Another main file must do more than start, or a helper script would hide the program's build
    /// error.
    fn is_further_than(&self, earlier: &Attempt) -> bool {
        let (stage, before) = (self.outcome.stage, earlier.outcome.stage);
        if self.entry == earlier.entry {
            stage > before
        } else if before == Stage::DidNothing {
            stage != Stage::DidNothing
        } else {
            stage.has_started() && stage > before
        }
    }
}
