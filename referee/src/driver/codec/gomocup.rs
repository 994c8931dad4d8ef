//! The Gomocup protocol of published five-in-a-row engines.
//!
//! It has no word for a win, a loss or a forfeit, so the adapter keeps a board and gives those
//! replies for the engine.

use std::time::Duration;

use referee_protocols::{
    Clocks, Fault, GameError, Move, PlayError, Prompt, ProtocolClient, Quote, Square, StartFailure,
};
use referee_tournaments::roster::Settings;

use super::{Asking, Codec, Heard};

const BUILT_IN: &str = "five-in-a-row is built in, so its rules cannot fail";

pub(super) struct Gomocup {
    board: i32,
    client: ProtocolClient,
    memory: u64,
    clocks: Clocks,
    /// The other `INFO` lines, until they have been sent.
    settings: Option<String>,
    /// The moves that the engine has not been told yet.
    unsent: Vec<Move>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Starting,
    Waiting,
    Thinking,
}

impl Gomocup {
    pub(super) fn new(settings: &Settings, opening: Vec<Move>) -> Result<Gomocup, PlayError> {
        let Settings {
            rules,
            clocks,
            limits,
        } = settings;
        let mut client = ProtocolClient::new(rules.start()?);
        client.open(&opening)?;
        let match_ms = clocks.total_limit().map_or(0, told_ms);
        // An engine fills what it is given with tables, and needs the rest for itself.
        let memory = limits.memory / 4 * 3;
        let rule = u8::from(rules.is_on("exact_five"));
        let settings = format!("INFO timeout_match {match_ms}\r\nINFO rule {rule}\r\n");
        Ok(Gomocup {
            board: rules.board().into(),
            client,
            memory,
            clocks: *clocks,
            settings: Some(settings),
            unsent: opening,
            state: State::Starting,
        })
    }

    /// Gomocup counts from 0 at the top left, and gives the column first.
    fn write(&self, played: &Move) -> String {
        played
            .squares()
            .map(|square| format!("{},{}", square.column - 1, self.board - square.row))
            .collect()
    }

    fn read(&self, text: &str) -> Option<Move> {
        // Eight digits at most, so that the move still fits the line protocol when it is passed on.
        let number = |text: &str| {
            text.trim()
                .parse::<i32>()
                .ok()
                .filter(|number| number.unsigned_abs() < 100_000_000)
        };
        let (x, y) = text.split_once(',')?;
        Some(Move::at(Square::new(
            self.board - number(y)?,
            number(x)? + 1,
        )))
    }

    /// The `INFO` lines before a move.
    fn limits(&mut self, time_left: Option<Duration>) -> String {
        let mut lines = String::new();
        // Many engines aim for the turn limit on every move, so it must keep to the other limits.
        if self.settings.is_some() || time_left.is_some() {
            let turn_ms = told_ms(self.clocks.budget(time_left));
            lines += &format!("INFO timeout_turn {turn_ms}\r\n");
        }
        lines += &self.settings.take().unwrap_or_default();
        lines + &format!("INFO time_left {}\r\n", time_left.map_or(i32::MAX, told_ms))
    }

    /// Tells the engine the unsent moves, and asks for its own.
    fn command(&mut self) -> String {
        match std::mem::take(&mut self.unsent).as_slice() {
            [] => "BEGIN\r\n".to_owned(),
            [last] => format!("TURN {}\r\n", self.write(last)),
            moves => {
                // The last is the opponent's (2), and the one before it the engine's own (1).
                let owner = |index: usize| 1 + (moves.len() - index) % 2;
                let pieces = moves
                    .iter()
                    .enumerate()
                    .map(|(index, played)| format!("{},{}\r\n", self.write(played), owner(index)));
                format!("BOARD\r\n{}DONE\r\n", pieces.collect::<String>())
            }
        }
    }

    fn play(&mut self, played: Move) -> Heard {
        self.state = State::Waiting;
        Heard::Answer(self.client.play(played).expect(BUILT_IN).into())
    }
}

/// A limit, less room for the pipe.
fn told_ms(limit: Duration) -> i32 {
    i32::try_from(limit.as_millis() * 95 / 100).unwrap_or(i32::MAX)
}

impl Codec for Gomocup {
    fn greeting(&self) -> String {
        // Memory first, so that an engine has made its tables by the time it says OK, and not on
        // its clock.
        format!(
            "INFO max_memory {}\r\nSTART {}\r\n",
            self.memory, self.board
        )
    }

    fn is_ready(&self) -> bool {
        self.state != State::Starting
    }

    fn ask(&mut self, prompt: &Prompt) -> Result<Asking, GameError> {
        let question = &prompt.question;
        if let Some(reply) = self.client.hear(question)? {
            return Ok(Asking::Speak(reply));
        }
        self.unsent.extend_from_slice(question.moves());
        self.state = State::Thinking;
        let limits = self.limits(prompt.time_left);
        Ok(Asking::Write(limits + &self.command()))
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        let text = String::from_utf8_lossy(line);
        let text = text.trim();
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        match (self.state, word.to_ascii_uppercase().as_str()) {
            (_, "") => Heard::Understood { response: None },
            (State::Starting, "OK") => {
                self.state = State::Waiting;
                Heard::Understood { response: None }
            }
            (State::Starting, "ERROR" | "UNKNOWN") => {
                let refusal =
                    Quote::new(format!("it answered `START {}` with `{text}`", self.board));
                Heard::Answer(Fault::never_started(StartFailure::Load(refusal)).into())
            }
            (State::Thinking, "ERROR" | "UNKNOWN") => Heard::Answer(
                Fault::Errored {
                    message: Quote::new(format!("it answered `{text}`")),
                }
                .into(),
            ),
            (State::Thinking, "SUGGEST") => match self.read(rest) {
                Some(played) => Heard::Understood {
                    response: Some(format!("PLAY {}\r\n", self.write(&played))),
                },
                None => Heard::Chatter,
            },
            (State::Thinking, _) => self
                .read(text)
                .map_or(Heard::Chatter, |played| self.play(played)),
            _ => Heard::Chatter,
        }
    }

    fn farewell(&self) -> &'static str {
        "END\r\n"
    }

    fn ends_lines_at_return(&self) -> bool {
        true
    }

    /// Some engines print their move before they are ready to listen, and drop a command that comes
    /// at once.
    fn needs_a_pause(&self) -> bool {
        true
    }
}
