//! A job array's folder, named as the job is: the description that its tasks read, and the files
//! that each writes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::Roster;
use serde::{Deserialize, Serialize};

use super::client::Job;
use super::{FOLDER, entries, inbox, publish};
use crate::driver::Prepared;

const PREFIX: &str = "referee-";
const SPEC_FILE: &str = "order.json";
pub(super) const SCRIPT: &str = "task.sh";
/// In bytes.
const LOG_TAIL: u64 = 2000;

/// All that the tasks need to know. Its paths are absolute.
#[derive(Serialize, Deserialize)]
pub(super) struct JobSpec {
    /// The referee's version.
    pub(super) release: String,
    pub(super) results: PathBuf,
    /// What no engine may see.
    pub(super) secrets: Vec<PathBuf>,
    /// Where it was submitted, if not to this machine's cluster.
    #[serde(default)]
    pub(super) clusters: Option<String>,
    pub(super) roster: Roster,
    /// By each engine's version.
    pub(super) programs: HashMap<Digest, Prepared>,
    /// Each task's games.
    pub(super) tasks: Vec<Vec<Fixture>>,
}

pub(super) struct Array {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) spec: JobSpec,
}

impl Array {
    pub(super) fn create(spec: JobSpec) -> io::Result<Array> {
        // The games in it hold what students' programs printed.
        files::create_private_folder(&spec.results.join(FOLDER))?;
        fs::create_dir_all(inbox::folder(&spec.results))?;
        let draft = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(10)
            .tempdir_in(spec.results.join(FOLDER))?;
        fs::write(draft.path().join(SCRIPT), include_str!("task.sh"))?;
        publish(
            &draft.path().join(SPEC_FILE),
            &[&serde_json::to_vec(&spec)?],
        )?;
        Ok(Array::at(draft.keep(), spec))
    }

    pub(super) fn open(folder: &Path) -> io::Result<Array> {
        Ok(Array::at(
            folder.to_owned(),
            serde_json::from_slice(&fs::read(folder.join(SPEC_FILE))?)?,
        ))
    }

    fn at(folder: PathBuf, spec: JobSpec) -> Array {
        Array {
            name: folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            folder,
            spec,
        }
    }

    /// The arrays that earlier runs have left. Those in a copy of a results folder belong to the
    /// original.
    pub(super) fn all_in(results: &Path) -> Vec<Array> {
        let arrays =
            entries(&results.join(FOLDER)).filter_map(|entry| Array::open(&entry.path()).ok());
        arrays
            .filter(|array| array.spec.results.canonicalize().ok() == results.canonicalize().ok())
            .collect()
    }

    pub(super) fn job(&self) -> Job {
        Job {
            name: self.name.clone(),
            clusters: self.spec.clusters.clone(),
        }
    }

    pub(super) fn games_of(&self, task: usize) -> &[Fixture] {
        self.spec.tasks.get(task).map_or(&[], Vec::as_slice)
    }

    /// The ids of the games that a task has delivered, one a line, for its own use if it is
    /// requeued.
    pub(super) fn played_list(&self, task: usize) -> PathBuf {
        self.folder.join(format!("{task}.played"))
    }

    /// The last line that a task printed. An error if it has no log.
    pub(super) fn last_words(&self, task: usize) -> io::Result<Option<String>> {
        let mut log = File::open(self.folder.join(format!("{task}.log")))?;
        log.seek(SeekFrom::Start(
            log.metadata()?.len().saturating_sub(LOG_TAIL),
        ))?;
        let mut tail = Vec::new();
        log.take(LOG_TAIL).read_to_end(&mut tail)?;
        let tail = decode(&tail);
        let line = tail.lines().rfind(|line| !line.trim().is_empty());
        Ok(line.map(|line| printable(line.trim_start_matches("error: ")).into_owned()))
    }

    /// Whatever cannot be removed now is tried again by the next run.
    pub(super) fn remove(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}
