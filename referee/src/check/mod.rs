//! Testing that an engine keeps the contract.
//!
//! The [`examiner`] has an engine play [`trial`] games against a [`partner`] that steers each
//! towards a [`step`].

mod conventions;
mod examiner;
pub(crate) mod game_file;
pub(crate) mod json;
mod partner;
mod step;
pub(crate) mod text;
mod trial;
mod trials;

use std::path::Path;
use std::time::{Duration, Instant};

use referee_sandbox::SandboxPool;
use referee_text::escape::printable;
use referee_tournaments::roster::Engine;

pub(crate) use step::Assessment;

use crate::build::runtimes::Runtimes;
use crate::class::Class;
use crate::driver::Prepared;
use crate::error::CliError;
use crate::runner::capacity::{Work, jobs_for};
use crate::runner::{Interrupts, Update, WorkerPool};
use examiner::Examiner;

pub(crate) struct Options {
    /// How many engines to check at once.
    pub(crate) jobs: usize,
    pub(crate) seed: u64,
    /// For each engine.
    pub(crate) budget: Duration,
    /// By default, when the engine's first game starts.
    pub(crate) budget_start: Option<Instant>,
    /// Progress is reported for each engine, rather than for each game.
    pub(crate) is_whole_class: bool,
}

/// Checks each of `engines`, building them in the temporary folder `results`.
pub(crate) fn assess(
    class: &Class,
    engines: &[&Engine],
    results: &Path,
    options: &Options,
    interrupts: &Interrupts,
) -> Result<Vec<Assessment>, CliError> {
    let jobs = jobs_for(
        class,
        Work::Practice,
        options.jobs.min(engines.len()).max(1),
    )?;
    let pool = WorkerPool::new(class.confinement(results)?, jobs, interrupts);
    class.keep_submissions(results)?;
    let programs = class.programs(engines.iter().copied(), results)?;
    pool.build(&programs, engines.iter().map(|engine| engine.version()))?;

    let runtimes = Runtimes::default();
    let mut assessments = Vec::new();
    pool.work_through(
        engines.iter().copied(),
        async |engine: &&Engine, sandboxes| {
            let examiner = Examiner {
                name: &engine.name,
                program: programs.get(engine.version(), sandboxes).await?,
                settings: &class.roster.settings,
                seed: options.seed,
                deadline: options.budget_start.unwrap_or_else(Instant::now) + options.budget,
                shows_progress: !options.is_whole_class,
            };
            examiner.examine(sandboxes).await
        },
        |update| {
            match update {
                Update::Done(engine, mut assessment) => {
                    assessment
                        .findings
                        .extend(conventions::of(engine, class, results, &runtimes)?);
                    if let Some(words) = class.replaced_files(&engine.name) {
                        assessment.note_at_loading(&format!("The engine {words}."));
                    }
                    if options.is_whole_class {
                        let conclusion = text::conclusion(&assessment);
                        tracing::info!(
                            "[{}/{}] {}",
                            assessments.len() + 1,
                            engines.len(),
                            printable(&conclusion)
                        );
                    }
                    assessments.push(assessment);
                }
                Update::Retrying(engine, error) => {
                    tracing::warn!(
                        "{} will be checked again, because {error}",
                        printable(&engine.name)
                    );
                }
                Update::Tick | Update::FreeCore => {}
            }
            Ok(())
        },
    )?;
    assessments.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(assessments)
}

/// Checks one engine on this worker's core. Its submission must have been kept in `results`.
pub(crate) async fn assess_built(
    engine: &Engine,
    program: &Prepared,
    class: &Class,
    results: &Path,
    budget: Duration,
    sandboxes: &mut SandboxPool,
) -> Result<Assessment, CliError> {
    let examiner = Examiner {
        name: &engine.name,
        program,
        settings: &class.roster.settings,
        seed: 0,
        deadline: Instant::now() + budget,
        shows_progress: false,
    };
    let mut assessment = examiner.examine(sandboxes).await?;
    let conventions = conventions::of(engine, class, results, &Runtimes::default())?;
    assessment.findings.extend(conventions);
    Ok(assessment)
}
