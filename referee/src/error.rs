//! Why a command stopped, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use referee_protocols::GameError;
use referee_report::ReportError;
use referee_sandbox::SetupError;
use referee_tournaments::journal::JournalError;

/// A command's end: success, [`FOUND_FAULTS`] or a failure.
pub(crate) type CommandResult = Result<ExitCode, CliError>;

/// The exit code when `check` or `verify` finds faults.
pub(crate) const FOUND_FAULTS: u8 = 1;

/// Each message names the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CliError {
    /// A bad command line, roster or input file. Nothing was played or changed.
    #[error("{0}")]
    Input(String),
    /// The machine stopped the referee. Finished games are kept.
    #[error("{0}")]
    Machine(String),
    #[error("{0}")]
    Interrupted(String),
}

impl CliError {
    pub(crate) fn input(message: impl Display) -> CliError {
        CliError::Input(message.to_string())
    }

    pub(crate) fn machine(message: impl Display) -> CliError {
        CliError::Machine(message.to_string())
    }

    /// An error of the machine's: "could not `what`: …".
    pub(crate) fn could_not(what: impl Display, error: &io::Error) -> CliError {
        CliError::Machine(format!("could not {what}: {error}{}", hint(error)))
    }

    pub(crate) fn interrupted() -> CliError {
        CliError::Interrupted("interrupted".to_owned())
    }

    /// Adds a line to the message.
    pub(crate) fn and(mut self, sentence: &str) -> CliError {
        let (CliError::Input(message)
        | CliError::Machine(message)
        | CliError::Interrupted(message)) = &mut self;
        *message = format!("{message}\n{sentence}");
        self
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            CliError::Input(_) => 2,
            CliError::Machine(_) => 3,
            CliError::Interrupted(_) => 130,
        })
    }
}

impl From<JournalError> for CliError {
    fn from(error: JournalError) -> CliError {
        match error {
            JournalError::Io {
                action,
                path,
                source,
            } => CliError::could_not(format_args!("{action} {}", path.display()), &source),
            error if error.is_bad_input() => CliError::input(error),
            error => CliError::machine(error),
        }
    }
}

impl From<GameError> for CliError {
    fn from(error: GameError) -> CliError {
        CliError::input(error)
    }
}

impl From<SetupError> for CliError {
    fn from(error: SetupError) -> CliError {
        match error {
            SetupError::Unsuitable(message) => CliError::Machine(message),
            SetupError::Io { action, source } => CliError::could_not(action, &source),
        }
    }
}

impl From<ReportError> for CliError {
    fn from(error: ReportError) -> CliError {
        match error {
            ReportError::Refused(message) => CliError::Input(message),
            ReportError::Unwritable { path, source } => {
                CliError::could_not(format_args!("write {}", path.display()), &source)
            }
        }
    }
}

pub(crate) trait Context<T> {
    /// Turns an error into [`CliError::could_not`].
    fn context(self, what: impl Display) -> Result<T, CliError>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, what: impl Display) -> Result<T, CliError> {
        self.map_err(|error| CliError::could_not(what, &error))
    }
}

/// Words to add to an error of the machine's, if it has a known fix.
pub(crate) fn hint(error: &io::Error) -> &'static str {
    match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded, _) => {
            "; free some disk space and run the command again"
        }
        (_, Some(libc::EMFILE | libc::ENFILE)) => {
            "; raise `ulimit -n` or lower --jobs, and run the command again"
        }
        (_, Some(libc::EAGAIN | libc::ENOMEM)) => {
            "; the machine is short of memory or processes, so lower --jobs"
        }
        _ => "",
    }
}

/// Work that fails this many times stops the command.
pub(crate) const MAX_TRIES: u32 = 4;

/// The referee's own fault, and never a verdict: the game gets no result and is played again.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RetryableError {
    #[error("the referee was stopped or the machine was suspended")]
    Paused,
    /// The instructor's to fix, so it alone is not tried again.
    #[error("the game's rules failed: {0}")]
    BrokenGame(#[from] GameError),
    #[error("the machine ran out of memory; lower --jobs or limits.memory")]
    OutOfMemory,
    #[error("{0}{hint}", hint = hint(.0))]
    System(#[from] io::Error),
}

impl From<RetryableError> for CliError {
    fn from(error: RetryableError) -> CliError {
        match error {
            RetryableError::BrokenGame(error) => error.into(),
            error => CliError::machine(error),
        }
    }
}
