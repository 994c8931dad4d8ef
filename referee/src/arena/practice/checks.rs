//! The uploads that wait for a check, and which of them may go ahead of games.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::backoff::Backoff;
use crate::arena::student::{State, StudentId, Upload, UploadId};

/// A student's checks go ahead of games for this long in each [`PERIOD`], so that one who uploads
/// without end cannot keep the others from playing.
const ALLOWANCE: Duration = Duration::from_secs(10 * 60);
const PERIOD: Duration = Duration::from_secs(60 * 60);
/// How long a check waits for a core before a game makes way. Quick games are over by then.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRIES: Backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(5 * 60));

#[derive(Default)]
pub(super) struct Checks {
    /// In order, with those in progress.
    queue: Vec<Waiting>,
    /// One upload of each student is checked at a time.
    busy: HashSet<StudentId>,
    /// When each student's whole allowance is back.
    restored_at: HashMap<StudentId, Instant>,
}

struct Waiting {
    upload: Upload,
    since: Instant,
    retries: Backoff,
}

impl Checks {
    pub(super) fn set_queue(&mut self, uploads: Vec<Upload>, now: Instant) {
        let known: HashMap<UploadId, (Instant, Backoff)> = (self.queue.iter())
            .map(|waiting| (waiting.upload.id, (waiting.since, waiting.retries)))
            .collect();
        let waiting = |upload: Upload| {
            let (since, retries) = known.get(&upload.id).copied().unwrap_or((now, RETRIES));
            Waiting {
                upload,
                since,
                retries,
            }
        };
        self.queue = uploads.into_iter().map(waiting).collect();
    }

    pub(super) fn uploads(&self) -> impl Iterator<Item = &Upload> {
        self.queue.iter().map(|waiting| &waiting.upload)
    }

    /// The first upload that should go ahead of every game.
    pub(super) fn start_urgent(&mut self, now: Instant) -> Option<Upload> {
        let upload = self.urgent(now).next()?.upload.clone();
        self.busy.insert(upload.student);
        Some(upload)
    }

    pub(super) fn start_any(&mut self, now: Instant) -> Option<Upload> {
        let upload = self.ready(now).next()?.upload.clone();
        self.busy.insert(upload.student);
        Some(upload)
    }

    /// How many cores should be taken from games.
    pub(super) fn overdue(&self, now: Instant) -> usize {
        let overdue = (self.urgent(now)).filter(|waiting| now >= waiting.since + PATIENCE);
        let students: HashSet<StudentId> = overdue.map(|waiting| waiting.upload.student).collect();
        students.len()
    }

    pub(super) fn finish(&mut self, upload: &Upload, took: Duration, now: Instant) {
        self.cancel(upload);
        self.queue.retain(|waiting| waiting.upload.id != upload.id);
        let restored_at = self.restored_at.entry(upload.student).or_insert(now);
        *restored_at = now.max(*restored_at) + took.mul_f64(PERIOD.div_duration_f64(ALLOWANCE));
    }

    /// The upload keeps its place.
    pub(super) fn cancel(&mut self, upload: &Upload) {
        self.busy.remove(&upload.student);
    }

    /// Gives the number of times that the machine has now failed to check it.
    pub(super) fn postpone(&mut self, upload: &Upload, now: Instant) -> u32 {
        self.cancel(upload);
        let waiting = (self.queue.iter_mut()).find(|waiting| waiting.upload.id == upload.id);
        waiting.map_or(0, |waiting| {
            waiting.retries.fail(now);
            waiting.retries.failures()
        })
    }

    pub(super) fn retry_now(&mut self) {
        (self.queue.iter_mut()).for_each(|waiting| waiting.retries.reset());
    }

    fn ready(&self, now: Instant) -> impl Iterator<Item = &Waiting> {
        self.queue.iter().filter(move |waiting| {
            !self.busy.contains(&waiting.upload.student) && !waiting.retries.is_waiting(now)
        })
    }

    /// A student is watching for these. The others are checked again, or are likely to fail again.
    fn urgent(&self, now: Instant) -> impl Iterator<Item = &Waiting> {
        self.ready(now).filter(move |waiting| {
            let restored_at = self.restored_at.get(&waiting.upload.student);
            waiting.upload.state == State::Waiting
                && waiting.retries.failures() == 0
                && restored_at.is_none_or(|&at| at < now + PERIOD)
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use referee_tournaments::digest::Digest;

    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    fn upload(id: i64, student: i64) -> Upload {
        Upload {
            id: UploadId(id),
            student: StudentId(student),
            number: 1,
            received_at: Timestamp::UNIX_EPOCH,
            digest: Digest(0),
            bytes: 0,
            is_removed: false,
            state: State::Waiting,
            ever_passed: false,
            checked_under: None,
            trouble: None,
        }
    }

    fn id(upload: Option<Upload>) -> Option<i64> {
        Some(upload?.id.0)
    }

    #[test]
    fn each_student_has_one_core_and_only_after_a_wait() {
        let (mut checks, now) = (Checks::default(), Instant::now());
        let queue = || vec![upload(1, 1), upload(2, 1), upload(3, 2)];
        checks.set_queue(queue(), now);
        assert_eq!(checks.overdue(now + PATIENCE / 2), 0);
        checks.set_queue(queue(), now + PATIENCE);
        assert_eq!(checks.overdue(now + PATIENCE), 2);

        let started = [(); 3].map(|()| id(checks.start_urgent(now)));
        assert_eq!(started, [Some(1), Some(3), None]);
        assert_eq!(checks.overdue(now + PATIENCE), 0);
        checks.finish(&upload(1, 1), MINUTE, now);
        assert_eq!(id(checks.start_urgent(now)), Some(2));
    }

    #[test]
    fn a_student_who_uploads_without_end_has_the_allowance_and_no_more() {
        let (mut checks, start) = (Checks::default(), Instant::now());
        let mut urgent_minutes = 0;
        for minute in 0..600 {
            let now = start + MINUTE * minute;
            checks.set_queue(vec![upload(minute.into(), 1)], now);
            if let Some(upload) = checks.start_urgent(now) {
                checks.finish(&upload, MINUTE, now + MINUTE);
                urgent_minutes += 1;
            }
        }
        // Ten in each hour, and the ten that they began with.
        assert!((108..=111).contains(&urgent_minutes), "{urgent_minutes}");

        let now = start + MINUTE * 600;
        checks.finish(&upload(0, 1), MINUTE * 2, now);
        checks.set_queue(vec![upload(1, 1), upload(2, 2)], now);
        assert_eq!(id(checks.start_urgent(now)), Some(2));
        assert_eq!(checks.overdue(now + PATIENCE), 0);
        assert_eq!(id(checks.start_any(now)), Some(1));
    }

    #[test]
    fn a_check_that_the_machine_failed_holds_up_no_other_work() {
        let (mut checks, now) = (Checks::default(), Instant::now());
        let queue = || vec![upload(1, 1), upload(2, 1)];
        checks.set_queue(queue(), now);
        let first = checks.start_urgent(now).unwrap();
        assert_eq!(checks.postpone(&first, now), 1);
        checks.set_queue(queue(), now);
        let second = checks.start_any(now).unwrap();
        assert_eq!(second.id.0, 2);
        checks.finish(&second, MINUTE, now);

        assert_eq!(id(checks.start_any(now)), None);
        assert_eq!(checks.overdue(now + MINUTE), 0);
        assert_eq!(id(checks.start_any(now + MINUTE)), Some(1));
    }
}
