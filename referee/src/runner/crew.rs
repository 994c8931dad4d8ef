//! One thread for each core, each taking tasks until none is left, and doing again any that a trouble spoils.

use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use referee_tournaments::digest::Digest;
use referee_tournaments::record::{Tier, Venue};

use super::Interrupts;
use crate::confine::{Cells, Confinement};
use crate::failure::{Doing, Failure};
use crate::machine::{self, Core};
use crate::prepare::Programs;
use crate::trouble::{MOST_TRIES, Trouble};

/// The wait before the second try. It doubles for each one after.
const FIRST_RESPITE: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(100);
/// The monotonic clock stands still while the machine is suspended. A gap this wide from the calendar shows that it was.
const SUSPENSION: Duration = Duration::from_secs(1);

pub(crate) struct Crew {
    confinement: Confinement,
    cores: Vec<Core>,
    /// Where engines are not pinned, cores that no job has can get the next games ready, and clear up after the last.
    spare_hands: usize,
    interrupts: Interrupts,
}

pub(crate) enum Update<Task, Outcome> {
    Done(Task, Outcome),
    /// The task will be tried again.
    Spoilt(Task, Trouble),
    Tick,
}

impl Crew {
    /// Takes over this process's signals, so a command makes one crew.
    pub(crate) fn new(confinement: Confinement, jobs: usize) -> Result<Crew, Failure> {
        let idle_cores = machine::usable_cores().saturating_sub(jobs);
        let spare_hands = if confinement.tier == Tier::Off { idle_cores.min(jobs) } else { 0 };
        machine::secure_descriptors(jobs + spare_hands)?;
        Ok(Crew { confinement, spare_hands, cores: machine::claim_cores(jobs), interrupts: Interrupts::listen()? })
    }

    pub(crate) fn jobs(&self) -> usize {
        self.cores.len()
    }

    pub(crate) fn interrupts(&self) -> &Interrupts {
        &self.interrupts
    }

    pub(crate) fn venue(&self) -> Venue {
        machine::venue(self.confinement.tier)
    }

    /// Does each of `tasks`, and shows each update to `listener` on this thread.
    pub(crate) fn work_through<Task: Send + Clone, Outcome: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task, IntoIter: Send>,
        work: impl AsyncFn(&Task, &mut Cells) -> Result<Outcome, Trouble> + Sync,
        listener: impl FnMut(Update<Task, Outcome>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let waiting = Mutex::new(tasks.into_iter());
        self.work(0, || waiting.lock().next(), work, listener)
    }

    /// Builds those of these programs that are not ready, and gives their warnings.
    pub(crate) fn build(&self, programs: &Programs, versions: impl IntoIterator<Item = Digest>) -> Result<(), Failure> {
        let unbuilt = programs.unbuilt_among(versions);
        self.work_through(&unbuilt, async |&&version, cells| programs.get(version, cells).await.map(drop), |_| Ok(()))?;
        let warnings = unbuilt.into_iter().flat_map(|version| programs.warnings(version));
        warnings.for_each(|warning| tracing::warn!("{warning}"));
        Ok(())
    }

    pub(super) fn spare_hands(&self) -> usize {
        self.spare_hands
    }

    /// Does every task that `next` gives, on a thread for each job and `spare_hands` more.
    pub(super) fn work<Task: Send + Clone, Outcome: Send>(
        &self,
        spare_hands: usize,
        next: impl Fn() -> Option<Task> + Sync,
        work: impl AsyncFn(&Task, &mut Cells) -> Result<Outcome, Trouble> + Sync,
        listener: impl FnMut(Update<Task, Outcome>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        // Bounded, so that a slow disk holds up new games rather than filling memory with old ones.
        let (sender, updates) = mpsc::sync_channel(64);
        std::thread::scope(|scope| {
            let cores = self.cores.iter().map(|core| (self.confinement.tier != Tier::Off).then_some(core));
            let hands = cores.chain(std::iter::repeat_n(None, spare_hands)).map(|core| {
                let (hand, next, work) = (Hand { crew: self, sender: sender.clone() }, &next, &work);
                let shift = move || hand.shift(core, next, work).inspect_err(|_| self.interrupts.wind_down());
                std::thread::Builder::new()
                    .spawn_scoped(scope, shift)
                    .doing("start a thread")
                    .inspect_err(|_| self.interrupts.stop())
            });
            let hands: Vec<_> = hands.collect();
            drop(sender);
            let heard = self.listen(&updates, listener);
            let ends =
                hands.into_iter().map(|hand| hand?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            // An interrupt matters least: the others say why the run had to be stopped.
            let failures = heard.err().into_iter().chain(ends.filter_map(Result::err));
            failures.min_by_key(|failure| matches!(failure, Failure::Interrupted(_))).map_or(Ok(()), Err)
        })
    }

    /// Even after the listener has failed, it is shown every finished task, since it may yet be able to keep them.
    fn listen<Task, Outcome>(
        &self,
        updates: &mpsc::Receiver<Update<Task, Outcome>>,
        mut listener: impl FnMut(Update<Task, Outcome>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (mut next_tick, mut heard) = (Instant::now() + TICK, Ok(()));
        loop {
            let update = match next_tick.checked_duration_since(Instant::now()).map(|wait| updates.recv_timeout(wait)) {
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

/// One of the crew's threads.
struct Hand<'a, Task, Outcome> {
    crew: &'a Crew,
    sender: SyncSender<Update<Task, Outcome>>,
}

impl<Task: Clone, Outcome> Hand<'_, Task, Outcome> {
    fn shift(
        self,
        core: Option<&Core>,
        next: impl Fn() -> Option<Task>,
        work: &impl AsyncFn(&Task, &mut Cells) -> Result<Outcome, Trouble>,
    ) -> Result<(), Failure> {
        if let Some(core) = core {
            core.pin_this_thread().doing("keep a game on its core")?;
        }
        // Those that came before this run are no concern of its games.
        machine::has_killed_for_memory();
        machine::async_runtime()?.block_on(async {
            let mut cells = Cells::new(self.crew.confinement.clone());
            while let Some(task) = next() {
                let outcome = self.see_through(&task, async || work(&task, &mut cells).await).await?;
                let _ = self.sender.send(Update::Done(task, outcome));
            }
            Ok(())
        })
    }

    async fn see_through(
        &self,
        task: &Task,
        mut attempt: impl AsyncFnMut() -> Result<Outcome, Trouble>,
    ) -> Result<Outcome, Failure> {
        let interrupts = &self.crew.interrupts;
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
                Some(Ok(_)) | None => Trouble::Paused,
            };
            interrupts.check()?;
            if tries == MOST_TRIES {
                return Err(Failure::Machine(format!("stopped after {MOST_TRIES} tries, because {trouble}")));
            }
            let _ = self.sender.send(Update::Spoilt(task.clone(), trouble));
            if let Some(doublings) = tries.checked_sub(1) {
                interrupts.undisturbed(tokio::time::sleep(FIRST_RESPITE * (1 << doublings))).await;
            }
        }
    }
}

fn was_suspended_since((monotonic, calendar): (Instant, SystemTime)) -> bool {
    calendar.elapsed().is_ok_and(|by_the_calendar| by_the_calendar > monotonic.elapsed() + SUSPENSION)
}
