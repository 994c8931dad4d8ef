//! Bytes: the referee's ends of a program's standard streams. None of them ever blocks.

use std::io;
use std::os::fd::OwnedFd;

use rustix::buffer::spare_capacity;
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;

/// Small enough that working through one read cannot make a deadline late.
const CHUNK: usize = 16 * 1024;

/// A program's standard input.
pub(super) struct InputPipe {
    writer: OwnedFd,
    /// Shows what is still unread, and spares the writer an error when the program has gone.
    reader: OwnedFd,
    /// The rest of a text that did not fit in the pipe.
    backlog: Vec<u8>,
}

impl InputPipe {
    /// Gives the program's end too.
    pub(super) fn open() -> io::Result<(InputPipe, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&writer, true)?;
        Ok((
            InputPipe {
                writer: writer.into(),
                reader: reader.try_clone()?.into(),
                backlog: Vec::new(),
            },
            reader.into(),
        ))
    }

    /// Writes what fits, and more of it at each later call. A program that has not read all of one
    /// text is not reading, and misses nothing if the next is dropped.
    pub(super) fn write(&mut self, text: &str) -> io::Result<()> {
        if self.backlog.is_empty() {
            self.backlog.extend(text.as_bytes());
        }
        if self.has_backlog() {
            match rustix::io::write(&self.writer, &self.backlog) {
                Ok(length) => drop(self.backlog.drain(..length)),
                Err(Errno::AGAIN) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    pub(super) fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub(super) fn unread(&self) -> usize {
        ioctl_fionread(&self.reader).unwrap_or(0) as usize + self.backlog.len()
    }
}

/// A program's standard output or error.
pub(super) struct OutputPipe {
    /// None once the stream has ended.
    reader: Option<Receiver>,
    chunk: Vec<u8>,
    bytes_read: u64,
}

impl OutputPipe {
    /// Gives the program's end too.
    pub(super) fn open() -> io::Result<(OutputPipe, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&reader, true)?;
        let reader = Receiver::from_owned_fd_unchecked(reader.into())?;
        Ok((
            OutputPipe {
                reader: Some(reader),
                chunk: Vec::with_capacity(CHUNK),
                bytes_read: 0,
            },
            writer.into(),
        ))
    }

    pub(super) fn has_ended(&self) -> bool {
        self.reader.is_none()
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    pub(super) fn has_unread(&self) -> bool {
        let unread = |reader| ioctl_fionread(reader).unwrap_or(0);
        self.reader.as_ref().map_or(0, unread) > 0
    }

    /// The next bytes; none, once, at the end of the stream; and after that it waits for ever. Safe
    /// to cancel.
    pub(super) async fn read(&mut self) -> io::Result<&[u8]> {
        let Some(reader) = &mut self.reader else {
            return std::future::pending().await;
        };
        let was_full = self.chunk.len() == CHUNK;
        self.chunk.clear();
        if was_full {
            // Amid a flood this stream is always ready, so let the event loop look at the others.
            tokio::task::yield_now().await;
        }
        self.bytes_read += reader.read_buf(&mut self.chunk).await? as u64;
        if self.chunk.is_empty() {
            self.reader = None;
        }
        Ok(&self.chunk)
    }

    /// Takes what is in the pipe now and ends the stream, although a child of the program's may
    /// still hold it open.
    pub(super) fn close(&mut self, mut take: impl FnMut(&[u8])) {
        let Some(reader) = self.reader.take() else {
            return;
        };
        let mut left = ioctl_fionread(&reader).unwrap_or(0) as usize;
        while left > 0 {
            self.chunk.clear();
            // Past the event loop, which may not have heard of these bytes yet.
            let Ok(length @ 1..) = rustix::io::read(&reader, spare_capacity(&mut self.chunk))
            else {
                break;
            };
            left = left.saturating_sub(length);
            take(&self.chunk);
        }
        take(&[]);
    }
}
