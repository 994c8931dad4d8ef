//! What a roster says about a stage, and about scoring.

use std::fmt;

use referee_protocols::{Outcome, Side};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stage {
    pub format: Format,
    /// In each match. Even.
    pub games: u32,
    pub symmetries: bool,
    pub openings: bool,
    /// Only this many of the best places in the stage before go on to this one.
    pub advance: Option<u32>,
    /// In a round robin, each engine meets only this many others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponents: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    Groups {
        size: u32,
    },
    Divisions,
    /// By default, enough rounds to leave one leader.
    Swiss {
        rounds: Option<u32>,
    },
    Gauntlet,
    /// A level match goes on for up to this many further pairs of games.
    Knockout {
        tie_break_pairs: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

/// A stage, and the round in it if its format has rounds. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoundId {
    pub stage: u32,
    pub round: Option<u32>,
}

impl Stage {
    /// Whether an engine with this place in the stage before goes on to this one.
    pub(super) fn admits(&self, place: u32) -> bool {
        self.advance.is_none_or(|last| place <= last)
    }
}

impl Format {
    /// As a roster spells it.
    pub fn name(self) -> &'static str {
        match self {
            Format::RoundRobin => "round-robin",
            Format::Groups { .. } => "groups",
            Format::Divisions => "divisions",
            Format::Swiss { .. } => "swiss",
            Format::Gauntlet => "gauntlet",
            Format::Knockout { .. } => "knockout",
        }
    }

    pub fn is_knockout(self) -> bool {
        matches!(self, Format::Knockout { .. })
    }

    /// "group A", "division 2", "semi-final".
    pub fn group_title(self, name: &str) -> String {
        match self {
            Format::Divisions => format!("division {name}"),
            Format::Knockout { .. } => name.to_owned(),
            _ => format!("group {name}"),
        }
    }

    /// Whether each group has its own first place. Otherwise places run on from group to group.
    pub(super) fn has_parallel_groups(self) -> bool {
        matches!(self, Format::Groups { .. })
    }
}

impl Scoring {
    pub fn points(&self, result: Outcome, side: Side) -> f64 {
        match result {
            Outcome::Draw => self.draw,
            _ if result.winner() == Some(side) => self.win,
            _ => self.loss,
        }
    }
}

impl Default for Stage {
    fn default() -> Stage {
        Stage {
            format: Format::RoundRobin,
            games: 2,
            symmetries: false,
            openings: false,
            advance: None,
            opponents: None,
        }
    }
}

impl Default for Scoring {
    fn default() -> Scoring {
        Scoring {
            win: 1.0,
            draw: 0.5,
            loss: 0.0,
        }
    }
}

impl fmt::Display for RoundId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.round {
            Some(round) => write!(f, "round {round} of stage {}", self.stage),
            None => write!(f, "stage {}", self.stage),
        }
    }
}
