//! From a course site's download to submissions and a roster.
//!
//! ```text
//! archive or folder → items (unpack) → owners (sites) → programs (download) → placements → plan
//! ```
//!
//! The class's folder is not touched until the whole download has been read.

mod class_folder;
mod class_list;
mod copies;
mod download;
mod ledger;
mod placement;
mod plan;
mod roster_text;
mod sites;
mod student;
mod summary;
pub(crate) mod unpack;

use std::path::Path;

use referee_protocols::Rules;
use referee_text::escape::printable;

use crate::error::CliError;
use class_folder::ClassFolder;
use download::Download;
use plan::Plan;
use sites::Site;
use student::Student;
use unpack::{Content, Item, UnpackError, normal_path, stem};

const MAX_REASONS_SHOWN: usize = 20;

/// Reads `source`, and works out how to import it into the class folder `target`.
pub(crate) fn plan(
    source: &Path,
    target: &Path,
    game: Option<Rules>,
    replace: Option<&[String]>,
) -> Result<Plan, CliError> {
    let class = ClassFolder::open(target, game)?;
    if class_list::is_one(source) {
        return Plan::new(class, class_list::read(source)?, replace);
    }
    let download = Download::read(source, target).map_err(|error| refusal(source, error))?;
    if download.programs.is_empty() {
        return Err(nothing_to_import(source, &download));
    }
    if was_taken_for_a_plain_folder(&class, &download) {
        return Err(CliError::Input(format!(
            "nothing was imported: an earlier release took this {:?} download for a plain folder, \
             and made an engine of each file or attempt; give --to a new folder",
            download.site
        )));
    }
    Plan::new(class, download, replace)
}

/// The engines that a download of one file with this path would give. It is public for fuzzing.
pub fn engine_names_for(path: &str) -> Vec<String> {
    let items = [Item {
        path: normal_path(path),
        content: Content::Unwanted,
    }];
    let owners = Site::of(&items).owners(&items).unwrap_or_default();
    owners
        .values()
        .map(|owner| owner.student.engine_name())
        .collect()
}

fn was_taken_for_a_plain_folder(class: &ClassFolder, download: &Download) -> bool {
    let is_a_student = |name: &str| {
        class
            .ledger
            .students
            .contains_key(&Student::new(name, None).key())
    };
    matches!(download.site, Site::Blackboard | Site::Brightspace)
        && download
            .names
            .iter()
            .any(|name| is_a_student(name) || is_a_student(stem(name)))
}

fn refusal(source: &Path, error: UnpackError) -> CliError {
    let hint = match error {
        UnpackError::Machine(error) => return error,
        UnpackError::TooLarge(_) => "; take out what is too large, or import it in parts",
        _ => "",
    };
    let source = source.display();
    CliError::input(printable(&format!(
        "nothing was imported: {source} {error}{hint}"
    )))
}

fn nothing_to_import(source: &Path, download: &Download) -> CliError {
    let missing = download
        .missing
        .iter()
        .map(|(student, why)| format!("{}: {why}", student.title()));
    let reasons = download
        .unplaced
        .iter()
        .cloned()
        .chain(missing)
        .take(MAX_REASONS_SHOWN);
    let reasons: String = reasons
        .map(|reason| format!("\n  {}", printable(&reason)))
        .collect();
    CliError::Input(format!(
        "{} holds no programs; give a course site's download, \
         or a folder with a file or folder for each student{reasons}",
        printable(&source.to_string_lossy())
    ))
}
