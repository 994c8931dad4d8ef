//! Filling in a file that was downloaded from a course site's gradebook.

use referee_text::escape::printable;
use referee_text::words::count;

use super::layout::{Assignment, Layout, Site, Wanted, number};
use super::matching::{Matches, match_rows};
use super::{blackboard, brightspace, canvas, moodle};
use crate::grades::{Grade, Grades, Upload, listed};
use crate::roster::Roster;
use crate::spreadsheet::{self, Sheet, SheetRow, guard};

const MAX_CELLS: usize = 1_000_000;
const MAX_ROWS_NAMED: usize = 10;
const UNKNOWN_FILE: &str = "this is not a Moodle grading worksheet, or the gradebook of Canvas, \
    Blackboard or Brightspace; download it again, and keep its titles; \
    in Moodle, turn on `Offline grading worksheet` in the assignment";

pub struct Worksheet {
    pub site: Site,
    sheet: Sheet,
}

impl Worksheet {
    pub fn read(bytes: &[u8]) -> Result<Worksheet, String> {
        let too_large = || format!("it has more than {MAX_CELLS} cells, the limit for a worksheet");
        if bytes
            .iter()
            .filter(|byte| b",;\t|\r\n".contains(byte))
            .count()
            > MAX_CELLS
        {
            return Err(too_large());
        }
        let sheet = Sheet::read(bytes, is_header)?.ok_or(UNKNOWN_FILE)?;
        if sheet.header.len() * sheet.rows.len() > MAX_CELLS {
            return Err(too_large());
        }
        let site =
            site_by_titles(&sheet.header).or(moodle::identifier(&sheet).map(|_| Site::Moodle));
        Ok(Worksheet {
            site: site.ok_or(UNKNOWN_FILE)?,
            sheet,
        })
    }

    /// Gives the file back in UTF-8 with commas, which every site reads. `title` is that of the
    /// grades' column.
    pub fn fill(
        &self,
        grades: &Grades,
        roster: &Roster,
        title: Option<&str>,
    ) -> Result<Upload, String> {
        let layout = self.layout(Wanted {
            title,
            roster_name: &roster.name,
        })?;
        let matches = match_rows(self.site, &layout, grades, roster)?;
        if matches.owners.iter().all(Option::is_none) {
            return Err(format!(
                "none of its students is in the roster; {}",
                self.matching_hint(&layout)
            ));
        }
        let mut warnings = self.warnings(&layout, &matches);
        warnings.extend(self.check_maximum(&layout.assignment, grades.full_marks)?);

        let mut filled = vec![self.sheet.header[..self.sheet.width()].to_vec()];
        for ((row, person), &grade) in self
            .sheet
            .rows
            .iter()
            .zip(&layout.people)
            .zip(&matches.owners)
        {
            // Canvas has rows of its own under the titles. Any others were added, as totals are.
            if person.is_some() || self.site == Site::Canvas {
                filled.push(self.fill_row(&layout, row, grade)?);
            }
        }
        Ok(Upload {
            text: spreadsheet::write(filled, b','),
            warnings,
        })
    }

    fn layout(&self, wanted: Wanted) -> Result<Layout, String> {
        let sheet = &self.sheet;
        match self.site {
            Site::Canvas => canvas::layout(sheet, wanted),
            Site::Moodle => moodle::layout(
                sheet,
                moodle::identifier(sheet).ok_or(UNKNOWN_FILE)?,
                wanted,
            ),
            Site::Blackboard => blackboard::layout(sheet, wanted),
            Site::Brightspace => brightspace::layout(sheet, wanted),
        }
    }

    fn is_exempt(&self, cell: &str) -> bool {
        self.site == Site::Canvas && canvas::is_exempt(cell)
    }

    /// A comment that the instructor wrote is kept.
    fn fill_row(
        &self,
        layout: &Layout,
        row: &SheetRow,
        grade: Option<&Grade>,
    ) -> Result<Vec<String>, String> {
        let width = self.sheet.width();
        if row
            .cells
            .iter()
            .skip(width)
            .any(|cell| !cell.trim().is_empty())
        {
            return Err(format!(
                "line {} has more cells than there are titles; download the file again",
                row.line
            ));
        }
        let mut cells = row.cells.clone();
        cells.resize(width, String::new());
        let column = layout.assignment.column;
        if let Some(grade) =
            grade.filter(|grade| grade.points.is_some() && !self.is_exempt(row.cell(column)))
        {
            cells[column] = grade.cell();
            if let Some(at) = layout.feedback.filter(|&at| row.cell(at).is_empty()) {
                cells[at] = guard(&grade.explanation).into_owned();
            }
        }
        Ok(cells)
    }

