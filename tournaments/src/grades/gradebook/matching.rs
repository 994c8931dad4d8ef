//! Which engine each row of a gradebook belongs to. A row in doubt gets none.
//!
//! A number in a download is not always a student's id. Moodle numbers a team as it numbers a
//! participant, and Brightspace's numbers are in none of its exports. Either may equal the id of
//! some other student, so names decide there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use super::layout::{Layout, Person, Site, is_digits};
use super::names::{Words, group_key, id_key, loose_group_key};
use super::two_grades_for;
use crate::grades::{Grade, Grades};
use crate::roster::Roster;

pub(super) struct Matches<'a> {
    /// One for each row of the sheet.
    pub(super) owners: Vec<Option<&'a Grade>>,
    /// The engines with a grade that reached no row, or not one for each member.
    pub(super) unmatched: Vec<&'a str>,
    /// The engines that were matched by an id to a row with quite another name.
    pub(super) doubtful: Vec<&'a str>,
}

struct Entry<'a> {
    grade: &'a Grade,
    /// The roster's `full_name`, or else the engine's name.
    name: &'a str,
    has_full_name: bool,
    words: Words,
}

struct Row<'a> {
    /// In the sheet's rows.
    index: usize,
    person: &'a Person,
    words: Words,
}

/// One of an entry's ids, found in a row.
#[derive(Clone, Copy)]
struct Hit<'a> {
    entry: usize,
    id: &'a str,
    /// Among the columns of ids.
    column: usize,
    row: usize,
}

/// The ways to compare a team's name with a group's, from the strictest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Exact,
    /// Brightspace may put the name of the member who submitted after the group's.
    WithoutMember,
    /// The only way for an engine's name, in which the groups `C` and `C++` look the same.
    Loose,
}

impl Comparison {
    fn key(self, name: &str) -> String {
        if self == Comparison::Loose {
            loose_group_key(name)
        } else {
            group_key(name)
        }
    }

    fn entry_key(self, entry: &Entry) -> Option<String> {
        let name = match self {
            Comparison::Loose => entry.name,
            _ if !entry.has_full_name => return None,
            Comparison::Exact => entry.name,
            Comparison::WithoutMember => entry.name.rsplit_once(" - ")?.0,
        };
        Some(self.key(name))
    }
}

struct Matcher<'a, 'b> {
    site: Site,
    entries: Vec<Entry<'a>>,
    rows: Vec<Row<'b>>,
    /// For each row, its entry.
    owners: Vec<Option<usize>>,
    /// The entries that have a group's name. Their ids are not students'.
    teams: HashSet<usize>,
    found_ids: HashSet<(usize, &'a str)>,
    doubtful: BTreeSet<&'a str>,
}

pub(super) fn match_rows<'a>(
    site: Site,
    layout: &Layout,
    grades: &'a Grades,
    roster: &'a Roster,
) -> Result<Matches<'a>, String> {
    let entry = |grade: &'a Grade| {
        let full_name = roster
            .engine(&grade.name)
            .and_then(|engine| engine.full_name.as_deref());
        let name = full_name.unwrap_or(&grade.name);
        Entry {
            grade,
            name,
            has_full_name: full_name.is_some(),
            words: Words::of(name),
        }
    };
    let people = layout.people.iter().enumerate();
    let rows: Vec<Row> = people
        .filter_map(|(index, person)| {
            person.as_ref().map(|person| Row {
                index,
                person,
                words: Words::of(&person.name),
            })
        })
        .collect();
    let mut matcher = Matcher {
        site,
        entries: grades.students.iter().map(entry).collect(),
        owners: vec![None; rows.len()],
        rows,
        teams: HashSet::new(),
        found_ids: HashSet::new(),
        doubtful: BTreeSet::new(),
    };
    matcher.match_groups()?;
    let hits = matcher.id_hits();
    let has_teams = layout.has_teams || !matcher.teams.is_empty();
    let (sure, unsure): (Vec<Hit>, Vec<Hit>) = hits
        .into_iter()
        .partition(|hit| matcher.is_student_s_id(hit, has_teams));
    sure.iter().try_for_each(|hit| matcher.accept(hit))?;
    if site == Site::Brightspace {
        matcher.match_names();
        matcher.accept_likely(&unsure)?;
    }
    Ok(matcher.finish(layout.people.len()))
}

