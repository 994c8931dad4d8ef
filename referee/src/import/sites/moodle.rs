//! Moodle: `<Full Name>_<participant>_assignsubmission_<kind>[_[<file>]]`.
//!
//! A team has its group's name and number in the same places, and the default group has no number.
//! Only the grading worksheet tells a team from a student.

use super::{Owner, Owners, Student, TopNames, is_number};

pub(super) fn recognises(names: &TopNames) -> bool {
    names.iter().any(|name| parse(name).is_some())
}

pub(super) fn owners<'a>(names: &TopNames<'a>) -> Owners<'a> {
    let owner = |&name: &&'a str| {
        let (student, id, file) = parse(name)?;
        Some((name, Owner::new(Student::new(student, id), file)))
    };
    names.iter().filter_map(owner).collect()
}

/// The student or team, the number and the file.
pub(super) fn parse(name: &str) -> Option<(&str, Option<&str>, &str)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some(match who.rsplit_once('_').filter(|(_, id)| is_number(id)) {
        Some((student, id)) => (student, Some(id), file),
        None => (who.trim_end_matches('_'), None, file),
    })
}
