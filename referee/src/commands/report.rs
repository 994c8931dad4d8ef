//! `referee report`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_protocols::text::count;
use referee_tournaments::history::History;
use referee_tournaments::report::{FOLDER, KEY_FILE, Report, ReportError};

use crate::console;
use crate::failure::{Doing, Exit, Failure};

/// Write the HTML report again, a copy fit to publish, or a private file for each student
///
/// The report opens from disk, with no server and no network. With no option it goes to DIR/report, under real names
/// and with every log.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee report results/roster\n  referee report results/roster --public site\n  \
                        referee report results/roster --students feedback")]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a copy under aliases, with no names, ids or logs, to this folder
    #[arg(long, value_name = "OUT")]
    public: Option<PathBuf>,
    /// Write one file for each student, with that student's games and own logs alone, to this folder
    #[arg(long, value_name = "OUT", conflicts_with = "public")]
    students: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Exit {
    let folder = &args.folder;
    let history = History::read(folder)?;
    let written = match (&args.public, &args.students) {
        (Some(out), _) => Report::with_aliases(&history, folder)?.write(out)?,
        (_, Some(out)) => {
            let files = Report::with_aliases(&history, folder)?.write_for_students(out)?;
            tracing::info!("Wrote {}. Send each to its own student alone.", count(files, "file"));
            out.clone()
        }
        (None, None) => write_with_names(folder, &history)?,
    };
    if args.public.is_some() || args.students.is_some() {
        tracing::info!("The key to the aliases is {}. Keep it to yourself.", folder.join(KEY_FILE).display());
    }
    console::print(format_args!("{}\n", written.display()))?;
    Ok(ExitCode::SUCCESS)
}

/// Writes the results folder's own report.
pub(super) fn write(folder: &Path, history: &History) -> Result<(), Failure> {
    write_with_names(folder, history).map(drop)
}

fn write_with_names(folder: &Path, history: &History) -> Result<PathBuf, Failure> {
    Ok(Report::with_names(history, folder).write(&folder.join(FOLDER))?)
}

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Failure {
        match error {
            ReportError::Refused(message) => Failure::Input(message),
            ReportError::Unwritable { path, source } => {
                Err::<(), _>(source).doing(format_args!("write {}", path.display())).expect_err("an error stays one")
            }
        }
    }
}
