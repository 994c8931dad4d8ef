//! A student's own program, confined, with the instructor at the keyboard.

mod conversation;
mod screen;
mod terminal;

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use referee_protocols::{Exit, Fault};
use referee_sandbox::{ExitReason, Launch, SandboxPool};
use referee_text::escape::printable;
use referee_tournaments::roster::{Engine, Settings};

use crate::build::Builder;
use crate::build::runtimes::Runtimes;
use crate::class::Class;
use crate::driver::{Dialect, Invocation, Prepared, Program};
use crate::error::{CliError, CommandResult, Context, FOUND_FAULTS, RetryableError};
use crate::runner::{Interrupts, Update, WorkerPool};
use crate::submission::Store;
use conversation::{Keyboard, converse};
use screen::Screen;
use terminal::Terminal;

/// Runs the class's one engine, built in the temporary folder `scratch`. `call` is a Lisp form to
/// evaluate.
pub(crate) fn run(
    class: &Class,
    scratch: &Path,
    call: Option<&str>,
    transcript: Option<&Path>,
    interrupts: &Interrupts,
) -> CommandResult {
    let (engine, settings) = (&class.roster.engines[0], &class.roster.settings);
    let pool = WorkerPool::new(class.confinement(scratch)?, 1, interrupts);
    class.keep_submissions(scratch)?;

    let prepared = once(&pool, async |sandboxes| {
        prepare(engine, call, settings, scratch, sandboxes).await
    })?;
    let program = match prepared {
        Ok(program) if call.is_some() && program.dialect != Dialect::Hosted => {
            return Err(CliError::Input(format!(
                "{} is not a Lisp program; leave out --call",
                engine.name
            )));
        }
        Ok(program) => program,
        Err(failure) => {
            return Ok(report_fault(
                engine,
                &Fault::never_started(failure).describe(&settings.clocks, 1),
            ));
        }
    };
    program
        .warnings
        .iter()
        .for_each(|warning| tracing::warn!("{} {}", engine.name, printable(warning)));

    let screen = Screen::new(transcript.map(create_transcript).transpose()?);
    let keyboard = Keyboard::listen().context("read standard input")?;
    let runtime = program
        .runtime
        .as_ref()
        .map_or(String::new(), |runtime| format!(" on {runtime}"));
    tracing::info!("Running {}{runtime}. Ctrl-C stops it.", engine.name);
    let end = once(&pool, async |sandboxes| {
        demonstrate(&program, settings, (&keyboard, &screen), sandboxes).await
    });
    screen.finish()?;
    Ok(match end? {
        Some(ExitReason::Exited(Exit::Code(0))) => ExitCode::SUCCESS,
        Some(ExitReason::Exited(exit)) => report_fault(engine, &exit.to_string()),
        Some(ExitReason::OverLimit(resource)) => report_fault(engine, &resource.to_string()),
        Some(ExitReason::Unlaunchable(why)) => {
            report_fault(engine, &format!("could not be started: {why}"))
        }
        None => {
            tracing::info!("The input had ended, so {} was stopped.", engine.name);
            ExitCode::SUCCESS
        }
    })
}

async fn prepare(
    engine: &Engine,
    call: Option<&str>,
    settings: &Settings,
    scratch: &Path,
    sandboxes: &mut SandboxPool,
) -> Result<Prepared, RetryableError> {
    let (submissions, builds) = (Store::submissions(scratch), Store::builds(scratch));
    let draft = builds.draft()?.keep();
    let builder = Builder {
        settings,
        grants: &Default::default(),
        runtimes: &Runtimes::default(),
        submissions,
        builds,
    };
    match builder
        .prepare_dialogue(engine, call, &draft, sandboxes)
        .await?
    {
        Some(prepared) => Ok(prepared),
        None => builder.prepare(engine, sandboxes).await,
    }
}

/// Does one piece of work on the pool, where an interrupt can stop it.
fn once<T: Send>(
    pool: &WorkerPool,
    work: impl AsyncFn(&mut SandboxPool) -> Result<T, RetryableError> + Sync,
) -> Result<T, CliError> {
    let mut result = None;
    pool.work_through(
        [()],
        async |(), sandboxes| work(sandboxes).await,
        |update| {
            match update {
                Update::Done((), done) => result = Some(done),
                Update::Retrying((), error) => {
                    tracing::warn!("starting again, because {error}")
                }
                Update::Tick | Update::FreeCore => {}
            }
            Ok(())
        },
    )?;
    result.ok_or_else(CliError::interrupted)
}

/// How the program ended. Nothing, if it had to be stopped after its input did.
async fn demonstrate(
    program: &Program,
    settings: &Settings,
    (keyboard, screen): (&Keyboard, &Screen),
    sandboxes: &mut SandboxPool,
) -> Result<Option<ExitReason>, RetryableError> {
    let Invocation {
        argv,
        env,
        readable,
    } = program.invocation.with_engine_env(settings, 0);
    let mut sandbox = sandboxes.take(&readable, settings.limits).await?;
    program.put_files_in(&mut sandbox, settings).await?;
    let terminal = Terminal::open()?;
    sandbox.launch(Launch {
        argv,
        env,
        streams: terminal.streams()?,
    })?;
    Ok(converse(&mut sandbox, &terminal, keyboard, screen).await?)
}

fn create_transcript(path: &Path) -> Result<File, CliError> {
    File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => CliError::Input(format!(
            "{} exists already, and was left alone; name another file",
            path.display()
        )),
        _ => CliError::Input(format!(
            "cannot write the transcript {}: {error}",
            path.display()
        )),
    })
}

fn report_fault(engine: &Engine, words: &str) -> ExitCode {
    tracing::error!("{} {}.", engine.name, printable(words));
    ExitCode::from(FOUND_FAULTS)
}
