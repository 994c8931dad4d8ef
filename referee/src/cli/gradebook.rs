//! The flags of `referee grades` that choose the file to print.

use std::path::{Path, PathBuf};

use referee_text::escape::printable;
use referee_text::units::size;
use referee_tournaments::files;
use referee_tournaments::grades::{Grades, Upload};
use referee_tournaments::roster::Roster;

const LARGEST_WORKSHEET: u64 = 16 << 20;

#[derive(clap::Args)]
pub(super) struct GradebookArgs {
    /// The kind of file [default: csv, or moodle with --worksheet]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The grading worksheet downloaded from Moodle; it is only read
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The title of the grades' column: for Canvas, the assignment's name [default there: the roster's name]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Canvas,
    Moodle,
}

impl GradebookArgs {
    pub(super) fn write(&self, grades: &Grades, roster: &Roster) -> Result<Upload, String> {
        let column = self
            .column
            .as_deref()
            .map(str::trim)
            .filter(|column| !column.is_empty());
        match (self.format, &self.worksheet) {
        (None | Some(Format::Csv), None) => {
            Ok(Upload { text: grades.to_csv(column.unwrap_or("grade")), warnings: Vec::new() })
        }
        // Canvas's file has no place for the reasons.
        (Some(Format::Canvas), None) => grades.to_canvas(column.unwrap_or(&roster.name)).inspect(|_| explain(grades)),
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
