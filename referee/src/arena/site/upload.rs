//! Receiving an upload. It is acknowledged only once it is on disk.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};
use governor::clock::Clock;
use jiff::Timestamp;
use parking_lot::Mutex;
use referee_text::escape::printable;
use referee_text::units::{rough_time, size};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::sync::Semaphore;

use super::Site;
use super::refusal::{Refusal, Result};
use super::routes::Owner;
use crate::arena::store::{Contents, NewUpload};
use crate::arena::student::{Student, StudentId};
use crate::import::unpack::{StudentFiles, UnpackError, normal_path, path_problem};
use crate::submission::Submission;

/// An upload's time is when it began, so this bounds what can be added after the deadline.
const MAX_DURATION: Duration = Duration::from_secs(10 * 60);
const MAX_FILES: usize = 1000;
/// For the boundaries and headers between the files.
const MAX_OVERHEAD: u64 = 1 << 20;
/// More than one, since a connection that has died takes a while to be noticed.
const MAX_AT_ONCE_FOR_A_STUDENT: usize = 3;
/// More than one student can take.
const MAX_UNPACKING: usize = 8;
const MAX_NAMES_KEPT: usize = 12;
const MAX_NOTES_KEPT: usize = 8;
const HOW: &str = "Send each as a multipart field named `file`, as `curl -F file=@mine.zip` does.";

/// The uploads that are in progress.
pub(super) struct Reception {
    /// Each upload holds a clone of its student's.
    counters: Mutex<HashMap<StudentId, Arc<()>>>,
    unpacking: Arc<Semaphore>,
}

impl Default for Reception {
    fn default() -> Reception {
        Reception {
            counters: Mutex::default(),
            unpacking: Arc::new(Semaphore::new(MAX_UNPACKING)),
        }
    }
}

impl Reception {
    /// The upload counts as in progress for as long as the result is kept.
    fn admit(&self, owner: &Owner) -> Result<Arc<()>> {
        let mut counters = self.counters.lock();
        let counter = counters.entry(owner.student.id).or_default();
        if Arc::strong_count(counter) > MAX_AT_ONCE_FOR_A_STUDENT {
            let message = "Your earlier uploads are still arriving. Try again in a minute.";
            return Err(Refusal::too_often(message.to_owned(), 60));
        }
        let rate = &owner.roster.upload_rate;
        if let Err(not_yet) = rate.check_key(&owner.student.id) {
            let wait = not_yet.wait_time_from(rate.clock().now()) + Duration::from_secs(1);
            let message = format!(
                "You may upload {} times an hour. Try again in {}.",
                owner.roster.course.roster.arena.uploads_per_hour,
                rough_time(wait)
            );
            return Err(Refusal::too_often(message, wait.as_secs()));
        }
        Ok(Arc::clone(counter))
    }
}

/// Gives the receipt.
pub(super) async fn receive(site: Arc<Site>, owner: Owner, request: Request) -> Result<Value> {
    let (received_at, limit) = (
        Timestamp::now(),
        owner.roster.course.roster.arena.upload_size,
    );
    owner.require_open(received_at)?;
    let length = request.headers().get(header::CONTENT_LENGTH);
    let length = length.and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if length.is_some_and(|length| length > limit.saturating_add(MAX_OVERHEAD)) {
        return Err(too_large(limit));
    }
    let admission = site.reception.admit(&owner)?;
    let draft = site.store.draft()?;
    let sent = draft.path().join("sent");
    let saved = tokio::time::timeout(MAX_DURATION, save_fields(request, &sent, limit)).await;
    let too_slow = format!(
        "The upload took more than {}, so it was dropped.",
        rough_time(MAX_DURATION)
    );
    saved.map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, too_slow))??;

    let turn = Arc::clone(&site.reception.unpacking).acquire_owned().await;
    // It goes on even if the student's connection does not.
    let keep = move || {
        let _held = (admission, turn);
        let receipt = keep(&site, &owner, &draft, received_at);
        site.practice.wake();
        receipt
    };
    tokio::task::spawn_blocking(keep)
        .await
        .map_err(Refusal::our_fault)?
}

