//! Words: turning questions into text, and lines into answers.

mod gomocup;
mod line_protocol;
mod unix_gomocup;

use referee_protocols::{Answer, Move, PlayError, Prompt, Reply};
use referee_tournaments::roster::Settings;

use super::Dialect;

pub(super) trait Codec {
    /// What the engine is told before anything else.
    fn greeting(&self) -> String;

    /// Whether the engine has answered the greeting, if it must.
    fn is_ready(&self) -> bool {
        true
    }

    fn ask(&mut self, prompt: &Prompt) -> Asking;

    /// Takes a whole line of standard output.
    fn hear(&mut self, line: &[u8]) -> Heard;

    /// What the engine is told before its input ends.
    fn farewell(&self) -> &'static str {
        ""
    }

    /// Whether near misses of the line protocol mean anything here.
    fn is_line_protocol(&self) -> bool {
        false
    }

    fn ends_lines_at_return(&self) -> bool {
        false
    }

    /// Whether the engine must run on for a moment after each reply.
    fn needs_a_pause(&self) -> bool {
        false
    }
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
    opening: Vec<Move>,
) -> Result<Box<dyn Codec>, PlayError> {
    Ok(match dialect {
        Dialect::Lines | Dialect::Hosted => Box::new(line_protocol::LineProtocol {
            notation: settings.rules.notation(),
            opening,
            host_memory: (dialect == Dialect::Hosted).then_some(settings.limits.memory),
        }),
        Dialect::Gomocup => Box::new(gomocup::Gomocup::new(settings, opening)?),
        Dialect::UnixGomocup { sends_info } => Box::new(unix_gomocup::UnixGomocup {
            gomocup: gomocup::Gomocup::new(settings, opening)?,
            sends_info,
        }),
    })
}
