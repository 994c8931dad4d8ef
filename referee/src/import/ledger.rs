//! What earlier imports brought. It tells the instructor's edits, to files or to the roster, from a student's changes.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use serde::{Deserialize, Serialize};

use crate::error::{CliError, Context};

const FILE: &str = ".imported.json";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// By `Student::key`.
    pub(super) students: BTreeMap<String, Imported>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Imported {
    /// Under `submissions/`.
    pub(super) folder: String,
    pub(super) digest: Digest,
}

impl Ledger {
    pub(super) fn read(class: &Path) -> Result<Ledger, CliError> {
        let path = class.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Ledger::default()),
            bytes => bytes.context(format!("read {}", path.display()))?,
        };
        serde_json::from_slice(&bytes).map_err(|error| {
            CliError::Input(format!(
                "{} is damaged ({error}); delete it, and import again",
                path.display()
            ))
        })
    }

    pub(super) fn write(&self, class: &Path) -> io::Result<()> {
        files::replace(&class.join(FILE), &serde_json::to_vec_pretty(self)?)
    }
}
