//! The runner that plays on this machine's cores.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use referee_protocols::{BySide, Side};
use referee_sandbox::SandboxPool;
use referee_text::escape::printable;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Fixture, Venue};
use tokio::sync::Semaphore;

use super::live::Live;
use super::queue::Queue;
use super::{Batch, Event, Listener, Runner, Update, WorkerPool};
use crate::driver::{Game, Played};
use crate::error::{CliError, RetryableError};

pub(crate) struct LocalRunner<'a> {
    pub(crate) pool: &'a WorkerPool,
    pub(crate) live: Option<Live>,
}

impl Runner for LocalRunner<'_> {
    fn play(&mut self, batch: Batch<'_>, listener: Listener<'_>) -> Result<(), CliError> {
        let pool = self.pool;
        let state = BatchState {
            pool,
            live: self.live.as_ref(),
            batch: &batch,
            venue: pool.venue(),
            unbuilt: Mutex::new(batch.programs.unbuilt_among(batch.versions())),
            queue: Mutex::new(Queue::new(&batch.fixtures, batch.pace.clone())),
            tables: Semaphore::new(pool.jobs()),
        };
        let work =
            async |&task: &Task, sandboxes: &mut SandboxPool| state.work_on(task, sandboxes).await;
        pool.work(
            pool.spare_workers(),
            || state.next_task(),
            work,
            |update| state.pass_on(update, listener),
        )
    }
}

/// What the pool's threads share while they play one batch.
struct BatchState<'a> {
    pool: &'a WorkerPool,
    live: Option<&'a Live>,
    batch: &'a Batch<'a>,
    venue: Venue,
    /// The builds that nobody has started.
    unbuilt: Mutex<BTreeSet<Digest>>,
    queue: Mutex<Queue<'a>>,
    /// One for each job. A spare hand waits for one with its game ready.
    tables: Semaphore,
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Build(Digest),
    Play(&'a Fixture),
}

enum Outcome {
    Built(Digest),
    /// With the time for which it held its table.
    Played(Box<Played>, Duration),
}

impl<'a> BatchState<'a> {
    /// Builds come first, so that their warnings do. The games then start without waiting for the slowest of them.
    fn next_task(&self) -> Option<Task<'a>> {
        let is_ready = |version| self.batch.programs.if_ready(version).is_some();
        let can_start = |fixture: &Fixture| {
            Side::BOTH
                .into_iter()
                .all(|side| is_ready(fixture.versions[side]))
        };
        let build = self.unbuilt.lock().pop_first();
        build
            .map(Task::Build)
            .or_else(|| self.queue.lock().next(can_start).map(Task::Play))
    }

    async fn work_on(
        &self,
        task: Task<'_>,
        sandboxes: &mut SandboxPool,
    ) -> Result<Outcome, RetryableError> {
        match task {
            Task::Build(version) => self
                .batch
                .programs
                .get(version, sandboxes)
                .await
                .map(|_| Outcome::Built(version)),
            Task::Play(fixture) => self.play(fixture, sandboxes).await,
        }
    }

    async fn play(
        &self,
        fixture: &Fixture,
        sandboxes: &mut SandboxPool,
    ) -> Result<Outcome, RetryableError> {
        let Batch {
            settings, programs, ..
        } = self.batch;
        let BySide { first, second } = fixture.versions;
        let programs = BySide::new(
            programs.get(first, sandboxes).await?,
            programs.get(second, sandboxes).await?,
        );
        let mut game = Game::seat(fixture, settings, programs, &self.venue, sandboxes).await?;

        let table = self.tables.acquire().await;
        if self.pool.interrupts().is_winding_down() {
            return Err(RetryableError::Paused);
        }
        let started = Instant::now();
        self.live.inspect(|live| live.start(fixture));
        let verdict = game
            .play(|exchange| _ = self.live.inspect(|live| live.add(fixture, exchange)))
            .await?;
        let elapsed = started.elapsed();
        drop(table);

        Ok(Outcome::Played(
            Box::new(game.clear_up(verdict, sandboxes).await),
            elapsed,
        ))
    }

    fn pass_on(
        &self,
        update: Update<Task<'_>, Outcome>,
        listener: Listener<'_>,
    ) -> Result<(), CliError> {
        match update {
            Update::Done(_, Outcome::Built(version)) => self
                .batch
                .programs
                .warnings(version)
                .into_iter()
                .map(Event::Warning)
                .try_for_each(listener),
            Update::Done(_, Outcome::Played(played, elapsed)) => {
                self.queue.lock().note(&played.record, elapsed);
                self.live
                    .inspect(|live| live.finish(&played.record.fixture));
                listener(Event::Finished(played))
            }
            Update::Retrying(Task::Build(_), _) => Ok(()),
            Update::Retrying(Task::Play(Fixture { id, names, .. }), trouble) => {
                let warning = format!(
                    "game {id} ({} v {}) will be played again, because {trouble}",
                    names.first, names.second
                );
                listener(Event::Warning(printable(&warning).into_owned()))
            }
            Update::Tick => {
                self.live.inspect(|live| live.publish());
                let work_left = self.queue.lock().work_left();
                listener(Event::Tick {
                    time_left: work_left.map(|work| work / self.pool.jobs() as u32),
                })
            }
        }
    }
}
