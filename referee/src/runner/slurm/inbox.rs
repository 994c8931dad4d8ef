//! Finished games on their way to the journal: one file each, named by the game's key, which
//! appears whole.
//!
//! A file is one line of JSON and then the two engines' logs, which may be any bytes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use referee_protocols::BySide;
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::GameRecord;
use serde::{Deserialize, Serialize};

use super::{FOLDER, entries, publish};
use crate::driver::Played;

#[derive(Serialize, Deserialize)]
struct Head {
    record: GameRecord,
    log_sizes: BySide<usize>,
}

pub(super) fn folder(results: &Path) -> PathBuf {
    results.join(FOLDER).join("inbox")
}

fn file(results: &Path, key: Digest) -> PathBuf {
    folder(results).join(key.to_string())
}

pub(super) fn deliver(results: &Path, Played { record, logs }: Played) -> io::Result<()> {
    let path = file(results, record.fixture.key());
    let head = Head {
        record,
        log_sizes: BySide::new(logs.first.len(), logs.second.len()),
    };
    publish(
        &path,
        &[
            &serde_json::to_vec(&head)?,
            b"\n",
            &logs.first,
            &logs.second,
        ],
    )
}

pub(super) fn keys(results: &Path) -> Vec<Digest> {
    entries(&folder(results))
        .filter_map(|entry| entry.file_name().into_string().ok()?.try_into().ok())
        .collect()
}

/// The game with this key, unless its file is missing or not whole.
pub(super) fn read(results: &Path, key: Digest) -> Option<Played> {
    let bytes = fs::read(file(results, key)).ok()?;
    let (head, logs) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    let Head { record, log_sizes } = serde_json::from_slice(head).ok()?;
    let (first, second) = logs.split_at_checked(log_sizes.first)?;
    (second.len() == log_sizes.second).then(|| Played {
        record,
        logs: BySide::new(first.to_vec(), second.to_vec()),
    })
}

/// A file that stays does no harm, since no game is collected twice.
pub(super) fn remove(results: &Path, key: Digest) {
    let _ = fs::remove_file(file(results, key));
}

/// Leaves the inbox alone while any array may yet deliver to it.
pub(super) fn remove_if_empty(results: &Path) {
    if entries(&results.join(FOLDER)).count() == 1 && fs::remove_dir(folder(results)).is_ok() {
        let _ = fs::remove_dir(results.join(FOLDER));
    }
}