impl<'a> Matcher<'a, '_> {
    /// Gives each team its group's rows, from the column that knows the most teams.
    fn match_groups(&mut self) -> Result<(), String> {
        let width = self.rows.first().map_or(0, |row| row.person.groups.len());
        let mut columns: Vec<_> = (0..width).map(|column| self.teams_in(column)).collect();
        columns.sort_by_key(BTreeMap::len);
        let Some(best) = columns.pop() else {
            return Ok(());
        };
        if columns
            .last()
            .is_some_and(|next| next.len() == best.len() && *next != best)
        {
            return Err(
                "two of its columns name the teams; delete the one that is not for this assignment"
                    .to_owned(),
            );
        }
        for (entry, rows) in best {
            self.teams.insert(entry);
            rows.into_iter()
                .for_each(|row| self.owners[row] = Some(entry));
        }
        Ok(())
    }

    /// Each entry that has a group's name, with that group's rows. An ambiguous name gets no rows.
    fn teams_in(&self, column: usize) -> BTreeMap<usize, Vec<usize>> {
        let groups = self.rows.iter().map(|row| &*row.person.groups[column]);
        let mut groups = group_by(groups.zip(0..).filter(|(group, _)| !group.is_empty()));
        let mut teams = BTreeMap::new();
        for comparison in [
            Comparison::Exact,
            Comparison::WithoutMember,
            Comparison::Loose,
        ] {
            let left = self
                .entries
                .iter()
                .zip(0..)
                .filter(|(_, index)| !teams.contains_key(index));
            let entries = group_by(
                left.filter_map(|(entry, index)| Some((comparison.entry_key(entry)?, index))),
            );
            let names = group_by(groups.keys().map(|&group| (comparison.key(group), group)));
            for (key, entries) in entries.iter().filter(|(key, _)| !key.is_empty()) {
                match (entries.as_slice(), names.get(key).map(Vec::as_slice)) {
                    (_, None) => {}
                    (&[entry], Some([group])) => {
                        _ = teams.insert(entry, groups.remove(group).unwrap_or_default())
                    }
                    _ => teams.extend(entries.iter().map(|&entry| (entry, Vec::new()))),
                }
            }
        }
        teams
    }

    /// Where each id is. One student's number can be another's in a different column, so a number
    /// counts only in the column that has the most ids, unless the names bear it out.
    fn id_hits(&self) -> Vec<Hit<'a>> {
        let width = self.rows.first().map_or(0, |row| row.person.ids.len());
        let mut columns: Vec<Vec<Hit>> = (0..width).map(|column| self.hits_in(column)).collect();
        let resembles = |hit: &Hit| {
            self.entries[hit.entry]
                .words
                .resemble(&self.rows[hit.row].words)
        };
        columns.sort_by_cached_key(|hits| {
            Reverse((hits.len(), hits.iter().filter(|hit| resembles(hit)).count()))
        });
        let mut columns = columns.into_iter();
        let mut hits = columns.next().unwrap_or_default();
        for column in columns {
            let found: HashSet<(usize, &str)> =
                hits.iter().map(|hit| (hit.entry, hit.id)).collect();
            let taken: HashSet<usize> = hits.iter().map(|hit| hit.row).collect();
            let is_plausible = |hit: &Hit| {
                let is_listed_member = self.entries[hit.entry].grade.ids.len() > 1;
                !is_digits(&id_key(hit.id))
                    || (!taken.contains(&hit.row) && (resembles(hit) || is_listed_member))
            };
            hits.extend(
                column
                    .into_iter()
                    .filter(|hit| !found.contains(&(hit.entry, hit.id)) && is_plausible(hit)),
            );
        }
        hits
    }

    fn hits_in(&self, column: usize) -> Vec<Hit<'a>> {
        let mut rows = group_by(
            self.rows
                .iter()
                .map(|row| id_key(&row.person.ids[column]))
                .zip(0..),
        );
        // What different students share is no id.
        let is_one_student = |rows: &[usize]| {
            rows.iter()
                .all(|&row| self.rows[row].person.ids == self.rows[rows[0]].person.ids)
        };
        rows.retain(|id, rows| !id.is_empty() && is_one_student(rows));
        let mut hits = Vec::new();
        for (entry, Entry { grade, .. }) in self
            .entries
            .iter()
            .enumerate()
            .filter(|(entry, _)| !self.teams.contains(entry))
        {
            for id in &grade.ids {
                let found = rows.get(&id_key(id)).into_iter().flatten();
                hits.extend(found.map(|&row| Hit {
                    entry,
                    id,
                    column,
                    row,
                }));
            }
        }
        hits
    }

    fn is_student_s_id(&self, hit: &Hit, has_teams: bool) -> bool {
        let entry = &self.entries[hit.entry];
        let may_be_another_number = match self.site {
            Site::Moodle => has_teams && hit.column == 0,
            Site::Brightspace => entry.has_full_name && is_digits(hit.id),
            Site::Canvas | Site::Blackboard => false,
        };
        // Only the instructor lists several ids for an engine from these two sites.
        !may_be_another_number
            || entry.grade.ids.len() > 1
            || entry.words.agree(&self.rows[hit.row].words)
    }

    /// A student's own entry overrules their team's, and a grade overrules an excuse.
    fn accept(&mut self, hit: &Hit<'a>) -> Result<(), String> {
        let (entry, row) = (&self.entries[hit.entry], &self.rows[hit.row]);
        self.found_ids.insert((hit.entry, hit.id));
        let holder = self.owners[hit.row]
            .filter(|&other| other != hit.entry && !self.teams.contains(&other));
        match holder
            .map(|other| self.entries[other].grade)
            .filter(|other| other.points.is_some())
        {
            Some(other) if entry.grade.points.is_some() => {
                return Err(two_grades_for(hit.id, other, entry.grade));
            }
            Some(_) => return Ok(()),
            None => self.owners[hit.row] = Some(hit.entry),
        }
        let is_comparable = entry.has_full_name
            && entry.grade.ids.len() == 1
            && is_digits(hit.id)
            && !row.words.is_empty();
        if is_comparable && !entry.words.resemble(&row.words) {
            self.doubtful.insert(&entry.grade.name);
        }
        Ok(())
    }

    /// Only a name that one entry has and one row has.
    fn match_names(&mut self) {
        let placed: HashSet<usize> = self
            .owners
            .iter()
            .flatten()
            .chain(&self.teams)
            .copied()
            .collect();
        let entries = self
            .entries
            .iter()
            .zip(0..)
            .filter(|(_, index)| !placed.contains(index));
        let entries = group_by(entries.map(|(entry, index)| (&entry.words, index)));
        let rows = self
            .rows
            .iter()
            .zip(0..)
            .filter(|&(row, index)| self.owners[index].is_none() && !row.words.is_empty());
        let rows = group_by(rows.map(|(row, index)| (&row.words, index)));
        for (words, entries) in entries {
            if let (&[entry], Some(&[row])) =
                (entries.as_slice(), rows.get(words).map(Vec::as_slice))
            {
                self.owners[row] = Some(entry);
            }
        }
    }

    /// A number is an id after all if the names are alike, or, with no names, if most numbers are
    /// there.
    fn accept_likely(&mut self, hits: &[Hit<'a>]) -> Result<(), String> {
        let are_most_there = 2 * hits.len() > self.entries.len();
        for hit in hits {
            let (entry, row) = (&self.entries[hit.entry], &self.rows[hit.row]);
            let is_likely = if row.words.is_empty() {
                are_most_there
            } else {
                entry.words.resemble(&row.words)
            };
            if is_likely
                && self.owners[hit.row].is_none()
                && !self.owners.contains(&Some(hit.entry))
            {
                self.accept(hit)?;
            }
        }
        Ok(())
    }

    fn finish(self, sheet_rows: usize) -> Matches<'a> {
        let mut owners = vec![None; sheet_rows];
        for (row, owner) in self.rows.iter().zip(&self.owners) {
            owners[row.index] = owner.map(|entry| self.entries[entry].grade);
        }
        let placed: HashSet<usize> = self.owners.iter().flatten().copied().collect();
        let is_whole = |index: usize, grade: &Grade| {
            let has_every_member = grade
                .ids
                .iter()
                .all(|id| self.found_ids.contains(&(index, id)));
            placed.contains(&index)
                && (grade.ids.len() <= 1 || self.teams.contains(&index) || has_every_member)
        };
        let grades = self.entries.iter().map(|entry| entry.grade).enumerate();
        let unmatched =
            grades.filter(|&(index, grade)| grade.points.is_some() && !is_whole(index, grade));
        Matches {
            unmatched: unmatched.map(|(_, grade)| &*grade.name).collect(),
            owners,
            doubtful: self.doubtful.into_iter().collect(),
        }
    }
}

fn group_by<K: Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> HashMap<K, Vec<V>> {
    let mut groups = HashMap::<K, Vec<V>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
}
