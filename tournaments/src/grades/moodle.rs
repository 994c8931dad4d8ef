//! Filling in Moodle's grading worksheet. Its titles are translated, so the columns are found by what they hold.

use std::collections::{HashMap, HashSet};

use referee_text::escape::printable;
use referee_text::words::{count, one_of, same_words};

use super::{Grade, Grades, Upload, listed};
use crate::spreadsheet::{self, Sheet, SheetRow, guard};

const NOT_A_WORKSHEET: &str = "this is not a Moodle grading worksheet, which has a row such as `Participant 123` for \
    each student; in the assignment, turn on `Offline grading worksheet` and download it";
const MAX_CELLS: usize = 1_000_000;

impl Grades {
    /// Gives the worksheet back as Moodle reads it by default: in UTF-8, with commas. `column` is its grades' title.
    pub fn fill_worksheet(&self, worksheet: &[u8], column: Option<&str>) -> Result<Upload, String> {
        let sheet = read(worksheet)?;
        let columns = Columns::find(&sheet, column)?;
        let by_id = self.by_id()?;
        let owner = |row: &SheetRow| {
            columns
                .participant(row)
                .and_then(|id| by_id.get(id))
                .copied()
        };
        let participants = sheet
            .rows
            .iter()
            .filter(|row| columns.participant(row).is_some());
        let rows: Vec<(&SheetRow, Option<&Grade>)> =
            participants.map(|row| (row, owner(row))).collect();
        if rows.iter().all(|(_, grade)| grade.is_none()) {
            return Err("none of its participants' numbers is an `id` in the roster; they differ from one assignment \
                to the next, so use the worksheet of the assignment that was imported"
                .to_owned());
        }
        let mut warnings = self.mismatches(&columns, &rows);
        warnings.extend(self.check_maximum(&sheet, &columns)?);
        let mut filled = vec![sheet.header[..columns.width].to_vec()];
        for &(row, grade) in &rows {
            filled.push(columns.fill(row, grade)?);
        }
        Ok(Upload {
            text: spreadsheet::write(filled, b','),
            warnings,
        })
    }

    fn mismatches(&self, columns: &Columns, rows: &[(&SheetRow, Option<&Grade>)]) -> Vec<String> {
        let present: HashSet<&str> = rows
            .iter()
            .filter_map(|(row, _)| columns.participant(row))
            .collect();
        let absent = self
            .members()
            .filter(|(id, grade)| grade.points.is_some() && !present.contains(id));
        let others = rows.iter().filter(|(_, grade)| grade.is_none()).count();
        let changed = rows.iter().filter_map(|&(row, grade)| {
            let (old, new) = (row.cell(columns.grade), grade?.points?);
            (!old.is_empty() && number(old) != Some(new)).then_some(&*grade?.name)
        });
        let warnings = [
            listed("grade", absent.map(|(_, grade)| &*grade.name)).map(|grades| {
                format!("the worksheet has no row for {grades}; check each `id` in the roster")
            }),
            (others > 0).then(|| {
                format!(
                    "the roster has no engine for {}, left unchanged",
                    count(others, "row")
                )
            }),
            listed("row", changed)
                .map(|rows| format!("the grade that the worksheet had was replaced in {rows}")),
        ];
        warnings.into_iter().flatten().collect()
    }

    fn check_maximum(&self, sheet: &Sheet, columns: &Columns) -> Result<Option<String>, String> {
        let titled = title_among(sheet, "Maximum Grade");
        let Some(maximum) = maximum_in(
            sheet,
            columns.identifier,
            titled.unwrap_or(columns.grade + 1),
        ) else {
            return Ok(None);
        };
        let scales = format!(
            "the assignment is out of {maximum}, but these grades are out of {}",
            self.full_marks
        );
        if maximum < self.full_marks {
            return Err(format!(
                "{scales}; change it in Moodle, or set `points` under `[grading]` and run the roster again"
            ));
        }
        Ok((maximum > self.full_marks).then(|| format!("{scales}, and were not scaled")))
    }
}

struct Columns {
    identifier: usize,
    grade: usize,
    feedback: Option<usize>,
    /// Without the untitled columns that a spreadsheet adds at the end.
    width: usize,
}

