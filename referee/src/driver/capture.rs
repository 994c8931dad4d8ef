//! The output of a program that only reports, such as a compiler, kept as a capped log.

use std::io;
use std::os::fd::OwnedFd;

use super::log::Log;
use super::pipes::OutputPipe;

pub(crate) struct OutputCapture {
    pipe: OutputPipe,
    log: Log,
}

impl OutputCapture {
    /// Gives the program's end of the pipe too.
    pub(crate) fn open() -> io::Result<(OutputCapture, OwnedFd)> {
        let (pipe, theirs) = OutputPipe::open()?;
        Ok((
            OutputCapture {
                pipe,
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
                bytes = self.pipe.read() => self.log.add(bytes?),
                ended = &mut end => return Ok(ended),
            }
        }
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.pipe.close(|bytes| self.log.add(bytes));
        self.log.contents()
    }
}
