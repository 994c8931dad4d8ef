//! Uploads and their checks.
//!
//! An upload exists once its row does. Its files are synced and moved into place before that row is
//! committed, so a kill leaves the whole upload or none.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use referee_report::arena::CheckReport;
use referee_tournaments::digest::Digest;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Durability, Lock, Result, Store, UPLOADS, from_json, students, to_json, unreadable};
use crate::arena::student::{State, Student, StudentId, Upload, UploadId};
use crate::check::{self, Assessment};

pub(crate) struct NewUpload<'a> {
    /// Inside a [`draft`](Store::draft).
    pub(crate) folder: &'a Path,
    pub(crate) received_at: Timestamp,
    pub(crate) digest: Digest,
    pub(crate) bytes: u64,
    pub(crate) contents: &'a Contents,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// The paths of the first few files.
    pub(crate) names: Vec<String>,
    pub(crate) files: usize,
    /// What unpacking left out or renamed.
    pub(crate) notes: Vec<String>,
}

/// The parts of an upload that only its pages need.
pub(crate) struct UploadDetails {
    pub(crate) contents: Contents,
    pub(crate) report: Option<CheckReport>,
}

impl Store {
    pub(crate) fn upload_folder(&self, upload: UploadId) -> PathBuf {
        self.folder.join(UPLOADS).join(upload.0.to_string())
    }

    /// From the roster's folder.
    pub(in crate::arena) fn relative_upload_folder(upload: UploadId) -> PathBuf {
        [super::FOLDER, UPLOADS, &upload.0.to_string()]
            .iter()
            .collect()
    }