impl Columns {
    fn find(sheet: &Sheet, grade_title: Option<&str>) -> Result<Columns, String> {
        let width = sheet
            .header
            .iter()
            .rposition(|title| !title.trim().is_empty())
            .map_or(0, |last| last + 1);
        let identifier = title_among(sheet, "Identifier")
            .or_else(|| (0..width).find(|&at| holds_participants(sheet, at)));
        let identifier = identifier.ok_or(NOT_A_WORKSHEET)?;
        // The grades stand just before the maximum grade, and are blank or numbers.
        let is_grade = |&at: &usize| {
            let holds_grades = sheet
                .rows
                .iter()
                .all(|row| row.cell(at).is_empty() || number(row.cell(at)).is_some());
            holds_grades && maximum_in(sheet, identifier, at + 1).is_some()
        };
        let grade = match grade_title {
            Some(title) => title_among(sheet, title),
            None => title_among(sheet, "Grade").or_else(|| (0..width).rfind(is_grade)),
        };
        let grade = grade
            .filter(|&at| at != identifier && at < width)
            .ok_or_else(|| {
                let titles = one_of(
                    sheet.header[..width.min(30)]
                        .iter()
                        .map(|title| printable(title.trim())),
                );
                format!(
                    "its column for grades was not found; name it with --column, as one of {titles}"
                )
            })?;
        // The comments come last, after "Last modified (grade)".
        let comes_after_date = width > grade + 2 && sheet.header[width - 2].contains(['(', '（']);
        let is_last_blank = sheet.rows.iter().any(|row| row.cell(width - 1).is_empty());
        let feedback = title_among(sheet, "Feedback comments")
            .or((comes_after_date && is_last_blank).then(|| width - 1));
        Ok(Columns {
            identifier,
            grade,
            feedback,
            width,
        })
    }

    fn participant<'a>(&self, row: &'a SheetRow) -> Option<&'a str> {
        participant(row.cell(self.identifier)).map(|(_, number)| number)
    }

    /// A comment that the instructor wrote is kept.
    fn fill(&self, row: &SheetRow, grade: Option<&Grade>) -> Result<Vec<String>, String> {
        if row
            .cells
            .iter()
            .skip(self.width)
            .any(|cell| !cell.trim().is_empty())
        {
            return Err(format!(
                "line {} has more cells than there are titles; download the worksheet again",
                row.line
            ));
        }
        let mut cells: Vec<String> = (0..self.width).map(|at| self.kept(row, at)).collect();
        if let Some(grade) = grade.filter(|grade| grade.points.is_some()) {
            cells[self.grade] = grade.cell();
            if let Some(at) = self
                .feedback
                .filter(|&at| at != self.grade && row.cell(at).is_empty())
            {
                cells[at] = guard(&grade.explanation).into_owned();
            }
        }
        Ok(cells)
    }

    /// Students choose their own names, so a cell that Moodle does not read back is kept from being a formula.
    fn kept(&self, row: &SheetRow, at: usize) -> String {
        let cell = row.cells.get(at).map_or("", String::as_str);
        match at {
            _ if at == self.identifier => row.cell(at).to_owned(),
            _ if at == self.grade || Some(at) == self.feedback || cell.trim() == "-" => {
                cell.to_owned()
            }
            _ => guard(cell).into_owned(),
        }
    }
}

fn read(worksheet: &[u8]) -> Result<Sheet, String> {
    let too_large = || format!("it has more than {MAX_CELLS} cells, the limit for a worksheet");
    if worksheet
        .iter()
        .filter(|byte| b",;\t|\r\n".contains(byte))
        .count()
        > MAX_CELLS
    {
        return Err(too_large());
    }
    let sheet = Sheet::read(worksheet, is_header)?.ok_or(NOT_A_WORKSHEET)?;
    if sheet.header.len() * sheet.rows.len() > MAX_CELLS {
        Err(too_large())
    } else {
        Ok(sheet)
    }
}

fn is_header(cells: &[String]) -> bool {
    let titles: Vec<&String> = cells
        .iter()
        .filter(|cell| !cell.trim().is_empty())
        .collect();
    titles.len() >= 3 && titles.iter().all(|title| number(title).is_none())
}

fn title_among(sheet: &Sheet, title: &str) -> Option<usize> {
    sheet
        .header
        .iter()
        .position(|other| same_words(other, title))
}

/// Splits "Participant 123" into its word and its number.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let (word, number) = cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let is_word =
        word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit());
    (is_word && !number.is_empty()).then_some((word, number))
}

/// Whether most rows have one word and a number of their own here.
fn holds_participants(sheet: &Sheet, at: usize) -> bool {
    let mut numbers: HashMap<&str, HashSet<&str>> = HashMap::new();
    for (word, number) in sheet
        .rows
        .iter()
        .filter_map(|row| participant(row.cell(at)))
    {
        numbers.entry(word).or_default().insert(number);
    }
    numbers
        .values()
        .any(|numbers| 2 * numbers.len() > sheet.rows.len())
}

/// The positive number that every participant has here, if there is one.
fn maximum_in(sheet: &Sheet, identifier: usize, at: usize) -> Option<f64> {
    let participants = sheet
        .rows
        .iter()
        .filter(|row| participant(row.cell(identifier)).is_some());
    let mut numbers = participants.map(|row| number(row.cell(at)));
    let first = numbers.next()??;
    (first > 0.0 && numbers.all(|other| other == Some(first))).then_some(first)
}

fn number(cell: &str) -> Option<f64> {
    cell.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}
