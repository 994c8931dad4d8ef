//! `referee import`: from a course site's download to submissions and a roster.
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
mod summary;
mod unpack;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_protocols::Rules;
use referee_protocols::text::printable;

use crate::console;
use crate::failure::{CommandResult, Failure};
use budget::{Budget, Refusal};
use class_folder::ClassFolder;
use download::{Download, Unplaced};
use hand_in::HandIn;
use item::Item;
use owners::Student;
use summary::Summary;

/// Unpack a Canvas, Moodle or Gradescope download, or a plain folder, and write a roster for it
///
/// Run it again on a newer download to add new students. Your edits to the roster are kept, and changed submissions
/// are only listed unless you give --replace.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee import submissions.zip --to class && referee run class/roster.toml")]
pub(super) struct Args {
    /// A zip, a tar or a folder
    #[arg(value_name = "ARCHIVE|FOLDER")]
    source: PathBuf,
    /// The folder for roster.toml and submissions/; it is made if need be
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    /// The game of a new roster
    #[arg(long, value_parser = Rules::named)]
    game: Option<Rules>,
    /// Take the changed submissions, or only the named ones; the old files move to DIR/replaced/
    #[arg(long, value_name = "NAME", num_args = 0.., require_equals = true, value_delimiter = ',')]
    replace: Option<Vec<String>>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let mut class = ClassFolder::open(&args.to, args.game)?;
    let refuse = |refusal: Refusal| refusal.into_failure(&args.source);
    let mut download = Download::read(&args.source, &args.to).map_err(refuse)?;
    let students = std::mem::take(&mut download.students);
    let handed_in = open_submissions(students, &mut download.unplaced).map_err(refuse)?;
    if handed_in.is_empty() {
        return Err(nothing_to_import(&args.source, &download.unplaced));
    }
    let placements = placement::decide(&class, handed_in, args.replace.as_deref())?;
    class.save(&placements)?;
    console::print(Summary { download: &download, placements: &placements, class: &class })?;
    Ok(ExitCode::SUCCESS)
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
            Err(Refusal::TooLarge(why) | Refusal::Unusable(why)) => {
                unplaced.push(Unplaced { who: student.title(), why })
            }
            Err(trouble) => return Err(trouble),
        }
    }
    Ok(opened)
}

fn nothing_to_import(source: &Path, unplaced: &[Unplaced]) -> Failure {
    let reasons: String = unplaced.iter().take(20).map(|unplaced| format!("\n  {unplaced}")).collect();
    let source = source.to_string_lossy();
    Failure::Input(format!(
        "{} holds no programs; give a course site's download, or a folder with a file or folder for each student{reasons}",
        printable(&source)
    ))
}
