//! The staff's files, which a roster's `provide` lays over each submission.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use referee_text::decode::decode;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::roster::Source;

use super::{Item, Kind, Submission, is_wanted};
use crate::error::CliError;

/// A larger file is compared by its start.
const MAX_COMPARED_BYTES: u64 = 1 << 20;

pub(crate) struct Provided {
    pub(crate) files: Submission,
    pub(crate) digest: Digest,
}

impl Provided {
    /// A folder's contents, or one file, without anything at the paths in `left_out`.
    pub(crate) fn read(path: &Path, left_out: &[PathBuf]) -> Result<Provided, CliError> {
        Provided::list(path, left_out).map_err(|error| {
            CliError::Input(format!(
                "{}, which `provide` names, cannot be used: {error}",
                path.display()
            ))
        })
    }

    fn list(path: &Path, left_out: &[PathBuf]) -> io::Result<Provided> {
        let empty = Submission {
            follows_links: true,
            ..Submission::default()
        };
        let source = Source::Path(path.to_owned());
        let files = empty.list(&source, Path::new(""), &|path| is_wanted(path, left_out))?;
        Ok(Provided {
            digest: files.digest()?,
            files,
        })
    }

    /// Removes what is in the way of the staff's files, and names each file that the student would
    /// miss because it was not a copy of the staff's.
    pub(crate) fn make_room_in(&self, submission: &mut Submission) -> Vec<PathBuf> {
        let staff: BTreeMap<&Path, &Item> = (self.files.items.iter())
            .map(|item| (item.path.as_path(), item))
            .collect();
        let is_staff_file =
            |path: &Path| staff.get(path).is_some_and(|item| item.kind == Kind::File);
        let mut changed = Vec::new();
        submission.items.retain(|own| {
            let namesake = staff.get(own.path.as_path());
            let is_replaced = namesake.is_some() || own.path.ancestors().any(is_staff_file);
            if is_replaced && own.kind == Kind::File && !namesake.is_some_and(|it| is_copy(own, it))
            {
                changed.push(own.path.clone());
            }
            // `javac` would take a newer class file in place of the staff's source.
            let is_compiled_copy = own.kind == Kind::File
                && own.path.extension().is_some_and(|ending| ending == "class")
                && is_staff_file(&own.path.with_extension("java"));
            !is_replaced && !is_compiled_copy
        });
        changed
    }

    /// For a submission that has [room](Provided::make_room_in) for them.
    pub(crate) fn add_to(&self, submission: &mut Submission) {
        if submission.refusal().is_none() {
            submission.items.extend_from_slice(&self.files.items);
            submission.items.sort_by(|a, b| a.path.cmp(&b.path));
        }
    }
}

/// An editor may have changed the encoding and the line ends.
fn is_copy(one: &Item, other: &Item) -> bool {
    let text = |item: &Item| {
        let bytes = files::read_at_most(&item.source, MAX_COMPARED_BYTES).ok()?;
        Some(decode(&bytes).replace("\r\n", "\n"))
    };
    text(one) == text(other)
}
