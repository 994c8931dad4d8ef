//! Students, their links and their choices.

use std::collections::HashSet;

use referee_tournaments::roster::Engine;
use rusqlite::{Connection, OptionalExtension, Row, ToSql, params};

use super::{Durability, Result, Store, from_json, new_token, to_json, uploads};
use crate::arena::student::{Choice, Student, StudentId, identify};

const COLUMNS: &str = "id, name, full_name, ids, alias, token, choice";

impl Store {
    /// With their uploads, and with those who have left the roster.
    pub(crate) fn students(&self) -> Result<Vec<Student>> {
        self.read(|database| {
            let mut students = all(database)?;
            for student in &mut students {
                student.uploads = uploads::of_student(database, student.id)?;
            }
            Ok(students)
        })
    }

    pub(in crate::arena) fn student_with_token(&self, token: &str) -> Result<Option<Student>> {
        self.read(|database| with_token(database, token))
    }

    pub(in crate::arena) fn student(&self, id: StudentId) -> Result<Option<Student>> {
        self.read(|database| find(database, "id", id.0))
    }

    /// Gives each newcomer among `engines` a link and an alias, and follows the others' names.
    pub(in crate::arena) fn enrol(&self, engines: &[&Engine]) -> Result<()> {
        self.write(Durability::Synced, |database| {
            let known = all(database)?;
            let taken: HashSet<&str> = (known.iter().map(|student| &*student.alias))
                .chain(engines.iter().filter_map(|engine| engine.alias.as_deref()))
                .collect();
            let names = engines.iter().map(|engine| &*engine.name);
            let mut aliases =
                referee_report::random_aliases(names).filter(|alias| !taken.contains(&**alias));
            for (engine, student) in engines.iter().zip(identify(engines, &known)) {
                let Some(student) = student else {
                    database.execute(
                        "INSERT INTO students (name, full_name, ids, alias, token) VALUES (?, ?, ?, ?, ?)",
                        params![engine.name, engine.full_name, to_json(&engine.ids), aliases.next(), new_token()?],
                    )?;
                    continue;
                };
                let ids = if engine.ids.is_empty() { &student.ids } else { &engine.ids };
                let now = (&engine.name, &engine.full_name, ids);
                if now != (&student.name, &student.full_name, &student.ids) {
                    database.execute(
                        "UPDATE students SET name = ?, full_name = ?, ids = ? WHERE id = ?",
                        params![engine.name, engine.full_name, to_json(ids), student.id.0],
                    )?;
                }
            }
            Ok(())
        })
    }

    pub(in crate::arena) fn revoke(&self, student: StudentId) -> Result<()> {
        self.set_token(student, None)
    }

    /// The old link stops working.
    pub(in crate::arena) fn reissue(&self, student: StudentId) -> Result<String> {
        let token = new_token()?;
        self.set_token(student, Some(&token)).map(|()| token)
    }

    fn set_token(&self, student: StudentId, token: Option<&str>) -> Result<()> {
        self.write(Durability::Synced, |database| {
            let change = "UPDATE students SET token = ? WHERE id = ?";
            database.execute(change, params![token, student.0])?;
            Ok(())
        })
    }

    /// False if there is no such upload, or its files are gone.
    pub(in crate::arena) fn choose(&self, student: StudentId, choice: Choice) -> Result<bool> {
        self.write(Durability::Synced, |database| {
            let number = match choice {
                Choice::LastPassed => None,
                Choice::RosterPath => Some(0),
                Choice::Upload(number) => {
                    let mut uploads = uploads::of_student(database, student)?.into_iter();
                    if !uploads.any(|upload| upload.number == number && !upload.is_removed) {
                        return Ok(false);
                    }
                    Some(number)
                }
            };
            let change = "UPDATE students SET choice = ? WHERE id = ?";
            database.execute(change, params![number, student.0])?;
            Ok(true)
        })
    }

    /// Makes `old`, with its link and uploads, the student whom the roster now lists as `new`. The
    /// two change places, so nothing is lost.
    pub(in crate::arena) fn exchange_names(&self, old: &Student, new: &Student) -> Result<()> {
        self.write(Durability::Synced, |database| {
            for (student, name) in [(old, new), (new, old)] {
                database.execute(
                    "UPDATE students SET name = ?, full_name = ?, ids = ? WHERE id = ?",
                    params![name.name, name.full_name, to_json(&name.ids), student.id.0],
                )?;
            }
            Ok(())
        })
    }
}

/// Without their uploads.
fn all(database: &Connection) -> Result<Vec<Student>> {
    let mut query =
        database.prepare_cached(&format!("SELECT {COLUMNS} FROM students ORDER BY id"))?;
    let students = query.query_map([], student)?;
    Ok(students.collect::<rusqlite::Result<_>>()?)
}

pub(super) fn with_token(database: &Connection, token: &str) -> Result<Option<Student>> {
    find(database, "token", token)
}

fn find(database: &Connection, column: &str, value: impl ToSql) -> Result<Option<Student>> {
    let mut query = database.prepare_cached(&format!(
        "SELECT {COLUMNS} FROM students WHERE {column} = ?"
    ))?;
    let Some(student) = query.query_row([value], student).optional()? else {
        return Ok(None);
    };
    Ok(Some(Student {
        uploads: uploads::of_student(database, student.id)?,
        ..student
    }))
}

fn student(row: &Row) -> rusqlite::Result<Student> {
    Ok(Student {
        id: StudentId(row.get(0)?),
        name: row.get(1)?,
        full_name: row.get(2)?,
        ids: from_json(row.get::<_, String>(3)?)?,
        alias: row.get(4)?,
        token: row.get(5)?,
        choice: match row.get(6)? {
            None => Choice::LastPassed,
            Some(0) => Choice::RosterPath,
            Some(number) => Choice::Upload(number),
        },
        uploads: Vec::new(),
    })
}