    fn warnings(&self, layout: &Layout, matches: &Matches) -> Vec<String> {
        let (mut replaced, mut exempt, mut unowned) = (Vec::new(), Vec::new(), Vec::new());
        for ((row, person), grade) in self
            .sheet
            .rows
            .iter()
            .zip(&layout.people)
            .zip(&matches.owners)
        {
            let old = row.cell(layout.assignment.column);
            match (person, grade) {
                (Some(person), None) if person.name.is_empty() => {
                    unowned.push(format!("line {}", row.line))
                }
                (Some(person), None) => unowned.push(printable(&person.name).into_owned()),
                (
                    _,
                    Some(Grade {
                        name,
                        points: points @ Some(_),
                        ..
                    }),
                ) => {
                    if self.is_exempt(old) {
                        exempt.push(&**name);
                    } else if old.contains(|c: char| c.is_ascii_digit()) && number(old) != *points {
                        replaced.push(&**name);
                    }
                }
                _ => {}
            }
        }
        let more = if unowned.len() > MAX_ROWS_NAMED {
            "; …"
        } else {
            ""
        };
        let warnings = [
            listed("grade", matches.unmatched.iter().copied())
                .map(|grades| format!("the worksheet has no row for {grades}; {}", self.matching_hint(layout))),
            listed("engine", matches.doubtful.iter().copied()).map(|engines| {
                format!("the row with the id of {engines} has another name; check that this file is for the assignment that was imported")
            }),
            (!unowned.is_empty()).then(|| {
                let named = unowned[..unowned.len().min(MAX_ROWS_NAMED)].join("; ");
                format!("the roster has no engine for {}, left unchanged ({named}{more})", count(unowned.len(), "row"))
            }),
            listed("row", replaced).map(|rows| format!("the grade that the worksheet had was replaced in {rows}")),
            listed("row", exempt).map(|rows| format!("Canvas has `EX` or `N/A` in {rows}, which was left unchanged")),
        ];
        warnings.into_iter().flatten().collect()
    }

    fn matching_hint(&self, layout: &Layout) -> &'static str {
        match self.site {
            Site::Moodle if layout.has_teams => {
                "set each team's `full_name` in the roster to its `Group`, and `referee run` that again"
            }
            Site::Moodle => {
                "participants' numbers differ from one assignment to the next, so use the worksheet \
                 of the assignment that was imported, and check each `id` in the roster"
            }
            Site::Brightspace => {
                "export it with first and last names, and for teams with group membership; \
                 or set `id` in the roster to the student's Username, and `referee run` that again"
            }
            Site::Canvas | Site::Blackboard => {
                "check each `id` in the roster, and `referee run` that again"
            }
        }
    }

    /// Moodle would drop the grades over its maximum and say nothing, so that is refused.
    fn check_maximum(
        &self,
        assignment: &Assignment,
        full_marks: f64,
    ) -> Result<Option<String>, String> {
        let site = self.site;
        if assignment.uses_scale {
            return Ok(Some(format!(
                "the assignment uses a scale, but these grades are points out of {full_marks}, \
                 which {site} may drop or misread; grade it in points there, and download the file again"
            )));
        }
        let Some(maximum) = assignment.maximum.filter(|&maximum| maximum != full_marks) else {
            return Ok(None);
        };
        let differs =
            format!("the assignment is out of {maximum}, but these grades are out of {full_marks}");
        let hint = format!(
            "change it in {site}, or set `points` under `[grading]` and run the roster again"
        );
        if site == Site::Moodle && maximum < full_marks {
            return Err(format!("{differs}; {hint}"));
        }
        Ok(Some(format!("{differs}, and were not scaled; {hint}")))
    }
}

fn site_by_titles(header: &[String]) -> Option<Site> {
    if header.iter().any(|title| title.trim() == "Identifier") {
        Some(Site::Moodle)
    } else if brightspace::recognises(header) {
        Some(Site::Brightspace)
    } else if canvas::recognises(header) {
        Some(Site::Canvas)
    } else {
        blackboard::recognises(header).then_some(Site::Blackboard)
    }
}

fn is_header(cells: &[String]) -> bool {
    let titles: Vec<&String> = cells
        .iter()
        .filter(|cell| !cell.trim().is_empty())
        .collect();
    let is_all_words = titles.len() >= 3 && titles.iter().all(|title| number(title).is_none());
    is_all_words || (titles.len() >= 2 && site_by_titles(cells).is_some())
}