async fn save_fields(mut request: Request, folder: &Path, limit: u64) -> Result<()> {
    DefaultBodyLimit::max(limit.saturating_add(MAX_OVERHEAD) as usize).apply(&mut request);
    let no_file = || bad_request(format!("The upload holds no file. {HOW}"));
    let mut fields = Multipart::from_request(request, &())
        .await
        .map_err(|_| no_file())?;
    let (mut files, mut bytes) = (0, 0);
    let broken = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(limit),
        _ => bad_request(format!(
            "The upload was cut short or is malformed, so it was dropped. {HOW}"
        )),
    };
    while let Some(mut field) = fields.next_field().await.map_err(broken)? {
        let Some(mut file) = create(&field, folder).await? else {
            continue;
        };
        files += 1;
        if files > MAX_FILES {
            let message = format!("That is more than {MAX_FILES} files. Hand in one zip of them.");
            return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
        }
        while let Some(chunk) = field.chunk().await.map_err(broken)? {
            bytes += chunk.len() as u64;
            if bytes > limit {
                return Err(too_large(limit));
            }
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
    }
    if files == 0 { Err(no_file()) } else { Ok(()) }
}

/// None for a field that is no file.
async fn create(field: &Field<'_>, folder: &Path) -> Result<Option<tokio::fs::File>> {
    let name = normal_path(field.file_name().unwrap_or_default());
    if field.name() != Some("file") || name.is_empty() {
        return Ok(None);
    }
    let unusable = |why: &str| {
        let shown: String = printable(&name).chars().take(100).collect();
        bad_request(format!("`{shown}` {why}, so nothing was handed in."))
    };
    if let Some(problem) = path_problem(&name) {
        return Err(unusable(&problem));
    }
    let path = folder.join(&name);
    let create = async {
        tokio::fs::create_dir_all(path.parent().unwrap_or(folder)).await?;
        tokio::fs::File::create_new(&path).await
    };
    match create.await {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::AlreadyExists | ErrorKind::NotADirectory
            ) =>
        {
            Err(unusable("has the name of another of the files"))
        }
        created => Ok(Some(created?)),
    }
}

fn keep(site: &Site, owner: &Owner, draft: &TempDir, received_at: Timestamp) -> Result<Value> {
    let (sent, folder) = (draft.path().join("sent"), draft.path().join("files"));
    let files = StudentFiles::from_folder(&sent).map_err(|error| {
        let status = match error {
            UnpackError::Machine(error) => return error.into(),
            UnpackError::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            _ => StatusCode::BAD_REQUEST,
        };
        Refusal::new(
            status,
            printable(&format!("Nothing was handed in: your upload {error}.")),
        )
    })?;
    files.write(&folder)?;
    let submission = Submission::in_folder(&folder)?;
    let names = submission
        .files()
        .map(|path| path.to_string_lossy().into_owned());
    let contents = Contents {
        names: names.take(MAX_NAMES_KEPT).collect(),
        files: submission.files().count(),
        notes: files.notes.iter().take(MAX_NOTES_KEPT).cloned().collect(),
    };
    let new = NewUpload {
        folder: &folder,
        received_at,
        digest: submission.digest()?,
        bytes: bytes_on_disk(&folder),
        contents: &contents,
    };
    let quota = owner.roster.course.roster.arena.quota;
    // The link may have been revoked since the upload began.
    let make_room = |student: Option<&Student>| {
        let room = student
            .ok_or_else(Refusal::not_found)?
            .room_for(new.bytes, quota);
        room.ok_or_else(|| over_quota(new.bytes, quota))
    };
    let student = site.store.add_upload(&owner.token, &new, make_room)??;
    let kept = student.uploads.last().expect("it has just been added");
    let (number, received_at) = (kept.number, kept.received_at);
    Ok(json!({
        "message": format!(
            "Upload {number} was received on {}, with the hash {}. Its check follows.",
            owner.roster.time(received_at),
            new.digest
        ),
        "number": number,
        "hash": new.digest,
        "received_at": received_at,
        "files": contents.files,
        "notes": contents.notes,
    }))
}

/// Each file and folder takes whole blocks, and at least one.
fn bytes_on_disk(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let found = entries.flat_map(|entry| entry.metadata());
    found
        .map(|file| file.len().max(1).next_multiple_of(4096))
        .sum()
}

fn bad_request(message: String) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, message)
}

fn too_large(limit: u64) -> Refusal {
    let message = format!(
        "An upload may have at most {}, so nothing was handed in. Leave out builds, data and `.git`.",
        size(limit)
    );
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn over_quota(bytes: u64, quota: u64) -> Refusal {
    let message = format!(
        "Your files take {}, and do not fit in your {} beside your entry and the uploads that wait \
         for their check. Nothing was handed in.",
        size(bytes),
        size(quota)
    );
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}
