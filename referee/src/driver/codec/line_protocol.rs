//! The line protocol, and the three lines that the Lisp host adds to it.

use referee_protocols::{
    Fault, Move, Notation, Opening, Prompt, Quote, Reply, Resource, StartFailure,
};

use super::{Asking, Codec, Heard};

pub(super) struct LineProtocol {
    pub(super) notation: Notation,
    pub(super) opening: Vec<Move>,
    /// The memory limit, if our host is speaking. Only it may report faults.
    pub(super) host_memory: Option<u64>,
}

impl LineProtocol {
    fn hosted_fault(&self, line: &[u8]) -> Option<Fault> {
        let memory = self.host_memory?;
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
}

impl Codec for LineProtocol {
    fn greeting(&self) -> String {
        if self.opening.is_empty() {
            String::new()
        } else {
            format!("{}\n", Opening(self.opening.clone()))
        }
    }

    fn ask(&mut self, prompt: &Prompt) -> Asking {
        Asking::Write(format!("{}\n", prompt.question))
    }

    fn hear(&mut self, line: &[u8]) -> Heard {
        let answer = Reply::parse_in(self.notation, line)
            .map(Into::into)
            .or_else(|| self.hosted_fault(line).map(Into::into));
        answer.map_or(Heard::Chatter, Heard::Answer)
    }

    fn is_line_protocol(&self) -> bool {
        true
    }
}
