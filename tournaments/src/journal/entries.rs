//! What one line of the journal holds.

use std::collections::HashSet;

use referee_protocols::Outcome;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Fixture, GameRecord, LONGEST_LINE};
use crate::digest::Digest;
use crate::roster::{Format, MAX_ENGINES, Roster};
use crate::schedule::estimate;

/// Far more than a roster file may ask for. It keeps an edited journal from filling memory with fixtures.
const MAX_GAMES: usize = 2_000_000;

/// The first line. Its other fields are left for later formats to choose.
#[derive(Deserialize)]
pub(super) struct Header {
    pub(super) format: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(
    clippy::large_enum_variant,
    reason = "a record is only on its way into a journal or a history"
)]
pub enum Record {
    Roster(Roster),
    LineUp(LineUp),
    Game(GameRecord),
    Ruling(Ruling),
}

/// Who is in which group of a stage, or in which pairing of a Swiss round. It replaces any earlier one for the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineUp {
    pub stage: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    pub format: Format,
    /// An engine that withdraws keeps its seat, in case it comes back. In a Swiss round, a group of one is a bye.
    pub groups: Vec<Group>,
    /// The engines that did not go on to this stage, which tells them from late entrants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub out: Vec<String>,
    /// For a Swiss round, a hash of the scores and meetings that it was paired from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Digest>,
    /// Made by `--regroup`, so the line-ups that followed from the old one fall with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regrouped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// Only groups and divisions have names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub members: Vec<String>,
}

/// A result that the instructor entered. It overrules all that came before it with its fixture's key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub fixture: Fixture,
    pub result: Outcome,
    pub why: String,
    /// Seconds since 1970.
    pub entered_at: u64,
}

impl Header {
    pub(super) fn line() -> String {
        format!(
            "{{\"format\":{FORMAT},\"referee\":\"{}\"}}\n",
            env!("CARGO_PKG_VERSION")
        )
    }
}

impl Record {
    /// Refuses whatever could not be read back.
    pub(super) fn to_line(&self) -> Result<Vec<u8>, String> {
        self.check()?;
        let mut line = serde_json::to_vec(self).map_err(|error| error.to_string())?;
        line.push(b'\n');
        if line.len() > LONGEST_LINE {
            Err("it is too long".to_owned())
        } else {
            Ok(line)
        }
    }

    /// What the rest of the crate takes for granted.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        match self {
            Record::Roster(roster) => {
                require(!roster.stages.is_empty(), "the roster has no stage")?;
                require(
                    roster.engines.len() <= MAX_ENGINES,
                    "the roster has too many engines",
                )?;
                let is_in_order = roster.engines.is_sorted_by(|a, b| a.name < b.name);
                require(
                    is_in_order,
                    "the roster's engines are not in order of name, each once",
                )?;
                require(
                    roster.stages.iter().all(|stage| stage.games > 0),
                    "a stage has no games",
                )?;
                require(
                    estimate::whole_tournament(roster) <= MAX_GAMES,
                    "the roster has too many games",
                )
            }
            Record::LineUp(line_up) => {
                let mut seen = HashSet::new();
                require(
                    line_up.members().all(|name| seen.insert(name)),
                    "the line-up seats an engine twice",
                )
            }
            Record::Game(_) | Record::Ruling(_) => Ok(()),
        }
    }
}

impl LineUp {
    pub(crate) fn members(&self) -> impl Iterator<Item = &str> {
        self.groups
            .iter()
            .flat_map(|group| &group.members)
            .map(String::as_str)
    }
}
