//! Gomocup for an engine that was only ever tested on Unix, by typing commands at it.

use referee_protocols::{GameError, Prompt};

use super::gomocup::Gomocup;
use super::{Asking, Codec, Heard};

pub(super) struct UnixGomocup {
    pub(super) gomocup: Gomocup,
    pub(super) sends_info: bool,
}

impl UnixGomocup {
    fn adapt(&self, text: &str) -> String {
        let lines = text
            .lines()
            .filter(|line| self.sends_info || !line.starts_with("INFO "));
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

impl Codec for UnixGomocup {
    fn greeting(&self) -> String {
        self.adapt(&self.gomocup.greeting())
    }

    fn is_ready(&self) -> bool {
        self.gomocup.is_ready()
    }

    fn ask(&mut self, prompt: &Prompt) -> Result<Asking, GameError> {
        Ok(match self.gomocup.ask(prompt)? {
            Asking::Write(text) => Asking::Write(self.adapt(&text)),
            spoken => spoken,
        })
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        match self.gomocup.hear(line) {
            Heard::Understood { response } => Heard::Understood {
                response: response.map(|text| self.adapt(&text)),
            },
            heard => heard,
        }
    }

    fn farewell(&self) -> &'static str {
        "END\n"
    }

    fn ends_lines_at_return(&self) -> bool {
        self.gomocup.ends_lines_at_return()
    }

    fn needs_a_pause(&self) -> bool {
        self.gomocup.needs_a_pause()
    }
}
