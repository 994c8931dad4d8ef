//! `referee report`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_report::{FOLDER, KEY_FILE, Report};
use referee_text::words::count;
use referee_tournaments::journal::History;

use crate::console;
use crate::error::CommandResult;

/// Write the HTML report again, a copy fit to publish, or a private file for each student
///
/// The report opens from disk, with no server and no network. With no option it goes to DIR/report,
/// under real names and with every log.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee report results/roster\n  referee report results/roster --public site\n  \
                        referee report results/roster --students feedback"
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// Write a copy under aliases, with no names, ids or logs, to this folder
    #[arg(long, value_name = "OUT")]
    public: Option<PathBuf>,
    /// Write one file for each student, with that student's games and own logs alone, to this
    /// folder
    #[arg(long, value_name = "OUT", conflicts_with = "public")]
    students: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> CommandResult {
    let folder = &args.folder;
    let history = History::read(folder)?;
    let with_aliases = || {
        Report::with_aliases(&history, folder).inspect(|report| {
            (report.alias_warning().iter()).for_each(|warning| tracing::warn!("{warning}"));
        })
    };
    let written = match (&args.public, &args.students) {
        (Some(out), _) => with_aliases()?.write(out)?,
        (_, Some(out)) => {
            let files = with_aliases()?.write_for_students(out)?;
            tracing::info!(
                "Wrote {}. Send each to its own student alone.",
                count(files, "file")
            );
            out.clone()
        }
        (None, None) => Report::with_names(&history, folder).write(&folder.join(FOLDER))?,
    };
    if args.public.is_some() || args.students.is_some() {
        tracing::info!(
            "The key to the aliases is {}. Keep it to yourself.",
            folder.join(KEY_FILE).display()
        );
    }
    console::print(format_args!("{}\n", written.display()))?;
    Ok(ExitCode::SUCCESS)
}
