//! The runner on the login node: it keeps one array at a time submitted until every game has come
//! back.

use std::io;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};

use referee_protocols::Side;
use referee_text::units::rough_time;
use referee_text::words::count;
use referee_tournaments::journal::Fixture;

use super::array::{self, Array, JobSpec};
use super::collector::Collector;
use super::tasks::{self, Budget};
use super::watch::Watch;
use super::{Batch, Listener, client, inbox};
use crate::class::Class;
use crate::error::{CliError, Context};
use crate::runner::unplayed::Unplayed;
use crate::runner::{Event, GameSource, Interrupts, Runner, Setup, WorkerPool};

/// Within Slurm's default `MaxArraySize`.
const MAX_TASKS: usize = 1000;
/// This many arrays in a row that finish no game stop the run.
const MAX_FAILED_ARRAYS: u32 = 3;
/// Slurm counts a finished job for some minutes more, and an account's limit is shared with others.
const MAX_WAIT_FOR_ROOM: Duration = Duration::from_secs(60 * 60);
/// How often the inbox is read.
const TICK: Duration = Duration::from_millis(250);

pub(super) struct Submitter<'a> {
    class: &'a Class,
    results: PathBuf,
    pool: &'a WorkerPool,
    interrupts: &'a Interrupts,
    collector: Collector<'a>,
    budget: Budget,
    at_once: Option<NonZeroUsize>,
    /// In one array. It falls until the cluster accepts one.
    max_tasks: usize,
    asks_for_memory: bool,
    /// The arrays that may be running. The last is being followed, and any others are from earlier
    /// runs.
    watches: Vec<Watch>,
    /// When the batch began, for the time left.
    began: Instant,
}

