//! The Gomocup protocol of published five-in-a-row engines.
//!
//! It has no word for a win, a loss or a forfeit, so the adapter keeps a board and gives those
//! replies for the engine.

use referee_protocols::{
    Fault, Move, PlayError, ProtocolClient, Question, Quote, Square, StartFailure,
};
use referee_tournaments::roster::Settings;

use super::{Asking, Codec, Heard};

const BUILT_IN: &str = "five-in-a-row is built in, so its rules cannot fail";

pub(super) struct Gomocup {
    board: i32,
    client: ProtocolClient,
    memory: u64,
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
        // An engine aims for its turn limit on every move, so it must be the average too, with room
        // for the pipe.
        let turn_ms = u64::from(clocks.move_ms.min(clocks.average_ms)) * 95 / 100;
        // An engine fills what it is given with tables, and needs the rest for itself.
        let memory = limits.memory / 4 * 3;
        let rule = u8::from(rules.is_on("exact_five"));
        let settings =
            format!("INFO timeout_turn {turn_ms}\r\nINFO timeout_match 0\r\nINFO rule {rule}\r\n");
        Ok(Gomocup {
            board: rules.board().into(),
            client,
            memory,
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

    fn ask(&mut self, question: &Question) -> Asking {
        if let Some(reply) = self.client.hear(question).expect(BUILT_IN) {
            return Asking::Speak(reply);
        }
        self.unsent.extend_from_slice(question.moves());
        self.state = State::Thinking;
        Asking::Write(format!(
            "{}INFO time_left {}\r\n{}",
            self.settings.take().unwrap_or_default(),
            i32::MAX,
            self.command()
        ))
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
