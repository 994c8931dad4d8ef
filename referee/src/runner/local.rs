//! The runner that plays on this machine's cores.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use referee_protocols::{BySide, Side};
use referee_sandbox::SandboxPool;
use referee_text::escape::printable;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Fixture, Venue};
use referee_tournaments::roster::Settings;
use referee_tournaments::schedule::Queue;
use tokio::sync::Semaphore;
use tracing::Instrument;

use super::backlog::Failure;
use super::live::Live;
use super::pool::Policy;
use super::unplayed::{Unplayed, describe};
use super::{Event, GameSource, Runner, Setup, Update, WorkerPool};
use crate::build::Programs;
use crate::driver::{Game, Played};
use crate::error::{CliError, RetryableError};

/// The pauses add up to more than half a minute, to outlast another user's burst of memory,
/// processes or disk.
const POLICY: Policy = Policy {
    uses_spare_workers: true,
    pauses: &[
        Duration::from_secs(1),
        Duration::from_secs(3),
        Duration::from_secs(9),
        Duration::from_secs(27),
    ],
};
/// A full disk can hit thousands of games.
const MAX_RETRY_WARNINGS: usize = 20;

pub(super) struct LocalRunner<'a> {
    pub(super) pool: &'a WorkerPool,
    pub(super) live: Option<Live>,
}

impl Runner for LocalRunner<'_> {
    fn play(&mut self, setup: Setup<'_>, source: &mut dyn GameSource) -> Result<(), CliError> {
        let pool = self.pool;
        let games = Games {
            pool,
            live: self.live.as_ref(),
            settings: setup.settings,
            programs: setup.programs,
            venue: pool.venue(),
            unbuilt: Mutex::default(),
            queue: Mutex::new(Queue::new(setup.pace)),
            is_source_open: AtomicBool::new(false),
            job_slots: Semaphore::new(pool.jobs()),
        };
        let mut dispatcher = Dispatcher {
            games: &games,
            source,
            versions_seen: HashSet::new(),
            retry_warnings: 0,
        };
        dispatcher.refill()?;
        let failures = pool.run(
            POLICY,
            || games.next_task(),
            async |task, sandboxes| games.work_on(task, sandboxes).await,
            |update| dispatcher.handle(update),
        )?;
        games.unplayed(failures).check()
    }
}

/// Plays one game outside any tournament.
pub(super) fn play_one(
    pool: &WorkerPool,
    setup: Setup<'_>,
    fixture: Fixture,
) -> Result<Played, CliError> {
    let mut source = OneGame {
        fixture: Some(fixture),
        played: None,
    };
    LocalRunner { pool, live: None }.play(setup, &mut source)?;
    source.played.ok_or_else(CliError::interrupted)
}

struct OneGame {
    fixture: Option<Fixture>,
    played: Option<Played>,
}

impl GameSource for OneGame {
    fn next_games(&mut self) -> Result<Vec<Fixture>, CliError> {
        Ok(self.fixture.take().into_iter().collect())
    }

    fn handle(&mut self, event: Event) -> Result<(), CliError> {
        match event {
            Event::Finished(played) => self.played = Some(*played),
            Event::Note(note) => tracing::info!("{note}"),
            Event::Warning(warning) => tracing::warn!("{warning}"),
            Event::Tick { .. } | Event::FreeCore => {}
        }
        Ok(())
    }
}

#[derive(Clone)]
enum Task {
    Build(Digest),
    Play(Arc<Fixture>),
}

enum Outcome {
    Built(Digest),
    /// With the time for which it held its job slot.
    Played(Box<Played>, Duration),
}

/// What the workers share. They pull from its queue, so a game never waits for the source's thread.
struct Games<'a> {
    pool: &'a WorkerPool,
    live: Option<&'a Live>,
    settings: &'a Settings,
    programs: &'a Programs<'a>,
    venue: Venue,
    /// The builds that nobody has started.
    unbuilt: Mutex<BTreeSet<Digest>>,
    queue: Mutex<Queue>,
    is_source_open: AtomicBool,
    /// One for each job. A spare worker waits for one with its game ready.
    job_slots: Semaphore,
}

