//! The flags of `referee grades` that choose the file to print.

use std::path::{Path, PathBuf};

use referee_text::escape::printable;
use referee_text::units::size;
use referee_tournaments::files;
use referee_tournaments::grades::{Grades, Site, Upload, Worksheet};
use referee_tournaments::roster::Roster;

const MAX_WORKSHEET_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub(super) struct GradebookArgs {
    /// The kind of file [default: csv, or that of the worksheet]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Fill in this file, downloaded from Canvas, Moodle, Blackboard or Brightspace; it is only
    /// read
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The title of the grades' column, or the assignment's name [default on a site: the roster's
    /// name]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

impl Format {
    fn site(self) -> Option<Site> {
        match self {
            Format::Csv => None,
            Format::Canvas => Some(Site::Canvas),
            Format::Moodle => Some(Site::Moodle),
            Format::Blackboard => Some(Site::Blackboard),
            Format::Brightspace => Some(Site::Brightspace),
        }
    }
}

impl GradebookArgs {
    pub(super) fn write(&self, grades: &Grades, roster: &Roster) -> Result<Upload, String> {
        let column = self
            .column
            .as_deref()
            .map(str::trim)
            .filter(|column| !column.is_empty());
        if let Some(path) = &self.worksheet {
            let filled = self.fill(path, grades, roster, column);
            return filled.map_err(|why| format!("{}: {why}", path.display()));
        }
        match self.format.and_then(Format::site) {
            None => Ok(Upload {
                text: grades.to_csv(column.unwrap_or("grade")),
                warnings: Vec::new(),
            }),
            Some(Site::Canvas) => {
                let upload = grades.to_canvas(column.unwrap_or(&roster.name))?;
                explain(grades);
                Ok(upload)
            }
            Some(site) => Err(format!(
                "{site} takes only its own file; download that, and give --worksheet FILE"
            )),
        }
    }

    fn fill(
        &self,
        path: &Path,
        grades: &Grades,
        roster: &Roster,
        column: Option<&str>,
    ) -> Result<Upload, String> {
        let worksheet = Worksheet::read(&read_worksheet(path)?)?;
        let site = worksheet.site;
        if self
            .format
            .is_some_and(|format| format.site() != Some(site))
        {
            return Err(format!(
                "it is only for {site}, where it was downloaded; leave out --format"
            ));
        }
        let upload = worksheet.fill(grades, roster, column)?;
        if site != Site::Moodle {
            explain(grades);
        }
        Ok(upload)
    }
}

/// For the files that have no place for the reasons.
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
    let bytes = files::read_at_most(path, MAX_WORKSHEET_BYTES + 1)
        .map_err(|error| format!("it cannot be read: {error}"))?;
    let why = match bytes.len() as u64 {
        0 => {
            "empty; if you sent the output to this same file, download it again and choose another"
        }
        1..=MAX_WORKSHEET_BYTES => return Ok(bytes),
        _ => &format!(
            "larger than {}, the limit for a worksheet",
            size(MAX_WORKSHEET_BYTES)
        ),
    };
    Err(format!("it is {why}"))
}
