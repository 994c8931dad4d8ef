//! `referee grades`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use referee_text::escape::printable;
use referee_text::units::size;
use referee_text::words::count;
use referee_tournaments::files;
use referee_tournaments::grades::{Grades, Upload};
use referee_tournaments::journal::History;
use referee_tournaments::schedule::Tournament;
use referee_tournaments::standings::{Progress, Standings};

use crate::console;
use crate::error::{CliError, CommandResult};

const LARGEST_WORKSHEET: u64 = 16 << 20;

/// Print a gradebook file, with the reason for each grade
///
/// It grades as the roster's [grading] table said when the roster was last run. After changing that table or an id,
/// run the roster again: no game is replayed.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee grades results/roster --format canvas --column Tournament > canvas.csv\n  \
                        referee grades results/roster --format moodle --worksheet Grades.csv > filled.csv"
)]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The kind of file [default: csv, or moodle with --worksheet]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The grading worksheet downloaded from Moodle; it is only read
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The title of the grades' column: for Canvas, the assignment's name [default there: the roster's name]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Grade the results so far, though games remain
    #[arg(long)]
    unfinished: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Canvas,
    Moodle,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = History::read(&args.folder)?;
    let tournament = Tournament::of(&history);
    if !tournament.is_complete {
        let left = games_left(Standings::of(&tournament).progress);
        if !args.unfinished {
            return Err(CliError::Input(format!(
                "{left}; finish it, or add --unfinished to grade the results so far"
            )));
        }
        tracing::warn!("{left}; these grades may change");
    }
    let grades = Grades::of(&tournament).map_err(CliError::Input)?;
    let upload = write_up(&grades, &args, &tournament.roster.name).map_err(CliError::Input)?;
    console::print(&upload.text)?;
    for warning in tournament
        .warnings
        .iter()
        .chain(&grades.warnings)
        .chain(&upload.warnings)
    {
        tracing::warn!("{}", printable(warning));
    }
    Ok(ExitCode::SUCCESS)
}

fn games_left(
    Progress {
        to_play,
        waiting,
        later,
        ..
    }: Progress,
) -> String {
    let parts = [
        (to_play, "for `referee run`"),
        (waiting, "waiting for `referee record`"),
        (later, "in later rounds"),
    ];
    let parts = parts
        .iter()
        .filter(|(games, _)| *games > 0)
        .map(|(games, how)| format!("{} {how}", count(games, "game")));
    format!(
        "the tournament is unfinished, with {}",
        parts.collect::<Vec<_>>().join(" and ")
    )
}

fn write_up(grades: &Grades, args: &Args, title: &str) -> Result<Upload, String> {
    let column = args
        .column
        .as_deref()
        .map(str::trim)
        .filter(|column| !column.is_empty());
    match (args.format, &args.worksheet) {
        (None | Some(Format::Csv), None) => {
            Ok(Upload { text: grades.to_csv(column.unwrap_or("grade")), warnings: Vec::new() })
        }
        // Canvas's file has no place for the reasons.
        (Some(Format::Canvas), None) => grades.to_canvas(column.unwrap_or(title)).inspect(|_| explain(grades)),
        (None | Some(Format::Moodle), Some(path)) => read_worksheet(path)
            .and_then(|worksheet| grades.fill_worksheet(&worksheet, column))
            .map_err(|why| format!("{}: {why}", path.display())),
        (Some(Format::Moodle), None) => {
            Err("Moodle takes only its own worksheet; download it from the assignment, and give --worksheet FILE"
                .into())
        }
        (Some(_), Some(_)) => Err("--worksheet is only for --format moodle; leave one of them out".into()),
    }
}

fn explain(grades: &Grades) {
    for grade in &grades.students {
        tracing::info!(
            "{}: {}",
            printable(&grade.name),
            printable(&grade.explanation)
        );
    }
}

fn read_worksheet(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = files::read_at_most(path, LARGEST_WORKSHEET + 1)
        .map_err(|error| format!("it cannot be read: {error}"))?;
    match bytes.len() as u64 {
        0 => Err("it is empty; if you sent the output to this same file, download it again and choose another".into()),
        1..=LARGEST_WORKSHEET => Ok(bytes),
        _ => Err(format!("it is larger than {}, the limit for a worksheet", size(LARGEST_WORKSHEET))),
    }
}
