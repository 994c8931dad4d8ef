//! Playing games on a Slurm cluster, over a results folder that its nodes share.
//!
//! The [`submitter`] divides the missing games into [`tasks`], writes them into an [`array`]'s
//! folder and submits it. Each task is a [`worker`], which puts its finished games in the
//! [`inbox`]. The [`collector`] takes them from there for the journal. Whatever an array leaves
//! unplayed goes into the next.
//!
//! The shared folder may be NFS. So nothing here takes a lock, no file has two writers, and a file
//! that is late in showing can cost a game's time but never its result.

mod array;
mod client;
mod collector;
mod inbox;
mod submitter;
mod tasks;
mod watch;
mod worker;

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use referee_protocols::Side;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::journal::{Fixture, GameRecord};

pub(crate) use worker::play_task;

use super::{Event, GameSource, LocalRunner, Runner, Setup, WorkerPool};
use crate::class::Class;
use crate::error::CliError;
use array::Array;
use collector::Collector;
use submitter::Submitter;

/// In a results folder. It holds the inbox and a folder for each array, and goes when they do.
const FOLDER: &str = "slurm";

/// The games that a source gave at one time. Slurm takes work in arrays, so all are played before
/// it is asked again.
struct Batch<'a> {
    fixtures: Vec<Fixture>,
    setup: &'a Setup<'a>,
}

impl Batch<'_> {
    /// The version of each engine in each game.
    fn versions(&self) -> impl Iterator<Item = Digest> {
        (self.fixtures.iter()).flat_map(|fixture| Side::BOTH.map(|side| fixture.versions[side]))
    }
}

/// Passes an event to the source. An error stops the games.
type Listener<'a> = &'a mut dyn FnMut(Event) -> Result<(), CliError>;

/// A runner that plays on the cluster, in at most `at_once` tasks at a time.
pub(super) fn runner<'a>(
    class: &'a Class,
    results: &Path,
    pool: &'a WorkerPool,
    at_once: Option<NonZeroUsize>,
) -> Result<Box<dyn Runner + 'a>, CliError> {
    Ok(Box::new(Submitter::new(class, results, pool, at_once)?))
}

/// A runner that plays on this machine, but only the games that no task of an earlier run has
/// finished.
pub(super) fn after_collecting<'a>(results: &Path, local: LocalRunner<'a>) -> Box<dyn Runner + 'a> {
    Box::new(AfterCollecting {
        collector: Collector::new(results, local.pool),
        results: results.to_owned(),
        local,
    })
}

/// Removes from the inbox the games that tasks have finished, but that must be played again.
pub(super) fn discard_finished_games(results: &Path, is_outdated: impl Fn(&GameRecord) -> bool) {
    for key in inbox::keys(results) {
        if inbox::read(results, key).is_some_and(|played| is_outdated(&played.record)) {
            inbox::remove(results, key);
        }
    }
}

struct AfterCollecting<'a> {
    results: PathBuf,
    collector: Collector<'a>,
    local: LocalRunner<'a>,
}

impl Runner for AfterCollecting<'_> {
    fn play(&mut self, setup: Setup<'_>, source: &mut dyn GameSource) -> Result<(), CliError> {
        let mut uncollected = Vec::new();
        if self.results.join(FOLDER).exists() {
            let batch = Batch {
                fixtures: source.next_games()?,
                setup: &setup,
            };
            Array::all_in(&self.results)
                .into_iter()
                .for_each(remove_or_warn_of);
            // The local runner tries a failed build again, and names its games.
            let pool = self.local.pool;
            (pool.build(setup.programs, batch.versions()))
                .or_else(|_| pool.interrupts().check())?;
            self.collector.expect(&batch.fixtures);
            self.collector
                .collect(&batch, &mut |event| source.handle(event))?;
            uncollected = batch.fixtures;
            uncollected.retain(|fixture| self.collector.awaits(fixture));
            inbox::remove_if_empty(&self.results);
        }
        let mut source = Remainder {
            uncollected,
            source,
        };
        self.local.play(setup, &mut source)
    }
}

/// A source, with the games that it has already given put back in front.
struct Remainder<'a> {
    uncollected: Vec<Fixture>,
    source: &'a mut dyn GameSource,
}

impl GameSource for Remainder<'_> {
    fn next_games(&mut self) -> Result<Vec<Fixture>, CliError> {
        if self.uncollected.is_empty() {
            self.source.next_games()
        } else {
            Ok(std::mem::take(&mut self.uncollected))
        }
    }

    fn handle(&mut self, event: Event) -> Result<(), CliError> {
        self.source.handle(event)
    }

    fn is_open(&self) -> bool {
        self.source.is_open()
    }
}

/// A forgotten `--slurm` must not cost a job its place in the queue, so nothing is cancelled.
fn remove_or_warn_of(array: Array) {
    match client::tasks(&array.job()) {
        Ok(tasks) if tasks.iter().all(client::Task::has_ended) => array.remove(),
        Ok(_) => tracing::warn!(
            "Slurm is still playing these games. Add --slurm to wait for it, or end it with `{}`",
            array.job().cancel_command()
        ),
        Err(error) => tracing::debug!("{error}"),
    }
}

/// Writes a file that no other machine can see until all of it has reached the server.
fn publish(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    // The umask decides, so that other staff can collect it. The folder keeps everyone else out.
    let mut draft = tempfile::Builder::new()
        .prefix(".draft-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(files::folder_of(path))?;
    parts.iter().try_for_each(|part| draft.write_all(part))?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// What a folder holds, or nothing if it is not there.
fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
