//! Syncs the journal on a thread of its own, so that a slow disk never delays a game's clock.

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Syncer {
    has_unsynced: Arc<AtomicBool>,
    /// Dropping the sender tells the thread to sync once more and end.
    running: Option<(Sender<()>, JoinHandle<io::Result<()>>)>,
}

impl Syncer {
    pub(super) fn start(file: Arc<File>) -> io::Result<Syncer> {
        let has_unsynced = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_unsynced);
        let (sender, receiver) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("journal-sync".to_owned())
            .spawn(move || {
                loop {
                    let is_last = receiver.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout);
                    if flag.swap(false, Ordering::SeqCst) {
                        file.sync_data()?;
                    }
                    if is_last {
                        return Ok(());
                    }
                }
            })?;
        Ok(Syncer {
            has_unsynced,
            running: Some((sender, thread)),
        })
    }

    pub(super) fn note_write(&self) {
        self.has_unsynced.store(true, Ordering::SeqCst);
    }

    /// Fails if any sync has.
    pub(super) fn check(&mut self) -> io::Result<()> {
        match &self.running {
            Some((_, thread)) if !thread.is_finished() => Ok(()),
            _ => self.stop(),
        }
    }

    pub(super) fn stop(&mut self) -> io::Result<()> {
        let failed_before = || io::Error::other("an earlier sync failed");
        let (sender, thread) = self.running.take().ok_or_else(failed_before)?;
        drop(sender);
        thread.join().unwrap_or_else(|_| Err(failed_before()))
    }
}
