//! How a game came out, and why. A verdict holds no names, so it can be told under any.

use std::fmt;
use std::str::FromStr;

use referee_text::escape::printable;
use serde::{Deserialize, Serialize};

use crate::{BySide, Ending, Fault, Move, Question, Side};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub result: Outcome,
    /// The short name of the cause, such as `five` or `move-time`.
    pub reason: String,
    pub cause: Cause,
    /// The number of the move on which the game ended, counting both sides' and the opening's.
    pub turn: u32,
    /// Each lapse once for each side, however often it happened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    #[serde(rename = "1-0")]
    FirstWins,
    #[serde(rename = "0-1")]
    SecondWins,
    #[serde(rename = "1/2-1/2")]
    Draw,
    #[serde(rename = "0-0")]
    BothLose,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Board(Ending),
    TurnLimit,
    IllegalMove {
        offence: Offence,
        detection: Detection,
    },
    /// The game ended on the board, but these averages, in microseconds, were over the limit.
    AverageTime {
        averages_us: BySide<Option<u64>>,
        overturned: Outcome,
    },
    Resigned {
        side: Side,
    },
    FalseWin {
        side: Side,
        played: Move,
    },
    /// `forfeit` after this legal move, or after `nil`.
    FalseForfeit {
        side: Side,
        after: Option<Move>,
    },
    Fault {
        side: Side,
        fault: Box<Fault>,
    },
    /// The first player failed before its first move. So did the second, unless it has earned the win.
    Walkover {
        fault: Box<Fault>,
        second_fault: Option<Box<Fault>>,
        earned: bool,
    },
}

/// An illegal move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offence {
    pub side: Side,
    pub played: Move,
    pub because: String,
}

/// Why an illegal move cost the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detection {
    AtOnce,
    Called,
    BrokeOpponent,
}

/// A lapse that changed no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub side: Side,
    pub kind: Lapse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lapse {
    UnclaimedWin,
    MissedLoss,
    MissedIllegalMove,
}

impl Verdict {
    /// The reason for which `side` is at fault, if it is. Losing on the board or resigning is no fault.
    pub fn fault_of(&self, side: Side) -> Option<&'static str> {
        match &self.cause {
            Cause::IllegalMove { offence, .. } if offence.side == side => Some("illegal-move"),
            Cause::AverageTime { averages_us, .. } => averages_us[side].map(|_| "average-time"),
            Cause::FalseWin { side: claimant, .. } | Cause::FalseForfeit { side: claimant, .. }
                if *claimant == side =>
            {
                Some("false-claim")
            }
            Cause::Fault {
                side: failed,
                fault,
            } if *failed == side => Some(fault.reason()),
            Cause::Walkover { fault, .. } if side == Side::First => Some(fault.reason()),
            Cause::Walkover {
                second_fault,
                earned: false,
                ..
            } => Some(
                second_fault
                    .as_deref()
                    .map_or("illegal-move", Fault::reason),
            ),
            _ => None,
        }
    }

    /// The same verdict with nothing that an engine said, fit to publish.
    pub fn without_quotes(&self) -> Verdict {
        let mut verdict = self.clone();
        match &mut verdict.cause {
            Cause::Fault { fault, .. } => fault.withhold_quotes(),
            Cause::Walkover {
                fault,
                second_fault,
                ..
            } => {
                std::iter::once(fault)
                    .chain(second_fault)
                    .for_each(|fault| fault.withhold_quotes());
            }
            _ => {}
        }
        verdict
    }
}

impl Cause {
    pub(crate) fn false_forfeit(side: Side, question: Question) -> Cause {
        let after = match question {
            Question::Begin => None,
            Question::After(played) => Some(played),
        };
        Cause::FalseForfeit { side, after }
    }

    pub(crate) fn outcome(&self) -> Outcome {
        match self {
            Cause::Board(ending) => ending.winner.map_or(Outcome::Draw, Outcome::win_for),
            Cause::TurnLimit => Outcome::Draw,
            Cause::AverageTime { averages_us, .. } => match (averages_us.first, averages_us.second)
            {
                (Some(_), Some(_)) => Outcome::BothLose,
                (Some(_), None) => Outcome::SecondWins,
                (None, _) => Outcome::FirstWins,
            },
            Cause::IllegalMove {
                offence: Offence { side, .. },
                ..
            }
            | Cause::Resigned { side }
            | Cause::FalseWin { side, .. }
            | Cause::FalseForfeit { side, .. }
            | Cause::Fault { side, .. } => Outcome::win_for(side.other()),
            Cause::Walkover { earned: true, .. } => Outcome::SecondWins,
            Cause::Walkover { earned: false, .. } => Outcome::BothLose,
        }
    }

    pub(crate) fn reason(&self) -> &str {
        match self {
            Cause::Board(ending) => &ending.reason,
            Cause::TurnLimit => "turn-limit",
            Cause::IllegalMove { .. } => "illegal-move",
            Cause::AverageTime { .. } => "average-time",
            Cause::Resigned { .. } => "resigned",
            Cause::FalseWin { .. } | Cause::FalseForfeit { .. } => "false-claim",
            Cause::Fault { fault, .. } | Cause::Walkover { fault, .. } => fault.reason(),
        }
    }
}

impl Outcome {
    pub fn win_for(side: Side) -> Outcome {
        match side {
            Side::First => Outcome::FirstWins,
            Side::Second => Outcome::SecondWins,
        }
    }

    pub fn winner(self) -> Option<Side> {
        Side::BOTH
            .into_iter()
            .find(|&side| self == Outcome::win_for(side))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::FirstWins => "1-0",
            Outcome::SecondWins => "0-1",
            Outcome::Draw => "1/2-1/2",
            Outcome::BothLose => "0-0",
        })
    }
}

impl FromStr for Outcome {
    type Err = String;

    /// Reads a result as a person may type it.
    fn from_str(text: &str) -> Result<Outcome, String> {
        match text
            .to_lowercase()
            .replace(char::is_whitespace, "")
            .replace(['–', '—', ':'], "-")
            .as_str()
        {
            "1-0" | "first" => Ok(Outcome::FirstWins),
            "0-1" | "second" => Ok(Outcome::SecondWins),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "draw" => Ok(Outcome::Draw),
            "0-0" | "neither" => Ok(Outcome::BothLose),
            _ => Err(format!(
                "`{}` is not a result; write 1-0 (or first), 0-1 (second), 1/2-1/2 (draw) or 0-0 (neither)",
                printable(text)
            )),
        }
    }
}

impl Lapse {
    pub fn name(self) -> &'static str {
        match self {
            Lapse::UnclaimedWin => "unclaimed-win",
            Lapse::MissedLoss => "missed-loss",
            Lapse::MissedIllegalMove => "missed-illegal-move",
        }
    }

    /// Words that follow the engine's name.
    pub fn describe(self) -> &'static str {
        match self {
            Lapse::UnclaimedWin => "flagged its winning move `nil`, where it should say `win`",
            Lapse::MissedLoss => "did not answer the winning move with `loss`",
            Lapse::MissedIllegalMove => "did not answer an illegal move with `forfeit`",
        }
    }
}
