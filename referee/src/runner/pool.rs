//! One thread for each core, each pulling tasks until none is left.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::task::Poll;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::{Condvar, Mutex};
use referee_protocols::Tier;
use referee_sandbox::machine::{self, Core};
use referee_sandbox::{Confinement, SandboxPool};
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::Venue;

use super::Interrupts;
use super::backlog::{Attempt, Backlog, Failure, Next};
use crate::build::Programs;
use crate::error::{CliError, Context, RetryableError};

/// The pauses between a task's tries while a person waits for it.
const SHORT_PAUSES: &[Duration] = &[
    Duration::from_millis(250),
    Duration::from_millis(500),
    Duration::from_secs(1),
];
const TICK: Duration = Duration::from_millis(100);
/// Without optimisation, the futures of a check that builds and plays fill the default 2 MiB.
const WORKER_STACK: usize = 6 << 20;
/// A core is lent to the listener no more often than this.
const LENDING_PERIOD: Duration = Duration::from_secs(1);
/// The monotonic clock stops while the machine is suspended. A gap this wide from the calendar
/// shows that it was.
const MIN_SUSPENSION: Duration = Duration::from_secs(1);
/// Bounded, so that a slow disk holds up new games rather than filling memory with old ones.
const MAX_UNHANDLED_UPDATES: usize = 64;

pub(crate) struct WorkerPool {
    confinement: Confinement,
    cores: Vec<Core>,
    /// Where engines are not pinned, cores that no job has can get the next games ready, and clean
    /// up after the last.
    spare_workers: usize,
    interrupts: Interrupts,
}

pub(crate) enum Update<Task, Outcome> {
    Done(Task, Outcome),
    /// The task will be tried again.
    Retrying(Task, RetryableError),
    Tick,
    /// A worker has lent its core between two tasks, and waits until this has been handled.
    FreeCore,
}

/// From a worker to the listener.
enum Message<'a, Task, Outcome> {
    Update(Update<Task, Outcome>),
    /// The worker waits until the sender is dropped.
    Lend(Option<&'a Core>, mpsc::Sender<()>),
}

/// How [`WorkerPool::run`] works.
#[derive(Clone, Copy)]
pub(super) struct Policy {
    pub(super) uses_spare_workers: bool,
    /// The pause before each try after a task's first.
    pub(super) pauses: &'static [Duration],
}

impl WorkerPool {
    pub(crate) fn new(
        confinement: Confinement,
        jobs: usize,
        interrupts: &Interrupts,
    ) -> WorkerPool {
        let idle_cores = machine::usable_cores().saturating_sub(jobs);
        let spare_workers = if confinement.tier == Tier::Off {
            idle_cores.min(jobs)
        } else {
            0
        };
        WorkerPool {
            confinement,
            spare_workers,
            cores: machine::claim_cores(jobs),
            interrupts: interrupts.clone(),
        }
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
        let waiting = Mutex::new(tasks.into_iter().fuse());
        let next = || Poll::Ready(waiting.lock().next());
        let policy = Policy {
            uses_spare_workers: false,
            pauses: SHORT_PAUSES,
        };
        let failures = self.run(policy, next, work, listener)?;
        failures.first().map_or(Ok(()), |Failure { error, .. }| {
            let tries = SHORT_PAUSES.len() + 1;
            Err(CliError::Machine(format!(
                "stopped after {tries} tries, because {error}"
            )))
        })
    }

    /// Does every task that `next` gives, until it gives `Ready(None)`. What goes wrong in a task
    /// is part of its outcome, so whether to try again is the caller's choice.
    pub(crate) fn serve<Task: Send + Clone, Outcome: Send>(
        &self,
        next: impl Fn() -> Poll<Option<Task>> + Sync,
        work: impl AsyncFn(&Task, &mut SandboxPool) -> Outcome + Sync,
        mut listener: impl FnMut(Update<Task, Outcome>),
    ) -> Result<(), CliError> {
        let policy = Policy {
            uses_spare_workers: false,
            pauses: &[],
        };
        let listener = |update| {
            listener(update);
            Ok(())
        };
        let work = async |task: &Task, sandboxes: &mut SandboxPool| Ok(work(task, sandboxes).await);
        self.run(policy, next, work, listener).map(drop)
    }

