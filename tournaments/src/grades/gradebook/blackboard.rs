//! Blackboard's Grade Center download, with titles such as `Project 3 [Total Pts: 15 Score] |1234`.

use super::layout::{
    Assignment, Layout, PersonColumns, Wanted, column, columns, is_digits, number,
};
use crate::spreadsheet::Sheet;

/// In the order in which they stand in every language.
const ABOUT_STUDENT: [&str; 7] = [
    "Last Name",
    "First Name",
    "Username",
    "Student ID",
    "Last Access",
    "Availability",
    "Child Course ID",
];
/// What a download of one column may have beside it.
const COMMENTS: [&str; 4] = [
    "Grading Notes",
    "Notes Format",
    "Feedback to Learner",
    "Feedback Format",
];
const SCALES: [&str; 4] = ["Letter", "Percentage", "Text", "Complete/Incomplete"];

pub(super) fn recognises(header: &[String]) -> bool {
    let has_english_titles =
        column(header, "Username").is_some() && !columns(header, &ABOUT_STUDENT[3..]).is_empty();
    has_english_titles || header.iter().any(|title| parse_title(title).is_some())
}

pub(super) fn layout(sheet: &Sheet, wanted: Wanted) -> Result<Layout, String> {
    let header = &sheet.header;
    let parsed = || (0..header.len()).filter_map(|at| Some((at, parse_title(&header[at])?)));
    let (names, ids) = match column(header, "Username") {
        Some(_) => (
            columns(header, &["First Name", "Last Name"]),
            columns(header, &["Username", "Student ID"]),
        ),
        None if parsed().all(|(at, _)| at >= 4) => (vec![1, 0], vec![2, 3]),
        None => {
            return Err(
                "it has no `Username` column; download it again from the Grade Center".to_owned(),
            );
        }
    };
    // A total is out of `up to` some number, and cannot be uploaded.
    let entered = parsed().filter(|(_, (_, details))| !details.contains("up to"));
    let assignment = |(at, (name, details)): (usize, (&str, &str))| Assignment {
        column: at,
        name: name.to_owned(),
        maximum: details.split_whitespace().find_map(number),
        uses_scale: SCALES.iter().any(|scale| details.ends_with(scale)),
    };
    let mut assignments: Vec<Assignment> = entered.map(assignment).collect();
    if assignments.is_empty() || wanted.title.is_some() {
        // A column that the instructor added has only a name.
        let known = [
            columns(header, &ABOUT_STUDENT),
            columns(header, &COMMENTS),
            names.clone(),
            ids.clone(),
        ]
        .concat();
        let is_added = |at: &usize| {
            !known.contains(at)
                && !header[*at].trim().is_empty()
                && parse_title(&header[*at]).is_none()
        };
        assignments.extend(
            (0..header.len())
                .filter(is_added)
                .map(|at| assignment((at, (header[at].trim(), "")))),
        );
    }
    let who = PersonColumns {
        names,
        ids,
        groups: Vec::new(),
    };
    Ok(who.layout(sheet, wanted.choose(sheet, &assignments)?))
}

/// The assignment's name, and what stands in the brackets.
fn parse_title(title: &str) -> Option<(&str, &str)> {
    let without_id = title
        .trim()
        .rsplit_once('|')
        .filter(|(_, id)| is_digits(id));
    let rest = without_id.map_or(title, |(rest, _)| rest).trim();
    match rest
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('['))
    {
        Some((name, details)) if without_id.is_some() || details.starts_with("Total Pts") => {
            Some((name.trim(), details))
        }
        _ => without_id.map(|_| (rest, "")),
    }
}
