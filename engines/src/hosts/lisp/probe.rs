//! What the host reports after it has loaded a program once, ahead of any game.

use referee_protocols::Quote;
use referee_text::decode::decode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Probe {
    Loaded(Findings),
    Failed {
        why: Quote,
        /// How many top-level forms it had come to.
        forms: u32,
    },
    OutOfMemory,
    /// The Lisp ended, or was ended, before it could say.
    Unfinished {
        asked_for_input: bool,
    },
}

/// What is amiss in a program that loads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// Says so if `init-` had to be stopped part way.
    pub note: Option<Quote>,
    /// A form that this Lisp accepted but cannot run as written, and that a game can reach.
    pub flaw: Option<Quote>,
    /// The same, in a function that the routines never name.
    pub unused_flaw: Option<Quote>,
    /// A name that a game can reach, and that only CLISP or a file that was not loaded defines.
    pub missing: Option<Quote>,
}

impl Probe {
    /// Reads the standard output of [`Task::Probe`](super::Task::Probe) and its like.
    pub fn parse(output: &[u8]) -> Probe {
        let (mut findings, mut forms, mut asked_for_input) = (Findings::default(), 0, false);
        for line in decode(output).lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("asked", _) => asked_for_input = true,
                ("forms", count) => forms = count.parse().unwrap_or_default(),
                ("note", text) => findings.note = Some(Quote::new(text)),
                ("flaw", text) => findings.flaw = Some(Quote::new(text)),
                ("unused-flaw", text) => findings.unused_flaw = Some(Quote::new(text)),
                ("missing", text) => findings.missing = Some(Quote::new(text)),
                ("loaded", _) => return Probe::Loaded(findings),
                ("fault", "memory") => return Probe::OutOfMemory,
                ("fault", text) => {
                    let why = Quote::new(text.trim_start_matches("load "));
                    return Probe::Failed { why, forms };
                }
                _ => {}
            }
        }
        Probe::Unfinished { asked_for_input }
    }
}
