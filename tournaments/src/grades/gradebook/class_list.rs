//! A list of a class: any site's gradebook, or a spreadsheet with a column of names.

use referee_text::escape::printable;
use referee_text::words::same_words;

use super::layout::{column, columns, is_digits};
use crate::spreadsheet::{Sheet, SheetRow};

const NAMES: [&str; 4] = ["Student", "Full name", "Name", "Student name"];
const FIRST_NAMES: [&str; 4] = ["First name", "FirstName", "First", "Given name"];
const LAST_NAMES: [&str; 5] = ["Last name", "LastName", "Last", "Surname", "Family name"];
/// A site's own comes first, since its downloads have that one.
const IDS: [&str; 12] = [
    "Identifier",
    "ID",
    "Username",
    "OrgDefinedId",
    "SID",
    "Student ID",
    "ID number",
    "SIS User ID",
    "NetID",
    "Login",
    "Email",
    "Email address",
];
const TEAMS: [&str; 3] = ["Team", "Group", "Group name"];
/// Canvas's row of maxima, and the student that it adds to every course.
const NOT_STUDENTS: [&str; 3] = ["Points Possible", "Student, Test", "Test Student"];
/// Moodle's name for having no group.
const NO_TEAM: &str = "Default group";

/// A student, or a team with its members' ids.
#[derive(Debug, PartialEq, Eq)]
pub struct ListedStudent {
    pub name: String,
    pub ids: Vec<String>,
}

/// In the file's order, and each once.
pub fn read_class_list(bytes: &[u8]) -> Result<Vec<ListedStudent>, String> {
    let titles = [&NAMES[..], &FIRST_NAMES, &LAST_NAMES, &IDS].concat();
    let sheet = Sheet::read(bytes, |row| !columns(row, &titles).is_empty())?
        .ok_or("it has no column of names or ids; give those columns the titles `name` and `id`")?;
    let mut students: Vec<ListedStudent> = Vec::new();
    let mut seen: Vec<(String, Option<String>)> = Vec::new();
    let who = Columns::of(&sheet.header);
    for row in &sheet.rows {
        let Some((name, id)) = who.student(row) else {
            continue;
        };
        // A student in two sections has two rows.
        match seen.iter().find(|(other, other_id)| match &id {
            Some(_) => *other_id == id,
            None => *other == name && other_id.is_none(),
        }) {
            Some((other, _)) if id.is_some() && *other == name => continue,
            Some(_) => {
                return Err(printable(&format!(
                    "line {} repeats `{}`; give each student an `id` of their own",
                    row.line,
                    id.unwrap_or(name)
                ))
                .into_owned());
            }
            None => seen.push((name.clone(), id.clone())),
        }
        if seen.len() > 10 * crate::roster::MAX_ENGINES {
            return Err("it has far too many rows; split the class".to_owned());
        }
        let team = (who.team.map(|at| row.cell(at))).filter(|team| !["", NO_TEAM].contains(team));
        match students
            .iter_mut()
            .find(|known| team.is_some_and(|team| same_words(&known.name, team)))
        {
            Some(known) => known.ids.extend(id),
            None => students.push(ListedStudent {
                name: team.map_or(name, str::to_owned),
                ids: Vec::from_iter(id),
            }),
        }
    }
    if students.is_empty() {
        return Err("it has no students under its titles".to_owned());
    }
    Ok(students)
}

struct Columns {
    names: Vec<usize>,
    /// The best first.
    ids: Vec<usize>,
    /// Moodle's, which says "Participant 123".
    identifier: Option<usize>,
    team: Option<usize>,
}

impl Columns {
    fn of(header: &[String]) -> Columns {
        let first_of = |titles: &[&str]| columns(header, titles).first().copied();
        let parts = [first_of(&FIRST_NAMES), first_of(&LAST_NAMES)];
        Columns {
            names: match first_of(&NAMES) {
                Some(whole) => vec![whole],
                None => parts.into_iter().flatten().collect(),
            },
            ids: columns(header, &IDS),
            identifier: column(header, IDS[0]),
            team: first_of(&TEAMS),
        }
    }

    /// The name and the id, unless the row is not a student's. An id stands in for a name.
    fn student(&self, row: &SheetRow) -> Option<(String, Option<String>)> {
        let id_at = |&at: &usize| match row.cell(at).trim_start_matches('#') {
            "" => None,
            cell if Some(at) == self.identifier => cell.rsplit(' ').next(),
            // A spreadsheet took it for a number.
            cell => cell
                .strip_suffix(".0")
                .filter(|id| is_digits(id))
                .or(Some(cell)),
        };
        let id = self.ids.iter().find_map(id_at);
        let parts: Vec<&str> = self.names.iter().map(|&at| row.cell(at)).collect();
        let name = parts.join(" ");
        let name = Some(name.trim()).filter(|name| !name.is_empty()).or(id)?;
        (!NOT_STUDENTS.contains(&name)).then(|| (name.to_owned(), id.map(str::to_owned)))
    }
}
