//! Brightspace: `<user>-<assignment> - <Full Name> - <Nov 30, 2026 1141 PM>` for each attempt.
//!
//! That is a folder, or on some sites the start of each file's name, with ` - <file>` after it.
//! A team has its group's number and name, which the name of the member who submitted may follow.

use std::collections::{BTreeMap, HashMap};

use super::{AttemptTime, Owner, Owners, Student, TopNames, at_least_half, is_number};

pub(super) const INDEX: &str = "index.html";
const SEPARATOR: &str = " - ";
/// How each month's name starts in English, French, Spanish, Portuguese, Dutch and German.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fév fev",
    "mar mär maa mrt mrz",
    "apr avr abr",
    "may mai mei",
    "jun juin",
    "jul juil",
    "aug aoû aou ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec déc dic dez",
];

pub(super) struct Name<'a> {
    numbers: [&'a str; 2],
    pub(super) student: &'a str,
    time: &'a str,
    pub(super) file: &'a str,
}

pub(super) fn recognises(names: &TopNames) -> bool {
    at_least_half(names, |name| parse(name).is_some())
}

pub(super) fn owners<'a>(names: &TopNames<'a>) -> Owners<'a> {
    let parsed: BTreeMap<&str, Name> = names
        .iter()
        .filter_map(|&name| Some((name, parse(name)?)))
        .collect();
    // The format is not documented, so a number is an id only if no two students share it.
    let is_id = |&place: &usize| {
        let mut students = HashMap::new();
        parsed.values().all(|name| {
            let student = name.student.split(SEPARATOR).next();
            *students.entry(name.numbers[place]).or_insert(student) == student
        })
    };
    let place = (0..2).find(is_id);
    let owner = |name: &Name| Owner {
        attempt: AttemptTime {
            numbers: read_time(name.time).unwrap_or_default(),
            written: name.time.to_owned(),
        },
        ..Owner::new(
            Student::new(name.student, place.map(|place| name.numbers[place])),
            name.file,
        )
    };
    parsed
        .iter()
        .map(|(&top, name)| (top, owner(name)))
        .collect()
}

pub(super) fn parse(name: &str) -> Option<Name<'_>> {
    let (numbers, rest) = name.split_once(SEPARATOR)?;
    let numbers: [&str; 2] = numbers.split_once('-')?.into();
    let splits = || {
        rest.match_indices(SEPARATOR).map(|(at, _)| {
            let after = &rest[at + SEPARATOR.len()..];
            let (time, file) = after.split_once(SEPARATOR).unwrap_or((after, ""));
            Name {
                numbers,
                student: &rest[..at],
                time,
                file,
            }
        })
    };
    let has_year = |name: &Name| words(name.time).any(is_year);
    let found = splits()
        .find(|name| read_time(name.time).is_some())
        .or_else(|| splits().find(has_year));
    found.filter(|_| numbers.into_iter().all(is_number))
}

/// The year, month, day, hour and minute, and any numbers after them. Each user chooses the format.
pub(super) fn read_time(written: &str) -> Option<Vec<u32>> {
    let written = written
        .to_lowercase()
        .replace("p.m", "pm")
        .replace("a.m", "am");
    let words: Vec<&str> = words(&written).collect();
    let year = words.iter().position(|word| is_year(word))?;
    let month = |word: &&str| {
        let is_month = |starts: &str| starts.split(' ').any(|start| word.starts_with(start));
        (1..)
            .zip(MONTHS)
            .find(|(_, starts)| is_month(starts))
            .map(|(number, _)| number)
    };
    let digits = |from: usize| words[from..].iter().copied().filter(|word| is_number(word));
    let number = |word: Option<&str>| word?.parse::<u32>().ok();
    let mut after = digits(year + 1);
    // The last month's name, since a weekday such as `mar.` may come first.
    let (month, day) = match words[..year].iter().rev().find_map(month) {
        Some(month) => (month, number(digits(0).next())?),
        None if year == 0 => (number(after.next())?, number(after.next())?),
        None => return None,
    };
    let (hour, minute) = match after.next()? {
        joined if joined.len() > 2 => (number(Some(joined))? / 100, number(Some(joined))? % 100),
        hour => (number(Some(hour))?, number(after.next())?),
    };
    let hour = match (words.contains(&"am"), words.contains(&"pm")) {
        (true, _) => hour % 12,
        (_, true) => hour % 12 + 12,
        _ => hour,
    };
    let date = [number(Some(words[year]))?, month, day, hour, minute];
    Some(
        date.into_iter()
            .chain(after.flat_map(str::parse::<u32>))
            .collect(),
    )
}

/// The runs of digits and the runs of letters.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_digit = rest.chars().next()?.is_ascii_digit();
        let ends = |c: char| !c.is_alphanumeric() || c.is_ascii_digit() != is_digit;
        let word;
        (word, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        Some(word)
    })
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.starts_with("20")
}
