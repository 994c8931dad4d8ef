//! How a game came out, and why. A verdict holds no names, so it can be explained with aliases.

use std::fmt;
use std::str::FromStr;

use referee_text::escape::printable;
use serde::{Deserialize, Serialize};

use crate::{Answer, BySide, Ending, Fault, IllegalMove, Move, Reply, Side};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    #[serde(
        default = "Revision::first",
        skip_serializing_if = "Revision::is_first"
    )]
    pub revision: Revision,
}

/// The rules of judging that a game was played under. A recorded game is always judged by its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Revision {
    /// Only after a fault of the first player's did the second have to earn its win.
    First,
    /// It must earn every win that comes before it has been asked anything.
    EarnedWins,
}

impl Revision {
    pub const CURRENT: Revision = Revision::EarnedWins;

    fn first() -> Revision {
        Revision::First
    }

    fn is_first(&self) -> bool {
        *self == Revision::First
    }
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

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// The first player failed before its first move. So did the second, unless it has earned the
    /// win.
    Walkover {
        fault: Box<Fault>,
        second_fault: Option<Box<Fault>>,
        earned: bool,
    },
    /// The same, where the first player lost by `cause` before the second had seen a question.
    EarlyLoss {
        cause: Box<Cause>,
        second_fault: Option<Box<Fault>>,
        earned: bool,
    },
}

/// An illegal move.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Offence {
    pub side: Side,
    pub played: Move,
    pub because: IllegalMove,
}

/// Why an illegal move cost the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detection {
    AtOnce,
    Called,
    BrokeOpponent,
}

/// A lapse that changed no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// The reason for which `side` is at fault, if it is. Losing on the board or resigning is no
    /// fault. `last_answer` is the game's last, which says why a second player did not earn its
    /// win.
    pub fn fault_of(&self, side: Side, last_answer: Option<&Answer>) -> Option<&'static str> {
        if side == Side::Second && self.has_unearned_win() {
            // A reply that came too late is a fault here, and a move in the record.
            if let Cause::Walkover {
                second_fault: Some(fault),
                ..
            }
            | Cause::EarlyLoss {
                second_fault: Some(fault),
                ..
            } = &self.cause
            {
                return Some(fault.reason());
            }
            return match last_answer? {
                Answer::Reply(Reply::Move { .. }) => Some("illegal-move"),
                Answer::Reply(Reply::Forfeit) => Some("false-claim"),
                Answer::Reply(Reply::Loss) => None,
                Answer::Fault(fault) => Some(fault.reason()),
            };
        }
        self.cause.fault_of(side)
    }

    /// Whether [`fault_of`](Verdict::fault_of) may need the last answer.
    pub fn has_unearned_win(&self) -> bool {
        self.cause.was_earned() == Some(false)
    }

    /// How many moves were replied, at most, counting the opening's. A second player that was asked
    /// to earn its win may have added one to the first player's.
    pub fn max_moves(&self) -> u32 {
        self.turn
            .saturating_add(u32::from(matches!(self.cause, Cause::EarlyLoss { .. })))
    }

    /// The same verdict with nothing that an engine said, fit to publish.
    pub fn without_quotes(&self) -> Verdict {
        self.quoting(|_| false)
    }

    /// The same verdict with only the words of the sides that `may_quote` accepts.
    pub fn quoting(&self, may_quote: impl Fn(Side) -> bool) -> Verdict {
        let mut verdict = self.clone();
        for (side, fault) in verdict.cause.faults_mut() {
            if !may_quote(side) {
                fault.withhold_quotes();
            }
        }
        verdict
    }

    /// Whether two verdicts are the same but for the stored reason why a move was illegal, which
    /// any release may reword.
    pub fn agrees_with(&self, other: &Verdict) -> bool {
        let unworded = |verdict: &Verdict| {
            let mut verdict = verdict.clone();
            verdict.cause.clear_wording();
            verdict
        };
        self == other || unworded(self) == unworded(other)
    }
}

impl Cause {
    fn fault_of(&self, side: Side) -> Option<&'static str> {
        match self {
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
            Cause::EarlyLoss { cause, .. } => cause.fault_of(side),
            _ => None,
        }
    }

    /// Whether the second player earned its win, if it had to.
    pub fn was_earned(&self) -> Option<bool> {
        match self {
            Cause::Walkover { earned, .. } | Cause::EarlyLoss { earned, .. } => Some(*earned),
            _ => None,
        }
    }

    fn faults_mut(&mut self) -> Vec<(Side, &mut Fault)> {
        let (mut faults, second_fault) = match self {
            Cause::Fault { side, fault } => return vec![(*side, fault)],
            Cause::Walkover {
                fault,
                second_fault,
                ..
            } => (vec![(Side::First, &mut **fault)], second_fault),
            Cause::EarlyLoss {
                cause,
                second_fault,
                ..
            } => (cause.faults_mut(), second_fault),
            _ => return Vec::new(),
        };
        faults.extend(
            second_fault
                .as_deref_mut()
                .map(|fault| (Side::Second, fault)),
        );
        faults
    }

    fn clear_wording(&mut self) {
        match self {
            Cause::IllegalMove { offence, .. } => offence.because.0.clear(),
            Cause::EarlyLoss { cause, .. } => cause.clear_wording(),
            _ => {}
        }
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
            Cause::Walkover { earned: true, .. } | Cause::EarlyLoss { earned: true, .. } => {
                Outcome::SecondWins
            }
            Cause::Walkover { earned: false, .. } | Cause::EarlyLoss { earned: false, .. } => {
                Outcome::BothLose
            }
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
            Cause::EarlyLoss { cause, .. } => cause.reason(),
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
