//! The file system of the full tier: a read-only root with only what the view allows, and a place
//! for the private folder.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};

use super::DEVICES;
use crate::view::View;

/// Holds the private folder. Landlock's rule is on this, because it outlasts each game's mount.
pub(super) const WRITABLE_AREA: &str = "/game";
pub(crate) const PRIVATE_FOLDER: &str = "/game/private";
/// Folders that belong to the program, and where in the private folder they lead.
const REDIRECTED: [(&str, &str); 2] = [("/tmp", "tmp"), ("/dev/shm", "shm")];
/// Granted paths that lie in a redirected folder are mounted under here, and linked to from there.
const DISPLACED: &str = "/granted";

pub(super) const SAFE_MOUNT: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Builds the root on the empty folder `root`, and moves this process into it.
pub(super) fn enter(root: &Path, view: &View) -> io::Result<()> {
    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )?;
    mount::mount("tmpfs", root, "tmpfs", SAFE_MOUNT, c"mode=755")?;
    rustix::process::umask(0o022.into());
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let is_borrowed = |path: &Path| {
        REDIRECTED
            .iter()
            .any(|(folder, _)| path.starts_with(folder))
    };
    let place = |path: &Path| {
        if is_borrowed(path) {
            PathBuf::from(format!("{DISPLACED}{}", path.display()))
        } else {
            path.to_owned()
        }
    };

    // Sorted, a folder comes before what is in it, so the deeper path decides.
    let devices = DEVICES.map(PathBuf::from);
    let shown = view
        .readable
        .iter()
        .chain(&devices)
        .map(|path| (path, true));
    let mut layers: Vec<(&PathBuf, bool)> = shown
        .chain(view.hidden.iter().map(|path| (path, false)))
        .collect();
    layers.sort();
    for &(path, is_shown) in &layers {
        let target = inside(&place(path));
        let layered = if is_shown {
            show(path, &target)
        } else {
            hide(&target)
        };
        layered
            .map_err(|error| io::Error::other(format!("mounting {}: {error}", path.display())))?;
    }

    for folder in [PRIVATE_FOLDER, "/proc"] {
        fs::create_dir_all(inside(folder.as_ref()))?;
    }
    let streams = [
        ("/dev/fd", ""),
        ("/dev/stdin", "/0"),
        ("/dev/stdout", "/1"),
        ("/dev/stderr", "/2"),
    ];
    let links = streams.map(|(link, number)| (link, format!("/proc/self/fd{number}")));
    for (link, target) in links
        .into_iter()
        .chain(REDIRECTED.map(|(link, name)| (link, format!("{PRIVATE_FOLDER}/{name}"))))
    {
        symlink(target, inside(link.as_ref()))?;
    }
    mount::mount(
        "proc",
        inside("/proc".as_ref()),
        "proc",
        SAFE_MOUNT | MountFlags::NOEXEC | MountFlags::RDONLY,
        None,
    )
    .map_err(|error| io::Error::other(format!("a private /proc is refused: {error}")))?;

    std::env::set_current_dir(root)?;
    rustix::process::pivot_root(".", ".")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    std::env::set_current_dir("/")?;
    // Only now, when no link can lead back out. An alias within something that is shown is there
    // already.
    for (name, real) in view
        .aliases
        .iter()
        .map(|(name, real)| (place(name), place(real)))
    {
        if name.symlink_metadata().is_err() {
            fs::create_dir_all(name.parent().unwrap_or(&name))
                .and_then(|()| symlink(real, &name))?;
        }
    }
    make_read_only(layers.iter().map(|(path, _)| place(path)))
}

fn show(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else if !target.exists() {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        File::create_new(target)?;
    }
    Ok(mount::mount_bind_recursive(source, target)?)
}

fn hide(target: &Path) -> io::Result<()> {
    if target.is_dir() {
        mount::mount("tmpfs", target, "tmpfs", SAFE_MOUNT, c"mode=755")?;
    } else if target.exists() {
        mount::mount_bind("/dev/null", target)?;
    }
    Ok(())
}

fn make_read_only(mounts: impl Iterator<Item = PathBuf>) -> io::Result<()> {
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the path ends in a NUL, and the size given is that of `attributes`.
    let status = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            c"/".as_ptr(),
            libc::AT_RECURSIVE,
            &raw const attributes,
            size_of_val(&attributes),
        )
    };
    if status == 0 {
        return Ok(());
    }
    // Before Linux 5.12 each mount is changed by itself, and must keep the flags that it came with.
    for path in mounts.filter(|path| path.exists()).chain(["/".into()]) {
        let kept = StatVfsMountFlags::NOSUID | StatVfsMountFlags::NODEV | StatVfsMountFlags::NOEXEC;
        let kept =
            MountFlags::from_bits_retain((rustix::fs::statvfs(&path)?.f_flag & kept).bits() as u32);
        mount::mount_remount(&path, kept | MountFlags::BIND | MountFlags::RDONLY, "")?;
    }
    Ok(())
}

/// Makes what a private folder starts with.
pub(super) fn lay_out_private_folder(private: &Path) -> io::Result<()> {
    fs::create_dir(private.join("work"))?;
    for (folder, name) in REDIRECTED {
        fs::create_dir(private.join(name))?;
        for granted in fs::read_dir(format!("{DISPLACED}{folder}"))
            .into_iter()
            .flatten()
            .flatten()
        {
            symlink(granted.path(), private.join(name).join(granted.file_name()))?;
        }
    }
    Ok(())
}
