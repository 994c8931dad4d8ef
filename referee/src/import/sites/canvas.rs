//! Canvas: `<name>[_LATE]_<userId>_<attachmentId>_<file>`.

use std::collections::{BTreeSet, HashMap};
use std::iter;

use super::{Owner, Owners, Student, TopNames, at_least_half, is_number};
use crate::import::unpack::{Item, stem};

/// Past this many files, looking for each one's name in all the others would be slow.
const MAX_SEARCHED: usize = 100;
const UUID_SHAPE: &str = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// One way to read a file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reading<'a> {
    pub(super) student: &'a str,
    pub(super) id: &'a str,
    pub(super) late: bool,
    pub(super) file: &'a str,
}

pub(super) fn recognises(names: &TopNames) -> bool {
    at_least_half(names, |name| !readings(name).is_empty())
}

pub(super) fn owners<'a>(names: &TopNames<'a>) -> Owners<'a> {
    let unambiguous = |name: &&'a str| match readings(name).as_slice() {
        [only] => Some((only.student, only.id)),
        _ => None,
    };
    let certain = names.iter().filter_map(unambiguous).collect();
    let owner = |&name: &&'a str| {
        let (reading, doubt) = likeliest(&readings(name), &certain)?;
        let student = Student {
            late: reading.late,
            doubt,
            ..Student::new(reading.student, Some(reading.id))
        };
        Some((name, Owner::new(student, reading.file)))
    };
    names.iter().filter_map(owner).collect()
}

/// Leftmost first. Both the student's name and the file's may hold numbers between underscores.
pub(super) fn readings(name: &str) -> Vec<Reading<'_>> {
    if let Some(anonymous) = anonymous(name) {
        return vec![anonymous];
    }
    let starts = name
        .match_indices('_')
        .map(|(at, _)| (&name[..at], &name[at + 1..]));
    let readings = starts.filter_map(|(before, rest)| {
        let (id, rest) = rest.split_once('_').filter(|(id, _)| is_number(id))?;
        let on_time = before
            .strip_suffix("_LATE")
            .or(before.strip_suffix("_late"));
        Some(Reading {
            student: on_time.unwrap_or(before),
            id,
            late: on_time.is_some(),
            file: attachment(rest)?,
        })
    });
    let readings: Vec<Reading> = readings.collect();
    let late = readings
        .iter()
        .find(|reading| name[reading.student.len()..].starts_with("_LATE_"));
    late.map(|&late| vec![late]).unwrap_or(readings)
}

/// `[LATE_]anon_<id>_<attachmentId>_<file>`. The id keeps its `anon_`, so that it is no user's id.
fn anonymous(name: &str) -> Option<Reading<'_>> {
    let on_time = name.strip_prefix("LATE_").unwrap_or(name);
    let (code, rest) = on_time
        .strip_prefix("anon_")?
        .split_once('_')
        .filter(|(code, _)| !code.is_empty())?;
    let id = &on_time[.."anon_".len() + code.len()];
    Some(Reading {
        student: id,
        id,
        late: on_time != name,
        file: attachment(rest)?,
    })
}

/// What follows the user's id: an attachment, or the page for a text or a link.
fn attachment(rest: &str) -> Option<&str> {
    let attached = rest
        .split_once('_')
        .filter(|(id, file)| is_number(id) && !file.is_empty());
    attached
        .map(|(_, file)| file)
        .or(matches!(rest, "text.html" | "link.html").then_some(rest))
}

/// The reading that another file confirms, or else the first whose id is about as long as the
/// class's.
fn likeliest<'a>(
    readings: &[Reading<'a>],
    certain: &BTreeSet<(&str, &str)>,
) -> Option<(Reading<'a>, Option<String>)> {
    if let Some(&sure) = readings
        .iter()
        .find(|reading| certain.contains(&(reading.student, reading.id)))
    {
        return Some((sure, None));
    }
    let shortest = certain.iter().map(|(_, id)| id.len()).min().unwrap_or(4);
    let best = readings
        .iter()
        .find(|reading| reading.id.len() + 1 >= shortest)
        .or(readings.first())?;
    let others: Vec<&str> = readings
        .iter()
        .filter(|&other| other != best)
        .map(|other| other.id)
        .collect();
    let doubt = format!(
        "the id was read as {}, but could be {}; check it in the roster",
        best.id,
        others.join(" or ")
    );
    Some((*best, Some(doubt)))
}

