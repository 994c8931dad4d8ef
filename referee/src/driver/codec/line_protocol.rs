//! The line protocol, and the three lines that a host adds to it.

use referee_protocols::{
    Fault, GameError, Move, Notation, Opening, Prompt, Quote, Reply, Resource, StartFailure,
};

use super::{Asking, Codec, Heard, Style};

pub(super) struct LineProtocol {
    pub(super) notation: Notation,
    pub(super) opening: Vec<Move>,
    /// The memory limit, if our host is speaking. Only it may report faults.
    pub(super) host_memory: Option<u64>,
}

pub(super) fn hosted_fault(line: &[u8], memory: u64) -> Option<Fault> {
    let report = line.strip_prefix(b"fault ")?;
    if let Some(text) = report.strip_prefix(b"load ") {
        Some(Fault::never_started(StartFailure::Load(Quote::new(text))))
    } else if let Some(text) = report.strip_prefix(b"move ") {
        Some(Fault::Errored {
            message: Quote::new(text),
        })
    } else {
        (report == b"memory").then_some(Fault::OverLimit {
            resource: Resource::Memory(memory),
        })
    }
}

impl Codec for LineProtocol {
    fn greeting(&self) -> String {
        if self.opening.is_empty() {
            String::new()
        } else {
            format!("{}\n", Opening(self.opening.clone()))
        }
    }

    fn ask(&mut self, prompt: &Prompt) -> Result<Asking, GameError> {
        Ok(Asking::Write(format!("{}\n", prompt.question)))
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        let answer = Reply::parse_in(self.notation, line)
            .map(Into::into)
            .or_else(|| hosted_fault(line, self.host_memory?).map(Into::into));
        answer.map_or(Heard::Chatter, Heard::Answer)
    }

    fn style(&self) -> Style {
        Style::Lines(self.notation)
    }
}
