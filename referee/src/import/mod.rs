//! From a course site's download to submissions and a roster.
//!
//! ```text
//! archive or folder → items (unpack) → students (download) → tidy files (hand_in) → the class's folder
//! ```
//!
//! The class's folder is not touched until the whole download has been read.

mod budget;
mod class_folder;
mod download;
mod file_kind;
mod gradescope;
mod hand_in;
mod item;
mod ledger;
mod names;
mod owners;
mod placement;
mod restore;
mod roster_text;
mod summary;
mod unpack;

use std::path::Path;

use referee_protocols::Rules;
use referee_text::escape::printable;

use crate::error::CliError;
use budget::{Budget, Refusal};
use class_folder::ClassFolder;
use download::{Download, Unplaced};
use hand_in::HandIn;
use item::Item;
use owners::Student;
use summary::Summary;

/// Imports `source` into the class folder `target`, and gives the summary to print.
pub(crate) fn import(
    source: &Path,
    target: &Path,
    game: Option<Rules>,
    replace: Option<&[String]>,
) -> Result<String, CliError> {
    let mut class = ClassFolder::open(target, game)?;
    let refuse = |refusal: Refusal| refusal.into_failure(source);
    let mut download = Download::read(source, target).map_err(refuse)?;
    let students = std::mem::take(&mut download.students);
    let handed_in = open_submissions(students, &mut download.unplaced).map_err(refuse)?;
    if handed_in.is_empty() {
        return Err(nothing_to_import(source, &download.unplaced));
    }
    let placements = placement::decide(&class, handed_in, replace)?;
    class.save(&placements)?;
    Ok(Summary {
        download: &download,
        placements: &placements,
        class: &class,
    }
    .to_string())
}

/// One student's bad archive keeps out only that student.
fn open_submissions(
    students: Vec<(Student, Vec<Item>)>,
    unplaced: &mut Vec<Unplaced>,
) -> Result<Vec<(Student, HandIn)>, Refusal> {
    let mut budget = Budget::DOWNLOAD;
    let mut opened = Vec::new();
    for (student, items) in students {
        match HandIn::open(items) {
            Ok(submission) => {
                submission.charge(&mut budget)?;
                opened.push((student, submission));
            }
            Err(Refusal::TooLarge(why) | Refusal::Unusable(why)) => unplaced.push(Unplaced {
                who: student.title(),
                why,
            }),
            Err(trouble) => return Err(trouble),
        }
    }
    Ok(opened)
}

fn nothing_to_import(source: &Path, unplaced: &[Unplaced]) -> CliError {
    let reasons: String = unplaced
        .iter()
        .take(20)
        .map(|unplaced| format!("\n  {unplaced}"))
        .collect();
    let source = source.to_string_lossy();
    CliError::Input(format!(
        "{} holds no programs; give a course site's download, or a folder with a file or folder for each student{reasons}",
        printable(&source)
    ))
}
