//! The pages that are following the server, so that a run ends only once they have its results.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// An open page asks more often than this, even in a hidden tab.
const MAX_SILENCE: Duration = Duration::from_secs(5);
/// The longest that viewers can keep a run from ending.
const MAX_WAIT: Duration = Duration::from_secs(12);
/// A client with no number of its own never says that it is done, so it gets this long.
const UNNUMBERED_WAIT: Duration = Duration::from_secs(3);
const MAX_VIEWERS: usize = 1000;

#[derive(Default)]
pub(super) struct Viewers {
    is_closing: AtomicBool,
    /// When each page that lacks the last revision last asked, by the number that it gave itself.
    waiting: Mutex<HashMap<Option<u64>, Instant>>,
}

impl Viewers {
    /// Whether the server is about to stop.
    pub(super) fn is_closing(&self) -> bool {
        self.is_closing.load(Ordering::SeqCst)
    }

    pub(super) fn note(&self, viewer: Option<u64>, has_everything: bool) {
        let mut waiting = self.waiting.lock();
        if !self.is_closing() {
            waiting.retain(|_, asked| asked.elapsed() < MAX_SILENCE);
        }
        if has_everything {
            waiting.remove(&viewer);
        } else if waiting.len() < MAX_VIEWERS {
            waiting.insert(viewer, Instant::now());
        }
    }

    /// Tells the pages that the server is about to stop, and waits until they have all that they
    /// need.
    pub(super) fn close(&self) {
        self.is_closing.store(true, Ordering::SeqCst);
        let started = Instant::now();
        // A page that is loading the last revision asks nothing meanwhile, so its silence is not
        // counted.
        self.waiting
            .lock()
            .retain(|_, asked| asked.elapsed() < MAX_SILENCE);
        let has_time =
            |viewer: &Option<u64>| started.elapsed() < viewer.map_or(UNNUMBERED_WAIT, |_| MAX_WAIT);
        while self.waiting.lock().keys().any(has_time) {
            sleep(Duration::from_millis(20));
        }
    }
}
