//! A built-in engine's side of the line protocol.

use std::io::{self, BufRead, Read, Write};
use std::time::Instant;

use referee_protocols::{EngineEnv, GameError, Opening, PlayError, ProtocolClient, Question};
use referee_text::escape::printable;

use super::Builtin;
use crate::search::Clock;

/// Longer than any question or opening.
const MAX_LINE_LENGTH: u64 = 64 * 1024;

/// Why a conversation broke off.
#[derive(Debug, thiserror::Error)]
pub enum ConversationError {
    #[error(
        "`{0}` is no question; write nil to let the engine start, or your move, such as (4 5) or (1 2 3 2)"
    )]
    NoQuestion(String),
    #[error("the opening cannot be played, because {0}")]
    Opening(PlayError),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Builtin {
    /// Answers the questions in `input` until it ends.
    pub fn converse(
        self,
        engine_env: &EngineEnv,
        mut input: impl BufRead,
        mut output: impl Write,
    ) -> Result<(), ConversationError> {
        let mut player = self.player(engine_env);
        let mut client = ProtocolClient::new(engine_env.rules.start()?);
        let mut clock = Clock::new(&engine_env.clocks);
        while let Some(line) = next_line(&mut input)? {
            let asked = Instant::now();
            if let Some(Opening(moves)) = Opening::parse(&line) {
                client.open(&moves).map_err(ConversationError::Opening)?;
                continue;
            }
            let question = Question::parse(&line).ok_or_else(|| no_question(&line))?;
            let reply = match client.hear(&question)? {
                Some(reply) => reply,
                None => client.play(player(client.position(), &mut clock.deadline(asked)))?,
            };
            // The referee may freeze the engine as soon as it has the reply, so the time is read
            // first.
            clock.charge(asked.elapsed());
            output.write_all(format!("{reply}\n").as_bytes())?;
            output.flush()?;
        }
        Ok(())
    }
}

/// The next line that is not blank.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    loop {
        let mut line = Vec::new();
        if input.take(MAX_LINE_LENGTH).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if !line.trim_ascii().is_empty() {
            return Ok(Some(line));
        }
    }
}

fn no_question(line: &[u8]) -> ConversationError {
    let start: String = String::from_utf8_lossy(line.trim_ascii())
        .chars()
        .take(60)
        .collect();
    ConversationError::NoQuestion(printable(&start).to_string())
}
