//! What passes between the judge and whoever feeds it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Fault, Move, NearMiss, Question, Reply, Side};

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
    /// What is left of the side's total, if this question is charged to one.
    pub time_left: Option<Duration>,
    /// The result is settled, and a reply can earn no more than a remark.
    pub is_last_word: bool,
}

impl Prompt {
    /// The fault of an engine that lets the limit pass.
    pub fn timeout(&self, near_miss: Option<NearMiss>) -> Fault {
        match self.time_left {
            Some(left) if left <= self.limit => Fault::TotalUsed {
                left_us: left.as_micros() as u64,
                near_miss,
            },
            _ => Fault::TimedOut { near_miss },
        }
    }
}

/// A move that an engine replied with, legal or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub side: Side,
    pub played: Move,
    pub is_legal: bool,
    pub time: Duration,
}
