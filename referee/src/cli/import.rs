//! `referee import`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_protocols::Rules;

use crate::error::CommandResult;
use crate::{console, import};

/// Unpack a Canvas, Moodle or Gradescope download, or a plain folder, and write a roster for it
///
/// Run it again on a newer download to add new students. Your edits to the roster are kept, and changed submissions
/// are only listed unless you give --replace.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  referee import submissions.zip --to class && referee run class/roster.toml"
)]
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
    console::print(import::import(
        &args.source,
        &args.to,
        args.game,
        args.replace.as_deref(),
    )?)?;
    Ok(ExitCode::SUCCESS)
}
