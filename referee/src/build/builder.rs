//! Carrying out a plan: builds run once, confined, and are kept under a hash.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use referee_protocols::{Exit, Limits, Tier};
use referee_sandbox::{ExitReason, Launch, Sandbox, SandboxPool, machine};
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::{Engine, Settings};

use super::runtimes::Runtimes;
use super::steps::BuildSteps;
use super::{Method, Plan, Steps};
use crate::driver::{Invocation, OutputCapture, Prepared, Program};
use crate::error::RetryableError;
use crate::submission::{OUR_FOLDER, Store, Submission, copy_folder};

/// A job may take this many times its CPU time by the clock, so that a busy machine fails none.
const WALL_TIME_FACTOR: u32 = 3;
/// Beside a kept build's files: their hash, and how to run them.
const MANIFEST: &str = "program.json";

pub(crate) struct Builder<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) runtimes: &'a Runtimes,
    pub(crate) submissions: Store,
    pub(crate) builds: Store,
}

/// A command to run once, on a copy of a folder.
pub(super) struct Job<'a> {
    pub(super) invocation: &'a Invocation,
    pub(super) limits: Limits,
    pub(super) cpu_time: Duration,
}

pub(super) struct JobReport {
    /// Nothing, if it ran out of time.
    pub(super) end: Option<ExitReason>,
    /// Both of its output streams, capped.
    pub(super) output: Vec<u8>,
}

impl JobReport {
    pub(super) fn has_succeeded(&self) -> bool {
        self.end == Some(ExitReason::Exited(Exit::Code(0)))
    }
}

impl Builder<'_> {
    /// Makes an engine ready from the copy of its submission that has been kept.
    pub(crate) async fn prepare(
        &self,
        engine: &Engine,
        sandboxes: &mut SandboxPool,
    ) -> Result<Prepared, RetryableError> {
        let folder = engine
            .submission
            .map(|digest| self.submissions.path_of(digest));
        let files = folder
            .as_deref()
            .map(Submission::in_folder)
            .transpose()?
            .unwrap_or_default();
        let plan =
            Plan::make(engine, &files, self.settings, self.runtimes).map_err(io::Error::other)?;
        Ok(match &plan.method {
            Method::Broken(failure) => Err(failure.clone()),
            Method::Steps(Steps {
                build: None,
                needs_unix_lines: None,
                run,
            }) => Ok(Program {
                files: folder,
                ..plan.program(run)
            }),
            _ => self.build_once(engine, &files, &plan, sandboxes).await?,
        })
    }

    /// A failure is not kept, so that it is tried again once the machine has what it lacked.
    async fn build_once(
        &self,
        engine: &Engine,
        files: &Submission,
        plan: &Plan,
        sandboxes: &mut SandboxPool,
    ) -> Result<Prepared, RetryableError> {
        let key = Digest::of([
            &engine.version().to_string(),
            &self.settings.digest().to_string(),
            env!("CARGO_PKG_VERSION"),
        ]);
        let kept = self.builds.path_of(key);
        let with_files = |program| {
            Ok(Ok(Program {
                files: Some(kept.join("files")),
                ..program
            }))
        };
        if let Some(program) = intact_build(&kept) {
            return with_files(program);
        }
        let draft = self.builds.draft()?;
        let folder = draft.path().join("files");
        fs::create_dir_all(folder.join(OUR_FOLDER))?;
        files.copy_to(&folder)?;
        let builder = BuildSteps {
            builder: self,
            folder: &folder,
            log: kept.with_extension("log"),
        };
        match builder.build(engine, plan, sandboxes).await? {
            Ok(program) => {
                let manifest = (Submission::in_folder(&folder)?.digest()?, &program);
                fs::write(
                    draft.path().join(MANIFEST),
                    serde_json::to_vec(&manifest).map_err(io::Error::from)?,
                )?;
                self.builds.finish(draft, key)?;
                with_files(program)
            }
            broken => Ok(broken),
        }
    }

    /// Runs a job in a private copy of `folder`. If it succeeds, what it leaves replaces the folder.
    pub(super) async fn run(
        &self,
        job: Job<'_>,
        folder: &Path,
        sandboxes: &mut SandboxPool,
    ) -> Result<JobReport, RetryableError> {
        let mut sandbox = sandboxes.take(&job.invocation.readable, job.limits).await?;
        copy_folder(folder, sandbox.folder())?;
        let (mut capture, output) = OutputCapture::open()?;
        let streams = [File::open("/dev/null")?.into(), output.try_clone()?, output];
        sandbox.launch(Launch {
            argv: job.invocation.argv.clone(),
            env: job.invocation.env.clone(),
            streams,
        })?;
        let end = capture
            .until(end_within(&mut sandbox, job.cpu_time))
            .await??;
        sandbox.stop().await?;
        let mut report = JobReport {
            end,
            output: capture.finish(),
        };

        if report.has_succeeded() {
            match list_without_following(sandbox.folder()) {
                Ok(left) => {
                    fs::remove_dir_all(folder)?;
                    fs::create_dir(folder)?;
                    left.copy_to(folder)?;
                }
                Err(error) if machine::is_shortage(&error) => return Err(error.into()),
                Err(error) => {
                    report.end = Some(ExitReason::Unlaunchable(format!(
                        "what it built cannot be used: {error}"
                    )))
                }
            }
        } else if sandboxes.tier() < Tier::Full && machine::is_scratch_full() {
            return Err(io::Error::from(io::ErrorKind::StorageFull).into());
        }
        sandboxes.put_back(sandbox);
        Ok(report)
    }
}

/// A kept build, unless a power cut has torn it or its runtime has moved. Either would cost the student games.
fn intact_build(kept: &Path) -> Option<Program> {
    let (digest, program): (Digest, Program) =
        serde_json::from_slice(&fs::read(kept.join(MANIFEST)).ok()?).ok()?;
    let files = kept.join("files");
    let is_intact = Submission::in_folder(&files).ok()?.digest().ok()? == digest;
    let Invocation { argv, readable, .. } = &program.invocation;
    let mut runtimes = argv
        .iter()
        .map(Path::new)
        .filter(|word| word.is_absolute())
        .chain(readable.iter().map(|path| &**path));
    (is_intact && runtimes.all(Path::exists)).then_some(program)
}

/// A build could have swapped its whole folder for a link to one of the instructor's.
fn list_without_following(folder: &Path) -> io::Result<Submission> {
    if folder.symlink_metadata()?.is_dir() {
        Submission::in_folder(folder)
    } else {
        Err(io::ErrorKind::NotADirectory.into())
    }
}

async fn end_within(sandbox: &mut Sandbox, cpu_time: Duration) -> io::Result<Option<ExitReason>> {
    let started = Instant::now();
    while sandbox.process_tree().cpu_time() < cpu_time
        && started.elapsed() < cpu_time * WALL_TIME_FACTOR
    {
        if let Ok(exit_reason) =
            tokio::time::timeout(Duration::from_millis(100), sandbox.ended()).await
        {
            return exit_reason.map(Some);
        }
    }
    Ok(None)
}
