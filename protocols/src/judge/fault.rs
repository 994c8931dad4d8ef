//! The ways in which an engine fails to reply. These are values: the referee's own failures are
//! errors, elsewhere.

use std::fmt;

use referee_text::units::size;
use serde::{Deserialize, Serialize};

use crate::{NearMiss, Quote};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Fault {
    /// The move limit passed.
    TimedOut {
        near_miss: Option<NearMiss>,
    },
    /// Its time for the whole game ran out.
    TotalUsed {
        /// What was left when the move began.
        left_us: u64,
        near_miss: Option<NearMiss>,
    },
    /// It ended, or closed its output.
    Ended {
        exit: Exit,
        near_miss: Option<NearMiss>,
        last_words: Option<Quote>,
    },
    /// Its move function signalled an error or returned no reply, as its host reports it.
    Errored {
        message: Quote,
    },
    OverLimit {
        resource: Resource,
    },
    NeverStarted {
        failure: StartFailure,
        /// What was run, in words that follow "it was". A failure to build names its command
        /// itself.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        how: Option<Quote>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exit {
    Code(i32),
    Signal(i32),
    /// It closed standard output and ran on.
    ClosedOutput,
}

/// A limit that was passed, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Resource {
    Memory(u64),
    Processes(u32),
    Disk(u64),
    /// It woke itself while it was frozen.
    OpponentsTime,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StartFailure {
    Build(Quote),
    Load(Quote),
    /// The system could not run it.
    Launch(Quote),
    /// The machine lacks its language or a package, which is for the instructor to settle.
    Unsupported(Quote),
    Ended {
        exit: Exit,
        last_words: Option<Quote>,
    },
    ReadNothing {
        startup_ms: u32,
    },
}

impl Fault {
    pub fn never_started(failure: StartFailure) -> Fault {
        Fault::NeverStarted { failure, how: None }
    }

    pub fn reason(&self) -> &'static str {
        match self {
            Fault::TimedOut { .. } => "move-time",
            Fault::TotalUsed { .. } => "total-time",
            Fault::Ended { .. } | Fault::Errored { .. } => "crash",
            Fault::OverLimit { .. } => "resources",
            Fault::NeverStarted { .. } => "no-start",
        }
    }

    pub fn is_no_start(&self) -> bool {
        matches!(self, Fault::NeverStarted { .. })
    }

    pub fn is_unsupported(&self) -> bool {
        matches!(
            self,
            Fault::NeverStarted {
                failure: StartFailure::Unsupported(_),
                ..
            }
        )
    }

    /// Whether a reply failed to come in time.
    pub fn is_timeout(&self) -> bool {
        matches!(self, Fault::TimedOut { .. } | Fault::TotalUsed { .. })
    }

    /// Whether a slow machine could be to blame.
    pub fn is_about_time(&self) -> bool {
        matches!(
            self,
            Fault::TimedOut { .. }
                | Fault::TotalUsed { .. }
                | Fault::NeverStarted {
                    failure: StartFailure::ReadNothing { .. },
                    ..
                }
        )
    }

    /// Blanks everything that the engine said, since it may hold a name or a path.
    pub(crate) fn withhold_quotes(&mut self) {
        match self {
            Fault::TimedOut { near_miss } | Fault::TotalUsed { near_miss, .. } => near_miss
                .iter_mut()
                .for_each(|miss| miss.line = Quote::withheld()),
            Fault::Ended {
                near_miss,
                last_words,
                ..
            } => {
                near_miss
                    .iter_mut()
                    .for_each(|miss| miss.line = Quote::withheld());
                *last_words = None;
            }
            Fault::Errored { message } => *message = Quote::withheld(),
            Fault::NeverStarted { failure, how } => {
                *how = None;
                match failure {
                    StartFailure::Build(quote)
                    | StartFailure::Load(quote)
                    | StartFailure::Launch(quote)
                    | StartFailure::Unsupported(quote) => *quote = Quote::withheld(),
                    StartFailure::Ended { last_words, .. } => *last_words = None,
                    StartFailure::ReadNothing { .. } => {}
                }
            }
            Fault::OverLimit { .. } => {}
        }
    }
}

/// Words that follow an engine's name.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only signals whose numbers are the same on every Unix are named.
        let name = |signal| match signal {
            4 => " (an illegal instruction)",
            6 => " (an abort)",
            8 => " (an arithmetic error)",
            11 => " (a segmentation fault)",
            _ => "",
        };
        match *self {
            Exit::Code(code) => write!(f, "exited with code {code}"),
            Exit::Signal(signal) => write!(f, "was ended by signal {signal}{}", name(signal)),
            Exit::ClosedOutput => f.write_str("closed its standard output"),
        }
    }
}

/// Words that follow an engine's name.
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Resource::Memory(limit) => write!(f, "used more than its {} of memory", size(limit)),
            Resource::Processes(limit) => {
                write!(f, "ran more than {limit} processes and threads at once")
            }
            Resource::Disk(limit) => write!(f, "wrote more than its {} of files", size(limit)),
            Resource::OpponentsTime => {
                f.write_str("woke itself and ran while its opponent was thinking")
            }
        }
    }
}
