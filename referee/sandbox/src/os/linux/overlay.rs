//! The private folder of the full tier: a new tmpfs for each program, with an overlay on a kept
//! copy of its files where the kernel allows one.
//!
//! Up to three mounts lie on one another, so a program can reach only the topmost: the kept copies,
//! the program's tmpfs, and the overlay. The supervisor reaches the lower two through descriptors.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{fchown, lchown};
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, XattrFlags};
use rustix::mount::{self, UnmountFlags};

use super::namespaces::user_for_root;
use super::root::{PRIVATE_FOLDER, SAFE_MOUNT, lay_out_private_folder};

const UPPER: &str = "upper";

pub(crate) struct PrivateMounts {
    copies: File,
    tmpfs: File,
    has_overlay: bool,
}

impl PrivateMounts {
    pub(crate) fn create() -> io::Result<PrivateMounts> {
        let mounts = PrivateMounts {
            copies: mount_tmpfs()?,
            tmpfs: mount_tmpfs()?,
            has_overlay: false,
        };
        lay_out_private_folder(PRIVATE_FOLDER.as_ref())?;
        Ok(mounts)
    }

    /// Where to keep copies, if an overlay works here. Leaves the private folder in need of a wipe.
    pub(crate) fn folder_for_copies(&mut self) -> Option<PathBuf> {
        let folder = path_of(&self.copies);
        // Before Linux 6.6 a tmpfs has no user attributes. An overlay is still mounted, but cannot
        // make a folder in the place of one that was removed.
        rustix::fs::fsetxattr(&self.tmpfs, "user.probe", b"", XattrFlags::empty()).ok()?;
        self.overlay(&folder).ok().map(|()| folder)
    }

    /// Replaces the private folder with an empty one.
    pub(crate) fn wipe(&mut self) -> io::Result<()> {
        for _ in 0..1 + u8::from(std::mem::take(&mut self.has_overlay)) {
            mount::unmount(PRIVATE_FOLDER, UnmountFlags::DETACH)?;
        }
        self.tmpfs = mount_tmpfs()?;
        lay_out_private_folder(PRIVATE_FOLDER.as_ref())
    }

    /// Makes an empty copy of the whole private folder. With all of it in one overlay, a program
    /// can still rename a temporary file into its working folder.
    pub(crate) fn start_copy(&self, copy: &Path) -> io::Result<()> {
        lay_out_private_folder(copy)
    }

    pub(crate) fn finish_copy(&self, copy: &Path) -> io::Result<()> {
        give_to_program(copy, copy)
    }

    /// Shows `copy` as the private folder. What is written there goes to the program's tmpfs.
    pub(crate) fn overlay(&mut self, copy: &Path) -> io::Result<()> {
        let [upper, work] = [UPPER, "overlay"].map(|name| Path::new(PRIVATE_FOLDER).join(name));
        fs::create_dir(&upper)?;
        fs::create_dir(&work)?;
        let [copy, upper, work] = [copy, &upper, &work].map(Path::display);
        let options = format!("lowerdir={copy},upperdir={upper},workdir={work},userxattr");
        let options = CString::new(options)?;
        mount::mount("overlay", PRIVATE_FOLDER, "overlay", SAFE_MOUNT, &*options)?;
        self.has_overlay = true;
        Ok(())
    }

    /// Caps the private folder, and makes it the program's own.
    pub(crate) fn hand_over(&self, bytes: u64, files: u64, streams: &[OwnedFd]) -> io::Result<()> {
        let mut written = path_of(&self.tmpfs);
        let options = CString::new(format!("size={bytes},nr_inodes={files}"))?;
        mount::mount_remount(&written, SAFE_MOUNT, options)?;
        written.push(if self.has_overlay { UPPER } else { "." });
        give_to_program(&written, PRIVATE_FOLDER.as_ref())?;
        // Only a pipe's owner can open it again as /dev/stderr.
        for (user, stream) in user_for_root().into_iter().cycle().zip(streams) {
            if FileType::from_raw_mode(rustix::fs::fstat(stream)?.st_mode) == FileType::Fifo {
                fchown(stream, Some(user), Some(user))?;
            }
        }
        Ok(())
    }
}

fn mount_tmpfs() -> io::Result<File> {
    mount::mount("tmpfs", PRIVATE_FOLDER, "tmpfs", SAFE_MOUNT, c"mode=755")?;
    File::open(PRIVATE_FOLDER)
}

fn path_of(folder: &File) -> PathBuf {
    format!("/proc/self/fd/{}", folder.as_raw_fd()).into()
}

/// Under root, changes the owner of all that is in `folder`, by the name that it has in `shown_as`.
fn give_to_program(folder: &Path, shown_as: &Path) -> io::Result<()> {
    let Some(user) = user_for_root() else {
        return Ok(());
    };
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        let name = path.strip_prefix(folder).map_err(io::Error::other)?;
        lchown(shown_as.join(name), Some(user), Some(user))?;
    }
    Ok(())
}
