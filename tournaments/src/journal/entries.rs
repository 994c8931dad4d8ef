//! What one line of the journal holds.

use referee_protocols::Outcome;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Fixture, GameRecord, MAX_LINE_LENGTH};
use crate::digest::Digest;
use crate::formats::LineUp;
use crate::roster::{MAX_ENGINES, Roster};

/// Far more than a roster file may ask for. It keeps an edited journal from filling memory with
/// fixtures.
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
    Release(Release),
    Annulment(Annulment),
    /// A hash of the files that `[grant]` names, written when it changes.
    GrantedFiles(Digest),
}

/// The games with these keys have no result until they are played again, or ruled on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annulment {
    pub keys: Vec<Digest>,
    /// It becomes each new record's reason.
    pub why: String,
}

/// A result that the instructor entered. It overrules all that came before it with its fixture's
/// key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub fixture: Fixture,
    pub result: Outcome,
    pub why: String,
    /// Seconds since 1970.
    pub entered_at: u64,
    /// The login name of the user who entered it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entered_by: Option<String>,
}

/// Grades as they were handed out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Release {
    /// Seconds since 1970.
    pub released_at: u64,
    pub full_marks: f64,
    pub grades: Vec<ReleasedGrade>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReleasedGrade {
    pub name: String,
    /// The [`program`](crate::roster::Engine::program) that earned it.
    pub program: Option<Digest>,
    /// The points before the late penalty and the adjustment.
    pub earned: f64,
    pub points: f64,
    pub explanation: String,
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
        if line.len() > MAX_LINE_LENGTH {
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
                    roster.estimated_games() <= MAX_GAMES,
                    "the roster has too many games",
                )
            }
            Record::LineUp(line_up) => line_up.check(),
            Record::Release(release) => require(
                release.full_marks > 0.0,
                "the released grades are out of nothing",
            ),
            Record::Game(_)
            | Record::Ruling(_)
            | Record::Annulment(_)
            | Record::GrantedFiles(_) => Ok(()),
        }
    }
}
