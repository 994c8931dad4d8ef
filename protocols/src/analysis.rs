//! What a search found out about a finished game, as plain data. What is proven and what is
//! estimated are different variants, so that nothing can word one as the other by accident.
//!
//! Every move is on the referee's board, and every proof assumes legal play from there on.

use serde::{Deserialize, Serialize};

use crate::{Effect, Move, Side};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis {
    /// The value of the start, and then of the position after each move.
    pub values: Vec<Value>,
    /// Only for a game that was lost on the board.
    pub loss: Option<Loss>,
    /// In order of play. The turning point is not among them.
    pub missed_wins: Vec<MissedWin>,
    /// For a game file, each of the [`lines`](Analysis::lines), since its readers have no rules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Variation>,
}

/// Moves that were not played, and what each would have done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variation {
    /// The number of the game's moves before it.
    pub after: usize,
    pub moves: Vec<(Move, Effect)>,
}

/// How a position stands with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    /// Proven.
    Win(Side),
    /// Proven.
    Draw,
    /// From -99 to 99. The higher, the better for the first player.
    Estimate(i8),
    /// The budget ran out, or the game has no evaluation.
    Unknown,
}

/// Where a game was lost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    At(TurningPoint),
    /// Proven: this side was lost at every turn that it had.
    FromTheStart(Side),
}

/// The loser's last move from a position that was not lost into one that was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurningPoint {
    pub choice: Choice,
    pub before: Before,
    pub after: After,
}

/// A move that was played, and one that the search prefers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// From 1, counting both sides' moves and the opening's.
    pub number: u32,
    pub side: Side,
    pub played: Move,
    /// An illegal move that nobody called gives the turn away.
    pub is_legal: bool,
    pub better: Move,
}

/// What is known of the better move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Before {
    /// Proven to win. The line starts with it.
    Won(ForcedWin),
    /// Proven not to lose.
    NotLost,
    /// Only not seen to lose.
    Estimated,
}

/// What is known of the move that was played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum After {
    /// Proven to lose. The line starts with the move after it.
    Lost(ForcedWin),
    /// The evaluation fell most here, and the proof comes only later.
    Estimated,
}

/// A proven win.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForcedWin {
    /// It takes no more than so many of the winner's moves, against any defence. A long win is not
    /// counted.
    pub within: Option<u32>,
    /// Both sides' moves, against one defence, as far as the budget allowed.
    pub line: Vec<Move>,
}

/// A proven win that was not played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissedWin {
    pub choice: Choice,
    /// The line starts with the better move.
    pub win: ForcedWin,
    /// Whether the move played is proven not to win. Otherwise no win was found after it.
    pub is_proven: bool,
}

impl Analysis {
    pub fn turning_point(&self) -> Option<&TurningPoint> {
        match &self.loss {
            Some(Loss::At(point)) => Some(point),
            _ => None,
        }
    }

    /// Every better move and winning line, with the number of the game's moves before it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[Move])> {
        let mut lines: Vec<(usize, &[Move])> = Vec::new();
        let before = |choice: &Choice| (choice.number as usize).saturating_sub(1);
        if let Some(point) = self.turning_point() {
            lines.push((
                before(&point.choice),
                std::slice::from_ref(&point.choice.better),
            ));
            if let Before::Won(win) = &point.before {
                lines.push((before(&point.choice), &win.line));
            }
            if let After::Lost(win) = &point.after {
                lines.push((point.choice.number as usize, &win.line));
            }
        }
        let missed = self.missed_wins.iter();
        lines.extend(missed.map(|missed| (before(&missed.choice), &*missed.win.line)));
        lines.into_iter().filter(|(_, line)| !line.is_empty())
    }

    /// What each move of one of its lines does in a game file.
    pub fn effects(&self, after: usize, line: &[Move]) -> impl Iterator<Item = &Effect> {
        let is_same = |variation: &&Variation| {
            variation.after == after && variation.moves.iter().map(|(played, _)| played).eq(line)
        };
        let found = self.variations.iter().find(is_same);
        (found.into_iter()).flat_map(|variation| variation.moves.iter().map(|(_, effect)| effect))
    }

    /// Whether it is proven where the game was lost, so that no longer search can change that.
    pub fn is_settled(&self) -> bool {
        self.loss.is_some() && self.turning_point().is_none_or(TurningPoint::is_proven)
    }
}

impl Loss {
    pub fn loser(&self) -> Side {
        match self {
            Loss::At(point) => point.choice.side,
            Loss::FromTheStart(side) => *side,
        }
    }
}

impl TurningPoint {
    /// Whether both halves are: the move loses, and the better one does not.
    pub fn is_proven(&self) -> bool {
        self.before != Before::Estimated && self.after != After::Estimated
    }
}