impl<'a> Submitter<'a> {
    pub(super) fn new(
        class: &'a Class,
        results: &Path,
        pool: &'a WorkerPool,
        at_once: Option<NonZeroUsize>,
    ) -> Result<Submitter<'a>, CliError> {
        let roster = &class.roster;
        client::check(&roster.slurm)?;
        let budget = Budget::new(&roster.settings, roster.slurm.minutes);
        if let Some(needed) = budget.shortfall() {
            let needed = rough_time(needed);
            tracing::warn!(
                "a match can take {needed}, which is more than `time` in [slurm], so tasks may be cut short"
            );
        }
        let results = path::absolute(results).context("find the results folder")?;
        let mut watches = Vec::new();
        for array in Array::all_in(&results) {
            if array.spec.roster == *roster {
                tracing::info!(
                    "Going on with the Slurm job {} of an earlier run.",
                    array.name
                );
                watches.push(Watch::new(array));
            } else {
                tracing::info!(
                    "Cancelling the Slurm job {}, since the roster has changed.",
                    array.name
                );
                cancel(Watch::new(array))?;
            }
        }
        Ok(Submitter {
            class,
            collector: Collector::new(&results, pool),
            results,
            pool,
            interrupts: pool.interrupts(),
            budget,
            at_once,
            max_tasks: MAX_TASKS,
            asks_for_memory: client::nodes_state_their_memory(&roster.slurm),
            watches,
            began: Instant::now(),
        })
    }

    /// Builds the batch's programs. The games of any that cannot be built move to `unplayed`.
    fn build(&self, batch: &mut Batch<'_>, unplayed: &mut Unplayed) -> Result<(), CliError> {
        let programs = batch.setup.programs;
        let unbuilt = programs.unbuilt_among(batch.versions());
        let built = self.pool.build(programs, batch.versions());
        for note in unbuilt
            .into_iter()
            .flat_map(|version| programs.notes(version))
        {
            tracing::info!("{note}");
        }
        let Err(error) = built else {
            return Ok(());
        };
        if self.interrupts.is_winding_down() {
            return Err(error);
        }
        batch.fixtures.retain(|game| {
            let is_unbuilt = |&side: &Side| programs.if_ready(game.versions[side]).is_none();
            let unbuilt = Side::BOTH.into_iter().find(is_unbuilt);
            if let Some(side) = unbuilt {
                unplayed.add(
                    game,
                    format!("{} could not be built: {error}", game.names[side]),
                );
            }
            unbuilt.is_none()
        });
        Ok(())
    }

    fn play_batch(&mut self, batch: &Batch<'_>, listener: Listener<'_>) -> Result<(), CliError> {
        self.collector.expect(&batch.fixtures);
        self.began = Instant::now();
        let played = self.play_all(batch, listener);
        if played.is_err() {
            self.release_jobs();
            // What cannot be collected now stays in the inbox for the next run.
            let _ = self.collector.collect(batch, listener);
        }
        played
    }

    fn play_all(&mut self, batch: &Batch<'_>, listener: Listener<'_>) -> Result<(), CliError> {
        self.collector.collect(batch, listener)?;
        while !self.watches.is_empty() {
            self.follow(batch, listener)?;
        }
        let mut failed_arrays = 0;
        while let awaited @ 1.. = self.collector.games_awaited() {
            self.interrupts.check()?;
            // After an array that failed whole, one task is enough to show whether that was chance.
            self.submit(batch, if failed_arrays == 0 { usize::MAX } else { 1 })?;
            let last_error = self.follow(batch, listener)?;
            failed_arrays = if self.collector.games_awaited() < awaited {
                0
            } else {
                failed_arrays + 1
            };
            if failed_arrays == MAX_FAILED_ARRAYS {
                let why =
                    last_error.unwrap_or_else(|| "its tasks ended without a message".to_owned());
                let cause = format!("{failed_arrays} jobs in a row finished no game: {why}");
                let mut unplayed = Unplayed::default();
                (batch.fixtures.iter())
                    .filter(|fixture| self.collector.awaits(fixture))
                    .for_each(|fixture| unplayed.add(fixture, cause.clone()));
                return unplayed.check();
            }
        }
        Ok(())
    }

    /// Submits an array of the awaited games, or of as many as fit in one.
    fn submit(&mut self, batch: &Batch<'_>, max_tasks: usize) -> Result<(), CliError> {
        self.collector.forget_refusals();
        let awaited = batch
            .fixtures
            .iter()
            .filter(|fixture| self.collector.awaits(fixture));
        let all_tasks = self.budget.divide(awaited, &batch.setup.pace);
        let (started, mut pause) = (Instant::now(), Duration::ZERO);
        loop {
            let tasks = &all_tasks[..all_tasks.len().min(max_tasks).min(self.max_tasks)];
            let array = self
                .spec(batch, tasks)
                .and_then(Array::create)
                .context("write the job's description")?;
            let submitted = client::submit(
                &mut self
                    .sbatch(&array)
                    .context("find the referee's executable")?,
            );
            match submitted {
                Ok(id) => {
                    let games = count(tasks.iter().map(Vec::len).sum::<usize>(), "game");
                    tracing::info!(
                        "Submitted Slurm job {id}: {games} in {}.",
                        count(tasks.len(), "task")
                    );
                    self.watches.push(Watch::new(array));
                    return Ok(());
                }
                Err(error) if error.is_about_size() && tasks.len() > 1 => {
                    self.max_tasks = tasks.len() / 2;
                    array.remove();
                }
                Err(error) if error.is_queue_full() && started.elapsed() < MAX_WAIT_FOR_ROOM => {
                    array.remove();
                    if pause.is_zero() {
                        tracing::warn!("{error}; waiting for room in the queue");
                    }
                    pause = (pause * 2).clamp(Duration::from_secs(2), Duration::from_secs(60));
                    self.sleep(pause)?;
                    self.max_tasks = MAX_TASKS;
                }
                Err(error) => {
                    // If only the answer was lost, there is a job.
                    self.watches.push(Watch::new(array));
                    return self.interrupts.check().and(Err(error.into()));
                }
            }
        }
    }

    fn sleep(&self, time: Duration) -> Result<(), CliError> {
        let started = Instant::now();
        while started.elapsed() < time {
            self.interrupts.check()?;
            std::thread::sleep(TICK);
        }
        Ok(())
    }

    fn spec(&self, batch: &Batch<'_>, tasks: &[Vec<Fixture>]) -> io::Result<JobSpec> {
        Ok(JobSpec {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            results: self.results.clone(),
            clusters: client::chosen_clusters(),
            secrets: self
                .class
                .secrets
                .iter()
                .chain([&self.results])
                .map(path::absolute)
                .collect::<io::Result<_>>()?,
            roster: self.class.roster.clone(),
            programs: batch
                .setup
                .programs
                .all_ready()
                .map(|(version, program)| (version, program.clone()))
                .collect(),
            tasks: tasks.to_vec(),
        })
    }

    /// Paths are only ever whole arguments, so no shell reads them.
    fn sbatch(&self, array: &Array) -> io::Result<std::process::Command> {
        let (roster, tasks) = (&self.class.roster, &array.spec.tasks);
        let throttle = self
            .at_once
            .map_or(String::new(), |at_once| format!("%{at_once}"));
        let mut command = client::sbatch(&roster.slurm);
        command
            .arg(format!("--job-name={}", array.name))
            .arg(format!("--array=0-{}{throttle}", tasks.len() - 1))
            .arg(format!(
                "--time={}",
                self.budget
                    .minutes_for(tasks.iter().map(Vec::len).max().unwrap_or_default())
            ))
            .args(
                self.asks_for_memory
                    .then(|| format!("--mem={}M", tasks::mebibytes(&roster.settings.limits))),
            )
            .args([
                "--ntasks=1",
                "--cpus-per-task=1",
                "--hint=nomultithread",
                "--requeue",
            ])
            .args(["--output=/dev/null", "--error=/dev/null", "--chdir=/"])
            .args([
                &array.folder.join(array::SCRIPT),
                &std::env::current_exe()?,
                &array.folder,
            ]);
        Ok(command)
    }

    /// Collects games until the last array has no more to give, ends it, and says what last went
    /// wrong.
    fn follow(
        &mut self,
        batch: &Batch<'_>,
        listener: Listener<'_>,
    ) -> Result<Option<String>, CliError> {
        let Some(watch) = self.watches.last_mut() else {
            return Ok(None);
        };
        let mut is_winding_down = false;
        while !watch.is_exhausted(&self.collector) {
            std::thread::sleep(TICK);
            if self.interrupts.is_stopping() {
                self.interrupts.check()?;
            }
            if self.interrupts.is_winding_down() && !is_winding_down {
                client::wind_down(&watch.array.job())?;
                is_winding_down = true;
                watch.look_sooner();
            }
            // Slurm is asked first, so that whatever a task delivered before it ended is collected
            // below.
            watch.update(&mut self.collector, &mut |event| {
                if is_winding_down {
                    Ok(())
                } else {
                    listener(event)
                }
            })?;
            self.collector.collect(batch, listener)?;
            let (left, done) = (
                self.collector.games_awaited(),
                batch.fixtures.len() - self.collector.games_awaited(),
            );
            listener(Event::FreeCore)?;
            listener(Event::Tick {
                time_left: (self.began.elapsed() * left as u32).checked_div(done as u32),
            })?;
        }
        let last_error = self.collector.last_error.take().or(watch.last_error.take());
        let has_ended = watch.wait_for_end();
        match self.watches.pop() {
            Some(watch) if has_ended => watch.array.remove(),
            watch => watch.map_or(Ok(()), cancel)?,
        }
        Ok(last_error)
    }

    /// Ends the jobs, unless it was only the login or this machine that ended.
    fn release_jobs(&mut self) {
        let is_cut_off = self.interrupts.is_stopping() && !self.interrupts.is_cancelled();
        for watch in self.watches.drain(..) {
            let (name, scancel) = (watch.array.name.clone(), watch.array.job().cancel_command());
            if is_cut_off {
                tracing::info!("The Slurm job {name} goes on. `{scancel}` ends it.");
            } else if let Err(error) = cancel(watch) {
                tracing::warn!("{error}; end the job with `{scancel}`");
            }
        }
    }
}

impl Runner for Submitter<'_> {
    fn play(&mut self, mut setup: Setup<'_>, source: &mut dyn GameSource) -> Result<(), CliError> {
        let (mut pace, mut unplayed) = (setup.pace.clone(), Unplayed::default());
        loop {
            let fixtures = source.next_games()?;
            if fixtures.is_empty() {
                return unplayed.check();
            }
            let mut batch = Batch {
                fixtures,
                setup: &setup,
            };
            self.build(&mut batch, &mut unplayed)?;
            self.play_batch(&batch, &mut |event| {
                if let Event::Finished(played) = &event {
                    pace.note(&played.record);
                }
                source.handle(event)
            })?;
            setup.pace = pace.clone();
        }
    }
}

impl Drop for Submitter<'_> {
    fn drop(&mut self) {
        self.release_jobs();
        inbox::remove_if_empty(&self.results);
    }
}

/// The folder stays while a task may be running, and so the next run looks for the job again.
fn cancel(mut watch: Watch) -> Result<(), client::Error> {
    client::cancel(&watch.array.job())?;
    if watch.wait_for_end() {
        watch.array.remove();
    }
    Ok(())
}