/// Canvas renames a file that is handed in again, and `util-1.lsp` breaks a `(load "util")`.
///
/// A name that another of the student's files quotes is preferred. A mark stays if it tells two
/// files apart.
pub(crate) fn restore_names(items: &mut [Item]) {
    let texts: Vec<String> = items
        .iter()
        .take(MAX_SEARCHED)
        .map(|item| item.text().to_lowercase())
        .collect();
    let restored = |(index, item): (usize, &Item)| {
        let unmarked = |name: &String| without_mark(name).filter(|_| item.folder().is_empty());
        let names: Vec<String> = iter::successors(Some(item.path.clone()), unmarked).collect();
        let is_quoted = |name: &&String| {
            let stem = stem(name).to_lowercase();
            let mut others = texts
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != index);
            others.any(|(_, text)| is_quoted_in(text, &stem))
        };
        match names.get(1) {
            Some(once) => names.iter().find(is_quoted).unwrap_or(once).clone(),
            None => item.path.clone(),
        }
    };
    let names: Vec<String> = items.iter().enumerate().map(restored).collect();
    let mut uses = HashMap::<&str, usize>::new();
    for name in &names {
        *uses.entry(name).or_default() += 1;
    }
    for (item, name) in items.iter_mut().zip(&names) {
        if uses[name.as_str()] == 1 {
            item.path = name.clone();
        }
    }
}

/// Whether a text names a file in a string, as `"part-1"` or `"./part-1.lisp"`.
fn is_quoted_in(text: &str, stem: &str) -> bool {
    text.match_indices(stem).any(|(at, _)| {
        text[..at].ends_with(['"', '\'', '/'])
            && text[at + stem.len()..].starts_with(['"', '\'', '.'])
    })
}

/// Takes off one of Canvas's marks, `-1` or `-<uuid>`, with a browser's ` (1)` before it.
///
/// Canvas puts it before the last extension (`x.tar-1.gz`), or before all of them
/// (`game-1.lib.js`).
pub(super) fn without_mark(name: &str) -> Option<String> {
    let last = name.rfind('.').unwrap_or(name.len());
    let is_extension = |&at: &usize| name[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic());
    let earlier = name[..last]
        .rmatch_indices('.')
        .map(|(at, _)| at)
        .take_while(is_extension);
    iter::once(last).chain(earlier).find_map(|at| {
        let (marked, extensions) = name.split_at(at);
        let stem = strip_uuid(marked)
            .or_else(|| strip_count(marked, '-'))
            .unwrap_or(marked);
        let copied = stem
            .strip_suffix(')')
            .and_then(|stem| strip_count(stem, '('));
        let stem = copied.map_or(stem, str::trim_end);
        (!stem.is_empty() && stem.len() < at).then(|| format!("{stem}{extensions}"))
    })
}

fn strip_count(text: &str, opening: char) -> Option<&str> {
    let (before, number) = text.rsplit_once(opening)?;
    matches!(
        number.as_bytes(),
        [b'1'..=b'9'] | [b'1'..=b'9', b'0'..=b'9']
    )
    .then_some(before)
}

fn strip_uuid(text: &str) -> Option<&str> {
    let (before, end) = text.split_at_checked(text.len().checked_sub(UUID_SHAPE.len())?)?;
    let fits = |(byte, shape): (u8, u8)| {
        if shape == b'-' {
            byte == shape
        } else {
            byte.is_ascii_hexdigit()
        }
    };
    end.bytes()
        .zip(UUID_SHAPE.bytes())
        .all(fits)
        .then_some(before)
}
