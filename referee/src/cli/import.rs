//! `referee import`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use referee_protocols::Rules;
use referee_text::escape::printable;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{CommandResult, Context};
use crate::{console, import};

/// Unpack a course site's download, or a plain folder, and write a roster for it
///
/// It knows Canvas, Moodle, Blackboard, Brightspace and Gradescope. Run it again on a newer
/// download to add new students. Your edits to the roster are kept, and changed submissions are
/// only listed unless you give --replace. A class list in a CSV file enters everyone as `missing`,
/// ready for `referee arena`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  referee import submissions.zip --to class && referee run class/roster.toml"
)]
pub(super) struct Args {
    /// A zip, a tar, a folder or a class list
    #[arg(value_name = "ARCHIVE|FOLDER|CSV")]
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
    let plan = import::plan(&args.source, &args.to, args.game, args.replace.as_deref())?;
    // Until here a signal ends the process at once, and there is nothing to remove.
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&stop)).context("catch signals")?;
    }
    plan.save(&stop)?;
    console::print(&plan)?;
    for warning in &plan.warnings {
        tracing::warn!("{}", printable(warning));
    }
    Ok(ExitCode::SUCCESS)
}
