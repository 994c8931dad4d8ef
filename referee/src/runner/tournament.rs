//! `run` and `match`: a class, a results folder and a runner, put together.

use std::num::NonZeroUsize;
use std::path::Path;

use referee_text::escape::printable;
use referee_tournaments::journal::History;
use referee_tournaments::roster::{self, Roster};
use referee_tournaments::schedule::Tournament;
use referee_tournaments::standings::sprt::SequentialTest;

use super::capacity::{Work, jobs_for};
use super::live::Live;
use super::sequential::SequentialRunner;
use super::session::{self, RunOutcome, Session};
use super::{
    Interrupts, LocalRunner, Progress, Runner, WorkerPool, changes, results_folder, slurm,
};
use crate::class::Class;
use crate::error::{CliError, Context};

pub(crate) struct RunOptions<'a> {
    pub(crate) roster_file: &'a Path,
    /// How many games or builds this machine does at once.
    pub(crate) jobs: usize,
    pub(crate) slurm: Option<SlurmOptions>,
    pub(crate) regroup: bool,
    /// The words given to `--replay`.
    pub(crate) replay: &'a [String],
}

pub(crate) struct SlurmOptions {
    pub(crate) max_running_tasks: Option<NonZeroUsize>,
}

pub(crate) struct MatchOptions<'a> {
    pub(crate) jobs: usize,
    /// The folder will be deleted, so only the journal is written to it.
    pub(crate) is_temporary: bool,
    /// Ends the match as soon as it stops, and is left with the games that it needed.
    pub(crate) test: Option<&'a mut SequentialTest>,
}

/// Plays the games that the results folder lacks.
pub(crate) fn run(
    class: &Class,
    folder: &Path,
    options: RunOptions<'_>,
    interrupts: &Interrupts,
    mut show: impl FnMut(Progress<'_>),
) -> Result<RunOutcome, CliError> {
    let work = if options.slurm.is_some() {
        Work::Builds
    } else {
        Work::Games
    };
    let jobs = jobs_for(class, work, options.jobs)?;
    let pool = WorkerPool::new(class.confinement(folder)?, jobs, interrupts);
    let (journal, history) = results_folder::open(folder)?;
    roster::remember_file(folder, options.roster_file).context("note where the roster is")?;
    if !history.games().is_empty() || !history.rulings().is_empty() {
        roster::check_names(options.roster_file, history.roster()).map_err(CliError::input)?;
    }
    let changes = changes::find(class, &history, options.replay)?;
    let runner = match options.slurm {
        Some(slurm) => slurm::runner(class, folder, &pool, slurm.max_running_tasks)?,
        None => {
            let live = Some(Live::new(folder, "local"));
            slurm::after_collecting(folder, LocalRunner { pool: &pool, live })
        }
    };
    slurm::discard_finished_games(folder, |game| changes.outdate(game));
    let options = session::Options {
        regroup: options.regroup,
        is_temporary: false,
        plays_many_here: matches!(work, Work::Games),
    };
    let session = Session::begin(
        class,
        folder,
        (journal, history),
        changes,
        options,
        &mut show,
    )?;
    Ok(play(session, runner))
}

/// Like [`run`], for a roster of two that was made from the command line.
pub(crate) fn run_match(
    class: &Class,
    folder: &Path,
    MatchOptions {
        jobs,
        is_temporary,
        test,
    }: MatchOptions<'_>,
    interrupts: &Interrupts,
    mut show: impl FnMut(Progress<'_>),
) -> Result<RunOutcome, CliError> {
    let jobs = jobs_for(class, Work::Games, jobs)?;
    let pool = WorkerPool::new(class.confinement(folder)?, jobs, interrupts);
    let (journal, history) = results_folder::open(folder)?;
    refuse_another_tournament(&history, &class.roster, folder)?;
    let changes = changes::find(class, &history, &[])?;
    let options = session::Options {
        regroup: false,
        is_temporary,
        plays_many_here: false,
    };
    let session = Session::begin(
        class,
        folder,
        (journal, history),
        changes,
        options,
        &mut show,
    )?;
    let live = (!is_temporary).then(|| Live::new(folder, "local"));
    let runner = LocalRunner { pool: &pool, live };
    Ok(match test {
        Some(test) => play_until_stopped(session, runner, test),
        None => play(session, Box::new(runner)),
    })
}

fn play_until_stopped(
    mut session: Session<'_>,
    mut runner: LocalRunner<'_>,
    test: &mut SequentialTest,
) -> RunOutcome {
    for game in Tournament::of(session.history()).counted() {
        test.add(game);
    }
    let mut played = session.play(&mut SequentialRunner {
        jobs: runner.pool.jobs(),
        runner: &mut runner,
        test,
    });
    drop(runner);
    if test.stopped_by.is_some() {
        played = played.and(session.shorten_match(test.games()));
    }
    session.end(played)
}

fn play(mut session: Session<'_>, mut runner: Box<dyn Runner + '_>) -> RunOutcome {
    let played = session.play(runner.as_mut());
    // A runner cleans up the results folder, so it must go while the journal is still locked.
    drop(runner);
    session.end(played)
}

/// A match's roster would withdraw every other engine from the standings in that folder.
fn refuse_another_tournament(
    history: &History,
    roster: &Roster,
    folder: &Path,
) -> Result<(), CliError> {
    let mut engines = history.roster().engines.iter();
    match engines.find(|engine| roster.engine(&engine.name).is_none()) {
        Some(other) => Err(CliError::Input(format!(
            "{} holds the games of other engines, such as {}; give --out a new folder",
            folder.display(),
            printable(&other.name)
        ))),
        None => Ok(()),
    }
}