impl Games<'_> {
    /// Builds come first, so that their warnings do. The games then start without waiting for the
    /// slowest of them.
    fn next_task(&self) -> Poll<Option<Task>> {
        let build = self.unbuilt.lock().pop_first().map(Task::Build);
        let game = || self.queue.lock().next(|fixture| self.is_built(fixture));
        match build.or_else(|| game().map(Task::Play)) {
            None if self.is_source_open.load(Ordering::Relaxed) => Poll::Pending,
            task => Poll::Ready(task),
        }
    }

    fn is_built(&self, fixture: &Fixture) -> bool {
        let is_ready = |side| self.programs.if_ready(fixture.versions[side]).is_some();
        Side::BOTH.into_iter().all(is_ready)
    }

    async fn work_on(
        &self,
        task: &Task,
        sandboxes: &mut SandboxPool,
    ) -> Result<Outcome, RetryableError> {
        match task {
            &Task::Build(version) => {
                self.programs.get(version, sandboxes).await?;
                Ok(Outcome::Built(version))
            }
            Task::Play(fixture) => {
                let span = tracing::debug_span!("game", "{}", describe(fixture));
                let played = self.play(fixture, sandboxes).instrument(span).await;
                played.inspect_err(|_| _ = self.live.inspect(|live| live.finish(fixture)))
            }
        }
    }

    async fn play(
        &self,
        fixture: &Fixture,
        sandboxes: &mut SandboxPool,
    ) -> Result<Outcome, RetryableError> {
        let BySide { first, second } = fixture.versions;
        let programs = BySide::new(
            self.programs.get(first, sandboxes).await?,
            self.programs.get(second, sandboxes).await?,
        );
        let mut game = Game::seat(fixture, self.settings, programs, &self.venue, sandboxes).await?;

        let slot = self.job_slots.acquire().await;
        if self.pool.interrupts().is_winding_down() {
            return Err(RetryableError::Paused);
        }
        tracing::debug!("starting");
        let started = Instant::now();
        self.live.inspect(|live| live.start(fixture));
        let verdict = game
            .play(|exchange| _ = self.live.inspect(|live| live.add(fixture, exchange)))
            .await?;
        let elapsed = started.elapsed();
        drop(slot);
        tracing::debug!(
            "{} ({}) after {elapsed:.1?}",
            verdict.result,
            verdict.reason
        );

        let played = game.clear_up(verdict, sandboxes).await;
        Ok(Outcome::Played(Box::new(played), elapsed))
    }

    /// The games that failed, and those still waiting for a build that failed.
    fn unplayed(&self, failures: Vec<Failure<Task>>) -> Unplayed {
        let (mut unplayed, mut build_errors) = (Unplayed::default(), HashMap::new());
        for Failure { task, error } in failures {
            match task {
                Task::Build(version) => _ = build_errors.insert(version, error),
                Task::Play(fixture) => unplayed.add(&fixture, error.to_string()),
            }
        }
        for fixture in self.queue.lock().waiting() {
            let cause = Side::BOTH.into_iter().find_map(|side| {
                let error = build_errors.get(&fixture.versions[side])?;
                Some(format!(
                    "{} could not be built: {error}",
                    fixture.names[side]
                ))
            });
            unplayed.add(fixture, cause.unwrap_or_default());
        }
        unplayed
    }
}

/// Passes games from the source to the queue, and results back, on the source's thread.
struct Dispatcher<'a> {
    games: &'a Games<'a>,
    source: &'a mut dyn GameSource,
    /// Each is queued for building at most once.
    versions_seen: HashSet<Digest>,
    retry_warnings: usize,
}

impl Dispatcher<'_> {
    fn handle(&mut self, update: Update<Task, Outcome>) -> Result<(), CliError> {
        let Games {
            pool,
            live,
            programs,
            queue,
            ..
        } = self.games;
        match update {
            Update::Done(_, Outcome::Built(version)) => {
                for note in programs.notes(version) {
                    self.source.handle(Event::Note(note))?;
                }
                for warning in programs.warnings(version) {
                    self.source.handle(Event::Warning(warning))?;
                }
            }
            Update::Done(_, Outcome::Played(played, elapsed)) => {
                queue.lock().note(&played.record, elapsed);
                live.inspect(|live| live.finish(&played.record.fixture));
                self.source.handle(Event::Finished(played))?;
            }
            Update::Retrying(task, error) => self.warn_of_retry(&task, &error)?,
            Update::FreeCore => self.source.handle(Event::FreeCore)?,
            Update::Tick => {
                live.inspect(|live| live.publish());
                let work_left = queue.lock().work_left();
                let time_left = work_left.map(|work| work / pool.jobs() as u32);
                self.source.handle(Event::Tick { time_left })?;
            }
        }
        self.refill()
    }

    /// Asks the source for more, if no game could start now.
    fn refill(&mut self) -> Result<(), CliError> {
        let games = self.games;
        if games.queue.lock().has_any(|game| games.is_built(game)) {
            return Ok(());
        }
        let fixtures = self.source.next_games()?;
        let versions = (fixtures.iter())
            .flat_map(|fixture| Side::BOTH.map(|side| fixture.versions[side]))
            .filter(|&version| self.versions_seen.insert(version));
        let unbuilt = games.programs.unbuilt_among(versions);
        games.unbuilt.lock().extend(unbuilt);
        games.queue.lock().add(fixtures);
        let is_open = self.source.is_open();
        games.is_source_open.store(is_open, Ordering::Relaxed);
        Ok(())
    }

    fn warn_of_retry(&mut self, task: &Task, error: &RetryableError) -> Result<(), CliError> {
        let is_pause = matches!(error, RetryableError::Paused);
        self.retry_warnings += usize::from(!is_pause);
        let warning = match task {
            _ if !is_pause && self.retry_warnings > MAX_RETRY_WARNINGS => return Ok(()),
            _ if !is_pause && self.retry_warnings == MAX_RETRY_WARNINGS => {
                format!("more games will be played again without a warning each, because {error}")
            }
            Task::Build(_) => format!("a program will be built again, because {error}"),
            Task::Play(game) => format!("{} will be played again, because {error}", describe(game)),
        };
        self.source
            .handle(Event::Warning(printable(&warning).into_owned()))
    }
}
