//! Which task a worker does next, when a failed one is tried again, and when all the work is over.

use std::collections::BTreeMap;
use std::task::Poll;
use std::time::{Duration, Instant};

use crate::error::RetryableError;

/// A task, and how often it has failed so far.
pub(super) struct Attempt<Task> {
    pub(super) task: Task,
    failures: usize,
}

/// A task that failed on every try, with its last error.
pub(super) struct Failure<Task> {
    pub(super) task: Task,
    pub(super) error: RetryableError,
}

pub(super) enum Next<Task> {
    Start(Attempt<Task>),
    /// Nothing is left but the tasks in progress, whose results may lead to more.
    AwaitResults,
    /// There will be more to do.
    Wait,
    Finish,
}

pub(super) struct Backlog<Task> {
    /// The pause before each try after the first.
    pauses: &'static [Duration],
    /// Started, and not yet released.
    in_progress: usize,
    /// By the end of their pause, and then by a serial number.
    set_aside: BTreeMap<(Instant, usize), Attempt<Task>>,
    serial: usize,
    failures: Vec<Failure<Task>>,
}

impl<Task> Backlog<Task> {
    pub(super) fn new(pauses: &'static [Duration]) -> Backlog<Task> {
        Backlog {
            pauses,
            in_progress: 0,
            set_aside: BTreeMap::new(),
            serial: 0,
            failures: Vec::new(),
        }
    }

    /// A fresh task goes before any that was set aside, so that a lasting problem delays no other
    /// work.
    pub(super) fn next(&mut self, fresh: Poll<Option<Task>>, now: Instant) -> Next<Task> {
        let may_get_more = fresh.is_pending() || !self.set_aside.is_empty();
        let attempt = match fresh {
            Poll::Ready(Some(task)) => Some(Attempt { task, failures: 0 }),
            _ => (self.set_aside.first_entry())
                .filter(|entry| entry.key().0 <= now)
                .map(|entry| entry.remove()),
        };
        match attempt {
            Some(attempt) => {
                self.in_progress += 1;
                Next::Start(attempt)
            }
            None if may_get_more => Next::Wait,
            None if self.in_progress > 0 => Next::AwaitResults,
            None => Next::Finish,
        }
    }

    /// For a started task whose result has been handled, or which was dropped.
    pub(super) fn release(&mut self) {
        self.in_progress -= 1;
    }

    /// Releases a task that has failed. If it will be tried again, the error comes back to be
    /// reported.
    pub(super) fn fail(
        &mut self,
        Attempt { task, failures }: Attempt<Task>,
        error: RetryableError,
        now: Instant,
    ) -> Option<RetryableError> {
        self.release();
        let Some(&pause) = self.pauses.get(failures) else {
            self.failures.push(Failure { task, error });
            return None;
        };
        self.serial += 1;
        let failures = failures + 1;
        self.set_aside
            .insert((now + pause, self.serial), Attempt { task, failures });
        Some(error)
    }

    pub(super) fn into_failures(self) -> Vec<Failure<Task>> {
        self.failures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const PAUSES: &[Duration] = &[SECOND, Duration::from_secs(10)];
    const NOTHING: Poll<Option<char>> = Poll::Ready(None);

    #[track_caller]
    fn started(next: Next<char>) -> Attempt<char> {
        match next {
            Next::Start(attempt) => attempt,
            _ => panic!("nothing was started"),
        }
    }

    #[test]
    fn a_failed_task_waits_for_the_others_and_for_each_pause() {
        let (mut backlog, start) = (Backlog::new(PAUSES), Instant::now());
        let fail = |backlog: &mut Backlog<char>, attempt, seconds| {
            let now = start + SECOND * seconds;
            backlog.fail(attempt, RetryableError::OutOfMemory, now)
        };
        let first = started(backlog.next(Poll::Ready(Some('a')), start));
        assert!(fail(&mut backlog, first, 0).is_some());
        assert!(matches!(backlog.next(NOTHING, start), Next::Wait));

        let later = start + SECOND * 5;
        let other = started(backlog.next(Poll::Ready(Some('b')), later));
        assert_eq!(other.task, 'b');
        backlog.release();
        let second = started(backlog.next(NOTHING, later));
        assert!(fail(&mut backlog, second, 5).is_some());

        let too_soon = backlog.next(NOTHING, start + SECOND * 14);
        assert!(matches!(too_soon, Next::Wait));
        let last = started(backlog.next(NOTHING, start + SECOND * 15));
        assert!(fail(&mut backlog, last, 15).is_none());
        assert!(matches!(backlog.next(NOTHING, later), Next::Finish));
        let failed: Vec<char> = backlog.into_failures().iter().map(|f| f.task).collect();
        assert_eq!(failed, ['a']);
    }

    #[test]
    fn work_ends_only_when_no_result_or_source_can_bring_more() {
        let (mut backlog, now) = (Backlog::new(PAUSES), Instant::now());
        started(backlog.next(Poll::Ready(Some('a')), now));
        assert!(matches!(backlog.next(NOTHING, now), Next::AwaitResults));
        backlog.release();
        assert!(matches!(backlog.next(Poll::Pending, now), Next::Wait));
        assert!(matches!(backlog.next(NOTHING, now), Next::Finish));
    }
}
