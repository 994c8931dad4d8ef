//! One thread for each core, each taking tasks until none is left, and doing again any that a trouble spoils.

use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use referee_protocols::Tier;
use referee_sandbox::machine::{self, Core};
use referee_sandbox::{Confinement, SandboxPool};
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::Venue;

use super::Interrupts;
use crate::build::Programs;
use crate::error::{CliError, Context, MAX_TRIES, RetryableError};

/// The wait before the second try. It doubles for each one after.
const FIRST_RESPITE: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(100);
/// The monotonic clock stands still while the machine is suspended. A gap this wide from the calendar shows that it was.
const SUSPENSION: Duration = Duration::from_secs(1);

pub(crate) struct WorkerPool {
    confinement: Confinement,
    cores: Vec<Core>,
    /// Where engines are not pinned, cores that no job has can get the next games ready, and clear up after the last.
    spare_workers: usize,
    interrupts: Interrupts,
}

pub(crate) enum Update<Task, Outcome> {
    Done(Task, Outcome),
    /// The task will be tried again.
    Retrying(Task, RetryableError),
    Tick,
}

impl WorkerPool {
    /// Takes over this process's signals, so a command makes one pool.
    pub(crate) fn new(confinement: Confinement, jobs: usize) -> Result<WorkerPool, CliError> {
        let idle_cores = machine::usable_cores().saturating_sub(jobs);
        let spare_workers = if confinement.tier == Tier::Off {
            idle_cores.min(jobs)
        } else {
            0
        };
        machine::secure_descriptors(jobs + spare_workers)?;
        Ok(WorkerPool {
            confinement,
            spare_workers,
            cores: machine::claim_cores(jobs),
            interrupts: Interrupts::listen()?,
        })
    }

    pub(crate) fn jobs(&self) -> usize {
        self.cores.len()
    }

    pub(crate) fn interrupts(&self) -> &Interrupts {
        &self.interrupts
    }

    pub(crate) fn venue(&self) -> Venue {
        crate::driver::venue(self.confinement.tier)
    }

    /// Does each of `tasks`, and shows each update to `listener` on this thread.
    pub(crate) fn work_through<Task: Send + Clone, Outcome: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task, IntoIter: Send>,
        work: impl AsyncFn(&Task, &mut SandboxPool) -> Result<Outcome, RetryableError> + Sync,
        listener: impl FnMut(Update<Task, Outcome>) -> Result<(), CliError>,
    ) -> Result<(), CliError> {
        let waiting = Mutex::new(tasks.into_iter());
        self.work(0, || waiting.lock().next(), work, listener)
    }

    /// Builds those of these programs that are not ready, and gives their warnings.
    pub(crate) fn build(
        &self,
        programs: &Programs,
        versions: impl IntoIterator<Item = Digest>,
    ) -> Result<(), CliError> {
        let unbuilt = programs.unbuilt_among(versions);
        self.work_through(
            &unbuilt,
            async |&&version, sandboxes| programs.get(version, sandboxes).await.map(drop),
            |_| Ok(()),
        )?;
        let warnings = unbuilt
            .into_iter()
            .flat_map(|version| programs.warnings(version));
        warnings.for_each(|warning| tracing::warn!("{warning}"));
        Ok(())
    }

    pub(super) fn spare_workers(&self) -> usize {
        self.spare_workers
    }

    /// Does every task that `next` gives, on a thread for each job and `spare_workers` more.
    pub(super) fn work<Task: Send + Clone, Outcome: Send>(
        &self,
        spare_workers: usize,
        next: impl Fn() -> Option<Task> + Sync,
        work: impl AsyncFn(&Task, &mut SandboxPool) -> Result<Outcome, RetryableError> + Sync,
        listener: impl FnMut(Update<Task, Outcome>) -> Result<(), CliError>,
    ) -> Result<(), CliError> {
        // Bounded, so that a slow disk holds up new games rather than filling memory with old ones.
        let (sender, updates) = mpsc::sync_channel(64);
        std::thread::scope(|scope| {
            let cores = self
                .cores
                .iter()
                .map(|core| (self.confinement.tier != Tier::Off).then_some(core));
            let workers = cores
                .chain(std::iter::repeat_n(None, spare_workers))
                .map(|core| {
                    let (worker, next, work) = (
                        Worker {
                            pool: self,
                            sender: sender.clone(),
                        },
                        &next,
                        &work,
                    );
                    let run = move || {
                        worker
                            .run(core, next, work)
                            .inspect_err(|_| self.interrupts.wind_down())
                    };
                    std::thread::Builder::new()
                        .spawn_scoped(scope, run)
                        .context("start a thread")
                        .inspect_err(|_| self.interrupts.stop())
                });
            let workers: Vec<_> = workers.collect();
            drop(sender);
            let heard = self.listen(&updates, listener);
            let ends = workers.into_iter().map(|worker| {
                worker?
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            // An interrupt matters least: the others say why the run had to be stopped.
            let failures = heard.err().into_iter().chain(ends.filter_map(Result::err));
            failures
                .min_by_key(|failure| matches!(failure, CliError::Interrupted(_)))
                .map_or(Ok(()), Err)
        })
    }

    /// Even after the listener has failed, it is shown every finished task, since it may yet be able to keep them.
    fn listen<Task, Outcome>(
        &self,
        updates: &mpsc::Receiver<Update<Task, Outcome>>,
        mut listener: impl FnMut(Update<Task, Outcome>) -> Result<(), CliError>,
    ) -> Result<(), CliError> {
        let (mut next_tick, mut heard) = (Instant::now() + TICK, Ok(()));
        loop {
            let update = match next_tick
                .checked_duration_since(Instant::now())
                .map(|wait| updates.recv_timeout(wait))
            {
                Some(Ok(update)) => update,
                Some(Err(RecvTimeoutError::Disconnected)) => return heard,
                Some(Err(RecvTimeoutError::Timeout)) | None => {
                    next_tick = Instant::now() + TICK;
                    Update::Tick
                }
            };
            heard = heard.and(listener(update).inspect_err(|_| self.interrupts.stop()));
        }
    }
}

/// One of the pool's threads.
struct Worker<'a, Task, Outcome> {
    pool: &'a WorkerPool,
    sender: SyncSender<Update<Task, Outcome>>,
}

