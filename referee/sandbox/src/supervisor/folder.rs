//! The one place that a program may write to: a sized tmpfs in the full tier, and a watched folder
//! in the others.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::time::Instant;

use referee_protocols::Tier;

use super::copies::{Copies, KeptCopy};
use super::files::{BYTES_PER_FILE, empty, size_of_folder, swap};
use crate::message::SandboxConfig;
use crate::os;

/// Room past the limit, so that a program is seen to pass it rather than just refused.
const HEADROOM: u64 = 1 << 20;
/// Walking the folder may take one part in this many of the program's time.
const WALK_SHARE: u32 = 100;
/// Kept copies may take one part in this many of the memory limit.
const COPIES_SHARE: u64 = 8;

pub(super) struct PrivateFolder {
    path: PathBuf,
    /// In the full tier.
    mounts: Option<os::PrivateMounts>,
    /// None where a copy could not be shown to be untouched.
    copies: Option<Copies>,
    in_use: Option<KeptCopy>,
    limit: u64,
    /// The limit and the size of the submission together.
    allowance: u64,
    next_walk: Instant,
}

impl PrivateFolder {
    pub(super) fn create(config: &SandboxConfig) -> io::Result<PrivateFolder> {
        let (path, mounts, copies) = if config.tier == Tier::Full {
            let mut mounts = os::PrivateMounts::create()?;
            let copies = mounts.folder_for_copies();
            (os::PRIVATE_FOLDER.into(), Some(mounts), copies)
        } else {
            let copies = config.scratch.join("copies");
            let copies = os::notes_every_write(&config.scratch).then_some(copies);
            (config.private_folder(), None, copies)
        };
        let mut folder = PrivateFolder {
            path,
            mounts,
            copies: copies.map(|folder| Copies::new(folder, config.limits.memory / COPIES_SHARE)),
            in_use: None,
            limit: config.limits.disk,
            allowance: u64::MAX,
            next_walk: Instant::now(),
        };
        folder.wipe()?;
        Ok(folder)
    }

    pub(super) fn work(&self) -> PathBuf {
        self.path.join("work")
    }

    pub(super) fn temporary(&self) -> PathBuf {
        self.path.join("tmp")
    }

    /// The referee's way to a path of the supervisor's.
    pub(super) fn seen_from_outside(&self, path: &Path, supervisor: i32) -> PathBuf {
        match (&self.mounts, path.strip_prefix("/proc/self")) {
            (None, _) => path.to_owned(),
            (_, Ok(rest)) => format!("/proc/{supervisor}/{}", rest.display()).into(),
            _ => format!("/proc/{supervisor}/root{}", path.display()).into(),
        }
    }

    /// Puts a kept copy in place. If there is none, gives the folder to copy the files to, after
    /// which [`keep`](PrivateFolder::keep) must be called.
    pub(super) fn restore(&mut self, key: String) -> io::Result<Option<PathBuf>> {
        let work = self.work();
        let Some(copies) = &mut self.copies else {
            return Ok(Some(work));
        };
        if let Some(copy) = copies.take(&key) {
            let is_restored = match &mut self.mounts {
                Some(mounts) => mounts.overlay(&copy.path).map(|()| true)?,
                // Something else may have reached it meanwhile, such as a cleaner of /tmp.
                None => copy.is_untouched_in(&copy.path) && swap(&copy.path, &work),
            };
            if is_restored {
                self.in_use = Some(copy);
                return Ok(None);
            }
        }
        let copy = self.in_use.insert(copies.start(key)?);
        let Some(mounts) = &self.mounts else {
            return Ok(Some(work));
        };
        mounts.start_copy(&copy.path)?;
        Ok(Some(copy.path.join("work")))
    }

    pub(super) fn keep(&mut self) -> io::Result<()> {
        let work = self.work();
        match (&mut self.in_use, &mut self.mounts) {
            (None, _) => Ok(()),
            (Some(copy), None) => copy.note_files(&work),
            (Some(copy), Some(mounts)) => {
                copy.size = size_of_folder(&copy.path, u64::MAX, 0);
                mounts.finish_copy(&copy.path)?;
                mounts.overlay(&copy.path)
            }
        }
    }

    /// Leaves nothing of the last program's.
    pub(super) fn wipe(&mut self) -> io::Result<()> {
        let mut copy = self.in_use.take();
        if let Some(mounts) = &mut self.mounts {
            mounts.wipe()?;
        } else {
            // The two folders are emptied rather than made again, which is a tenth of what a quick
            // game costs.
            let kept @ [work, _] = &[self.work(), self.temporary()];
            copy = copy.filter(|copy| copy.is_untouched_in(work) && swap(work, &copy.path));
            empty(&self.path, kept)?;
            kept.iter().try_for_each(|folder| empty(folder, &[]))?;
        }
        if let (Some(copies), Some(copy)) = (&mut self.copies, copy) {
            copies.put(copy);
        }
        Ok(())
    }

    /// Gives the folder, now holding the submission, to the program. Says how large any one file
    /// may get.
    pub(super) fn hand_over(&mut self, streams: &[OwnedFd]) -> io::Result<u64> {
        let usage = match self.tmpfs_usage() {
            Some(usage) => usage + self.size_under_overlay(),
            None => size_of_folder(&self.path, u64::MAX, self.limit),
        };
        self.allowance = usage.saturating_add(self.limit);
        let cap = self.allowance.saturating_add(HEADROOM);
        if let Some(mounts) = &self.mounts {
            mounts.hand_over(cap, cap / BYTES_PER_FILE, streams)?;
        }
        Ok(cap)
    }

    pub(super) fn measure_next_time(&mut self) {
        self.next_walk = Instant::now();
    }

    pub(super) fn is_over_limit(&mut self) -> bool {
        // A file under an overlay is copied to the tmpfs when it is written to, and must not count
        // twice. Near the limit, only a walk can tell.
        match self.tmpfs_usage() {
            Some(usage) if usage > self.allowance => return true,
            Some(usage) if usage + self.size_under_overlay() <= self.allowance => return false,
            _ => {}
        }
        let started = Instant::now();
        if started < self.next_walk {
            return false;
        }
        let usage = size_of_folder(&self.path, self.allowance, self.limit);
        self.next_walk = started + started.elapsed() * WALK_SHARE;
        usage > self.allowance
    }

    fn tmpfs_usage(&self) -> Option<u64> {
        self.mounts.as_ref()?;
        Some(rustix::fs::statvfs(&self.path).map_or(0, |room| {
            ((room.f_blocks - room.f_bfree) * room.f_frsize)
                .max((room.f_files - room.f_ffree) * BYTES_PER_FILE)
        }))
    }

    fn size_under_overlay(&self) -> u64 {
        self.in_use.as_ref().map_or(0, |copy| copy.size)
    }
}
