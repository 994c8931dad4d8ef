//! Tournament formats: who meets whom, and how they are ranked. Pure functions of plain data.
//!
//! Each format is a module that implements `System`. To add one, write that module, give it a
//! variant of [`Format`] and a line in `Format::system`, and read its keys in the roster.

pub(crate) mod divisions;
pub(crate) mod estimate;
mod field;
mod gauntlet;
pub(crate) mod groups;
pub(crate) mod knockout;
mod line_up;
mod matches;
mod ranking;
mod round_robin;
mod stage;
mod state;
pub(crate) mod swiss;
mod system;
mod table;
mod warning;

pub(crate) use field::{Field, Player};
pub use knockout::{Bracket, BracketMatch, BracketRound, Contender, Decision};
pub use line_up::{Draw, Group, LineUp, Reseating, Seat};
pub(crate) use matches::{Match, MatchRule, NextGame};
pub use stage::{Format, RoundId, Scoring, Stage};
pub(crate) use state::{GroupMatches, Round, StageState};
pub use swiss::rounds as swiss_rounds;
pub(crate) use system::{NextRound, System};
pub(crate) use table::round_points;
pub use table::{GroupTable, Placed, Row, StageTable, Tally, TieBreak, TieBreakKind};
pub use warning::Warning;

impl Format {
    pub(crate) fn system(self) -> Box<dyn System> {
        match self {
            Format::RoundRobin => Box::new(round_robin::RoundRobin),
            Format::Groups { size } => Box::new(groups::Groups { size }),
            Format::Divisions => Box::new(divisions::Divisions),
            Format::Swiss { rounds } => Box::new(swiss::Swiss { rounds }),
            Format::Gauntlet => Box::new(gauntlet::Gauntlet),
            Format::Knockout { tie_break_pairs } => {
                Box::new(knockout::Knockout { tie_break_pairs })
            }
        }
    }
}
