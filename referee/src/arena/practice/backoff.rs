//! When to try again after a failure.

use std::time::{Duration, Instant};

/// Each failure doubles the pause, up to a limit.
#[derive(Clone, Copy)]
pub(super) struct Backoff {
    first: Duration,
    longest: Duration,
    failures: u32,
    until: Option<Instant>,
}

impl Backoff {
    pub(super) const fn new(first: Duration, longest: Duration) -> Backoff {
        Backoff {
            first,
            longest,
            failures: 0,
            until: None,
        }
    }

    /// Work that was already in progress may fail during a pause, and that does not lengthen it.
    pub(super) fn fail(&mut self, now: Instant) {
        if !self.is_waiting(now) {
            let pause = self
                .first
                .saturating_mul(2u32.saturating_pow(self.failures));
            self.until = Some(now + pause.min(self.longest));
            self.failures += 1;
        }
    }

    pub(super) fn reset(&mut self) {
        *self = Backoff::new(self.first, self.longest);
    }

    pub(super) fn is_waiting(&self, now: Instant) -> bool {
        self.until.is_some_and(|until| now < until)
    }

    pub(super) fn failures(&self) -> u32 {
        self.failures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_the_limit() {
        let second = Duration::from_secs(1);
        let (mut backoff, mut now) = (Backoff::new(second, second * 5), Instant::now());
        for pause in [1, 2, 4].into_iter().chain([5; 40]) {
            backoff.fail(now);
            backoff.fail(now + second / 2);
            now += second * pause;
            assert!(backoff.is_waiting(now - second / 10) && !backoff.is_waiting(now));
        }
        backoff.fail(now);
        backoff.reset();
        assert!(!backoff.is_waiting(now));
    }
}
