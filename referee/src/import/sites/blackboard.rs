//! Blackboard: `<assignment>_<username>_attempt_<yyyy-mm-dd-hh-mm-ss>_<file>`.
//!
//! Each attempt also has a receipt, with `.txt` in place of `_<file>`. It gives the student's name
//! and each file's original name. Its labels and the word `attempt` are translated.

use std::collections::{BTreeMap, BTreeSet};

use referee_text::escape::printable;

use super::{AttemptTime, Owner, Owners, Role, Student, TopNames, at_least_half};
use crate::import::unpack::{Item, normal_path};

const TIME_SHAPE: &str = "_0000-00-00-00-00-00";
const MAX_MEMBERS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name<'a> {
    /// The assignment and the username, either of which may hold underscores.
    pub(super) head: &'a str,
    word: &'a str,
    time: &'a str,
    /// None for a receipt.
    pub(super) file: Option<&'a str>,
}

#[derive(Default)]
struct Receipt {
    /// Each full name with its username.
    members: Vec<(String, String)>,
    /// Each file's name in the download, with its original one.
    files: Vec<(String, String)>,
}

/// In another language, only the receipts show that these are Blackboard's names.
pub(super) fn recognises(names: &TopNames) -> bool {
    let is_sure = |name: Name| name.word == "attempt" || name.file.is_none();
    at_least_half(names, |name| parse(name).is_some())
        && names.iter().filter_map(|name| parse(name)).any(is_sure)
}

pub(super) fn owners<'a>(names: &TopNames<'a>, items: &'a [Item]) -> Owners<'a> {
    let parsed: BTreeMap<&str, Name> = names
        .iter()
        .filter_map(|&name| Some((name, parse(name)?)))
        .collect();
    let read = |item: &'a Item| {
        let name = parsed.get(&*item.path).filter(|name| name.file.is_none())?;
        Some((*name, Receipt::read(&item.text())))
    };
    let receipts: Vec<(Name, Receipt)> = items.iter().filter_map(read).collect();
    let students = students(parsed.values().map(|name| name.head).collect(), &receipts);
    let owner = |name: &Name, file: Option<&str>| Owner {
        student: students[name.head].clone(),
        role: file.map_or(Role::Receipt, |file| Role::Named(file.to_owned())),
        attempt: AttemptTime {
            numbers: name.time.split('-').flat_map(str::parse).collect(),
            written: name.time.to_owned(),
        },
    };
    let mut owners: Owners = parsed
        .iter()
        .map(|(&top, name)| (top, owner(name, name.file)))
        .collect();
    // Blackboard changes some characters in a file's name, and shortens a long one.
    for (attempt, receipt) in &receipts {
        let is_own = |name: &Name| {
            (name.head, name.time) == (attempt.head, attempt.time) && name.file.is_some()
        };
        for (stored, original) in &receipt.files {
            if let Some(&top) = names
                .get(&**stored)
                .filter(|&top| parsed.get(top).is_none_or(is_own))
            {
                owners.insert(top, owner(attempt, Some(original)));
            }
        }
    }
    owners
}

pub(super) fn parse(name: &str) -> Option<Name<'_>> {
    let fits = |(byte, shape): (u8, u8)| {
        if shape == b'0' {
            byte.is_ascii_digit()
        } else {
            byte == shape
        }
    };
    name.match_indices('_').find_map(|(at, _)| {
        let (time, rest) = name[at..].split_at_checked(TIME_SHAPE.len())?;
        let (head, word) = name[..at].rsplit_once('_')?;
        let file = match rest {
            ".txt" => None,
            _ => Some(rest.strip_prefix('_').filter(|file| !file.is_empty())?),
        };
        let is_word = !word.is_empty() && word.chars().all(char::is_alphabetic);
        let is_named = is_word && head.contains('_') && !head.ends_with('_');
        (is_named && time.bytes().zip(TIME_SHAPE.bytes()).all(fits)).then(|| Name {
            head,
            word,
            time: &time[1..],
            file,
        })
    })
}

fn students<'a>(
    heads: BTreeSet<&'a str>,
    receipts: &[(Name, Receipt)],
) -> BTreeMap<&'a str, Student> {
    let members: BTreeMap<&str, &[(String, String)]> = receipts
        .iter()
        .map(|(name, receipt)| (name.head, &*receipt.members))
        .collect();
    let confirmed = heads.iter().find_map(|&head| match members.get(head)? {
        [(_, username)] => head
            .strip_suffix(&**username)
            .filter(|start| start.ends_with('_')),
        _ => None,
    });
    let assignment = confirmed.or_else(|| shared_start(&heads));
    let student = |head: &str| {
        let after_assignment = assignment.and_then(|assignment| head.strip_prefix(assignment));
        let who = after_assignment.or(head.rsplit('_').next()).unwrap_or(head);
        match members.get(head) {
            None => Student::new(who, Some(who)),
            Some([]) => Student {
                doubt: Some("the receipt names no student; for a group, list the members' usernames under `id`".into()),
                ..Student::new(who, Some(who))
            },
            Some([(name, username)]) if head.ends_with(&**username) => Student::new(name, Some(username)),
            Some(team) => {
                let ids: BTreeSet<String> = team.iter().map(|(_, username)| username.clone()).collect();
                Student { ids: ids.into_iter().collect(), ..Student::new(who, None) }
            }
        }
    };
    heads.iter().map(|&head| (head, student(head))).collect()
}

/// The longest start that all share and that ends in an underscore.
fn shared_start<'a>(heads: &BTreeSet<&'a str>) -> Option<&'a str> {
    let (first, last) = (heads.first()?, heads.last()?);
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| last.starts_with(start))
}

impl Receipt {
    /// Reads only the first lines and the last, since the student's own text stands between them.
    fn read(text: &str) -> Receipt {
        let fields = text.lines().map_while(field);
        let label = fields.clone().next().map(|(label, _)| label);
        let member = |(_, value): (&str, &str)| {
            let (name, username) = value.strip_suffix(')')?.rsplit_once('(')?;
            let [name, username] = [name, username]
                .map(|text| printable(text.trim()).chars().take(200).collect::<String>());
            (!username.is_empty()).then_some((name, username))
        };
        let named = fields.filter(|&(other, _)| Some(other) == label);
        let members = named.filter_map(member).take(MAX_MEMBERS).collect();

        let is_listing = |line: &&str| line.is_empty() || line.starts_with(char::is_whitespace);
        let listed: Vec<_> = text
            .lines()
            .rev()
            .take_while(is_listing)
            .filter_map(field)
            .collect();
        let file = |&[(_, stored), (_, original)]: &[(&str, &str); 2]| {
            let original = normal_path(original).rsplit('/').next()?.to_owned();
            (!matches!(&*original, "" | "..")).then(|| (normal_path(stored), original))
        };
        Receipt {
            members,
            files: listed.as_chunks().0.iter().filter_map(file).collect(),
        }
    }
}

/// `Label: value`.
fn field(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once([':', '：'])?;
    Some((label.trim(), value.trim()))
}
