//! The referee's own troubles. They are errors, never verdicts: the game gets no result and is played again.

use std::io;

use crate::failure::{Failure, mend};

/// Work that is spoilt this many times stops the command.
pub(crate) const MOST_TRIES: u32 = 4;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("the referee was stopped or the machine was suspended")]
    Paused,
    #[error(
        "the machine was overloaded: other processes kept an engine off its core for {percent}% of the time that it lost on; stop them, or lower --jobs"
    )]
    Overloaded { percent: u32 },
    #[error("the machine ran out of memory; lower --jobs or limits.memory")]
    OutOfMemory,
    #[error("{0}{mend}", mend = mend(.0))]
    System(#[from] io::Error),
}

impl From<Trouble> for Failure {
    fn from(trouble: Trouble) -> Failure {
        Failure::machine(trouble)
    }
}
