//! Splitting a stage's entrants into groups or divisions.

use std::collections::{BTreeMap, HashSet};

use super::entrants::Entrants;
use super::fixtures::seeded_hash;
use crate::journal::Group;
use crate::roster::{Format, Roster};

/// Fewer than this make no division, and no group beside those that the roster names.
const FEWEST: usize = 3;

/// The sizes, as even as can be, whose mean is nearest to `size`.
pub(super) fn group_sizes(engines: usize, size: u32) -> Vec<usize> {
    let distance = |groups: usize| (engines as f64 / groups as f64 - f64::from(size)).abs();
    let groups = (1..=engines / 2)
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(engines);
    (0..groups)
        .map(|index| engines / groups + usize::from(index < engines % groups))
        .collect()
}

/// One division for each of the sorted `places`, merged with the next while it is too small.
pub(super) fn division_sizes(places: &[u32]) -> Vec<usize> {
    let mut sizes: Vec<usize> = Vec::new();
    let mut left = places.len();
    for alike in places.chunk_by(|a, b| a == b) {
        match sizes.last_mut() {
            Some(last) if *last < FEWEST || left < FEWEST => *last += alike.len(),
            _ => sizes.push(alike.len()),
        }
        left -= alike.len();
    }
    sizes
}

pub(super) fn divisions(entrants: &Entrants) -> Vec<Group> {
    let places: Vec<u32> = entrants.placed.iter().map(|&(_, place)| place).collect();
    split(
        entrants.names(),
        division_sizes(&places),
        (1..).map(|number: u32| number.to_string()),
    )
}

/// Deals the groups of one stage.
pub(super) struct Dealer<'a> {
    pub(super) roster: &'a Roster,
    pub(super) stage: u32,
    pub(super) size: u32,
}

impl Dealer<'_> {
    /// An engine with a `group` key goes there. Others keep their seats in `earlier`, since chance owes them no better.
    pub(super) fn deal(&self, entrants: &Entrants, earlier: &[Group]) -> Vec<Group> {
        let earlier_seats: BTreeMap<&str, &str> = (earlier.iter())
            .flat_map(|group| {
                group
                    .members
                    .iter()
                    .filter_map(|name| Some((name.as_str(), group.name.as_deref()?)))
            })
            .collect();
        let mut seated: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut unseated = Vec::new();
        for name in entrants.names() {
            match self.key(name).or(earlier_seats.get(name).copied()) {
                Some(group) => seated.entry(group).or_default().push(name.to_owned()),
                None => unseated.push(name),
            }
        }
        unseated.sort_by_cached_key(|name| {
            seeded_hash(self.roster.seed, &["deal", &self.stage.to_string(), name])
        });

        let taken: HashSet<&str> = seated.keys().copied().collect();
        let mut groups: Vec<Group> = seated
            .into_iter()
            .map(|(name, members)| Group {
                name: Some(name.to_owned()),
                members,
            })
            .collect();
        if groups.is_empty() || (earlier.is_empty() && unseated.len() >= FEWEST) {
            let labels = (0..)
                .map(letters)
                .filter(|label| !taken.contains(label.as_str()));
            groups.extend(split(
                unseated.iter().copied(),
                group_sizes(unseated.len(), self.size),
                labels,
            ));
        } else {
            unseated
                .into_iter()
                .for_each(|name| join_smallest(&mut groups, name));
        }
        groups
    }

    /// The keys are for the first stage of groups.
    fn key(&self, name: &str) -> Option<&str> {
        let first = self
            .roster
            .stages
            .iter()
            .position(|stage| matches!(stage.format, Format::Groups { .. }))?;
        self.roster
            .engine(name)?
            .group
            .as_deref()
            .filter(|_| first + 1 == self.stage as usize)
    }
}

fn join_smallest(groups: &mut [Group], name: &str) {
    if let Some(smallest) = groups.iter_mut().min_by_key(|group| group.members.len()) {
        smallest.members.push(name.to_owned());
    }
}

fn split<'a>(
    mut names: impl Iterator<Item = &'a str>,
    sizes: Vec<usize>,
    labels: impl Iterator<Item = String>,
) -> Vec<Group> {
    let group = |(size, label)| Group {
        name: Some(label),
        members: names.by_ref().take(size).map(str::to_owned).collect(),
    };
    sizes.into_iter().zip(labels).map(group).collect()
}

/// A to Z, then AA.
fn letters(index: usize) -> String {
    let start = if index < 26 {
        String::new()
    } else {
        letters(index / 26 - 1)
    };
    format!("{start}{}", char::from(b'A' + (index % 26) as u8))
}
