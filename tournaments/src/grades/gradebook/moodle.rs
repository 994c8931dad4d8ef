//! Moodle's grading worksheet. Its titles are translated, so the columns are found by what they
//! hold.
//!
//! They are: the participant, the name and other ids (unless hidden), the status, the group (for
//! teams), the marker (if any), the grade, and the maximum grade or the scale.

use std::collections::{HashMap, HashSet};

use super::layout::{Assignment, Layout, PersonColumns, Wanted, ask_for_column, column, number};
use crate::spreadsheet::{Sheet, SheetRow};

/// The column that says `Participant 123`.
pub(super) fn identifier(sheet: &Sheet) -> Option<usize> {
    column(&sheet.header, "Identifier")
        .or_else(|| (0..sheet.width()).find(|&at| holds_participants(sheet, at)))
}

pub(super) fn layout(sheet: &Sheet, identifier: usize, wanted: Wanted) -> Result<Layout, String> {
    let (header, width) = (&sheet.header, sheet.width());
    let is_student = |row: &&SheetRow| participant(row.cell(identifier)).is_some();
    let cells = |at: usize| {
        sheet
            .rows
            .iter()
            .filter(is_student)
            .map(move |row| row.cell(at))
    };
    let maximum = |at: usize| {
        the_same(cells(at).map(number))
            .flatten()
            .filter(|&maximum| maximum > 0.0)
    };
    // Each row lists the whole scale, one step to a line.
    let is_scale = |at: usize| the_same(cells(at)).is_some_and(|steps| steps.contains('\n'));
    let is_grade = |&at: &usize| {
        let holds_points = cells(at).all(|cell| cell.is_empty() || number(cell).is_some());
        holds_points && maximum(at + 1).is_some()
    };
    let grade = match wanted.title {
        Some(title) => column(header, title),
        None => column(header, "Grade")
            .or_else(|| (0..width).rfind(is_grade))
            .or_else(|| (0..width).find(|&at| is_scale(at + 1))),
    };
    let titles = || header[..width].iter().map(|title| title.trim());
    let grade = grade
        .filter(|&at| at != identifier && at < width)
        .ok_or_else(|| ask_for_column(titles()))?;
    let uses_scale = column(header, "Scale").is_some() || is_scale(grade + 1);

    let name = column(header, "Full name")
        .or(Some(identifier + 1).filter(|&at| at < grade && column(header, "Status") != Some(at)));
    let group = column(header, "Group");
    let others = (identifier + 1..grade).filter(|&at| Some(at) != name && Some(at) != group);
    let who = PersonColumns {
        names: name.into_iter().collect(),
        ids: [identifier].into_iter().chain(others.clone()).collect(),
        groups: match group {
            None if column(header, "Full name").is_none() => others.rev().take(2).collect(),
            titled => titled.into_iter().collect(),
        },
    };
    let person = |row: &SheetRow| {
        let (word, number) = participant(row.cell(identifier))?;
        let mut person = who.read(row);
        person.ids[0] = number.to_owned();
        if person.name.is_empty() {
            // Under anonymous marking, the download has this word for every name.
            person.name = word.trim().to_owned();
        }
        Some(person)
    };

    // The comments come last, after "Last modified (grade)".
    let comes_after_date = width > grade + 2 && header[width - 2].contains(['(', '（']);
    let is_last_blank = cells(width - 1).any(str::is_empty);
    let feedback = column(header, "Feedback comments")
        .or((comes_after_date && is_last_blank).then(|| width - 1));
    Ok(Layout {
        people: sheet.rows.iter().map(person).collect(),
        assignment: Assignment {
            column: grade,
            name: header[grade].trim().to_owned(),
            maximum: maximum(column(header, "Maximum Grade").unwrap_or(grade + 1))
                .filter(|_| !uses_scale),
            uses_scale,
        },
        feedback: feedback.filter(|&at| at != grade),
        has_teams: group.is_some(),
    })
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

/// The value that all have, if there is one.
fn the_same<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}
