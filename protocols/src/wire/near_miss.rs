//! Chatter that was probably meant as a reply, and how to fix it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Notation, Quote, Reply};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NearMiss {
    pub mistake: Mistake,
    pub line: Quote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mistake {
    /// `(2 4)`
    NoFlag,
    /// `2,4`, `(2 4 t)`, `[2, 4, None]`, `win`
    Misspelt,
    /// `My move: (2 4 nil)`
    SharedLine,
    NoNewline,
    StandardError,
    /// Nothing like a reply, but it shows that output does arrive.
    OnlyChatter,
    /// Likewise, but it never ended a line.
    UnendedChatter,
    /// Anything but a reply, from an engine that speaks JSON.
    NotJson,
}

impl NearMiss {
    /// Longer lines are not worth a close look, and an engine may print very many.
    const MAX_LINE_LENGTH: usize = 200;

    /// What is wrong with a whole line of standard output that is no reply, if it is close to one.
    pub fn in_chatter(notation: Notation, line: &[u8]) -> Option<Mistake> {
        let line = line.trim_ascii();
        if line.len() > Self::MAX_LINE_LENGTH {
            return None;
        }
        if let Some(open) = line.strip_suffix(b")")
            && Reply::parse_in(notation, &[open, b" nil)"].concat()).is_some()
        {
            return Some(Mistake::NoFlag);
        }
        if holds_a_reply(notation, line) {
            return Some(Mistake::SharedLine);
        }
        looks_like_a_reply(line).then_some(Mistake::Misspelt)
    }

    /// What is wrong with output that no newline has ended, if it is close to a reply.
    pub fn in_unended_line(notation: Notation, line: &[u8]) -> Option<Mistake> {
        Reply::parse_in(notation, line)
            .map(|_| Mistake::NoNewline)
            .or_else(|| NearMiss::in_chatter(notation, line))
    }

    /// The likeliest mistake of an engine that should have replied in JSON.
    pub fn in_json<'a>(
        chatter: impl Iterator<Item = &'a [u8]>,
        unended: &'a [u8],
        errors: impl Iterator<Item = &'a [u8]>,
    ) -> Option<NearMiss> {
        let is_reply = |line: &&[u8]| {
            serde_json::from_slice::<serde_json::Value>(line).is_ok_and(|it| it["move"].is_array())
        };
        let miss = |mistake| {
            move |line| NearMiss {
                mistake,
                line: Quote::new(line),
            }
        };
        let unended = Some(unended).filter(|text| !text.trim_ascii().is_empty());
        (unended.filter(is_reply).map(miss(Mistake::NoNewline)))
            .or_else(|| {
                errors
                    .filter(is_reply)
                    .last()
                    .map(miss(Mistake::StandardError))
            })
            .or_else(|| chatter.chain(unended).last().map(miss(Mistake::NotJson)))
    }
}

fn holds_a_reply(notation: Notation, line: &[u8]) -> bool {
    let starts = line.iter().enumerate().filter(|&(_, &byte)| byte == b'(');
    starts.map(|(start, _)| &line[start..]).any(|rest| {
        let end = rest.iter().position(|&byte| byte == b')');
        end.is_some_and(|end| Reply::parse_in(notation, &rest[..=end]).is_some())
    })
}

/// Two to four numbers and at most one word after them, or a word of the protocol alone, in any
/// punctuation.
fn looks_like_a_reply(line: &[u8]) -> bool {
    let words = || {
        line.split(|byte| !byte.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
    };
    let numbers = words()
        .take_while(|word| word.iter().all(u8::is_ascii_digit))
        .count();
    let mut rest = words().skip(numbers);
    match (numbers, rest.next(), rest.next()) {
        (2..=4, _, None) => true,
        (0, Some(word), None) => ["win", "nil", "loss", "lose", "forfeit"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known.as_bytes())),
        _ => false,
    }
}

impl fmt::Display for NearMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self
            .line
            .quoted()
            .unwrap_or_else(|| "a line of its output".to_owned());
        let last_line = || match self.line.quoted() {
            Some(line) => format!("its last line, {line},"),
            None => "its last line".to_owned(),
        };
        match self.mistake {
            Mistake::NoFlag => write!(f, "{line} lacks `nil` or `win` after the coordinates"),
            Mistake::Misspelt => write!(
                f,
                "{line} is not a reply, so write it in the form `(2 4 nil)`"
            ),
            Mistake::SharedLine => {
                write!(
                    f,
                    "{line} has other text beside the reply, so print the reply on a line of its own"
                )
            }
            Mistake::NoNewline => write!(f, "{line} was written with no newline after it"),
            Mistake::StandardError => write!(
                f,
                "{line} went to standard error, so print it on standard output"
            ),
            Mistake::OnlyChatter => write!(
                f,
                "{} is not a reply, so print one such as `(2 4 nil)` in time and flush standard output",
                last_line()
            ),
            Mistake::UnendedChatter => f.write_str(
                "its output never ended a line, so print a reply such as `(2 4 nil)` on a line of \
                 its own, with a newline after it",
            ),
            Mistake::NotJson => write!(
                f,
                "{} is not a reply, so print one such as `{{\"move\": [2, 4]}}` on a line of its \
                 own, and flush standard output",
                last_line()
            ),
        }
    }
}
