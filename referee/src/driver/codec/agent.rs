//! The lines to and from the Python host, whose `agent.py` describes them.

use std::time::Duration;

use referee_protocols::{Answer, Fault, GameError, Notation, Position, Reply};

use super::Heard;
use super::line_protocol::hosted_fault;
use super::moves_only::{Format, Turn};

/// How long the referee looks for the game's own error, where an agent's search may have met one.
const LOOK_AFTER_ERROR: Duration = Duration::from_secs(3);
const LOOK_AFTER_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct Agent {
    memory: u64,
    /// A built-in engine calls the game only as it should, so its errors are the game's.
    is_builtin: bool,
    /// How many turns the host has been told.
    told: usize,
    has_failed_in_game: bool,
}

impl Agent {
    pub(super) fn new(memory: u64, is_builtin: bool) -> Agent {
        Agent {
            memory,
            is_builtin,
            told: 0,
            has_failed_in_game: false,
        }
    }
}

impl Format for Agent {
    fn question(&mut self, turn: &Turn<'_>) -> String {
        let mut line = turn.safe_time.as_millis().to_string();
        for played in &turn.history[self.told..] {
            let written = played.as_ref().map_or(String::new(), ToString::to_string);
            line.extend([";", written.trim_matches(['(', ')'])]);
        }
        self.told = turn.history.len();
        line + "\n"
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        let in_game = line.strip_prefix(b"fault game ");
        self.has_failed_in_game |= in_game.is_some();
        let fault = match in_game {
            Some(text) => hosted_fault(&[b"fault move ", text].concat(), self.memory),
            None => hosted_fault(line, self.memory),
        };
        let reply = Reply::parse_in(Notation::Lists, line).map(Answer::from);
        (reply.or(fault.map(Answer::from))).map_or(Heard::Chatter, Heard::Answer)
    }

    /// A student's word cannot stop a tournament, so the error must be found again.
    fn rule_out_the_game(&self, answer: &Answer, at: &dyn Position) -> Result<(), GameError> {
        let Answer::Fault(fault) = answer else {
            return Ok(());
        };
        if self.has_failed_in_game {
            at.look_for_errors(LOOK_AFTER_ERROR)?;
        } else if fault.is_timeout() {
            at.look_for_errors(LOOK_AFTER_TIMEOUT)?;
        }
        match &**fault {
            Fault::Errored { message } if self.is_builtin => Err(GameError(format!(
                "a built-in engine's search failed: {message}"
            ))),
            _ => Ok(()),
        }
    }
}
