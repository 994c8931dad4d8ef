//! Why a command stopped, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

/// A command's end: success, [`FOUND_FAULTS`] or a failure.
pub(crate) type Exit = Result<ExitCode, Failure>;

/// The exit code when `check` or `verify` finds faults.
pub(crate) const FOUND_FAULTS: u8 = 1;

/// Each message names the cause and the mend.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A bad command line, roster or input file. Nothing was played or changed.
    #[error("{0}")]
    Input(String),
    /// The machine stopped the referee. Finished games are kept.
    #[error("{0}")]
    Machine(String),
    #[error("{0}")]
    Interrupted(String),
}

impl Failure {
    pub(crate) fn input(message: impl Display) -> Failure {
        Failure::Input(message.to_string())
    }

    pub(crate) fn machine(message: impl Display) -> Failure {
        Failure::Machine(message.to_string())
    }

    /// Adds a line to the message.
    pub(crate) fn and(mut self, sentence: &str) -> Failure {
        let (Failure::Input(message) | Failure::Machine(message) | Failure::Interrupted(message)) = &mut self;
        *message = format!("{message}\n{sentence}");
        self
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Failure::Input(_) => 2,
            Failure::Machine(_) => 3,
            Failure::Interrupted(_) => 130,
        })
    }
}

pub(crate) trait Doing<T> {
    /// Blames the machine for an error: "could not `what`: …".
    fn doing(self, what: impl Display) -> Result<T, Failure>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, what: impl Display) -> Result<T, Failure> {
        self.map_err(|error| Failure::Machine(format!("could not {what}: {error}{}", mend(&error))))
    }
}

/// Words to add to an error of the machine's, if it has a known mend.
pub(crate) fn mend(error: &io::Error) -> &'static str {
    match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded, _) => {
            "; free some disk space and run the command again"
        }
        (_, Some(libc::EMFILE | libc::ENFILE)) => "; raise `ulimit -n` or lower --jobs, and run the command again",
        (_, Some(libc::EAGAIN | libc::ENOMEM)) => "; the machine is short of memory or processes, so lower --jobs",
        _ => "",
    }
}
