//! Words: turning questions into text, and lines into answers.

mod agent;
mod gomocup;
mod json;
mod line_protocol;
mod moves_only;
mod unix_gomocup;

use std::time::Duration;

use referee_protocols::{Answer, GameError, Move, Notation, PlayError, Position, Prompt, Reply};
use referee_tournaments::roster::Settings;
use serde::{Deserialize, Serialize};

use moves_only::MovesOnly;

/// What a program speaks on its pipes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Dialect {
    #[default]
    Lines,
    /// The line protocol, spoken by our Lisp host, which may also report the student's faults.
    Hosted,
    Gomocup,
    /// Gomocup with LF line ends, and perhaps no `INFO` lines.
    UnixGomocup {
        sends_info: bool,
    },
    Json,
    /// Our Python host's.
    Agent {
        is_builtin: bool,
    },
}

impl Dialect {
    /// Whether the engine only chooses moves, and the referee says `win`, `loss` and `forfeit`.
    pub(crate) fn has_no_claims(self) -> bool {
        matches!(self, Dialect::Json | Dialect::Agent { .. })
    }
}

pub(super) trait Codec {
    /// What the engine is told before anything else.
    fn greeting(&self) -> String {
        String::new()
    }

    /// Whether the engine has answered the greeting, if it must.
    fn is_ready(&self) -> bool {
        true
    }

    /// The move's clock has not started.
    fn ask(&mut self, prompt: &Prompt) -> Result<Asking, GameError>;

    /// Takes a whole line of standard output.
    fn hear(&mut self, line: &[u8]) -> Heard;

    /// Adds what the engine leaves to the referee, once its clock has stopped.
    fn complete(&mut self, answer: Answer, _time: Duration) -> Result<Answer, GameError> {
        Ok(answer)
    }

    /// What the engine is told before its input ends.
    fn farewell(&self) -> &'static str {
        ""
    }

    fn style(&self) -> Style {
        Style::Other
    }

    fn ends_lines_at_return(&self) -> bool {
        false
    }

    /// Whether the engine must run on for a moment after each reply.
    fn needs_a_pause(&self) -> bool {
        false
    }
}

/// The kind of reply that a near miss would have been meant as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Lines(Notation),
    Json,
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Asking {
    Write(String),
    /// The engine has no word for this reply, so the codec gives it.
    Speak(Reply),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Heard {
    Answer(Answer),
    /// Part of the protocol, but no answer.
    Understood {
        response: Option<String>,
    },
    Chatter,
}

pub(super) fn for_dialect(
    dialect: Dialect,
    settings: &Settings,
    start: &dyn Position,
    opening: Vec<Move>,
) -> Result<Box<dyn Codec>, PlayError> {
    let (clocks, memory) = (&settings.clocks, settings.limits.memory);
    Ok(match dialect {
        Dialect::Lines | Dialect::Hosted => Box::new(line_protocol::LineProtocol {
            notation: settings.rules.notation(),
            opening,
            host_memory: (dialect == Dialect::Hosted).then_some(memory),
        }),
        Dialect::Gomocup => Box::new(gomocup::Gomocup::new(settings, opening)?),
        Dialect::UnixGomocup { sends_info } => Box::new(unix_gomocup::UnixGomocup {
            gomocup: gomocup::Gomocup::new(settings, opening)?,
            sends_info,
        }),
        Dialect::Json => Box::new(MovesOnly::new(json::Json, start, clocks, opening)?),
        Dialect::Agent { is_builtin } => {
            let format = agent::Agent::new(memory, is_builtin);
            Box::new(MovesOnly::new(format, start, clocks, opening)?)
        }
    })
}
