//! Groups: the seed or the roster splits the entrants, and each group is a round robin.

use std::collections::{BTreeMap, HashSet};

use super::field::Entrants;
use super::line_up::{Group, LineUp};
use super::stage::{Format, Stage};
use super::state::StageState;
use super::system::{Estimate, ExpectedEntry, NextRound, System};
use crate::digest::seeded_hash;

/// Fewer engines than this without a `group` key join the named groups instead of forming their
/// own.
const MIN_DEALT: usize = 3;

pub(super) struct Groups {
    pub(super) size: u32,
}

impl System for Groups {
    fn estimate(&self, _stage: &Stage, entry: &ExpectedEntry) -> Estimate {
        Estimate::round_robins(group_sizes(entry.places.len(), self.size))
    }

    /// Dealt groups are dealt again only if `size` has changed: another random deal is no fairer.
    fn next_round(&self, state: &StageState, recorded: Option<&LineUp>) -> NextRound {
        let same_size = recorded.filter(|line_up| line_up.format == state.stage.format);
        let earlier = same_size.map_or(&[][..], |line_up| &line_up.groups);
        NextRound::only(state, || {
            state.line_up(|entrants| deal(state, entrants, self.size, earlier))
        })
    }

    fn amend(&self, state: &StageState, line_up: LineUp) -> LineUp {
        let size = match line_up.format {
            Format::Groups { size } => size,
            _ => self.size,
        };
        let wanted = state.line_up(|entrants| deal(state, entrants, size, &line_up.groups));
        line_up.with_late_entrants(wanted)
    }
}

/// The sizes, as even as can be, whose mean is nearest to `size`.
pub(crate) fn group_sizes(engines: usize, size: u32) -> Vec<usize> {
    let distance = |groups: usize| (engines as f64 / groups as f64 - f64::from(size)).abs();
    let groups = (1..=engines / 2)
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(engines);
    (0..groups)
        .map(|index| engines / groups + usize::from(index < engines % groups))
        .collect()
}

/// An engine with a `group` key goes there, and others keep their seats in `earlier`.
fn deal(state: &StageState, entrants: &Entrants, size: u32, earlier: &[Group]) -> Vec<Group> {
    let mut earlier_seats: BTreeMap<&str, &str> = BTreeMap::new();
    for group in earlier {
        let seats = group.members.iter().map(String::as_str);
        earlier_seats.extend(seats.filter_map(|name| Some((name, group.name.as_deref()?))));
    }
    let mut seated: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut unseated = Vec::new();
    for name in entrants.names() {
        match group_key(state, name).or(earlier_seats.get(name).copied()) {
            Some(group) => seated.entry(group).or_default().push(name.to_owned()),
            None => unseated.push(name),
        }
    }
    let stage = state.number().to_string();
    unseated.sort_by_cached_key(|name| seeded_hash(state.seed, &["deal", &stage, name]));

    let taken: HashSet<&str> = seated.keys().copied().collect();
    let mut groups: Vec<Group> = seated
        .into_iter()
        .map(|(name, members)| Group {
            name: Some(name.to_owned()),
            members,
        })
        .collect();
    if groups.is_empty() || (earlier.is_empty() && unseated.len() >= MIN_DEALT) {
        let labels = (0..)
            .map(letters)
            .filter(|label| !taken.contains(label.as_str()));
        let sizes = group_sizes(unseated.len(), size);
        groups.extend(Group::split(unseated.into_iter(), sizes, labels));
    } else {
        for name in unseated {
            if let Some(smallest) = groups.iter_mut().min_by_key(|group| group.members.len()) {
                smallest.members.push(name.to_owned());
            }
        }
    }
    groups
}

/// The roster's `group` keys apply to the first stage of groups only.
fn group_key<'a>(state: &StageState<'a>, name: &str) -> Option<&'a str> {
    let is_groups = |stage: &Stage| matches!(stage.format, Format::Groups { .. });
    let is_first = !state.earlier_stages.iter().any(is_groups);
    state.field.get(name)?.group.filter(|_| is_first)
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