    /// A folder for an upload to arrive in.
    pub(in crate::arena) fn draft(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(self.incoming_folder())?)
    }

    /// The folders of the uploads that are arriving, or were when an arena was killed.
    pub(in crate::arena) fn drafts(&self) -> Vec<PathBuf> {
        let entries = self.incoming_folder().read_dir().into_iter().flatten();
        entries.flatten().map(|entry| entry.path()).collect()
    }

    /// Adds an upload for the holder of `token`, and gives that student with it. `make_room` is
    /// shown the student, and names the uploads whose files must go, or refuses.
    pub(in crate::arena) fn add_upload<E>(
        &self,
        token: &str,
        new: &NewUpload,
        make_room: impl FnOnce(Option<&Student>) -> std::result::Result<Vec<UploadId>, E>,
    ) -> Result<std::result::Result<Student, E>> {
        for entry in walkdir::WalkDir::new(new.folder) {
            let entry = entry.map_err(std::io::Error::from)?;
            fs_err::File::open(entry.path())?.sync_all()?;
        }
        let mut removed = Vec::new();
        let added = self.write(Durability::Synced, |database| {
            let student = students::with_token(database, token)?;
            match make_room(student.as_ref()) {
                Ok(uploads) => removed = uploads,
                Err(refusal) => return Ok(Err(refusal)),
            }
            let mut student = student.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            for upload in &removed {
                database.execute("UPDATE uploads SET is_removed = 1 WHERE id = ?", [upload.0])?;
            }
            database.execute(
                "INSERT INTO uploads (student, number, received_at, digest, bytes, contents)
                 VALUES (?, ?, ?, ?, ?, ?)",
                params![
                    student.id.0,
                    student.uploads.last().map_or(1, |last| last.number + 1),
                    new.received_at.as_millisecond(),
                    new.digest.to_string(),
                    new.bytes as i64,
                    to_json(new.contents),
                ],
            )?;
            self.move_into_place(new.folder, UploadId(database.last_insert_rowid()))?;
            student.uploads = of_student(database, student.id)?;
            Ok(Ok(student))
        })?;
        self.delete_files(removed);
        Ok(added)
    }

    fn move_into_place(&self, draft: &Path, upload: UploadId) -> Result<()> {
        let folder = self.upload_folder(upload);
        // A kill left it before its row was committed, or the database is an older backup.
        if folder.exists() {
            let unlisted = self.folder.join("unlisted");
            fs_err::create_dir_all(&unlisted)?;
            let aside = TempDir::with_prefix_in(format!("{}-", upload.0), unlisted)?;
            fs_err::rename(&folder, aside.keep())?;
        }
        fs_err::rename(draft, folder)?;
        Ok(fs_err::File::open(self.folder.join(UPLOADS))?.sync_all()?)
    }

    /// What this fails to delete, the next [`sweep`](Store::sweep) tries again.
    fn delete_files(&self, uploads: impl IntoIterator<Item = UploadId>) {
        for upload in uploads {
            let _ = std::fs::remove_dir_all(self.upload_folder(upload));
        }
    }

    /// Deletes what a killed arena left.
    pub(in crate::arena) fn sweep(&self, _: &Lock) -> Result<()> {
        self.drafts().iter().try_for_each(fs_err::remove_dir_all)?;
        let uploads = self
            .students()?
            .into_iter()
            .flat_map(|student| student.uploads);
        self.delete_files(
            uploads
                .filter(|upload| upload.is_removed)
                .map(|upload| upload.id),
        );
        Ok(())
    }

    pub(crate) fn finish_check(
        &self,
        upload: UploadId,
        conditions: Digest,
        assessment: &Assessment,
    ) -> Result<()> {
        let has_passed = assessment.has_passed();
        let state = if has_passed {
            State::Passed
        } else {
            State::Failed
        };
        let report = to_json(&check::json::report(assessment));
        self.write(Durability::Synced, |database| {
            database.execute(
                "UPDATE uploads SET state = ?, ever_passed = max(ever_passed, ?), checked_under = ?,
                 report = ?, trouble = NULL WHERE id = ?",
                params![state.name(), has_passed, conditions.to_string(), report, upload.0],
            )?;
            Ok(())
        })
    }

    /// Tells staff why a check could not be made. The upload keeps its state.
    pub(crate) fn postpone_check(&self, upload: UploadId, why: &str) -> Result<()> {
        self.write(Durability::Unsynced, |database| {
            let change = "UPDATE uploads SET trouble = ? WHERE id = ?";
            database.execute(change, params![why, upload.0])?;
            Ok(())
        })
    }

    /// Makes these uploads wait for another check.
    pub(in crate::arena) fn check_again(&self, uploads: &[UploadId]) -> Result<()> {
        self.write(Durability::Synced, |database| {
            for upload in uploads {
                let change = "UPDATE uploads SET state = 'waiting', report = NULL WHERE id = ?";
                database.execute(change, [upload.0])?;
            }
            Ok(())
        })
    }

    pub(in crate::arena) fn upload_details(
        &self,
        uploads: impl IntoIterator<Item = UploadId>,
    ) -> Result<HashMap<UploadId, UploadDetails>> {
        self.read(|database| {
            let mut query =
                database.prepare_cached("SELECT contents, report FROM uploads WHERE id = ?")?;
            let details = |row: &Row| {
                Ok(UploadDetails {
                    contents: from_json(row.get::<_, String>(0)?)?,
                    report: row
                        .get::<_, Option<String>>(1)?
                        .map(from_json)
                        .transpose()?,
                })
            };
            (uploads.into_iter())
                .map(|upload| Ok((upload, query.query_row([upload.0], details)?)))
                .collect()
        })
    }
}

/// The oldest first.
pub(super) fn of_student(database: &Connection, student: StudentId) -> Result<Vec<Upload>> {
    let mut query = database.prepare_cached(
        "SELECT id, number, received_at, digest, bytes, is_removed, state, ever_passed,
         checked_under, trouble FROM uploads WHERE student = ? ORDER BY number",
    )?;
    let digest = |text: String| Digest::try_from(text).map_err(unreadable);
    let uploads = query.query_map([student.0], |row| {
        let state = row.get_ref(6)?.as_str()?;
        Ok(Upload {
            id: UploadId(row.get(0)?),
            student,
            number: row.get(1)?,
            received_at: Timestamp::from_millisecond(row.get(2)?).map_err(unreadable)?,
            digest: digest(row.get(3)?)?,
            bytes: row.get::<_, i64>(4)? as u64,
            is_removed: row.get(5)?,
            state: [State::Waiting, State::Passed, State::Failed]
                .into_iter()
                .find(|known| known.name() == state)
                .ok_or_else(|| unreadable("an unknown state"))?,
            ever_passed: row.get(7)?,
            checked_under: row.get::<_, Option<String>>(8)?.map(digest).transpose()?,
            trouble: row.get(9)?,
        })
    })?;
    Ok(uploads.collect::<rusqlite::Result<_>>()?)
}
