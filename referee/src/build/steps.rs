//! Taking a copy of a submission through the steps of its plan.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use referee_protocols::{Limits, Quote, StartFailure};
use referee_sandbox::{ExitReason, SandboxPool};
use referee_text::decode::decode;
use referee_text::units::exact_time;
use referee_tournaments::roster::Engine;

use super::builder::{Builder, Job};
use super::{Method, Plan};
use crate::driver::{Invocation, Prepared};
use crate::error::RetryableError;
use crate::submission::Submission;

/// A build gets this much CPU time.
const BUILD_TIME: Duration = Duration::from_secs(100);
/// Compilers need more than engines do.
const BUILD_LIMITS: Limits = Limits {
    memory: 2 << 30,
    processes: 256,
    disk: 256 << 20,
};

/// One build in progress.
pub(super) struct BuildSteps<'a> {
    pub(super) builder: &'a Builder<'a>,
    pub(super) folder: &'a Path,
    /// Where the compiler's words go if it fails.
    pub(super) log: PathBuf,
}

impl BuildSteps<'_> {
    pub(super) async fn build(
        &self,
        engine: &Engine,
        plan: &Plan,
        sandboxes: &mut SandboxPool,
    ) -> Result<Prepared, RetryableError> {
        let (steps, build) = match &plan.method {
            Method::Lisp(lisp) => {
                let mut prepared = lisp.carry_out(self.folder, self.builder, sandboxes).await?;
                prepared
                    .iter_mut()
                    .for_each(|program| program.warnings.extend(plan.warnings.clone()));
                return Ok(prepared);
            }
            Method::Broken(failure) => return Ok(Err(failure.clone())),
            Method::Steps(steps) => (steps, steps.build.as_ref()),
            Method::BuildFirst(steps) => (steps, Some(&steps.run)),
        };
        if let Some(script) = &steps.needs_unix_lines {
            convert_to_unix_lines(&self.folder.join(script))?;
        }
        if let Some(build) = build
            && let Some(failure) = self.compile(build, sandboxes).await?
        {
            return Ok(Err(failure));
        }
        if let Method::Steps(steps) = &plan.method {
            return Ok(Ok(plan.program(&steps.run)));
        }
        let Builder {
            settings, runtimes, ..
        } = self.builder;
        let built = Submission::in_folder(self.folder)?;
        let rest = Plan::make_at_stage(engine, &built, settings, runtimes, true)
            .map_err(io::Error::other)?;
        Box::pin(self.build(engine, &rest, sandboxes)).await
    }

    async fn compile(
        &self,
        invocation: &Invocation,
        sandboxes: &mut SandboxPool,
    ) -> Result<Option<StartFailure>, RetryableError> {
        let report = self
            .builder
            .run(
                Job {
                    invocation,
                    limits: BUILD_LIMITS,
                    cpu_time: BUILD_TIME,
                },
                self.folder,
                sandboxes,
            )
            .await?;
        if report.has_succeeded() {
            return Ok(None);
        }
        fs::write(&self.log, &report.output)?;
        let why = match report.end {
            None => format!("the build did not end within {}", exact_time(BUILD_TIME)),
            Some(ExitReason::OverLimit(resource)) => format!("the build {resource}"),
            Some(ExitReason::Unlaunchable(why)) => why,
            Some(ExitReason::Exited(exit)) => {
                first_error(&decode(&report.output)).unwrap_or_else(|| format!("the build {exit}"))
            }
        };
        Ok(Some(StartFailure::Build(Quote::new(why))))
    }
}

/// The compiler's first error, with its place if that is on the next line, or else its last words.
fn first_error(output: &str) -> Option<String> {
    let lines: Vec<&str> = output
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let is_error = |line: &&str| {
        ["error:", "error[", "undefined reference"]
            .iter()
            .any(|sign| line.to_lowercase().contains(sign))
    };
    let index = lines
        .iter()
        .position(is_error)
        .or(lines.len().checked_sub(1))?;
    let place = lines
        .get(index + 1)
        .filter(|next| next.starts_with("-->"))
        .copied()
        .unwrap_or_default();
    Some(format!("{} {place}", lines[index]))
}

fn convert_to_unix_lines(script: &Path) -> io::Result<()> {
    let bytes = fs::read(script)?;
    let lines = bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(&bytes)
        .split(|&byte| byte == b'\n');
    fs::write(
        script,
        lines
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
            .collect::<Vec<_>>()
            .join(&b'\n'),
    )
}
