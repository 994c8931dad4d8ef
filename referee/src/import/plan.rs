//! All that an import will do, worked out before anything is written.

use std::sync::atomic::{AtomicBool, Ordering};

use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_tournaments::roster::{MAX_ENGINES, template};
use toml_edit::{DocumentMut, Item, Value};

use super::class_folder::{ClassFolder, SUBMISSIONS};
use super::download::Download;
use super::ledger::{Imported, Ledger};
use super::placement::{Missing, MissingStatus, Placement, Placer, Status};
use super::roster_text::RosterText;
use super::sites::Site;
use super::student::Student;
use crate::error::{CliError, Context};

/// The most that a roster allows in a label.
const MAX_FULL_NAME_LENGTH: usize = 200;

pub(crate) struct Plan {
    pub(super) class: ClassFolder,
    pub(super) site: Site,
    pub(super) placements: Vec<Placement>,
    pub(super) missing: Vec<Missing>,
    pub(super) unplaced: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Plan {
    pub(super) fn new(
        mut class: ClassFolder,
        download: Download,
        replace: Option<&[String]>,
    ) -> Result<Plan, CliError> {
        let mut placer = Placer::new(&class);
        let placements = placer.place_programs(download.programs, replace)?;
        // The instructor may have graded by hand those whom an earlier release left out.
        let is_class_list = download.site == Site::ClassList;
        let may_add = is_class_list
            || !class.ledger.is_old()
            || placements
                .iter()
                .any(|placement| placement.status.is_written());
        let missing = download.missing.into_iter();
        let missing: Vec<Missing> = missing
            .map(|(student, why)| placer.place_missing(student, why, may_add))
            .collect();
        if class.is_new {
            let students = if is_class_list {
                missing.len()
            } else {
                placements.len()
            };
            let students = Some(students).filter(|&students| students > 1);
            class.roster_bytes = template(&class.settings.rules, &class.folder, students).into();
        }
        Ok(Plan {
            class,
            site: download.site,
            placements,
            missing,
            unplaced: download.unplaced,
            warnings: download.warnings,
        })
    }

    /// Writes the files, then the roster, then the ledger. Wherever that stops, the same import
    /// finishes the job. Setting `stop` ends it between two students, with no draft left.
    pub(crate) fn save(&self, stop: &AtomicBool) -> Result<(), CliError> {
        let class = &self.class;
        let (roster, ledger) = (self.roster()?, self.ledger());
        let writing = format!("write to {}", class.folder.display());
        class.create().context(&writing)?;
        for Placement {
            status,
            folder,
            files,
            ..
        } in &self.placements
        {
            if stop.load(Ordering::Relaxed) {
                return Err(CliError::interrupted().and("The same command finishes the import."));
            }
            if *status == Status::Replaced
                || (status.is_written() && !class.submission(folder).exists())
            {
                class.write_submission(folder, files).context(&writing)?;
            }
        }
        if let Some(bytes) = roster {
            class.write_roster(&bytes).context(&writing)?;
        }
        if ledger != class.ledger {
            ledger.write(&class.folder).context(&writing)?;
        }
        Ok(())
    }

    fn ledger(&self) -> Ledger {
        let mut ledger = self.class.ledger.clone();
        for Placement {
            student,
            status,
            folder,
            files,
            ..
        } in &self.placements
        {
            let key = student.key();
            let mut old = self
                .class
                .ledger
                .students
                .values()
                .filter(|imported| imported.is_old());
            if status.is_written()
                || (*status == Status::Unchanged && !old.any(|old| old.folder == *folder))
            {
                ledger.missing.remove(&key);
                ledger
                    .students
                    .insert(key, Imported::new(folder.clone(), files.digest()));
            }
        }
        let entered = self.missing.iter().filter(|missing| {
            matches!(
                missing.status,
                MissingStatus::Added(_) | MissingStatus::AlreadyMissing
            )
        });
        ledger
            .missing
            .extend(entered.map(|missing| missing.student.key()));
        ledger
    }

    /// The roster's new bytes, if it changes. Every edit and comment of the instructor's stays.
    fn roster(&self) -> Result<Option<Vec<u8>>, CliError> {
        let class = &self.class;
        let mut text = RosterText::new(&class.roster_bytes);
        let unedited = text.to_bytes();
        let mut total = class.engines.len();
        for placement in &self.placements {
            let path = format!(
                "path = {}\n",
                Value::from(format!("{SUBMISSIONS}/{}", placement.folder))
            );
            let listed = placement.listed.as_ref();
            // A `late` that is there already is the instructor's decision.
            let is_late =
                placement.student.late && !listed.is_some_and(|engine| engine.has_late_key);
            let late = if is_late { "late = true\n" } else { "" };
            match (placement.status, listed) {
                (Status::Added, _) => {
                    text.append(&self.entry(&placement.student, &placement.name, &(path + late)));
                    total += 1;
                }
                (Status::NoLongerMissing, Some(engine)) => {
                    let path = if engine.path.is_none() { &path } else { "" };
                    if let Some(line) = engine.missing_line {
                        text.replace_line(line, &format!("{path}{late}"));
                    }
                }
                (Status::Replaced, Some(engine)) => {
                    if let Some(line) = engine.path_line {
                        text.insert_before(line, late);
                    }
                }
                _ => {}
            }
        }
        for Missing {
            student, status, ..
        } in &self.missing
        {
            if let MissingStatus::Added(name) = status {
                text.append(&self.entry(student, name, "missing = true\n"));
                total += 1;
            }
        }
        let bytes = Some(text.to_bytes()).filter(|bytes| *bytes != unedited);
        let is_inline = |document: DocumentMut| document.get("engine").is_some_and(Item::is_value);
        let refusal = if total > MAX_ENGINES {
            format!("that makes {total} engines, and the limit is {MAX_ENGINES}; split the class")
        } else if bytes.is_some() && decode(&class.roster_bytes).parse().is_ok_and(is_inline) {
            let roster = class.roster();
            format!(
                "{} has `engine = […]`; list each under `[[engine]]`",
                roster.display()
            )
        } else {
            return Ok(bytes);
        };
        Err(CliError::Input(format!("nothing was imported: {refusal}")))
    }

    /// `program` is the lines about the program, or the one that says that there is none.
    fn entry(&self, student: &Student, name: &str, program: &str) -> String {
        let full_name: String = printable(student.name.trim())
            .chars()
            .take(MAX_FULL_NAME_LENGTH)
            .collect();
        let has_key = self.site.needs_full_names() && !full_name.is_empty();
        let remarks = [
            Some(&*student.name).filter(|&full_name| !has_key && full_name != name),
            student.doubt.as_deref(),
        ];
        let remarks: Vec<&str> = remarks.into_iter().flatten().collect();
        let remarks: String = printable(&remarks.join("; ")).chars().take(300).collect();
        let lines = [
            (!remarks.is_empty()).then(|| format!("# {remarks}\n")),
            Some(format!(
                "[[engine]]\nname = {}\n{program}",
                Value::from(name)
            )),
            match student.ids.as_slice() {
                [] => None,
                [id] => Some(format!("id = {}\n", Value::from(id))),
                team => Some(format!("id = {}\n", team.iter().collect::<Value>())),
            },
            has_key.then(|| format!("full_name = {}\n", Value::from(&full_name))),
        ];
        format!("\n{}", lines.into_iter().flatten().collect::<String>())
    }
}
