//! Following one array through `squeue`, which a whole cluster shares and so is asked seldom.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use referee_text::units::rough_time;

use super::Listener;
use super::array::Array;
use super::client::{self, Task};
use super::collector::Collector;
use crate::error::CliError;

/// The wait between two questions starts short, since most failures come at once, and grows by half
/// each time.
const MIN_WAIT: Duration = Duration::from_secs(1);
const MAX_WAIT: Duration = Duration::from_secs(60);
/// NFS may hide a new file from other machines for a minute.
const SHARING_LAG: Duration = Duration::from_secs(75);
/// How long tasks get to end once they have been cancelled, or have nothing more to give.
const TIME_TO_END: Duration = Duration::from_secs(10);
/// A controller may be restarted under running jobs.
const MAX_SILENCE: Duration = Duration::from_secs(60 * 60);
/// Hundreds of tasks may fail alike.
const MAX_REPORTED_ENDS: usize = 10;

pub(super) struct Watch {
    pub(super) array: Array,
    /// As Slurm last listed them.
    tasks: Vec<Task>,
    asked: Instant,
    answered: Instant,
    wait: Duration,
    /// When all its tasks were first seen to have ended.
    ended: Option<Instant>,
    /// The tasks whose failure has been reported.
    reported: HashSet<String>,
    /// The last such report.
    pub(super) last_error: Option<String>,
}

impl Watch {
    pub(super) fn new(array: Array) -> Watch {
        let now = Instant::now();
        Watch {
            array,
            tasks: Vec::new(),
            asked: now,
            answered: now,
            wait: MIN_WAIT,
            ended: None,
            reported: HashSet::new(),
            last_error: None,
        }
    }

    /// Whether no more awaited games will come from this array.
    pub(super) fn is_exhausted(&self, collector: &Collector<'_>) -> bool {
        let owes = |task: usize| {
            self.array
                .games_of(task)
                .iter()
                .any(|game| collector.is_undelivered(game))
        };
        match self.ended {
            None => !(0..self.array.spec.tasks.len()).any(owes),
            Some(ended) => {
                ended.elapsed() > SHARING_LAG
                    || !self
                        .tasks
                        .iter()
                        .any(|task| task.has_succeeded() && owes(task.number))
            }
        }
    }

    /// Asks Slurm if it is time to, and warns of what has gone wrong.
    pub(super) fn update(
        &mut self,
        collector: &mut Collector<'_>,
        listener: Listener<'_>,
    ) -> Result<(), CliError> {
        if self.asked.elapsed() < self.wait || self.ended.is_some() {
            return Ok(());
        }
        match self.ask() {
            Ok(()) => self
                .warnings()?
                .into_iter()
                .try_for_each(|warning| collector.warn_once(warning, listener)),
            Err(error) if self.answered.elapsed() > MAX_SILENCE => Err(CliError::Machine(format!(
                "Slurm has not answered for {}: {error}",
                rough_time(MAX_SILENCE)
            ))),
            Err(error) => {
                collector.warn_once(format!("{error}; Slurm will be asked again"), listener)
            }
        }
    }

    /// For when the tasks are about to end.
    pub(super) fn look_sooner(&mut self) {
        self.wait = MIN_WAIT;
    }

    /// Waits a little for the tasks to end, and says whether they have.
    pub(super) fn wait_for_end(&mut self) -> bool {
        let started = Instant::now();
        self.wait = MIN_WAIT / 4;
        while self.ended.is_none() && started.elapsed() < TIME_TO_END {
            std::thread::sleep(self.wait);
            let _ = self.ask();
        }
        self.ended.is_some()
    }

    fn ask(&mut self) -> Result<(), client::Error> {
        let answer = client::tasks(&self.array.job());
        (self.asked, self.wait) = (Instant::now(), self.wait.mul_f32(1.5).min(MAX_WAIT));
        (self.tasks, self.answered) = (answer?, self.asked);
        self.ended = self.tasks.iter().all(Task::has_ended).then_some(self.asked);
        Ok(())
    }

    fn warnings(&mut self) -> Result<Vec<String>, CliError> {
        let mut warnings = Vec::new();
        for task in &self.tasks {
            if task.asks_too_much_time() {
                return Err(CliError::machine(
                    "the tasks ask for more time than this cluster allows; set a shorter `time` in the roster's \
                     [slurm] table (`sinfo --summarize` shows each partition's limit)",
                ));
            }
            warnings.extend(
                task.obstacle()
                    .map(|reason| format!("Slurm is holding tasks back ({reason})")),
            );
            if task.has_ended() && !task.has_succeeded() && self.reported.insert(task.id.clone()) {
                self.last_error = Some(self.describe_end(task));
                match self.reported.len() {
                    ..=MAX_REPORTED_ENDS => warnings.extend(self.last_error.clone()),
                    _ => warnings.push(format!(
                        "more tasks of {} have ended early",
                        self.array.name
                    )),
                }
            }
        }
        Ok(warnings)
    }

    fn describe_end(&self, task: &Task) -> String {
        let place = if task.node.is_empty() {
            String::new()
        } else {
            format!(" on {}", task.node)
        };
        let words = match self.array.last_words(task.number) {
            _ if !task.has_failed() => String::new(),
            Ok(words) => words.map_or(String::new(), |words| format!(": {words}")),
            Err(_) => format!(
                " and left no log; the nodes must share {}",
                self.array.spec.results.display()
            ),
        };
        format!(
            "task {}{place} {}{words}",
            task.id,
            task.end().unwrap_or_default()
        )
    }
}
