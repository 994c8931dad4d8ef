//! What a trial load says of a program on one Lisp.

use referee_protocols::Quote;
use referee_text::decode::decode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    Loaded {
        /// Says so if `init-` had to be stopped part way.
        note: Option<Quote>,
        /// The first function that this Lisp accepted but cannot run as written.
        flaw: Option<Quote>,
    },
    Failed(Quote),
    OutOfMemory,
}

impl Trial {
    /// Reads the standard output of a trial. `None` if the Lisp ended, or was ended, before it could say.
    pub fn parse(output: &[u8]) -> Option<Trial> {
        let (mut note, mut flaw) = (None, None);
        for line in decode(output).lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("note", text) => note = Some(Quote::new(text)),
                ("flaw", text) => flaw = Some(Quote::new(text)),
                ("loaded", _) => return Some(Trial::Loaded { note, flaw }),
                ("fault", "memory") => return Some(Trial::OutOfMemory),
                ("fault", text) => {
                    return Some(Trial::Failed(Quote::new(text.trim_start_matches("load "))));
                }
                _ => {}
            }
        }
        None
    }
}