    /// Builds those of these programs that are not ready, and gives their warnings.
    pub(crate) fn build(
        &self,
        programs: &Programs,
        versions: impl IntoIterator<Item = Digest>,
    ) -> Result<(), CliError> {
        let unbuilt = programs.unbuilt_among(versions);
        let built = self.work_through(
            &unbuilt,
            async |&&version, sandboxes| programs.get(version, sandboxes).await.map(drop),
            |_| Ok(()),
        );
        let warnings = unbuilt
            .into_iter()
            .flat_map(|version| programs.warnings(version));
        warnings.for_each(|warning| tracing::warn!("{warning}"));
        built
    }

    /// Does every task that `next` gives, and returns those that failed on every try.
    ///
    /// `listener` may make more tasks available. The work ends when `next` gives `Ready(None)` and
    /// `listener` has seen every result.
    pub(super) fn run<Task: Send + Clone, Outcome: Send>(
        &self,
        policy: Policy,
        next: impl Fn() -> Poll<Option<Task>> + Sync,
        work: impl AsyncFn(&Task, &mut SandboxPool) -> Result<Outcome, RetryableError> + Sync,
        listener: impl FnMut(Update<Task, Outcome>) -> Result<(), CliError>,
    ) -> Result<Vec<Failure<Task>>, CliError> {
        let shared = Shared {
            pool: self,
            next: &next,
            backlog: Mutex::new(Backlog::new(policy.pauses)),
            changed: Condvar::new(),
            last_lent: Mutex::new(Instant::now()),
        };
        let is_pinned = self.confinement.tier != Tier::Off;
        let spare_workers = self.spare_workers * usize::from(policy.uses_spare_workers);
        let cores = (self.cores.iter().map(|core| is_pinned.then_some(core)))
            .chain(std::iter::repeat_n(None, spare_workers));
        std::thread::scope(|scope| {
            let (sender, updates) = mpsc::sync_channel(MAX_UNHANDLED_UPDATES);
            let spawn = |core| {
                let (shared, work, sender) = (&shared, &work, sender.clone());
                let worker = Worker { shared, sender };
                let run =
                    move || (worker.run(core, work)).inspect_err(|_| self.interrupts.wind_down());
                std::thread::Builder::new()
                    .stack_size(WORKER_STACK)
                    .spawn_scoped(scope, run)
                    .context("start a thread")
                    .inspect_err(|_| self.interrupts.stop())
            };
            let workers: Vec<_> = cores.map(spawn).collect();
            drop(sender);
            let listened = shared.listen(updates, listener);
            let ends = workers.into_iter().map(|worker| {
                (worker?.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            // An interrupt matters least: any other error says why the run had to be stopped.
            let errors = listened
                .err()
                .into_iter()
                .chain(ends.filter_map(Result::err));
            errors
                .min_by_key(|error| matches!(error, CliError::Interrupted(_)))
                .map_or(Ok(()), Err)
        })?;
        Ok(shared.backlog.into_inner().into_failures())
    }
}

/// What the workers and the listener share during one [`WorkerPool::run`].
struct Shared<'a, Task> {
    pool: &'a WorkerPool,
    next: &'a (dyn Fn() -> Poll<Option<Task>> + Sync),
    backlog: Mutex<Backlog<Task>>,
    /// Wakes idle workers when a result has been handled. They also look again at every tick.
    changed: Condvar,
    last_lent: Mutex<Instant>,
}

impl<Task> Shared<'_, Task> {
    /// Waits for a task, or until there will be no more.
    fn take(&self) -> Result<Option<Attempt<Task>>, CliError> {
        let interrupts = &self.pool.interrupts;
        let mut backlog = self.backlog.lock();
        loop {
            match backlog.next((self.next)(), Instant::now()) {
                Next::Start(attempt) => return Ok(Some(attempt)),
                Next::Finish => return Ok(None),
                // If those results are the last, a run that is winding down ends complete.
                Next::AwaitResults if !interrupts.is_stopping() => {}
                Next::AwaitResults | Next::Wait => interrupts.check()?,
            }
            self.changed.wait_for(&mut backlog, TICK);
        }
    }

    fn release(&self) {
        self.backlog.lock().release();
        self.changed.notify_all();
    }

    /// Even after the listener has failed, it is shown every finished task, since it may yet be
    /// able to keep them.
    fn listen<Outcome>(
        &self,
        updates: Receiver<Message<'_, Task, Outcome>>,
        mut listener: impl FnMut(Update<Task, Outcome>) -> Result<(), CliError>,
    ) -> Result<(), CliError> {
        let interrupts = &self.pool.interrupts;
        let _guard = StopOnPanic(interrupts);
        let (mut next_tick, mut result) = (Instant::now() + TICK, Ok(()));
        loop {
            let wait = next_tick.checked_duration_since(Instant::now());
            let update = match wait.map(|wait| updates.recv_timeout(wait)) {
                Some(Ok(Message::Update(update))) => update,
                Some(Ok(Message::Lend(core, _until_dropped))) => {
                    let _pinned = core.map(Core::pin_this_thread_for_now);
                    result =
                        result.and(listener(Update::FreeCore).inspect_err(|_| interrupts.stop()));
                    continue;
                }
                Some(Err(RecvTimeoutError::Disconnected)) => return result,
                Some(Err(RecvTimeoutError::Timeout)) | None => {
                    next_tick = Instant::now() + TICK;
                    Update::Tick
                }
            };
            let is_result = matches!(update, Update::Done(..));
            result = result.and(listener(update).inspect_err(|_| interrupts.stop()));
            if is_result {
                self.release();
            }
        }
    }
}

/// One of the pool's threads.
struct Worker<'a, Task, Outcome> {
    shared: &'a Shared<'a, Task>,
    sender: SyncSender<Message<'a, Task, Outcome>>,
}

