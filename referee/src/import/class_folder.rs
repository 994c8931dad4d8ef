//! The folder that is imported into: its roster, its submissions and its ledger.

use std::path::{Path, PathBuf};
use std::{fs, io};

use referee_protocols::Rules;
use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_tournaments::files;
use referee_tournaments::roster::{self, ListedEngine, MAX_ENGINES, Settings};
use tempfile::TempDir;
use toml_edit::{DocumentMut, Item, Value};

use super::ledger::{Imported, Ledger};
use super::placement::{Fate, Placement};
use super::roster_text::RosterText;
use crate::error::{CliError, Context};

pub(super) const SUBMISSIONS: &str = "submissions";
pub(super) const REPLACED: &str = "replaced";

pub(super) struct ClassFolder {
    pub(super) folder: PathBuf,
    pub(super) settings: Settings,
    /// The engines that the roster had before this import.
    pub(super) engines: Vec<ListedEngine>,
    pub(super) ledger: Ledger,
    roster_bytes: Vec<u8>,
}

impl ClassFolder {
    pub(super) fn open(folder: &Path, game: Option<Rules>) -> Result<ClassFolder, CliError> {
        if folder.exists() && !folder.is_dir() {
            return Err(CliError::Input(format!(
                "{} is a file; give --to a folder",
                folder.display()
            )));
        }
        let rules = game.clone().unwrap_or_default();
        let mut class = ClassFolder {
            folder: folder.to_owned(),
            roster_bytes: roster::template(&rules, None).into(),
            settings: Settings {
                rules,
                ..Settings::default()
            },
            engines: Vec::new(),
            ledger: Ledger::default(),
        };
        let roster = class.roster();
        if !roster.exists() {
            return Ok(class);
        }
        (class.settings, class.engines) = roster::load_draft(&roster).map_err(CliError::input)?;
        let played = class.settings.rules.game_name();
        if game.is_some_and(|game| game.game_name() != played) {
            let roster = roster.display();
            return Err(CliError::Input(format!(
                "{roster} is for {played}; change `game` there, or leave out --game"
            )));
        }
        class.roster_bytes = fs::read(&roster).context(format!("read {}", roster.display()))?;
        class.ledger = Ledger::read(folder)?;
        Ok(class)
    }

    pub(super) fn roster(&self) -> PathBuf {
        self.folder.join("roster.toml")
    }

    pub(super) fn submission(&self, folder: &str) -> PathBuf {
        self.folder.join(SUBMISSIONS).join(folder)
    }

    /// Files first, then the roster, then the ledger: stopped anywhere, the same import run again finishes the job.
    pub(super) fn save(&mut self, placements: &[Placement]) -> Result<(), CliError> {
        let added: Vec<&Placement> = placements
            .iter()
            .filter(|placement| placement.fate == Fate::Added)
            .collect();
        let roster_text = self.roster_with(&added)?;
        let writing = format!("write to {}", self.folder.display());
        fs::create_dir_all(self.folder.join(SUBMISSIONS)).context(&writing)?;
        for placement in placements
            .iter()
            .filter(|placement| placement.fate.is_taken())
        {
            self.write_files(placement).context(&writing)?;
            let imported = Imported {
                folder: placement.folder.clone(),
                digest: placement.submission.digest,
            };
            self.ledger
                .students
                .insert(placement.student.key(), imported);
        }
        if !added.is_empty() {
            let roster = self
                .roster()
                .canonicalize()
                .unwrap_or_else(|_| self.roster());
            files::replace(&roster, &roster_text).context(&writing)?;
        }
        self.ledger.write(&self.folder).context(&writing)
    }

    /// Only adds to the end, so that every edit and comment stays.
    fn roster_with(&self, added: &[&Placement]) -> Result<Vec<u8>, CliError> {
        let refuse = |why: String| Err(CliError::Input(format!("nothing was imported: {why}")));
        let total = self.engines.len() + added.len();
        if total > MAX_ENGINES {
            return refuse(format!(
                "that makes {total} engines, and the limit is {MAX_ENGINES}; split the class"
            ));
        }
        let is_inline = |document: DocumentMut| document.get("engine").is_some_and(Item::is_value);
        if !added.is_empty() && decode(&self.roster_bytes).parse().is_ok_and(is_inline) {
            return refuse(format!(
                "{} has `engine = […]`; list each under `[[engine]]`",
                self.roster().display()
            ));
        }
        let entries: String = added.iter().map(|placement| entry(placement)).collect();
        let mut text = RosterText::new(&self.roster_bytes);
        text.append(&entries);
        Ok(text.to_bytes())
    }

    fn write_files(&self, placement: &Placement) -> io::Result<()> {
        let folder = self.submission(&placement.folder);
        if placement.fate != Fate::Replaced && folder.exists() {
            return Ok(());
        }
        let draft = TempDir::with_prefix_in(".draft-", &self.folder)?;
        let files = draft.path().join("files");
        placement.submission.write(&files)?;
        if placement.fate == Fate::Replaced {
            let shelf = self.folder.join(REPLACED).join(&placement.folder);
            fs::create_dir_all(&shelf)?;
            let mut places = (1..).map(|number: u32| shelf.join(number.to_string()));
            fs::rename(
                &folder,
                places
                    .find(|place| place.symlink_metadata().is_err())
                    .unwrap_or_default(),
            )?;
        }
        fs::rename(files, folder)
    }
}

fn entry(
    Placement {
        student,
        name,
        folder,
        ..
    }: &Placement,
) -> String {
    let mut remarks: Vec<&str> = [&*student.name]
        .into_iter()
        .filter(|full_name| full_name != name)
        .collect();
    remarks.extend(student.late.then_some("handed in late"));
    remarks.extend(student.doubt.as_deref());
    let remarks: String = printable(&remarks.join("; ")).chars().take(300).collect();
    let comment = if remarks.is_empty() {
        remarks
    } else {
        format!("# {remarks}\n")
    };
    let id = match student.ids.as_slice() {
        [] => String::new(),
        [id] => format!("id = {}\n", Value::from(id)),
        team => format!("id = {}\n", team.iter().collect::<Value>()),
    };
    let path = Value::from(format!("{SUBMISSIONS}/{folder}"));
    format!(
        "\n{comment}[[engine]]\nname = {}\npath = {path}\n{id}",
        Value::from(name)
    )
}
