//! Why a command stopped, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use referee_tournaments::journal::JournalError;
use referee_tournaments::report::ReportError;

/// A command's end: success, [`FOUND_FAULTS`] or a failure.
pub(crate) type CommandResult = Result<ExitCode, Failure>;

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

    /// Blames the machine for an error: "could not `what`: …".
    pub(crate) fn could_not(what: impl Display, error: &io::Error) -> Failure {
        Failure::Machine(format!("could not {what}: {error}{}", mend(error)))
    }

    pub(crate) fn interrupted() -> Failure {
        Failure::Interrupted("interrupted".to_owned())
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

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Failure {
        match error {
            JournalError::Io { action, path, source } => {
                Failure::could_not(format_args!("{action} {}", path.display()), &source)
            }
            error if error.is_bad_input() => Failure::input(error),
            error => Failure::machine(error),
        }
    }
}

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Failure {
        match error {
            ReportError::Refused(message) => Failure::Input(message),
            ReportError::Unwritable { path, source } => {
                Failure::could_not(format_args!("write {}", path.display()), &source)
            }
        }
    }
}

pub(crate) trait Doing<T> {
    /// Turns an error into [`Failure::could_not`].
    fn doing(self, what: impl Display) -> Result<T, Failure>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, what: impl Display) -> Result<T, Failure> {
        self.map_err(|error| Failure::could_not(what, &error))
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
