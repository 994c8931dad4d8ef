//! The folder that is imported into: its roster, its submissions and its ledger.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use referee_protocols::Rules;
use referee_tournaments::files;
use referee_tournaments::roster::{self, ListedEngine, Recipe, Settings};

use super::ledger::Ledger;
use super::unpack::StudentFiles;
use crate::error::{CliError, Context};

pub(super) const SUBMISSIONS: &str = "submissions";
pub(super) const REPLACED: &str = "replaced";
const DRAFT_PREFIX: &str = ".draft-";

pub(super) struct ClassFolder {
    pub(super) folder: PathBuf,
    pub(super) settings: Settings,
    /// From `[defaults]`.
    pub(super) recipe: Recipe,
    /// The engines that the roster had before this import.
    pub(super) engines: Vec<ListedEngine>,
    pub(super) ledger: Ledger,
    pub(super) roster_bytes: Vec<u8>,
    /// It has no roster yet.
    pub(super) is_new: bool,
}

impl ClassFolder {
    pub(super) fn open(folder: &Path, game: Option<Rules>) -> Result<ClassFolder, CliError> {
        if folder.exists() && !folder.is_dir() {
            let folder = folder.display();
            return Err(CliError::Input(format!(
                "{folder} is a file; give --to a folder"
            )));
        }
        let rules = game.clone().unwrap_or_default();
        let mut class = ClassFolder {
            folder: folder.to_owned(),
            roster_bytes: Vec::new(),
            is_new: true,
            settings: Settings {
                rules,
                ..Settings::default()
            },
            recipe: Recipe::default(),
            engines: Vec::new(),
            ledger: Ledger::default(),
        };
        let roster = class.roster();
        if !roster.exists() {
            return Ok(class);
        }
        let (written, engines) = roster::load_draft(&roster).map_err(CliError::input)?;
        (class.settings, class.recipe, class.engines) =
            (written.settings, written.defaults.recipe, engines);
        let played = class.settings.rules.game_name();
        if game.is_some_and(|game| game.game_name() != played) {
            let roster = roster.display();
            return Err(CliError::Input(format!(
                "{roster} is for {played}; change `game` there, or leave out --game"
            )));
        }
        class.roster_bytes = fs::read(&roster).context(format!("read {}", roster.display()))?;
        (class.ledger, class.is_new) = (Ledger::read(folder)?, false);
        Ok(class)
    }

    pub(super) fn roster(&self) -> PathBuf {
        self.folder.join("roster.toml")
    }

    pub(super) fn submission(&self, folder: &str) -> PathBuf {
        self.folder.join(SUBMISSIONS).join(folder)
    }

    /// What a folder under `submissions/` would give if it were handed in.
    pub(super) fn files_in(&self, folder: &str) -> Option<StudentFiles> {
        StudentFiles::from_folder(&self.submission(folder)).ok()
    }

    /// Also removes the drafts of an import that was killed.
    pub(super) fn create(&self) -> io::Result<()> {
        fs::create_dir_all(self.folder.join(SUBMISSIONS))?;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(DRAFT_PREFIX)
            {
                // A plain file is not ours, and another user's draft is theirs to remove.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(())
    }

    pub(super) fn write_roster(&self, bytes: &[u8]) -> io::Result<()> {
        files::replace(
            &self
                .roster()
                .canonicalize()
                .unwrap_or_else(|_| self.roster()),
            bytes,
        )
    }

    /// The folder appears whole or not at all. One that is there already moves to `replaced/`.
    pub(super) fn write_submission(&self, name: &str, files: &StudentFiles) -> io::Result<()> {
        let private = fs::Permissions::from_mode(0o700);
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .permissions(private)
            .tempdir_in(&self.folder)?;
        let (written, folder) = (draft.path().join("files"), self.submission(name));
        files.write(&written)?;
        if folder.exists() {
            let versions = self.folder.join(REPLACED).join(name);
            fs::create_dir_all(&versions)?;
            let mut places = (1..).map(|number: u32| versions.join(number.to_string()));
            let free = places.find(|place| place.symlink_metadata().is_err());
            fs::rename(&folder, free.unwrap_or_default())?;
        }
        fs::rename(written, folder)
    }
}