impl<Task: Clone, Outcome> Worker<'_, Task, Outcome> {
    fn run(
        self,
        core: Option<&Core>,
        next: impl Fn() -> Option<Task>,
        work: &impl AsyncFn(&Task, &mut SandboxPool) -> Result<Outcome, RetryableError>,
    ) -> Result<(), CliError> {
        if let Some(core) = core {
            core.pin_this_thread().context("keep a game on its core")?;
        }
        // Those that came before this run are no concern of its games.
        machine::has_killed_for_memory();
        machine::async_runtime()?.block_on(async {
            let mut sandboxes = SandboxPool::new(self.pool.confinement.clone());
            while let Some(task) = next() {
                let outcome = self
                    .see_through(&task, async || work(&task, &mut sandboxes).await)
                    .await?;
                let _ = self.sender.send(Update::Done(task, outcome));
            }
            Ok(())
        })
    }

    async fn see_through(
        &self,
        task: &Task,
        mut attempt: impl AsyncFnMut() -> Result<Outcome, RetryableError>,
    ) -> Result<Outcome, CliError> {
        let interrupts = &self.pool.interrupts;
        let mut tries = 0;
        loop {
            interrupts.check()?;
            let started = (Instant::now(), SystemTime::now());
            let trouble = match interrupts.undisturbed(attempt()).await {
                Some(Ok(outcome)) if !was_suspended_since(started) => return Ok(outcome),
                Some(Err(trouble)) => {
                    tries += 1;
                    trouble
                }
                // A pause is the instructor's own doing, and may come any number of times.
                Some(Ok(_)) | None => RetryableError::Paused,
            };
            interrupts.check()?;
            if tries == MAX_TRIES {
                return Err(CliError::Machine(format!(
                    "stopped after {MAX_TRIES} tries, because {trouble}"
                )));
            }
            let _ = self.sender.send(Update::Retrying(task.clone(), trouble));
            if let Some(doublings) = tries.checked_sub(1) {
                interrupts
                    .undisturbed(tokio::time::sleep(FIRST_RESPITE * (1 << doublings)))
                    .await;
            }
        }
    }
}

fn was_suspended_since((monotonic, calendar): (Instant, SystemTime)) -> bool {
    calendar
        .elapsed()
        .is_ok_and(|by_the_calendar| by_the_calendar > monotonic.elapsed() + SUSPENSION)
}
