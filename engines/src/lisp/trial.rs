//! What a trial load says of a program on one Lisp.

use referee_protocols::Quote;
use referee_protocols::text::decode;

/// More than this would bury the first, which matter most.
const MOST_NOTES: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    Loaded {
        /// What the host passed over, such as a top-level call of `main-`.
        notes: Vec<Quote>,
        /// The first function that this Lisp accepted but cannot run as written.
        flaw: Option<Quote>,
    },
    Failed(Quote),
    OutOfMemory,
}

impl Trial {
    /// Reads the standard output of a trial. `None` if the Lisp ended, or was ended, before it could say.
    pub fn parse(output: &[u8]) -> Option<Trial> {
        let (mut notes, mut flaw) = (Vec::new(), None);
        for line in decode(output).lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("note", text) if notes.len() < MOST_NOTES => notes.push(Quote::new(text)),
                ("flaw", text) => _ = flaw.get_or_insert_with(|| Quote::new(text)),
                ("loaded", _) => return Some(Trial::Loaded { notes, flaw }),
                ("fault", "memory") => return Some(Trial::OutOfMemory),
                ("fault", text) => return Some(Trial::Failed(Quote::new(text.trim_start_matches("load ")))),
                _ => {}
            }
        }
        None
    }
}
