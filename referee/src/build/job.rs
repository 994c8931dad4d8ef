//! Running a compiler or another command once, confined, on a copy of a folder.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use referee_protocols::{Exit, Limits, Tier};
use referee_sandbox::{ExitReason, Launch, Sandbox, SandboxPool, machine};

use crate::driver::{Invocation, OutputCapture};
use crate::error::RetryableError;
use crate::submission::{OUR_FOLDER, Submission, copy_folder};

const TICK: Duration = Duration::from_millis(100);
/// The last resort for a job that neither computes nor sleeps, as a multiple of its time.
const WALL_TIME_FACTOR: u32 = 20;

pub(super) struct Job<'a> {
    pub(super) invocation: &'a Invocation,
    pub(super) limits: Limits,
    /// For computing and sleeping. Waiting for a core does not count, so a busy machine fails no
    /// job.
    pub(super) cpu_time: Duration,
}

pub(super) struct JobReport {
    /// Nothing, if it ran out of time.
    pub(super) end: Option<ExitReason>,
    /// Both of its output streams, capped.
    pub(super) output: Vec<u8>,
    /// How much of its time it used.
    pub(super) time: Duration,
}

impl JobReport {
    pub(super) fn has_succeeded(&self) -> bool {
        self.end == Some(ExitReason::Exited(Exit::Code(0)))
    }
}

impl Job<'_> {
    /// Runs in a private copy of `folder`. If it exits, with any code, what it leaves replaces the
    /// folder.
    pub(super) async fn run(
        self,
        folder: &Path,
        sandboxes: &mut SandboxPool,
    ) -> Result<JobReport, RetryableError> {
        self.run_into(folder, folder, sandboxes).await
    }

    /// The same, but what it leaves replaces another folder.
    pub(super) async fn run_into(
        self,
        from: &Path,
        folder: &Path,
        sandboxes: &mut SandboxPool,
    ) -> Result<JobReport, RetryableError> {
        let mut sandbox = sandboxes
            .take(&self.invocation.readable, self.limits)
            .await?;
        copy_folder(from, sandbox.folder())?;
        let ours = sandbox.folder().join(OUR_FOLDER);
        if ours.symlink_metadata().is_err() {
            fs::create_dir(ours)?;
        }
        let (mut capture, output) = OutputCapture::open()?;
        let streams = [File::open("/dev/null")?.into(), output.try_clone()?, output];
        sandbox.launch(Launch {
            argv: self.invocation.argv.clone(),
            env: self.invocation.env.clone(),
            streams,
        })?;
        let (end, time) = capture
            .until(end_within(&mut sandbox, self.cpu_time))
            .await??;
        sandbox.stop().await?;
        let mut report = JobReport {
            end,
            output: capture.finish(),
            time,
        };

        if !report.has_succeeded() && sandboxes.tier() < Tier::Full && machine::is_scratch_full() {
            return Err(io::Error::from(io::ErrorKind::StorageFull).into());
        }
        if let Some(ExitReason::Exited(_)) = report.end {
            empty(folder)?;
            match copy_without_following(sandbox.folder(), folder) {
                Ok(()) => {}
                Err(error) if is_fault_of_the_files(&error) => {
                    empty(folder)?;
                    report.end = Some(ExitReason::Unlaunchable(format!(
                        "what it built cannot be used: {error}"
                    )));
                }
                Err(error) => return Err(error.into()),
            }
        }
        sandboxes.put_back(sandbox);
        Ok(report)
    }
}

fn empty(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder)?;
    fs::create_dir(folder)
}

/// A build could have swapped its whole folder for a link to one of the instructor's.
fn copy_without_following(from: &Path, to: &Path) -> io::Result<()> {
    if !from.symlink_metadata()?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    Submission::built_in(from)?.copy_to(to)
}

fn is_fault_of_the_files(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidData, InvalidFilename, NotADirectory, NotFound, PermissionDenied};
    matches!(
        error.kind(),
        InvalidData | InvalidFilename | NotADirectory | NotFound | PermissionDenied
    )
}

async fn end_within(
    sandbox: &mut Sandbox,
    limit: Duration,
) -> io::Result<(Option<ExitReason>, Duration)> {
    let (started, mut slept) = (Instant::now(), Duration::ZERO);
    loop {
        let ended = tokio::time::timeout(TICK, sandbox.ended()).await;
        let used = sandbox.process_tree().cpu_time() + slept;
        if let Ok(reason) = ended {
            return Ok((Some(reason?), used));
        }
        if used >= limit || started.elapsed() >= limit * WALL_TIME_FACTOR {
            return Ok((None, limit));
        }
        if sandbox.process_tree().is_asleep() {
            slept += TICK;
        }
    }
}

/// The compiler's first error, with its place if that is on the next line, or else its last line.
pub(super) fn first_error(output: &str) -> Option<String> {
    const SIGNS: [&str; 5] = [
        "error:",
        "error[",
        "undefined reference",
        "multiple definition",
        "cmake error",
    ];
    let lines: Vec<&str> = output
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let is_error = |line: &&str| SIGNS.iter().any(|sign| line.to_lowercase().contains(sign));
    let index = lines
        .iter()
        .position(is_error)
        .or(lines.len().checked_sub(1))?;
    let continues = |next: &&&str| next.starts_with("-->") || lines[index].ends_with(':');
    let rest = lines
        .get(index + 1)
        .filter(continues)
        .copied()
        .unwrap_or_default();
    Some(format!("{} {rest}", lines[index]))
}