impl<'a, Task: Clone, Outcome> Worker<'a, Task, Outcome> {
    fn run(
        self,
        core: Option<&'a Core>,
        work: &impl AsyncFn(&Task, &mut SandboxPool) -> Result<Outcome, RetryableError>,
    ) -> Result<(), CliError> {
        let Shared { pool, backlog, .. } = self.shared;
        let _guard = StopOnPanic(&pool.interrupts);
        if let Some(core) = core {
            core.pin_this_thread().context("keep a game on its core")?;
        }
        // Forget the out-of-memory kills from before this run.
        machine::has_killed_for_memory();
        machine::async_runtime()?.block_on(async {
            let mut sandboxes = SandboxPool::new(pool.confinement.clone());
            while let Some(attempt) = self.shared.take()? {
                let task = attempt.task.clone();
                let tried = self.try_once(&task, async || work(&task, &mut sandboxes).await);
                match tried.await.inspect_err(|_| self.shared.release())? {
                    Ok(outcome) => {
                        self.send(Update::Done(task, outcome));
                        self.lend_if_due(core);
                    }
                    Err(error) => {
                        let retried = backlog.lock().fail(attempt, error, Instant::now());
                        if let Some(error) = retried {
                            self.send(Update::Retrying(task, error));
                        }
                    }
                }
            }
            Ok(())
        })
    }

    /// A pause is the instructor's own doing, so the task starts again at once, any number of
    /// times.
    async fn try_once(
        &self,
        task: &Task,
        mut work: impl AsyncFnMut() -> Result<Outcome, RetryableError>,
    ) -> Result<Result<Outcome, RetryableError>, CliError> {
        let interrupts = &self.shared.pool.interrupts;
        interrupts.check()?;
        loop {
            let started = (Instant::now(), SystemTime::now());
            match interrupts.undisturbed(work()).await {
                Some(Ok(outcome)) if !was_suspended_since(started) => return Ok(Ok(outcome)),
                Some(Err(RetryableError::BrokenGame(error))) => {
                    interrupts.check()?;
                    return Err(CliError::from(error)
                        .and("The game file is at fault, so no engine has lost by this."));
                }
                Some(Err(error)) => return interrupts.check().map(|()| Err(error)),
                Some(Ok(_)) | None => interrupts.check()?,
            }
            self.send(Update::Retrying(task.clone(), RetryableError::Paused));
        }
    }

    fn send(&self, update: Update<Task, Outcome>) {
        // The receiver is gone only if the listener has panicked.
        let _ = self.sender.send(Message::Update(update));
    }

    fn lend_if_due(&self, core: Option<&'a Core>) {
        let last_lent = self.shared.last_lent.try_lock();
        if let Some(mut last_lent) = last_lent.filter(|at| at.elapsed() > LENDING_PERIOD) {
            let (sender, returned) = mpsc::channel();
            let _ = self.sender.send(Message::Lend(core, sender));
            let _ = returned.recv();
            *last_lent = Instant::now();
        }
    }
}

/// Without it, the other threads would wait for ever for one that has panicked.
struct StopOnPanic<'a>(&'a Interrupts);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}

fn was_suspended_since((monotonic, calendar): (Instant, SystemTime)) -> bool {
    calendar
        .elapsed()
        .is_ok_and(|by_the_calendar| by_the_calendar > monotonic.elapsed() + MIN_SUSPENSION)
}
