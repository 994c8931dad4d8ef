//! `referee try`: a student's own program, confined, with the instructor at the keyboard.

mod conversation;
mod screen;
mod terminal;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_engines::lisp::Lisp;
use referee_protocols::text::{one_of, printable};
use referee_protocols::{Exit, Fault};
use referee_tournaments::roster::{Engine, Settings};

use super::shared::{Entrant, Terms, results_folder};
use crate::class::Class;
use crate::confine::{Cells, Launch, News};
use crate::failure::{CommandResult, Doing, FOUND_FAULTS, Failure};
use crate::prepare::Workshop;
use crate::prepare::runtimes::Runtimes;
use crate::program::{Dialect, Invocation, Prepared, Program};
use crate::runner::{Crew, Update};
use crate::submission::{Store, copy_folder};
use crate::trouble::Trouble;
use conversation::{Keyboard, converse};
use screen::Screen;
use terminal::Terminal;

/// Run a student's own program on this terminal, confined
///
/// A Lisp program is loaded as in a tournament, and its main-xyzzz is called. Any other is built and started as it is.
/// The exit code is 1 if the program fails.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee try submissions/ada --transcript ada.txt\n  \
                        referee try konane.lisp --game konane --call \"(playKonane 8 4 0)\"")]
pub(super) struct Args {
    /// A file or a folder
    engine: Entrant,
    /// A Lisp form to evaluate instead of (main-xyzzz)
    #[arg(long, value_name = "FORM")]
    call: Option<String>,
    /// Write all that is printed and typed to this new file too
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// The main file of a folder
    #[arg(long, value_name = "FILE")]
    entry: Option<PathBuf>,
    /// sbcl, ecl or clisp [default: the first that loads the program]
    #[arg(long, value_parser = parse_lisp)]
    lisp: Option<Lisp>,
    #[command(flatten)]
    terms: Terms,
}

fn parse_lisp(name: &str) -> Result<Lisp, String> {
    Lisp::named(name).ok_or_else(|| format!("choose {}", one_of(Lisp::ALL.map(Lisp::name))))
}

pub(super) fn run(args: Args) -> CommandResult {
    let scratch = results_folder::temporary()?;
    let class = Class::in_current_folder(args.terms.roster("try", vec![args.engine()?])?, scratch.path())?;
    let (engine, settings) = (&class.roster.engines[0], &class.roster.settings);
    let crew = Crew::new(class.confinement(scratch.path())?, 1)?;
    class.keep_submissions(scratch.path())?;

    let prepared = once(&crew, async |cells| args.prepare(engine, settings, scratch.path(), cells).await)?;
    let program = match prepared {
        Ok(program) if args.call.is_some() && program.dialect != Dialect::Hosted => {
            return Err(Failure::Input(format!("{} is not a Lisp program; leave out --call", engine.name)));
        }
        Ok(program) => program,
        Err(failure) => return Ok(report_fault(engine, &Fault::never_started(failure).describe(&settings.clocks, 1))),
    };
    program.warnings.iter().for_each(|warning| tracing::warn!("{} {}", engine.name, printable(warning)));

    let screen = Screen::new(args.transcript.as_deref().map(create_transcript).transpose()?);
    let keyboard = Keyboard::listen().doing("read standard input")?;
    let runtime = program.runtime.as_ref().map_or(String::new(), |runtime| format!(" on {runtime}"));
    tracing::info!("Running {}{runtime}. Ctrl-C stops it.", engine.name);
    let end = once(&crew, async |cells| demonstrate(&program, settings, (&keyboard, &screen), cells).await);
    screen.finish()?;
    Ok(match end? {
        Some(News::Exited(Exit::Code(0))) => ExitCode::SUCCESS,
        Some(News::Exited(exit)) => report_fault(engine, &exit.to_string()),
        Some(News::OverLimit(resource)) => report_fault(engine, &resource.to_string()),
        Some(News::Unlaunchable(why)) => report_fault(engine, &format!("could not be started: {why}")),
        None => {
            tracing::info!("The input had ended, so {} was stopped.", engine.name);
            ExitCode::SUCCESS
        }
    })
}

impl Args {
    fn engine(&self) -> Result<Engine, Failure> {
        let mut engine = self.engine.to_engine();
        match (&self.engine, &self.entry) {
            (Entrant::Builtin(name), _) => {
                return Err(Failure::Input(format!("{name} is built in; use `referee play --against {name}`")));
            }
            (Entrant::Submitted(folder, _), Some(entry)) if !folder.join(entry).is_file() => {
                return Err(Failure::Input(format!("there is no file {} in {}", entry.display(), folder.display())));
            }
            _ => {}
        }
        engine.recipe.entry = self.entry.clone();
        engine.recipe.lisp = self.lisp.map(|lisp| lisp.name().to_owned());
        Ok(engine)
    }

    async fn prepare(
        &self,
        engine: &Engine,
        settings: &Settings,
        scratch: &Path,
        cells: &mut Cells,
    ) -> Result<Prepared, Trouble> {
        let (submissions, builds) = (Store::submissions(scratch), Store::builds(scratch));
        let draft = builds.draft()?.keep();
        let workshop = Workshop { settings, runtimes: &Runtimes::default(), submissions, builds };
        match workshop.prepare_dialogue(engine, self.call.as_deref(), &draft, cells).await? {
            Some(prepared) => Ok(prepared),
            None => workshop.prepare(engine, cells).await,
        }
    }
}

/// Does one piece of work on the crew, which sees to signals.
fn once<T: Send>(crew: &Crew, work: impl AsyncFn(&mut Cells) -> Result<T, Trouble> + Sync) -> Result<T, Failure> {
    let mut result = None;
    crew.work_through(
        [()],
        async |(), cells| work(cells).await,
        |update| {
            match update {
                Update::Done((), done) => result = Some(done),
                Update::Spoilt((), trouble) => tracing::warn!("starting again, because {trouble}"),
                Update::Tick => {}
            }
            Ok(())
        },
    )?;
    result.ok_or_else(Failure::interrupted)
}

/// How the program ended. Nothing, if it had to be stopped after its input did.
async fn demonstrate(
    program: &Program,
    settings: &Settings,
    (keyboard, screen): (&Keyboard, &Screen),
    cells: &mut Cells,
) -> Result<Option<News>, Trouble> {
    let mut cell = cells.take(&program.invocation.readable, settings.limits).await?;
    if let Some(files) = &program.files {
        copy_folder(files, cell.folder())?;
    }
    let Invocation { argv, env, .. } = program.invocation.briefed(settings, 0);
    let terminal = Terminal::open()?;
    cell.launch(Launch { argv, env, streams: terminal.streams()? })?;
    Ok(converse(&mut cell, &terminal, keyboard, screen).await?)
}

fn create_transcript(path: &Path) -> Result<File, Failure> {
    File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Failure::Input(format!("{} exists already, and was left alone; name another file", path.display()))
        }
        _ => Failure::Input(format!("cannot write the transcript {}: {error}", path.display())),
    })
}

fn report_fault(engine: &Engine, words: &str) -> ExitCode {
    tracing::error!("{} {}.", engine.name, printable(words));
    ExitCode::from(FOUND_FAULTS)
}
