//! One end of the socket between the referee and a supervisor: JSON lines, with file descriptors
//! beside them.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const ROOM_FOR_STREAMS: usize = rustix::cmsg_space!(ScmRights(3));

pub(super) struct Channel {
    socket: UnixStream,
    unread: Vec<u8>,
    descriptors: Vec<OwnedFd>,
}

impl Channel {
    pub(super) fn new(socket: UnixStream) -> Channel {
        Channel {
            socket,
            unread: Vec::new(),
            descriptors: Vec::new(),
        }
    }

    pub(super) fn send(
        &self,
        message: &impl Serialize,
        descriptors: &[BorrowedFd<'_>],
    ) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let mut room = [MaybeUninit::uninit(); ROOM_FOR_STREAMS];
        let mut beside = SendAncillaryBuffer::new(&mut room);
        if !descriptors.is_empty() {
            beside.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let sent = retry_on_intr(|| {
            net::sendmsg(
                &self.socket,
                &[IoSlice::new(&line)],
                &mut beside,
                SendFlags::empty(),
            )
        })?;
        (&self.socket).write_all(&line[sent..])
    }

    /// Reads what has arrived, without waiting. Says whether that was all of it.
    pub(super) fn fill(&mut self) -> io::Result<bool> {
        let mut bytes = [0; 4096];
        let mut room = [MaybeUninit::uninit(); ROOM_FOR_STREAMS];
        let mut beside = RecvAncillaryBuffer::new(&mut room);
        let length = match net::recvmsg(
            &self.socket,
            &mut [IoSliceMut::new(&mut bytes)],
            &mut beside,
            RecvFlags::DONTWAIT,
        ) {
            Ok(received) if received.bytes == 0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(received) => received.bytes,
            Err(rustix::io::Errno::AGAIN) => return Ok(true),
            Err(error) => return Err(error.into()),
        };
        self.unread.extend(&bytes[..length]);
        for message in beside.drain() {
            if let RecvAncillaryMessage::ScmRights(descriptors) = message {
                for descriptor in descriptors {
                    fcntl_setfd(&descriptor, FdFlags::CLOEXEC)?;
                    self.descriptors.push(descriptor);
                }
            }
        }
        Ok(length < bytes.len())
    }

    /// The next whole message among those read.
    pub(super) fn take<T: DeserializeOwned>(&mut self) -> io::Result<Option<T>> {
        let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') else {
            return Ok(None);
        };
        let message = serde_json::from_slice(&self.unread[..end])?;
        self.unread.drain(..=end);
        Ok(Some(message))
    }

    /// The standard streams that came with the last message. They are lost if this process is out
    /// of descriptors.
    pub(super) fn take_streams(&mut self) -> io::Result<[OwnedFd; 3]> {
        std::mem::take(&mut self.descriptors)
            .try_into()
            .map_err(|_| rustix::io::Errno::MFILE.into())
    }

    pub(super) fn hang_up(&self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl AsRawFd for Channel {
    fn as_raw_fd(&self) -> RawFd {
        self.socket.as_raw_fd()
    }
}
