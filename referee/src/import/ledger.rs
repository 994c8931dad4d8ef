//! What earlier imports brought. It tells the instructor's edits from a student's changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use serde::{Deserialize, Serialize};

use super::unpack::path_problem;
use crate::error::{CliError, Context};

const FILE: &str = ".imported.json";
/// Raised when files can get other names than before. Release 0.1 wrote no number.
const FORMAT: u32 = 2;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// By `Student::key`.
    pub(super) students: BTreeMap<String, Imported>,
    /// The keys of those who were entered as `missing`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) missing: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Imported {
    /// Under `submissions/`.
    pub(super) folder: String,
    pub(super) digest: Digest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    format: Option<u32>,
}

impl Ledger {
    pub(super) fn read(class: &Path) -> Result<Ledger, CliError> {
        let path = class.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Ledger::default()),
            bytes => bytes.context(format!("read {}", path.display()))?,
        };
        let mut ledger: Ledger = serde_json::from_slice(&bytes).map_err(|error| {
            let path = path.display();
            CliError::Input(format!(
                "{path} is damaged ({error}); delete it, and import again"
            ))
        })?;
        let is_safe = |folder: &str| path_problem(folder).is_none() && !folder.contains('/');
        ledger
            .students
            .retain(|_, imported| is_safe(&imported.folder));
        Ok(ledger)
    }

    pub(super) fn write(&self, class: &Path) -> io::Result<()> {
        files::replace(&class.join(FILE), &serde_json::to_vec_pretty(self)?)
    }

    /// Whether every import so far was by a release that left out the students with no program.
    pub(super) fn is_old(&self) -> bool {
        !self.students.is_empty()
            && self.missing.is_empty()
            && self.students.values().all(Imported::is_old)
    }
}

impl Imported {
    pub(super) fn new(folder: String, digest: Digest) -> Imported {
        Imported {
            folder,
            digest,
            format: Some(FORMAT),
        }
    }

    /// Whether the same download could now give other names.
    pub(super) fn is_old(&self) -> bool {
        self.format != Some(FORMAT)
    }
}
