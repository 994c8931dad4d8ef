//! A terminal of the program's own.
//!
//! On a pipe it would hold back its prompts, and on the instructor's terminal it could type
//! commands or redraw grades.

use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags, fcntl_setfd, ioctl_fionbio, ioctl_fionread};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, OutputModes, tcgetattr, tcsetattr};

/// Ctrl-D.
const END_OF_INPUT: &[u8] = b"\x04";

pub(super) struct Terminal {
    /// Never blocks.
    ours: OwnedFd,
    theirs: OwnedFd,
}

impl Terminal {
    pub(super) fn open() -> io::Result<Terminal> {
        let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        grantpt(&ours)?;
        unlockpt(&ours)?;
        ioctl_fionbio(&ours, true)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(ptsname(&ours, Vec::new())?, flags, Mode::empty())?;

        // The instructor's own terminal does the echoing, the signals and the line ends.
        let mut modes = tcgetattr(&theirs)?;
        modes.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
        modes.output_modes -= OutputModes::OPOST;
        tcsetattr(&theirs, OptionalActions::Now, &modes)?;
        Ok(Terminal { ours, theirs })
    }

    /// The program's standard input, output and error.
    pub(super) fn streams(&self) -> io::Result<[OwnedFd; 3]> {
        Ok([
            self.theirs.try_clone()?,
            self.theirs.try_clone()?,
            self.theirs.try_clone()?,
        ])
    }

    /// Some of what the program has printed, if there is any.
    pub(super) fn read<'a>(&self, room: &'a mut [u8]) -> io::Result<&'a [u8]> {
        match rustix::io::read(&self.ours, &mut *room) {
            Ok(length) => Ok(&room[..length]),
            Err(Errno::AGAIN | Errno::INTR) => Ok(&[]),
            Err(error) => Err(error.into()),
        }
    }

    /// A program that has let its input fill up is not reading, and misses nothing if the text is
    /// dropped.
    pub(super) fn write(&self, text: &[u8]) -> io::Result<()> {
        match rustix::io::write(&self.ours, text) {
            Ok(_) | Err(Errno::AGAIN) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    pub(super) fn end_input(&self) -> io::Result<()> {
        self.write(END_OF_INPUT)
    }

    pub(super) fn has_unread_input(&self) -> bool {
        ioctl_fionread(&self.theirs).is_ok_and(|bytes| bytes > 0)
    }
}
