//! Brightspace's grades export, with titles such as
//! `Project 3 Points Grade <Numeric MaxPoints:15>`.

use super::layout::{Assignment, Layout, PersonColumns, Wanted, column, columns, number};
use crate::spreadsheet::Sheet;

const END_OF_LINE: &str = "End-of-Line Indicator";
const IDS: [&str; 3] = ["OrgDefinedId", "Username", "Email"];
const POINTS: &str = " Points Grade";
const SCALES: [&str; 4] = [
    " Grade Symbol",
    " Scheme Symbol",
    " Text Grade",
    " Weighted Grade",
];

pub(super) fn recognises(header: &[String]) -> bool {
    column(header, END_OF_LINE)
        .or(column(header, IDS[0]))
        .is_some()
}

pub(super) fn layout(sheet: &Sheet, wanted: Wanted) -> Result<Layout, String> {
    let header = &sheet.header;
    let all: Vec<Assignment> = (0..header.len())
        .filter_map(|at| assignment(at, &header[at]))
        .collect();
    // An export may show one grade item in several ways.
    let has_points = |name: &str| {
        all.iter()
            .any(|other| other.name == name && !other.uses_scale)
    };
    let best = all
        .iter()
        .filter(|assignment| !assignment.uses_scale || !has_points(&assignment.name));
    let assignments: Vec<Assignment> = best.cloned().collect();

    let (names, ids) = (
        columns(header, &["First Name", "Last Name"]),
        columns(header, &IDS),
    );
    let is_other = |at: &usize| {
        !names.contains(at)
            && !ids.contains(at)
            && all.iter().all(|assignment| assignment.column != *at)
            && !header[*at].contains(" Final Grade")
    };
    // A category of groups is a column under the category's name.
    let groups = (0..header.len()).filter(is_other).collect();
    Ok(PersonColumns { names, ids, groups }.layout(sheet, wanted.choose(sheet, &assignments)?))
}

fn assignment(column: usize, title: &str) -> Option<Assignment> {
    let title = title.trim();
    let (title, details) = title
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once(" <"))
        .unwrap_or((title, ""));
    let details = details.to_lowercase();
    let on_scale = SCALES.iter().find_map(|scale| strip_ending(title, scale));
    let name = strip_ending(title, POINTS)
        .or(on_scale)
        .filter(|name| !name.ends_with(" Final Grade"))?;
    Some(Assignment {
        column,
        name: name.trim().to_owned(),
        maximum: details
            .split(' ')
            .find_map(|word| number(word.strip_prefix("maxpoints:")?)),
        uses_scale: on_scale.is_some() || !(details.is_empty() || details.starts_with("numeric")),
    })
}

/// In any letter case.
fn strip_ending<'a>(title: &'a str, ending: &str) -> Option<&'a str> {
    let (start, end) = title.split_at_checked(title.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(start)
}
