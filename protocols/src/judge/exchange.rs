//! What passes between the judge and whoever feeds it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Fault, Move, Question, Reply, Side};

/// What came of a question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a reply such as \"(4 4 nil)\", or a fault")]
pub enum Answer {
    Reply(Reply),
    Fault(Box<Fault>),
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Answer {
        Answer::Reply(reply)
    }
}

impl From<Fault> for Answer {
    fn from(fault: Fault) -> Answer {
        Answer::Fault(Box::new(fault))
    }
}

/// The question that the judge wants asked next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub side: Side,
    pub question: Question,
    pub limit: Duration,
    /// The result is settled, and a reply can earn no more than a remark.
    pub is_last_word: bool,
}

/// A move that an engine replied with, legal or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub side: Side,
    pub played: Move,
    pub is_legal: bool,
    pub time: Duration,
}
