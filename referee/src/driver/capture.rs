//! The output of a program that only reports, such as a compiler, kept as a capped log.

use std::io;
use std::os::fd::OwnedFd;

use super::log::Log;
use super::pipes::Outlet;

pub(crate) struct OutputCapture {
    outlet: Outlet,
    log: Log,
}

impl OutputCapture {
    /// Gives the program's end of the pipe too.
    pub(crate) fn open() -> io::Result<(OutputCapture, OwnedFd)> {
        let (outlet, theirs) = Outlet::open()?;
        Ok((
            OutputCapture {
                outlet,
                log: Log::default(),
            },
            theirs,
        ))
    }

    /// Drains the pipe until `end` is done.
    pub(crate) async fn until<T>(&mut self, end: impl Future<Output = T>) -> io::Result<T> {
        tokio::pin!(end);
        loop {
            tokio::select! {
                bytes = self.outlet.read() => self.log.add(bytes?),
                ended = &mut end => return Ok(ended),
            }
        }
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.outlet.close(|bytes| self.log.add(bytes));
        self.log.contents()
    }
}
